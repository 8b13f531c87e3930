//! What balls cost in memory, and how much of it a sandbox may use.

use crate::sim::{SimError, World};

/// The most, which a GPU that shares the CPU's memory takes: pages 27, culling 13, staging memory
/// for two frames 32, and colours by speed 4. A test of the window checks it.
const DRAWING_BYTES_A_BALL: usize = 76;
/// A row of a table, and the starting ball that is made of it.
const READING_BYTES_A_BALL: usize = 100;
/// A ball that does not move: in a save, in the undo history, or in a world that is being built.
pub const STORED_BYTES_A_BALL: usize = World::bytes_per_ball(false);

/// What a ball takes while it is ticked and drawn.
pub fn running_bytes_a_ball(collide: bool) -> usize {
    World::bytes_per_ball(collide) + DRAWING_BYTES_A_BALL
}

/// The most balls that a world may have.
#[derive(Clone, Copy, Debug)]
pub struct BallLimit {
    pub passing: usize,
    pub colliding: usize,
    /// Of those that are read from a table.
    pub given: usize,
}

impl BallLimit {
    /// As many as fit in `bytes`, to three figures. `cost` is told whether a ball collides.
    pub fn within(bytes: usize, cost: impl Fn(bool) -> usize) -> Self {
        let fitting = |bytes_a_ball: usize| {
            let count = bytes / bytes_a_ball;
            let unit = 10usize.pow(count.max(100).ilog10() - 2);
            count / unit * unit
        };
        Self {
            passing: fitting(cost(false)),
            colliding: fitting(cost(true)),
            given: fitting(cost(false) + READING_BYTES_A_BALL),
        }
    }

    pub fn get(self, collide: bool) -> usize {
        if collide { self.colliding } else { self.passing }
    }

    /// Refuses a count past the limit.
    pub fn admit(self, wanted: usize, collide: bool) -> Result<(), SimError> {
        let limit = self.get(collide);
        if wanted > limit { Err(SimError::TooManyBalls { wanted, limit }) } else { Ok(()) }
    }
}

/// The memory for a sandbox's balls and its undo history.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    probe: fn() -> usize,
    /// The probe's latest answer.
    bytes: usize,
    /// Lowered once the GPU has run out of its own memory.
    gpu_balls: usize,
}

impl Memory {
    /// `probe` tells how many bytes the sandbox may use, those that it holds included. The answer
    /// changes with what other programs use.
    pub fn new(probe: fn() -> usize) -> Self {
        Self { probe, bytes: probe(), gpu_balls: usize::MAX }
    }

    pub fn unlimited() -> Self {
        Self::new(|| usize::MAX)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Asks the probe again, before an action that needs more.
    pub fn measure(&mut self) {
        self.bytes = (self.probe)();
    }

    pub fn limit_to_gpu(&mut self, balls: usize) {
        self.gpu_balls = balls;
    }

    /// It leaves room for a second set of balls, so that a restart or a load can be made ready
    /// before it takes the running world's place.
    pub fn ball_limit(&self) -> BallLimit {
        let cost = |collide| running_bytes_a_ball(collide) + STORED_BYTES_A_BALL;
        let limit = BallLimit::within(self.bytes, cost);
        BallLimit {
            passing: limit.passing.min(self.gpu_balls),
            colliding: limit.colliding.min(self.gpu_balls),
            ..limit
        }
    }
}
