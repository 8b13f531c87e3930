//! Room for colliding balls: how far the world grows, and how light gravity gets.
//!
//! Both follow from the balls' radii alone, in coarse steps, so that they change seldom. When the
//! world grows, positions grow with it: on the screen the balls stay put and get smaller.

use super::balls::{Ball, Balls};
use super::bulk::Bulk;
use super::contact::{Memory, ObstacleGrid, Setting, Solver};
use super::spread::spread;
use super::world::CROWD;
use super::{SimError, World};
use glam::Vec2;
use std::collections::HashMap;

/// The share of a world that may not grow which balls can cover. Random discs jam at about 0.84.
const TIGHTEST_FILL: f32 = 0.8;
/// A grown world is at most this full, as a share of the scene's `fill`, so that balls can move.
const GROWN_FILL: f32 = 0.62;
const GROWTH_STEP: f32 = 1.125;

/// What a world must be like to hold its balls.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    growth: f32,
    lightness: f32,
}

impl World {
    /// The fit for balls of `bulk` in a world whose size before growing is `size`.
    pub(super) fn fit(
        &self,
        collide: bool,
        size: Vec2,
        bulk: impl FnOnce() -> Bulk,
    ) -> Result<Fit, SimError> {
        let mut fit = Fit { growth: 1.0, lightness: 1.0 };
        if !collide {
            return Ok(fit);
        }
        let (bulk, setup) = (bulk(), &self.setup);
        // A window can be made any size at any time, so a world that follows one always grows.
        if !setup.grow && setup.world.is_some() {
            let short = bulk.growth_needed(size, TIGHTEST_FILL);
            if short > 1.0 {
                let needed = (size * short * 1.001).ceil();
                return Err(SimError::WorldTooSmall { balls: bulk.count, size, needed });
            }
        } else if bulk.growth_needed(size, setup.fill) > 1.0 {
            let needed = bulk.growth_needed(size, setup.fill * GROWN_FILL);
            while fit.growth < needed {
                fit.growth *= GROWTH_STEP;
            }
        }
        if setup.lighten && bulk.count > CROWD {
            let (size, radius) = (size * fit.growth, bulk.typical_radius());
            // The lowest layer must bear the rest, and a fall must stay within a few radii a tick.
            let bearable = 4.0 * radius / bulk.layers(size.x);
            let gentle = 12.0 * radius * radius / size.y;
            while setup.gravity * fit.lightness > bearable.min(gentle) {
                fit.lightness /= 2.0;
            }
        }
        Ok(fit)
    }

    /// Takes on `fit`, and leaves the balls where they are.
    pub(super) fn adopt(&mut self, fit: Fit) {
        if fit.growth != self.state.growth {
            self.obstacles = ObstacleGrid::new(self.setup.obstacles(fit.growth));
        }
        (self.state.growth, self.state.lightness) = (fit.growth, fit.lightness);
    }

    /// Takes on `fit`, and moves the balls along with the world.
    pub(super) fn grow_to(&mut self, fit: Fit) {
        let stretch = fit.growth / self.state.growth;
        self.adopt(fit);
        if stretch != 1.0 {
            self.state.balls.stretch(Vec2::splat(stretch));
            self.renew_roster();
        }
    }

    /// Takes on `fit`, and moves colliding balls that lie on each other apart, adding no speed.
    pub(super) fn move_into(&mut self, fit: Fit) {
        self.grow_to(fit);
        if !self.state.collide || self.is_empty() {
            self.solver = Solver::default();
            self.state.contacts = Memory::default();
            return;
        }
        let (solver, balls, setting) = self.solver();
        if solver.is_crowded(balls, setting) {
            spread(balls, setting.boundary);
            solver.relax(balls, setting);
            self.renew_roster();
        }
    }

    /// Puts every ball that is past a wall back to touch it.
    pub(super) fn confine(&mut self) {
        let (_, balls, Setting { boundary, .. }) = self.solver();
        balls.edit_each(|_, ball| ball.position = boundary.confine(ball.position, ball.radius));
    }
}

impl Balls {
    pub(super) fn stretch(&mut self, factor: Vec2) {
        if factor != Vec2::ONE {
            self.edit_each(|_, ball| ball.position *= factor);
        }
    }
}

/// The first `count` of `candidates` that touch neither one of `balls` nor each other.
pub(super) fn untouched(balls: &Balls, candidates: Vec<Ball>, count: usize) -> Vec<Ball> {
    let reach = candidates.iter().map(|ball| ball.radius).fold(0.0, f32::max);
    let places = || candidates.iter().map(|ball| ball.position);
    let low = places().fold(Vec2::INFINITY, Vec2::min) - reach;
    let high = places().fold(Vec2::NEG_INFINITY, Vec2::max) + reach;

    // Each ball is listed in every cell that it reaches into, as far as candidates lie there.
    let side = (2.0 * reach).max((high - low).max_element() / 256.0);
    let cells = |center: Vec2, radius: f32| {
        let cell = |point: Vec2| ((point.min(high) - low) / side).as_uvec2();
        let (first, last) = (cell(center - radius), cell(center + radius));
        (first.y..=last.y).flat_map(move |row| (first.x..=last.x).map(move |column| (column, row)))
    };
    let mut taken: HashMap<(u32, u32), Vec<(Vec2, f32)>> = HashMap::new();
    for (index, &radius) in balls.radius.iter().enumerate() {
        let center = balls.position(index);
        if (center + radius).cmpge(low).all() && (center - radius).cmple(high).all() {
            cells(center, radius)
                .for_each(|cell| taken.entry(cell).or_default().push((center, radius)));
        }
    }
    let claim = |&Ball { position, radius, .. }: &Ball| {
        let mut near = cells(position, radius).filter_map(|cell| taken.get(&cell)).flatten();
        let free = near.all(|&(center, other)| center.distance(position) >= radius + other);
        if free {
            cells(position, radius)
                .for_each(|cell| taken.entry(cell).or_default().push((position, radius)));
        }
        free
    };
    candidates.iter().copied().filter(claim).take(count).collect()
}
