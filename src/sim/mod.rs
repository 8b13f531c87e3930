//! The simulation: a [`World`] of balls, changed only by ticks and by [`Command`]s between them.
//!
//! A world is built from a [`Setup`]. The same setup, seed and commands give the same state, bit
//! for bit, at every thread count and vector width: work is cut into pieces that depend on the
//! data alone, and no fused or approximate arithmetic is used.

mod balls;
mod bulk;
mod check;
mod command;
mod contact;
mod crowd;
mod emitters;
mod error;
mod flight;
mod obstacle;
mod range;
mod room;
mod setup;
mod spawn;
mod speed_colors;
mod spread;
mod tools;
mod undo;
mod vector;
mod world;

pub use balls::{Start, Velocities};
pub use check::{MAX_BALLS, MAX_GRAVITY, MAX_LENGTH, MAX_RADIUS, MAX_RATE, MIN_RADIUS};
pub use command::Command;
pub use error::{Invalid, SimError};
pub use obstacle::Obstacle;
pub use range::{ParseRadiusError, RadiusRange, Span};
pub use setup::{Group, Look, Paint, Pegs, Rules, Segments, Setup};
pub use tools::{Hand, Tool};
#[doc(hidden)]
pub use vector::{VectorLevel, vector_level};
pub use world::World;

#[cfg(feature = "formats")]
pub(crate) use {
    balls::Balls, balls::EmitterMark, contact::Grip, contact::Memory as ContactMemory,
    spawn::Generator, world::State,
};
