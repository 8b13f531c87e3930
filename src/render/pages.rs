//! Circles on the GPU: a buffer each for positions, radii and colours, split into pages that fit
//! the device's limits.

use super::pipeline::{self, new_capacity};
use super::staging::{self, CHUNK_BYTES, Staging};
use super::{Circles, RenderError};
use crate::Color;
use glam::Vec2;
use rayon::prelude::*;

/// The most that the counts in cull.wgsl's `Tally` can index.
const LARGEST_PAGE: usize = 1 << 24;

pub(super) struct Page {
    pub positions: wgpu::Buffer,
    pub radii: wgpu::Buffer,
    pub colors: wgpu::Buffer,
    /// The three buffers as page.wgsl binds them, where shaders can read storage.
    pub group: Option<wgpu::BindGroup>,
    pub capacity: usize,
    pub len: usize,
}

#[derive(Clone, Copy)]
enum Stream {
    Positions,
    Radii,
    Colors,
}

/// One staging chunk's worth of one stream.
struct Parcel {
    chunk: wgpu::Buffer,
    stream: Stream,
    first: usize,
    count: usize,
}

pub(super) struct Pages {
    pub list: Vec<Page>,
    pub layout: Option<wgpu::BindGroupLayout>,
    page_len: usize,
    staging: Staging,
    parcels: Vec<Parcel>,
}

impl Stream {
    fn parcel_len(self) -> usize {
        CHUNK_BYTES / self.item_bytes()
    }

    fn item_bytes(self) -> usize {
        match self {
            Self::Positions => size_of::<Vec2>(),
            Self::Radii => size_of::<f32>(),
            Self::Colors => size_of::<Color>(),
        }
    }
}

impl Parcel {
    fn fill(&self, circles: &Circles) -> Result<(), RenderError> {
        let Self { chunk, first, count, .. } = self;
        match self.stream {
            Stream::Positions => {
                staging::fill(chunk, *count, |at, out| circles.read_positions(first + at, out))
            }
            Stream::Radii => {
                staging::fill(chunk, *count, |at, out| circles.read_radii(first + at, out))
            }
            Stream::Colors => {
                staging::fill(chunk, *count, |at, out| circles.read_colors(first + at, out))
            }
        }
    }
}

impl Page {
    fn new(device: &wgpu::Device, layout: Option<&wgpu::BindGroupLayout>, capacity: usize) -> Self {
        let mut usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
        usage.set(wgpu::BufferUsages::STORAGE, layout.is_some());
        let streams = [Stream::Positions, Stream::Radii, Stream::Colors].map(|stream| {
            pipeline::buffer(device, "circles", capacity * stream.item_bytes(), usage)
        });
        let bindings = streams.each_ref().map(wgpu::Buffer::as_entire_binding);
        let group = layout.map(|layout| pipeline::group(device, layout, bindings));
        let [positions, radii, colors] = streams;
        Self { positions, radii, colors, group, capacity, len: 0 }
    }

    fn buffer(&self, stream: Stream) -> &wgpu::Buffer {
        match stream {
            Stream::Positions => &self.positions,
            Stream::Radii => &self.radii,
            Stream::Colors => &self.colors,
        }
    }
}

impl Pages {
    pub fn new(device: &wgpu::Device, as_storage: bool) -> Self {
        let limits = device.limits();
        let bytes = if as_storage {
            pipeline::largest_binding(&limits) as u64
        } else {
            limits.max_buffer_size
        };
        let fits = (bytes / size_of::<Vec2>() as u64) as usize;
        let stages = wgpu::ShaderStages::COMPUTE | wgpu::ShaderStages::VERTEX;
        Self {
            list: Vec::new(),
            layout: as_storage
                .then(|| pipeline::group_layout(device, stages, &[pipeline::READ; 3])),
            page_len: fits.clamp(1, LARGEST_PAGE),
            staging: Staging::default(),
            parcels: Vec::new(),
        }
    }

    pub fn sibling(&self) -> Self {
        Self {
            list: Vec::new(),
            layout: self.layout.clone(),
            page_len: self.page_len,
            staging: Staging::default(),
            parcels: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.list.iter().map(|page| page.len).sum()
    }

    fn resize(&mut self, device: &wgpu::Device, count: usize) {
        self.list.truncate(count.div_ceil(self.page_len));
        for (index, first) in (0..count).step_by(self.page_len).enumerate() {
            let len = self.page_len.min(count - first);
            let current = self.list.get(index).map_or(0, |page| page.capacity);
            if let Some(capacity) = new_capacity(current, len, self.page_len) {
                self.list.truncate(index);
                self.list.push(Page::new(device, self.layout.as_ref(), capacity));
            }
            self.list[index].len = len;
        }
    }

    /// Makes room for `circles`, and copies what changed into staging memory.
    pub fn stage(
        &mut self,
        device: &wgpu::Device,
        circles: &Circles,
        positions_only: bool,
    ) -> Result<(), RenderError> {
        let streams: &[Stream] = if positions_only && circles.len() == self.len() {
            &[Stream::Positions]
        } else {
            self.resize(device, circles.len());
            &[Stream::Positions, Stream::Radii, Stream::Colors]
        };
        // All streams of the same circles follow each other, so a slice leaves memory only once.
        let shortest = Stream::Positions.parcel_len();
        for (index, page) in self.list.iter().enumerate() {
            for offset in (0..page.len).step_by(shortest) {
                let due =
                    streams.iter().filter(|stream| offset.is_multiple_of(stream.parcel_len()));
                self.parcels.extend(due.map(|&stream| Parcel {
                    chunk: self.staging.take(device),
                    stream,
                    first: index * self.page_len + offset,
                    count: stream.parcel_len().min(page.len - offset),
                }));
            }
        }
        self.staging.trim(self.parcels.len().max(4));
        if circles.len() <= shortest {
            self.parcels.iter().try_for_each(|parcel| parcel.fill(circles))
        } else {
            self.parcels.par_iter().try_for_each(|parcel| parcel.fill(circles))
        }
    }

    /// Records the copies of what was staged, and returns their size in bytes.
    pub fn send(&mut self, encoder: &mut wgpu::CommandEncoder) -> usize {
        let mut sent = 0;
        for Parcel { chunk, stream, first, count } in self.parcels.drain(..) {
            let target = self.list[first / self.page_len].buffer(stream);
            let (offset, bytes) =
                (first % self.page_len * stream.item_bytes(), count * stream.item_bytes());
            encoder.copy_buffer_to_buffer(&chunk, 0, target, offset as u64, bytes as u64);
            self.staging.release(encoder, chunk);
            sent += bytes;
        }
        sent
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.parcels.clear();
        self.staging.trim(0);
    }
}
