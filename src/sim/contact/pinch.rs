//! Light balls that are pinched by heavy ones.
//!
//! A pair can only pass on as much momentum as its lighter ball holds. A light ball between a heavy
//! one and the floor would need hundreds of substeps to stop it, and is swallowed long before. So
//! once such a ball is pressed in, all its contacts are solved at once and [exactly](super::exact),
//! along with those of the light balls that it is pressed into. It then bears the load, or is
//! squeezed out.

use super::exact::{Constraint, MOST_CONSTRAINTS, least_change};
use super::lanes::{LaneSet, TINY, gather};
use super::obstacles::Gap;
use super::strays::{Strays, Window};
use super::strip::{Strip, Strips};
use super::{Body, JAMMED, Round};
use fearless_simd::{dispatch, prelude::*};
use glam::Vec2;
use std::collections::HashSet;

/// A ball of this many times another's radius can swallow it.
pub(super) const UNEVEN_RATIO: f32 = 3.0;
/// Overlaps in the smaller radius: from here a pair is pinched,
const PINCHED: f32 = 0.12;
/// and it is moved back to here. That leaves it pinched, so it is held steadily.
const DEEPEST: f32 = 0.15;
/// A contact with less play than this, in the light ball's radii, stops an approach.
const BRACED: f32 = 0.05;
/// A narrow wedge would throw a ball far, past others. It gets this many radii a substep.
const LONGEST_MOVE: f32 = 1.0;

/// A ball that lies deep in one that is no lighter, by their places in the sorted copy.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pinch {
    light: u32,
    heavy: u32,
}

impl Strip {
    fn find_pinches(&mut self, bodies: &[Body], round: Round<'_>) {
        let (sites, bodies) = (&round.sites[self.held.clone()], &bodies[self.held.clone()]);
        let start = self.held.start as u32;
        self.pinches.clear();
        let batches = self.batches.all.iter().zip(&self.batches.kinds);
        let at_risk = batches.filter(|(_, kinds)| !kinds.at_risk.is_empty());
        dispatch!(round.vectors.level, simd => for (batch, kinds) in at_risk {
            let [offset1, _] = gather(simd, bodies, &batch.first);
            let [offset2, _] = gather(simd, bodies, &batch.second);
            let radius1 = gather(simd, sites, &batch.first)[1].x;
            let radius2 = gather(simd, sites, &batch.second)[1].x;
            let limit = radius1 + radius2 - radius1.min(radius2) * PINCHED;
            let apart = batch.apart(simd) + (offset2 - offset1);
            let deep = apart.length_squared().simd_lt(limit * limit) & kinds.at_risk.mask(simd);
            for lane in LaneSet::of(deep).within(batch.len()).lanes() {
                let (one, other) = (start + batch.first[lane], start + batch.second[lane]);
                let (light, heavy) =
                    if radius1[lane] < radius2[lane] { (one, other) } else { (other, one) };
                self.pinches.push(Pinch { light, heavy });
            }
        });
    }
}

/// Frees the balls that are pinched at `time` in the round.
pub(super) fn relieve(
    strips: &mut Strips,
    strays: &Strays,
    bodies: &mut [Body],
    round: Round<'_>,
    time: f32,
) {
    strips.for_each(|strip| strip.find_pinches(bodies, round));
    let mut pinches: Vec<_> = strips.iter().flat_map(|strip| &strip.pinches).copied().collect();
    pinches.sort_unstable();
    let mut taken = HashSet::new();
    for of_one_ball in pinches.chunk_by(|one, other| one.light == other.light) {
        let light = of_one_ball[0].light;
        if taken.contains(&light) {
            continue;
        }
        let mut cluster = Cluster { balls: vec![light], pairs: Vec::new() };
        of_one_ball.iter().for_each(|pinch| cluster.join(0, pinch.heavy));

        let scene = round.scene(bodies, Window { start: time, length: 0.0 });
        let largest_light = round.sites[light as usize].radius * UNEVEN_RATIO;
        let mut member = 0;
        while let Some(&ball) = cluster.balls.get(member).filter(|_| !cluster.is_full()) {
            let path = (scene.paths)(ball as usize);
            if path.radius < largest_light && taken.insert(ball) {
                strays.around(&scene, ball, |other| {
                    let other_path = (scene.paths)(other);
                    if path.comes_within(
                        -PINCHED * path.radius.min(other_path.radius),
                        other_path,
                        0.0,
                    ) {
                        cluster.join(member, other as u32);
                    }
                });
            }
            member += 1;
        }
        drop(scene);
        cluster.relieve(bodies, round);
    }
}

/// Balls that are solved together.
struct Cluster {
    /// Their places in the sorted copy. The first is the pinched one.
    balls: Vec<u32>,
    /// As indices into `balls`.
    pairs: Vec<[usize; 2]>,
}

impl Cluster {
    /// Half of the constraints are left for walls and obstacles.
    fn is_full(&self) -> bool {
        self.pairs.len() >= MOST_CONSTRAINTS / 2
    }

    fn join(&mut self, member: usize, ball: u32) {
        if self.is_full() {
            return;
        }
        let other = self.balls.iter().position(|&known| known == ball).unwrap_or_else(|| {
            self.balls.push(ball);
            self.balls.len() - 1
        });
        if !self.pairs.contains(&[other, member]) && !self.pairs.contains(&[member, other]) {
            self.pairs.push([member, other]);
        }
    }

    fn relieve(&self, bodies: &mut [Body], round: Round<'_>) {
        let places = || self.balls.iter().map(|&ball| ball as usize);
        let radii: Vec<_> = places().map(|ball| round.sites[ball].radius).collect();

        // An elastic pinch undoes itself, and moving the balls would give them energy.
        let lifted = if round.plan.packs { self.move_apart(&radii, bodies, round) } else { 0.0 };

        let velocity =
            |ball: usize| bodies[ball].without_fall(round.plan, round.touches[ball] > 0).velocity;
        let velocities: Vec<_> = places().map(velocity).collect();
        let mut constraints = self.constraints(bodies, round);
        constraints.retain(|constraint| -constraint.at_least < BRACED * radii[0]);
        for constraint in &mut constraints {
            constraint.at_least = -constraint.parting(&velocities);
        }
        let approach = constraints.iter().map(|each| each.at_least).fold(0.0, f32::max);
        // The change that stops the approach, made twice, turns it back with all its energy.
        let times = 1.0 + self.restitution(approach, lifted, round);
        for (ball, change) in places().zip(least_change(&constraints, &radii)) {
            bodies[ball].velocity += change * times;
        }
    }

    /// Returns the most energy that this gave a ball, for each unit of its mass.
    fn move_apart(&self, radii: &[f32], bodies: &mut [Body], round: Round<'_>) -> f32 {
        let moves = least_change(&self.constraints(bodies, round), radii);
        let longest = moves.iter().zip(radii).map(|(step, radius)| step.length() / radius);
        let scale = LONGEST_MOVE / longest.fold(LONGEST_MOVE, f32::max);
        let mut lifted = 0.0f32;
        for (&ball, step) in self.balls.iter().zip(moves) {
            let (site, offset) = (round.sites[ball as usize], &mut bodies[ball as usize].offset);
            *offset = round.boundary.slide_offset(site, *offset, *offset + step * scale);
            lifted = lifted.max(-round.plan.gravity.dot(step * scale));
        }
        lifted
    }

    /// The share of `approach` that is given back, less what the balls have been `lifted` by.
    fn restitution(&self, approach: f32, lifted: f32, round: Round<'_>) -> f32 {
        let plan = round.plan;
        if !plan.packs {
            return 1.0;
        }
        let is_jammed = round.sites[self.balls[0] as usize].things_touched >= JAMMED;
        if is_jammed || approach <= plan.rest_velocity.length().max(TINY) {
            return 0.0;
        }
        let rebound = plan.restitution * approach;
        (rebound * rebound - 2.0 * lifted).max(0.0).sqrt() / approach
    }

    /// The contacts, each with the distance by which it must open.
    fn constraints(&self, bodies: &[Body], round: Round<'_>) -> Vec<Constraint> {
        let state = |member: usize| {
            let ball = self.balls[member] as usize;
            (round.sites[ball], bodies[ball].offset)
        };
        let of_pair = |&[one, other]: &[usize; 2]| {
            let ((site1, offset1), (site2, offset2)) = (state(one), state(other));
            let apart = (site2.anchor - site1.anchor) + (offset2 - offset1);
            let nearest = site1.radius + site2.radius - DEEPEST * site1.radius.min(site2.radius);
            let normal = apart.normalize_or(Vec2::X);
            Constraint { from: Some(one), to: other, normal, at_least: nearest - apart.length() }
        };
        let mut constraints: Vec<_> = self.pairs.iter().map(of_pair).collect();
        let range = LONGEST_MOVE * state(0).0.radius;
        for member in 0..self.balls.len() {
            let (site, offset) = state(member);
            round.boundary.gaps(site, offset, range, |Gap { distance, normal }| {
                let at_least = -distance.max(0.0);
                constraints.push(Constraint { from: None, to: member, normal, at_least });
            });
        }
        constraints.truncate(MOST_CONSTRAINTS);
        constraints
    }
}
