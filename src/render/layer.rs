//! The offscreen picture of the balls, in gamma space and with more than eight bits where the
//! device can blend them, and the draw that lays it over the host's picture.

use super::pipeline::{self, Mirror, PassFormat, Strip, UNIFORM, wgsl};
use super::{View, tiles::TILE};
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use wgpu::{TextureFormat, TextureUsages};

pub(super) const SOURCE: &str = wgsl!("blend", "layer");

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

struct Image {
    view: wgpu::TextureView,
    group: wgpu::BindGroup,
    size_px: UVec2,
}

pub(super) struct Layer {
    pub format: TextureFormat,
    usage: TextureUsages,
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    surface: Mirror,
    image: Option<Image>,
}

impl Layer {
    pub fn new(
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        host: PassFormat,
        storage: bool,
    ) -> Self {
        let half = adapter.get_texture_format_features(TextureFormat::Rgba16Float);
        let format = if device.features().contains(wgpu::Features::FLOAT32_BLENDABLE)
            && super::plan::knob("F32", 1.0) > 0.0
        {
            TextureFormat::Rgba32Float
        } else if half.allowed_usages.contains(TextureUsages::RENDER_ATTACHMENT) {
            TextureFormat::Rgba16Float
        } else {
            TextureFormat::Rgba8Unorm
        };
        let mut usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        usage.set(TextureUsages::STORAGE_BINDING, storage && format != TextureFormat::Rgba8Unorm);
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
        let (pipeline, surface) =
            (strip.build(device, host), Mirror::uniform::<SurfaceUniform>(device));
        Self { format, usage, pipeline, layout, surface, image: None }
    }

    pub fn release(&mut self) {
        self.image = None;
    }

    pub fn takes_tiles(&self) -> bool {
        self.usage.contains(TextureUsages::STORAGE_BINDING)
    }

    pub fn view(&self) -> Option<&wgpu::TextureView> {
        self.image.as_ref().map(|image| &image.view)
    }

    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, view: &View) {
        self.surface.set(queue, &[SurfaceUniform::new(view)]);
        let size_px = view.size_px.map(|side| side.next_multiple_of(TILE));
        if self.image.as_ref().is_some_and(|image| image.size_px == size_px) {
            return;
        }
        self.image = None;
        let view = pipeline::texture(device, size_px, self.format, self.usage);
        let bindings =
            [self.surface.buffer.as_entire_binding(), wgpu::BindingResource::TextureView(&view)];
        self.image =
            Some(Image { group: pipeline::group(device, &self.layout, bindings), view, size_px });
    }

    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(image) = &self.image {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &image.group, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
