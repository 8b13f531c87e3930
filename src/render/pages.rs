//! Circles on the GPU: a buffer each for positions, earlier positions and appearances, split into
//! pages that fit the device's limits.

use super::pipeline::{self, CachedBuffer, READ, UNIFORM, new_capacity};
use super::programs::Programs;
use super::staging::{CHUNK_LEN, Chunk, Staging};
use super::store::Change;
use super::{Circles, RenderError};
use rayon::prelude::*;
use wgpu::BufferUsages;

/// The most that the counts in cull.wgsl's `Tally` can index.
const LARGEST_PAGE: usize = 1 << 24;
/// The size of a position, and of an appearance.
pub(super) const ITEM_BYTES: usize = 8;
/// Idle chunks that are kept however few a frame needs.
const SPARE_CHUNKS: usize = 4;

pub(super) struct Page {
    pub positions: wgpu::Buffer,
    /// Made when ticks are first blended.
    earlier: Option<wgpu::Buffer>,
    pub appearances: wgpu::Buffer,
    len_on_gpu: CachedBuffer,
    /// The buffers as page.wgsl binds them, where shaders can read storage.
    pub group: Option<wgpu::BindGroup>,
    pub capacity: usize,
    pub len: usize,
}

#[derive(Clone, Copy)]
enum Stream {
    Positions,
    Appearances,
}

/// One staging chunk's worth of one stream.
struct Parcel {
    chunk: Chunk,
    stream: Stream,
    first: usize,
}

pub(super) struct Pages {
    pub list: Vec<Page>,
    pub page_len: usize,
    staging: Staging,
    parcels: Vec<Parcel>,
}

pub(super) fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let stages = wgpu::ShaderStages::COMPUTE | wgpu::ShaderStages::VERTEX;
    pipeline::group_layout(device, stages, &[READ, READ, READ, UNIFORM])
}

impl Parcel {
    fn fill(&self, circles: &Circles) -> Result<(), RenderError> {
        let (first, count) = (self.first, CHUNK_LEN.min(circles.len() - self.first));
        match self.stream {
            Stream::Positions => {
                self.chunk.fill(0, count, |at, out| circles.read_positions(first + at, out))
            }
            Stream::Appearances => {
                self.chunk.fill(0, count, |at, out| circles.read_appearances(first + at, out))
            }
        }
    }
}

fn stream_buffer(device: &wgpu::Device, programs: &Programs, capacity: usize) -> wgpu::Buffer {
    let mut usage = BufferUsages::VERTEX | BufferUsages::COPY_DST;
    usage.set(BufferUsages::STORAGE, programs.compute.is_some());
    pipeline::buffer(device, "circles", capacity * ITEM_BYTES, usage)
}

impl Page {
    fn new(device: &wgpu::Device, programs: &Programs, capacity: usize) -> Self {
        let mut page = Self {
            positions: stream_buffer(device, programs, capacity),
            earlier: None,
            appearances: stream_buffer(device, programs, capacity),
            len_on_gpu: CachedBuffer::uniform::<[u32; 4]>(device),
            group: None,
            capacity,
            len: 0,
        };
        page.bind(device, programs);
        page
    }

    /// Positions, earlier positions and appearances.
    pub fn streams(&self) -> [&wgpu::Buffer; 3] {
        [&self.positions, self.earlier.as_ref().unwrap_or(&self.positions), &self.appearances]
    }

    fn bind(&mut self, device: &wgpu::Device, programs: &Programs) {
        let [positions, earlier, appearances] = self.streams();
        let buffers = [positions, earlier, appearances, &self.len_on_gpu.buffer];
        let bindings = buffers.map(wgpu::Buffer::as_entire_binding);
        self.group = (programs.compute.as_ref())
            .map(|compute| pipeline::group(device, &compute.page_layout, bindings));
    }

    /// Makes the positions the earlier ones, and the old earlier ones room for the next.
    fn age(&mut self, device: &wgpu::Device, programs: &Programs) {
        let earlier =
            self.earlier.get_or_insert_with(|| stream_buffer(device, programs, self.capacity));
        std::mem::swap(earlier, &mut self.positions);
        self.bind(device, programs);
    }
}

impl Pages {
    pub fn new(device: &wgpu::Device, programs: &Programs) -> Self {
        let limits = device.limits();
        let bytes = match programs.compute {
            Some(_) => pipeline::largest_binding(&limits) as u64,
            None => limits.max_buffer_size,
        };
        Self {
            list: Vec::new(),
            page_len: (bytes / ITEM_BYTES as u64).clamp(1, LARGEST_PAGE as u64) as usize,
            staging: Staging::default(),
            parcels: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.list.iter().map(|page| page.len).sum()
    }

    /// The pages that `count` circles take.
    pub fn needed_for(&self, count: usize) -> usize {
        count.div_ceil(self.page_len)
    }

    pub fn resize(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        programs: &Programs,
        count: usize,
    ) {
        self.list.truncate(self.needed_for(count));
        for (index, first) in (0..count).step_by(self.page_len).enumerate() {
            let len = self.page_len.min(count - first);
            let current = self.list.get(index).map_or(0, |page| page.capacity);
            if let Some(capacity) = new_capacity(current, len, self.page_len) {
                self.list.truncate(index);
                self.list.push(Page::new(device, programs, capacity));
            }
            self.list[index].len = len;
            self.list[index].len_on_gpu.set(queue, &[len as u32, 0, 0, 0]);
        }
    }

    /// Copies what changed into staging memory. The pages must have room for `circles`.
    pub fn stage(
        &mut self,
        device: &wgpu::Device,
        programs: &Programs,
        circles: &Circles,
        change: Change,
    ) -> Result<(), RenderError> {
        if change.new_tick {
            self.list.iter_mut().for_each(|page| page.age(device, programs));
        }
        let firsts = (0..circles.len()).step_by(CHUNK_LEN);
        let written_by_tick = circles.staged.and_then(|staged| staged.take(circles.len()));
        let streams = [
            written_by_tick.is_none().then_some(Stream::Positions),
            change.appearances.then_some(Stream::Appearances),
        ];
        // Both streams of the same circles follow each other, so a slice leaves memory only once.
        for first in firsts.clone() {
            let parcel = |stream| Parcel { chunk: self.staging.take(device), stream, first };
            self.parcels.extend(streams.into_iter().flatten().map(parcel));
        }
        self.staging.trim(self.parcels.len().max(SPARE_CHUNKS));
        if circles.len() <= CHUNK_LEN {
            self.parcels.iter().try_for_each(|parcel| parcel.fill(circles))?;
        } else {
            self.parcels.par_iter().try_for_each(|parcel| parcel.fill(circles))?;
        }
        let ready = written_by_tick.into_iter().flatten().zip(firsts);
        self.parcels.extend(ready.map(|(chunk, first)| Parcel {
            chunk,
            stream: Stream::Positions,
            first,
        }));
        Ok(())
    }

    /// Records the copies of what was staged.
    pub fn send(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let (len, bytes) = (self.len(), |items: usize| (items * ITEM_BYTES) as u64);
        for Parcel { chunk, stream, first } in self.parcels.drain(..) {
            let (mut next, end) = (first, len.min(first + CHUNK_LEN));
            // A chunk may reach across pages.
            while next < end {
                let (page, place) = (&self.list[next / self.page_len], next % self.page_len);
                let count = (end - next).min(self.page_len - place);
                let target = match stream {
                    Stream::Positions => &page.positions,
                    Stream::Appearances => &page.appearances,
                };
                let from = bytes(next - first);
                encoder.copy_buffer_to_buffer(
                    &chunk.buffer,
                    from,
                    target,
                    bytes(place),
                    bytes(count),
                );
                next += count;
            }
            chunk.release(encoder);
        }
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.parcels.clear();
        self.staging.trim(0);
    }
}
