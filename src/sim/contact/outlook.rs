//! How long a round lasts, and how far it looks for pairs.
//!
//! A round expects each ball to keep its velocity, or the nearest usual one, and lists the pairs
//! that would then come within a skin of each other. No other pair can touch unless a ball gets
//! off its expected path by its half of that, and such [`strays`](super::strays) are searched for again.
//! So every choice here is about cost alone: none can lose a hit.

use super::plan::worth_following;
use super::survey::VelocityRange;
use fearless_simd::{f32x16, prelude::*};
use glam::Vec2;

/// Lengths here are in common radii.
const THINNEST_SKIN: f32 = 0.5;
/// Usual balls close at most this gap in a round. However calm they are, they may close the least.
const MOST_CLOSING: f32 = 6.0;
const LEAST_CLOSING: f32 = 1.0;
/// Neighbours move at most this far past each other in a round, on average.
const MOST_STIR: f32 = 0.5;
/// Hits turn balls off their paths, so the skin is this many times what neighbours move.
const SKIN_PER_STIR: f32 = 3.0;
/// In a ball's own radii. Small balls among large ones would otherwise list hundreds of each other.
const MOST_LEEWAY: f32 = 0.75;
const MOST_ROUNDS: f32 = 64.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Outlook {
    /// In ticks.
    pub duration: f32,
    pub skin: f32,
    pub gravity: Vec2,
    pub usual: VelocityRange,
}

/// What an outlook is made from.
#[derive(Clone, Copy)]
pub(super) struct Forecast {
    pub time_left: f32,
    pub common_radius: f32,
    pub gravity: Vec2,
    pub usual: VelocityRange,
    /// The speed at which neighbours passed each other in the round before, on average.
    pub stir: f32,
}

impl Outlook {
    pub fn new(Forecast { time_left, common_radius, gravity, usual, stir }: Forecast) -> Self {
        let thinnest_skin = THINNEST_SKIN * common_radius;
        let to_search = worth_following(usual.width().max_element() / common_radius) / MOST_CLOSING;
        let to_follow_hits = worth_following(stir / common_radius) / MOST_STIR;
        let to_follow_fall = (2.0 * gravity.length() / thinnest_skin).sqrt();
        let rounds_per_tick = to_search.max(to_follow_hits).max(to_follow_fall).min(MOST_ROUNDS);
        let duration = time_left / (time_left * rounds_per_tick).ceil().max(1.0);

        let stirred = (stir * duration).min(MOST_STIR * common_radius);
        let [least, most] = [LEAST_CLOSING, MOST_CLOSING].map(|gap| gap * common_radius / duration);
        let width = usual.width().clamp(Vec2::splat(least), Vec2::splat(most));
        let skin = thinnest_skin.max(SKIN_PER_STIR * stirred);
        Self { duration, skin, gravity, usual: usual.with_width(width) }
    }

    /// One round of a whole tick, for balls that pass through each other.
    pub fn without_pairs() -> Self {
        Self { duration: 1.0, ..Self::standing(0.0) }
    }

    /// For balls that stand still.
    pub fn standing(skin: f32) -> Self {
        Self { duration: 0.0, skin, gravity: Vec2::ZERO, usual: VelocityRange::STILL }
    }

    /// Where a ball is sorted into the rows: where it is expected halfway through the round, less
    /// the drift of all. That halves the distance at which its partners must be looked for.
    #[inline(always)]
    pub fn halfway(&self, position: Vec2, velocity: Vec2) -> Vec2 {
        position + (self.usual.nearest_to(velocity) - self.usual.middle()) * (self.duration / 2.0)
    }

    /// The widest gap on each axis that a listed pair can have [`halfway`](Self::halfway).
    pub fn margin(&self) -> Vec2 {
        self.usual.width() * (self.duration / 2.0) + self.skin
    }

    /// How far a ball of `radius` can be off its expected path, and still meet listed balls only.
    /// A pair is listed if it is expected to come within the sum of the two.
    #[inline(always)]
    pub fn leeway(&self, radius: f32) -> f32 {
        (radius * MOST_LEEWAY).min(self.skin / 2.0)
    }

    #[inline(always)]
    pub fn leeways<S: Simd>(&self, radii: f32x16<S>) -> f32x16<S> {
        (radii * MOST_LEEWAY).min(self.skin / 2.0)
    }
}
