//! The worlds that a load or a change of scene replaced.
//!
//! Each world undoes its own removals. When the running one has none left, Ctrl+Z goes back to the
//! world before it. The methods that take the running world count its steps too.

use super::memory::STORED_BYTES_A_BALL;
use crate::sim::World;
use std::collections::VecDeque;

const MOST_WORLDS: usize = 64;
/// Besides twice the largest step, this much is kept.
const SPARE_BYTES: usize = 1_000_000 * STORED_BYTES_A_BALL;

/// A world that is not running, as the user last saw it.
pub struct Shelved {
    pub world: World,
    pub by_speed: bool,
}

#[derive(Default)]
pub struct History {
    /// Oldest first.
    pub earlier: VecDeque<Shelved>,
    /// Those that an undo left, the latest to be left last.
    pub later: Vec<Shelved>,
}

/// What a world takes on the shelf, without its own undo history.
pub fn shelved_bytes(world: &World) -> usize {
    world.len() * STORED_BYTES_A_BALL + world.start_bytes()
}

impl History {
    pub fn bytes(&self, running: &World) -> usize {
        self.steps(running).sum()
    }

    /// Forgets the oldest steps past the usual bounds, counting one of `coming` bytes as kept.
    pub fn keep_few(&mut self, running: &mut World, coming: usize) {
        if self.earlier.len() > MOST_WORLDS {
            self.earlier.pop_front();
        }
        let largest = self.steps(running).fold(coming, usize::max);
        self.shrink_to(running, 2 * largest + SPARE_BYTES - coming);
    }

    /// Forgets the oldest steps until the rest take at most `bytes`. Returns whether any went.
    pub fn shrink_to(&mut self, running: &mut World, bytes: usize) -> bool {
        let is_too_large = self.bytes(running) > bytes;
        while self.bytes(running) > bytes {
            self.forget_oldest(running);
        }
        is_too_large
    }

    fn forget_oldest(&mut self, running: &mut World) {
        if let Some(oldest) = self.earlier.front_mut() {
            if !oldest.world.forget_oldest_undo() {
                self.earlier.pop_front();
            }
        } else if !self.later.is_empty() {
            self.later.remove(0);
        } else {
            running.forget_oldest_undo();
        }
    }

    /// The bytes of each step.
    fn steps<'a>(&'a self, running: &'a World) -> impl Iterator<Item = usize> {
        let shelved = self.earlier.iter().chain(&self.later).map(|shelved| &shelved.world);
        let of_shelved = shelved.flat_map(|world| world.undo_bytes().chain([shelved_bytes(world)]));
        of_shelved.chain(running.undo_bytes())
    }
}
