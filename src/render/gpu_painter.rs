//! Carries out a plan on the GPU: culling, then tiles or quads, then showing the layer.

use super::cull::{Culler, Survivors};
use super::layer::{self, Compositor, Layer};
use super::pages::Page;
use super::pass_clock::{Pass, PassClock};
use super::pipeline::{self, CachedBuffer};
use super::plan::{GpuPlan, Painter};
use super::programs::Programs;
use super::quads::{self, Quads};
use super::style::SceneUniform;
use super::tiles::{TILE, Tiler};
use super::{Blending, DrawStats};
use glam::UVec2;
use std::sync::Arc;

pub(super) struct GpuPainter {
    programs: Arc<Programs>,
    scene: CachedBuffer,
    scene_group: wgpu::BindGroup,
    pub culler: Culler,
    /// Its sides are rounded up to whole tiles.
    layer: Option<Layer>,
    tiler: Option<Tiler>,
    plan: GpuPlan,
    blending: Blending,
    size_px: UVec2,
}

impl GpuPainter {
    pub fn new(device: &wgpu::Device, programs: Arc<Programs>) -> Self {
        let scene = CachedBuffer::uniform::<SceneUniform>(device);
        let binding = scene.buffer.as_entire_binding();
        Self {
            scene_group: pipeline::group(device, &programs.scene_layout, [binding]),
            programs,
            scene,
            culler: Culler::default(),
            layer: None,
            tiler: None,
            plan: GpuPlan::default(),
            blending: Blending::Over,
            size_px: UVec2::ZERO,
        }
    }

    /// Frees all that grows with the circles or the view.
    pub fn release(&mut self) {
        (self.culler, self.layer, self.tiler) = (Culler::default(), None, None);
    }

    /// Allocates and uploads all that `encode` will need.
    pub fn prepare(
        &mut self,
        gpu @ (device, queue): (&wgpu::Device, &wgpu::Queue),
        compositor: &Compositor,
        pages: &[Page],
        scene: &SceneUniform,
        plan: GpuPlan,
    ) {
        (self.plan, self.blending, self.size_px) = (plan, scene.blending(), scene.size_px());
        self.scene.set(queue, &[*scene]);
        self.culler.forget_stale(pages);
        let compute = self.programs.compute.as_ref();
        if let Some((compute, schedule)) = compute.zip(plan.cull) {
            self.culler.prepare(gpu, &compute.cull, self.size_px, pages, schedule);
        }
        if plan.painter == Painter::Direct {
            return;
        }
        let size_px = self.size_px.map(|side| side.next_multiple_of(TILE));
        if self.layer.take_if(|layer| layer.size_px != size_px).is_some() {
            self.tiler = None;
        }
        let (format, usage) = (self.programs.layer.format, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let layer =
            self.layer.get_or_insert_with(|| compositor.new_layer(device, size_px, format, usage));
        if let (Some(compute), Painter::Tiles { entries }) = (compute, plan.painter) {
            let new_tiler = || Tiler::new(device, &compute.cull, compositor, layer);
            let tiler = self.tiler.get_or_insert_with(new_tiler);
            tiler.prepare(gpu, &compute.tiles, entries, plan.cull.is_some());
        }
    }

    pub fn encode(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        clock: &PassClock,
        pages: &[Page],
    ) {
        let compute = self.programs.compute.as_ref();
        if let Some(compute) = compute.filter(|_| self.plan.cull.is_some()) {
            self.culler.encode(device, encoder, clock, &compute.cull, &self.scene_group, pages);
        }
        let Some(layer) = self.layer() else { return };
        let tiles = compute.zip(self.tiler());
        self.tiler().inspect(|tiler| tiler.start_frame(encoder));
        for (index, page) in pages.iter().enumerate() {
            let survivors = self.survivors(index);
            if let Some((compute, tiler)) = tiles {
                tiler.encode(encoder, clock, &compute.tiles, &self.scene_group, page, survivors);
            }
            let load = if index == 0 { layer::blank(self.blending) } else { wgpu::LoadOp::Load };
            let mut pass = clock.render_pass(encoder, Pass::Quads, &layer.view, load);
            pass.set_viewport(0.0, 0.0, self.size_px.x as f32, self.size_px.y as f32, 0.0, 1.0);
            // The front page's tiles stay where they are, and are shown together with the layer.
            if let Some(tiler) = self.tiler().filter(|_| index + 1 < pages.len()) {
                let merge = self.programs.layer.merge.get(self.blending);
                layer::cover(&mut pass, merge, &tiler.layer.group);
            }
            pass.set_pipeline(self.quads().into_layer.get(self.blending));
            pass.set_bind_group(0, &self.scene_group, &[]);
            quads::draw(&mut pass, page, survivors, self.tiler().map(Tiler::orders));
        }
        self.tiler().inspect(|tiler| tiler.end_frame(device, encoder));
    }

    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>, pages: &[Page]) {
        let show = &self.programs.layer;
        if let Some(tiler) = self.tiler() {
            layer::cover(pass, &show.show_with_tiles, &tiler.both_layers);
        } else if let Some(layer) = self.layer() {
            layer::cover(pass, &show.show, &layer.group);
        } else if let Some(direct) = &self.quads().into_host {
            pass.set_pipeline(direct);
            pass.set_bind_group(0, &self.scene_group, &[]);
            for (index, page) in pages.iter().enumerate() {
                quads::draw(pass, page, self.survivors(index), None);
            }
        }
    }

    pub fn describe(&self, stats: &mut DrawStats) {
        if self.plan.cull.is_some() {
            stats.drawn = self.culler.survivor_count().unwrap_or(stats.circles);
            stats.cull_rounds = self.culler.round_count();
        }
        stats.tiled = self.tiler().is_some();
        stats.tiles_overflowed = self.tiler().is_some_and(Tiler::overflowed);
    }

    fn layer(&self) -> Option<&Layer> {
        self.layer.as_ref().filter(|_| self.plan.painter != Painter::Direct)
    }

    fn tiler(&self) -> Option<&Tiler> {
        self.tiler.as_ref().filter(|_| matches!(self.plan.painter, Painter::Tiles { .. }))
    }

    fn survivors(&self, page: usize) -> Option<&Survivors> {
        self.culler.survivors.get(page).filter(|_| self.plan.cull.is_some())
    }

    fn quads(&self) -> &Quads {
        match &self.programs.compute {
            Some(compute) if self.plan.cull.is_some() => &compute.shown_ball,
            _ => &self.programs.every_ball,
        }
    }
}
