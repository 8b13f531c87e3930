//! Batches of pairs that share no ball, so that one vector can solve them at once.
//!
//! Each pair takes the lowest colour that neither of its balls has yet, and each colour is cut into
//! batches. A batch is 16 pairs on every processor, so the vector width cannot change the order.

use super::grip::{Grip, Grips};
use super::lanes::{LANES, LaneSet, Vectors, gather, gather_points};
use super::order::Indices;
use super::pairs::{Pairs, TOUCH};
use super::pinch::UNEVEN_RATIO;
use super::plan::{PILE_STRIDE, Plan};
use super::{Body, JAMMED, PACKED, Site};
use crate::sim::spawn::scatter;
use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::Vec2;

const COLORS: usize = u64::BITS as usize;
/// Clearing a whole table costs as much as one write in this many to chosen places.
const CLEARED_IN_ONE_WRITE: usize = 8;

/// Up to 16 pairs. Spare lanes repeat the first, and so store the same result again.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Batch {
    pub first: [u32; LANES],
    pub second: [u32; LANES],
    /// From the first site to the second.
    pub dx: [f32; LANES],
    pub dy: [f32; LANES],
    /// The sum of the radii.
    pub radii: [f32; LANES],
    /// The share of any change that falls to the first ball: the second's share of the mass.
    pub share: [f32; LANES],
    /// How deep they were in each other when their slow springs were tied.
    pub overlap_at_tie: [f32; LANES],
}

/// How the pairs of a batch are treated.
#[derive(Clone, Copy)]
pub(super) struct Kinds {
    /// Those that hit each other. The rest carry load, on springs.
    pub loose: LaneSet,
    /// Those that can bounce: all but pairs of jammed balls.
    pub bouncy: LaneSet,
    /// Those of which one ball can swallow the other, or whose spring a heavy load has overcome.
    pub at_risk: LaneSet,
}

/// The static friction of a batch's pairs.
#[derive(Clone, Copy, Default)]
pub(super) struct Holds {
    /// The force of their sideways springs.
    pub force: [f32; LANES],
    /// How far they have moved sideways in the round.
    pub slid: [f32; LANES],
}

#[derive(Default)]
pub(super) struct Batches {
    pub all: Vec<Batch>,
    pub kinds: Vec<Kinds>,
    /// Empty if there is no friction.
    pub holds: Vec<Holds>,
    /// The colours that each ball has. All zero between sorts.
    taken: Vec<u64>,
    colors: Vec<u8>,
}

/// The balls that a strip's pairs can hold.
#[derive(Clone, Copy)]
pub(super) struct Held<'a> {
    pub sites: &'a [Site],
    pub bodies: &'a [Body],
    pub ties: &'a [Vec2],
}

impl Batches {
    /// Sorts `pairs`, among `balls` balls, into batches. Pairs that find no colour get a batch each
    /// if they `must_stay`, and otherwise wait for a later round.
    pub fn sort(&mut self, pairs: &Pairs, balls: usize, must_stay: impl Fn(u32, u32) -> bool) {
        if pairs.len() == 0 {
            return self.all.clear();
        }
        self.taken.resize(balls, 0);
        self.colors.resize(pairs.len(), 0);
        let mut counts = [0usize; COLORS + 1];
        for (color, (first, second)) in self.colors.iter_mut().zip(pairs.iter()) {
            let (first, second) = (first as usize, second as usize);
            let (one, other) = (self.taken[first], self.taken[second]);
            let free = !(one | other);
            let lowest = free & free.wrapping_neg();
            (self.taken[first], self.taken[second]) = (one | lowest, other | lowest);
            *color = free.trailing_zeros() as u8;
            counts[usize::from(*color)] += 1;
        }
        if pairs.len() * CLEARED_IN_ONE_WRITE < balls {
            for (first, second) in pairs.iter() {
                (self.taken[first as usize], self.taken[second as usize]) = (0, 0);
            }
        } else {
            self.taken.fill(0);
        }

        let (mut next_lane, mut lanes) = ([0; COLORS + 1], 0);
        for (next, count) in next_lane.iter_mut().zip(counts) {
            *next = lanes;
            lanes += count.next_multiple_of(LANES);
        }
        let colored = next_lane[COLORS] / LANES;
        self.all.reserve_exact((lanes / LANES).saturating_sub(self.all.len()));
        self.all.resize(lanes / LANES, Batch::default());
        for (&color, (first, second)) in self.colors.iter().zip(pairs.iter()) {
            let lane = &mut next_lane[usize::from(color)];
            let batch = &mut self.all[*lane / LANES];
            (batch.first[*lane % LANES], batch.second[*lane % LANES]) = (first, second);
            *lane += 1;
        }
        for end in next_lane.into_iter().filter(|end| end % LANES != 0) {
            let Batch { first, second, .. } = &mut self.all[end / LANES];
            for column in [first, second] {
                let repeated = column[0];
                column[end % LANES..].fill(repeated);
            }
        }

        self.all.truncate(colored);
        if counts[COLORS] > 0 {
            let left =
                pairs.iter().zip(&self.colors).filter(|&(_, &color)| usize::from(color) == COLORS);
            let left = left.filter(|&((first, second), _)| must_stay(first, second));
            self.all.extend(left.map(|((first, second), _)| Batch {
                first: [first; LANES],
                second: [second; LANES],
                ..Batch::default()
            }));
        }
    }

    /// Works out what stays the same for each pair throughout the round.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S, held: Held<'_>, plan: &Plan, size: Vec2) {
        self.kinds.clear();
        for batch in &mut self.all {
            let [one, Vectors { x: r1, y: touched1 }] = gather(simd, held.sites, &batch.first);
            let [other, Vectors { x: r2, y: touched2 }] = gather(simd, held.sites, &batch.second);
            let [_, velocity1] = gather(simd, held.bodies, &batch.first);
            let [_, velocity2] = gather(simd, held.bodies, &batch.second);
            let (apart, radii) = (other - one, r1 + r2);

            let stride = (velocity2 - velocity1) * plan.step;
            let pile_stride = r1.min(r2) * PILE_STRIDE;
            let is_fast = stride.length_squared().simd_gt(pile_stride * pile_stride);
            let packed = touched1.max(touched2).simd_ge(PACKED);
            let jammed = touched1.min(touched2).simd_ge(JAMMED);
            let uneven = r1.max(r2).simd_ge(r1.min(r2) * UNEVEN_RATIO);
            let at_full_spring = (radii - plan.packed_depth).max(0.0);
            let crushed = packed & apart.length_squared().simd_lt(at_full_spring * at_full_spring);
            self.kinds.push(Kinds {
                loose: LaneSet::of(is_fast | !packed),
                bouncy: LaneSet::of(!jammed),
                at_risk: LaneSet::of(uneven | crushed),
            });

            let (upright, level) = (apart.x.simd_eq(0.0), apart.y.simd_eq(0.0));
            let dx = apart.x + tilt(jammed & upright, [one.x, one.y], size.x, radii);
            let dy = apart.y + tilt(jammed & level, [one.y, one.x], size.y, radii);
            dx.store_array(&mut batch.dx);
            dy.store_array(&mut batch.dy);
            radii.store_array(&mut batch.radii);
            if plan.packs {
                let tie1 = gather_points(simd, held.ties, &batch.first);
                let tie2 = gather_points(simd, held.ties, &batch.second);
                let overlap = radii - (tie2 - tie1).length_squared().sqrt();
                overlap.max(0.0).store_array(&mut batch.overlap_at_tie);
            }
            (r2 * r2 / (r1 * r1 + r2 * r2)).store_array(&mut batch.share);
            for lane in LaneSet::of(upright & level).lanes() {
                batch.part_twins(lane);
            }
        }
        self.holds.clear();
        if plan.friction > 0.0 {
            self.holds.resize(self.all.len(), Holds::default());
        }
    }

    /// Gives the pairs that touch the friction that they bore in the round before.
    #[inline(always)]
    pub fn recall<S: Simd>(&mut self, simd: S, start: usize, indices: &Indices, grips: Grips<'_>) {
        for (batch, holds) in self.all.iter().zip(&mut self.holds) {
            let touch = f32x16::load_array_ref(simd, &batch.radii) * (1.0 + TOUCH);
            for lane in
                LaneSet::of(batch.apart(simd).length_squared().simd_lt(touch * touch)).lanes()
            {
                holds.force[lane] = grips.force_between(batch.balls(lane, start, indices));
            }
        }
    }

    /// Fills `grips` with the friction that the pairs bear now.
    #[inline(always)]
    pub fn remember<S: Simd>(
        &self,
        simd: S,
        start: usize,
        indices: &Indices,
        grips: &mut Vec<Grip>,
    ) {
        grips.clear();
        for (batch, holds) in self.all.iter().zip(&self.holds) {
            let bearing = !f32x16::load_array_ref(simd, &holds.force).simd_eq(0.0);
            for lane in LaneSet::of(bearing).within(batch.len()).lanes() {
                grips.push(Grip::new(batch.balls(lane, start, indices), holds.force[lane]));
            }
        }
    }
}

/// Equal balls along a wall are exactly in line, so their row could never buckle, nor their tower
/// topple. This is an offset that puts such pairs a little out of line, in a zigzag.
#[inline(always)]
fn tilt<S: Simd>(
    in_line: mask32x16<S>,
    [across, along]: [f32x16<S>; 2],
    width: f32,
    radii: f32x16<S>,
) -> f32x16<S> {
    let zero = radii * 0.0;
    if !in_line.any_true() {
        return zero;
    }
    let at_wall = across.min(-across + width).simd_lt(radii * 0.51);
    let zigzag = (along / radii * 0.5).fract().simd_lt(0.5).select(radii, -radii);
    (in_line & at_wall).select(zigzag * 0.03, zero)
}

impl Batch {
    /// The number of lanes that are not spare.
    pub fn len(&self) -> usize {
        LANES + 1 - self.first.iter().filter(|&&ball| ball == self.first[0]).count()
    }

    #[inline(always)]
    pub fn apart<S: Simd>(&self, simd: S) -> Vectors<S> {
        let [x, y] = [&self.dx, &self.dy];
        Vectors { x: f32x16::load_array_ref(simd, x), y: f32x16::load_array_ref(simd, y) }
    }

    /// A lane's two balls in paint order, in a strip that holds those from `start` on.
    #[inline(always)]
    fn balls(&self, lane: usize, start: usize, indices: &Indices) -> [u32; 2] {
        [self.first[lane], self.second[lane]].map(|ball| indices.at(start + ball as usize))
    }

    /// Starts to bring the batch into the cache. Batches of a million balls come from memory, and
    /// the processor's own guesses stop at each page.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub fn prefetch<S: Simd>(&self, simd: S) {
        #[cfg(target_arch = "x86_64")]
        if let Some(sse2) = simd.level().as_sse2() {
            fearless_simd::kernel!(
                #[inline(always)]
                fn lines(_sse2: Sse2, batch: &Batch) {
                    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
                    for offset in (0..size_of::<Batch>()).step_by(align_of::<Batch>()) {
                        _mm_prefetch::<_MM_HINT_T0>(
                            std::ptr::from_ref(batch).cast::<i8>().wrapping_add(offset),
                        );
                    }
                }
            );
            lines(sse2, self);
        }
    }

    /// Gives two balls on one spot a direction to part in.
    #[cold]
    fn part_twins(&mut self, lane: usize) {
        const NUDGE: f32 = 1e-3;
        let (first, second) = (self.first[lane], self.second[lane]);
        let nudge = |salt| (scatter(first, salt) - 0.5) * NUDGE * self.radii[lane];
        (self.dx[lane], self.dy[lane]) = (nudge(second << 16), nudge(!second));
    }
}
