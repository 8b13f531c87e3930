//! A GPU renderer and sandbox for millions of moving circles.

#[cfg(feature = "text")]
pub mod app;
mod circle;
mod color;
#[cfg(feature = "formats")]
pub mod formats;
mod picture;
pub mod render;
#[cfg(feature = "formats")]
pub mod scene;
pub mod sim;
pub mod target;

#[cfg(feature = "text")]
pub use app::{Simulation, Step};
pub use circle::{Circle, Columns};
pub use color::{Color, ParseColorError};
pub use glam::{self, DVec2, UVec2, Vec2};
pub use picture::Picture;
pub use wgpu;
