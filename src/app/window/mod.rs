//! The runner in a window.
//!
//! On a desktop the loop is always pumped and never told to exit. So running to the end is only
//! stepping with no limit, and the next window finds the loop as it was.

mod capture;
mod event_loop;
mod handler;
mod live;
mod reel;
mod translate;

use super::{App, Options};
use crate::target::GpuError;
use handler::Handler;
use std::task::Waker;
use winit::event_loop::EventLoop;
#[cfg(not(target_family = "wasm"))]
use {
    std::time::{Duration, Instant},
    winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus},
};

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
    /// The display went away while the window was open.
    #[error("the connection to the display was lost: its compositor or server has ended")]
    DisplayLost,
    /// A screenshot or film that was being written as the window closed was not saved.
    #[error("{0}")]
    NotSaved(String),
    /// The GPU failed.
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

/// Opens a window, drives `app` in it [with the usual controls](super::WithControls), and returns
/// when it is closed.
#[cfg(not(target_family = "wasm"))]
pub fn run_window(app: &mut dyn App, options: &Options) -> Result<(), WindowError> {
    Window::new(super::WithControls::new(app), options.clone())?.run()
}

/// The bare runner in a window. The app gets every event, and all that is drawn is its own.
///
/// A process has one at a time, and opens them all on one thread, which on macOS must be the main
/// one. Dropping it closes it.
pub struct Window<A: App> {
    handler: Handler<A>,
    /// Absent once the window has closed.
    event_loop: Option<EventLoop<()>>,
}

impl<A: App> Window<A> {
    /// Connects to the display. The window shows when it is run or stepped. Pass `&mut app` to keep
    /// the app.
    pub fn new(app: A, options: Options) -> Result<Self, WindowError> {
        let event_loop = event_loop::take()?;
        Ok(Self { handler: Handler::new(app, options, &event_loop), event_loop: Some(event_loop) })
    }

    /// The app.
    pub fn app(&self) -> &A {
        &self.handler.app
    }

    /// The app, for changing between steps. A frame follows.
    pub fn app_mut(&mut self) -> &mut A {
        self.handler.request_redraw();
        &mut self.handler.app
    }

    /// Wakes the window from any thread, as [`Shell::waker`](super::Shell::waker) does.
    pub fn waker(&self) -> Waker {
        self.handler.waker()
    }
}

#[cfg(not(target_family = "wasm"))]
impl<A: App> Window<A> {
    /// Runs until the window is closed. In a browser it returns at once, and the app runs on.
    pub fn run(mut self) -> Result<(), WindowError> {
        while self.pump(None)? {}
        Ok(())
    }

    /// Handles what has happened, and draws a frame if one is due. If there is nothing to do, it
    /// waits up to `patience` for something. Returns whether the window is still open.
    pub fn step(&mut self, patience: Duration) -> Result<bool, WindowError> {
        self.pump(Instant::now().checked_add(patience).map(|_| patience))
    }

    fn pump(&mut self, patience: Option<Duration>) -> Result<bool, WindowError> {
        let Some(event_loop) = &mut self.event_loop else { return Ok(false) };
        if let PumpStatus::Exit(_) = event_loop.pump_app_events(patience, &mut self.handler) {
            // The loop is of no more use, and whatever else failed did so because of this.
            self.event_loop = None;
            return Err(WindowError::DisplayLost);
        }
        if !self.handler.is_closed() {
            return Ok(true);
        }
        self.close().map(|()| false)
    }

    /// Closes the window now, and finishes any film.
    pub fn close(&mut self) -> Result<(), WindowError> {
        let Some(mut event_loop) = self.event_loop.take() else { return Ok(()) };
        self.handler.close();
        self.handler.waker().wake();
        // One turn of the loop destroys the window, and the next tells the display.
        for _ in 0..2 {
            if let PumpStatus::Exit(_) = event_loop.pump_app_events(None, &mut self.handler) {
                return Err(WindowError::DisplayLost);
            }
        }
        event_loop::give_back(event_loop);
        self.handler.failure.take().map_or(Ok(()), Err)
    }
}

#[cfg(not(target_family = "wasm"))]
impl<A: App> Drop for Window<A> {
    fn drop(&mut self) {
        // An app that has panicked is not called again.
        if !std::thread::panicking() {
            _ = self.close();
        }
    }
}

#[cfg(target_family = "wasm")]
impl<A: App + 'static> Window<A> {
    /// Hands the app to the browser, and returns at once.
    pub fn run(self) -> Result<(), WindowError> {
        if let Some(event_loop) = self.event_loop {
            winit::platform::web::EventLoopExtWebSys::spawn_app(event_loop, self.handler);
        }
        Ok(())
    }
}
