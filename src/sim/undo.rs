//! The balls that commands have removed, newest last, so that they can be brought back.

use super::{World, balls::Balls};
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
    pub fn push(&mut self, removal: Removal) {
        if removal.balls.len() == 0 && removal.replaced_by == 0 {
            return;
        }
        self.0.push_back(removal);
        let largest = self.counts().max().unwrap_or(0);
        let most_balls = 2 * largest + SPARE_BALLS;
        while self.counts().sum::<usize>() > most_balls || self.0.len() > MAX_STEPS {
            self.0.pop_front();
        }
    }

    /// The number of balls in each step.
    fn counts(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|removal| removal.balls.len())
    }

    pub fn last(&self) -> Option<&Removal> {
        self.0.back()
    }

    pub fn pop(&mut self) -> Option<Removal> {
        self.0.pop_back()
    }
}

impl World {
    /// The bytes that each step of the undo history takes, oldest first.
    pub fn undo_bytes(&self) -> impl Iterator<Item = usize> {
        self.history.counts().map(|count| count * Self::bytes_per_ball(false))
    }

    /// Frees the oldest step of the undo history. Returns whether there was one.
    pub fn forget_oldest_undo(&mut self) -> bool {
        self.history.0.pop_front().is_some()
    }
}
