//! Drawing into a pass that someone else owns.
//!
//! Each renderer has two calls. `prepare` uploads and records offscreen work; `render` draws into
//! the host's pass and cannot fail. None of them submits or waits.

mod circles;
mod cpu;
mod crowd;
mod cull;
mod error;
#[cfg(feature = "text")]
pub(crate) mod fonts;
mod gather;
mod gpu_painter;
pub(crate) mod ink;
mod layer;
#[cfg(test)]
mod layouts;
mod lines;
mod look;
mod pages;
pub(crate) mod pass_clock;
mod pick;
pub(crate) mod pipeline;
mod plan;
mod programs;
mod quads;
mod readback;
mod source;
pub(crate) mod staging;
mod store;
mod style;
#[cfg(feature = "text")]
pub(crate) mod text;
mod tiles;
mod transform;
mod view;

pub use circles::{CircleRenderer, DrawStats};
pub use error::RenderError;
pub use gather::{GpuCircles, GpuField};
#[cfg(feature = "text")]
pub use ink::sprite::{Image, Sprite};
pub use lines::{LineRenderer, Shape};
pub use pass_clock::PassTimes;
pub use pick::pick;
pub use pipeline::PassFormat;
pub use plan::Method;
pub use source::{Circles, Moment, Update};
pub use style::{Blending, Glow, Outline, RadiusUnit, Style};
#[cfg(feature = "text")]
pub use text::{TextRenderer, TextStyle};
pub use transform::Transform;
pub use view::{Camera, View};
