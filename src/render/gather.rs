//! Circles from the caller's own GPU buffers.
//!
//! One compute pass copies them into the renderer's pages. That costs a small part of culling them,
//! and in return any layout works, and the caller may overwrite its buffers at once.

use super::RenderError;
use super::crowd::{SAMPLES, Sample};
use super::pages::Page;
use super::pass_clock::{Pass, PassClock};
use super::pipeline::{self, READ, UNIFORM, WRITE, wgsl};
use super::readback::Readback;
use crate::{Circle, Color};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2};
use std::mem::offset_of;
use wgpu::BufferUsages;

pub(super) const SOURCE: &str = wgsl!("dispatch", "gather");
const WORD: u64 = size_of::<u32>() as u64;

/// Where one field of each circle lies in a buffer. The buffer needs `STORAGE` usage.
#[derive(Clone, Copy, Debug)]
pub struct GpuField<'a> {
    /// The buffer.
    pub buffer: &'a wgpu::Buffer,
    /// The bytes before the first circle's value: a multiple of 4.
    pub offset: u64,
    /// The bytes from one circle's value to the next: a multiple of 4. At 0, all share one value.
    pub stride: u64,
}

/// Circles in your own GPU buffers, in paint order.
#[derive(Clone, Copy, Debug)]
pub struct GpuCircles<'a> {
    /// How many there are.
    pub count: usize,
    /// Two `f32` each.
    pub positions: GpuField<'a>,
    /// One `f32` each.
    pub radii: GpuField<'a>,
    /// Red, green, blue and alpha in a byte each, as WGSL's `pack4x8unorm` gives them.
    pub colors: GpuField<'a>,
    /// What the positions are offsets from.
    pub origin: DVec2,
}

impl<'a> GpuCircles<'a> {
    /// The first `count` records of a buffer, each laid out like a [`Circle`].
    pub fn records(buffer: &'a wgpu::Buffer, count: usize) -> Self {
        let stride = size_of::<Circle>() as u64;
        let field = |offset: usize| GpuField { buffer, offset: offset as u64, stride };
        Self {
            count,
            positions: field(offset_of!(Circle, position)),
            radii: field(offset_of!(Circle, radius)),
            colors: field(offset_of!(Circle, color)),
            origin: DVec2::ZERO,
        }
    }

    fn fields(&self) -> [Values<'a>; 3] {
        [
            Values {
                name: "positions",
                field: self.positions,
                bytes_each: size_of::<Vec2>() as u64,
            },
            Values { name: "radii", field: self.radii, bytes_each: size_of::<f32>() as u64 },
            Values { name: "colors", field: self.colors, bytes_each: size_of::<Color>() as u64 },
        ]
    }

    pub(super) fn check(&self) -> Result<(), RenderError> {
        self.fields().iter().try_for_each(|values| values.check(self.count))
    }
}

struct Values<'a> {
    name: &'static str,
    field: GpuField<'a>,
    bytes_each: u64,
}

impl<'a> Values<'a> {
    /// The bytes up to the end of the value at `index`.
    fn end_of(&self, index: usize) -> u64 {
        let GpuField { offset, stride, .. } = self.field;
        stride.saturating_mul(index as u64).saturating_add(offset).saturating_add(self.bytes_each)
    }

    fn check(&self, count: usize) -> Result<(), RenderError> {
        let GpuField { buffer, offset, stride } = self.field;
        let fault = if !buffer.usage().contains(BufferUsages::STORAGE) {
            "it was made without BufferUsages::STORAGE"
        } else if !offset.is_multiple_of(WORD) || !stride.is_multiple_of(WORD) {
            "its offset and stride must be multiples of 4"
        } else if count > 0 && self.end_of(count - 1) > buffer.size() {
            "it is too short for that many circles"
        } else {
            return Ok(());
        };
        Err(RenderError::UnfitBuffer { field: self.name, fault })
    }

    /// How many values fit in one binding, wherever it starts.
    fn most_in_a_binding(&self, limits: &wgpu::Limits) -> usize {
        let slack = u64::from(limits.min_storage_buffer_offset_alignment) + self.bytes_each;
        let room = (pipeline::largest_binding(limits) as u64).saturating_sub(slack);
        room.checked_div(self.field.stride).map_or(usize::MAX, |strides| strides as usize + 1)
    }

    /// A binding that holds `len` values from `first` on, and where they lie in it.
    fn bind(
        &self,
        first: usize,
        len: usize,
        limits: &wgpu::Limits,
    ) -> (wgpu::BindingResource<'a>, Field) {
        let start = self.end_of(first) - self.bytes_each;
        let offset = start - start % u64::from(limits.min_storage_buffer_offset_alignment);
        let size = wgpu::BufferSize::new(self.end_of(first + len - 1) - offset);
        let binding = wgpu::BufferBinding { buffer: self.field.buffer, offset, size };
        let [start, stride] =
            [start - offset, self.field.stride].map(|bytes| (bytes / WORD) as u32);
        (wgpu::BindingResource::Buffer(binding), Field { start, stride, padding: [0; 2] })
    }
}

/// `Field` in gather.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Field {
    start: u32,
    stride: u32,
    padding: [u32; 2],
}

/// `Batch` in gather.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Batch {
    pub position: Field,
    pub radius: Field,
    pub color: Field,
    pub first_in_page: u32,
    pub first_of_all: u32,
    pub len: u32,
    pub stretch_bits: u32,
}

pub(super) struct GatherProgram {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
}

impl GatherProgram {
    pub fn new(device: &wgpu::Device) -> Self {
        let bindings = [UNIFORM, READ, READ, READ, WRITE, WRITE, WRITE];
        let layout = pipeline::group_layout(device, wgpu::ShaderStages::COMPUTE, &bindings);
        let module = pipeline::shader(device, "gather", SOURCE);
        let [pipeline] = pipeline::compute_pipelines(device, &module, &[&layout], ["gather"]);
        Self { pipeline, layout }
    }
}

pub(super) struct Gatherer {
    /// One for each batch.
    uniforms: Vec<pipeline::CachedBuffer>,
    /// This frame's batches, and their lengths.
    batches: Vec<(wgpu::BindGroup, u32)>,
    sampled_on_gpu: wgpu::Buffer,
    sampled_len: usize,
    sampled: Readback<Vec<Circle>>,
}

impl Gatherer {
    pub fn new(device: &wgpu::Device) -> Self {
        let (bytes, usage) =
            (SAMPLES * size_of::<Circle>(), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        Self {
            uniforms: Vec::new(),
            batches: Vec::new(),
            sampled_on_gpu: pipeline::buffer(device, "sample", bytes, usage),
            sampled_len: 0,
            sampled: Readback::default(),
        }
    }

    /// Binds `circles`, which have passed their check, to pages that have room for them.
    pub fn prepare(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        program: &GatherProgram,
        circles: &GpuCircles,
        pages: &[Page],
    ) {
        let (limits, fields) = (device.limits(), circles.fields());
        let most =
            fields.iter().map(|it| it.most_in_a_binding(&limits)).fold(usize::MAX, usize::min);
        let stretch_bits = circles.count.div_ceil(SAMPLES).next_power_of_two().ilog2();
        self.sampled_len = circles.count >> stretch_bits;
        self.batches.clear();
        let mut first = 0;
        for page in pages {
            for first_in_page in (0..page.len).step_by(most) {
                let len = most.min(page.len - first_in_page);
                let [(positions, position), (radii, radius), (colors, color)] =
                    fields.each_ref().map(|values| values.bind(first, len, &limits));
                if self.uniforms.len() == self.batches.len() {
                    self.uniforms.push(pipeline::CachedBuffer::uniform::<Batch>(device));
                }
                let uniform = &mut self.uniforms[self.batches.len()];
                let batch = Batch {
                    position,
                    radius,
                    color,
                    first_in_page: first_in_page as u32,
                    first_of_all: first as u32,
                    len: len as u32,
                    stretch_bits,
                };
                uniform.set(queue, &[batch]);
                let bindings = [
                    uniform.buffer.as_entire_binding(),
                    positions,
                    radii,
                    colors,
                    page.positions.as_entire_binding(),
                    page.appearances.as_entire_binding(),
                    self.sampled_on_gpu.as_entire_binding(),
                ];
                self.batches.push((pipeline::group(device, &program.layout, bindings), batch.len));
                first += len;
            }
        }
    }

    /// Records the copies that `prepare` set up, if there are any.
    pub fn encode(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        clock: &PassClock,
        program: &GatherProgram,
    ) {
        if self.batches.is_empty() {
            return;
        }
        let mut pass = clock.compute_pass(encoder, Pass::Gather);
        for (group, len) in self.batches.drain(..) {
            pass.set_bind_group(0, &group, &[]);
            pipeline::dispatch(&mut pass, &program.pipeline, len);
        }
        drop(pass);
        let written = (&self.sampled_on_gpu, 0..self.sampled_len * size_of::<Circle>());
        self.sampled.request(device, encoder, written, <[Circle]>::to_vec);
    }

    /// A sample from the latest frame that the GPU has finished, to stand for `count` circles.
    pub fn sample(&self, count: usize) -> Option<Sample> {
        Some(Sample::standing_for(count, self.sampled.latest()?))
    }
}
