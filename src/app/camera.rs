//! The user's zoom and pan, kept relative to a home view so that they survive a resize.

use crate::render::{Camera, View};
use glam::{DVec2, Vec2};

/// What the camera shows before the user moves it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Home {
    /// World units are logical pixels from the window's top left.
    #[default]
    Pixels,
    /// All of a box in the world, centred.
    Fit {
        /// The corner with the least coordinates.
        min: DVec2,
        /// The opposite corner.
        max: DVec2,
        /// Whether y grows upward.
        y_up: bool,
    },
    /// Exactly this camera.
    Fixed(Camera),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rig {
    pub home: Home,
    magnification: f64,
    shift: DVec2,
}

impl Default for Rig {
    fn default() -> Self {
        Self { home: Home::Pixels, magnification: 1.0, shift: DVec2::ZERO }
    }
}

impl Rig {
    pub fn camera(&self, size: Vec2) -> Camera {
        let home = match self.home {
            Home::Pixels => Camera::pixels(size),
            Home::Fit { min, max, y_up } => Camera { y_up, ..Camera::fit(min, max, size) },
            Home::Fixed(camera) => camera,
        };
        Camera { center: home.center + self.shift, zoom: home.zoom * self.magnification, ..home }
    }

    pub fn go_home(&mut self) {
        *self = Self { home: self.home, ..Self::default() };
    }

    /// Moves the picture by `step` logical pixels.
    pub fn pan(&mut self, view: &View, step: Vec2) {
        self.shift -= step.as_dvec2() / view.camera.axes();
    }

    /// Magnifies by `factor`, keeping the world point under `anchor` where it is.
    pub fn zoom(&mut self, view: &View, anchor: Vec2, factor: f64) {
        // Past this, neighbouring `f32` positions lie many pixels apart.
        let magnification = (self.magnification * factor).clamp(0.02, 1e6);
        let reach = view.to_world(anchor) - view.camera.center;
        self.shift += reach * (1.0 - self.magnification / magnification);
        self.magnification = magnification;
    }
}
