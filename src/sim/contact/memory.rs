//! What contacts carry from one tick to the next.
//!
//! Grips and ties need not be kept in step with the balls. Each counts only between balls that press
//! on each other, is bounded by their own spring, and is renewed within a few ticks.

use super::Grip;
use glam::Vec2;

/// The slow springs are tied anew after this many ticks: about a sixth of a deep pile's sway.
const TIE_TICKS: u64 = 12;

#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    pub grips: Vec<Grip>,
    /// Where the balls were when the slow springs were tied, in paint order. A spring that is let
    /// go after each round calms fast vibrations, but hardly the sway of a whole pile.
    pub ties: Vec<Vec2>,
    /// The speed at which neighbours passed each other in the last round, on average.
    pub stir: f32,
}

impl Memory {
    pub(in crate::sim) fn begin_tick(&mut self, tick: u64) {
        if tick.is_multiple_of(TIE_TICKS) {
            self.ties.clear();
        }
    }
}
