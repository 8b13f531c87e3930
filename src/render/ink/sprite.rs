//! Images, and how one is placed.

use super::{Kind, Quad};
use crate::render::{RenderError, Transform};
use crate::{Color, Picture};
use glam::{UVec2, Vec2};
use std::sync::Arc;

/// Pixels to draw as a [`Sprite`]. They go to the GPU when first drawn, and leave it when the last
/// clone is dropped.
#[derive(Clone)]
pub struct Image(pub(super) Arc<Picture>);

impl Image {
    /// An image of a picture, whose alpha is straight.
    pub fn new(picture: Picture) -> Result<Self, RenderError> {
        let (size, pixels) = (picture.size, picture.pixels.len());
        if pixels == 0 || pixels as u64 != size.as_u64vec2().element_product() {
            return Err(RenderError::NotAnImage { size, pixels });
        }
        Ok(Self(Arc::new(picture)))
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.0.size
    }

    pub(crate) fn picture(&self) -> &Picture {
        &self.0
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// A sprite with its middle at `place`, one unit for each pixel.
    pub fn at(&self, place: Vec2) -> Sprite<'_> {
        Sprite {
            image: self,
            place,
            size: self.size().as_vec2(),
            pivot: Vec2::splat(0.5),
            angle: 0.0,
            mirrored: false,
            tint: Color::WHITE,
        }
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.size().x, self.size().y)
    }
}

/// An image in a place. [`Image::at`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Sprite<'a> {
    pub(crate) image: &'a Image,
    pub(crate) place: Vec2,
    pub(crate) angle: f32,
    size: Vec2,
    pivot: Vec2,
    mirrored: bool,
    tint: Color,
}

impl Sprite<'_> {
    /// Stretches it to this size.
    pub fn sized(self, size: Vec2) -> Self {
        Self { size, ..self }
    }

    /// Sets the point that lies on its place, and about which it turns and mirrors: (0, 0) is the
    /// top left, and (1, 1) the bottom right.
    pub fn pivot(self, pivot: Vec2) -> Self {
        Self { pivot, ..self }
    }

    /// Turns it, in radians from x toward y: clockwise on screen.
    pub fn turned(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// Swaps left and right, if `mirrored`.
    pub fn mirrored(self, mirrored: bool) -> Self {
        Self { mirrored, ..self }
    }

    /// Multiplies its colours and opacity.
    pub fn tinted(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// The box that it fills, where `to_px` has its origin at the pivot and is already turned.
    pub(crate) fn footprint(&self, to_px: Transform) -> Footprint {
        let to_px = if self.mirrored { to_px.mirrored() } else { to_px };
        Footprint::new(&to_px, -self.pivot * self.size, self.size, self.tint)
    }
}

/// A turned box on the target, to be filled from a sheet.
pub(crate) struct Footprint {
    center_px: Vec2,
    axes: [Vec2; 2],
    pub size_px: Vec2,
    tint: Color,
}

impl Footprint {
    pub fn new(to_px: &Transform, top_left: Vec2, size: Vec2, tint: Color) -> Self {
        let sides = [size.with_y(0.0), size.with_x(0.0)]
            .map(|side| to_px.0.transform_vector2(side.into()).as_vec2());
        Self {
            center_px: to_px.apply(top_left + size / 2.0),
            axes: sides.map(Vec2::normalize_or_zero),
            size_px: Vec2::from(sides.map(Vec2::length)),
            tint,
        }
    }

    /// Shows the texels from `origin` on, `size` of them.
    pub fn quad(&self, kind: Kind, origin: UVec2, size: UVec2) -> Quad {
        Quad {
            corners_px: Quad::corners(self.center_px, self.axes, self.size_px / 2.0),
            measures: [origin.x, origin.y, size.x, size.y].map(|texels| texels as f32),
            color: self.tint,
            kind: kind as u32,
        }
    }
}
