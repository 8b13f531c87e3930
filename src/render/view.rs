//! What part of the world a target shows.

use crate::Color;
use glam::{DVec2, UVec2, Vec2};

/// Maps world units to logical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The world point in the middle of the target.
    pub center: DVec2,
    /// Logical pixels for each world unit.
    pub zoom: f64,
    /// Whether y grows upward, as in a plot, and not downward, as on a screen.
    pub y_up: bool,
}

impl Camera {
    /// World units are the logical pixels of a target of this size, from its top left.
    pub fn pixels(size: Vec2) -> Self {
        Self { center: size.as_dvec2() / 2.0, zoom: 1.0, y_up: false }
    }

    /// Shows all of the box `min..max`, centred in a target of `size` logical pixels.
    pub fn fit(min: DVec2, max: DVec2, size: Vec2) -> Self {
        let zoom = (size.as_dvec2() / (max - min).abs()).min_element();
        let zoom = if zoom.is_normal() { zoom } else { 1.0 };
        Self { center: min.midpoint(max), zoom, y_up: false }
    }

    /// Logical pixels for each world unit along each axis, with y's direction.
    pub(crate) fn axes(&self) -> DVec2 {
        DVec2::new(self.zoom, if self.y_up { -self.zoom } else { self.zoom })
    }
}

/// A target, or the viewport within one, and the camera that looks through it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The size in physical pixels.
    pub size_px: UVec2,
    /// Physical pixels for each logical one.
    pub scale_factor: f32,
    /// What it shows.
    pub camera: Camera,
    /// The usual colour behind what is drawn. Only sRGB targets need it: they blend in linear
    /// light, and the result is corrected to be exact over this colour.
    pub backdrop: Color,
}

impl View {
    /// A view whose world units are its logical pixels.
    pub fn new(size_px: UVec2, scale_factor: f32) -> Self {
        let camera = Camera::pixels(size_px.as_vec2() / scale_factor);
        Self { size_px, scale_factor, camera, backdrop: Color::NIGHT }
    }

    /// The size in logical pixels.
    pub fn size(&self) -> Vec2 {
        self.size_px.as_vec2() / self.scale_factor
    }

    /// Where a world point appears, in logical pixels from the top left.
    pub fn to_screen(&self, world: DVec2) -> Vec2 {
        ((world - self.camera.center) * self.camera.axes()).as_vec2() + self.size() / 2.0
    }

    /// The world point under a position in logical pixels.
    pub fn to_world(&self, screen: Vec2) -> DVec2 {
        (screen - self.size() / 2.0).as_dvec2() / self.camera.axes() + self.camera.center
    }
}
