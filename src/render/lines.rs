//! Lines, rings and panels, all drawn by one instanced pipeline.

use super::View;
use super::layer::SurfaceUniform;
use super::pipeline::{self, CachedBuffer, PassFormat, Strip, instances, new_capacity, wgsl};
use crate::Color;
use bytemuck::{Pod, Zeroable};
use glam::Vec2;

pub(super) const SOURCE: &str = wgsl!("blend", "lines");

/// A line, ring, disc or panel, in logical pixels from the top left of the view.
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
}

/// Draws [`Shape`]s into a host's pass, later ones on top.
pub struct LineRenderer {
    pipeline: wgpu::RenderPipeline,
    surface: CachedBuffer,
    group: wgpu::BindGroup,
    shapes: Option<CachedBuffer>,
    count: u32,
}

impl LineRenderer {
    /// A renderer for passes of this format.
    pub fn new(device: &wgpu::Device, format: impl Into<PassFormat>) -> Self {
        let format = format.into();
        let layout = pipeline::group_layout(
            device,
            wgpu::ShaderStages::VERTEX_FRAGMENT,
            &[pipeline::UNIFORM],
        );
        let attributes =
            wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x4, 3 => Unorm8x4];
        let strip = Strip {
            module: &pipeline::shader(device, "lines", SOURCE),
            vertex: "place",
            instances: &[instances::<Shape>(&attributes)],
            groups: &[&layout],
            constants: &SurfaceUniform::constants(format),
        };
        let surface = CachedBuffer::uniform::<SurfaceUniform>(device);
        let group = pipeline::group(device, &layout, [surface.buffer.as_entire_binding()]);
        Self { pipeline: strip.build(device, format), surface, group, shapes: None, count: 0 }
    }

    /// Sends the shapes, if they changed.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        view: &View,
        shapes: &[Shape],
    ) {
        let current =
            self.shapes.as_ref().map_or(0, |m| m.buffer.size() as usize / size_of::<Shape>());
        if let Some(capacity) = new_capacity(current, shapes.len(), usize::MAX) {
            let bytes = capacity * size_of::<Shape>();
            self.shapes =
                Some(CachedBuffer::new(device, "shapes", bytes, wgpu::BufferUsages::VERTEX));
        }
        if let Some(mirror) = &mut self.shapes {
            mirror.set(queue, shapes);
        }
        self.surface.set(queue, &[SurfaceUniform::new(view)]);
        self.count = shapes.len() as u32;
    }

    /// Draws the prepared shapes.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(shapes) = self.shapes.as_ref().filter(|_| self.count > 0) {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.group, &[]);
            pass.set_vertex_buffer(0, shapes.buffer.slice(..));
            pass.draw(0..4, 0..self.count);
        }
    }
}
