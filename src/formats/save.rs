//! Saves: a whole world in one file, which resumes bit for bit.
//!
//! A file is a signature, a version, the body's length, the body, and a CRC-32 of all before it.
//! The body's layout is spelled out in [`v1`], apart from the types that the simulation runs on, so
//! that those can change. A later layout gets a module of its own beside it.

use super::{WriteError, write_whole};
use crate::sim::{SimError, World};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const SIGNATURE: &[u8; 16] = b"Ballstorm save\n\0";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = SIGNATURE.len() + size_of::<u32>() + size_of::<u64>();
const CHECKSUM_BYTES: usize = size_of::<u32>();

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
        let body = v1::encode(world)?;
        let length = body.len() as u64;
        let mut checksum = crc32fast::Hasher::new();
        for part in [&SIGNATURE[..], &VERSION.to_le_bytes(), &length.to_le_bytes(), &body] {
            checksum.update(part);
            file.write_all(part)?;
        }
        file.write_all(&checksum.finalize().to_le_bytes())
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
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    if bytes.iter().zip(SIGNATURE).any(|(found, expected)| found != expected) {
        return Err(SaveProblem::NotASave);
    }
    let numbers = bytes.get(SIGNATURE.len()..).and_then(<[u8]>::split_first_chunk);
    let (&version, length) = numbers.ok_or(SaveProblem::CutOff)?;
    let version = u32::from_le_bytes(version);
    if version > VERSION {
        return Err(SaveProblem::Newer(version));
    }
    let length = u64::from_le_bytes(length.try_into().map_err(|_| SaveProblem::CutOff)?);
    let total = length.saturating_add((HEADER_BYTES + CHECKSUM_BYTES) as u64);
    if file.metadata()?.len() < total {
        return Err(SaveProblem::CutOff);
    }
    if length > v1::most_bytes(limit) {
        return Err(SaveProblem::TooLarge { limit });
    }

    // One byte more than is due shows whether anything follows the end.
    bytes.reserve_exact(length as usize + CHECKSUM_BYTES + 1);
    file.take(length + CHECKSUM_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let (checked, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
    if bytes.len() as u64 != total || checksum != crc32fast::hash(checked).to_le_bytes() {
        return Err(SaveProblem::Damaged("its checksum does not match".into()));
    }
    v1::decode(&checked[HEADER_BYTES..], limit)
}

/// Version 1. Saves that users keep depend on every field here and on their order.
mod v1 {
    use super::{SaveProblem, SimError};
    use crate::Color;
    use crate::sim::{Balls, Generator, Start, State, World};
    use serde::{Deserialize, Serialize};
    use std::{fmt::Display, io};

    /// Encoded by postcard, whose wire format is stable.
    #[derive(Serialize, Deserialize)]
    struct Head {
        /// A scene file's text, which carries a version of its own.
        scene: String,
        seed: u64,
        streams: u64,
        ticks: u64,
        window: [f32; 2],
        growth: f32,
        gravity: f32,
        lightness: f32,
        collide: bool,
        auto_throw: bool,
        emitted: Vec<u64>,
        balls: u64,
        /// The number of given starting balls, and which of vx, vy, radius and colour they have.
        start: Option<(u64, [bool; 4])>,
    }

    /// The longest body that holds no more than `balls` balls.
    pub fn most_bytes(balls: usize) -> u64 {
        (balls as u64).saturating_mul(2 * 24).saturating_add(64 << 20)
    }

    /// The head, then the columns x, y, vx, vy, radius and colour of the balls, then those that the
    /// starting balls have. Numbers are little-endian `f32`, and colours are r, g, b, a.
    pub fn encode(world: &World) -> io::Result<Vec<u8>> {
        let (state, start) = (&world.state, world.start.as_deref());
        let head = Head {
            scene: toml::to_string(world.setup()).map_err(io::Error::other)?,
            seed: state.generator.seed,
            streams: state.generator.streams,
            ticks: state.ticks,
            window: state.window.into(),
            growth: state.growth,
            gravity: state.gravity,
            lightness: state.lightness,
            collide: state.collide,
            auto_throw: state.auto_throw,
            emitted: state.emitted.clone(),
            balls: world.len() as u64,
            start: start.map(|Start { x, vx, vy, radius, color, .. }| {
                (x.len() as u64, [vx.is_some(), vy.is_some(), radius.is_some(), color.is_some()])
            }),
        };
        let mut body = postcard::to_stdvec(&head).map_err(io::Error::other)?;
        body.reserve_exact(24 * (world.len() + start.map_or(0, |start| start.x.len())));
        let mut put = |numbers: [&[f32]; 5], colors: &[Color]| {
            for column in numbers {
                body.extend(column.iter().flat_map(|number| number.to_le_bytes()));
            }
            body.extend(colors.iter().flat_map(|color| [color.r, color.g, color.b, color.a]));
        };
        let Balls { x, y, vx, vy, radius, color } = &state.balls;
        put([x, y, vx, vy, radius], color);
        if let Some(Start { x, y, vx, vy, radius, color }) = start {
            let [vx, vy, radius] =
                [vx, vy, radius].map(|column| column.as_deref().unwrap_or_default());
            put([x, y, vx, vy, radius], color.as_deref().unwrap_or_default());
        }
        Ok(body)
    }

    pub fn decode(body: &[u8], limit: usize) -> Result<World, SaveProblem> {
        let (head, rest): (Head, _) = postcard::take_from_bytes(body).map_err(damaged)?;
        if head.balls.max(head.start.map_or(0, |(count, _)| count)) > limit as u64 {
            return Err(SaveProblem::TooLarge { limit });
        }
        let mut columns = Columns { rest, len: head.balls as usize };
        let balls = Balls {
            x: columns.numbers()?,
            y: columns.numbers()?,
            vx: columns.numbers()?,
            vy: columns.numbers()?,
            radius: columns.numbers()?,
            color: columns.colors()?,
        };
        let read_start = |(count, [vx, vy, radius, color]): (u64, [bool; 4])| {
            columns.len = count as usize;
            Ok::<_, SaveProblem>(Start {
                x: columns.numbers()?,
                y: columns.numbers()?,
                vx: vx.then(|| columns.numbers()).transpose()?,
                vy: vy.then(|| columns.numbers()).transpose()?,
                radius: radius.then(|| columns.numbers()).transpose()?,
                color: color.then(|| columns.colors()).transpose()?,
            })
        };
        let start = head.start.map(read_start).transpose()?;
        let state = State {
            balls,
            generator: Generator { seed: head.seed, streams: head.streams },
            ticks: head.ticks,
            window: head.window.into(),
            growth: head.growth,
            gravity: head.gravity,
            lightness: head.lightness,
            collide: head.collide,
            auto_throw: head.auto_throw,
            emitted: head.emitted,
        };
        let scene = crate::scene::Scene::parse(&head.scene, "its scene").map_err(damaged)?;
        World::from_parts(scene.setup().clone(), start, state, limit).map_err(damaged::<SimError>)
    }

    fn damaged<E: Display>(cause: E) -> SaveProblem {
        SaveProblem::Damaged(cause.to_string())
    }

    /// Reads columns of `len` values, one after another.
    struct Columns<'a> {
        rest: &'a [u8],
        len: usize,
    }

    impl Columns<'_> {
        fn next<T>(&mut self, value: impl Fn([u8; 4]) -> T) -> Result<Vec<T>, SaveProblem> {
            let bytes = self.rest.split_off(..self.len.saturating_mul(4));
            let bytes = bytes.ok_or_else(|| damaged("it holds fewer balls than it says"))?;
            Ok(bytes.as_chunks().0.iter().copied().map(value).collect())
        }

        fn numbers(&mut self) -> Result<Vec<f32>, SaveProblem> {
            self.next(f32::from_le_bytes)
        }

        fn colors(&mut self) -> Result<Vec<Color>, SaveProblem> {
            self.next(|[r, g, b, a]| Color::rgba(r, g, b, a))
        }
    }
}
