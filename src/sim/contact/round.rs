//! The steps of one round, in their order.

use super::grip::{GripIndex, Grips};
use super::memory::Memory;
use super::order::{Indices, Order};
use super::outlook::Outlook;
use super::pairs::Search;
use super::pinch::{self, UNEVEN_RATIO};
use super::plan::Plan;
use super::rows::Rows;
use super::strays::{Scene, Strays, Window};
use super::strip::{Strip, Strips};
use super::survey::Survey;
use super::{Body, Boundary, Path, Setting, Site};
use crate::sim::VectorLevel;
use crate::sim::balls::Balls;
use fearless_simd::dispatch;
use glam::Vec2;

/// Sorting this many balls anew costs about as much as one search for a stray.
const BALLS_PER_STRAY: usize = 4;
/// An overlap is deep from this share of the smaller radius.
const DEEP: f32 = 0.5;

/// What all strips read during a round.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub rows: &'a Rows,
    pub indices: &'a Indices,
    pub sites: &'a [Site],
    pub touches: &'a [u8],
    pub ties: &'a [Vec2],
    pub clearance: &'a [f32],
    pub grips: Grips<'a>,
    pub outlook: Outlook,
    /// Whether balls collide, and time passes.
    pub balls_meet: bool,
    pub plan: &'a Plan,
    pub boundary: Boundary<'a>,
    pub vectors: VectorLevel,
}

#[derive(Default)]
pub(super) struct Workspace {
    pub order: Order,
    strips: Strips,
    strays: Strays,
    grip_index: GripIndex,
}

impl Workspace {
    /// Lists the pairs of the sorted balls. Returns the pace of the fastest hit that is in sight,
    /// or `free_pace` if that is more.
    pub fn search(
        &mut self,
        outlook: Outlook,
        survey: &Survey,
        free_pace: f32,
        setting: Setting<'_>,
    ) -> f32 {
        let Self { order, strips, strays, .. } = self;
        strips.cut(&order.rows, free_pace);
        let at_boundary = order.find_clearance(outlook.duration, survey.common_radius(), setting);
        if !setting.physics.collide {
            return free_pace;
        }
        let (rows, packs) = (&order.rows, setting.physics.packs());
        let (level, search) = (setting.vectors.level, Search::new(rows, outlook));
        for parity in [1, 0] {
            strips.alternate(parity, &mut order.touches, &|strips, touches| {
                let Strip { balls, held, pairs, .. } = &mut strips[0];
                dispatch!(level, simd => search.among_small(simd, balls.clone(), held.end, pairs));
                if packs {
                    pairs.count_touches(touches);
                }
            });
        }
        dispatch!(level, simd => search.around_large(simd, &mut strips.large.pairs));
        if packs {
            strips.large.pairs.count_touches(&mut order.touches);
        }
        let pace = strips.iter().map(|strip| strip.pairs.pace).fold(at_boundary, f32::max);
        if outlook.duration == 0.0 {
            return pace;
        }

        strips.for_each(|strip| strip.note_unusual(rows, outlook));
        strays.take_from(strips);
        let window = Window { start: 0.0, length: outlook.duration };
        pace.max(strays.pace(&Scene { rows, outlook, window, paths: |ball| rows.path(ball) }))
    }

    /// Sorts `balls` and lists their pairs, for a round in which no time passes.
    pub fn search_standing(
        &mut self,
        balls: &Balls,
        survey: &Survey,
        setting: Setting<'_>,
    ) -> Outlook {
        let outlook = Outlook::standing(survey.common_radius());
        self.order.sort(balls, survey, outlook, setting);
        self.search(outlook, survey, 0.0, setting);
        outlook
    }

    /// The number of listed pairs that overlap deeply.
    pub fn deep_overlaps(&self) -> usize {
        let in_strip = |strip: &Strip| {
            let is_deep = |&(first, second): &(u32, u32)| {
                let path = |index: u32| self.order.rows.path(strip.held.start + index as usize);
                let (one, other) = (path(first), path(second));
                one.comes_within(-DEEP * one.radius.min(other.radius), other, 0.0)
            };
            strip.pairs.iter().filter(is_deep).count()
        };
        self.strips.iter().map(in_strip).sum()
    }

    /// Runs the substeps, and returns the time that they took. That is less than was planned if so
    /// many balls strayed that a new round is cheaper.
    pub fn run(
        &mut self,
        outlook: Outlook,
        plan: &Plan,
        survey: &Survey,
        memory: &mut Memory,
        setting: Setting<'_>,
    ) -> f32 {
        let Self { order, strips, strays, grip_index } = self;
        order.make_bodies(plan, setting);
        let Memory { grips, ties, .. } = memory;
        order.fetch_ties(ties, plan);
        let Order { rows, indices, sites, touches, ties, clearance, bodies, .. } = order;
        let round = Round {
            rows,
            indices,
            sites,
            touches,
            ties,
            clearance,
            grips: grip_index.build(grips, bodies.len()),
            outlook,
            balls_meet: setting.physics.collide && outlook.duration > 0.0,
            plan,
            boundary: setting.boundary,
            vectors: setting.vectors,
        };
        strips.for_each(|strip| {
            strip.pack(bodies, round);
            strip.start(&bodies[strip.balls.clone()], round);
        });

        let may_pinch = round.balls_meet && survey.radius_ratio() >= UNEVEN_RATIO;
        let (mut elapsed, mut searches) = (outlook.duration, 0);
        for substep in 1..=plan.substeps {
            if round.balls_meet {
                strays.take_from(strips);
                let window = Window { start: (substep - 1) as f32 * plan.step, length: plan.step };
                searches += strays.len();
                if substep > 1 && searches * BALLS_PER_STRAY > bodies.len() {
                    elapsed = window.start;
                    break;
                }
                strays.list(&round.scene(bodies, window), &mut strips.unlisted.pairs);
                strips.unlisted.pack(bodies, round);
            }
            run_substep(strips, bodies, round, substep);
            if may_pinch {
                pinch::relieve(strips, strays, bodies, round, substep as f32 * plan.step);
            }
        }

        if plan.friction > 0.0 {
            strips.for_each(|strip| {
                let Strip { batches, held, grips, .. } = strip;
                dispatch!(round.vectors.level, simd => batches.remember(simd, held.start, indices, grips));
            });
        }
        grips.clear();
        strips.iter().for_each(|strip| grips.extend(&strip.grips));
        elapsed
    }
}

impl<'a> Round<'a> {
    /// The balls as they are now, for a search over `window`.
    pub fn scene(self, bodies: &'a [Body], window: Window) -> Scene<'a, impl Fn(usize) -> Path> {
        let paths = move |ball: usize| {
            let (site, body) = (self.sites[ball], bodies[ball]);
            Path {
                position: site.anchor + body.offset,
                velocity: body.velocity,
                radius: site.radius,
            }
        };
        Scene { rows: self.rows, outlook: self.outlook, window, paths }
    }
}

fn run_substep(strips: &mut Strips, bodies: &mut [Body], round: Round<'_>, substep: u32) {
    strips.unlisted.solve(bodies, round, substep);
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
