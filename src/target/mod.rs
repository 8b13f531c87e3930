//! Something to draw with and on: an adapter and device, and an offscreen picture.

mod gpu;
pub(crate) mod offscreen;
#[cfg(feature = "runner")]
pub(crate) mod snapshot;
#[cfg(feature = "runner")]
pub(crate) mod surface;

pub use gpu::{AdapterChoice, Gpu, GpuError};
pub use offscreen::Offscreen;
