//! Small results that come back from the GPU without anyone waiting for them.

use super::pipeline;
use super::staging::lock;
use bytemuck::Pod;
use std::ops::Range;
use std::sync::{Arc, Mutex};

struct Shared<T> {
    idle: Vec<wgpu::Buffer>,
    latest: Option<T>,
}

pub(super) struct Readback<T> {
    shared: Arc<Mutex<Shared<T>>>,
}

impl<T> Default for Readback<T> {
    fn default() -> Self {
        Self { shared: Arc::new(Mutex::new(Shared { idle: Vec::new(), latest: None })) }
    }
}

impl<T: Clone + Send + 'static> Readback<T> {
    /// Copies part of `source`. What `read` makes of it becomes the latest once the encoder has run
    /// and the device has been polled.
    pub fn request<Item: Pod>(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        (source, part): (&wgpu::Buffer, Range<usize>),
        read: impl FnOnce(&[Item]) -> T + Send + 'static,
    ) {
        let bytes = part.len() as u64;
        let idle = lock(&self.shared).idle.pop().filter(|buffer| buffer.size() >= bytes);
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer =
            idle.unwrap_or_else(|| pipeline::buffer(device, "readback", part.len(), usage));
        encoder.copy_buffer_to_buffer(source, part.start as u64, &buffer, 0, bytes);
        let (shared, mapped) = (Arc::clone(&self.shared), buffer.clone());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            let Some(view) = result.ok().and_then(|()| mapped.get_mapped_range(..bytes).ok())
            else {
                return;
            };
            // A browser's copy of the bytes need not be aligned.
            let items = view.chunks_exact(size_of::<Item>()).map(bytemuck::pod_read_unaligned);
            let value = read(&items.collect::<Vec<_>>());
            drop(view);
            mapped.unmap();
            let mut shared = lock(&shared);
            shared.latest = Some(value);
            shared.idle.push(mapped);
        });
    }

    pub fn latest(&self) -> Option<T> {
        lock(&self.shared).latest.clone()
    }
}
