//! The balls that commands have removed, newest last, so that they can be brought back.

use super::balls::Balls;
use glam::Vec2;
use std::{collections::VecDeque, sync::Arc};

const MAX_STEPS: usize = 64;
/// Besides twice the largest step, this many balls are kept.
const SPARE_BALLS: usize = 1_000_000;

/// Balls that one command removed.
#[derive(Clone, Debug)]
pub(super) struct Removal {
    /// Shared, so that cloning a world does not copy them.
    pub balls: Arc<Balls>,
    /// Their place in the paint order.
    pub at: usize,
    /// The number of balls that the command put in their place.
    pub replaced_by: usize,
    /// The size of the world that they were in.
    pub size: Vec2,
    /// What each emitter had given by then.
    pub emitted: Vec<u64>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct History(VecDeque<Removal>);

impl History {
    /// Keeps `removal`, and forgets the oldest ones past the bounds on memory.
    pub fn push(&mut self, removal: Removal, ball_limit: usize) {
        if removal.balls.len() == 0 && removal.replaced_by == 0 {
            return;
        }
        self.0.push_back(removal);
        let counts = || self.0.iter().map(|removal| removal.balls.len());
        let budget = (2 * counts().max().unwrap_or(0) + SPARE_BALLS).min(ball_limit);
        let mut kept: usize = counts().sum();
        while self.0.len() > 1 && (kept > budget || self.0.len() > MAX_STEPS) {
            kept -= self.0.pop_front().map_or(0, |oldest| oldest.balls.len());
        }
    }

    pub fn last(&self) -> Option<&Removal> {
        self.0.back()
    }

    pub fn pop(&mut self) -> Option<Removal> {
        self.0.pop_back()
    }
}
