//! A ball during a round.

use super::lanes::TINY;
use super::plan::Plan;
use bytemuck::{Pod, Zeroable};
use glam::Vec2;

/// A ball that touches this many things is packed: it may carry load.
pub(super) const PACKED: f32 = 2.0;
/// A ball that touches this many things is jammed: it cannot move unless others do.
pub(super) const JAMMED: f32 = 3.0;

/// What stays the same.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Site {
    /// Where the ball was half a substep before the round.
    pub anchor: Vec2,
    pub radius: f32,
    /// The other balls that it touches, and one more for any walls and obstacles.
    pub things_touched: f32,
}

/// What changes.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Body {
    /// From the anchor. Far from the origin, a position would be too coarse for a slow substep.
    pub offset: Vec2,
    /// Between substeps, the velocity that the next one would move it at.
    pub velocity: Vec2,
}

impl Body {
    /// With the gravity of the substep ahead added to its true velocity.
    #[inline(always)]
    pub fn with_fall(self, plan: &Plan, leans: bool) -> Self {
        Self { velocity: self.velocity + plan.fall_ahead(leans), ..self }
    }

    /// The reverse of [`with_fall`](Self::with_fall).
    #[inline(always)]
    pub fn without_fall(self, plan: &Plan, leans: bool) -> Self {
        Self { velocity: self.velocity - plan.fall_ahead(leans), ..self }
    }
}

/// A ball that goes straight on.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
}

impl Path {
    /// Whether the centre of one ball lies within the other.
    pub fn shares_place_with(self, other: Self) -> bool {
        let larger = self.radius.max(other.radius);
        self.position.distance_squared(other.position) < larger * larger
    }

    /// Whether the gap between two balls falls below `gap` within `duration`.
    #[inline(always)]
    pub fn comes_within(self, gap: f32, other: Self, duration: f32) -> bool {
        let (apart, passing) = (other.position - self.position, other.velocity - self.velocity);
        let when = (-apart.dot(passing) / (passing.length_squared() + TINY)).max(0.0).min(duration);
        let reach = other.radius + self.radius + gap;
        (apart + passing * when).length_squared() < reach * reach
    }
}
