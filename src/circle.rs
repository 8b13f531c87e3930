//! The plain records that a simulation hands to the renderer.

use crate::Color;
use bytemuck::{Pod, Zeroable};
use glam::Vec2;

/// One circle. In a slice, later circles are painted over earlier ones.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Circle {
    /// The centre, in world units.
    pub position: Vec2,
    /// In world units, unless the style says pixels.
    pub radius: f32,
    /// The colour of body and glow.
    pub color: Color,
}

impl Circle {
    /// A circle centred on (`x`, `y`).
    pub const fn new(x: f32, y: f32, radius: f32, color: Color) -> Self {
        Self { position: Vec2::new(x, y), radius, color }
    }
}

/// Circles kept as one slice for each field. The shortest slice sets the count.
#[derive(Clone, Copy, Debug, Default)]
pub struct Columns<'a> {
    /// The centres' first coordinate.
    pub x: &'a [f32],
    /// The centres' second coordinate.
    pub y: &'a [f32],
    /// The radii.
    pub radius: &'a [f32],
    /// The colours.
    pub color: &'a [Color],
}

impl Columns<'_> {
    /// The number of circles.
    pub fn len(&self) -> usize {
        self.x.len().min(self.y.len()).min(self.radius.len()).min(self.color.len())
    }

    /// Whether there are no circles.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The circle at `index`.
    ///
    /// # Panics
    /// If `index` is not below [`len`](Self::len).
    pub fn circle(&self, index: usize) -> Circle {
        Circle::new(self.x[index], self.y[index], self.radius[index], self.color[index])
    }
}

/// Takes the new positions of a run of circles: the index of the first, then each x, then each y.
/// It may be called from several threads at once.
pub type Report<'a> = &'a (dyn Fn(usize, &[f32], &[f32]) + Sync);
