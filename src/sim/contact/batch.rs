//! Batches of pairs that share no ball, so that one vector can solve them at once.
//!
//! Each pair takes the lowest colour that neither of its balls has yet, and each colour is cut into
//! batches. A batch is 16 pairs on every processor, so the vector width cannot change the order.

use super::pairs::Pairs;
use super::{JAMMED, PACKED, Site};
use crate::sim::spawn::scatter;
use fearless_simd::{f32x4, f32x16, mask32x16, prelude::*};
use glam::Vec2;

pub(super) const LANES: usize = 16;
const COLORS: usize = u64::BITS as usize;

/// Up to 16 pairs. Spare lanes repeat the first, and so store the same result again.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Batch {
    pub first: [u32; LANES],
    pub second: [u32; LANES],
    /// From the first site to the second.
    pub dx: [f32; LANES],
    pub dy: [f32; LANES],
    /// The sum of the radii, negated if either ball is packed.
    pub radii: [f32; LANES],
    /// The share of any change that falls to the first ball: the second's share of the mass.
    /// It is negated if both are jammed, as they then do not bounce.
    pub share: [f32; LANES],
}

#[derive(Default)]
pub(super) struct Batches {
    pub all: Vec<Batch>,
    /// The colours that each ball has.
    taken: Vec<u64>,
    colors: Vec<u8>,
}

impl Batches {
    /// Sorts `pairs`, among `balls` balls, into batches. Pairs that find no colour get a batch each
    /// if `keep_all`, and otherwise wait for a later round.
    pub fn sort(&mut self, pairs: &Pairs, balls: usize, keep_all: bool) {
        if pairs.len() == 0 {
            return self.all.clear();
        }
        self.taken.clear();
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
        if keep_all && counts[COLORS] > 0 {
            let left =
                pairs.iter().zip(&self.colors).filter(|&(_, &color)| usize::from(color) == COLORS);
            self.all.extend(left.map(|((first, second), _)| Batch {
                first: [first; LANES],
                second: [second; LANES],
                ..Batch::default()
            }));
        }
    }

    /// Works out what stays the same for each pair throughout the round.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S, sites: &[Site], size: Vec2, packs: bool) {
        let [packed_from, jammed_from] = if packs { [PACKED, JAMMED] } else { [f32::INFINITY; 2] };
        for batch in &mut self.all {
            let [x1, y1, r1, touches1] = gather(simd, sites, &batch.first);
            let [x2, y2, r2, touches2] = gather(simd, sites, &batch.second);
            let (dx, dy, radii) = (x2 - x1, y2 - y1, r1 + r2);
            let either = touches1.max(touches2).simd_ge(packed_from);
            either.select(-radii, radii).store_slice(&mut batch.radii);
            let both = touches1.min(touches2).simd_ge(jammed_from);
            (dx + tilt(both & dx.simd_eq(0.0), [x1, y1], size.x, radii)).store_slice(&mut batch.dx);
            (dy + tilt(both & dy.simd_eq(0.0), [y1, x1], size.y, radii)).store_slice(&mut batch.dy);
            let share = r2 * r2 / (r1 * r1 + r2 * r2);
            both.select(-share, share).store_slice(&mut batch.share);
            if (dx.simd_eq(0.0) & dy.simd_eq(0.0)).any_true() {
                batch.part_twins();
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

    /// Gives balls on one spot a direction to part in.
    #[cold]
    fn part_twins(&mut self) {
        for lane in (0..LANES)
            .filter(|&lane| self.dx[lane] == 0.0 && self.dy[lane] == 0.0)
            .collect::<Vec<_>>()
        {
            let (first, second) = (self.first[lane], self.second[lane]);
            let nudge = |salt| (scatter(first, salt) - 0.5) * 1e-3 * self.radii[lane];
            (self.dx[lane], self.dy[lane]) = (nudge(second << 16), nudge(!second));
        }
    }
}

/// The four fields of the records at `indices`, one vector for each field.
#[inline(always)]
pub(super) fn gather<S: Simd>(
    simd: S,
    records: &[[f32; 4]],
    indices: &[u32; LANES],
) -> [f32x16<S>; 4] {
    #[inline(always)]
    fn four<S: Simd>(simd: S, records: &[[f32; 4]], indices: &[u32]) -> f32x16<S> {
        let a = f32x4::load_array_ref(simd, &records[indices[0] as usize]);
        let b = f32x4::load_array_ref(simd, &records[indices[1] as usize]);
        let c = f32x4::load_array_ref(simd, &records[indices[2] as usize]);
        let d = f32x4::load_array_ref(simd, &records[indices[3] as usize]);
        a.combine(b).combine(c.combine(d))
    }
    let (a, b) =
        four(simd, records, &indices[..4]).deinterleave(four(simd, records, &indices[4..8]));
    let (c, d) =
        four(simd, records, &indices[8..12]).deinterleave(four(simd, records, &indices[12..]));
    let ((first, third), (second, fourth)) = (a.deinterleave(c), b.deinterleave(d));
    [first, second, third, fourth]
}

/// The reverse of [`gather`].
#[inline(always)]
pub(super) fn scatter_back<S: Simd>(
    records: &mut [[f32; 4]],
    indices: &[u32; LANES],
    fields: [f32x16<S>; 4],
) {
    #[inline(always)]
    fn four<S: Simd>(records: &mut [[f32; 4]], indices: &[u32], values: f32x16<S>) {
        let (low, high) = values.split();
        let ((a, b), (c, d)) = (low.split(), high.split());
        a.store_array(&mut records[indices[0] as usize]);
        b.store_array(&mut records[indices[1] as usize]);
        c.store_array(&mut records[indices[2] as usize]);
        d.store_array(&mut records[indices[3] as usize]);
    }
    let [first, second, third, fourth] = fields;
    let ((a, c), (b, d)) = (first.interleave(third), second.interleave(fourth));
    let ((one, two), (three, last)) = (a.interleave(b), c.interleave(d));
    four(records, &indices[..4], one);
    four(records, &indices[4..8], two);
    four(records, &indices[8..12], three);
    four(records, &indices[12..], last);
}
