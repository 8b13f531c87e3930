//! Painting without quads, for crowds of balls so small that the rasteriser's triangle rate is
//! the limit.
//!
//! Balls are binned into 4x4 tiles (`count`, `reserve`, `fill`). Then one thread a tile makes a heap
//! of its list, takes balls from the front, and blends its sixteen pixels in registers until they
//! are opaque. If the lists overflow, the pass paints nothing and fills in an indirect draw, so
//! that quads do the job in the same frame.

use super::cull::{Culler, Survivors, TALLY_DISPATCH};
use super::layer::Layer;
use super::pages::Page;
use super::pipeline::{self, Mirror, UNIFORM, WRITE, dispatch, new_capacity, wgsl};
use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use wgpu::BufferUsages;

pub(super) const TILE: u32 = 4;
/// The bytes of `Bins` before its tiles.
pub(super) const BINS_HEAD: usize = 24;

/// `Job` in tiles.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Job {
    pub balls: u32,
    pub culled: u32,
    padding: [u32; 2],
}

pub(super) fn source(layer: wgpu::TextureFormat) -> String {
    let texel =
        if layer == wgpu::TextureFormat::Rgba32Float { "rgba32float" } else { "rgba16float" };
    format!("alias Layer = texture_storage_2d<{texel}, write>;\n{}", wgsl!("ball", "page", "tiles"))
}

struct Lists {
    /// Starts with the arguments of the fallback draw.
    bins: wgpu::Buffer,
    group: wgpu::BindGroup,
    layer: wgpu::TextureView,
    grid: UVec2,
    capacity: usize,
}

pub(super) struct Tiler {
    count: wgpu::ComputePipeline,
    reserve: wgpu::ComputePipeline,
    fill: wgpu::ComputePipeline,
    paint: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    job: Mirror,
    /// Bound when nothing was culled, and never read.
    no_survivors: Survivors,
    lists: Option<Lists>,
}

impl Tiler {
    pub fn new(
        device: &wgpu::Device,
        scene: &wgpu::BindGroupLayout,
        balls: &wgpu::BindGroupLayout,
        culler: &Culler,
        format: wgpu::TextureFormat,
    ) -> Self {
        let layer = wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format,
            view_dimension: wgpu::TextureViewDimension::D2,
        };
        let layout = pipeline::group_layout(
            device,
            wgpu::ShaderStages::COMPUTE,
            &[UNIFORM, WRITE, WRITE, layer],
        );
        let [count, reserve, fill, paint] = pipeline::compute_pipelines(
            device,
            &pipeline::shader(device, "tiles", &source(format)),
            &[scene, balls, &layout, &culler.tiles_layout],
            ["count", "reserve", "fill", "paint"],
        );
        let (job, no_survivors) =
            (Mirror::uniform::<Job>(device), culler.allocate_survivors(device, 1));
        Self { count, reserve, fill, paint, layout, job, no_survivors, lists: None }
    }

    pub fn release(&mut self) {
        self.lists = None;
    }

    /// Makes room for about `entries` list entries.
    pub fn allocate(&mut self, device: &wgpu::Device, layer: &Layer, entries: usize) {
        let Some(view) = layer.view() else { return };
        let limits = device.limits();
        let most =
            (limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / 4) as usize;
        let current =
            self.lists.as_ref().filter(|lists| lists.layer == *view).map_or(0, |l| l.capacity);
        let Some(capacity) = new_capacity(current, entries.min(most), most) else { return };

        self.lists = None;
        let grid = UVec2::new(view.texture().width(), view.texture().height()) / TILE;
        let bins_bytes = (BINS_HEAD + 8 * grid.element_product() as usize).next_multiple_of(16);
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_DST;
        let bins = pipeline::buffer(device, "bins", bins_bytes, usage);
        let lists = pipeline::buffer(device, "lists", capacity * 4, BufferUsages::STORAGE);
        let [job, bins_binding, lists] =
            [&self.job.buffer, &bins, &lists].map(wgpu::Buffer::as_entire_binding);
        let bindings = [job, bins_binding, lists, wgpu::BindingResource::TextureView(view)];
        let group = pipeline::group(device, &self.layout, bindings);
        self.lists = Some(Lists { bins, group, layer: view.clone(), grid, capacity });
    }

    /// Overwrites the whole layer, and returns the arguments of the fallback draw.
    pub fn encode(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        scene: &wgpu::BindGroup,
        page: &Page,
        survivors: Option<&Survivors>,
    ) -> Option<wgpu::Buffer> {
        let lists = self.lists.as_ref()?;
        let balls = page.len as u32;
        self.job.set(queue, &[Job { balls, culled: survivors.is_some().into(), padding: [0; 2] }]);
        encoder.clear_buffer(&lists.bins, 0, None);

        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, scene, &[]);
        pass.set_bind_group(1, page.group.as_ref(), &[]);
        pass.set_bind_group(2, &lists.group, &[]);
        pass.set_bind_group(3, &survivors.unwrap_or(&self.no_survivors).for_tiles, &[]);
        for (by_ball, by_tile) in [(&self.count, &self.reserve), (&self.fill, &self.paint)] {
            if let Some(survivors) = survivors {
                pass.set_pipeline(by_ball);
                pass.dispatch_workgroups_indirect(&survivors.tally, TALLY_DISPATCH);
            } else {
                dispatch(&mut pass, by_ball, balls);
            }
            pass.set_pipeline(by_tile);
            pass.dispatch_workgroups(lists.grid.y.div_ceil(8), lists.grid.x.div_ceil(8), 1);
        }
        Some(lists.bins.clone())
    }
}
