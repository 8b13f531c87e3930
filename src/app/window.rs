//! The shell in a window: winit's event loop, and when to draw.

use super::clock::Clock;
use super::frame::{self, Painters};
use super::{App, Event, Options, Shell, physical, translate::Translator};
use crate::formats;
use crate::target::surface::{self, Surface};
use crate::target::{GpuError, Offscreen};
use glam::UVec2;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowId};

/// Not every system tells a minimised window that it is back, so it looks this often.
const HIDDEN_POLL: Duration = Duration::from_millis(200);
/// No GPU has textures this wide, and X11 cannot describe a much wider window.
const WIDEST_WINDOW: u32 = 32_767;

/// Why a window could not open or had to close.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    /// There is no display to open a window on.
    #[error("no display is available ({0})")]
    NoDisplay(String),
    /// A library that winit loads at run time is missing.
    #[error("{library} is missing: install it (the package {package} on Debian and Ubuntu)")]
    MissingLibrary {
        /// Its name.
        library: &'static str,
        /// The Debian package that has it.
        package: &'static str,
    },
    /// The window system refused.
    #[error("the window system failed: {0}")]
    System(String),
    /// The GPU failed.
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

/// Opens a window, drives `app` in it, and returns when it is closed.
///
/// Call it from the main thread, once in a process.
pub fn run_window(app: &mut dyn App, options: &Options) -> Result<(), WindowError> {
    check_keyboard_libraries()?;
    let event_loop = EventLoop::new().map_err(|error| match error {
        winit::error::EventLoopError::Os(cause) => WindowError::NoDisplay(without_location(&cause)),
        other => WindowError::System(other.to_string()),
    })?;
    let mut handler = Handler { app, options, live: None, outcome: Ok(()) };
    let ended =
        event_loop.run_app(&mut handler).map_err(|error| WindowError::System(error.to_string()));
    handler.outcome.and(ended)
}

/// winit starts its messages with a place in its own source, which tells a user nothing.
fn without_location(error: &winit::error::OsError) -> String {
    let message = error.to_string();
    message
        .split_once(": ")
        .map_or(message.as_str(), |(_, cause)| cause)
        .trim_end_matches('.')
        .into()
}

/// winit panics when these are missing.
fn check_keyboard_libraries() -> Result<(), WindowError> {
    #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
    {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
        let x11 = !wayland && is_set("DISPLAY");
        if (wayland || x11) && xkbcommon_dl::xkbcommon_option().is_none() {
            return Err(WindowError::MissingLibrary {
                library: "libxkbcommon",
                package: "libxkbcommon0",
            });
        }
        if x11 && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
            return Err(WindowError::MissingLibrary {
                library: "libxkbcommon-x11",
                package: "libxkbcommon-x11-0",
            });
        }
    }
    Ok(())
}

struct Handler<'a> {
    app: &'a mut dyn App,
    options: &'a Options,
    live: Option<Live>,
    outcome: Result<(), WindowError>,
}

struct Live {
    // Dropped in this order: the surface needs its device and its window to the last.
    surface: Surface,
    painters: Painters,
    window: Arc<Window>,
    shell: Shell,
    clock: Clock,
    forced_scale: Option<f32>,
    vsync: bool,
    translator: Translator,
    /// When the last frame began, if frames have been following each other since.
    last_frame: Option<Instant>,
    /// Whether the picture is out of date even though time stands still.
    dirty: bool,
    occluded: bool,
    focused: bool,
}

fn window_size(size: UVec2, forced_scale: Option<f32>) -> Size {
    match forced_scale {
        Some(scale) => LogicalSize::new(size.x, size.y).to_physical::<u32>(scale.into()).into(),
        None => LogicalSize::new(size.x, size.y).into(),
    }
}

impl Live {
    fn open(event_loop: &ActiveEventLoop, options: &Options) -> Result<Self, WindowError> {
        let size = physical(options.size, options.scale_factor.unwrap_or(1.0));
        if size.min_element() == 0 {
            return Err(GpuError::EmptyPicture.into());
        }
        if size.max_element() > WIDEST_WINDOW {
            return Err(GpuError::Render(crate::render::RenderError::TooLarge {
                size,
                limit: WIDEST_WINDOW,
            })
            .into());
        }
        let attributes = Window::default_attributes()
            .with_title(&options.title)
            .with_inner_size(window_size(options.size, options.scale_factor));
        let created = event_loop.create_window(attributes);
        let window =
            Arc::new(created.map_err(|error| WindowError::System(without_location(&error)))?);
        let gpu = surface::open_gpu(&options.adapter, event_loop.owned_display_handle(), &window)?;
        let surface = Surface::new(&gpu, Arc::clone(&window), options.vsync)?;
        Ok(Self {
            painters: Painters::new(gpu, surface.format(), options)?,
            shell: Shell::new(size, options.scale_factor.unwrap_or(1.0), options.language, true),
            surface,
            window,
            clock: Clock::default(),
            forced_scale: options.scale_factor,
            vsync: options.vsync,
            translator: Translator::default(),
            last_frame: None,
            dirty: true,
            occluded: false,
            focused: true,
        })
    }

    fn is_running(&self, app: &dyn App) -> bool {
        !self.shell.paused && app.tick_rate() > 0.0
    }

    fn is_hidden(&self) -> bool {
        // Asking is a round trip to the window system, and a window with focus is not minimised.
        self.occluded || (!self.focused && self.window.is_minimized() == Some(true))
    }

    /// Some systems report a minimised window as empty, which must not squeeze the world.
    fn follow_size(&mut self, app: &mut dyn App, size: PhysicalSize<u32>) {
        let size_px = UVec2::new(size.width, size.height);
        if size_px.min_element() > 0 {
            self.shell.size_px = size_px;
            self.shell.scale_factor =
                self.forced_scale.unwrap_or(self.window.scale_factor() as f32);
            self.shell.dispatch(app, Event::Resized(self.shell.view().size()));
        }
    }

    fn handle(&mut self, app: &mut dyn App, event: &WindowEvent) -> Result<(), GpuError> {
        match *event {
            WindowEvent::RedrawRequested => return self.frame(app),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.shell.quit(),
            WindowEvent::Resized(size) => self.follow_size(app, size),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::Focused(focused) => self.focused = focused,
            _ => match self.translator.event(event, self.shell.scale_factor) {
                Some(event) => self.shell.dispatch(app, event),
                None => return Ok(()),
            },
        }
        self.dirty = true;
        Ok(())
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
        let now = Instant::now();
        let elapsed = self.last_frame.map(|last| now - last);
        self.last_frame = self.is_running(app).then_some(now);
        if let Some(elapsed) = elapsed {
            self.shell.timings.count_frame(elapsed);
        }
        self.shell.progress = if self.shell.paused { 1.0 } else { self.clock.progress() };

        self.painters.frame(
            app,
            &mut self.shell,
            &image.texture.create_view(&Default::default()),
        )?;
        // On Wayland this holds the next frame back until the compositor wants it.
        if self.vsync {
            self.window.pre_present_notify();
        }
        self.painters.gpu.queue.present(image);

        let ticks = if !self.shell.paused {
            self.clock.advance(elapsed.unwrap_or_default(), app.tick_rate())
        } else if app.is_busy() {
            0
        } else {
            std::mem::take(&mut self.shell.requests.single_ticks)
        };
        let screenshot = std::mem::take(&mut self.shell.requests.screenshot);
        if screenshot {
            self.save_screenshot()?;
        }
        frame::tick(app, &mut self.shell, ticks);
        self.dirty = ticks > 0 || screenshot;
        Ok(())
    }

    fn save_screenshot(&mut self) -> Result<(), GpuError> {
        let gpu = &self.painters.gpu;
        let copy = Offscreen::with_format(gpu, self.shell.size_px, self.surface.format())?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.painters.paint(&mut encoder, copy.view());
        gpu.queue.submit([encoder.finish()]);
        let language = self.shell.language;
        self.shell.notify(
            match formats::write_new_png(Path::new("."), "ballstorm", &copy.read(gpu)?) {
                Ok(path) => format!("{} {}", language.pick("已保存", "Saved"), path.display()),
                Err(error) => format!("{} {error}", language.pick("未能保存：", "Not saved:")),
            },
        );
        Ok(())
    }

    /// Carries out the shell's requests, and says how long the loop may sleep.
    fn plan_next(&mut self, app: &mut dyn App) -> ControlFlow {
        if std::mem::take(&mut self.shell.requests.toggle_full_screen) {
            let windowed = self.window.fullscreen().is_none();
            self.window.set_fullscreen(windowed.then_some(Fullscreen::Borderless(None)));
        }
        let wanted =
            self.shell.requests.resize.take().filter(|_| self.window.fullscreen().is_none());
        let wanted = wanted.map(|size| window_size(size, self.forced_scale));
        if let Some(granted) = wanted.and_then(|size| self.window.request_inner_size(size)) {
            self.follow_size(app, granted);
            self.dirty = true;
        }

        let now = Instant::now();
        if self.is_hidden() {
            self.last_frame = None;
            return ControlFlow::WaitUntil(now + HIDDEN_POLL);
        }
        self.dirty |= self.shell.notice.take_if(|notice| notice.until <= now).is_some();
        if self.is_running(app) || self.dirty || app.is_busy() {
            self.window.request_redraw();
        }
        self.shell
            .notice
            .as_ref()
            .map_or(ControlFlow::Wait, |notice| ControlFlow::WaitUntil(notice.until))
    }
}

impl ApplicationHandler for Handler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.live.is_some() || event_loop.exiting() {
            return;
        }
        match Live::open(event_loop, self.options) {
            Ok(live) => {
                let live = self.live.insert(live);
                live.follow_size(self.app, live.window.inner_size());
            }
            Err(error) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(live) = &mut self.live else { return };
        if let Err(error) = live.handle(self.app, &event) {
            self.outcome = Err(error.into());
            live.shell.quit();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match &mut self.live {
            Some(live) if !live.shell.requests.quit => {
                event_loop.set_control_flow(live.plan_next(self.app))
            }
            _ => event_loop.exit(),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display connection still lives.
        self.live = None;
    }
}
