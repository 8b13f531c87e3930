//! Fading trails: a picture of earlier frames, which follows the camera.
//!
//! The cost is by the pixel, whatever the number of circles and the length of their trails.

use super::{SAMPLER, Sheet, SheetBinder, TEXTURE};
use crate::render::View;
use crate::render::pipeline::{self, CachedBuffer, Strip, UNIFORM, wgsl};
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use wgpu::BindingResource::{Sampler, TextureView};

/// In 8 bits a slow fade rounds to none, and the trail stays for ever.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// A texture that is drawn on, and then drawn.
pub(crate) struct Scratch {
    pub texture: wgpu::TextureView,
    pub sheet: Sheet,
    size_px: UVec2,
}

impl Scratch {
    /// `held`, if it has this size, and else a new one.
    pub fn reuse(
        held: Option<Self>,
        device: &wgpu::Device,
        binder: &SheetBinder,
        size_px: UVec2,
        format: wgpu::TextureFormat,
    ) -> Self {
        held.filter(|held| held.size_px == size_px).unwrap_or_else(|| {
            let usage =
                wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
            let texture = pipeline::texture(device, size_px, format, usage);
            Self { sheet: binder.bind(device, &texture), texture, size_px }
        })
    }

    pub fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        pipeline::begin_pass(encoder, &self.texture, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT))
    }
}

/// `Fade` in trails.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Fade {
    scale: Vec2,
    shift_px: Vec2,
    kept: f32,
    padding: [f32; 3],
}

impl Fade {
    fn between(earlier: &View, now: &View, kept: f32) -> Self {
        let px_per_unit = |view: &View| view.camera.axes() * f64::from(view.scale_factor);
        let middle = |view: &View| view.size_px.as_dvec2() / 2.0;
        let scale = px_per_unit(earlier) / px_per_unit(now);
        let moved_px = (now.camera.center - earlier.camera.center) * px_per_unit(earlier);
        let shift_px = middle(earlier) + moved_px - middle(now) * scale;
        Self { scale: scale.as_vec2(), shift_px: shift_px.as_vec2(), kept, padding: [0.0; 3] }
    }
}

pub(crate) struct Trails {
    in_same_view: wgpu::RenderPipeline,
    in_changed_view: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    binder: SheetBinder,
    fade: CachedBuffer,
    latest: Option<(Scratch, View)>,
    spare: Option<Scratch>,
}

impl Trails {
    pub fn new(device: &wgpu::Device, binder: SheetBinder) -> Self {
        let bindings = [UNIFORM, TEXTURE, TEXTURE, SAMPLER];
        let layout = pipeline::group_layout(device, wgpu::ShaderStages::FRAGMENT, &bindings);
        let module = &pipeline::shader(device, "trails", wgsl!("trails"));
        let build = |view_changed: bool| {
            let constants = &[("VIEW_CHANGED", view_changed.into())];
            let strip =
                Strip { module, vertex: "cover", instances: &[], groups: &[&layout], constants };
            strip.build_with(device, FORMAT.into(), None)
        };
        Self {
            in_same_view: build(false),
            in_changed_view: build(true),
            fade: CachedBuffer::uniform::<Fade>(device),
            layout,
            binder,
            latest: None,
            spare: None,
        }
    }

    /// Keeps the share `kept` of the trails, and lays `fresh` over them. Returns the result.
    pub fn add_frame(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        fresh: &Scratch,
        kept: f32,
    ) -> Sheet {
        let (earlier, fade) = match &self.latest {
            Some((earlier, its_view)) => (earlier, Fade::between(its_view, view, kept)),
            None => (fresh, Fade::zeroed()),
        };
        self.fade.set(queue, &[fade]);
        let resources = [
            self.fade.buffer.as_entire_binding(),
            TextureView(&fresh.texture),
            TextureView(&earlier.texture),
            Sampler(&self.binder.bilinear),
        ];
        let group = pipeline::group(device, &self.layout, resources);
        let next = Scratch::reuse(self.spare.take(), device, &self.binder, view.size_px, FORMAT);
        let mut pass = next.begin_pass(encoder);
        let view_changed = self.latest.as_ref().is_some_and(|(_, its_view)| its_view != view);
        pass.set_pipeline(if view_changed { &self.in_changed_view } else { &self.in_same_view });
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);

        let sheet = next.sheet.clone();
        self.spare = self.latest.replace((next, *view)).map(|(earlier, _)| earlier);
        sheet
    }
}
