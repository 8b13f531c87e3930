//! Short forms of the wgpu descriptors that every pipeline here repeats.

use bytemuck::Pod;
use std::num::NonZeroU64;

pub(crate) use crate::descriptors::{begin_pass, buffer, texture};

/// The attachments of the pass that `render` will draw into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PassFormat {
    /// The colour format, sRGB or not.
    pub color: wgpu::TextureFormat,
    /// The MSAA sample count.
    pub samples: u32,
    /// The depth format, if the pass has one. Depth is neither tested nor written.
    pub depth: Option<wgpu::TextureFormat>,
}

impl From<wgpu::TextureFormat> for PassFormat {
    fn from(color: wgpu::TextureFormat) -> Self {
        Self { color, samples: 1, depth: None }
    }
}

impl PassFormat {
    pub(super) fn multisample(&self) -> wgpu::MultisampleState {
        wgpu::MultisampleState { count: self.samples, ..Default::default() }
    }

    pub(super) fn depth_stencil(&self) -> Option<wgpu::DepthStencilState> {
        self.depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: format.has_depth_aspect().then_some(false),
            depth_compare: format.has_depth_aspect().then_some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }
}

/// Joins files of shaders/ into one source.
macro_rules! wgsl {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))),+)
    };
}
pub(super) use wgsl;

pub(super) fn shader(device: &wgpu::Device, label: &str, source: &str) -> wgpu::ShaderModule {
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some(label),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    })
}

pub(super) const UNIFORM: wgpu::BindingType = buffer_binding(wgpu::BufferBindingType::Uniform);
pub(super) const READ: wgpu::BindingType =
    buffer_binding(wgpu::BufferBindingType::Storage { read_only: true });
pub(super) const WRITE: wgpu::BindingType =
    buffer_binding(wgpu::BufferBindingType::Storage { read_only: false });

const fn buffer_binding(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// A layout whose bindings are numbered in the order given.
pub(super) fn group_layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    bindings: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    let entry =
        |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

pub(super) fn group<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// A binding of the first `bytes` of a buffer.
pub(super) fn head_of(buffer: &wgpu::Buffer, bytes: usize) -> wgpu::BindingResource<'_> {
    let size = NonZeroU64::new(bytes as u64);
    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
}

fn pipeline_layout(
    device: &wgpu::Device,
    groups: &[&wgpu::BindGroupLayout],
) -> wgpu::PipelineLayout {
    let groups: Vec<_> = groups.iter().copied().map(Some).collect();
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &groups,
        immediate_size: 0,
    })
}

pub(super) fn compute_pipelines<const N: usize>(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    groups: &[&wgpu::BindGroupLayout],
    entry_points: [&str; N],
) -> [wgpu::ComputePipeline; N] {
    let layout = pipeline_layout(device, groups);
    entry_points.map(|name| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: Some(&layout),
            module,
            entry_point: Some(name),
            compilation_options: Default::default(),
            cache: None,
        })
    })
}

/// `GROUP_SIZE` in dispatch.wgsl.
pub(super) const GROUP_SIZE: u32 = 64;

/// Runs at least `threads` threads, as `thread_index` in dispatch.wgsl numbers them.
pub(super) fn dispatch(
    pass: &mut wgpu::ComputePass,
    pipeline: &wgpu::ComputePipeline,
    threads: u32,
) {
    let groups = threads.div_ceil(GROUP_SIZE).max(1);
    let rows = groups.div_ceil(u16::MAX.into());
    pass.set_pipeline(pipeline);
    pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
}

/// Runs as many groups as the GPU has written at `offset` in `orders`.
pub(super) fn dispatch_as_ordered(
    pass: &mut wgpu::ComputePass,
    pipeline: &wgpu::ComputePipeline,
    orders: &wgpu::Buffer,
    offset: u64,
) {
    pass.set_pipeline(pipeline);
    pass.dispatch_workgroups_indirect(orders, offset);
}

/// The bytes of the largest buffer that a shader can bind as storage.
pub(super) fn largest_binding(limits: &wgpu::Limits) -> usize {
    limits
        .max_storage_buffer_binding_size
        .min(limits.max_buffer_size)
        .try_into()
        .unwrap_or(usize::MAX)
}

/// A strip of triangles whose fragment entry point `paint` gives premultiplied colours.
pub(super) struct Strip<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub vertex: &'a str,
    pub instances: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub groups: &'a [&'a wgpu::BindGroupLayout],
    pub constants: &'a [(&'a str, f64)],
}

impl Strip<'_> {
    /// A pipeline that lays its colours over the target's.
    pub fn build(&self, device: &wgpu::Device, format: PassFormat) -> wgpu::RenderPipeline {
        self.build_with(device, format, Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING))
    }

    pub fn build_with(
        &self,
        device: &wgpu::Device,
        format: PassFormat,
        blend: Option<wgpu::BlendState>,
    ) -> wgpu::RenderPipeline {
        let options =
            wgpu::PipelineCompilationOptions { constants: self.constants, ..Default::default() };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.vertex),
            layout: Some(&pipeline_layout(device, self.groups)),
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: Some(self.vertex),
                compilation_options: options.clone(),
                buffers: self.instances,
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: format.depth_stencil(),
            multisample: format.multisample(),
            fragment: Some(wgpu::FragmentState {
                module: self.module,
                entry_point: Some("paint"),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState {
                    format: format.color,
                    blend,
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A vertex buffer that holds one `T` for each instance.
pub(super) const fn instances<T>(
    attributes: &[wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'_>> {
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes,
    })
}

/// A small buffer that is written only when its contents change, as each write allocates.
pub(super) struct CachedBuffer {
    pub buffer: wgpu::Buffer,
    sent: Vec<u8>,
}

impl CachedBuffer {
    pub fn new(
        device: &wgpu::Device,
        label: &str,
        bytes: usize,
        usage: wgpu::BufferUsages,
    ) -> Self {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        Self { buffer: buffer(device, label, bytes, usage), sent: Vec::new() }
    }

    pub fn uniform<T>(device: &wgpu::Device) -> Self {
        Self::new(device, std::any::type_name::<T>(), size_of::<T>(), wgpu::BufferUsages::UNIFORM)
    }

    pub fn set<T: Pod>(&mut self, queue: &wgpu::Queue, values: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        if self.sent != bytes {
            queue.write_buffer(&self.buffer, 0, bytes);
            bytes.clone_into(&mut self.sent);
        }
    }
}

/// The capacity to allocate for `needed` items, if `current` is too small or far too large.
/// The slack keeps a slowly changing count from allocating on every frame.
pub(super) fn new_capacity(current: usize, needed: usize, most: usize) -> Option<usize> {
    let roomy = (needed + needed / 8 + 1024).min(most);
    (needed > current || current > 4 * roomy || current == 0).then_some(roomy)
}
