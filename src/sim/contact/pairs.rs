//! The search for pairs that may touch before the round ends.
//!
//! A small ball looks ahead in its own row and at a run of the next, eight balls of each in one
//! vector, with no gathers. A large ball looks up each row that it covers in each class.

use super::Site;
use super::order::{ROW, Rows};
use super::plan::Plan;
use fearless_simd::{f32x8, f32x16, prelude::*, u32x8, u32x16};
use glam::Vec2;
use std::ops::Range;

/// Two balls touch when their gap is under this share of the sum of their radii.
pub(super) const TOUCH: f32 = 0.01;
/// Marks the second ball of a pair that touches.
const TOUCHING: u32 = 1 << 31;
/// A small ball stops looking once it has this many pairs or has made this many tests, which only
/// happens where balls lie on top of each other. The work then stays linear as they part.
const MOST_PAIRS: usize = 48;
const MOST_TESTS: usize = 256;
/// The same for a large ball's pairs within its own class.
const MOST_LARGE_PAIRS: usize = 128;

/// Pairs of balls, as indices counted from the start of their strip.
#[derive(Default)]
pub(super) struct Pairs {
    first: Vec<u32>,
    second: Vec<u32>,
    /// The columns are kept longer than this, so that whole vectors can be stored.
    len: usize,
}

impl Pairs {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, u32)> {
        self.marked().map(|(first, second)| (first, second & !TOUCHING))
    }

    fn marked(&self) -> impl Iterator<Item = (u32, u32)> {
        self.first[..self.len].iter().copied().zip(self.second.iter().copied())
    }

    pub fn count_touches(&self, sites: &mut [Site]) {
        for (first, second) in self.marked() {
            let touch = (second / TOUCHING) as f32;
            sites[first as usize][3] += touch;
            sites[(second & !TOUCHING) as usize][3] += touch;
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

/// Eight consecutive balls, of which those with a key up to `last_key` count.
#[derive(Clone, Copy)]
struct Run {
    at: usize,
    last_key: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    rows: &'a Rows,
    key: &'a [u32],
    x: &'a [f32],
    y: &'a [f32],
    vx: &'a [f32],
    vy: &'a [f32],
    radius: &'a [f32],
    margin: f32,
    skin: f32,
    duration: f32,
}

impl<'a> Search<'a> {
    pub fn new(rows: &'a Rows, plan: &Plan) -> Self {
        let Rows { key, x, y, vx, vy, radius, .. } = rows;
        let Plan { margin, skin, .. } = *plan;
        Self { rows, key, x, y, vx, vy, radius, margin, skin, duration: plan.duration() }
    }

    /// Lists the pairs of each of `balls`, which are in the smallest class, with later ones.
    #[inline(always)]
    pub fn among_small<S: Simd>(self, simd: S, balls: Range<usize>, pairs: &mut Pairs) {
        let class = &self.rows.classes[0];
        let (end, keys) = (class.balls.end, self.key);
        let reach = self.rows.steps_in(2.0 * class.largest + self.margin);
        let mut below = balls.start;
        for ball in balls.clone() {
            let key = keys[ball];
            let first_below = key + ROW - reach;
            loop {
                let passed = u32x8::from_slice(simd, &keys[below..below + 8]).simd_lt(first_below);
                let passed = passed.to_bitmask().trailing_ones() as usize;
                below = end.min(below + passed);
                if passed < 8 || below == end {
                    break;
                }
            }
            let mut runs = [
                Run { at: ball + 1, last_key: key + reach },
                Run { at: below, last_key: key + ROW + reach },
            ];
            let had = pairs.len;
            for _ in 0..MOST_TESTS {
                self.test(simd, ball, runs, end, balls.start, pairs);
                runs[0].at = end.min(runs[0].at + 8);
                runs[1].at = end.min(runs[1].at + 8);
                let goes_on = |run: Run| (run.at < end) & (keys[run.at] <= run.last_key);
                if !(goes_on(runs[0]) | goes_on(runs[1])) || pairs.len - had >= MOST_PAIRS {
                    break;
                }
            }
        }
    }

    /// Lists the pairs of each ball outside the smallest class with all balls before it.
    #[inline(always)]
    pub fn around_large<S: Simd>(self, simd: S, pairs: &mut Pairs) {
        let classes = &self.rows.classes;
        for ball in classes[0].balls.end..classes[classes.len() - 1].balls.end {
            let center = Vec2::new(self.x[ball], self.y[ball]);
            for class in classes.iter().filter(|class| class.balls.start < ball) {
                let end = class.balls.end.min(ball);
                let is_own = class.balls.contains(&ball);
                let most = if is_own { pairs.len + MOST_LARGE_PAIRS } else { usize::MAX };
                let reach = self.radius[ball] + class.largest + self.margin;
                let mut first_key = self.rows.key_at(class, center - reach);
                let last_key = self.rows.key_at(class, center + reach);
                let (left, right) = (first_key % ROW, last_key % ROW);
                let mut at = class.balls.start;
                while first_key <= last_key {
                    at += count_below(&self.key[at..end], first_key);
                    if at == end {
                        break;
                    }
                    let row = first_key - left;
                    if self.key[at] >= row + ROW {
                        first_key = self.key[at] / ROW * ROW + left;
                        continue;
                    }
                    let mut from = at;
                    while from < end && self.key[from] <= row + right && pairs.len < most {
                        let runs =
                            [from, end.min(from + 8)].map(|at| Run { at, last_key: row + right });
                        self.test(simd, ball, runs, end, 0, pairs);
                        from += 16;
                    }
                    first_key += ROW;
                }
            }
        }
    }

    /// Lists `ball` with each ball of `runs`, short of `end`, that it can reach in this round.
    #[inline(always)]
    fn test<S: Simd>(
        &self,
        simd: S,
        ball: usize,
        runs: [Run; 2],
        end: usize,
        base: usize,
        pairs: &mut Pairs,
    ) {
        let [one, two] = runs;
        let from = |column: &[f32]| column[ball];
        let dx = load(simd, self.x, runs) - from(self.x);
        let dy = load(simd, self.y, runs) - from(self.y);
        let speed_x = (load(simd, self.vx, runs) - from(self.vx)).abs();
        let speed_y = (load(simd, self.vy, runs) - from(self.vy)).abs();
        let radii = load(simd, self.radius, runs) + from(self.radius);
        let distance_squared = dx * dx + dy * dy;
        let reach = radii + ((speed_x + speed_y) * self.duration + self.skin).min(self.margin);
        let touch = radii * (1.0 + TOUCH);

        let key = u32x8::from_slice(simd, &self.key[one.at..one.at + 8])
            .combine(u32x8::from_slice(simd, &self.key[two.at..two.at + 8]));
        let last_key = u32x8::splat(simd, one.last_key).combine(u32x8::splat(simd, two.last_key));
        let lanes = u32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]);
        let index = (lanes + one.at as u32).combine(lanes + two.at as u32);
        let near = distance_squared.simd_lt(reach * reach)
            & key.simd_le(last_key)
            & index.simd_lt(end as u32);
        let index = index - base as u32;
        let marked = distance_squared.simd_lt(touch * touch).select(index | TOUCHING, index);

        if pairs.len + 16 > pairs.first.len() {
            pairs.grow();
        }
        let room = pairs.len..pairs.len + 16;
        u32x16::splat(simd, (ball - base) as u32).store_slice(&mut pairs.first[room.clone()]);
        marked.compress(near).store_slice(&mut pairs.second[room]);
        pairs.len += near.to_bitmask().count_ones() as usize;
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &[f32], [one, two]: [Run; 2]) -> f32x16<S> {
    let first = f32x8::from_slice(simd, &column[one.at..one.at + 8]);
    first.combine(f32x8::from_slice(simd, &column[two.at..two.at + 8]))
}

fn count_below(keys: &[u32], key: u32) -> usize {
    keys.partition_point(|&other| other < key)
}
