//! A picture on the GPU that can be read back.

use super::{Gpu, GpuError};
use crate::{Color, Picture, descriptors};
use glam::UVec2;
use std::ops::Range;
use wgpu::TextureFormat;

/// A target with no display.
#[derive(Debug)]
pub struct Offscreen {
    view: wgpu::TextureView,
    readback: wgpu::Buffer,
    size: UVec2,
}

impl Offscreen {
    /// The format of [`new`](Self::new)'s targets.
    pub const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

    /// A target of this many pixels.
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self, GpuError> {
        Self::with_format(gpu, size, Self::FORMAT)
    }

    /// A target of another 8-bit RGBA or BGRA format.
    pub fn with_format(gpu: &Gpu, size: UVec2, format: TextureFormat) -> Result<Self, GpuError> {
        gpu.check_size(size)?;
        if ![TextureFormat::Rgba8Unorm, TextureFormat::Bgra8Unorm]
            .contains(&format.remove_srgb_suffix())
        {
            return Err(GpuError::Refused(format!("{format:?} is not 8-bit RGBA or BGRA")));
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let view = descriptors::texture(&gpu.device, size, format, usage);
        let bytes = row_bytes(size) as usize * band_rows(size) as usize;
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let readback = descriptors::buffer(&gpu.device, "picture", bytes, usage);
        gpu.check().map(|()| Self { view, readback, size })
    }

    /// The texture to draw on.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    /// Opens a pass that starts from a plain background.
    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        background: Color,
    ) -> wgpu::RenderPass<'a> {
        descriptors::begin_pass(
            encoder,
            &self.view,
            clear_to(background, self.view.texture().format()),
        )
    }

    /// Waits for all submitted work, and copies the picture out.
    pub fn read(&self, gpu: &Gpu) -> Result<Picture, GpuError> {
        let (size, texture) = (self.size, self.view.texture());
        let mut pixels = Vec::<Color>::with_capacity(size.x as usize * size.y as usize);
        for top in (0..size.y).step_by(band_rows(size) as usize) {
            let height = band_rows(size).min(size.y - top);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            copy_rows(&mut encoder, texture, top..top + height, &self.readback);
            // A failure shows below, when the range is not mapped.
            encoder.map_buffer_on_submit(&self.readback, wgpu::MapMode::Read, .., drop);
            gpu.queue.submit([encoder.finish()]);
            gpu.wait()?;
            take_rows(&self.readback, size.with_y(height), texture.format(), &mut pixels)?;
        }
        Ok(Picture { size, pixels })
    }
}

pub(super) fn copy_rows(
    encoder: &mut wgpu::CommandEncoder,
    texture: &wgpu::Texture,
    rows: Range<u32>,
    buffer: &wgpu::Buffer,
) {
    let size = UVec2::new(texture.width(), rows.end - rows.start);
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes(size)), ..Default::default() };
    encoder.copy_texture_to_buffer(
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: 0, y: rows.start, z: 0 },
            ..texture.as_image_copy()
        },
        wgpu::TexelCopyBufferInfo { buffer, layout },
        wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
    );
}

/// Appends the rows that `copy_rows` left in a buffer, which is mapped now and not afterwards.
pub(super) fn take_rows(
    buffer: &wgpu::Buffer,
    size: UVec2,
    format: TextureFormat,
    pixels: &mut Vec<Color>,
) -> Result<(), GpuError> {
    let bytes = buffer.get_mapped_range(..).map_err(|cause| GpuError::Lost(cause.to_string()))?;
    let first = pixels.len();
    for row in bytes.chunks(row_bytes(size) as usize).take(size.y as usize) {
        pixels.extend_from_slice(&bytemuck::cast_slice(row)[..size.x as usize]);
    }
    drop(bytes);
    buffer.unmap();
    if format.remove_srgb_suffix() == TextureFormat::Bgra8Unorm {
        pixels[first..].iter_mut().for_each(|pixel| std::mem::swap(&mut pixel.r, &mut pixel.b));
    }
    Ok(())
}

pub(super) fn row_bytes(size: UVec2) -> u32 {
    (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

/// Large pictures come back in bands, as a buffer may be limited to far less than a texture.
fn band_rows(size: UVec2) -> u32 {
    ((64 << 20) / row_bytes(size)).min(size.y)
}

/// The load operation that leaves exactly `color` in a target of this format.
pub(crate) fn clear_to(color: Color, format: TextureFormat) -> wgpu::LoadOp<wgpu::Color> {
    let channel = |value: u8| match f64::from(value) / 255.0 {
        gamma if !format.is_srgb() => gamma,
        gamma if gamma <= 0.04045 => gamma / 12.92,
        gamma => ((gamma + 0.055) / 1.055).powf(2.4),
    };
    let [r, g, b] = [color.r, color.g, color.b].map(channel);
    wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: f64::from(color.a) / 255.0 })
}
