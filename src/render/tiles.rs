//! Painting without quads, which saves the rasteriser's setup and all its blending.
//!
//! Balls are binned into 4x4 tiles (`bin`, `reserve`, `bin` again). Then one thread for each tile
//! that has any makes a heap of its list, takes balls from the front, and blends its sixteen pixels
//! in registers until they are opaque. If the lists overflow, `decide` switches the indirect orders
//! over, so that quads do the job in the same frame. Each page is painted on its own.

use super::cull::{CullPrograms, Survivors, TALLY_DISPATCH};
use super::layer::{Compositor, Layer};
use super::pages::Page;
use super::pass_clock::{Pass, PassClock};
use super::pipeline::{self, CachedBuffer, UNIFORM, WRITE, dispatch, new_capacity, wgsl};
use super::readback::Readback;
use std::mem::offset_of;
use wgpu::{BufferUsages, TextureUsages};

pub(super) const SOURCE: &str = wgsl!("blending", "ball", "page", "dispatch", "tiles");
/// The side of a tile in pixels.
pub(super) const TILE: u32 = 4;
/// The side of `reserve`'s groups, in tiles.
const RESERVE_GROUP: u32 = 8;
/// The bytes of `Bins` that outlast a page, those before its tiles, and those of each `Tile`.
pub(super) const BINS_KEPT: usize = 4;
pub(super) const BINS_HEAD: usize = 24;
pub(super) const TILE_BYTES: usize = 12;
const ENTRY_BYTES: usize = size_of::<u32>();
/// Floats, as sums may pass 1.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// `Orders` in tiles.wgsl. Only the GPU makes one.
#[repr(C)]
pub(super) struct Orders {
    pub paint: [u32; 4],
    pub draw_survivors: [u32; 4],
    pub draw_batch: [u32; 4],
    pub draw_rest: [u32; 4],
}

pub(super) struct TilePrograms {
    bin: wgpu::ComputePipeline,
    reserve: wgpu::ComputePipeline,
    decide: wgpu::ComputePipeline,
    paint: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
}

impl TilePrograms {
    pub fn new(
        device: &wgpu::Device,
        [scene, page, survivors]: [&wgpu::BindGroupLayout; 3],
    ) -> Self {
        let layer = wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: FORMAT,
            view_dimension: wgpu::TextureViewDimension::D2,
        };
        let bindings = [UNIFORM, WRITE, WRITE, layer];
        let layout = pipeline::group_layout(device, wgpu::ShaderStages::COMPUTE, &bindings);
        let [bin, reserve, decide, paint] = pipeline::compute_pipelines(
            device,
            &pipeline::shader(device, "tiles", SOURCE),
            &[scene, page, &layout, survivors],
            ["bin", "reserve", "decide", "paint"],
        );
        Self { bin, reserve, decide, paint, layout }
    }
}

struct Lists {
    group: wgpu::BindGroup,
    /// Binds the orders in place of the lists: a dispatch cannot bind its own arguments.
    deciding_group: wgpu::BindGroup,
    capacity: usize,
}

/// All that tiles need for a view of one size.
pub(super) struct Tiler {
    /// The latest page's picture. It is blank if that page overflowed.
    pub layer: Layer,
    /// Binds the quads' layer with the tiles in front.
    pub both_layers: wgpu::BindGroup,
    culled: CachedBuffer,
    bins: wgpu::Buffer,
    orders: wgpu::Buffer,
    /// Bound when nothing was culled, and never read.
    no_survivors: Survivors,
    lists: Option<Lists>,
    overflowed: Readback<bool>,
}

impl Tiler {
    /// Tiles in front of `behind`, whose sides must be whole tiles.
    pub fn new(
        device: &wgpu::Device,
        cull: &CullPrograms,
        compositor: &Compositor,
        behind: &Layer,
    ) -> Self {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        let layer = compositor.new_layer(device, behind.size_px, FORMAT, usage);
        let bins_bytes = BINS_HEAD + TILE_BYTES * (layer.size_px / TILE).element_product() as usize;
        let bins_usage = BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
        let orders_usage = BufferUsages::STORAGE | BufferUsages::INDIRECT;
        Self {
            both_layers: compositor.bind(device, &behind.view, &layer.view),
            layer,
            culled: CachedBuffer::uniform::<[u32; 4]>(device),
            bins: pipeline::buffer(device, "bins", bins_bytes, bins_usage),
            orders: pipeline::buffer(device, "orders", size_of::<Orders>(), orders_usage),
            no_survivors: Survivors::new(device, cull, 1),
            lists: None,
            overflowed: Readback::default(),
        }
    }

    /// Makes room for about `entries` list entries a page.
    pub fn prepare(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        programs: &TilePrograms,
        entries: usize,
        culled: bool,
    ) {
        self.culled.set(queue, &[culled.into(), 0u32, 0, 0]);
        let most = pipeline::largest_binding(&device.limits()).min(u32::MAX as usize) / ENTRY_BYTES;
        let current = self.lists.as_ref().map_or(0, |lists| lists.capacity);
        let Some(capacity) = new_capacity(current, entries.min(most), most) else { return };

        self.lists = None;
        let lists =
            pipeline::buffer(device, "lists", capacity * ENTRY_BYTES, BufferUsages::STORAGE);
        let [group, deciding_group] = [&lists, &self.orders].map(|third| {
            let [culled, bins, third] =
                [&self.culled.buffer, &self.bins, third].map(wgpu::Buffer::as_entire_binding);
            let layer = wgpu::BindingResource::TextureView(&self.layer.view);
            pipeline::group(device, &programs.layout, [culled, bins, third, layer])
        });
        self.lists = Some(Lists { group, deciding_group, capacity });
    }

    pub fn start_frame(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(&self.bins, 0, Some(BINS_KEPT as u64));
    }

    /// Paints one page into the tiles' layer, in place of what it held.
    pub fn encode(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        clock: &PassClock,
        programs: &TilePrograms,
        scene: &wgpu::BindGroup,
        page: &Page,
        survivors: Option<&Survivors>,
    ) {
        let Some(lists) = &self.lists else { return };
        encoder.clear_buffer(&self.bins, BINS_KEPT as u64, None);
        let blank = wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT);
        drop(pipeline::begin_pass(encoder, &self.layer.view, blank));

        let bin = |pass: &mut wgpu::ComputePass| match survivors {
            Some(Survivors { tally, .. }) => {
                pipeline::dispatch_as_ordered(pass, &programs.bin, tally, TALLY_DISPATCH);
            }
            None => dispatch(pass, &programs.bin, page.len as u32),
        };
        let mut pass = clock.compute_pass(encoder, Pass::Tiles);
        pass.set_bind_group(0, scene, &[]);
        pass.set_bind_group(1, page.group.as_ref(), &[]);
        pass.set_bind_group(2, &lists.group, &[]);
        pass.set_bind_group(3, &survivors.unwrap_or(&self.no_survivors).as_result, &[]);
        bin(&mut pass);
        let groups = (self.layer.size_px / TILE).map(|tiles| tiles.div_ceil(RESERVE_GROUP));
        pass.set_pipeline(&programs.reserve);
        pass.dispatch_workgroups(groups.x, groups.y, 1);
        pass.set_bind_group(2, &lists.deciding_group, &[]);
        dispatch(&mut pass, &programs.decide, 1);
        pass.set_bind_group(2, &lists.group, &[]);
        bin(&mut pass);
        let paint = offset_of!(Orders, paint) as u64;
        pipeline::dispatch_as_ordered(&mut pass, &programs.paint, &self.orders, paint);
    }

    /// Its draws are of the latest page's quads if its tiles overflowed, and else of none.
    pub fn orders(&self) -> &wgpu::Buffer {
        &self.orders
    }

    pub fn end_frame(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        let flag = (&self.bins, 0..BINS_KEPT);
        self.overflowed.request(device, encoder, flag, |flag: &[u32]| flag[0] != 0);
    }

    /// Whether any page overflowed, in the latest frame that the GPU has finished.
    pub fn overflowed(&self) -> bool {
        self.overflowed.latest().unwrap_or(false)
    }
}
