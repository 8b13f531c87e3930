//! Mapped memory that carries data to the GPU and is reused once the GPU has read it.
//!
//! `Queue::write_buffer` allocates on every call and copies on one thread, which is eight times
//! slower for ten million circles. wgpu's `StagingBelt` never shrinks and panics when memory runs out.

use super::RenderError;
use super::source::interleave;
use crate::error_scope::ErrorScope;
use bytemuck::Pod;
use glam::Vec2;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Equal chunks fit any later use, and one is a good share of work for a thread.
pub(super) const CHUNK_BYTES: usize = 1 << 20;
/// The positions, or the appearances, that fill a chunk.
pub(super) const CHUNK_LEN: usize = CHUNK_BYTES / size_of::<Vec2>();

/// A pool of chunks. Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Staging {
    idle: Arc<Mutex<Vec<wgpu::Buffer>>>,
}

/// A mapped buffer, and the pool that it goes back to.
#[derive(Debug)]
pub(super) struct Chunk {
    pub buffer: wgpu::Buffer,
    pool: Staging,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Staging {
    pub(super) fn take(&self, device: &wgpu::Device) -> Chunk {
        let reused = lock(&self.idle).pop();
        let buffer = reused.unwrap_or_else(|| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("staging"),
                size: CHUNK_BYTES as u64,
                usage: wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: true,
            })
        });
        Chunk { buffer, pool: self.clone() }
    }

    /// Frees idle chunks beyond `keep`.
    pub fn trim(&self, keep: usize) {
        lock(&self.idle).truncate(keep);
    }
}

impl Chunk {
    /// Copies `bytes` in at `offset`. Several threads may write parts that do not overlap.
    pub fn write(&self, offset: usize, bytes: &[u8]) -> Result<(), RenderError> {
        self.view(offset, bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }

    /// Writes `count` values from place `first` on. `read` gets the number of values before the
    /// ones that it must give.
    pub fn fill<T: Pod>(
        &self,
        first: usize,
        count: usize,
        read: impl Fn(usize, &mut [T]),
    ) -> Result<(), RenderError> {
        // Mapped memory may be uncached, so values are built in the cache and copied in long runs.
        const RUN: usize = 1024;
        let mut run = [T::zeroed(); RUN];
        let mut view = self.view(first * size_of::<T>(), count * size_of::<T>())?;
        for done in (0..count).step_by(RUN) {
            let values = &mut run[..RUN.min(count - done)];
            read(done, values);
            let bytes: &[u8] = bytemuck::cast_slice(values);
            let start = done * size_of::<T>();
            view.slice(start..start + bytes.len()).copy_from_slice(bytes);
        }
        Ok(())
    }

    fn view(&self, offset: usize, bytes: usize) -> Result<wgpu::BufferViewMut, RenderError> {
        let range = offset as u64..(offset + bytes) as u64;
        self.buffer.get_mapped_range_mut(range).map_err(|_| RenderError::Upload)
    }

    /// Hands the chunk to the GPU. It returns to its pool after `encoder` has run.
    pub fn release(self, encoder: &wgpu::CommandEncoder) {
        let buffer = self.buffer.clone();
        buffer.unmap();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Write, .., move |result| {
            if result.is_ok() {
                self.put_back();
            }
        });
    }

    /// Returns a chunk that is still mapped.
    pub fn put_back(self) {
        lock(&self.pool.idle).push(self.buffer);
    }
}

/// Staging memory that a tick fills with positions in its own pass over them, while the GPU draws
/// the frame before.
#[derive(Debug)]
pub(crate) struct StagedPositions {
    /// Empty once an upload has taken them.
    chunks: std::sync::RwLock<Vec<Chunk>>,
    len: usize,
    written: AtomicUsize,
}

#[cfg_attr(not(feature = "text"), expect(dead_code, reason = "only the ticker makes one"))]
impl StagedPositions {
    /// Room for `len` positions, if the device has it.
    pub fn new(device: &wgpu::Device, pool: &Staging, len: usize) -> Option<Self> {
        let scope = ErrorScope::open(device);
        let chunks: Vec<_> = (0..len.div_ceil(CHUNK_LEN)).map(|_| pool.take(device)).collect();
        pool.trim(chunks.len());
        let refusal = scope.error_if_known();
        refusal.is_none().then(|| Self { chunks: chunks.into(), len, written: AtomicUsize::new(0) })
    }

    /// Writes the positions from index `first` on. Each must be written once.
    pub fn write(&self, first: usize, x: &[f32], y: &[f32]) {
        let chunks = self.chunks.read().unwrap_or_else(PoisonError::into_inner);
        let (len, mut done) = (x.len().min(y.len()), 0);
        while done < len {
            let (nth, place) = ((first + done) / CHUNK_LEN, (first + done) % CHUNK_LEN);
            let count = (len - done).min(CHUNK_LEN - place);
            let read = |at, out: &mut _| interleave(&x[done + at..], &y[done + at..], out);
            if chunks.get(nth).is_none_or(|chunk| chunk.fill(place, count, read).is_err()) {
                return;
            }
            done += count;
        }
        self.written.fetch_add(len, Ordering::Relaxed);
    }
}

impl StagedPositions {
    /// The chunks, if they hold exactly `len` positions and have not been taken yet.
    pub(super) fn take(&self, len: usize) -> Option<Vec<Chunk>> {
        let whole = self.len == len && self.written.swap(0, Ordering::Relaxed) == len;
        let mut chunks = self.chunks.write().unwrap_or_else(PoisonError::into_inner);
        whole.then(|| std::mem::take(&mut *chunks))
    }
}

impl Drop for StagedPositions {
    fn drop(&mut self) {
        let chunks = self.chunks.get_mut().unwrap_or_else(PoisonError::into_inner);
        chunks.drain(..).for_each(Chunk::put_back);
    }
}
