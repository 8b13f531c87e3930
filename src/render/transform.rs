//! Moving, turning, scaling and mirroring what is drawn.

use super::View;
use glam::{DAffine2, DVec2, Vec2};

/// A place, a turn, a scale and a mirror. Both axes have one scale, so circles stay round.
///
/// `Transform::at(place).turned(angle).scaled(2.0)` draws a thing twice as large and turned, with
/// its origin at `place`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transform(pub(crate) DAffine2);

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self(DAffine2::IDENTITY);

    /// Puts the origin at `place`.
    pub fn at(place: Vec2) -> Self {
        Self(DAffine2::from_translation(place.into()))
    }

    /// Turns about the origin, in radians from x toward y: clockwise on screen.
    pub fn turned(self, angle: f32) -> Self {
        Self(self.0 * DAffine2::from_angle(angle.into()))
    }

    /// Scales about the origin.
    pub fn scaled(self, factor: f32) -> Self {
        self.stretched(DVec2::splat(factor.into()))
    }

    /// Swaps left and right.
    pub fn mirrored(self) -> Self {
        self.stretched(DVec2::new(-1.0, 1.0))
    }

    /// Where a point is drawn.
    pub fn apply(&self, point: Vec2) -> Vec2 {
        self.0.transform_point2(point.into()).as_vec2()
    }

    /// The way back, such as from the pointer to the units that were drawn in.
    pub fn inverse(&self) -> Self {
        Self(self.0.inverse())
    }

    /// How many times longer a length is drawn.
    pub fn scale(&self) -> f32 {
        self.0.matrix2.x_axis.length() as f32
    }

    /// Where the x axis points, as a unit vector.
    #[cfg(feature = "text")]
    pub(crate) fn direction(&self) -> Vec2 {
        self.0.matrix2.x_axis.normalize_or(DVec2::X).as_vec2()
    }

    #[cfg(feature = "text")]
    pub(crate) fn is_mirrored(&self) -> bool {
        self.0.matrix2.determinant() < 0.0
    }

    pub(crate) fn stretched(self, factors: DVec2) -> Self {
        Self(self.0 * DAffine2::from_scale(factors))
    }
}

impl std::ops::Mul for Transform {
    type Output = Self;

    /// `inner`, and then `self`.
    fn mul(self, inner: Self) -> Self {
        Self(self.0 * inner.0)
    }
}

impl From<&View> for Transform {
    /// From world units to logical pixels.
    fn from(view: &View) -> Self {
        let axes = view.camera.axes();
        let origin = view.size().as_dvec2() / 2.0 - view.camera.center * axes;
        Self(DAffine2::from_translation(origin)).stretched(axes)
    }
}
