//! The circle renderer: upload, choose a plan, cull, paint.

use super::crowd::Sample;
use super::cull::{Culler, Survivors};
use super::layer::{self, Compositor, Layer};
use super::pages::Pages;
use super::pipeline::{self, CachedBuffer, Indirect, PassFormat};
use super::plan::{Means, Method, Painter, Plan};
use super::quads::{self, Quads};
use super::style::SceneUniform;
use super::tiles::Tiler;
use super::{RenderError, Style, Update, View};
use crate::error_scope::{Caught, ErrorScope};
use glam::{DVec2, UVec2};
use std::collections::VecDeque;
use std::task::Poll;

/// What the latest frame cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawStats {
    /// The circles on the GPU.
    pub circles: usize,
    /// Those that were painted. After culling, this is of the latest frame that the GPU has finished.
    pub drawn: usize,
    /// The rounds of culling, or 0 for none.
    pub cull_rounds: usize,
    /// Whether the compute pass for tiny circles was chosen over quads.
    pub tiled: bool,
    /// The bytes of circle data sent.
    pub uploaded_bytes: usize,
}

/// Draws any number of circles into a host's pass, at a cost that follows what shows.
///
/// It holds one set of circles for one view. Use several renderers for several.
pub struct CircleRenderer {
    scene: CachedBuffer,
    scene_layout: wgpu::BindGroupLayout,
    scene_group: wgpu::BindGroup,
    pages: Pages,
    sample: Sample,
    origin: DVec2,
    /// Absent for an sRGB host, whose blending is not in gamma space.
    direct: Option<Quads>,
    layered: Quads,
    layer_format: wgpu::TextureFormat,
    layer: Option<Layer>,
    compositor: Compositor,
    culler: Option<Culler>,
    tiler: Option<Tiler>,
    software: bool,
    method: Method,
    /// The plan that `render` finishes, and what it was made for.
    prepared: Option<Prepared>,
    uploaded_bytes: usize,
    /// Errors of earlier frames that a browser has yet to report.
    unanswered: VecDeque<Caught>,
}

#[derive(Clone, Copy)]
struct Prepared {
    plan: Plan,
    scene: SceneUniform,
}

impl CircleRenderer {
    /// Builds every pipeline now, so that no later frame has to.
    pub fn new(
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        format: impl Into<PassFormat>,
    ) -> Self {
        use wgpu::{DownlevelFlags as Flags, ShaderStages};
        let (format, limits) = (format.into(), device.limits());
        let needed = Flags::COMPUTE_SHADERS | Flags::VERTEX_STORAGE | Flags::INDIRECT_EXECUTION;
        let computes = adapter.get_downlevel_capabilities().flags.contains(needed)
            && limits.max_storage_buffers_per_shader_stage >= 8
            && limits.max_compute_invocations_per_workgroup >= pipeline::GROUP_SIZE;

        let stages = if computes { ShaderStages::COMPUTE } else { ShaderStages::NONE };
        let scene_layout = pipeline::group_layout(
            device,
            stages | ShaderStages::VERTEX_FRAGMENT,
            &[pipeline::UNIFORM],
        );
        let scene = CachedBuffer::uniform::<SceneUniform>(device);
        let pages = Pages::new(device, computes);
        let layer_format = layer::blending_format(adapter, device);
        let culler = pages.layout.as_ref().map(|balls| Culler::new(device, &scene_layout, balls));
        let tiler = pages
            .layout
            .as_ref()
            .zip(culler.as_ref())
            .map(|(balls, culler)| Tiler::new(device, &scene_layout, balls, culler));
        let module = &pipeline::shader(device, "quads", quads::SOURCE);
        let parts =
            quads::Parts { module, scene: &scene_layout, pages: &pages, culler: culler.as_ref() };
        Self {
            scene_group: pipeline::group(device, &scene_layout, [scene.buffer.as_entire_binding()]),
            direct: (!format.color.is_srgb()).then(|| Quads::new(device, &parts, format)),
            layered: Quads::new(device, &parts, layer_format.into()),
            scene,
            pages,
            sample: Sample::default(),
            origin: DVec2::ZERO,
            layer_format,
            layer: None,
            compositor: Compositor::new(device, format, layer_format.into()),
            culler,
            tiler,
            software: adapter.get_info().device_type == wgpu::DeviceType::Cpu,
            method: Method::default(),
            prepared: None,
            uploaded_bytes: 0,
            unanswered: VecDeque::new(),
            scene_layout,
        }
    }

    /// A renderer for another set of circles. It shares this one's pipelines, so it is cheap to
    /// make, and starts with its [`Method`].
    pub fn sibling(&self, device: &wgpu::Device) -> Self {
        let scene = CachedBuffer::uniform::<SceneUniform>(device);
        let binding = scene.buffer.as_entire_binding();
        let tools = self.tiler.as_ref().zip(self.culler.as_ref());
        Self {
            scene_group: pipeline::group(device, &self.scene_layout, [binding]),
            scene_layout: self.scene_layout.clone(),
            scene,
            pages: self.pages.sibling(),
            sample: Sample::default(),
            origin: DVec2::ZERO,
            direct: self.direct.clone(),
            layered: self.layered.clone(),
            layer_format: self.layer_format,
            layer: None,
            compositor: self.compositor.sibling(device),
            culler: self.culler.as_ref().map(|culler| culler.sibling(device)),
            tiler: tools.map(|(tiler, culler)| tiler.sibling(device, culler)),
            software: self.software,
            method: self.method,
            prepared: None,
            uploaded_bytes: 0,
            unanswered: VecDeque::new(),
        }
    }

    /// Limits the ways in which frames may be drawn.
    pub fn set_method(&mut self, method: Method) {
        if self.method != method {
            (self.method, self.prepared) = (method, None);
        }
    }

    /// Sends what changed and records the offscreen passes into `encoder`, which must be submitted
    /// before the next call. If neither circles, view nor style changed, it records nothing.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        style: &Style,
        update: Update,
    ) -> Result<(), RenderError> {
        let earlier = self.prepared.take().filter(|_| matches!(update, Update::Unchanged));
        let limit = device.limits().max_texture_dimension_2d;
        let fits = view.size_px.max_element() <= limit;

        // All allocation comes before any recording, so a failure cannot spoil the host's encoder.
        let scope = ErrorScope::open(device);
        let staged = self.stage(device, update);
        let scene = SceneUniform::new(view, style, self.origin);
        let reused = earlier.filter(|earlier| earlier.scene == scene).map(|earlier| earlier.plan);
        let drawable =
            staged.is_ok() && fits && view.size_px.min_element() > 0 && self.pages.len() > 0;
        let plan = drawable.then(|| reused.unwrap_or_else(|| self.choose(device, &scene)));
        if let Some(plan) = plan {
            self.allocate(device, queue, view, plan);
        }
        self.unanswered.push_back(scope.close());
        self.reported_errors().and(staged).inspect_err(|_| self.release())?;

        self.uploaded_bytes = self.pages.send(encoder);
        self.prepared = plan.map(|plan| Prepared { plan, scene });
        if let (Some(plan), None) = (plan, reused) {
            self.scene.set(queue, &[scene]);
            self.encode(device, queue, encoder, view.size_px, plan);
        }
        if fits { Ok(()) } else { Err(RenderError::TooLarge { size: view.size_px, limit }) }
    }

    /// Lays the prepared circles over what `pass` holds, across its viewport.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(Prepared { plan, .. }) = self.prepared else { return };
        if let (Painter::Direct, Some(quads)) = (plan.painter, &self.direct) {
            return self.draw_quads(pass, quads, None);
        }
        let tiler = self.tiler_of(plan);
        if let Some(tiler) = tiler {
            tiler.show(pass, &self.compositor);
        }
        if let Some(layer) = &self.layer {
            self.compositor.show(pass, layer, tiler.map(Tiler::show_quads));
        }
    }

    /// What the latest frame cost.
    pub fn stats(&self) -> DrawStats {
        let plan = self.prepared.map(|prepared| prepared.plan).unwrap_or_default();
        let (circles, culler) =
            (self.pages.len(), self.culler.as_ref().filter(|_| plan.cull.is_some()));
        DrawStats {
            circles,
            drawn: culler.and_then(Culler::survivor_count).unwrap_or(circles),
            cull_rounds: culler.map_or(0, Culler::round_count),
            tiled: self.tiler_of(plan).is_some(),
            uploaded_bytes: self.uploaded_bytes,
        }
    }

    fn stage(&mut self, device: &wgpu::Device, update: Update) -> Result<(), RenderError> {
        let (Update::Moved(circles) | Update::Replaced(circles)) = update else { return Ok(()) };
        self.pages.stage(device, &circles, matches!(update, Update::Moved(_)))?;
        self.sample.take(&circles);
        self.origin = circles.origin;
        if let Some(culler) = &mut self.culler {
            culler.forget_stale(&self.pages.list);
        }
        Ok(())
    }

    /// The first error that the device has reported: of this frame, or in a browser of an earlier one.
    fn reported_errors(&mut self) -> Result<(), RenderError> {
        while let Some(Poll::Ready(answer)) = self.unanswered.front_mut().map(Caught::ask) {
            self.unanswered.pop_front();
            let Some(error) = answer else { continue };
            self.unanswered.clear();
            return Err(match error {
                wgpu::Error::OutOfMemory { .. } => RenderError::OutOfMemory(self.pages.len()),
                refusal => RenderError::Refused(refusal.to_string()),
            });
        }
        Ok(())
    }

    /// Frees all that grows with the circles or the view, as any of it may be invalid.
    fn release(&mut self) {
        self.pages.clear();
        self.layer = None;
        self.culler.iter_mut().for_each(Culler::release);
        self.tiler.iter_mut().for_each(Tiler::release);
    }

    fn choose(&self, device: &wgpu::Device, scene: &SceneUniform) -> Plan {
        let fits = Culler::can_handle(&device.limits(), scene.target_px.as_uvec2(), &self.pages);
        let cull = self.method != Method::Plain && self.culler.is_some() && fits;
        let means = Means {
            cull,
            tiles: cull
                && self.method == Method::Fastest
                && self.tiler.is_some()
                && self.pages.list.len() == 1,
            // Past 8K the layer would take more than half a gigabyte.
            layer: scene.target_px.element_product() <= 7680.0 * 4320.0,
            direct: self.direct.is_some(),
            software: self.software,
            pixels: scene.target_px.element_product(),
        };
        Plan::choose(self.pages.len(), &self.sample.measure(scene), means)
    }

    fn allocate(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, view: &View, plan: Plan) {
        if let Some((culler, schedule)) = self.culler.as_mut().zip(plan.cull) {
            culler.prepare(device, queue, view.size_px, &self.pages.list, schedule);
        }
        if plan.painter != Painter::Direct {
            self.compositor.set_view(queue, view);
            self.compositor.fit(
                device,
                &mut self.layer,
                view.size_px,
                self.layer_format,
                wgpu::TextureUsages::empty(),
            );
        }
        if let (Some(tiler), Painter::Tiles { entries }) = (&mut self.tiler, plan.painter) {
            tiler.allocate(device, &self.compositor, view.size_px, entries);
        }
    }

    fn encode(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        size_px: UVec2,
        plan: Plan,
    ) {
        let culler = self.culler.as_ref().filter(|_| plan.cull.is_some());
        if let Some((culler, schedule)) = culler.zip(plan.cull) {
            culler.encode(device, encoder, &self.scene_group, &self.pages.list, schedule);
        }
        if let (Some(tiler), Painter::Tiles { .. }) = (&mut self.tiler, plan.painter) {
            let survivors = culler.map(|culler| &culler.survivors[0]);
            tiler.encode(queue, encoder, &self.scene_group, &self.pages.list[0], survivors);
        }
        if let Some(layer) = self.layer.as_ref().filter(|_| plan.painter != Painter::Direct) {
            let tiler = self.tiler_of(plan);
            let load = if tiler.is_some() { wgpu::LoadOp::Load } else { layer::CLEAR };
            let mut pass = pipeline::begin_pass(encoder, &layer.view, load);
            pass.set_viewport(0.0, 0.0, size_px.x as f32, size_px.y as f32, 0.0, 1.0);
            if let Some(tiler) = tiler {
                tiler.clear_for_quads(&mut pass, &self.compositor);
            }
            self.draw_quads(&mut pass, &self.layered, tiler.map(Tiler::draw_quads));
        }
    }

    fn tiler_of(&self, plan: Plan) -> Option<&Tiler> {
        self.tiler.as_ref().filter(|_| matches!(plan.painter, Painter::Tiles { .. }))
    }

    fn survivors(&self, page: usize) -> Option<&Survivors> {
        self.prepared?.plan.cull?;
        self.culler.as_ref()?.survivors.get(page)
    }

    fn draw_quads(&self, pass: &mut wgpu::RenderPass<'_>, quads: &Quads, order: Option<Indirect>) {
        pass.set_bind_group(0, &self.scene_group, &[]);
        for (index, page) in self.pages.list.iter().enumerate() {
            quads.draw(pass, page, self.survivors(index), order);
        }
    }
}
