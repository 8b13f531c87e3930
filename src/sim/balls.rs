//! The balls, kept as one column for each field: 24 bytes a ball. The index is the paint order.

use super::SimError;
use crate::Color;
use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use rayon::prelude::*;
use std::ops::Range;

/// Balls in one piece of parallel work. Sums and random numbers go by these pieces, so that the
/// thread count cannot change a result.
pub(super) const CHUNK: usize = 16_384;
/// Up to this many balls, waking the threads takes longer than the work.
const SERIAL_BALLS: usize = 8 * CHUNK;
/// A full column grows by this part of its length. A `Vec` would double for one click.
const GROWTH_DIVISOR: usize = 16;

/// The balls' velocities in world units a tick, in paint order.
#[derive(Clone, Copy, Debug)]
pub struct Velocities<'a> {
    /// Speeds to the right.
    pub x: &'a [f32],
    /// Speeds downward.
    pub y: &'a [f32],
}

/// Given starting balls, in paint order. All columns have the same length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    /// The centres' first coordinate.
    pub x: Vec<f32>,
    /// The centres' second coordinate.
    pub y: Vec<f32>,
    /// The radii. If missing, they are drawn as for a new ball.
    pub radius: Option<Vec<f32>>,
    /// Speeds to the right. If missing, 0.
    pub vx: Option<Vec<f32>>,
    /// Speeds downward. If missing, 0.
    pub vy: Option<Vec<f32>>,
    /// The colours. If missing, they are drawn as for a new ball.
    pub color: Option<Vec<Color>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ball {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    pub color: Color,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Balls {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub vx: Vec<f32>,
    pub vy: Vec<f32>,
    pub radius: Vec<f32>,
    pub color: Vec<Color>,
    /// Who gave each ball. It ends early, or is empty, where no emitter gave the rest.
    pub emitter: Vec<EmitterMark>,
}

/// The emitter that gave a ball, if any did.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub(crate) struct EmitterMark(pub u32);

impl EmitterMark {
    pub const NONE: Self = Self(0);

    pub fn of(emitter: usize) -> Self {
        Self(emitter as u32 + 1)
    }
}

/// A run of consecutive balls, open to change.
pub(super) struct Chunk<'a> {
    /// The index of the run's first ball among all balls.
    pub first: usize,
    pub x: &'a mut [f32],
    pub y: &'a mut [f32],
    pub vx: &'a mut [f32],
    pub vy: &'a mut [f32],
    pub radius: &'a mut [f32],
    pub color: &'a mut [Color],
}

impl Chunk<'_> {
    pub fn len(&self) -> usize {
        self.x.len()
    }

    pub fn get(&self, i: usize) -> Ball {
        Ball {
            position: Vec2::new(self.x[i], self.y[i]),
            velocity: Vec2::new(self.vx[i], self.vy[i]),
            radius: self.radius[i],
            color: self.color[i],
        }
    }

    pub fn set(&mut self, i: usize, ball: Ball) {
        (self.x[i], self.y[i]) = ball.position.into();
        (self.vx[i], self.vy[i]) = ball.velocity.into();
        (self.radius[i], self.color[i]) = (ball.radius, ball.color);
    }
}

impl Balls {
    pub(crate) fn len(&self) -> usize {
        self.x.len()
    }

    pub(super) fn position(&self, index: usize) -> Vec2 {
        Vec2::new(self.x[index], self.y[index])
    }

    fn numbers_mut(&mut self) -> [&mut Vec<f32>; 5] {
        [&mut self.x, &mut self.y, &mut self.vx, &mut self.vy, &mut self.radius]
    }

    pub(crate) fn numbers(&self) -> [&[f32]; 5] {
        [&self.x, &self.y, &self.vx, &self.vy, &self.radius]
    }

    /// Makes room for `more` balls, if the system has it.
    pub(super) fn try_reserve(&mut self, more: usize) -> Result<(), SimError> {
        let reserved = crate::refusable::refusable(|| {
            self.numbers_mut().into_iter().try_for_each(|column| column.try_reserve_exact(more))?;
            self.color.try_reserve_exact(more)
        });
        if reserved.is_ok() {
            return Ok(());
        }
        // Gives back what the first columns got.
        self.truncate(self.len());
        Err(SimError::OutOfMemory { wanted: self.len() + more })
    }

    /// Adds `more` blank balls.
    pub(super) fn grow(&mut self, more: usize) {
        fn grow<T: Clone + Default + Send>(column: &mut Vec<T>, more: usize) {
            let len = column.len();
            if len + more > column.capacity() {
                column.reserve_exact(more.max(len / GROWTH_DIVISOR));
            }
            // First touching the pages is most of the cost of a large spawn.
            if more > SERIAL_BALLS {
                column.par_extend(rayon::iter::repeat_n(T::default(), more));
            } else {
                column.resize(len + more, T::default());
            }
        }
        self.numbers_mut().into_iter().for_each(|column| grow(column, more));
        grow(&mut self.color, more);
    }

    /// Drops the balls from `len` on, and frees their memory.
    pub(super) fn truncate(&mut self, len: usize) {
        fn truncate<T>(column: &mut Vec<T>, len: usize) {
            column.truncate(len);
            column.shrink_to_fit();
        }
        self.numbers_mut().into_iter().for_each(|column| truncate(column, len));
        truncate(&mut self.color, len);
        truncate(&mut self.emitter, len);
    }

    /// Removes and returns the balls from `at` on. They keep the memory that they are in, and
    /// those before them, usually far fewer, are copied.
    pub(super) fn split_off(&mut self, at: usize) -> Self {
        fn split<T>(column: &mut Vec<T>, at: usize) -> Vec<T> {
            let head = column.drain(..at).collect();
            let mut tail = std::mem::replace(column, head);
            tail.shrink_to_fit();
            tail
        }
        let [x, y, vx, vy, radius] = self.numbers_mut().map(|column| split(column, at));
        let emitter = self.emitter.split_off(at.min(self.emitter.len()));
        Self { x, y, vx, vy, radius, color: split(&mut self.color, at), emitter }
    }

    /// Puts `others` in the place of the balls in `range`. It goes a column at a time, so that
    /// no more than one is held twice.
    pub(super) fn splice(&mut self, range: Range<usize>, others: Self) {
        fn splice<T>(column: &mut Vec<T>, range: Range<usize>, other: Vec<T>) {
            column.reserve_exact(other.len().saturating_sub(range.len()));
            column.splice(range, other);
            column.shrink_to_fit();
        }
        let Self { x, y, vx, vy, radius, color, mut emitter } = others;
        if !(self.emitter.is_empty() && emitter.is_empty()) {
            self.emitter.resize(self.len(), EmitterMark::NONE);
            emitter.resize(x.len(), EmitterMark::NONE);
            splice(&mut self.emitter, range.clone(), emitter);
        }
        for (column, other) in self.numbers_mut().into_iter().zip([x, y, vx, vy, radius]) {
            splice(column, range.clone(), other);
        }
        splice(&mut self.color, range, color);
    }

    pub(super) fn chunk(&mut self, range: Range<usize>) -> Chunk<'_> {
        Chunk {
            first: range.start,
            x: &mut self.x[range.clone()],
            y: &mut self.y[range.clone()],
            vx: &mut self.vx[range.clone()],
            vy: &mut self.vy[range.clone()],
            radius: &mut self.radius[range.clone()],
            color: &mut self.color[range],
        }
    }

    /// Runs `work` on each [`CHUNK`] of the balls from `first` on: on all threads, if they are many.
    pub(super) fn for_chunks(&mut self, first: usize, work: impl Fn(Chunk<'_>) + Sync) {
        let len = self.len();
        if len - first <= SERIAL_BALLS {
            let starts = (first..len).step_by(CHUNK);
            return starts.for_each(|start| work(self.chunk(start..len.min(start + CHUNK))));
        }
        let Chunk { x, y, vx, vy, radius, color, .. } = self.chunk(first..len);
        let [x, y, vx, vy, radius] = [x, y, vx, vy, radius].map(|c| c.par_chunks_mut(CHUNK));
        (x, y, vx, vy, radius, color.par_chunks_mut(CHUNK)).into_par_iter().enumerate().for_each(
            |(index, (x, y, vx, vy, radius, color))| {
                work(Chunk { first: first + index * CHUNK, x, y, vx, vy, radius, color });
            },
        );
    }

    /// Changes every ball by `edit`, which also gets its index.
    pub(super) fn edit_each(&mut self, edit: impl Fn(usize, &mut Ball) + Sync) {
        self.edit_from(0, edit);
    }

    /// The same for the balls from `first` on.
    pub(super) fn edit_from(&mut self, first: usize, edit: impl Fn(usize, &mut Ball) + Sync) {
        self.for_chunks(first, |mut chunk| {
            for i in 0..chunk.len() {
                let mut ball = chunk.get(i);
                edit(chunk.first + i, &mut ball);
                chunk.set(i, ball);
            }
        });
    }
}
