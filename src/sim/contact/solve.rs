//! The contact law, for 16 pairs at a time.
//!
//! A *loose* pair that meets within the substep is hit at that exact time, along the line of
//! centres at that time. Its start is then moved so that the new velocities, applied for the whole
//! substep, end where the bent paths would.
//!
//! A pair with a *packed* ball carries load, on a spring. Midway through a substep such a ball has
//! met only some of its contacts, so its velocity depends on their order, which changes from round
//! to round; a law that read it would keep a pile trembling. This one reads positions: the overlap,
//! and how far the pair has moved since half a substep before the round. That second spring is let
//! go after each round, so it damps, and sideways it is the friction. Tied at any other moment than
//! that half step, it would feed the fastest vibrations instead.
//!
//! Springs are capped. Deeper overlap is removed by moving the balls, so that balls which find
//! themselves inside each other do not explode.

use super::Body;
use super::batch::{Batch, gather, scatter_back};
use super::plan::{DAMPING, Plan, SHEAR};
use fearless_simd::{f32x16, mask32x16, prelude::*};

/// The number of batches by which fetching runs ahead of solving.
const LOOK_AHEAD: usize = 6;
/// Stands in for a divisor of zero.
const TINY: f32 = 1e-20;

/// When and in which direction pairs act on each other.
struct Meeting<S: Simd> {
    /// From the start of the substep.
    time: f32x16<S>,
    /// From the first centre to the second, at that time.
    nx: f32x16<S>,
    ny: f32x16<S>,
    length: f32x16<S>,
    /// One over the length squared, or 0 for a pair that does not meet.
    per_normal: f32x16<S>,
}

impl<S: Simd> Meeting<S> {
    /// A loose pair that is still apart meets at the first root of |d + w t| = radii, if that comes
    /// within `step`. Any other pair meets at once.
    #[inline(always)]
    fn timed(
        simd: S,
        [dx, dy]: [f32x16<S>; 2],
        [wx, wy]: [f32x16<S>; 2],
        radii: f32x16<S>,
        loose: mask32x16<S>,
        step: f32,
    ) -> Self {
        let zero = f32x16::splat(simd, 0.0);
        let distance_squared = dx * dx + dy * dy;
        let outside = distance_squared - radii * radii;
        let closing = -(dx * wx + dy * wy);
        let discriminant = closing * closing - (wx * wx + wy * wy) * outside;
        let apart = loose & outside.simd_gt(zero);
        // One square root serves the lanes that need the time and those that need the distance.
        let root = apart.select(discriminant.max(zero), distance_squared).sqrt();
        let time = outside / (closing + root).max(TINY);
        let hits = apart & discriminant.simd_gt(zero) & closing.simd_gt(zero) & time.simd_lt(step);
        let time = hits.select(time, zero);
        let (nx, ny) = (dx + wx * time, dy + wy * time);
        let per_normal = f32x16::splat(simd, 1.0) / (nx * nx + ny * ny).max(TINY);
        let per_normal = (hits | !apart).select(per_normal, zero);
        Self { time, nx, ny, length: apart.select(radii, root), per_normal }
    }
}

/// Solves each pair once, in the round's `substep`, counted from 1.
#[inline(always)]
pub(super) fn solve<S: Simd>(
    simd: S,
    batches: &[Batch],
    bodies: &mut [Body],
    plan: &Plan,
    substep: u32,
) {
    let plan = *plan;
    let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
    let per_step = if plan.step > 0.0 { 1.0 / plan.step } else { 0.0 };
    let per_elapsed = per_step / (substep as f32 - 0.5);
    let impulses = f32::from(plan.impulses);
    for (index, batch) in batches.iter().enumerate() {
        if let Some(later) = batches.get(index + LOOK_AHEAD) {
            later.prefetch(simd);
        }
        let [x1, y1, vx1, vy1] = gather(simd, bodies, &batch.first);
        let [x2, y2, vx2, vy2] = gather(simd, bodies, &batch.second);
        let (moved_x, moved_y) = (x2 - x1, y2 - y1);
        let dx = f32x16::load_array_ref(simd, &batch.dx) + moved_x;
        let dy = f32x16::load_array_ref(simd, &batch.dy) + moved_y;
        let (wx, wy) = (vx2 - vx1, vy2 - vy1);
        let radii = f32x16::load_array_ref(simd, &batch.radii);
        let share = f32x16::load_array_ref(simd, &batch.share);
        let (loose, radii) = (radii.simd_gt(zero), radii.abs());
        let (bouncy, share) = (share.simd_gt(zero), share.abs());

        // The normal is left at its own length. Speeds along it are scaled by that length too, and
        // `per_normal` undoes both. Deep in a pile, no lane needs a time of impact.
        let Meeting { time, nx, ny, length, per_normal } = if loose.any_true() {
            Meeting::timed(simd, [dx, dy], [wx, wy], radii, loose, plan.step)
        } else {
            let squared = dx * dx + dy * dy;
            Meeting {
                time: zero,
                nx: dx,
                ny: dy,
                length: squared.sqrt(),
                per_normal: one / squared.max(TINY),
            }
        };
        let overlap = radii - length;
        let depth = loose
            .select(f32x16::splat(simd, plan.loose_depth), f32x16::splat(simd, plan.packed_depth));
        let sprung = !loose & overlap.simd_lt(depth);
        let spring = overlap.min(depth) * length * plan.spring;
        let pressed = -(nx * moved_x + ny * moved_y);

        // The push that stops the approach where the balls touch, or turns it into a bounce.
        let seen = -(nx * wx + ny * wy);
        let approach = sprung.select(seen.min(pressed * per_elapsed), seen);
        let allowed = (overlap * length * per_step).min(zero);
        let parting = (sprung | overlap.simd_lt(zero)).select(allowed, spring);
        let bounces = bouncy & (approach + allowed).simd_gt(ny.abs() * plan.rest_speed);
        let stop = approach + bounces.select((approach * plan.restitution).max(parting), parting);
        // The push that carries load. A contact that closed in this round may have been entered
        // between two substeps, against no spring, so it must not give the spring's full energy.
        let sunk = overlap * length;
        let carry = spring + pressed.min(sunk) * (DAMPING * per_step);
        let carry = pressed.simd_gt(sunk).select(carry.min(seen + spring), carry);
        let carry = sprung.select(carry, zero);

        let push = stop.max(carry).max(zero) * (per_normal * impulses);
        let (mut dvx, mut dvy) = (nx * push, ny * push);
        if plan.friction > 0.0 {
            let slip = sprung
                .select((ny * moved_x - nx * moved_y) * (SHEAR * per_step), ny * wx - nx * wy);
            let limit = push * plan.friction;
            let rub = (slip * per_normal).min(limit).max(-limit);
            (dvx, dvy) = (dvx - ny * rub, dvy + nx * rub);
        }
        let shift = (overlap - depth).max(zero) * length * plan.ease * per_normal;
        let (sx, sy) = (nx * shift - dvx * time, ny * shift - dvy * time);

        let rest = one - share;
        let first = [x1 - sx * share, y1 - sy * share, vx1 - dvx * share, vy1 - dvy * share];
        let second = [x2 + sx * rest, y2 + sy * rest, vx2 + dvx * rest, vy2 + dvy * rest];
        scatter_back(bodies, &batch.first, first);
        scatter_back(bodies, &batch.second, second);
    }
}
