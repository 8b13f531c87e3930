//! How finely a tick is cut, and how stiff contacts are.
//!
//! A pile's overlap grows with its depth, with gravity and with the square of the substep, so
//! depth and gravity set the substeps. Speed sets the rounds, as a round only knows the pairs that
//! were near when it began. Both are capped by the count: a few balls get all the precision that
//! they can use, and a large crowd has a bounded cost.

use super::Boundary;
use crate::sim::balls::{Balls, CHUNK};
use crate::sim::room::Bulk;
use rayon::prelude::*;

/// The overlap that the lowest layer of a pile should have, in radii.
const BOTTOM_OVERLAP: f32 = 0.045;
/// The three springs of a packed pair, each as the share of its stretch that it would undo in one
/// substep. A close-packed lattice is stable while 3 × (`SPRING` + `DAMPING`) + `SHEAR` < 4.
const SPRING: f32 = 0.67;
pub(super) const DAMPING: f32 = 0.4;
pub(super) const SHEAR: f32 = 0.3;
/// The overlap in a layer is this times its load over the stiffness.
const LOAD_PER_CONTACT: f32 = 0.6;
/// A packed contact springs back with at most this many times the lowest layer's load.
const SPRING_RESERVE: f32 = 10.0;
/// Up to this many balls, even a lone fast one is followed exactly.
const FEW: usize = 2000;

/// The laws that a tick follows.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Physics {
    pub gravity: f32,
    pub restitution: f32,
    pub friction: f32,
    pub collide: bool,
}

/// What a plan needs to know of the balls.
#[derive(Clone, Copy, Default)]
pub(super) struct Survey {
    pub bulk: Bulk,
    inverse_radius_sum: f64,
    speed_squared_sum: f64,
    top_speed_squared: f32,
    /// The highest ball's distance above the floor.
    pub height: f32,
}

impl Survey {
    pub fn of(balls: &Balls, floor: f32) -> Self {
        let of_chunk = |start: usize| {
            let range = start..balls.len().min(start + CHUNK);
            let [_, y, vx, vy, radius] = balls.numbers().map(|column| &column[range.clone()]);
            let speed_squared = |vx: f32, vy: f32| vx * vx + vy * vy;
            Self {
                bulk: Bulk::of_chunk(radius),
                inverse_radius_sum: fold(radius, radius, |r, _| 1.0 / r, |a, b| a + b).into(),
                speed_squared_sum: fold(vx, vy, speed_squared, |a, b| a + b).into(),
                top_speed_squared: fold(vx, vy, speed_squared, |a, b| if a > b { a } else { b }),
                height: fold(y, y, |y, _| floor - y, |a, b| if a > b { a } else { b }),
            }
        };
        let parts: Vec<_> = (0..balls.len()).into_par_iter().step_by(CHUNK).map(of_chunk).collect();
        parts.into_iter().fold(Self::default(), |a, b| Self {
            bulk: a.bulk.with(b.bulk),
            inverse_radius_sum: a.inverse_radius_sum + b.inverse_radius_sum,
            speed_squared_sum: a.speed_squared_sum + b.speed_squared_sum,
            top_speed_squared: a.top_speed_squared.max(b.top_speed_squared),
            height: a.height.max(b.height),
        })
    }

    /// The harmonic mean of the radii, which a few huge balls do not move.
    pub fn common_radius(&self) -> f32 {
        (self.bulk.count as f64 / self.inverse_radius_sum) as f32
    }

    /// The speed that rounds must keep up with.
    fn speed(&self) -> f32 {
        let top = self.top_speed_squared.sqrt();
        let usual = (self.speed_squared_sum / self.bulk.count as f64).sqrt() as f32;
        if self.bulk.count <= FEW { top } else { top.min(2.0 * usual) }
    }
}

/// Folds `value` of each row of two columns, from 0, in eight lanes so that it vectorises.
pub(in crate::sim) fn fold(
    first: &[f32],
    second: &[f32],
    value: impl Fn(f32, f32) -> f32,
    join: impl Fn(f32, f32) -> f32,
) -> f32 {
    let mut lanes = [0.0; 8];
    let mut take = |first: &[f32], second: &[f32]| {
        for ((lane, &a), &b) in lanes.iter_mut().zip(first).zip(second) {
            *lane = join(*lane, value(a, b));
        }
    };
    let ((first, first_rest), (second, second_rest)) =
        (first.as_chunks::<8>(), second.as_chunks::<8>());
    first.iter().zip(second).for_each(|(a, b)| take(a, b));
    take(first_rest, second_rest);
    lanes.into_iter().fold(0.0, &join)
}

/// The constants of a round.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plan {
    pub rounds: u32,
    /// Substeps in each round.
    pub substeps: u32,
    /// The length of a substep, in ticks.
    pub step: f32,
    /// The speed that gravity adds in a substep.
    pub fall: f32,
    /// The widest gap that a listed pair can have.
    pub margin: f32,
    /// The gap up to which a pair is listed even if it is not closing.
    pub skin: f32,
    /// Whether contacts change velocities at all.
    pub impulses: bool,
    pub restitution: f32,
    pub friction: f32,
    /// An upright hit slower than this does not bounce, so that bouncing under gravity comes to an
    /// end. The more level a hit is, the slower it may be.
    pub rest_speed: f32,
    /// Whether packs form. Elastic balls bounce however crowded they are.
    pub packs: bool,
    /// The speed at which a unit of overlap springs apart.
    pub spring: f32,
    /// The overlap past which a packed pair's spring gets no stronger.
    pub packed_depth: f32,
    /// The same for a loose pair.
    pub loose_depth: f32,
    /// The share of any deeper overlap that a substep removes by moving the balls, which adds no
    /// speed.
    pub ease: f32,
    /// The share of its speed that a slow, jammed ball loses in a substep.
    pub drag: f32,
    /// The speed that it loses besides, which stands in for static friction.
    pub grip: f32,
    /// The speed up to which a jammed ball counts as slow.
    pub slow: f32,
}

impl Plan {
    pub fn tick(survey: &Survey, physics: Physics, boundary: Boundary<'_>) -> Self {
        let Physics { gravity, restitution, friction, collide } = physics;
        let (count, radius) = (survey.bulk.count, survey.common_radius());
        let affordable = |work: usize, least, most| (work / count).clamp(least, most) as f32;

        // Obstacles can hold a pile up in a column, and a large ball weighs like a column too.
        let column = if boundary.has_obstacles() { (count as f32).sqrt() } else { 0.0 };
        let layers = survey.bulk.layers(boundary.size.x).max(column) + survey.bulk.largest / radius;
        let load = LOAD_PER_CONTACT * layers * gravity;
        let wanted = (2.0 * load / (SPRING * BOTTOM_OVERLAP * radius)).sqrt().ceil();
        let least_substeps = wanted.clamp(affordable(40_000, 4, 16), affordable(200_000, 8, 32));

        let closing = 2.0 * (survey.speed() + gravity);
        let rounds = (closing / (1.5 * radius)).ceil().clamp(1.0, affordable(40_000, 2, 128));
        let (rounds, least_substeps) = if collide { (rounds, least_substeps) } else { (1.0, 4.0) };
        let substeps = (least_substeps / rounds).ceil();
        let step = 1.0 / (rounds * substeps);
        let skin = 0.5 * radius;
        let margin =
            (skin + closing / rounds).min(if count <= 64 { f32::MAX } else { 1.75 * radius });

        // The stiffness must not follow the rounds, or a pile would jump when one ball sped up.
        let stiffness = SPRING * least_substeps * least_substeps;
        let packs = restitution < 1.0;
        let depth_under = |load: f32| if packs { 2.0 * load / stiffness } else { 0.0 };
        Self {
            rounds: rounds as u32,
            substeps: substeps as u32,
            step,
            fall: gravity * step,
            margin,
            skin,
            impulses: true,
            restitution,
            friction,
            rest_speed: if packs { gravity } else { 0.0 },
            packs,
            spring: stiffness * step,
            packed_depth: depth_under(SPRING_RESERVE * load).min(radius),
            loose_depth: depth_under(2.0 * gravity),
            ease: 0.25,
            drag: if packs && gravity > 0.0 { 0.01 * step } else { 0.0 },
            grip: if packs { 0.5 * friction.min(1.0) * gravity * step } else { 0.0 },
            slow: 10.0 * gravity,
        }
    }

    pub fn instant_bounce(survey: &Survey, physics: Physics) -> Self {
        let Physics { restitution, friction, .. } = physics;
        Self {
            rounds: 1,
            substeps: 2,
            impulses: true,
            restitution,
            friction,
            ..Self::relax(survey)
        }
    }

    pub fn relax(survey: &Survey) -> Self {
        let skin = survey.common_radius();
        let rounds = (400_000 / survey.bulk.count.max(1)).clamp(3, 16) as u32;
        Self { rounds, substeps: 6, margin: skin, skin, ease: 1.0, ..Self::default() }
    }

    /// The length of a round, in ticks.
    pub fn duration(&self) -> f32 {
        self.step * self.substeps as f32
    }
}
