//! Contact between balls, and with walls and obstacles.
//!
//! A tick is one or more *rounds*. A round sorts a private copy of the balls into rows
//! ([`order`]), lists the pairs that may touch before it ends ([`pairs`]), packs those into batches
//! of 16 that share no ball ([`batch`]), runs some substeps, and writes the balls back. A substep
//! solves the batches one after another ([`solve`]), and then moves each ball, swept against the
//! walls and obstacles ([`boundary`]). [`plan`] picks the number of rounds and substeps.
//!
//! Pairs are solved in sequence, each seeing the result of those before. Letting every ball add up
//! its own contacts at once needs no batches, but gains or loses energy whenever a ball has two.
//! Threads take alternate [`strip`]s of rows, which depend on the balls alone, so the sequence is
//! the same at any thread count. Nothing is carried from one tick to the next.

mod batch;
mod boundary;
mod order;
mod pairs;
mod plan;
mod solve;
mod sort;
mod strip;

pub(super) use boundary::{Boundary, ObstacleGrid};
pub(super) use plan::{Physics, fold};

use super::VectorLevel;
use super::balls::Balls;
use fearless_simd::dispatch;
use order::Order;
use plan::{Plan, Survey};
use rayon::prelude::*;
use strip::{Round, Strip, Strips};

/// A ball during a round: its offset from its site, and its velocity. Far from the origin, a
/// position itself would be too coarse to take a slow ball's substep.
type Body = [f32; 4];
/// What stays the same for a ball during a round: the x and y that it had half a substep before,
/// its radius, and the number of things that it touches.
type Site = [f32; 4];

/// A ball that touches this many things is packed: it may carry load.
const PACKED: f32 = 2.0;
/// A ball that touches this many things is jammed: it cannot move unless others do.
const JAMMED: f32 = 3.0;
/// Up to this many rounds lose no more to rounding than is worth a pass to keep.
const FEW_ROUNDS: u32 = 2;
/// Up to this many balls, threads cost more than they save.
const SERIAL_BALLS: usize = 3000;

/// Working memory, kept between ticks only to save allocating it.
#[derive(Default)]
pub(super) struct Solver {
    order: Order,
    strips: Strips,
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Solver")
    }
}

/// What a solver works in.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub physics: Physics,
    pub boundary: Boundary<'a>,
    pub vectors: VectorLevel,
}

impl Solver {
    /// Advances `balls` by one tick.
    pub fn tick(&mut self, balls: &mut Balls, setting: Setting<'_>) {
        self.run(balls, setting, |survey| Plan::tick(survey, setting.physics, setting.boundary));
    }

    /// Bounces balls that overlap now and moves them apart, with no time passing.
    pub fn bounce_overlaps(&mut self, balls: &mut Balls, setting: Setting<'_>) {
        self.run(balls, setting, |survey| Plan::instant_bounce(survey, setting.physics));
    }

    /// Moves overlapping balls apart, and leaves their velocities alone.
    pub fn relax(&mut self, balls: &mut Balls, setting: Setting<'_>) {
        self.run(balls, setting, Plan::relax);
    }

    fn run(
        &mut self,
        balls: &mut Balls,
        setting: Setting<'_>,
        plan: impl FnOnce(&Survey) -> Plan + Send,
    ) {
        on_pool(balls, |balls| {
            let survey = Survey::of(balls, setting.boundary.size.y);
            let plan = plan(&survey);
            for round in 1..=plan.rounds {
                self.round(balls, &survey, &plan, setting);
                if plan.impulses && plan.rounds > FEW_ROUNDS && round < plan.rounds {
                    self.order.keep_remainders();
                }
                self.order.write_back(balls, setting);
            }
        });
    }

    /// Whether the balls overlap far more than weight alone would make them.
    pub fn is_crowded(&mut self, balls: &Balls, setting: Setting<'_>) -> bool {
        let survey = Survey::of(balls, setting.boundary.size.y);
        self.find_pairs(balls, &survey, &Plan::relax(&survey), setting);
        self.strips.deep_overlaps(&self.order.sites) * 50 > balls.len()
    }

    fn find_pairs(&mut self, balls: &Balls, survey: &Survey, plan: &Plan, setting: Setting<'_>) {
        let Self { order, strips } = self;
        order.sort(balls, survey, plan, setting);
        strips.cut(order);
        if !setting.physics.collide {
            return;
        }
        let (level, search) = (setting.vectors.level, pairs::Search::new(&order.rows, plan));
        for parity in [1, 0] {
            strips.alternate(parity, &mut order.sites, &|strips, sites| {
                let strip = &mut strips[0];
                let (own, pairs) = (strip.balls.clone(), &mut strip.pairs);
                dispatch!(level, simd => search.among_small(simd, own, pairs));
                pairs.count_touches(sites);
            });
        }
        let large = &mut strips.large;
        dispatch!(level, simd => search.around_large(simd, &mut large.pairs));
        large.pairs.count_touches(&mut order.sites);
    }

    fn round(&mut self, balls: &Balls, survey: &Survey, plan: &Plan, setting: Setting<'_>) {
        self.find_pairs(balls, survey, plan, setting);
        let Self { order, strips } = self;
        let Setting { boundary, vectors, .. } = setting;
        let (sites, bodies) = (&order.sites[..], &mut order.bodies[..]);

        let round = Round { sites, clearance: &order.clearance, plan, boundary, vectors };
        let prepare = |strip: &mut Strip, bodies: &[Body]| strip.prepare(bodies, round);
        if balls.len() > SERIAL_BALLS {
            let all = strips.small.par_iter_mut().chain([&mut strips.large]);
            all.for_each(|strip| prepare(strip, bodies));
        } else {
            strips
                .small
                .iter_mut()
                .chain([&mut strips.large])
                .for_each(|strip| prepare(strip, bodies));
        }

        for substep in 1..=plan.substeps {
            strips.large.solve(bodies, round, substep);
            strips.alternate(1, bodies, &|strips, bodies| strips[0].solve(bodies, round, substep));
            strips.alternate(0, bodies, &|strips, bodies| {
                strips[0].solve(bodies, round, substep);
                let first = strips[0].balls.start;
                for strip in strips {
                    let own = &mut bodies[strip.balls.start - first..strip.balls.end - first];
                    strip.advance(own, round, substep);
                }
            });
            let large = &mut strips.large;
            large.advance(&mut bodies[large.balls.clone()], round, substep);
        }
    }
}

/// Runs `work` on a worker thread if it is large enough to be shared. From outside the pool, each
/// of its many short phases would put the caller to sleep and wake it again.
fn on_pool(balls: &mut Balls, work: impl FnOnce(&mut Balls) + Send) {
    match balls.len() {
        0 => {}
        1..=SERIAL_BALLS => work(balls),
        _ => rayon::scope(|_| work(balls)),
    }
}
