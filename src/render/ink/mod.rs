//! Shapes, sprites and polygons, all drawn as instances of one shader.
//!
//! Any mix of them can be one draw, so paint order costs nothing. But a software driver pays for
//! every branch at every pixel, so the shader is also built for each kind alone.

#[cfg(feature = "text")]
pub(crate) mod atlas;
#[cfg(feature = "text")]
pub(crate) mod polygon;
#[cfg(feature = "text")]
pub(crate) mod sprite;
#[cfg(feature = "text")]
pub(crate) mod trails;

use super::View;
use super::layer::SurfaceUniform;
use super::pipeline::{self, CachedBuffer, PassFormat, Strip, instances, new_capacity, wgsl};
use crate::Color;
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use std::ops::Range;

/// A quad reaches this far past its ink. With less, MSAA would fade the edge a second time.
const MARGIN_PX: f32 = 1.0;

const TEXTURE: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};
const SAMPLER: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

/// What a quad shows, and so what its four measures are.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "text"), expect(dead_code))]
pub(crate) enum Kind {
    /// Half width, half height, corner radius and half stroke (0 fills), in pixels.
    Shape,
    /// A piece of a polygon: the cover at each corner.
    Facet,
    /// Left, top, width and height in the sheet, in texels.
    Sprite,
    /// As a sprite, but its colours were already made for the target.
    Layer,
}

/// What a pipeline can draw.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "text"), expect(dead_code))]
pub(crate) enum Shading {
    Shapes,
    Facets,
    Images,
    /// Images whose texels lie on the target's pixels, and so need no filtering.
    AlignedImages,
    Any,
}

/// One instance in ink.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Quad {
    /// Top left, top right, bottom left, bottom right.
    pub corners_px: [Vec2; 4],
    pub measures: [f32; 4],
    pub color: Color,
    pub kind: u32,
}

impl Quad {
    /// The corners for ink of this half size, whose sides run along the two unit `axes`.
    pub fn corners(center: Vec2, axes: [Vec2; 2], half_size: Vec2) -> [Vec2; 4] {
        let reach = half_size + MARGIN_PX;
        let (right, down) = (axes[0] * reach.x, axes[1] * reach.y);
        [-right - down, right - down, down - right, right + down].map(|offset| center + offset)
    }
}

#[cfg(feature = "text")]
impl Quad {
    /// The cheapest pipeline that can draw it.
    pub fn shading(&self) -> Shading {
        const TOLERANCE_PX: f32 = 0.01;
        if self.kind == Kind::Shape as u32 {
            return Shading::Shapes;
        }
        if self.kind == Kind::Facet as u32 {
            return Shading::Facets;
        }
        let half_size = Vec2::new(self.measures[2], self.measures[3]) / 2.0;
        let center = self.corners_px[0].round() + MARGIN_PX + half_size;
        let aligned = Self::corners(center, [Vec2::X, Vec2::Y], half_size);
        let mut corners = self.corners_px.into_iter().zip(aligned);
        let is_aligned = corners.all(|(actual, aligned)| actual.abs_diff_eq(aligned, TOLERANCE_PX));
        if is_aligned { Shading::AlignedImages } else { Shading::Images }
    }

    pub fn area_px(&self) -> f32 {
        let [top_left, top_right, bottom_left, bottom_right] = self.corners_px;
        (bottom_right - top_left).perp_dot(bottom_left - top_right).abs() / 2.0
    }
}

/// A texture that sprites are cut from.
pub(crate) type Sheet = wgpu::BindGroup;

/// Makes sheets of textures.
#[derive(Clone)]
pub(crate) struct SheetBinder {
    layout: wgpu::BindGroupLayout,
    bilinear: wgpu::Sampler,
}

impl SheetBinder {
    fn new(device: &wgpu::Device) -> Self {
        let stage = wgpu::ShaderStages::FRAGMENT;
        Self {
            layout: pipeline::group_layout(device, stage, &[TEXTURE, SAMPLER]),
            bilinear: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
        }
    }

    pub fn bind(&self, device: &wgpu::Device, texture: &wgpu::TextureView) -> Sheet {
        use wgpu::BindingResource::{Sampler, TextureView};
        pipeline::group(device, &self.layout, [TextureView(texture), Sampler(&self.bilinear)])
    }
}

pub(crate) struct Ink {
    #[cfg_attr(not(feature = "text"), expect(dead_code))]
    pub binder: SheetBinder,
    pipelines: Vec<(Shading, wgpu::RenderPipeline)>,
    surface: CachedBuffer,
    group: wgpu::BindGroup,
    /// Bound for quads that need no sheet.
    blank: Sheet,
    quads: Option<CachedBuffer>,
}

impl Ink {
    pub fn new(device: &wgpu::Device, format: PassFormat, shadings: &[Shading]) -> Self {
        let stages = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let layout = pipeline::group_layout(device, stages, &[pipeline::UNIFORM]);
        let binder = SheetBinder::new(device);
        let attributes = wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Unorm8x4, 4 => Uint32
        ];
        let module = &pipeline::shader(device, "ink", wgsl!("blend", "ink"));
        let [for_target] = SurfaceUniform::constants(format);
        let build = |&shading: &Shading| {
            let strip = Strip {
                module,
                vertex: "place",
                instances: &[instances::<Quad>(&attributes)],
                groups: &[&layout, &binder.layout],
                constants: &[for_target, ("SHADING", f64::from(shading as u8))],
            };
            (shading, strip.build(device, format))
        };
        let surface = CachedBuffer::uniform::<SurfaceUniform>(device);
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        let blank = pipeline::texture(device, UVec2::ONE, wgpu::TextureFormat::Rgba8Unorm, usage);
        Self {
            pipelines: shadings.iter().map(build).collect(),
            group: pipeline::group(device, &layout, [surface.buffer.as_entire_binding()]),
            blank: binder.bind(device, &blank),
            quads: None,
            surface,
            binder,
        }
    }

    /// Sends the quads, if they changed.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        view: &View,
        quads: &[Quad],
    ) {
        let held_bytes = self.quads.as_ref().map_or(0, |held| held.buffer.size() as usize);
        let capacity = new_capacity(held_bytes / size_of::<Quad>(), quads.len(), usize::MAX);
        if let Some(capacity) = capacity {
            let bytes = capacity * size_of::<Quad>();
            self.quads =
                Some(CachedBuffer::new(device, "quads", bytes, wgpu::BufferUsages::VERTEX));
        }
        if let Some(held) = &mut self.quads {
            held.set(queue, quads);
        }
        self.surface.set(queue, &[SurfaceUniform::new(view)]);
    }

    /// Draws a run of the prepared quads, whose sprites are all on `sheet`.
    pub fn render(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        run: Range<u32>,
        shading: Shading,
        sheet: Option<&Sheet>,
    ) {
        let pipeline = self.pipelines.iter().find(|(built_for, _)| *built_for == shading);
        if let Some((quads, (_, pipeline))) = self.quads.as_ref().zip(pipeline)
            && !run.is_empty()
        {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.group, &[]);
            pass.set_bind_group(1, sheet.unwrap_or(&self.blank), &[]);
            pass.set_vertex_buffer(0, quads.buffer.slice(..));
            pass.draw(0..4, run);
        }
    }
}
