//! Painting without quads, for crowds of balls so small that the rasteriser's triangle rate is
//! the limit.
//!
//! Balls are binned into 4x4 tiles (`count`, `reserve`, `fill`). Then one thread for each tile that
//! has any makes a heap of its list, takes balls from the front, and blends its sixteen pixels in
//! registers until they are opaque. If the lists overflow, `decide` switches the indirect draws
//! over, so that quads do the job in the same frame.

use super::cull::{Culler, Survivors, TALLY_DISPATCH};
use super::layer::{CLEAR, Compositor, Layer};
use super::pages::Page;
use super::pipeline::{self, CachedBuffer, Indirect, UNIFORM, WRITE, dispatch, new_capacity, wgsl};
use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use std::mem::offset_of;
use wgpu::BufferUsages;

pub(super) const SOURCE: &str = wgsl!("ball", "page", "tiles");
pub(super) const TILE: u32 = 4;
/// The bytes of `Bins` before its tiles, and of each `Tile`.
pub(super) const BINS_HEAD: usize = 16;
pub(super) const TILE_BYTES: usize = 12;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// `Job` in tiles.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Job {
    pub balls: u32,
    pub culled: u32,
    padding: [u32; 2],
}

/// `Orders` in tiles.wgsl. Only the GPU makes one.
#[repr(C)]
pub(super) struct Orders {
    pub paint: [u32; 4],
    pub show_tiles: [u32; 4],
    pub draw_quads: [u32; 4],
    pub show_quads: [u32; 4],
}

struct Lists {
    bins: wgpu::Buffer,
    group: wgpu::BindGroup,
    /// Binds the orders in place of the lists: a dispatch cannot bind its own arguments.
    deciding_group: wgpu::BindGroup,
    size_px: UVec2,
    capacity: usize,
}

pub(super) struct Tiler {
    count: wgpu::ComputePipeline,
    reserve: wgpu::ComputePipeline,
    decide: wgpu::ComputePipeline,
    fill: wgpu::ComputePipeline,
    paint: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    job: CachedBuffer,
    orders: wgpu::Buffer,
    /// Bound when nothing was culled, and never read.
    no_survivors: Survivors,
    layer: Option<Layer>,
    lists: Option<Lists>,
}

impl Tiler {
    pub fn new(
        device: &wgpu::Device,
        scene: &wgpu::BindGroupLayout,
        balls: &wgpu::BindGroupLayout,
        culler: &Culler,
    ) -> Self {
        let layer = wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: FORMAT,
            view_dimension: wgpu::TextureViewDimension::D2,
        };
        let layout = pipeline::group_layout(
            device,
            wgpu::ShaderStages::COMPUTE,
            &[UNIFORM, WRITE, WRITE, layer],
        );
        let [count, reserve, decide, fill, paint] = pipeline::compute_pipelines(
            device,
            &pipeline::shader(device, "tiles", SOURCE),
            &[scene, balls, &layout, &culler.tiles_layout],
            ["count", "reserve", "decide", "fill", "paint"],
        );
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT;
        Self {
            count,
            reserve,
            decide,
            fill,
            paint,
            layout,
            job: CachedBuffer::uniform::<Job>(device),
            orders: pipeline::buffer(device, "orders", size_of::<Orders>(), usage),
            no_survivors: culler.allocate_survivors(device, 1),
            layer: None,
            lists: None,
        }
    }

    pub fn sibling(&self, device: &wgpu::Device, culler: &Culler) -> Self {
        Self {
            count: self.count.clone(),
            reserve: self.reserve.clone(),
            decide: self.decide.clone(),
            fill: self.fill.clone(),
            paint: self.paint.clone(),
            layout: self.layout.clone(),

            job: CachedBuffer::uniform::<Job>(device),
            orders: pipeline::buffer(device, "orders", size_of::<Orders>(), self.orders.usage()),
            no_survivors: culler.allocate_survivors(device, 1),
            layer: None,
            lists: None,
        }
    }

    pub fn release(&mut self) {
        (self.layer, self.lists) = (None, None);
    }

    /// Makes room for a view of this size and about `entries` list entries.
    pub fn allocate(
        &mut self,
        device: &wgpu::Device,
        compositor: &Compositor,
        size_px: UVec2,
        entries: usize,
    ) {
        let layer = compositor.fit(
            device,
            &mut self.layer,
            size_px,
            FORMAT,
            wgpu::TextureUsages::STORAGE_BINDING,
        );
        let (size_px, most) = (layer.size_px, pipeline::largest_binding(&device.limits()) / 4);
        let current = self
            .lists
            .as_ref()
            .filter(|lists| lists.size_px == size_px)
            .map_or(0, |lists| lists.capacity);
        let Some(capacity) = new_capacity(current, entries.min(most), most) else { return };

        self.lists = None;
        let bins_bytes = BINS_HEAD + TILE_BYTES * (size_px / TILE).element_product() as usize;
        let bins = pipeline::buffer(
            device,
            "bins",
            bins_bytes,
            BufferUsages::STORAGE | BufferUsages::COPY_DST,
        );
        let lists = pipeline::buffer(device, "lists", capacity * 4, BufferUsages::STORAGE);
        let [group, deciding_group] = [&lists, &self.orders].map(|third| {
            let [job, bins, third] =
                [&self.job.buffer, &bins, third].map(wgpu::Buffer::as_entire_binding);
            pipeline::group(
                device,
                &self.layout,
                [job, bins, third, wgpu::BindingResource::TextureView(&layer.view)],
            )
        });
        self.lists = Some(Lists { bins, group, deciding_group, size_px, capacity });
    }

    pub fn encode(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        scene: &wgpu::BindGroup,
        page: &Page,
        survivors: Option<&Survivors>,
    ) {
        let (Some(layer), Some(lists)) = (&self.layer, &self.lists) else { return };
        let balls = page.len as u32;
        self.job.set(queue, &[Job { balls, culled: survivors.is_some().into(), padding: [0; 2] }]);
        encoder.clear_buffer(&lists.bins, 0, None);
        drop(pipeline::begin_pass(encoder, &layer.view, CLEAR));

        let by_ball = |pass: &mut wgpu::ComputePass, pipeline| match survivors {
            Some(survivors) => {
                pipeline::dispatch_as_ordered(pass, pipeline, &survivors.tally, TALLY_DISPATCH)
            }
            None => dispatch(pass, pipeline, balls),
        };
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, scene, &[]);
        pass.set_bind_group(1, page.group.as_ref(), &[]);
        pass.set_bind_group(2, &lists.group, &[]);
        pass.set_bind_group(3, &survivors.unwrap_or(&self.no_survivors).for_tiles, &[]);
        by_ball(&mut pass, &self.count);
        let groups = (lists.size_px / TILE).map(|tiles| tiles.div_ceil(8));
        pass.set_pipeline(&self.reserve);
        pass.dispatch_workgroups(groups.x, groups.y, 1);
        pass.set_bind_group(2, &lists.deciding_group, &[]);
        dispatch(&mut pass, &self.decide, 1);
        pass.set_bind_group(2, &lists.group, &[]);
        by_ball(&mut pass, &self.fill);
        pipeline::dispatch_as_ordered(
            &mut pass,
            &self.paint,
            &self.orders,
            offset_of!(Orders, paint) as u64,
        );
    }

    /// Lays the tiles over the pass, unless they overflowed.
    pub fn show(&self, pass: &mut wgpu::RenderPass<'_>, compositor: &Compositor) {
        if let Some(layer) = &self.layer {
            compositor.show(pass, layer, Some(self.order(offset_of!(Orders, show_tiles))));
        }
    }

    /// Clears the quads' layer only if it is needed: overflowed tiles leave their own layer blank.
    pub fn clear_for_quads(&self, pass: &mut wgpu::RenderPass<'_>, compositor: &Compositor) {
        if let Some(layer) = &self.layer {
            compositor.copy(pass, layer, self.show_quads());
        }
    }

    /// A draw of all the quads if the tiles overflowed, and else of none.
    pub fn draw_quads(&self) -> Indirect<'_> {
        self.order(offset_of!(Orders, draw_quads))
    }

    /// Likewise for laying those quads' layer over the pass.
    pub fn show_quads(&self) -> Indirect<'_> {
        self.order(offset_of!(Orders, show_quads))
    }

    fn order(&self, offset: usize) -> Indirect<'_> {
        Indirect { buffer: &self.orders, offset: offset as u64 }
    }
}
