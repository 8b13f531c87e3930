//! What can go wrong in preparing a frame.

use glam::UVec2;

/// Why a frame could not be prepared. The renderer then draws nothing until a later one succeeds.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The circles were dropped; send fewer with [`Update::Replaced`](super::Update::Replaced).
    #[error("the GPU has no memory for {0} circles at this size: draw fewer, or a smaller picture")]
    OutOfMemory(usize),
    /// Staging memory could not be mapped.
    #[error("circles could not be sent to the GPU: its memory is full or the device is lost")]
    Upload,
    /// The device refused a resource.
    #[error("the GPU refused to hold the circles; try another adapter. {0}")]
    Refused(String),
    /// A field of [`GpuCircles`](super::GpuCircles) cannot be read.
    #[error("the buffer of {field} cannot be read: {fault}")]
    UnfitBuffer {
        /// The field's name.
        field: &'static str,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// Circles were given in GPU buffers, on a device with no working compute shaders.
    #[error("this device has no compute shaders, so circles must be sent from the CPU")]
    NoCompute,
    /// The view is larger than the device's textures.
    #[error("a picture of {}x{} pixels is past this GPU's limit of {limit} a side", size.x, size.y)]
    TooLarge {
        /// The size asked for.
        size: UVec2,
        /// The longest side allowed.
        limit: u32,
    },
    /// The glyphs of one frame do not fit in the largest texture.
    #[error("the text is too large to draw: use less, or a smaller size")]
    TooMuchText,
    /// The bytes given as a font are not one.
    #[error("the font cannot be read: give a TrueType or OpenType file")]
    NotAFont,
    /// An image has no pixels, or not as many as its size says.
    #[error("an image of {}x{} cannot be made of {pixels} pixels", size.x, size.y)]
    NotAnImage {
        /// The size that it claims.
        size: UVec2,
        /// The pixels that it has.
        pixels: usize,
    },
    /// Something that a frame can hold once was drawn again.
    #[error("{0} can be drawn only once in a frame")]
    DrawnTwice(&'static str),
}
