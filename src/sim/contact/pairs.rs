//! The search for the pairs that a round expects to come near each other.
//!
//! A small ball looks ahead in its own row and at a run of the next, eight balls of each in one
//! vector, with no gathers. A large ball looks up each row that it covers in each class.

use super::Path;
use super::lanes::{LANES, LaneSet, TINY, Vectors};
use super::outlook::Outlook;
use super::plan::pace_of_hit;
use super::rows::{ROW, Rows};
use fearless_simd::{f32x8, f32x16, prelude::*, u32x8, u32x16};
use std::ops::Range;

/// Two balls touch when their gap is under this share of the sum of their radii.
pub(super) const TOUCH: f32 = 0.01;
/// Marks the second ball of a pair that touches.
const TOUCHING: u32 = 1 << 31;
/// A pair that overlaps by over this share touches, however fast it closes.
const SUNK: f32 = 1e-4;
/// A ball stops looking once it has found this many that it shares its place with, which only
/// happens where balls lie on top of each other. The work then stays linear as they part.
pub(super) const MOST_TWINS: usize = 32;
const RUN: usize = LANES / 2;

/// Pairs of balls, as indices counted from the start of their strip.
#[derive(Default)]
pub(super) struct Pairs {
    first: Vec<u32>,
    second: Vec<u32>,
    /// The columns are kept longer than this, so that whole vectors can be stored.
    len: usize,
    /// The fastest pace of those that are on course to hit, or the pace that was given as free.
    pub pace: f32,
}

impl Pairs {
    pub fn clear(&mut self, free_pace: f32) {
        (self.len, self.pace) = (0, free_pace);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, first: u32, second: u32) {
        if self.len == self.first.len() {
            self.grow();
        }
        (self.first[self.len], self.second[self.len]) = (first, second);
        self.len += 1;
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, u32)> {
        self.marked().map(|(first, second)| (first, second & !TOUCHING))
    }

    fn marked(&self) -> impl Iterator<Item = (u32, u32)> {
        self.first[..self.len].iter().copied().zip(self.second.iter().copied())
    }

    pub fn count_touches(&self, touches: &mut [u8]) {
        for (first, second) in self.marked() {
            let touch = u8::from(second & TOUCHING != 0);
            for ball in [first, second & !TOUCHING] {
                touches[ball as usize] = touches[ball as usize].saturating_add(touch);
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        let room = self.len + self.len / 4 + 256;
        for column in [&mut self.first, &mut self.second] {
            column.reserve_exact(room - column.len());
            column.resize(room, 0);
        }
    }
}

/// Counts the balls that one ball has found on its own place.
struct Twins {
    ball: usize,
    /// The start of its strip.
    base: usize,
    /// The pairs before this have been counted.
    counted: usize,
    count: usize,
}

impl Twins {
    #[inline(always)]
    fn of(ball: usize, base: usize, pairs: &Pairs) -> Self {
        Self { ball, base, counted: pairs.len, count: 0 }
    }

    #[inline(always)]
    fn are_too_many(&mut self, rows: &Rows, pairs: &Pairs) -> bool {
        if pairs.len - self.counted >= MOST_TWINS {
            self.catch_up(rows, pairs);
        }
        self.count >= MOST_TWINS
    }

    #[cold]
    fn catch_up(&mut self, rows: &Rows, pairs: &Pairs) {
        let others = pairs.second[self.counted..pairs.len].iter();
        let others = others.map(|&other| rows.path(self.base + (other & !TOUCHING) as usize));
        self.count += others.filter(|&other| rows.path(self.ball).shares_place_with(other)).count();
        self.counted = pairs.len;
    }
}

/// Eight consecutive balls, of which those before `end` count.
#[derive(Clone, Copy)]
struct Run {
    at: usize,
    end: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    rows: &'a Rows,
    x: &'a [f32],
    y: &'a [f32],
    vx: &'a [f32],
    vy: &'a [f32],
    radius: &'a [f32],
    outlook: Outlook,
}

impl<'a> Search<'a> {
    pub fn new(rows: &'a Rows, outlook: Outlook) -> Self {
        let Rows { x, y, vx, vy, radius, .. } = rows;
        Self { rows, x, y, vx, vy, radius, outlook }
    }

    /// Whether the search lists two balls. It makes the same sums as [`test`](Self::test).
    pub fn lists(&self, one: usize, other: usize) -> bool {
        let expected = |ball: usize| {
            let path = self.rows.path(ball);
            Path { velocity: self.outlook.usual.nearest_to(path.velocity), ..path }
        };
        let skin = self.outlook.leeway(self.radius[one]) + self.outlook.leeway(self.radius[other]);
        expected(one).comes_within(skin, expected(other), self.outlook.duration)
    }

    /// Lists the pairs of each of `balls`, which are in the smallest class, with later ones before
    /// `end`.
    #[inline(always)]
    pub fn among_small<S: Simd>(self, simd: S, balls: Range<usize>, end: usize, pairs: &mut Pairs) {
        let (class, keys) = (&self.rows.classes[0], &self.rows.key[..]);
        let reach = self.rows.steps_in(2.0 * class.largest + self.outlook.margin().x);
        let mut below = balls.start;
        for ball in balls.clone() {
            let key = keys[ball];
            loop {
                let ahead = u32x8::from_slice(simd, &keys[below..below + RUN]);
                let passed = ahead.simd_lt(key + ROW - reach).to_bitmask().trailing_ones() as usize;
                below = end.min(below + passed);
                if passed < RUN || below == end {
                    break;
                }
            }
            // The run beside the ball stops where the run below it starts, so no pair comes twice.
            let (mut beside, mut under) =
                (Run { at: ball + 1, end: below }, Run { at: below, end });
            let mut twins = Twins::of(ball, balls.start, pairs);
            loop {
                self.test(simd, ball, [beside, under], balls.start, pairs);
                beside.at = end.min(beside.at + RUN);
                under.at = end.min(under.at + RUN);
                let goes_on = |run: Run, last_key| (run.at < run.end) & (keys[run.at] <= last_key);
                let is_done = !(goes_on(beside, key + reach) | goes_on(under, key + ROW + reach));
                if is_done || twins.are_too_many(self.rows, pairs) {
                    break;
                }
            }
        }
    }

    /// Lists the pairs of each ball outside the smallest class with all balls before it.
    #[inline(always)]
    pub fn around_large<S: Simd>(self, simd: S, pairs: &mut Pairs) {
        let rows = self.rows;
        for ball in rows.classes[0].balls.end..rows.len() {
            let Path { position, velocity, radius } = rows.path(ball);
            let position = self.outlook.halfway(position, velocity);
            for class in rows.classes.iter().filter(|class| class.balls.start < ball) {
                let is_own = class.balls.contains(&ball);
                let mut twins = Twins::of(ball, 0, pairs);
                let before = class.balls.start..class.balls.end.min(ball);
                let reach = self.outlook.margin() + radius + class.largest;
                for run in
                    rows.runs_in(&rows.key, before, class, [position - reach, position + reach])
                {
                    for at in run.clone().step_by(LANES) {
                        if !(is_own && twins.are_too_many(rows, pairs)) {
                            let halves = [at, run.end.min(at + RUN)];
                            self.test(
                                simd,
                                ball,
                                halves.map(|at| Run { at, end: run.end }),
                                0,
                                pairs,
                            );
                        }
                    }
                }
            }
        }
    }

    /// Lists `ball` with each ball of `runs` that it is expected to come within a skin of.
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, ball: usize, runs: [Run; 2], base: usize, pairs: &mut Pairs) {
        let Outlook { duration, usual, gravity, .. } = self.outlook;
        let own_position = Vectors::splat(simd, glam::vec2(self.x[ball], self.y[ball]));
        let own_velocity = usual.nearest_to(glam::vec2(self.vx[ball], self.vy[ball]));
        let positions = Vectors { x: load(simd, self.x, runs), y: load(simd, self.y, runs) };
        let velocities = Vectors { x: load(simd, self.vx, runs), y: load(simd, self.vy, runs) };
        let apart = positions - own_position;
        let passing = velocities.clamp(usual.low, usual.high) - Vectors::splat(simd, own_velocity);
        let speed_squared = passing.length_squared();
        let closing = -apart.dot(passing);
        let when = (closing / (speed_squared + TINY)).max(0.0).min(duration);
        let closest_squared = (apart + passing * when).length_squared();

        let [one, two] = runs;
        let lanes = u32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]);
        let index = (lanes + one.at as u32).combine(lanes + two.at as u32);
        let end = u32x8::splat(simd, one.end as u32).combine(u32x8::splat(simd, two.end as u32));
        let other_radius = load(simd, self.radius, runs);
        let radii = other_radius + self.radius[ball];
        let skin = self.outlook.leeways(other_radius) + self.outlook.leeway(self.radius[ball]);
        let (reach, touch) = (radii + skin, radii * (1.0 + TOUCH));
        let near = closest_squared.simd_lt(reach * reach) & index.simd_lt(end);

        let followed = other_radius.min(self.radius[ball]) * pairs.pace;
        let hits = closest_squared.simd_lt(touch * touch);
        let faster = LaneSet::of(near & hits & speed_squared.simd_gt(followed * followed));
        for lane in faster.lanes() {
            let radii = [self.radius[ball], other_radius[lane]];
            pairs.pace = pairs.pace.max(pace_of_hit(speed_squared[lane].sqrt(), radii));
        }

        // A ball that is about to hit another does not lean on it.
        let is_about_to_hit = closing.simd_gt(apart.dot(Vectors::splat(simd, gravity)).abs());
        let touch = is_about_to_hit.select(radii * (1.0 - SUNK), touch);
        let index = index - base as u32;
        let marked = apart.length_squared().simd_lt(touch * touch).select(index | TOUCHING, index);
        if pairs.len + LANES > pairs.first.len() {
            pairs.grow();
        }
        let room = pairs.len..pairs.len + LANES;
        u32x16::splat(simd, (ball - base) as u32).store_slice(&mut pairs.first[room.clone()]);
        marked.compress(near).store_slice(&mut pairs.second[room]);
        pairs.len += near.to_bitmask().count_ones() as usize;
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &[f32], [one, two]: [Run; 2]) -> f32x16<S> {
    let first = f32x8::from_slice(simd, &column[one.at..one.at + RUN]);
    first.combine(f32x8::from_slice(simd, &column[two.at..two.at + RUN]))
}
