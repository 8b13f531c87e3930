//! Drawing into a pass that someone else owns.
//!
//! Each renderer has two calls. `prepare` uploads and records offscreen work; `render` draws into
//! the host's pass and cannot fail. None of them submits or waits.

mod circles;
mod crowd;
mod cull;
mod error;
mod layer;
#[cfg(test)]
mod layouts;
mod lines;
mod pages;
mod pick;
pub(crate) mod pipeline;
mod plan;
mod quads;
pub(crate) mod readback;
mod source;
mod staging;
mod style;
#[cfg(feature = "text")]
mod text;
mod tiles;
mod view;

pub use circles::{CircleRenderer, DrawStats};
pub use error::RenderError;
pub use lines::{LineRenderer, Shape};
pub use pick::pick;
pub use pipeline::PassFormat;
pub use plan::Method;
pub use source::{Circles, Update};
pub use style::{Glow, Outline, RadiusUnit, Style};
#[cfg(feature = "text")]
pub use text::{TextRenderer, TextStyle};
pub use view::{Camera, View};
