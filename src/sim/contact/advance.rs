//! Moving a strip's balls through a substep, and noting which of them stray.

use super::boundary::Mover;
use super::lanes::{LANES, LaneSet, Vectors, gather, padded, scatter_back};
use super::strip::Strip;
use super::{Body, Round};
use fearless_simd::{dispatch, f32x16, prelude::*};

const IN_ORDER: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

impl Strip {
    /// Readies the strip's own `bodies` for their first substep.
    pub fn start(&mut self, bodies: &[Body], round: Round<'_>) {
        self.swept_to.clear();
        if round.boundary.has_obstacles() {
            self.swept_to.extend(bodies.iter().map(|body| body.offset));
        }
        self.strays.clear();
        dispatch!(round.vectors.level, simd => for first in (0..bodies.len()).step_by(LANES) {
            let block = gather(simd, &padded(&bodies[first..]), &IN_ORDER);
            self.note_strays(simd, block, first, round, 1);
        });
    }

    /// Moves the strip's own `bodies` through `substep`, and adds the next one's gravity.
    pub fn advance(&mut self, bodies: &mut [Body], round: Round<'_>, substep: u32) {
        self.strays.clear();
        let (blocks, rest) = bodies.as_chunks_mut();
        let mut tail = padded(rest);
        let blocks = blocks.iter_mut().chain((!rest.is_empty()).then_some(&mut tail));
        dispatch!(round.vectors.level, simd => for (index, block) in blocks.enumerate() {
            let moved = self.advance_block(simd, block, index * LANES, round);
            self.note_strays(simd, moved, index * LANES, round, substep + 1);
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
    ) -> [Vectors<S>; 2] {
        let (plan, place) = (round.plan, self.balls.start + first);
        let clearance = f32x16::load_array(simd, padded(&round.clearance[place..]));
        let [offset, velocity] = gather(simd, bodies, &IN_ORDER);
        let offset = offset + velocity * plan.step;
        let unhindered = [offset, velocity + Vectors::splat(simd, plan.fall())];
        scatter_back(bodies, &IN_ORDER, unhindered);

        let count = LANES.min(self.balls.len() - first);
        let swept_to = self.swept_to.get_mut(first..first + count).unwrap_or_default();
        let mut furthest = offset.x.abs() + offset.y.abs();
        for (lane, from) in swept_to.iter().enumerate() {
            furthest[lane] = furthest[lane].max(from.abs().element_sum());
        }
        let near = LaneSet::of(furthest.simd_ge(clearance)).within(count);
        for lane in near.lanes() {
            let leans = round.touches[place + lane] > 0;
            let mover = Mover::new(round.sites[place + lane], leans, plan);
            let from = swept_to.get(lane).copied().unwrap_or_default();
            let free = bodies[lane].without_fall(plan, leans);
            bodies[lane] = round.boundary.sweep(&mover, from, free).with_fall(plan, leans);
        }
        swept_to.iter_mut().zip(&*bodies).for_each(|(to, body)| *to = body.offset);
        if near.is_empty() { unhindered } else { gather(simd, bodies, &IN_ORDER) }
    }

    /// Lists those of the 16 balls from `first` on that `substep` will end off their expected paths.
    #[inline(always)]
    fn note_strays<S: Simd>(
        &mut self,
        simd: S,
        [offset, velocity]: [Vectors<S>; 2],
        first: usize,
        round: Round<'_>,
        substep: u32,
    ) {
        if !round.balls_meet {
            return;
        }
        let (step, usual) = (round.plan.step, round.outlook.usual);
        let place = self.balls.start + first;
        let at_start = Vectors {
            x: f32x16::from_slice(simd, &round.rows.vx[place..place + LANES]),
            y: f32x16::from_slice(simd, &round.rows.vy[place..place + LANES]),
        };
        let expected = at_start.clamp(usual.low, usual.high) * (substep as f32 * step);
        let travelled = offset + velocity * step - at_start * (step / 2.0);
        let radii = f32x16::from_slice(simd, &round.rows.radius[place..place + LANES]);
        let leeway = round.outlook.leeways(radii);
        let strayed = (travelled - expected).length_squared().simd_gt(leeway * leeway);
        let lanes = LaneSet::of(strayed).within(LANES.min(self.balls.len() - first)).lanes();
        self.strays.extend(lanes.map(|lane| (place + lane) as u32));
    }
}
