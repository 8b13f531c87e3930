//! Strips of whole rows: the pieces of work that threads share.
//!
//! A strip's pairs reach into the next strip and no further. So all odd strips can run at once,
//! each holding itself and the next, and then all even ones. An empty strip comes first, so that
//! the even turn holds every ball and can move them too.

use super::batch::Batches;
use super::boundary::Mover;
use super::order::{Order, ROW};
use super::pairs::Pairs;
use super::plan::Plan;
use super::{Body, Boundary, PACKED, SERIAL_BALLS, Site, solve};
use crate::sim::VectorLevel;
use fearless_simd::dispatch;
use glam::Vec2;
use std::ops::Range;

/// A strip takes rows until it has this many balls.
const STRIP_BALLS: usize = 1024;
/// A ball that touches this many things is jammed: it cannot move unless others do.
const JAMMED: f32 = 3.0;

#[derive(Default)]
pub(super) struct Strip {
    pub balls: Range<usize>,
    /// The balls that its pairs can hold. Their indices count from the start of this.
    held: Range<usize>,
    pub pairs: Pairs,
    batches: Batches,
    /// How far each ball can move from its site and surely meet no wall or obstacle.
    clearance: Vec<f32>,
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

    /// Packs the pairs into batches.
    pub fn pack(&mut self, vectors: VectorLevel, sites: &[Site], plan: &Plan) {
        let sites = &sites[self.held.clone()];
        // Only a large ball can have more true neighbours than there are colours.
        let is_large = self.held.start < self.balls.start;
        self.batches.sort(&self.pairs, sites.len(), is_large);
        dispatch!(vectors.level, simd => self.batches.measure(simd, sites, plan.packs));
    }

    /// Notes what moving each ball will need.
    pub fn track(&mut self, sites: &[Site], bodies: &[Body], plan: &Plan, boundary: Boundary<'_>) {
        let (sites, bodies) = (&sites[self.balls.clone()], &bodies[self.balls.clone()]);
        self.clearance.clear();
        self.clearance.extend(sites.iter().zip(bodies).map(
            |(&[x, y, radius, _], &[dx, dy, vx, vy])| {
                let travel = (vx.abs() + vy.abs()) * plan.duration() + 0.25 * radius;
                let offset = dx.abs() + dy.abs();
                boundary.clearance(Vec2::new(x + dx, y + dy), radius, travel + 2.0 * offset)
                    - offset
            },
        ));
        self.jammed.clear();
        self.jammed.extend(sites.iter().map(|site| f32::from(site[3] >= JAMMED)));
        self.swept_to.clear();
        if boundary.has_obstacles() {
            self.swept_to.extend(bodies.iter().map(|&[x, y, ..]| Vec2::new(x, y)));
        }
    }

    /// Solves the pairs once. `bodies` starts at the first ball that they can hold.
    pub fn solve(&self, vectors: VectorLevel, bodies: &mut [Body], plan: &Plan, substep: u32) {
        dispatch!(vectors.level, simd => solve::solve(simd, &self.batches.all, bodies, plan, substep));
    }

    /// Moves the strip's own `bodies` through `substep`.
    pub fn advance(
        &mut self,
        bodies: &mut [Body],
        sites: &[Site],
        plan: &Plan,
        boundary: Boundary<'_>,
        substep: u32,
    ) {
        // The next substep's gravity is added now, while the ball is at hand.
        let is_last = substep == plan.substeps;
        let fall = if is_last { 0.0 } else { plan.fall };
        let Plan { step, drag, grip, slow, .. } = *plan;
        let tracks = self.clearance.iter().zip(&self.jammed);
        for (index, (body, (&clearance, &jammed))) in bodies.iter_mut().zip(tracks).enumerate() {
            let [x, y, vx, vy] = *body;
            let velocity = Vec2::new(vx, vy);
            // Contacts alone damp a deep pile's slow sway hardly at all, and let a slope creep.
            let held = if vx.abs() + vy.abs() < slow { jammed } else { 0.0 };
            let loss = (velocity.abs() * drag + grip) * held;
            let mut velocity = velocity - velocity.max(-loss).min(loss);
            let mut moved = Vec2::new(x, y) + velocity * step;

            let from = self.swept_to.get(index).copied().unwrap_or_default();
            if moved.abs().element_sum().max(from.abs().element_sum()) >= clearance {
                let [x, y, radius, touches] = sites[self.balls.start + index];
                let restitution =
                    if plan.packs && touches >= PACKED { 0.0 } else { plan.restitution };
                let mover = Mover { site: Vec2::new(x, y), radius, restitution, plan };
                (moved, velocity) = boundary.sweep(&mover, from, moved, velocity);
            }
            if let Some(swept_to) = self.swept_to.get_mut(index) {
                *swept_to = moved;
            }
            *body = [moved.x, moved.y, velocity.x, velocity.y + fall];
        }
        if is_last {
            for (body, site) in bodies.iter_mut().zip(&sites[self.balls.clone()]) {
                (body[0], body[1]) = (body[0] + site[0], body[1] + site[1]);
            }
        }
    }
}
