//! A finished frame in host memory.

use crate::Color;
use glam::UVec2;

/// Pixels in rows from the top left, with no padding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    /// Width and height in pixels.
    pub size: UVec2,
    /// `size.x * size.y` colours.
    pub pixels: Vec<Color>,
}

impl Picture {
    /// The pixel in column `x` of row `y`.
    ///
    /// # Panics
    /// If that is outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Color {
        assert!(x < self.size.x, "column {x} is outside the picture");
        self.pixels[y as usize * self.size.x as usize + x as usize]
    }
}
