//! A window's life: wanted, waiting for its device, open, closed.

use super::WindowError;
use super::event_loop::{Alarm, without_location};
use super::live::{Live, window_size};
use crate::app::{App, Event, Options, physical};
use crate::render::RenderError;
use crate::target::GpuError;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

/// No GPU has textures this wide, and X11 cannot describe a much wider window.
const WIDEST_WINDOW: u32 = 32_767;

/// On a desktop this is ready at once. In a browser it wakes the loop when the device has come.
type Opening = Pin<Box<dyn Future<Output = Result<Live, GpuError>>>>;

enum Stage {
    Wanted(Options),
    Opening(Opening),
    Open(Box<Live>),
    Closed,
}

pub(super) struct Handler<A> {
    pub app: A,
    pub failure: Option<WindowError>,
    stage: Stage,
    alarm: Arc<Alarm>,
}

impl<A: App> Handler<A> {
    pub fn new(app: A, options: Options, event_loop: &EventLoop<()>) -> Self {
        let alarm = Alarm::new(event_loop);
        let handler = Self { app, failure: None, stage: Stage::Wanted(options), alarm };
        // A loop that has had a window before is asleep.
        handler.waker().wake();
        handler
    }

    pub fn waker(&self) -> Waker {
        Arc::clone(&self.alarm).into()
    }

    pub fn request_redraw(&self) {
        if let Stage::Open(live) = &self.stage {
            live.window.request_redraw();
        }
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.stage, Stage::Closed)
    }

    pub fn close(&mut self) {
        if let Stage::Open(live) = std::mem::replace(&mut self.stage, Stage::Closed) {
            self.app.closing();
            if let Err(error) = live.close() {
                self.failure.get_or_insert(error);
            }
        }
    }

    fn fail(&mut self, error: WindowError) {
        self.failure.get_or_insert(error);
        self.close();
    }

    /// Goes through the stages as far as is possible now, and says how long the loop may sleep.
    fn advance(&mut self, event_loop: &ActiveEventLoop) -> Result<ControlFlow, WindowError> {
        let was_woken = self.alarm.silence();
        let waker = self.waker();
        if let Stage::Wanted(options) = &mut self.stage {
            let options = std::mem::take(options);
            self.stage = Stage::Opening(start_opening(event_loop, options, waker.clone())?);
        }
        match &mut self.stage {
            Stage::Opening(opening) => {
                match opening.as_mut().poll(&mut Context::from_waker(&waker)) {
                    Poll::Pending => return Ok(ControlFlow::Wait),
                    Poll::Ready(live) => {
                        let mut live = Box::new(live?);
                        live.follow_size(&mut self.app, live.window.inner_size());
                        self.stage = Stage::Open(live);
                    }
                }
            }
            Stage::Open(live) if was_woken => live.deliver(&mut self.app, Event::Woken),
            _ => {}
        }
        if let Stage::Open(live) = &mut self.stage {
            let sleep = live.between_frames(&mut self.app);
            if !live.shell.requests.quit {
                return Ok(sleep);
            }
        }
        self.close();
        Ok(ControlFlow::Poll)
    }
}

fn start_opening(
    event_loop: &ActiveEventLoop,
    options: Options,
    waker: Waker,
) -> Result<Opening, WindowError> {
    let size = physical(options.size, options.scale_factor.unwrap_or(1.0));
    if size.min_element() == 0 {
        return Err(GpuError::EmptyPicture.into());
    }
    if size.max_element() > WIDEST_WINDOW {
        return Err(GpuError::from(RenderError::TooLarge { size, limit: WIDEST_WINDOW }).into());
    }
    let attributes = winit::window::Window::default_attributes()
        .with_title(&options.title)
        .with_inner_size(window_size(options.size, options.scale_factor));
    #[cfg(target_family = "wasm")]
    let attributes = winit::platform::web::WindowAttributesExtWebSys::with_append(attributes, true);
    let created = event_loop.create_window(attributes);
    let window = created.map_err(|error| WindowError::System(without_location(&error)))?;
    Ok(Box::pin(Live::open(Arc::new(window), event_loop.owned_display_handle(), options, waker)))
}

impl<A: App> ApplicationHandler for Handler<A> {
    /// A loop resumes only once, so windows are made in `about_to_wait`, which follows.
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        // The last events of an earlier window may come late.
        if let Stage::Open(live) = &mut self.stage
            && live.window.id() == id
            && let Err(error) = live.handle(&mut self.app, &event)
        {
            self.fail(error.into());
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let sleep = self.advance(event_loop).unwrap_or_else(|error| {
            self.fail(error);
            ControlFlow::Poll
        });
        event_loop.set_control_flow(sleep);
        // A browser's loop is not pumped, and would spin.
        if cfg!(target_family = "wasm") && self.is_closed() {
            event_loop.exit();
        }
    }

    /// On macOS, Cmd+Q ends the process as soon as this returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.close();
    }
}
