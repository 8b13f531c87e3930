//! The runner with no display.

use super::canvas::list::Layer;
use super::controls::ControlState;
use super::frame::{self, Painters};
use super::{App, Event, Options, Phases, Shell, WithControls, physical};
use crate::Picture;
use crate::render::DrawStats;
use crate::target::{Gpu, GpuError, Offscreen};
use glam::UVec2;
use web_time::Instant;

/// Drives an [`App`] offscreen, for pictures, films and benchmarks. The HUD starts off.
///
/// The app is wrapped in [`WithControls`], unless the runner is made [`bare`](Self::bare).
pub struct Headless {
    /// The shell that the app sees.
    pub shell: Shell,
    painters: Painters,
    target: Offscreen,
    controls: Option<ControlState>,
    ticks: u64,
    last_frame: Option<Instant>,
}

impl Headless {
    /// Opens the adapter that `options` names.
    pub fn new(options: &Options) -> Result<Self, GpuError> {
        Self::on(Gpu::new(&options.adapter)?, options)
    }

    /// Uses a device that is already open.
    pub fn on(gpu: Gpu, options: &Options) -> Result<Self, GpuError> {
        let scale_factor = options.scale_factor.unwrap_or(1.0);
        let size_px = physical(options.size, scale_factor);
        Ok(Self {
            target: Offscreen::new(&gpu, size_px)?,
            painters: Painters::new(gpu, Offscreen::FORMAT, options)?,
            shell: Shell::new(size_px, scale_factor, options.language, false),
            controls: Some(ControlState::default()),
            ticks: 0,
            last_frame: None,
        })
    }

    /// The same runner, with no keys or HUD of its own.
    pub fn bare(self) -> Self {
        Self { controls: None, ..self }
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.painters.gpu
    }

    /// Gives the app an event, as a window would.
    pub fn send(&mut self, app: &mut dyn App, event: Event) {
        #[cfg(feature = "widgets")]
        if let Some(widgets) = &mut self.shell.widgets {
            widgets.imitate(event, &self.shell.input);
        }
        self.wrapped(app, |runner, app| runner.shell.deliver(app, event));
    }

    /// Changes the picture's logical size. To tell an app, [`send`](Self::send) it [`Event::Resized`].
    pub fn resize(&mut self, size: UVec2) -> Result<(), GpuError> {
        let size_px = physical(size, self.shell.scale_factor);
        self.target = Offscreen::new(self.gpu(), size_px)?;
        self.shell.size_px = size_px;
        Ok(())
    }

    /// Shows the app `progress` of the way from each tick but one to the last, as a window does.
    /// At 1, the default, frames show their exact tick.
    pub fn blend_ticks(&mut self, progress: f32) {
        self.shell.progress = progress.clamp(0.0, 1.0);
    }

    /// Advances the app.
    pub fn tick(&mut self, app: &mut dyn App, ticks: u32) {
        frame::tick(app, &mut self.shell, ticks);
        self.ticks += u64::from(ticks);
    }

    /// Advances the app to the tick that frame `frame` of a film at `fps` shows. Frame 0 shows the
    /// app as it was before any tick.
    pub fn seek(&mut self, app: &mut dyn App, frame: usize, fps: f64) {
        let tick = (frame as f64 * f64::from(app.tick_rate()) / fps).round() as u64;
        self.tick(app, tick.saturating_sub(self.ticks).try_into().unwrap_or(u32::MAX));
    }

    /// Draws and submits a frame, and counts it toward the HUD's frame rate. Call
    /// [`Gpu::wait`] between frames: nothing else keeps them from piling up.
    pub fn draw(&mut self, app: &mut dyn App) -> Result<(), GpuError> {
        let now = Instant::now();
        if let Some(last) = self.last_frame.replace(now) {
            self.shell.timings.count_frame(now - last);
        }
        self.frame(app)
    }

    /// The latest frame.
    pub fn read(&self) -> Result<Picture, GpuError> {
        self.target.read(self.gpu())
    }

    /// Draws a frame and reads it. The HUD shows no frame rate, so the same state always gives the
    /// same picture.
    pub fn picture(&mut self, app: &mut dyn App) -> Result<Picture, GpuError> {
        self.shell.timings.fps = None;
        self.frame(app)?;
        self.read()
    }

    /// How long the parts of the latest frame took.
    pub fn phases(&self) -> Phases {
        self.shell.timings.phases.with_passes(self.painters.clock.latest())
    }

    /// What the latest frame's circles cost.
    pub fn stats(&self) -> DrawStats {
        self.painters.circles.stats()
    }

    /// How many batches the latest frame was painted in.
    #[doc(hidden)]
    pub fn batch_count(&self) -> usize {
        [Layer::Below, Layer::Main, Layer::Hud]
            .map(|it| self.painters.list.draws(it).len())
            .iter()
            .sum()
    }

    fn frame(&mut self, app: &mut dyn App) -> Result<(), GpuError> {
        self.wrapped(app, |Self { painters, shell, target, .. }, app| {
            painters.frame(app, shell, |painters, encoder| painters.paint(encoder, target.view()))
        })
    }

    /// Calls `act` with the app inside this runner's controls, if it has any.
    fn wrapped<R>(
        &mut self,
        app: &mut dyn App,
        act: impl FnOnce(&mut Self, &mut dyn App) -> R,
    ) -> R {
        let Some(state) = self.controls else { return act(self, app) };
        let mut wrapped = WithControls { app, state };
        let result = act(self, &mut wrapped);
        self.controls = Some(wrapped.state);
        result
    }
}
