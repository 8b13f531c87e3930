//! Strips of whole rows: the pieces of work that threads share.
//!
//! A strip's pairs reach into the next strip and no further. So all odd strips can run at once,
//! each holding itself and the next, and then all even ones. An empty strip comes first, so that
//! the even turn holds every ball and can move them too.

use super::batch::{Batches, LANES, gather, scatter_back};
use super::boundary::Mover;
use super::order::{Order, ROW};
use super::pairs::Pairs;
use super::plan::Plan;
use super::{Body, Boundary, JAMMED, SERIAL_BALLS, Site, solve};
use crate::sim::VectorLevel;
use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::Vec2;
use std::ops::Range;

/// A strip takes rows until it has this many balls.
const STRIP_BALLS: usize = 1024;

/// What all strips read during a round.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub sites: &'a [Site],
    pub clearance: &'a [f32],
    pub plan: &'a Plan,
    pub boundary: Boundary<'a>,
    pub vectors: VectorLevel,
}

#[derive(Default)]
pub(super) struct Strip {
    pub balls: Range<usize>,
    /// The balls that its pairs can hold. Their indices count from the start of this.
    held: Range<usize>,
    pub pairs: Pairs,
    batches: Batches,
    /// 1 for each jammed ball, else 0.
    jammed: Vec<f32>,
    /// Where each ball's last sweep ended. Empty if there are no obstacles.
    swept_to: Vec<Vec2>,
}

#[derive(Default)]
pub(super) struct Strips {
    /// The balls of the smallest class.
    pub small: Vec<Strip>,
    /// All other balls. Their pairs reach anywhere, so this strip runs alone.
    pub large: Strip,
}

impl Strips {
    pub fn cut(&mut self, order: &Order) {
        let keys = &order.rows.key[order.rows.classes[0].balls.clone()];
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
            self.small[count].reset(balls.clone(), balls.start..next.end);
            (count, balls) = (count + 1, next);
        }
        self.small.truncate(count);
        self.large.reset(keys.len()..order.sites.len(), 0..order.sites.len());
    }

    /// Runs `work` on every second strip from `parity` on. It gets that strip and the next, and
    /// their part of `records`.
    pub fn alternate<T: Send>(
        &mut self,
        parity: usize,
        records: &mut [T],
        work: &(impl Fn(&mut [Strip], &mut [T]) + Sync),
    ) {
        let threads = records.len() > SERIAL_BALLS;
        let end = self.large.balls.start;
        if parity < self.small.len() {
            share_out(&mut self.small[parity..], &mut records[..end], threads, work);
        }
    }

    /// The number of listed pairs that overlap by over half the smaller radius.
    pub fn deep_overlaps(&self, sites: &[Site]) -> usize {
        let in_strip = |strip: &Strip| {
            let deep = |&(first, second): &(u32, u32)| {
                let [[x1, y1, r1, _], [x2, y2, r2, _]] =
                    [first, second].map(|index| sites[strip.held.start + index as usize]);
                r1 + r2 - Vec2::new(x2 - x1, y2 - y1).length() > 0.5 * r1.min(r2)
            };
            strip.pairs.iter().filter(deep).count()
        };
        self.small.iter().chain([&self.large]).map(in_strip).sum()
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
    fn reset(&mut self, balls: Range<usize>, held: Range<usize>) {
        (self.balls, self.held) = (balls, held);
        self.pairs.clear();
    }

    /// Packs the pairs into batches, and notes what moving each ball will need.
    pub fn prepare(&mut self, bodies: &[Body], round: Round<'_>) {
        let held = &round.sites[self.held.clone()];
        // Only a large ball can have more true neighbours than there are colours.
        let is_large = self.held.start < self.balls.start;
        self.batches.sort(&self.pairs, held.len(), is_large);
        let (size, packs) = (round.boundary.size, round.plan.packs);
        dispatch!(round.vectors.level, simd => self.batches.measure(simd, held, size, packs));

        self.jammed.clear();
        self.jammed.extend(
            round.sites[self.balls.clone()].iter().map(|site| f32::from(site[3] >= JAMMED)),
        );
        self.swept_to.clear();
        if round.boundary.has_obstacles() {
            self.swept_to
                .extend(bodies[self.balls.clone()].iter().map(|&[x, y, ..]| Vec2::new(x, y)));
        }
    }

    /// Solves the pairs once. `bodies` starts at the first ball that they can hold.
    pub fn solve(&self, bodies: &mut [Body], round: Round<'_>, substep: u32) {
        let (batches, level) = (&self.batches.all, round.vectors.level);
        dispatch!(level, simd => solve::solve(simd, batches, bodies, round.plan, substep));
    }

    /// Moves the strip's own `bodies` through `substep`.
    pub fn advance(&mut self, bodies: &mut [Body], round: Round<'_>, substep: u32) {
        // The next substep's gravity is added now, while the ball is at hand.
        let fall = if substep == round.plan.substeps { 0.0 } else { round.plan.fall };
        let (blocks, rest) = bodies.as_chunks_mut();
        let mut tail = padded(rest);
        let blocks = blocks.iter_mut().chain((!rest.is_empty()).then_some(&mut tail));
        dispatch!(round.vectors.level, simd => for (index, block) in blocks.enumerate() {
            self.advance_block(simd, block, index * LANES, round, fall);
        });
        rest.copy_from_slice(&tail[..rest.len()]);
    }

    /// Moves the 16 balls from `first` on. Only those that may meet something are swept.
    #[inline(always)]
    fn advance_block<S: Simd>(
        &mut self,
        simd: S,
        bodies: &mut [Body; LANES],
        first: usize,
        round: Round<'_>,
        fall: f32,
    ) {
        const IN_ORDER: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        let Plan { step, drag, grip, slow, .. } = *round.plan;
        let jammed = f32x16::load_array(simd, padded(&self.jammed[first..]));
        let clearance =
            f32x16::load_array(simd, padded(&round.clearance[self.balls.start + first..]));
        let [x, y, vx, vy] = gather(simd, bodies, &IN_ORDER);

        // Contacts alone damp a deep pile's slow sway hardly at all, and let a slope creep.
        let held = (vx.abs() + vy.abs()).simd_lt(slow).select(jammed, f32x16::splat(simd, 0.0));
        let (loss_x, loss_y) = ((vx.abs() * drag + grip) * held, (vy.abs() * drag + grip) * held);
        let (vx, vy) = (vx - vx.max(-loss_x).min(loss_x), vy - vy.max(-loss_y).min(loss_y));
        let (x, y) = (x + vx * step, y + vy * step);
        scatter_back(bodies, &IN_ORDER, [x, y, vx, vy + fall]);

        let mut near = (x.abs() + y.abs()).simd_ge(clearance).to_bitmask();
        let lanes = LANES.min(self.balls.len() - first);
        let swept_to = self.swept_to.get_mut(first..first + lanes).unwrap_or_default();
        for (lane, from) in swept_to.iter().enumerate() {
            near |= u64::from(from.abs().element_sum() >= clearance[lane]) << lane;
        }
        near &= (1 << lanes) - 1;
        while near != 0 {
            let lane = near.trailing_zeros() as usize;
            near &= near - 1;
            let mover = Mover::new(round.sites[self.balls.start + first + lane], round.plan);
            let from = swept_to.get(lane).copied().unwrap_or_default();
            let (to, velocity) = round.boundary.sweep(
                &mover,
                from,
                Vec2::new(x[lane], y[lane]),
                Vec2::new(vx[lane], vy[lane]),
            );
            bodies[lane] = [to.x, to.y, velocity.x, velocity.y + fall];
        }
        swept_to.iter_mut().zip(bodies).for_each(|(to, body)| *to = Vec2::new(body[0], body[1]));
    }
}

/// The first 16 of `values`, filled up with zeros.
#[inline(always)]
fn padded<T: Copy + Default>(values: &[T]) -> [T; LANES] {
    match values.first_chunk() {
        Some(&whole) => whole,
        None => std::array::from_fn(|lane| values.get(lane).copied().unwrap_or_default()),
    }
}
