//! Contact between balls, and with walls and obstacles.
//!
//! A tick is one or more *rounds*. A round sorts a private copy of the balls into [`rows`], decides
//! how long it can last ([`outlook`]), and lists the [`pairs`] that may touch before it ends. It
//! packs those into batches of 16 that share no ball ([`batch`]), runs as many substeps as the
//! [`plan`] finds them to need, and writes the balls back.
//!
//! A substep first looks for further partners of the few [`strays`]. It solves the batches one after
//! another ([`solve`]), moves each ball, swept against the walls and obstacles ([`boundary`]), and
//! frees light balls from heavy ones ([`pinch`]).
//!
//! Pairs are solved in sequence, each seeing the result of those before. Letting every ball add up
//! its own contacts at once needs no batches, but gains or loses energy whenever a ball has two.
//! Threads take alternate [`strip`]s of rows, which depend on the balls alone, so the sequence is
//! the same at any thread count. All that outlasts a tick is in [`memory`].

mod advance;
mod batch;
mod body;
mod boundary;
mod crew;
mod exact;
mod grip;
mod lanes;
mod memory;
mod obstacles;
mod order;
mod outlook;
mod pairs;
mod pinch;
mod plan;
mod round;
mod rows;
mod solve;
mod sort;
mod strays;
mod strip;
mod survey;

pub(super) use boundary::{Boundary, inside_box};
pub(crate) use grip::Grip;
pub(crate) use memory::Memory;
pub(super) use obstacles::{ObstacleGrid, most_touched};
pub(super) use plan::Physics;

use super::VectorLevel;
use super::balls::Balls;
use body::{Body, JAMMED, PACKED, Path, Site};
use crew::Crew;
use outlook::{Forecast, Outlook};
use plan::{Firmness, Plan};
use round::{Round, Workspace};
use survey::{Survey, VelocityRange};

/// Rounds longer than this lose no more to rounding than is worth a pass to keep.
const SHORT_ROUND: f32 = 0.4;
/// Balls count as crowded if there is a deep overlap for each of this many.
const BALLS_PER_DEEP_OVERLAP: usize = 50;
/// Moving a crowd apart takes this many rounds of one ball, within the bounds below.
const RELAXING_WORK: usize = 400_000;
const FEWEST_RELAXING_ROUNDS: usize = 3;
const MOST_RELAXING_ROUNDS: usize = 16;

/// Working memory and threads, kept between ticks only to save making them.
#[derive(Default)]
pub(super) struct Solver {
    workspace: Workspace,
    crew: Crew,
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
    /// Advances `balls`, and the `memory` of their contacts, by one tick.
    pub fn tick(&mut self, balls: &mut Balls, memory: &mut Memory, setting: Setting<'_>) {
        if balls.len() == 0 {
            return;
        }
        let (Self { workspace, crew }, Setting { physics, boundary, .. }) = (self, setting);
        crew.run(balls.len(), || {
            let survey = Survey::of(balls, boundary.size.y);
            let firmness = Firmness::of(&survey, physics, boundary);
            let mut time_left = 1.0;
            while time_left > 0.0 {
                let outlook = match physics.collide {
                    true => Outlook::new(Forecast {
                        time_left,
                        common_radius: survey.common_radius(),
                        gravity: physics.gravity,
                        usual: VelocityRange::usual_among(balls),
                        stir: memory.stir,
                    }),
                    false => Outlook::without_pairs(),
                };
                workspace.order.sort(balls, &survey, outlook, setting);
                memory.stir = workspace.order.rows.stir();
                let pace = workspace.search(outlook, &survey, firmness.free_pace(), setting);
                let plan = firmness.plan(outlook.duration, pace);
                time_left -= workspace.run(outlook, &plan, &survey, memory, setting);
                if time_left > 0.0 && outlook.duration < SHORT_ROUND {
                    workspace.order.keep_remainders();
                }
                workspace.order.write_back(balls, &plan, setting);
            }
        });
    }

    /// Bounces balls that overlap now and moves them apart, with no time passing.
    pub fn bounce_overlaps(&mut self, balls: &mut Balls, setting: Setting<'_>) {
        self.part(balls, &Plan::instant_bounce(setting.physics), 1, setting);
    }

    /// Moves overlapping balls apart, and leaves their velocities alone.
    pub fn relax(&mut self, balls: &mut Balls, setting: Setting<'_>) {
        let affordable = RELAXING_WORK / balls.len().max(1);
        let rounds = affordable.clamp(FEWEST_RELAXING_ROUNDS, MOST_RELAXING_ROUNDS);
        self.part(balls, &Plan::relax(), rounds, setting);
    }

    /// Whether the balls overlap far more than weight alone would make them.
    pub fn is_crowded(&mut self, balls: &Balls, setting: Setting<'_>) -> bool {
        let survey = Survey::of(balls, setting.boundary.size.y);
        self.workspace.search_standing(balls, &survey, setting);
        self.workspace.deep_overlaps() * BALLS_PER_DEEP_OVERLAP > balls.len()
    }

    /// Runs `rounds` in which no time passes.
    fn part(&mut self, balls: &mut Balls, plan: &Plan, rounds: usize, setting: Setting<'_>) {
        if balls.len() == 0 {
            return;
        }
        let Self { workspace, crew } = self;
        crew.run(balls.len(), || {
            let survey = Survey::of(balls, setting.boundary.size.y);
            for _ in 0..rounds {
                let outlook = workspace.search_standing(balls, &survey, setting);
                workspace.run(outlook, plan, &survey, &mut Memory::default(), setting);
                workspace.order.write_back(balls, plan, setting);
            }
        });
    }
}
