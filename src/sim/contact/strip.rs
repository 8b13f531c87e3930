//! Strips of whole rows: the pieces of work that threads share.
//!
//! A strip's pairs reach into the next strip and no further. So all odd strips can run at once,
//! each holding itself and the next, and then all even ones. An empty strip comes first, so that
//! the even turn holds every ball and can move them too.

use super::batch::{Batches, Held};
use super::grip::Grip;
use super::pairs::Pairs;
use super::pinch::Pinch;
use super::rows::{ROW, Rows};
use super::{Body, Round, crew, solve};
use fearless_simd::dispatch;
use glam::Vec2;
use rayon::prelude::*;
use std::ops::Range;

/// A strip takes rows until it has this many balls.
const STRIP_BALLS: usize = 1024;
const MANY_NEIGHBOURS_RATIO: f32 = 2.0;

#[derive(Default)]
pub(super) struct Strip {
    /// The balls that it moves.
    pub balls: Range<usize>,
    /// The balls that its pairs can hold. Their indices count from the start of this.
    pub held: Range<usize>,
    pub pairs: Pairs,
    pub batches: Batches,
    /// Where each ball's last sweep ended. Empty if there are no obstacles.
    pub swept_to: Vec<Vec2>,
    /// Those of its balls that will be off their expected paths in the next substep.
    pub strays: Vec<u32>,
    pub pinches: Vec<Pinch>,
    pub grips: Vec<Grip>,
}

#[derive(Default)]
pub(super) struct Strips {
    /// The balls of the smallest class.
    pub small: Vec<Strip>,
    /// All other balls. Their pairs reach anywhere, so this strip runs alone.
    pub large: Strip,
    /// No balls, but the pairs that strays have found for one substep. It runs alone too.
    pub unlisted: Strip,
}

impl Strips {
    pub fn cut(&mut self, rows: &Rows, free_pace: f32) {
        let keys = &rows.key[rows.classes[0].balls.clone()];
        let end_of_strip = |start: usize| match keys.get(start + STRIP_BALLS) {
            Some(key) => keys.partition_point(|other| other / ROW <= key / ROW),
            None => keys.len(),
        };
        let (mut count, mut balls) = (0, 0..0);
        while count == 0 || !balls.is_empty() {
            if count == self.small.len() {
                self.small.push(Strip::default());
            }
            let next = balls.end..end_of_strip(balls.end);
            (self.small[count].held, self.small[count].balls) = (balls.start..next.end, balls);
            (count, balls) = (count + 1, next);
        }
        self.small.truncate(count);
        let all = rows.len();
        (self.large.balls, self.large.held) = (keys.len()..all, 0..all);
        (self.unlisted.balls, self.unlisted.held) = (all..all, 0..all);
        self.small.iter_mut().for_each(|strip| strip.pairs.clear(free_pace));
        self.large.pairs.clear(free_pace);
        self.unlisted.pairs.clear(free_pace);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Strip> {
        self.small.iter().chain([&self.large, &self.unlisted])
    }

    /// Runs `work` on every strip, in any order.
    pub fn for_each(&mut self, work: impl Fn(&mut Strip) + Sync + Send) {
        let alone = [&mut self.large, &mut self.unlisted];
        if crew::is_shared(alone[0].held.len()) {
            self.small.par_iter_mut().chain(alone).for_each(work);
        } else {
            self.small.iter_mut().chain(alone).for_each(work);
        }
    }

    /// Runs `work` on every second strip from `parity` on. It gets that strip and the next, and
    /// their part of `records`.
    pub fn alternate<T: Send>(
        &mut self,
        parity: usize,
        records: &mut [T],
        work: &(impl Fn(&mut [Strip], &mut [T]) + Sync),
    ) {
        let threads = crew::is_shared(records.len());
        let end = self.large.balls.start;
        if parity < self.small.len() {
            share_out(&mut self.small[parity..], &mut records[..end], threads, work);
        }
    }
}

fn share_out<T: Send>(
    strips: &mut [Strip],
    records: &mut [T],
    threads: bool,
    work: &(impl Fn(&mut [Strip], &mut [T]) + Sync),
) {
    if strips.len() <= 2 {
        return work(strips, records);
    }
    let (upper, lower) = strips.split_at_mut((strips.len() + 1) / 4 * 2);
    let (above, below) = records.split_at_mut(lower[0].balls.start - upper[0].balls.start);
    let mut first = || share_out(upper, above, threads, work);
    let mut second = || share_out(lower, below, threads, work);
    if threads {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}

impl Strip {
    /// Packs the pairs into batches.
    pub fn pack(&mut self, bodies: &[Body], round: Round<'_>) {
        let (sites, bodies) = (&round.sites[self.held.clone()], &bodies[self.held.clone()]);
        // A ball has more neighbours than there are colours if they are far smaller, or lie on it.
        self.batches.sort(&self.pairs, sites.len(), |first, second| {
            let [one, other] = [first, second].map(|ball| sites[ball as usize].radius);
            one.max(other) >= MANY_NEIGHBOURS_RATIO * one.min(other)
        });
        let ties = round.ties.get(self.held.clone()).unwrap_or_default();
        let (held, size) = (Held { sites, bodies, ties }, round.boundary.size);
        dispatch!(round.vectors.level, simd => {
            self.batches.measure(simd, held, round.plan, size);
            self.batches.recall(simd, self.held.start, round.indices, round.grips);
        });
    }

    /// Solves the pairs once. `bodies` starts at the first ball that they can hold.
    pub fn solve(&mut self, bodies: &mut [Body], round: Round<'_>, substep: u32) {
        let (batches, level) = (&mut self.batches, round.vectors.level);
        dispatch!(level, simd => solve::solve(simd, batches, bodies, round.plan, substep));
    }
}
