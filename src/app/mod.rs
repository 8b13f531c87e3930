//! The shell around a simulation: clock, camera, pause, HUD and screenshots.
//!
//! It drives an [`App`], either in a window (`run_window`) or [`Headless`]. Both go through one
//! frame function, so a benchmark or a film shows what the window would.

mod camera;
mod canvas;
#[cfg(feature = "window")]
mod clock;
mod frame;
mod gpu_timer;
mod headless;
mod hud;
mod input;
mod panels;
#[cfg(feature = "formats")]
mod record;
mod shell;
mod simulation;
mod ticker;
mod timings;
#[cfg(feature = "window")]
mod translate;
#[cfg(feature = "window")]
mod window;
mod wording;

pub use camera::Home;
pub use canvas::Canvas;
pub use headless::Headless;
pub use hud::{PANEL_COLOR, TEXT_COLOR};
pub use input::{Button, Event, Input, Key, Modifiers};
#[cfg(feature = "formats")]
pub use record::RecordError;
pub use shell::Shell;
pub use simulation::{Simulation, Step};
pub use ticker::{Ticker, Ticking};
pub use timings::Phases;
#[cfg(feature = "window")]
pub use window::{WindowError, run_window};
pub use wording::{HelpLine, Language, Phrase};

use crate::render::Method;
use crate::target::AdapterChoice;
use glam::UVec2;

/// What the shell drives. Each frame it calls `draw` and then, while the GPU works, `tick`.
pub trait App {
    /// Advances by `ticks` fixed steps. A window passes one to four, and none while paused.
    fn tick(&mut self, ticks: u32, shell: &mut Shell);

    /// Describes the picture.
    fn draw(&mut self, canvas: &mut Canvas);

    /// Sees an event before the shell does. Returning `true` keeps the shell from acting on it.
    fn input(&mut self, _event: Event, _shell: &mut Shell) -> bool {
        false
    }

    /// Ticks a second. At 0 the picture is a still, which a window redraws only on input.
    fn tick_rate(&self) -> f32 {
        60.0
    }

    /// Whether work in the background will change the picture, so that a paused window must keep
    /// drawing.
    fn is_busy(&self) -> bool {
        false
    }

    /// The app's controls, listed above the shell's own.
    fn help(&self) -> &[HelpLine] {
        &[]
    }
}

/// How to set up the shell.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The window's title.
    pub title: String,
    /// The size in logical pixels.
    pub size: UVec2,
    /// Physical pixels for each logical one. `None` is the display's own, or 1 without a display.
    pub scale_factor: Option<f32>,
    /// The HUD's first language.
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
            title: "Ballstorm — 弹跳小球".into(),
            size: UVec2::new(920, 620),
            scale_factor: None,
            language: Language::default(),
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
