//! An open window: its events, its frames, and when to draw the next.

use super::WindowError;
use super::capture::Capture;
use super::translate::Translator;
use crate::app::clock::{Clock, MOST_TICKS_A_FRAME};
use crate::app::frame::{self, Painters};
use crate::app::{App, Event, Options, Shell, physical};
use crate::target::GpuError;
use crate::target::surface::{self, Surface};
use glam::UVec2;
use std::sync::Arc;
use std::task::Waker;
use std::time::Duration;
use web_time::Instant;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ControlFlow, OwnedDisplayHandle};
use winit::window::{Fullscreen, Window};

/// Not every system tells a minimised window that it is back, so it looks this often.
const HIDDEN_POLL: Duration = Duration::from_millis(200);
/// Wayland never says that a window is hidden. It only stops granting frames, for longer than this.
const STARVED: Duration = Duration::from_millis(100);
/// How often a hidden window ticks, and a picture that is being saved is looked after.
const BACKGROUND_BEAT: Duration = Duration::from_millis(16);
/// A stall is dropped while hidden too, but not the wait that showed the window to be hidden.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);

pub(super) struct Live {
    // Dropped in this order: the surface needs its device and its window to the last.
    surface: Surface,
    capture: Capture,
    painters: Painters,
    #[cfg(feature = "widgets")]
    widget_link: crate::app::widgets::WindowLink,
    pub window: Arc<Window>,
    pub shell: Shell,
    options: Options,
    clock: Clock,
    translator: Translator,
    /// When the clock was last read, if time has been running since.
    last_reading: Option<Instant>,
    last_frame_end: Instant,
    /// Whether the picture is out of date even though time stands still.
    dirty: bool,
    scale_changed: bool,
    occluded: bool,
    focused: bool,
}

pub(super) fn window_size(size: UVec2, forced_scale: Option<f32>) -> Size {
    match forced_scale {
        Some(scale) => LogicalSize::new(size.x, size.y).to_physical::<u32>(scale.into()).into(),
        None => LogicalSize::new(size.x, size.y).into(),
    }
}

impl Live {
    pub async fn open(
        window: Arc<Window>,
        display: OwnedDisplayHandle,
        options: Options,
        waker: Waker,
    ) -> Result<Self, GpuError> {
        let gpu = surface::request_gpu(&options.adapter, display, &window).await?;
        let surface = Surface::new(&gpu, Arc::clone(&window), options.vsync)?;
        let scale = options.scale_factor.unwrap_or(1.0);
        let mut shell = Shell::new(physical(options.size, scale), scale, options.language, true);
        shell.waker = waker;
        Ok(Self {
            painters: Painters::new(gpu, surface.format(), &options)?,
            capture: Capture::default(),
            #[cfg(feature = "widgets")]
            widget_link: Default::default(),
            surface,
            window,
            shell,
            options: Options { fonts: Vec::new(), ..options },
            clock: Clock::default(),
            translator: Translator::default(),
            last_reading: None,
            last_frame_end: Instant::now(),
            dirty: true,
            scale_changed: false,
            occluded: false,
            focused: true,
        })
    }

    pub fn close(mut self) -> Result<(), WindowError> {
        // A film may take a moment to finish.
        self.window.set_visible(false);
        self.capture.finish(&self.painters.gpu).map_err(WindowError::NotSaved)
    }

    pub fn handle(&mut self, app: &mut dyn App, event: &WindowEvent) -> Result<(), GpuError> {
        #[cfg(feature = "widgets")]
        if self.widget_link.forward(&self.window, event) {
            self.dirty = true;
        }
        match event {
            WindowEvent::RedrawRequested => return self.frame(app),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.shell.quit(),
            WindowEvent::Resized(size) => self.follow_size(app, *size),
            // A new size may follow, or may not, and until then the two do not match.
            WindowEvent::ScaleFactorChanged { .. } => self.scale_changed = true,
            WindowEvent::Occluded(occluded) => {
                self.occluded = *occluded;
                self.dirty = true;
            }
            WindowEvent::Focused(focused) => self.focused = *focused,
            WindowEvent::DroppedFile(path) => {
                app.file_dropped(path, &mut self.shell);
                self.dirty = true;
            }
            _ => {}
        }
        if let Some(event) = self.translator.event(event, self.shell.scale_factor) {
            self.shell.shifted = self.translator.shifted;
            self.deliver(app, event);
        }
        Ok(())
    }

    pub fn deliver(&mut self, app: &mut dyn App, event: Event) {
        self.shell.deliver(app, event);
        self.dirty = true;
    }

    /// Some systems report a minimised window as empty, which must not squeeze the world.
    pub fn follow_size(&mut self, app: &mut dyn App, size: PhysicalSize<u32>) {
        let size_px = UVec2::new(size.width, size.height);
        self.scale_changed = false;
        if size_px.min_element() > 0 {
            self.shell.size_px = size_px;
            self.shell.scale_factor =
                self.options.scale_factor.unwrap_or(self.window.scale_factor() as f32);
            self.deliver(app, Event::Resized(self.shell.view().size()));
        }
    }

    fn is_running(&self, app: &dyn App) -> bool {
        !self.shell.paused && app.tick_rate() > 0.0
    }

    fn is_hidden(&self) -> bool {
        // Asking is a round trip to the window system, and a window with focus is not minimised.
        self.occluded || (!self.focused && self.window.is_minimized() == Some(true))
    }

    fn wants_frame(&self, app: &dyn App) -> bool {
        let is_asked_for = self.shell.requests.redraw_at.is_some_and(|at| at <= Instant::now());
        let is_changing = self.is_running(app) || app.is_busy();
        self.dirty || is_asked_for || is_changing || self.shell.is_recording()
    }

    /// The time since the last reading, unless it stood still in between.
    fn read_clock(&mut self, app: &dyn App) -> Option<Duration> {
        let now = Instant::now();
        let elapsed = self.last_reading.map(|last| now - last);
        self.last_reading = self.is_running(app).then_some(now);
        elapsed
    }

    fn frame(&mut self, app: &mut dyn App) -> Result<(), GpuError> {
        if self.shell.requests.quit || self.is_hidden() {
            return Ok(());
        }
        let Some(image) = self.surface.acquire(&self.painters.gpu, self.shell.size_px)? else {
            self.dirty = true;
            return Ok(());
        };
        // Just after the display's beat is the steadiest moment to read the clock.
        let elapsed = self.read_clock(app);
        if let Some(elapsed) = elapsed.filter(|_| !self.shell.hidden) {
            self.shell.timings.count_frame(elapsed);
        }
        self.shell.hidden = false;
        self.shell.progress = if self.shell.paused { 1.0 } else { self.clock.progress() };

        #[cfg(feature = "widgets")]
        self.widget_link.before_frame(&self.window, &mut self.shell);
        let target = image.texture.create_view(&Default::default());
        self.capture.follow_requests(&mut self.shell, &self.painters.gpu);
        self.painters.frame(app, &mut self.shell, |painters, encoder| {
            self.capture.paint(painters, encoder, &target);
        })?;
        #[cfg(feature = "widgets")]
        self.widget_link.after_frame(&self.window, &mut self.shell);
        // On Wayland this holds the next frame back until the compositor wants it.
        if self.options.vsync {
            self.window.pre_present_notify();
        }
        self.painters.gpu.queue.present(image);

        let ticks = if !self.shell.paused {
            self.clock.advance(elapsed.unwrap_or_default(), app.tick_rate(), MOST_TICKS_A_FRAME)
        } else if app.is_busy() {
            0
        } else {
            std::mem::take(&mut self.shell.requests.single_ticks)
        };
        frame::tick(app, &mut self.shell, ticks);
        self.dirty = ticks > 0 || self.shell.requests.screenshot;
        self.last_frame_end = Instant::now();
        // While a title bar is held, Windows runs a loop of its own that never gets between frames.
        if self.wants_frame(app) {
            self.window.request_redraw();
        }
        Ok(())
    }

    /// Carries out the app's requests, and says how long the loop may sleep.
    pub fn between_frames(&mut self, app: &mut dyn App) -> ControlFlow {
        self.adjust_window(app);
        let is_saving = self.capture.pass_on(&mut self.shell, &self.painters.gpu);
        let (now, is_hidden) = (Instant::now(), self.is_hidden());
        let next_unseen_tick = self.tick_unseen(app, is_hidden);
        let next_frame = if is_hidden {
            Some(now + HIDDEN_POLL)
        } else if self.wants_frame(app) {
            self.window.request_redraw();
            None
        } else {
            self.shell.requests.redraw_at
        };
        let alarms = [next_frame, next_unseen_tick, is_saving.then_some(now + BACKGROUND_BEAT)];
        alarms.into_iter().flatten().min().map_or(ControlFlow::Wait, ControlFlow::WaitUntil)
    }

    fn adjust_window(&mut self, app: &mut dyn App) {
        let requests = &mut self.shell.requests;
        if let Some(title) = requests.title.take().filter(|title| *title != self.options.title) {
            self.window.set_title(&title);
            self.options.title = title;
        }
        if std::mem::take(&mut requests.toggle_full_screen) {
            let windowed = self.window.fullscreen().is_none();
            self.window.set_fullscreen(windowed.then_some(Fullscreen::Borderless(None)));
        }
        let wanted = requests.resize.take().filter(|_| self.window.fullscreen().is_none());
        let wanted = wanted.map(|size| window_size(size, self.options.scale_factor));
        if let Some(granted) = wanted.and_then(|size| self.window.request_inner_size(size)) {
            self.follow_size(app, granted);
        }
        if self.scale_changed {
            self.follow_size(app, self.window.inner_size());
        }
    }

    /// Runs the ticks that frames do not, for an app that asks for it. Returns when to look again.
    fn tick_unseen(&mut self, app: &mut dyn App, is_hidden: bool) -> Option<Instant> {
        if !app.ticks_while_hidden() || !self.is_running(app) {
            self.last_reading.take_if(|_| is_hidden);
            return None;
        }
        let starved_from = self.last_frame_end + STARVED;
        if !is_hidden && Instant::now() < starved_from {
            return Some(starved_from);
        }
        self.shell.hidden = true;
        let elapsed = self.read_clock(app).unwrap_or_default();
        let most = (app.tick_rate() * LONGEST_CATCH_UP.as_secs_f32()).ceil() as u32;
        let mut due = self.clock.advance(elapsed, app.tick_rate(), most);
        while due > 0 {
            let ticks = due.min(MOST_TICKS_A_FRAME);
            frame::tick(app, &mut self.shell, ticks);
            due -= ticks;
        }
        Some(Instant::now() + BACKGROUND_BEAT)
    }
}
