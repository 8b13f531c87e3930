//! Knows each file's format by its content, and cuts one file after another into blocks.

use super::{
    dump::{self, DumpCutter},
    foreign,
    input::{BLOCK_BYTES, Input},
    npy::{self, NpyCutter},
    roles::Request,
    rows::{Chunk, Cutter},
    table::TableCutter,
};
use crate::formats::ReadError;
use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

/// Enough to know a format by.
const HEAD_BYTES: usize = 4096;
const BLOCKS_A_THREAD: usize = 8;
/// A tiny block costs about as much as one of this size.
const LEAST_BLOCK_BYTES: usize = 1024;

pub(super) struct Chunks<'a> {
    files: &'a [PathBuf],
    request: Request<'a>,
    bytes_read: Arc<AtomicU64>,
    file: usize,
    cutter: Option<Box<dyn Cutter + 'a>>,
    /// Whether the last file stops early.
    pub cut_off: bool,
}

/// Blocks to parse at once.
#[derive(Default)]
pub(super) struct Batch {
    /// Each with the index of its file.
    pub chunks: Vec<(usize, Chunk)>,
    /// What comes after them, in place of more.
    pub failure: Option<ReadError>,
}

impl<'a> Chunks<'a> {
    pub fn new(files: &'a [PathBuf], request: Request<'a>) -> Self {
        Self { files, request, bytes_read: Arc::default(), file: 0, cutter: None, cut_off: false }
    }

    pub fn bytes_read(&self) -> u64 {
        self.bytes_read.load(Ordering::Relaxed)
    }

    pub fn batch(&mut self) -> Batch {
        let (mut batch, mut bytes) = (Batch::default(), 0);
        while bytes < BLOCKS_A_THREAD * BLOCK_BYTES * rayon::current_num_threads() {
            match self.next() {
                Ok(Some(chunk)) => {
                    bytes += chunk.taken.bytes.len().max(LEAST_BLOCK_BYTES);
                    batch.chunks.push((self.file, chunk));
                }
                Ok(None) => break,
                Err(error) => {
                    batch.failure = Some(error.in_file(&self.files[self.file]));
                    break;
                }
            }
        }
        batch
    }

    fn next(&mut self) -> Result<Option<Chunk>, ReadError> {
        while self.file < self.files.len() {
            if self.cutter.is_none() {
                self.cutter = self.open()?;
            }
            if let Some(cutter) = &mut self.cutter
                && let Some(chunk) = cutter.next()?
            {
                return Ok(Some(chunk));
            }
            self.cut_off = self.cutter.take().is_none_or(|cutter| cutter.cut_off());
            if self.cut_off && self.file + 1 < self.files.len() {
                return Err(ReadError::new("the file is cut off, and others follow it; remove it"));
            }
            self.file += 1;
        }
        Ok(None)
    }

    /// `None` for a later file in which a running job has put no whole line yet.
    fn open(&self) -> Result<Option<Box<dyn Cutter + 'a>>, ReadError> {
        let mut input = Input::open(&self.files[self.file], self.bytes_read.clone())?;
        let head = input.peek(HEAD_BYTES)?;
        if head.starts_with(npy::MAGIC) {
            return Ok(Some(Box::new(NpyCutter::new(input, self.request))));
        }
        if dump::is_dump(head) {
            return Ok(Some(Box::new(DumpCutter::new(input, self.request))));
        }
        foreign::check(head)?;
        let has_a_line = head.len() == HEAD_BYTES || head.iter().any(|it| b"\r\n".contains(it));
        if self.file > 0 && !has_a_line {
            return Ok(None);
        }
        Ok(Some(Box::new(TableCutter::new(input, self.request)?)))
    }
}
