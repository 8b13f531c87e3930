//! Offscreen pictures of the balls, in gamma space, and the draw that lays one over the host's.

use super::pipeline::{self, CachedBuffer, Indirect, PassFormat, Strip, UNIFORM, wgsl};
use super::{View, tiles::TILE};
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use wgpu::{TextureFormat, TextureUsages};

pub(super) const SOURCE: &str = wgsl!("blend", "layer");
pub(super) const CLEAR: wgpu::LoadOp<wgpu::Color> = wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT);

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

/// Premultiplied colours, rounded up to whole tiles.
pub(super) struct Layer {
    pub view: wgpu::TextureView,
    group: wgpu::BindGroup,
    pub size_px: UVec2,
}

/// The most precise format that the device can blend quads into.
pub(super) fn blending_format(adapter: &wgpu::Adapter, device: &wgpu::Device) -> TextureFormat {
    let half = adapter.get_texture_format_features(TextureFormat::Rgba16Float);
    if device.features().contains(wgpu::Features::FLOAT32_BLENDABLE) {
        TextureFormat::Rgba32Float
    } else if half.allowed_usages.contains(TextureUsages::RENDER_ATTACHMENT) {
        TextureFormat::Rgba16Float
    } else {
        TextureFormat::Rgba8Unorm
    }
}

pub(super) struct Compositor {
    over_host: wgpu::RenderPipeline,
    onto_layer: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    surface: CachedBuffer,
}

impl Compositor {
    pub fn new(device: &wgpu::Device, host: PassFormat, layer: PassFormat) -> Self {
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let layout = pipeline::group_layout(
            device,
            wgpu::ShaderStages::VERTEX_FRAGMENT,
            &[UNIFORM, texture],
        );
        let strip = Strip {
            module: &pipeline::shader(device, "layer", SOURCE),
            vertex: "cover",
            instances: &[],
            groups: &[&layout],
            constants: &SurfaceUniform::constants(host),
        };
        Self {
            over_host: strip.build(device, host),
            onto_layer: Strip { constants: &SurfaceUniform::constants(layer), ..strip }
                .build_with(device, layer, None),
            surface: CachedBuffer::uniform::<SurfaceUniform>(device),
            layout,
        }
    }

    pub fn sibling(&self, device: &wgpu::Device) -> Self {
        Self {
            over_host: self.over_host.clone(),
            onto_layer: self.onto_layer.clone(),
            layout: self.layout.clone(),
            surface: CachedBuffer::uniform::<SurfaceUniform>(device),
        }
    }

    pub fn set_view(&mut self, queue: &wgpu::Queue, view: &View) {
        self.surface.set(queue, &[SurfaceUniform::new(view)]);
    }

    /// The layer in `slot`, made anew if it is not for a view of this size.
    pub fn fit<'a>(
        &self,
        device: &wgpu::Device,
        slot: &'a mut Option<Layer>,
        size_px: UVec2,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> &'a Layer {
        let size_px = size_px.map(|side| side.next_multiple_of(TILE));
        slot.take_if(|layer| layer.size_px != size_px);
        slot.get_or_insert_with(|| {
            let usage = usage | TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            let view = pipeline::texture(device, size_px, format, usage);
            let bindings = [
                self.surface.buffer.as_entire_binding(),
                wgpu::BindingResource::TextureView(&view),
            ];
            Layer { group: pipeline::group(device, &self.layout, bindings), view, size_px }
        })
    }

    /// Lays `layer` over the pass, unless `order` says not to.
    pub fn show(&self, pass: &mut wgpu::RenderPass<'_>, layer: &Layer, order: Option<Indirect>) {
        layer.cover(pass, &self.over_host, order);
    }

    /// Replaces all that a pass on another layer holds with `layer`, if `order` says so.
    pub fn copy(&self, pass: &mut wgpu::RenderPass<'_>, layer: &Layer, order: Indirect) {
        layer.cover(pass, &self.onto_layer, Some(order));
    }
}

impl Layer {
    fn cover(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        order: Option<Indirect>,
    ) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pipeline::draw(pass, 3, 1, order);
    }
}
