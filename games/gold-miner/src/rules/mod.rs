//! The game as plain data and a tick, with no window, clock, file or socket.
//!
//! Lengths are in the units of [`FIELD`], with y down. The same seed and inputs give the same game
//! on every system: sines come from `libm`, and all other arithmetic is exact under IEEE 754.
//!
//! Saves hold a [`Run`] as JSON. So a field's name is part of the store's format, and a new field
//! needs a `#[serde(default)]`.

pub(crate) mod dice;
mod game;
mod hook;
mod item;
mod layout;
mod run;
mod thing;
mod values;

pub use game::{Event, Game, Input, Miner, Mode, Press};
pub use glam::Vec2;
pub use hook::{Hook, HookState};
pub use item::{Item, ItemBar, Slot};
pub use run::{BuyError, Offer, Run, Score, Shop, Stage};
pub use thing::{Kind, Motion, Thing};
pub use values::{Difficulty, ItemValues, KindValues, VALUES, Values};

/// How often [`Game::tick`] is meant to run.
pub const TICKS_PER_SECOND: u32 = 60;
/// The width and height of the whole picture, sky included.
pub const FIELD: Vec2 = Vec2::new(1280.0, 720.0);
/// Where the sky ends and the ground begins.
pub const SURFACE_Y: f32 = 160.0;
/// The height of the point that each rope hangs from.
pub const PIVOT_Y: f32 = 120.0;
/// The upper edges of the top, middle and deep layers, and the lower edge of the deep one.
pub const LAYER_EDGES: [f32; 4] = [220.0, 380.0, 540.0, 705.0];
/// The most miners on one field.
pub const MAX_PLAYERS: usize = 3;
