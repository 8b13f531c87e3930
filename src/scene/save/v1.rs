//! The body of a version 1 save. Saves that users keep depend on every field here and on their
//! order.
//!
//! It is the head, then the columns x, y, vx, vy, radius and colour of the balls, then those that
//! the starting balls have. Numbers are little-endian `f32`, and colours are r, g, b, a.
//!
//! An [`Appendix`] follows. Saves of the first release end before it, and that release skips it.

use super::{PIECE_BYTES, SaveProblem};
use crate::Color;
use crate::sim::{Balls, ContactMemory, EmitterMark, Generator, Grip, Setup, Start, State, World};
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use std::io::{self, BufRead, Read, Write};

/// Every value in a column has this size.
const VALUE_BYTES: usize = 4;
/// A ball has six values, and so may the starting ball that it came from. The appendix has three
/// for each ball, and three for each of its contacts, of which a pile has fewer than six a ball.
const MOST_BYTES_A_BALL: u64 = (2 * 6 + 3 + 3 * 6) * VALUE_BYTES as u64;
const MOST_HEAD_BYTES: u64 = 64 << 20;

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

/// The start of the appendix, as little-endian words. After it come where each emitter recycles
/// from, and then the balls' emitters, the ties as x and y, and the grips as two balls and a force.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Appendix {
    stir: f32,
    emitter_marks: u32,
    ties: u32,
    grips: u32,
}

/// The longest body that holds no more than `balls` balls.
pub fn most_bytes(balls: usize) -> u64 {
    (balls as u64).saturating_mul(MOST_BYTES_A_BALL).saturating_add(MOST_HEAD_BYTES)
}

impl Head {
    fn of(world: &World) -> io::Result<Self> {
        let state = &world.state;
        Ok(Self {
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
            start: world.start.as_deref().map(|Start { x, vx, vy, radius, color, .. }| {
                (x.len() as u64, [vx.is_some(), vy.is_some(), radius.is_some(), color.is_some()])
            }),
        })
    }

    /// Also returns what was read past the head's end, as only parsing tells where that is.
    fn read(mut body: impl Read) -> Result<(Self, Vec<u8>), SaveProblem> {
        let mut bytes = Vec::new();
        loop {
            let more = bytes.len().max(PIECE_BYTES) as u64;
            let got = body.by_ref().take(more).read_to_end(&mut bytes)?;
            match postcard::take_from_bytes(&bytes) {
                Ok((head, rest)) => return Ok((head, rest.to_vec())),
                Err(postcard::Error::DeserializeUnexpectedEnd) if got > 0 => {}
                Err(error) => return Err(damaged(error)),
            }
        }
    }
}

/// A body that is ready to be written. It borrows the world's columns.
pub struct Body<'a> {
    head: Vec<u8>,
    columns: Vec<Column<'a>>,
    appendix: Appendix,
    appended: [&'a [u32]; 4],
}

#[derive(Clone, Copy)]
enum Column<'a> {
    Numbers(&'a [f32]),
    Colors(&'a [Color]),
}

impl<'a> Body<'a> {
    pub fn of(world: &'a World) -> io::Result<Self> {
        let balls = &world.state.balls;
        let mut columns = Vec::from(balls.numbers().map(Column::Numbers));
        columns.push(Column::Colors(&balls.color));
        if let Some(Start { x, y, vx, vy, radius, color }) = world.start.as_deref() {
            let numbers = [x, y].into_iter().chain(vx).chain(vy).chain(radius);
            columns.extend(numbers.map(|column| Column::Numbers(column)));
            columns.extend(color.as_deref().map(Column::Colors));
        }
        let head = postcard::to_stdvec(&Head::of(world)?).map_err(io::Error::other)?;
        let ContactMemory { grips, ties, stir } = &world.state.contacts;
        let count = |len: usize| u32::try_from(len).map_err(io::Error::other);
        let appendix = Appendix {
            stir: *stir,
            emitter_marks: count(balls.emitter.len())?,
            ties: count(ties.len())?,
            grips: count(grips.len())?,
        };
        let appended = [
            &world.state.recycle_from,
            bytemuck::cast_slice(&balls.emitter),
            bytemuck::cast_slice(ties),
            bytemuck::cast_slice(grips),
        ];
        Ok(Self { head, columns, appendix, appended })
    }

    fn appended_words(&self) -> impl Iterator<Item = &[u32]> {
        [bytemuck::cast_slice(std::slice::from_ref(&self.appendix))]
            .into_iter()
            .chain(self.appended)
    }

    /// The length in bytes.
    pub fn len(&self) -> u64 {
        let bytes = self.columns.iter().map(|&column| match column {
            Column::Numbers(numbers) => size_of_val(numbers),
            Column::Colors(colors) => size_of_val(colors),
        });
        let appended = self.appended_words().map(size_of_val);
        (self.head.len() + bytes.chain(appended).sum::<usize>()) as u64
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.head)?;
        self.columns.iter().try_for_each(|&column| match column {
            Column::Numbers(numbers) => write_column(out, numbers, f32::to_le_bytes),
            Column::Colors(colors) => write_column(out, colors, |c| [c.r, c.g, c.b, c.a]),
        })?;
        self.appended_words().try_for_each(|words| write_column(out, words, u32::to_le_bytes))
    }
}

fn write_column<T: Copy>(
    out: &mut impl Write,
    column: &[T],
    encode: impl Fn(T) -> [u8; VALUE_BYTES],
) -> io::Result<()> {
    column.chunks(PIECE_BYTES / VALUE_BYTES).try_for_each(|values| {
        let piece: Vec<_> = values.iter().copied().map(&encode).collect();
        out.write_all(piece.as_flattened())
    })
}

pub fn read(mut body: impl Read, limit: usize) -> Result<World, SaveProblem> {
    let (head, read_ahead) = Head::read(&mut body)?;
    let starting_balls = head.start.map_or(0, |(count, _)| count);
    if head.balls.max(starting_balls) > limit as u64 {
        return Err(SaveProblem::TooLarge { limit });
    }
    let mut columns =
        ColumnReader { rest: read_ahead.as_slice().chain(body), len: head.balls as usize };
    let balls = Balls {
        x: columns.numbers()?,
        y: columns.numbers()?,
        vx: columns.numbers()?,
        vy: columns.numbers()?,
        radius: columns.numbers()?,
        color: columns.colors()?,
        emitter: Vec::new(),
    };
    columns.len = starting_balls as usize;
    let start = match head.start {
        None => None,
        Some((_, [has_vx, has_vy, has_radius, has_color])) => Some(Start {
            x: columns.numbers()?,
            y: columns.numbers()?,
            vx: has_vx.then(|| columns.numbers()).transpose()?,
            vy: has_vy.then(|| columns.numbers()).transpose()?,
            radius: has_radius.then(|| columns.numbers()).transpose()?,
            color: has_color.then(|| columns.colors()).transpose()?,
        }),
    };
    let mut state = State {
        balls,
        generator: Generator { seed: head.seed, streams: head.streams },
        ticks: head.ticks,
        window: head.window.into(),
        growth: head.growth,
        gravity: head.gravity,
        lightness: head.lightness,
        collide: head.collide,
        auto_throw: head.auto_throw,
        recycle_from: vec![0; head.emitted.len()],
        emitted: head.emitted,
        contacts: ContactMemory::default(),
    };
    let scene = crate::scene::Scene::parse(&head.scene, "its scene").map_err(damaged)?;
    let mut rest = io::BufReader::new(columns.rest);
    if rest.fill_buf()?.is_empty() {
        let first_emitted =
            start.as_ref().map_or(scene.setup().starting_count(), |start| start.x.len());
        state.balls.emitter = likely_emitters(scene.setup(), &state, first_emitted);
    } else {
        read_appendix(ColumnReader { rest, len: 0 }, &mut state)?;
    }
    World::from_parts(scene.setup().clone(), start, state, limit).map_err(damaged)
}

fn read_appendix(mut words: ColumnReader<impl Read>, state: &mut State) -> Result<(), SaveProblem> {
    let appendix: Appendix = words.records(1)?[0];
    state.recycle_from = words.records(state.emitted.len())?;
    state.balls.emitter = words.records(appendix.emitter_marks as usize)?;
    let ties = words.records(appendix.ties as usize)?;
    let grips = words.records::<Grip>(appendix.grips as usize)?;
    state.contacts = ContactMemory { grips, ties, stir: appendix.stir };
    Ok(())
}

/// For a save with no appendix: each emitter is taken to own the next balls, as many as it has given.
fn likely_emitters(setup: &Setup, state: &State, first_emitted: usize) -> Vec<EmitterMark> {
    if setup.emitters.is_empty() {
        return Vec::new();
    }
    let given = setup.emitters.iter().zip(&state.emitted).enumerate();
    let emitted = given.flat_map(|(index, (emitter, &given))| {
        std::iter::repeat_n(EmitterMark::of(index), given.min(emitter.count as u64) as usize)
    });
    let marks = std::iter::repeat_n(EmitterMark::NONE, first_emitted).chain(emitted);
    marks.take(state.balls.len()).collect()
}

fn damaged(cause: impl Display) -> SaveProblem {
    SaveProblem::Damaged(cause.to_string())
}

/// Reads columns of `len` values, one after another.
struct ColumnReader<R> {
    rest: R,
    len: usize,
}

impl<R: Read> ColumnReader<R> {
    fn next<T>(&mut self, decode: impl Fn([u8; VALUE_BYTES]) -> T) -> Result<Vec<T>, SaveProblem> {
        let mut column = Vec::new();
        crate::refusable::refusable(|| column.try_reserve_exact(self.len))
            .map_err(io::Error::from)?;
        let mut buffer = vec![[0; VALUE_BYTES]; self.len.min(PIECE_BYTES / VALUE_BYTES)];
        while column.len() < self.len {
            let count = buffer.len().min(self.len - column.len());
            let piece = &mut buffer[..count];
            match self.rest.read_exact(piece.as_flattened_mut()) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    return Err(damaged("it holds fewer balls than it says"));
                }
                outcome => outcome?,
            }
            column.extend(piece.iter().copied().map(&decode));
        }
        Ok(column)
    }

    /// `count` records that are made of whole words.
    fn records<Record: Pod>(&mut self, count: usize) -> Result<Vec<Record>, SaveProblem> {
        let mut records = Vec::new();
        crate::refusable::refusable(|| records.try_reserve_exact(count))
            .map_err(io::Error::from)?;
        while records.len() < count {
            let in_piece = (PIECE_BYTES / size_of::<Record>()).min(count - records.len());
            self.len = in_piece * size_of::<Record>() / VALUE_BYTES;
            records.extend_from_slice(bytemuck::cast_slice(&self.next(u32::from_le_bytes)?));
        }
        Ok(records)
    }

    fn numbers(&mut self) -> Result<Vec<f32>, SaveProblem> {
        self.next(f32::from_le_bytes)
    }

    fn colors(&mut self) -> Result<Vec<Color>, SaveProblem> {
        self.next(|[r, g, b, a]| Color::rgba(r, g, b, a))
    }
}
