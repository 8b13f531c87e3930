//! Offscreen pictures of the balls, in gamma space, and the draws that lay one over another.

use super::pipeline::{self, CachedBuffer, PassFormat, Strip, UNIFORM, instances, wgsl};
use super::plan::Rasteriser;
use super::{Blending, View};
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use wgpu::{TextureFormat, TextureUsages};

pub(super) const SOURCE: &str = wgsl!("blending", "blend", "layer");

/// `Surface` in blend.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct SurfaceUniform {
    pub backdrop: [f32; 4],
    pub target_px: Vec2,
    pub px_per_point: f32,
    padding: f32,
}

impl SurfaceUniform {
    pub fn new(view: &View) -> Self {
        Self {
            backdrop: view.backdrop.to_unit().into(),
            target_px: view.size_px.as_vec2(),
            px_per_point: view.scale_factor,
            padding: 0.0,
        }
    }

    /// The override that blend.wgsl needs.
    pub fn constants(format: PassFormat) -> [(&'static str, f64); 1] {
        [("SRGB_TARGET", format.color.is_srgb().into())]
    }
}

/// The format that quads are blended into, when eight bits are too few.
pub(super) fn blending_format(
    adapter: &wgpu::Adapter,
    device: &wgpu::Device,
    rasteriser: Rasteriser,
) -> TextureFormat {
    let half = adapter.get_texture_format_features(TextureFormat::Rgba16Float);
    let blends_full = device.features().contains(wgpu::Features::FLOAT32_BLENDABLE);
    // Hardware blends 32-bit floats 5.5 times slower than 16-bit ones.
    if blends_full && rasteriser == Rasteriser::Software {
        TextureFormat::Rgba32Float
    } else if half.allowed_usages.contains(TextureUsages::RENDER_ATTACHMENT) {
        TextureFormat::Rgba16Float
    } else {
        TextureFormat::Rgba8Unorm
    }
}

/// `WRITTEN_GREY` in blending.wgsl.
fn grey(layer: TextureFormat) -> f64 {
    if layer == TextureFormat::Rgba16Float { 0.5 } else { 0.0 }
}

/// What leaves the layer with no balls in it.
pub(super) fn blank(blending: Blending) -> wgpu::LoadOp<wgpu::Color> {
    let all_light_passes = wgpu::Color::BLACK;
    let is_over = blending == Blending::Over;
    wgpu::LoadOp::Clear(if is_over { all_light_passes } else { wgpu::Color::TRANSPARENT })
}

/// One draw into the layer, for each way of blending.
pub(super) struct Blended {
    over: wgpu::RenderPipeline,
    adding: wgpu::RenderPipeline,
}

impl Blended {
    pub fn new(device: &wgpu::Device, strip: &Strip, layer: PassFormat) -> Self {
        use wgpu::BlendFactor::{One, OneMinusSrcAlpha, Zero};
        let sum = |src_factor, dst_factor| wgpu::BlendComponent {
            src_factor,
            dst_factor,
            operation: wgpu::BlendOperation::Add,
        };
        let over = wgpu::BlendState {
            color: sum(One, OneMinusSrcAlpha),
            alpha: sum(Zero, OneMinusSrcAlpha),
        };
        let adding = wgpu::BlendState { color: sum(One, One), alpha: sum(One, One) };
        let constants = &[strip.constants, &[("WRITTEN_GREY", grey(layer.color))]].concat();
        Self {
            over: Strip { constants, ..*strip }.build_with(device, layer, Some(over)),
            adding: strip.build_with(device, layer, Some(adding)),
        }
    }

    pub fn get(&self, blending: Blending) -> &wgpu::RenderPipeline {
        if blending == Blending::Over { &self.over } else { &self.adding }
    }
}

/// The pixels `first..end` of a layer.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Patch {
    pub first: UVec2,
    pub end: UVec2,
}

pub(super) struct LayerPrograms {
    pub format: TextureFormat,
    layout: wgpu::BindGroupLayout,
    pub show: wgpu::RenderPipeline,
    pub show_with_tiles: wgpu::RenderPipeline,
    /// Shows a `Patch` for each instance, of colours that are already resolved.
    pub show_patches: wgpu::RenderPipeline,
    /// Lays one page's tiles onto the layer.
    pub merge: Blended,
}

impl LayerPrograms {
    pub fn new(device: &wgpu::Device, host: PassFormat, format: TextureFormat) -> Self {
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let stages = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let layout = pipeline::group_layout(device, stages, &[UNIFORM, UNIFORM, texture, texture]);
        let [for_host] = SurfaceUniform::constants(host);
        let [for_layer] = SurfaceUniform::constants(format.into());
        let (alone, with_tiles) = (("HAS_TILES", 0.0), ("HAS_TILES", 1.0));
        let (as_is, resolved) = (("RESOLVES", 0.0), ("RESOLVES", 1.0));
        let read_grey = ("READ_GREY", grey(format));
        let show = Strip {
            module: &pipeline::shader(device, "layer", SOURCE),
            vertex: "cover_all",
            instances: &[],
            groups: &[&layout],
            constants: &[for_host, alone, resolved, read_grey],
        };
        let show_with_tiles =
            Strip { constants: &[for_host, with_tiles, resolved, read_grey], ..show };
        let patch = wgpu::vertex_attr_array![0 => Uint32x2, 1 => Uint32x2];
        let show_patches = Strip {
            vertex: "cover_patch",
            instances: &[instances::<Patch>(&patch)],
            constants: &[for_host, alone, as_is, read_grey],
            ..show
        };
        let merge = Strip { constants: &[for_layer, alone, as_is, read_grey], ..show };
        Self {
            format,
            show: show.build(device, host),
            show_with_tiles: show_with_tiles.build(device, host),
            show_patches: show_patches.build(device, host),
            merge: Blended::new(device, &merge, format.into()),
            layout,
        }
    }
}

/// Premultiplied colours, or sums of them.
pub(super) struct Layer {
    pub view: wgpu::TextureView,
    pub group: wgpu::BindGroup,
    pub size_px: UVec2,
}

/// Makes layers, and holds the uniforms that they are shown with.
pub(super) struct Compositor {
    layout: wgpu::BindGroupLayout,
    surface: CachedBuffer,
    blending: CachedBuffer,
}

impl Compositor {
    pub fn new(device: &wgpu::Device, programs: &LayerPrograms) -> Self {
        Self {
            layout: programs.layout.clone(),
            surface: CachedBuffer::uniform::<SurfaceUniform>(device),
            blending: CachedBuffer::uniform::<[u32; 4]>(device),
        }
    }

    pub fn set(&mut self, queue: &wgpu::Queue, view: &View, blending: Blending) {
        self.surface.set(queue, &[SurfaceUniform::new(view)]);
        self.blending.set(queue, &[blending as u32, 0, 0, 0]);
    }

    pub fn new_layer(
        &self,
        device: &wgpu::Device,
        size_px: UVec2,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> Layer {
        let view =
            pipeline::texture(device, size_px, format, usage | TextureUsages::TEXTURE_BINDING);
        Layer { group: self.bind(device, &view, &view), view, size_px }
    }

    /// The bindings of layer.wgsl.
    pub fn bind(
        &self,
        device: &wgpu::Device,
        layer: &wgpu::TextureView,
        tiles: &wgpu::TextureView,
    ) -> wgpu::BindGroup {
        let [surface, blending] =
            [&self.surface, &self.blending].map(|uniform| uniform.buffer.as_entire_binding());
        let [layer, tiles] = [layer, tiles].map(wgpu::BindingResource::TextureView);
        pipeline::group(device, &self.layout, [surface, blending, layer, tiles])
    }
}

/// Draws what `group` binds across the whole viewport.
pub(super) fn cover(
    pass: &mut wgpu::RenderPass<'_>,
    pipeline: &wgpu::RenderPipeline,
    group: &wgpu::BindGroup,
) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, &[]);
    pass.draw(0..3, 0..1);
}
