//! The circle renderer: take in the update, choose a plan, and have a painter carry it out.

use super::cpu::CpuPainter;
use super::crowd::{Crowd, Sample};
use super::cull::Culler;
use super::gather::Gatherer;
use super::gpu_painter::GpuPainter;
use super::layer::Compositor;
use super::pass_clock::PassClock;
use super::pipeline::PassFormat;
use super::plan::{Allowed, Conditions, Method, Plan, Rasteriser};
use super::programs::Programs;
use super::store::Store;
use super::style::SceneUniform;
use super::{Circles, GpuCircles, RenderError, Style, Update, View};
use crate::error_scope::{Caught, ErrorScope};
use std::collections::VecDeque;
use std::sync::Arc;
use std::task::Poll;

/// What the latest frame cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawStats {
    /// The circles that were given.
    pub circles: usize,
    /// Those that were painted. After culling, this is of the latest frame that the GPU has finished.
    pub drawn: usize,
    /// The rounds of culling, or 0 for none.
    pub cull_rounds: usize,
    /// Whether the compute pass was chosen over quads.
    pub tiled: bool,
    /// Whether quads had to stand in for that pass, in the latest frame that the GPU has finished.
    pub tiles_overflowed: bool,
    /// Whether the CPU's threads dropped the hidden circles and painted the rest.
    pub on_cpu: bool,
    /// The bytes of circle data sent.
    pub uploaded_bytes: usize,
}

/// Draws any number of circles into a host's pass, at a cost that follows what shows.
///
/// It holds one set of circles for one view. For more sets, make a [`sibling`](Self::sibling).
pub struct CircleRenderer {
    programs: Arc<Programs>,
    method: Method,
    clock: PassClock,
    store: Store,
    sample: Sample,
    /// Present while the circles come from the caller's buffers.
    gatherer: Option<Gatherer>,
    compositor: Compositor,
    gpu_painter: GpuPainter,
    cpu_painter: CpuPainter,
    /// What `render` will finish.
    prepared: Option<Prepared>,
    uploaded_bytes: usize,
    /// Errors of earlier frames that a browser has yet to report.
    unanswered: VecDeque<Caught>,
}

#[derive(Clone, Copy)]
struct Prepared {
    plan: Plan,
    scene: SceneUniform,
    method: Method,
    circles: usize,
    /// That of the circles, if they came with one.
    stamp: Option<u64>,
    /// Whether the picture is all that is left of the circles.
    sieved: bool,
}

/// The arguments of one call of `prepare`.
#[derive(Clone, Copy)]
struct Request<'a> {
    device: &'a wgpu::Device,
    queue: &'a wgpu::Queue,
    view: &'a View,
    style: &'a Style,
}

/// Whether a frame has passes to record.
#[derive(PartialEq)]
enum Work {
    None,
    Paint,
}

impl CircleRenderer {
    /// Builds every pipeline now, so that no later frame has to.
    pub fn new(
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        format: impl Into<PassFormat>,
    ) -> Self {
        let software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Self::tuned(adapter, device, format.into(), software)
    }

    /// Plans for software or for hardware, whichever the adapter really is. Tests use this.
    #[doc(hidden)]
    pub fn tuned(
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        format: PassFormat,
        software: bool,
    ) -> Self {
        let rasteriser = if software { Rasteriser::Software } else { Rasteriser::Hardware };
        Self::with_programs(device, Arc::new(Programs::new(adapter, device, format, rasteriser)))
    }

    /// A renderer for another set of circles. It shares this one's pipelines, so it is cheap to
    /// make, and starts with its [`Method`].
    pub fn sibling(&self, device: &wgpu::Device) -> Self {
        let sibling = Self::with_programs(device, Arc::clone(&self.programs));
        Self { method: self.method, clock: self.clock.clone(), ..sibling }
    }

    fn with_programs(device: &wgpu::Device, programs: Arc<Programs>) -> Self {
        Self {
            method: Method::default(),
            clock: PassClock::default(),
            store: Store::new(device, &programs),
            sample: Sample::default(),
            gatherer: None,
            compositor: Compositor::new(device, &programs.layer),
            gpu_painter: GpuPainter::new(device, Arc::clone(&programs)),
            cpu_painter: CpuPainter::default(),
            prepared: None,
            uploaded_bytes: 0,
            unanswered: VecDeque::new(),
            programs,
        }
    }

    /// Limits the ways in which frames may be drawn.
    pub fn set_method(&mut self, method: Method) {
        self.method = method;
    }

    /// Has this renderer's passes timed, and those of its later siblings.
    #[cfg(feature = "text")]
    pub(crate) fn set_clock(&mut self, clock: PassClock) {
        self.clock = clock;
    }

    /// Whether [`Update::InView`] can save work: on software drivers, and on devices with no
    /// compute shaders. Elsewhere it acts as [`Update::Replaced`].
    pub fn sieves(&self) -> bool {
        self.keeps_in_memory()
            || (self.programs.compute.is_none() && self.method == Method::Fastest)
    }

    /// Whether circles are kept where the CPU can paint them.
    pub(crate) fn keeps_in_memory(&self) -> bool {
        self.programs.rasteriser == Rasteriser::Software && self.method == Method::Fastest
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
        let request = Request { device, queue, view, style };
        // All allocation comes before any recording, so a failure cannot spoil the host's encoder.
        let scope = ErrorScope::open(device);
        let work = self.allocate(request, update);
        self.unanswered.push_back(scope.close());
        let count = update.count().unwrap_or(self.store.len());
        let work = self.reported_errors(count).and(work).inspect_err(|_| self.release())?;

        self.store.pages.send(encoder);
        if let Some((gatherer, compute)) =
            self.gatherer.as_mut().zip(self.programs.compute.as_ref())
        {
            gatherer.encode(device, encoder, &self.clock, &compute.gather);
        }
        match self.prepared.filter(|_| work == Work::Paint).map(|prepared| prepared.plan) {
            Some(Plan::Gpu(_)) => {
                self.gpu_painter.encode(device, encoder, &self.clock, &self.store.pages.list);
            }
            Some(Plan::Cpu) => self.cpu_painter.send(encoder),
            None => {}
        }
        request.check_size()
    }

    /// Lays the prepared circles over what `pass` holds, across its viewport.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        match self.prepared.map(|prepared| prepared.plan) {
            Some(Plan::Gpu(_)) => self.gpu_painter.render(pass, &self.store.pages.list),
            Some(Plan::Cpu) => self.cpu_painter.render(pass, &self.programs.layer),
            None => {}
        }
    }

    /// What the latest frame cost.
    pub fn stats(&self) -> DrawStats {
        let circles = self.prepared.map_or(self.store.len(), |prepared| prepared.circles);
        let uploaded_bytes = self.uploaded_bytes;
        let mut stats =
            DrawStats { circles, drawn: circles, uploaded_bytes, ..DrawStats::default() };
        match self.prepared.map(|prepared| prepared.plan) {
            Some(Plan::Gpu(_)) => self.gpu_painter.describe(&mut stats),
            Some(Plan::Cpu) => self.cpu_painter.describe(&mut stats),
            None => {}
        }
        stats
    }

    /// Does all of a frame's work that is not recording.
    fn allocate(&mut self, request: Request, update: Update) -> Result<Work, RenderError> {
        let Request { device, queue, view, style } = request;
        let earlier = self.prepared.take();
        self.uploaded_bytes = 0;
        let stamp = if let Update::InView(circles) = update { circles.stamp } else { None };
        let is_painted = |circles: &Circles| {
            let scene = SceneUniform::new(view, style, circles.origin);
            stamp.is_some() && earlier.is_some_and(|it| (it.stamp, it.scene) == (stamp, scene))
        };
        let kept = match update {
            Update::Unchanged => earlier,
            Update::InView(circles) if is_painted(&circles) => earlier,
            Update::Progressed(progress) => {
                self.store.set_progress(progress);
                earlier.filter(|earlier| earlier.sieved)
            }
            Update::InView(circles) if self.sieve(request, &circles)? => return Ok(Work::Paint),
            Update::Moved(circles) => self.take(request, &circles, true).map(|()| None)?,
            Update::Replaced(circles) | Update::InView(circles) => {
                self.take(request, &circles, false).map(|()| None)?
            }
            Update::Buffers(circles) => self.gather(request, &circles).map(|()| None)?,
        };
        self.compositor.set(queue, view, style.blending);
        let mut scene = SceneUniform::new(view, style, self.store.origin);
        self.store.blend_in(&mut scene);
        let serves = |it: &Prepared| it.sieved || (it.scene, it.method) == (scene, self.method);
        self.prepared = kept.filter(serves);
        let circles = self.store.len();
        if self.prepared.is_some() || !request.is_drawable() || circles == 0 {
            return Ok(Work::None);
        }

        let in_memory = self.store.in_memory();
        let conditions = self.conditions(device, &scene, circles, in_memory.is_some());
        let crowd = self.crowd(&scene);
        let plan = match &crowd {
            Some(crowd) => Plan::choose(circles, crowd, conditions),
            None => Plan::for_unseen(conditions),
        };
        if let Plan::Gpu(plan) = plan {
            self.store.fill_pages(device, queue, &self.programs)?;
            let pages = &self.store.pages.list;
            self.gpu_painter.prepare((device, queue), &self.compositor, pages, &scene, plan);
        } else if let Some((circles, crowd)) = in_memory.zip(crowd) {
            self.cpu_painter.paint((device, queue), &self.compositor, &circles, &scene, &crowd)?;
        }
        self.prepared =
            Some(Prepared { plan, scene, method: self.method, circles, stamp, sieved: false });
        Ok(Work::Paint)
    }

    /// Paints the circles from where they lie, and keeps none, if the plan for them is the CPU.
    fn sieve(&mut self, request: Request, circles: &Circles) -> Result<bool, RenderError> {
        let Request { device, queue, view, style } = request;
        if !self.sieves() || !request.is_drawable() || circles.is_empty() {
            return Ok(false);
        }
        let (scene, count) = (SceneUniform::new(view, style, circles.origin), circles.len());
        self.sample.take(circles);
        let crowd = self.sample.measure(&scene);
        let plan = Plan::choose(count, &crowd, self.conditions(device, &scene, count, true));
        if plan != Plan::Cpu {
            return Ok(false);
        }
        self.store.clear();
        self.gatherer = None;
        self.compositor.set(queue, view, style.blending);
        self.cpu_painter.paint((device, queue), &self.compositor, circles, &scene, &crowd)?;
        self.prepared = Some(Prepared {
            plan,
            scene,
            method: self.method,
            circles: count,
            stamp: circles.stamp,
            sieved: true,
        });
        Ok(true)
    }

    fn take(
        &mut self,
        request: Request,
        circles: &Circles,
        only_moved: bool,
    ) -> Result<(), RenderError> {
        let (gpu, in_memory) = ((request.device, request.queue), self.keeps_in_memory());
        self.uploaded_bytes =
            self.store.take(gpu, &self.programs, circles, only_moved, in_memory)?;
        self.sample.take(circles);
        self.gatherer = None;
        Ok(())
    }

    fn gather(&mut self, request: Request, circles: &GpuCircles) -> Result<(), RenderError> {
        let Request { device, queue, .. } = request;
        let compute = self.programs.compute.as_ref().ok_or(RenderError::NoCompute)?;
        circles.check()?;
        self.store.leave_memory();
        self.store.origin = circles.origin;
        self.store.pages.resize(device, queue, &self.programs, circles.count);
        let gatherer = self.gatherer.get_or_insert_with(|| Gatherer::new(device));
        gatherer.prepare((device, queue), &compute.gather, circles, &self.store.pages.list);
        Ok(())
    }

    /// `None` until the first sample of the caller's buffers has come back.
    fn crowd(&self, scene: &SceneUniform) -> Option<Crowd> {
        match &self.gatherer {
            Some(gatherer) => Some(gatherer.sample(self.store.len())?.measure(scene)),
            None => Some(self.sample.measure(scene)),
        }
    }

    fn conditions(
        &self,
        device: &wgpu::Device,
        scene: &SceneUniform,
        count: usize,
        cpu_can_read: bool,
    ) -> Conditions {
        let fits = Culler::can_handle(
            &device.limits(),
            scene.size_px(),
            self.store.pages.needed_for(count),
        );
        let cull = self.method != Method::Plain && self.programs.compute.is_some() && fits;
        let has_float_layer = self.programs.layer.format != wgpu::TextureFormat::Rgba8Unorm;
        let allowed = Allowed {
            cull,
            tiles: cull && self.method == Method::Fastest && has_float_layer,
            direct: self.programs.every_ball.into_host.is_some(),
            cpu: cpu_can_read && self.sieves(),
        };
        let (rasteriser, pixels) = (self.programs.rasteriser, scene.target_px.element_product());
        Conditions {
            allowed,
            rasteriser,
            blending: scene.blending(),
            pixels,
            page_len: self.store.pages.page_len,
        }
    }

    /// The first error that the device has reported: of this frame, or in a browser of an earlier one.
    fn reported_errors(&mut self, circles: usize) -> Result<(), RenderError> {
        while let Some(Poll::Ready(answer)) = self.unanswered.front_mut().map(Caught::ask) {
            self.unanswered.pop_front();
            let Some(error) = answer else { continue };
            self.unanswered.clear();
            return Err(match error {
                wgpu::Error::OutOfMemory { .. } => RenderError::OutOfMemory(circles),
                refusal => RenderError::Refused(refusal.to_string()),
            });
        }
        Ok(())
    }

    /// Frees all that grows with the circles or the view, as any of it may be invalid.
    fn release(&mut self) {
        self.store.clear();
        self.gpu_painter.release();
        (self.prepared, self.gatherer, self.cpu_painter) = (None, None, CpuPainter::default());
    }
}

impl Request<'_> {
    fn check_size(&self) -> Result<(), RenderError> {
        let (size, limit) = (self.view.size_px, self.device.limits().max_texture_dimension_2d);
        if size.max_element() > limit { Err(RenderError::TooLarge { size, limit }) } else { Ok(()) }
    }

    fn is_drawable(&self) -> bool {
        self.check_size().is_ok() && self.view.size_px.min_element() > 0
    }
}
