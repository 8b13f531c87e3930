//! Small results that come back from the GPU without anyone waiting for them.

use super::pipeline;
use bytemuck::Pod;
use std::sync::{Arc, Mutex, PoisonError};

struct Shared<T> {
    idle: Vec<wgpu::Buffer>,
    latest: Option<T>,
}

pub(crate) struct Readback<T> {
    shared: Arc<Mutex<Shared<T>>>,
}

impl<T: Pod + Send> Readback<T> {
    pub fn new() -> Self {
        Self { shared: Arc::new(Mutex::new(Shared { idle: Vec::new(), latest: None })) }
    }

    /// `copy` records commands that fill a buffer with a `T`, which becomes the latest once the
    /// encoder has run and the device has been polled.
    pub fn request(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) {
        let idle = self.shared.lock().unwrap_or_else(PoisonError::into_inner).idle.pop();
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer =
            idle.unwrap_or_else(|| pipeline::buffer(device, "readback", size_of::<T>(), usage));
        copy(encoder, &buffer);
        let (shared, mapped) = (Arc::clone(&self.shared), buffer.clone());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            let Some(bytes) = result.ok().and_then(|()| mapped.get_mapped_range(..).ok()) else {
                return;
            };
            let value = bytemuck::pod_read_unaligned(&bytes);
            drop(bytes);
            mapped.unmap();
            let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
            shared.latest = Some(value);
            shared.idle.push(mapped);
        });
    }

    pub fn latest(&self) -> Option<T> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner).latest
    }
}
