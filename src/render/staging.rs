//! Mapped memory that carries circles to the GPU and is reused once the GPU has read it.
//!
//! `Queue::write_buffer` allocates on every call and copies on one thread, which is eight times
//! slower for ten million circles. wgpu's `StagingBelt` never shrinks and panics when memory runs out.

use super::RenderError;
use bytemuck::Pod;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Equal chunks fit any later use, and one is a good share of work for a thread.
pub(super) const CHUNK_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Staging {
    mapped: Arc<Mutex<Vec<wgpu::Buffer>>>,
}

fn lock(pool: &Mutex<Vec<wgpu::Buffer>>) -> MutexGuard<'_, Vec<wgpu::Buffer>> {
    pool.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Staging {
    /// A mapped chunk.
    pub fn take(&self, device: &wgpu::Device) -> wgpu::Buffer {
        let reused = lock(&self.mapped).pop();
        reused.unwrap_or_else(|| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("staging"),
                size: CHUNK_BYTES as u64,
                usage: wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: true,
            })
        })
    }

    /// Hands a filled chunk to the GPU. It returns to the pool after `encoder` has run.
    pub fn release(&self, encoder: &wgpu::CommandEncoder, chunk: wgpu::Buffer) {
        chunk.unmap();
        let (pool, returning) = (Arc::clone(&self.mapped), chunk.clone());
        encoder.map_buffer_on_submit(&chunk, wgpu::MapMode::Write, .., move |result| {
            if result.is_ok() {
                lock(&pool).push(returning);
            }
        });
    }

    /// Frees idle chunks beyond `keep`.
    pub fn trim(&self, keep: usize) {
        lock(&self.mapped).truncate(keep);
    }
}

/// Fills the start of a mapped chunk with `count` values. `read` gets the index of the first value
/// that it must write.
pub(super) fn fill<T: Pod>(
    chunk: &wgpu::Buffer,
    count: usize,
    read: impl Fn(usize, &mut [T]),
) -> Result<(), RenderError> {
    // Mapped memory may be uncached, so values are built in the cache and copied in long runs.
    const RUN: usize = 1024;
    let mut run = [T::zeroed(); RUN];
    let mut view = chunk.get_mapped_range_mut(..).map_err(|_| RenderError::Upload)?;
    for first in (0..count).step_by(RUN) {
        let values = &mut run[..RUN.min(count - first)];
        read(first, values);
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let start = first * size_of::<T>();
        view.slice(start..start + bytes.len()).copy_from_slice(bytes);
    }
    Ok(())
}
