//! Gold Miner: fish for treasure with a swinging hook, alone or against two others.

pub mod bot;
mod name;
pub mod net;
pub mod rules;
pub mod store;
#[cfg(feature = "window")]
pub mod window;

pub use name::{Name, NameError};
