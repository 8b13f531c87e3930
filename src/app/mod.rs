//! Running an [`App`], in two layers.
//!
//! The bare runner has a clock, input and a [`Canvas`], in a `Window` or [`Headless`]. It has no
//! keys of its own and draws nothing by itself. [`WithControls`] wraps an app in the usual camera
//! gestures, pause, HUD, help, screenshots and recording.
//!
//! Windows and headless runners go through one frame function, so a benchmark or a film shows what
//! the window would.

mod camera;
mod canvas;
#[cfg(feature = "runner")]
mod clock;
mod controls;
mod feed;
mod frame;
mod headless;
mod input;
#[cfg(feature = "pictures")]
mod record;
mod shell;
mod simulation;
mod ticker;
mod timings;
#[cfg(feature = "widgets")]
mod widgets;
#[cfg(feature = "runner")]
mod window;
mod wording;

pub use crate::worker::Worker;
pub use camera::Home;
pub use canvas::{Canvas, CircleSet, PANEL_COLOR, TEXT_COLOR};
pub use controls::WithControls;
pub use headless::Headless;
pub use input::{Button, Event, Input, Key, Modifiers};
#[cfg(feature = "pictures")]
pub use record::RecordError;
pub use shell::Shell;
pub use simulation::{Simulation, Step};
pub use ticker::{Ticker, Ticking};
pub use timings::Phases;
#[cfg(all(feature = "runner", not(target_family = "wasm")))]
pub use window::run_window;
#[cfg(feature = "runner")]
pub use window::{Window, WindowError};
pub use wording::{HelpLine, Language, Phrase};

use crate::render::Method;
use crate::target::AdapterChoice;
use glam::UVec2;
use std::path::Path;

/// What a runner drives. Each frame it calls `draw` and then, while the GPU works, `tick`.
pub trait App {
    /// Advances by `ticks` fixed steps. A window passes one to four, and none while paused.
    fn tick(&mut self, ticks: u32, shell: &mut Shell);

    /// Describes the picture.
    fn draw(&mut self, canvas: &mut Canvas);

    /// Sees an event. Returning `true` keeps [`WithControls`] from acting on it.
    fn input(&mut self, _event: Event, _shell: &mut Shell) -> bool {
        false
    }

    /// Takes a file that was dropped on the window.
    fn file_dropped(&mut self, _path: &Path, _shell: &mut Shell) {}

    /// Runs once as the window closes, whatever closed it. On macOS, Cmd+Q ends the process right
    /// after this, so it is the place to save.
    fn closing(&mut self) {}

    /// Ticks a second. At 0 the picture is a still, which a window redraws only on input.
    fn tick_rate(&self) -> f32 {
        60.0
    }

    /// Whether ticks go on while the window cannot be seen, as a network game's host needs.
    fn ticks_while_hidden(&self) -> bool {
        false
    }

    /// Whether work in the background will change the picture, so that a paused window must keep
    /// drawing.
    fn is_busy(&self) -> bool {
        false
    }

    /// The app's controls, which [`WithControls`] lists above its own.
    fn help(&self) -> &[HelpLine] {
        &[]
    }
}

/// Lets a window borrow an app in place of owning it.
impl<A: App + ?Sized> App for &mut A {
    fn tick(&mut self, ticks: u32, shell: &mut Shell) {
        A::tick(self, ticks, shell);
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        A::draw(self, canvas);
    }

    fn input(&mut self, event: Event, shell: &mut Shell) -> bool {
        A::input(self, event, shell)
    }

    fn file_dropped(&mut self, path: &Path, shell: &mut Shell) {
        A::file_dropped(self, path, shell);
    }

    fn closing(&mut self) {
        A::closing(self);
    }

    fn tick_rate(&self) -> f32 {
        A::tick_rate(self)
    }

    fn ticks_while_hidden(&self) -> bool {
        A::ticks_while_hidden(self)
    }

    fn is_busy(&self) -> bool {
        A::is_busy(self)
    }

    fn help(&self) -> &[HelpLine] {
        A::help(self)
    }
}

/// How to set up a window or a [`Headless`] runner.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The window's title.
    pub title: String,
    /// The size in logical pixels.
    pub size: UVec2,
    /// Physical pixels for each logical one. `None` is the display's own, or 1 without a display.
    pub scale_factor: Option<f32>,
    /// The HUD's first language. By default it is the system's.
    pub language: Language,
    /// The adapter to draw with.
    pub adapter: AdapterChoice,
    /// The ways in which circles may be drawn.
    pub method: Method,
    /// Whether a window waits for the display between frames.
    pub vsync: bool,
    /// Font files' contents, for characters that the embedded font lacks.
    pub fonts: Vec<Vec<u8>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            title: "Ballstorm".into(),
            size: UVec2::new(920, 620),
            scale_factor: None,
            language: Language::of_system(),
            adapter: AdapterChoice::default(),
            method: Method::default(),
            vsync: true,
            fonts: Vec::new(),
        }
    }
}

/// A logical size in physical pixels. A side that is not empty keeps at least one.
fn physical(size: UVec2, scale_factor: f32) -> UVec2 {
    (size.as_vec2() * scale_factor).round().as_uvec2().max(size.min(UVec2::ONE))
}
