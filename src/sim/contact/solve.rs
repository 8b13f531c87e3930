//! The contact law, for 16 pairs at a time.
//!
//! A *loose* pair that meets within the substep is hit at that exact time, along the line of
//! centres at that time. Its start is then moved so that the new velocities, applied for the whole
//! substep, end where the bent paths would. A pair whose turn came too early in the substep before
//! is hit in the same way, at a time in the past.
//!
//! A pair with a *packed* ball carries load, on a spring. Midway through a substep such a ball has
//! met only some of its contacts, so its velocity depends on their order, which changes from round
//! to round; a law that read it would keep a pile trembling. This one reads positions alone. It
//! damps by two further springs that are let go again: a quick one after each round, and a slow one
//! after [some ticks](super::memory). They are tied half a substep before a round. At any other
//! moment they would feed the fastest vibrations instead.
//!
//! Friction is a sideways spring, which [lasts](super::grip) as long as the contact does.
//!
//! Springs are capped. Deeper overlap is removed by moving the balls, so that balls which find
//! themselves inside each other do not explode.
//!
//! Every change is equal and opposite, and reads relative motion only, so momentum is kept.

use super::Body;
use super::batch::{Batch, Batches, Holds};
use super::lanes::{TINY, Vectors, gather, scatter_back};
use super::plan::Plan;
use fearless_simd::{f32x16, mask32x16, prelude::*};

/// The number of batches by which fetching runs ahead of solving.
const LOOK_AHEAD: usize = 6;

/// A [`Plan`] at one substep.
#[derive(Clone, Copy)]
struct Law {
    plan: Plan,
    per_step: f32,
    /// One over the time since the springs were tied.
    per_elapsed: f32,
}

/// The second ball of each pair, as seen from the first.
#[derive(Clone, Copy)]
struct Relative<S: Simd> {
    apart: Vectors<S>,
    /// Since the springs were tied.
    moved: Vectors<S>,
    velocity: Vectors<S>,
    radii: f32x16<S>,
    overlap_at_tie: f32x16<S>,
    loose: mask32x16<S>,
}

/// When and in which direction pairs act on each other. The normal is left at its own length,
/// which saves a division. So are the speeds along it, until `per_normal` undoes both.
#[derive(Clone, Copy)]
struct Meeting<S: Simd> {
    /// From the start of the substep.
    time: f32x16<S>,
    /// From the first centre to the second, at that time.
    normal: Vectors<S>,
    length: f32x16<S>,
    /// One over the length squared, or 0 for a pair that does not meet.
    per_normal: f32x16<S>,
}

/// How deep pairs are in each other when they meet.
#[derive(Clone, Copy)]
struct Depth<S: Simd> {
    overlap: f32x16<S>,
    /// The overlap past which the spring gets no stronger.
    cap: f32x16<S>,
    /// The pairs that lie on their springs.
    sprung: mask32x16<S>,
}

impl<S: Simd> Meeting<S> {
    #[inline(always)]
    fn at_once(simd: S, pair: Relative<S>) -> Self {
        let squared = pair.apart.length_squared();
        Self {
            time: f32x16::splat(simd, 0.0),
            normal: pair.apart,
            length: squared.sqrt(),
            per_normal: f32x16::splat(simd, 1.0) / squared.max(TINY),
        }
    }

    /// A loose pair meets at the first root of |apart + velocity × time| = radii, if that is within
    /// `step` of now. Any other pair that overlaps or is not loose meets at once.
    #[inline(always)]
    fn timed(simd: S, pair: Relative<S>, step: f32) -> Self {
        let Relative { apart, velocity, radii, loose, .. } = pair;
        let zero = f32x16::splat(simd, 0.0);
        let distance_squared = apart.length_squared();
        let outside = distance_squared - radii * radii;
        let (closing, speed_squared) = (-apart.dot(velocity), velocity.length_squared());
        let discriminant = closing * closing - speed_squared * outside;
        let outside_a_step_ago = outside + (closing * 2.0 + speed_squared * step) * step;
        let is_late = closing.simd_gt(zero) & outside_a_step_ago.simd_gt(zero);
        let is_timed = loose & (outside.simd_gt(zero) | is_late);

        // One square root serves the lanes that need the time and those that need the distance.
        let root = is_timed.select(discriminant.max(zero), distance_squared).sqrt();
        let time = outside / (closing + root).max(TINY);
        let on_course = discriminant.simd_gt(zero) & closing.simd_gt(zero);
        let hits = is_timed & on_course & time.simd_lt(step);
        let time = hits.select(time, zero);
        let normal = apart + velocity * time;
        let per_normal = f32x16::splat(simd, 1.0) / normal.length_squared().max(TINY);
        let per_normal = (hits | !is_timed).select(per_normal, zero);
        Self { time, normal, length: is_timed.select(radii, root), per_normal }
    }
}

impl Law {
    #[inline(always)]
    fn solve_batch<S: Simd, const TIMED: bool>(
        &self,
        simd: S,
        batch: &Batch,
        [loose, bouncy]: [mask32x16<S>; 2],
        holds: Option<&mut Holds>,
        bodies: &mut [Body],
    ) {
        let [offset1, velocity1] = gather(simd, bodies, &batch.first);
        let [offset2, velocity2] = gather(simd, bodies, &batch.second);
        let pair = Relative {
            apart: batch.apart(simd) + (offset2 - offset1),
            moved: offset2 - offset1,
            velocity: velocity2 - velocity1,
            radii: f32x16::load_array_ref(simd, &batch.radii),
            overlap_at_tie: f32x16::load_array_ref(simd, &batch.overlap_at_tie),
            loose,
        };
        let meeting = if TIMED {
            Meeting::timed(simd, pair, self.plan.step)
        } else {
            Meeting::at_once(simd, pair)
        };
        let depth = self.depth(simd, pair, meeting);
        let push = self.push(simd, pair, meeting, depth, bouncy);
        let mut kick = meeting.normal * push;
        if let Some(holds) = holds {
            let rub = self.rub(simd, pair, meeting, depth.sprung, push, holds);
            kick = kick + meeting.normal.perp() * rub;
        }

        let share1 = f32x16::load_array_ref(simd, &batch.share);
        let share2 = f32x16::splat(simd, 1.0) - share1;
        let (velocity1, velocity2) = (velocity1 - kick * share1, velocity2 + kick * share2);
        if !TIMED && depth.sprung.all_true() {
            scatter_back(bodies, &batch.first, [offset1, velocity1]);
            return scatter_back(bodies, &batch.second, [offset2, velocity2]);
        }
        let shift = meeting.normal * self.ease(pair, meeting, depth) - kick * meeting.time;
        scatter_back(bodies, &batch.first, [offset1 - shift * share1, velocity1]);
        scatter_back(bodies, &batch.second, [offset2 + shift * share2, velocity2]);
    }

    #[inline(always)]
    fn depth<S: Simd>(&self, simd: S, pair: Relative<S>, meeting: Meeting<S>) -> Depth<S> {
        let loose_cap = f32x16::splat(simd, self.plan.loose_depth);
        let cap = pair.loose.select(loose_cap, f32x16::splat(simd, self.plan.packed_depth));
        let overlap = pair.radii - meeting.length;
        Depth { overlap, cap, sprung: !pair.loose & overlap.simd_lt(cap) }
    }

    /// The speed at which pairs are pushed apart, as a multiple of the normal.
    #[inline(always)]
    fn push<S: Simd>(
        &self,
        simd: S,
        pair: Relative<S>,
        Meeting { normal, length, per_normal, .. }: Meeting<S>,
        Depth { overlap, cap, sprung }: Depth<S>,
        bouncy: mask32x16<S>,
    ) -> f32x16<S> {
        let (plan, zero) = (&self.plan, f32x16::splat(simd, 0.0));
        let spring = overlap.min(cap) * length * plan.springs.main;
        let sunk = overlap * length;
        let (pressed, seen) = (-normal.dot(pair.moved), -normal.dot(pair.velocity));

        // The push that stops the approach where the balls touch, or turns it into a bounce.
        let approach = sprung.select(seen.min(pressed * self.per_elapsed), seen);
        let allowed = (sunk * self.per_step).min(zero);
        let parting = (sprung | overlap.simd_lt(zero)).select(allowed, spring);
        // Two elastic balls always bounce: only a wall can take the weight of one.
        let rest = if plan.packs { plan.rest_velocity } else { glam::Vec2::ZERO };
        let rest_speed = normal.dot(Vectors::splat(simd, rest)).abs();
        let bounces = bouncy & (approach + allowed).simd_gt(rest_speed);
        let stop = approach + bounces.select((approach * plan.restitution).max(parting), parting);

        // The push that carries load.
        let since_round = pressed.min(sunk) * plan.springs.quick;
        let since_tie = (overlap - pair.overlap_at_tie).max(-overlap) * length * plan.springs.slow;
        let carry = spring + since_round + since_tie;
        let carry = (sprung & overlap.simd_gt(zero)).select(carry, zero);

        stop.max(carry).max(zero) * (per_normal * f32::from(plan.impulses))
    }

    /// The friction that goes with `push`, as a multiple of the normal turned by a right angle.
    #[inline(always)]
    fn rub<S: Simd>(
        &self,
        simd: S,
        pair: Relative<S>,
        Meeting { normal, length, per_normal, .. }: Meeting<S>,
        sprung: mask32x16<S>,
        push: f32x16<S>,
        holds: &mut Holds,
    ) -> f32x16<S> {
        let (tangent, zero) = (normal.perp(), f32x16::splat(simd, 0.0));
        let per_length = length * per_normal;
        let slid = -tangent.dot(pair.moved) * per_length;
        let just_slid = slid - f32x16::load_array_ref(simd, &holds.slid);
        slid.store_array(&mut holds.slid);
        let limit = push * length * self.plan.friction;
        // A contact that slides drags its spring along, and loses that energy for good.
        let held = f32x16::load_array_ref(simd, &holds.force) * self.plan.step;
        let spring = (held + just_slid * self.plan.springs.sideways).min(limit).max(-limit);
        sprung.select(spring * self.per_step, zero).store_array(&mut holds.force);

        let to_hold = spring + just_slid * self.plan.springs.sideways_damping;
        let wanted = sprung.select(to_hold, -tangent.dot(pair.velocity) * per_length);
        wanted.min(limit).max(-limit) * per_length
    }

    /// The move that eases overlap past the spring's cap, as a multiple of the normal.
    #[inline(always)]
    fn ease<S: Simd>(
        &self,
        pair: Relative<S>,
        Meeting { normal, length, per_normal, .. }: Meeting<S>,
        depth: Depth<S>,
    ) -> f32x16<S> {
        // What the pair's own speed will undo needs no help. It may be only a moved start.
        let parting = normal.dot(pair.velocity).max(0.0) * self.plan.step;
        ((depth.overlap - depth.cap) * length - parting).max(0.0) * self.plan.ease * per_normal
    }
}

/// Solves each pair once, in the round's `substep`, counted from 1.
#[inline(always)]
pub(super) fn solve<S: Simd>(
    simd: S,
    batches: &mut Batches,
    bodies: &mut [Body],
    plan: &Plan,
    substep: u32,
) {
    let per_step = if plan.step > 0.0 { 1.0 / plan.step } else { 0.0 };
    let law = Law { plan: *plan, per_step, per_elapsed: per_step / (substep as f32 - 0.5) };
    let none = mask32x16::splat(simd, false);
    for (index, (batch, kinds)) in batches.all.iter().zip(&batches.kinds).enumerate() {
        if let Some(later) = batches.all.get(index + LOOK_AHEAD) {
            later.prefetch(simd);
        }
        let holds = batches.holds.get_mut(index);
        // Deep in a pile nothing is timed and nothing bounces. Saying so lets that work fold away.
        if kinds.loose.is_empty() && kinds.bouncy.is_empty() {
            law.solve_batch::<S, false>(simd, batch, [none, none], holds, bodies);
        } else if kinds.loose.is_empty() {
            law.solve_batch::<S, false>(
                simd,
                batch,
                [none, kinds.bouncy.mask(simd)],
                holds,
                bodies,
            );
        } else {
            let masks = [kinds.loose.mask(simd), kinds.bouncy.mask(simd)];
            law.solve_batch::<S, true>(simd, batch, masks, holds, bodies);
        }
    }
}
