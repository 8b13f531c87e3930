//! What the simulation refuses.

use glam::Vec2;

/// A value that is out of range, named by its key in a scene file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` {problem}")]
pub struct Invalid {
    /// A path such as `gravity` or `balls[0].radius`.
    pub key: String,
    /// What is wrong, and what would be right.
    pub problem: String,
}

/// Why a world was not built, or a command not carried out.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// More balls than the limit.
    #[error("{wanted} balls are too many: the limit on this machine is {limit}; ask for fewer")]
    TooManyBalls {
        /// The count that was asked for.
        wanted: usize,
        /// The most that are allowed.
        limit: usize,
    },
    /// The system did not give the memory for the balls.
    #[error("there is not enough memory for {wanted} balls; ask for fewer")]
    OutOfMemory {
        /// The count that was asked for.
        wanted: usize,
    },
    /// Colliding balls have no room in a world that may not grow.
    #[error(
        "{balls} colliding balls do not fit in a world of {}x{}: make it at least {}x{}, \
         use fewer or smaller balls, or leave the world's size out so that it can grow",
        size.x, size.y, needed.x, needed.y
    )]
    WorldTooSmall {
        /// The number of balls.
        balls: usize,
        /// The world's size.
        size: Vec2,
        /// A size of the same shape that holds them.
        needed: Vec2,
    },
    /// A value is out of range.
    #[error(transparent)]
    Invalid(#[from] Invalid),
}
