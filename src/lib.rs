//! A GPU renderer and sandbox for millions of moving circles.

mod circle;
mod color;
#[cfg(feature = "formats")]
pub mod formats;
mod picture;
#[cfg(feature = "formats")]
pub mod scene;
pub mod sim;

pub use circle::{Circle, Columns};
pub use color::{Color, ParseColorError};
pub use glam::{self, DVec2, UVec2, Vec2};
pub use picture::Picture;
pub use wgpu;
