//! Balls sorted by size class, then row, then x, as the searches read them.
//!
//! A row is as high as the longest reach in its class, so a ball's neighbours lie in short runs of
//! its own row and the two beside it. There is no table of cells, so empty space costs nothing.
//! Balls far larger than most go in classes of their own, and leave the rows of the rest narrow.

use super::survey::{CLASSES, Survey};
use super::{Boundary, Path};
use glam::Vec2;
use std::ops::Range;

/// A key is a row in its upper half, and x in fine steps in its lower half.
pub(super) const ROW: u32 = 1 << 16;
/// Rows and steps stop short of their 16 bits, which leaves room to add a reach to a key.
const LAST_ROW: f32 = 65_000.0;
const LAST_STEP: f32 = 32_000.0;
/// The stir is judged from about this many balls,
const STIR_SAMPLE: usize = 1024;
/// each with the next in its row, if that is within this many times the sum of their radii.
const STIR_REACH: f32 = 2.0;

/// The balls of one size class.
#[derive(Clone, Default)]
pub(super) struct Class {
    pub balls: Range<usize>,
    pub largest: f32,
    pub rows_per_length: f32,
}

#[derive(Default)]
pub(super) struct Rows {
    pub classes: [Class; CLASSES],
    pub key: Vec<u32>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub vx: Vec<f32>,
    pub vy: Vec<f32>,
    pub radius: Vec<f32>,
    top: f32,
    steps_per_length: f32,
}

impl Rows {
    /// Chooses rows that hold every neighbour within a gap of `margin`.
    pub fn lay_out(&mut self, survey: &Survey, margin: f32, walls: Boundary<'_>) {
        self.top = if walls.ceiling { 0.0 } else { (walls.size.y - survey.height).min(0.0) };
        self.steps_per_length = LAST_STEP / walls.size.x;
        let lowest_height = (walls.size.y - self.top) / LAST_ROW;
        for (class, largest) in self.classes.iter_mut().zip(survey.classes.largest) {
            class.largest = largest;
            class.rows_per_length = 1.0 / (2.0 * class.largest + margin).max(lowest_height);
        }
    }

    pub fn len(&self) -> usize {
        self.classes[CLASSES - 1].balls.end
    }

    /// Where a ball is at the start of the round, and its velocity then.
    #[inline(always)]
    pub fn path(&self, ball: usize) -> Path {
        Path {
            position: Vec2::new(self.x[ball], self.y[ball]),
            velocity: Vec2::new(self.vx[ball], self.vy[ball]),
            radius: self.radius[ball],
        }
    }

    pub fn key_at(&self, class: &Class, point: Vec2) -> u32 {
        self.key_in_rows_of(class.rows_per_length, point)
    }

    #[inline(always)]
    pub fn key_in_rows_of(&self, rows_per_length: f32, point: Vec2) -> u32 {
        // Adding 2²³ leaves the nearest whole number in the low bits. A cast would not vectorise.
        let whole = |value: f32, last: f32| (value.clamp(0.0, last) + 8_388_608.0).to_bits() % ROW;
        let row = whole((point.y - self.top) * rows_per_length, LAST_ROW);
        row * ROW + whole(point.x * self.steps_per_length, LAST_STEP)
    }

    /// The most that the keys of two balls in one row can differ if they are within `distance`.
    pub fn steps_in(&self, distance: f32) -> u32 {
        (distance * self.steps_per_length).min(LAST_STEP) as u32 + 2
    }

    /// The runs of `keys[among]`, which are sorted keys of `class`, that lie in a box.
    pub fn runs_in<'a>(
        &self,
        keys: &'a [u32],
        among: Range<usize>,
        class: &Class,
        [low, high]: [Vec2; 2],
    ) -> Runs<'a> {
        let (next_key, last_key) = (self.key_at(class, low), self.key_at(class, high));
        Runs { keys: &keys[..among.end], at: among.start, next_key, last_key }
    }

    /// The root mean square of the speeds at which balls pass their neighbours.
    pub fn stir(&self) -> f32 {
        let (mut sum, mut samples) = (0.0, 0);
        // An odd stride does not fall in with pairs of balls.
        for ball in (1..self.len()).step_by((self.len() / STIR_SAMPLE) | 1) {
            let (one, other) = (self.path(ball - 1), self.path(ball));
            let reach = STIR_REACH * (one.radius + other.radius);
            if one.position.distance_squared(other.position) < reach * reach {
                sum += one.velocity.distance_squared(other.velocity);
            }
            samples += 1;
        }
        (sum / samples.max(1) as f32).sqrt()
    }
}

/// The balls in a box, a row at a time.
pub(super) struct Runs<'a> {
    keys: &'a [u32],
    at: usize,
    /// The box's left end in the next row.
    next_key: u32,
    /// Its right end in its last row.
    last_key: u32,
}

impl Iterator for Runs<'_> {
    type Item = Range<usize>;

    #[inline]
    fn next(&mut self) -> Option<Range<usize>> {
        let (left, right) = (self.next_key % ROW, self.last_key % ROW);
        while self.next_key <= self.last_key {
            self.at += self.keys[self.at..].partition_point(|&key| key < self.next_key);
            let row = self.next_key - left;
            let row_found = self.keys.get(self.at)? / ROW * ROW;
            if row_found > row {
                self.next_key = row_found + left;
                continue;
            }
            let start = self.at;
            self.at += self.keys[start..].iter().take_while(|&&key| key <= row + right).count();
            self.next_key += ROW;
            return Some(start..self.at);
        }
        None
    }
}
