//! A copy of a texture that comes back from the GPU without anyone waiting for it.

use super::GpuError;
use super::offscreen::{copy_rows, row_bytes, take_rows};
use crate::{Picture, descriptors};
use glam::UVec2;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) struct Snapshot {
    buffer: wgpu::Buffer,
    size: UVec2,
    format: wgpu::TextureFormat,
    has_arrived: Arc<AtomicBool>,
}

impl Snapshot {
    /// Records the copy of an 8-bit RGBA or BGRA texture.
    pub fn take(
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
    ) -> Self {
        let size = UVec2::new(texture.width(), texture.height());
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let bytes = row_bytes(size) as usize * size.y as usize;
        let buffer = descriptors::buffer(device, "snapshot", bytes, usage);
        copy_rows(encoder, texture, 0..size.y, &buffer);
        let has_arrived = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&has_arrived);
        // A failure shows in `into_picture`, when the range is not mapped.
        let on_arrival = move |_| flag.store(true, Ordering::Release);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., on_arrival);
        Self { buffer, size, format: texture.format(), has_arrived }
    }

    /// True once the encoder has run and the device has been polled.
    pub fn has_arrived(&self) -> bool {
        self.has_arrived.load(Ordering::Acquire)
    }

    pub fn into_picture(self) -> Result<Picture, GpuError> {
        let mut pixels = Vec::with_capacity(self.size.element_product() as usize);
        take_rows(&self.buffer, self.size, self.format, &mut pixels)?;
        Ok(Picture { size: self.size, pixels })
    }
}
