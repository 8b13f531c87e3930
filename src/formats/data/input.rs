//! Bytes from files and pipes, and the way back to them.
//!
//! A plain file is read again where it lies. What cannot be sought (a pipe, gzip, UTF-16) is kept
//! in a spool, which moves from memory to a temporary file once it is large.

use crate::formats::ReadError;
use memchr::memrchr;
use std::{
    fs::File,
    io::{self, Cursor, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};
use tempfile::SpooledTempFile;

/// With its columns, a block this size stays in a core's own cache.
pub(super) const BLOCK_BYTES: usize = 256 << 10;
/// Keeps many tiny arrays from costing a system call each.
const LEAST_READ_BYTES: usize = 16 << 10;
const SPOOL_MEMORY: usize = 64 << 20;

/// One file, unpacked, with as much look-ahead as a cutter wants.
pub(super) struct Input {
    reader: Box<dyn Read>,
    buffer: Vec<u8>,
    /// Where the unread part of `buffer` starts.
    start: usize,
    /// Where that is in the file, if the file holds these very bytes.
    offset: Option<u64>,
    ended: bool,
    /// The line that comes next.
    pub line: u64,
    /// Whether a gzip stream stopped before its end.
    pub cut_off: bool,
}

/// Bytes that were taken from an [`Input`].
pub(super) struct Taken {
    pub bytes: Vec<u8>,
    pub offset: Option<u64>,
    pub line: u64,
}

struct Counted<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.fetch_add(count as u64, Ordering::Relaxed))
    }
}

impl Input {
    /// Adds to `bytes_read` as the file is read.
    pub fn open(path: &Path, bytes_read: Arc<AtomicU64>) -> Result<Self, ReadError> {
        let mut input = if path == Path::new("-") {
            Self::new(Counted(io::stdin(), bytes_read), None)
        } else if path.is_dir() {
            return Err(ReadError::new("this is a folder; name its files, as in FOLDER/dump.*"));
        } else {
            Self::new(Counted(File::open(path)?, bytes_read), path.is_file().then_some(0))
        };
        if input.peek(2)?.starts_with(b"\x1f\x8b") {
            input = Self::new(flate2::read::MultiGzDecoder::new(input.into_reader()), None);
        }
        match input.peek(3)? {
            [0xef, 0xbb, 0xbf, ..] => input.skip(3),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                input =
                    Self::new(encoding_rs_io::DecodeReaderBytes::new(input.into_reader()), None);
            }
            _ => {}
        }
        Ok(input)
    }

    /// `offset` is where the reader stands in a file that can be read again.
    pub fn new(reader: impl Read + 'static, offset: Option<u64>) -> Self {
        let reader = Box::new(reader);
        Self { reader, buffer: Vec::new(), start: 0, offset, ended: false, line: 1, cut_off: false }
    }

    fn into_reader(mut self) -> impl Read + use<> {
        Cursor::new(self.buffer.split_off(self.start)).chain(self.reader)
    }

    /// The next `count` bytes, or all that are left.
    pub fn peek(&mut self, count: usize) -> io::Result<&[u8]> {
        if self.buffer.len() - self.start < count && !self.ended {
            self.buffer.drain(..std::mem::take(&mut self.start));
            let wanted = count.max(LEAST_READ_BYTES);
            match self.reader.by_ref().take(wanted as u64).read_to_end(&mut self.buffer) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    (self.ended, self.cut_off) = (true, true);
                }
                read => self.ended = read? < wanted,
            }
        }
        let rest = &self.buffer[self.start..];
        Ok(&rest[..count.min(rest.len())])
    }

    /// Up to a block of whole lines. Only the input's last line may lack its end.
    pub fn peek_lines(&mut self) -> Result<&[u8], ReadError> {
        let line = self.line;
        let text = self.peek(BLOCK_BYTES)?;
        if text.len() < BLOCK_BYTES {
            return Ok(text);
        }
        let end = memrchr(b'\n', text).or_else(|| memrchr(b'\r', text)).ok_or_else(|| {
            let most = BLOCK_BYTES >> 10;
            ReadError::new(format!("a line is longer than {most} KiB; write one ball a line"))
                .on_line(line)
        })?;
        Ok(&text[..=end])
    }

    /// Passes over bytes that were peeked at.
    pub fn skip(&mut self, count: usize) {
        self.line += line_ends(&self.buffer[self.start..][..count]);
        self.start += count;
        self.offset = self.offset.map(|offset| offset + count as u64);
    }

    /// Hands over bytes that were peeked at.
    pub fn take(&mut self, count: usize) -> Taken {
        let bytes = self.buffer[self.start..][..count].to_vec();
        let taken = Taken { bytes, offset: self.offset, line: self.line };
        self.skip(count);
        taken
    }
}

pub(super) fn line_ends(text: &[u8]) -> u64 {
    // Sums that fit in a byte are vectorised at full width.
    let count = |end: u8| -> u64 {
        let in_piece = |piece: &[u8]| piece.iter().map(|&byte| u8::from(byte == end)).sum::<u8>();
        text.chunks(224).map(|piece| u64::from(in_piece(piece))).sum()
    };
    match count(b'\n') {
        0 => count(b'\r'),
        lines => lines,
    }
}

/// Where the bytes of a block can be had again.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub file: usize,
    spooled: bool,
    offset: u64,
    len: usize,
}

/// The files of one trajectory.
pub(super) struct Store {
    pub files: Vec<PathBuf>,
    spool: Mutex<SpooledTempFile>,
}

impl Store {
    pub fn new(files: Vec<PathBuf>) -> Self {
        Self { files, spool: Mutex::new(SpooledTempFile::new(SPOOL_MEMORY)) }
    }

    pub fn keep(&self, file: usize, taken: &Taken) -> Result<Place, ReadError> {
        let spool = || -> io::Result<u64> {
            let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
            let offset = spool.seek(SeekFrom::End(0))?;
            spool.write_all(&taken.bytes).map(|()| offset)
        };
        let offset = taken.offset.map_or_else(spool, Ok).map_err(|cause| {
            ReadError::new(format!(
                "cannot keep the unpacked data in {}: {cause}; read it from a plain file, or set \
                 TMPDIR to a folder with room",
                std::env::temp_dir().display()
            ))
        })?;
        Ok(Place { file, spooled: taken.offset.is_none(), offset, len: taken.bytes.len() })
    }

    /// Fewer bytes come back if the file has shrunk.
    pub fn read(&self, place: Place) -> Result<Vec<u8>, ReadError> {
        fn read_from(source: &mut (impl Read + Seek), place: Place) -> io::Result<Vec<u8>> {
            let mut bytes = Vec::with_capacity(place.len);
            source.seek(SeekFrom::Start(place.offset))?;
            source.take(place.len as u64).read_to_end(&mut bytes).map(|_| bytes)
        }
        let path = &self.files[place.file];
        let bytes = if place.spooled {
            read_from(&mut *self.spool.lock().unwrap_or_else(PoisonError::into_inner), place)
        } else {
            File::open(path).and_then(|mut file| read_from(&mut file, place))
        };
        bytes.map_err(|cause| ReadError::from(cause).in_file(path))
    }
}
