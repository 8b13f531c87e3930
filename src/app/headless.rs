//! The shell with no display.

use super::frame::{self, Painters};
use super::{App, Event, Options, Phases, Shell, physical};
use crate::Picture;
use crate::render::DrawStats;
use crate::target::{Gpu, GpuError, Offscreen};
use glam::UVec2;
use std::time::Instant;

/// Drives an [`App`] offscreen, for pictures, films and benchmarks. The HUD starts off.
pub struct Headless {
    /// The shell that the app sees.
    pub shell: Shell,
    painters: Painters,
    target: Offscreen,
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
            ticks: 0,
            last_frame: None,
        })
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.painters.gpu
    }

    /// Gives the app an event, as a window would.
    pub fn send(&mut self, app: &mut dyn App, event: Event) {
        self.shell.dispatch(app, event);
    }

    /// Changes the picture's logical size. To tell an app, [`send`](Self::send) it [`Event::Resized`].
    pub fn resize(&mut self, size: UVec2) -> Result<(), GpuError> {
        let size_px = physical(size, self.shell.scale_factor);
        self.target = Offscreen::new(self.gpu(), size_px)?;
        self.shell.size_px = size_px;
        Ok(())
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
        self.painters.frame(app, &mut self.shell, self.target.view())
    }

    /// The latest frame.
    pub fn read(&self) -> Result<Picture, GpuError> {
        self.target.read(self.gpu())
    }

    /// Draws a frame and reads it. The HUD shows no frame rate, so the same state always gives the
    /// same picture.
    pub fn picture(&mut self, app: &mut dyn App) -> Result<Picture, GpuError> {
        self.shell.timings.fps = None;
        self.painters.frame(app, &mut self.shell, self.target.view())?;
        self.read()
    }

    /// How long the parts of the latest frame took.
    pub fn phases(&self) -> Phases {
        let gpu = self.painters.timer.as_ref().and_then(|timer| timer.latest());
        Phases { gpu, ..self.shell.timings.phases }
    }

    /// What the latest frame's circles cost.
    pub fn stats(&self) -> DrawStats {
        self.painters.circles.stats()
    }
}
