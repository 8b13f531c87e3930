//! Lines, rings and panels: each is a turned box with round corners, filled or stroked.

use super::ink::{Ink, Kind, Quad, Shading};
use super::{PassFormat, Transform, View};
use crate::Color;
use bytemuck::{Pod, Zeroable};
use glam::Vec2;

/// A line, ring, disc or panel. Its units are logical pixels from the top left, unless a canvas
/// says otherwise.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Shape {
    center: Vec2,
    along: Vec2,
    half_size: Vec2,
    corner: f32,
    half_stroke: f32,
    color: Color,
}

impl Shape {
    /// A line with square ends.
    pub fn line(from: Vec2, to: Vec2, width: f32, color: Color) -> Self {
        Self {
            center: from.midpoint(to),
            along: (to - from).normalize_or(Vec2::X),
            half_size: Vec2::new(from.distance(to), width) / 2.0,
            corner: 0.0,
            half_stroke: 0.0,
            color,
        }
    }

    /// All points within `radius` of a segment.
    pub fn capsule(from: Vec2, to: Vec2, radius: f32, color: Color) -> Self {
        let line = Self::line(from, to, 0.0, color);
        Self { half_size: line.half_size + radius, corner: radius, ..line }
    }

    /// A filled circle.
    pub fn disc(center: Vec2, radius: f32, color: Color) -> Self {
        Self::capsule(center, center, radius, color)
    }

    /// A ring centred on `radius`.
    pub fn ring(center: Vec2, radius: f32, width: f32, color: Color) -> Self {
        Self::disc(center, radius, color).stroked(width)
    }

    /// A filled rectangle whose corners have this radius.
    pub fn panel(top_left: Vec2, size: Vec2, corner: f32, color: Color) -> Self {
        let half_size = size / 2.0;
        let corner = corner.min(half_size.min_element());
        Self {
            center: top_left + half_size,
            along: Vec2::X,
            half_size,
            corner,
            half_stroke: 0.0,
            color,
        }
    }

    /// Only the shape's edge, as a line of this width.
    pub fn stroked(self, width: f32) -> Self {
        Self { half_stroke: width / 2.0, ..self }
    }

    pub(crate) fn quad(&self, to_px: &Transform) -> Quad {
        let scale = to_px.scale();
        let (half_size, half_stroke) = (self.half_size * scale, self.half_stroke * scale);
        let turned = to_px.0.transform_vector2(self.along.into());
        let along = turned.as_vec2().normalize_or(Vec2::X);
        Quad {
            corners_px: Quad::corners(
                to_px.apply(self.center),
                [along, along.perp()],
                half_size + half_stroke,
            ),
            measures: [half_size.x, half_size.y, self.corner * scale, half_stroke],
            color: self.color,
            kind: Kind::Shape as u32,
        }
    }
}

/// Draws [`Shape`]s into a host's pass, later ones on top.
pub struct LineRenderer {
    ink: Ink,
    quads: Vec<Quad>,
}

impl LineRenderer {
    /// A renderer for passes of this format.
    pub fn new(device: &wgpu::Device, format: impl Into<PassFormat>) -> Self {
        Self { ink: Ink::new(device, format.into(), &[Shading::Shapes]), quads: Vec::new() }
    }

    /// Sends the shapes, if they changed.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        view: &View,
        shapes: &[Shape],
    ) {
        let to_px = Transform::IDENTITY.scaled(view.scale_factor);
        self.quads.clear();
        self.quads.extend(shapes.iter().map(|shape| shape.quad(&to_px)));
        self.ink.prepare(device, queue, view, &self.quads);
    }

    /// Draws the prepared shapes.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.ink.render(pass, 0..self.quads.len() as u32, Shading::Shapes, None);
    }
}
