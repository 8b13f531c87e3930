//! Saves: a whole world in one file, which resumes bit for bit.
//!
//! A file is a signature, a version, the body's length, the body, and a CRC-32 of all before it.
//! The body's layout is spelled out in [`v1`], apart from the types that the simulation runs on, so
//! that those can change. A later layout gets a module of its own beside it.

mod v1;

use crate::formats::{WriteError, write_whole};
use crate::sim::World;
use flate2::CrcWriter;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const SIGNATURE: &[u8; 16] = b"Ballstorm save\n\0";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = SIGNATURE.len() + size_of::<u32>() + size_of::<u64>();
const CHECKSUM_BYTES: usize = size_of::<u32>();
/// A save passes through memory in pieces of this size.
const PIECE_BYTES: usize = 1 << 16;

/// Why a save was not loaded.
#[derive(Debug, thiserror::Error)]
#[error("cannot load {}: {problem}", path.display())]
pub struct SaveError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: SaveProblem,
}

/// What is wrong with a save.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveProblem {
    /// The file could not be read.
    #[error("{0}")]
    Read(io::Error),
    /// The file is something else.
    #[error("it is not a Ballstorm save")]
    NotASave,
    /// A later release wrote it.
    #[error("it is a version {0} save, and this program reads up to {VERSION}; update Ballstorm")]
    Newer(u32),
    /// The file ends early.
    #[error("it is cut off; use another copy of it")]
    CutOff,
    /// The file has changed since it was written.
    #[error("it is damaged ({0}); use another copy of it")]
    Damaged(String),
    /// The world is more than this machine holds.
    #[error("it is too large for this machine, which holds at most {limit} balls")]
    TooLarge {
        /// The most balls that are allowed.
        limit: usize,
    },
}

impl From<io::Error> for SaveProblem {
    fn from(error: io::Error) -> Self {
        Self::Read(error)
    }
}

/// Writes `world` to `path`, whole or not at all. A held tool and the undo history are left out.
///
/// # Errors
/// If the file cannot be written. An earlier file of that name is then as it was.
pub fn save_world(path: impl AsRef<Path>, world: &World) -> Result<(), WriteError> {
    write_whole(path.as_ref(), |file| {
        let body = v1::Body::of(world)?;
        let mut summed = CrcWriter::new(&mut *file);
        summed.write_all(SIGNATURE)?;
        summed.write_all(&VERSION.to_le_bytes())?;
        summed.write_all(&body.len().to_le_bytes())?;
        body.write(&mut summed)?;
        let checksum = summed.crc().sum();
        file.write_all(&checksum.to_le_bytes())
    })
}

/// The world that was saved at `path`, which may hold up to `ball_limit` balls.
///
/// # Errors
/// If the file cannot be read, or is cut off, damaged, newer or too large.
pub fn load_world(path: impl AsRef<Path>, ball_limit: usize) -> Result<World, SaveError> {
    let path = path.as_ref();
    load(path, ball_limit).map_err(|problem| SaveError { path: path.into(), problem })
}

fn load(path: &Path, limit: usize) -> Result<World, SaveProblem> {
    let mut file = BufReader::with_capacity(PIECE_BYTES, File::open(path)?);
    let length = read_header(&mut file)?;
    let total = length.saturating_add((HEADER_BYTES + CHECKSUM_BYTES) as u64);
    let on_disk = file.get_ref().metadata()?.len();
    if on_disk < total {
        return Err(SaveProblem::CutOff);
    }
    if length > v1::most_bytes(limit) {
        return Err(SaveProblem::TooLarge { limit });
    }

    // The file is read twice, so that it need not be held in memory beside its balls.
    file.rewind()?;
    let mut summed = CrcWriter::new(io::sink());
    io::copy(&mut file.by_ref().take(HEADER_BYTES as u64 + length), &mut summed)?;
    let mut checksum = [0; CHECKSUM_BYTES];
    file.read_exact(&mut checksum)?;
    if on_disk > total || checksum != summed.crc().sum().to_le_bytes() {
        return Err(SaveProblem::Damaged("its checksum does not match".into()));
    }
    file.seek(SeekFrom::Start(HEADER_BYTES as u64))?;
    v1::read(file.take(length), limit)
}

/// Checks the signature and the version, and returns the body's length.
fn read_header(file: impl Read) -> Result<u64, SaveProblem> {
    let mut bytes = Vec::new();
    file.take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    if bytes.iter().zip(SIGNATURE).any(|(found, expected)| found != expected) {
        return Err(SaveProblem::NotASave);
    }
    let numbers = bytes.get(SIGNATURE.len()..).and_then(<[u8]>::split_first_chunk);
    let (&version, length) = numbers.ok_or(SaveProblem::CutOff)?;
    let version = u32::from_le_bytes(version);
    if version > VERSION {
        return Err(SaveProblem::Newer(version));
    }
    Ok(u64::from_le_bytes(length.try_into().map_err(|_| SaveProblem::CutOff)?))
}
