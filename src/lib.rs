//! A GPU renderer and sandbox for millions of moving circles.
//!
//! | You want | Start at | Feature |
//! | --- | --- | --- |
//! | A window, camera and recording for your own circles | `Simulation` | `runner` |
//! | Your own HUD, or a whole game: sprites, text, and every key | `app::App`, `app::Window` | `runner` |
//! | Sliders, buttons and text boxes | `app::Canvas::ui` | `widgets` |
//! | Circles inside your own wgpu or egui pass | [`render::CircleRenderer`] | none |
//! | A picture with no display | [`target::Offscreen`] | none |
//! | The physics, with no GPU | [`sim::World`] | none |
//! | Particle data, pictures, films, scenes and saves | `formats`, `scene` | `formats` |
//!
//! Screen lengths are logical pixels from the top left, unless a name ends in `_px`. Colours are
//! 8-bit sRGB and blend in gamma space. Later circles are painted over earlier ones.

#[cfg(feature = "text")]
pub mod app;
mod circle;
mod color;
mod descriptors;
mod error_scope;
#[cfg(feature = "pictures")]
pub mod formats;
mod picture;
mod refusable;
pub mod render;
#[cfg(feature = "sandbox")]
#[doc(hidden)]
pub mod sandbox;
#[cfg(feature = "formats")]
pub mod scene;
pub mod sim;
pub mod target;
#[cfg(any(feature = "text", feature = "pictures"))]
mod worker;

#[cfg(feature = "text")]
pub use app::{Simulation, Step};
pub use circle::{Circle, Columns, Report};
pub use color::{Color, ParseColorError};
#[cfg(feature = "widgets")]
pub use egui;
pub use glam::{self, DVec2, UVec2, Vec2};
pub use picture::Picture;
pub use refusable::allocation_is_refusable;
pub use wgpu;

#[cfg(all(doctest, feature = "window"))]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/library.md"), include_str!("../docs/canvas.md"))]
struct Manual;
