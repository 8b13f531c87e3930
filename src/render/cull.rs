//! Removal of hidden and off-screen balls, in one compute pass.
//!
//! A pixel is *closed* once the balls in front of it pass under 0.2% of the light. Balls are taken
//! front to back in rounds. Each round has five steps:
//!
//! 1. `sift` drops the balls that miss the box around the open pixels of each 32x32 block.
//! 2. `test` keeps those of the rest that touch an open pixel, with the box around those pixels.
//! 3. `close_bodies` closes what their opaque bodies cover, 32 pixels at a time.
//! 4. `deepen` adds their glow and edges to the optical depth of the pixels still open.
//! 5. `shrink_blocks` updates the blocks' boxes.
//!
//! Steps 3 and 4 commute between balls, so the result does not depend on thread order. At the end,
//! `list` packs the survivors in paint order for one indirect draw.
//!
//! Turned down: painting each round and reading the light back from the picture. That needs a
//! render pass and a read of the whole target for every round, so rounds must be few and wasteful.

use super::pages::{Page, Pages};
use super::pipeline::{
    self, CachedBuffer, READ, WRITE, dispatch, dispatch_as_ordered, head_of, wgsl,
};
use super::plan::{MOST_ROUNDS, Schedule};
use super::readback::Readback;
use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use wgpu::{BufferUsages, ShaderStages};

pub(super) const SOURCE: &str = wgsl!("ball", "page", "cull");
/// The bytes of `Tally` before its bits.
pub(super) const TALLY_HEAD: usize = 32 + 8 * MOST_ROUNDS + 4 * (256 + 16384);
/// Where in `Tally` the dispatch of a thread for each survivor is.
pub(super) const TALLY_DISPATCH: u64 = 16;
/// Enough for 64 full pages, a billion balls.
const MOST_PAGES: usize = 64;
/// `sift` walks a ball's blocks on one thread, and Mesa's software driver ends loops after 65,535
/// turns.
const MOST_PIXELS: u64 = 1 << 25;

/// `Round` in cull.wgsl, padded to the largest alignment that a uniform offset may need.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Round {
    pub first: u32,
    pub end: u32,
    pub number: u32,
    pub lanes: u32,
    page: u32,
    padding: [u32; 27],
    more_padding: [u32; 32],
}

/// The result for one page.
pub(super) struct Survivors {
    /// Starts with the arguments of the indirect draw.
    pub tally: wgpu::Buffer,
    /// Their indices, in paint order.
    pub list: wgpu::Buffer,
    pub for_quads: wgpu::BindGroup,
    pub for_tiles: wgpu::BindGroup,
    for_culling: wgpu::BindGroup,
    capacity: usize,
}

/// Which pixels are closed.
struct Screen {
    mask: wgpu::Buffer,
    depth: wgpu::Buffer,
    dispatches: wgpu::Buffer,
    group: wgpu::BindGroup,
    /// Binds `dispatches` in place of `depth`: a dispatch cannot bind its own arguments.
    sizing_group: wgpu::BindGroup,
    size_px: UVec2,
}

pub(super) struct Culler {
    sift: wgpu::ComputePipeline,
    size_dispatches: wgpu::ComputePipeline,
    test: wgpu::ComputePipeline,
    close_bodies: wgpu::ComputePipeline,
    deepen: wgpu::ComputePipeline,
    shrink_blocks: wgpu::ComputePipeline,
    list: wgpu::ComputePipeline,
    page_layout: wgpu::BindGroupLayout,
    screen_layout: wgpu::BindGroupLayout,
    pub quads_layout: wgpu::BindGroupLayout,
    pub tiles_layout: wgpu::BindGroupLayout,
    rounds: Vec<Round>,
    rounds_on_gpu: CachedBuffer,
    screen: Option<Screen>,
    pub survivors: Vec<Survivors>,
    counts: Readback<[u32; MOST_PAGES]>,
}

fn blocks(size_px: UVec2) -> u32 {
    size_px.x.div_ceil(32) * size_px.y.div_ceil(32)
}

impl Culler {
    pub fn new(
        device: &wgpu::Device,
        scene: &wgpu::BindGroupLayout,
        balls: &wgpu::BindGroupLayout,
    ) -> Self {
        let round = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let page_layout = pipeline::group_layout(device, ShaderStages::COMPUTE, &[WRITE; 3]);
        let screen_layout =
            pipeline::group_layout(device, ShaderStages::COMPUTE, &[round, WRITE, WRITE]);
        let [sift, size_dispatches, test, close_bodies, deepen, shrink_blocks, list] =
            pipeline::compute_pipelines(
                device,
                &pipeline::shader(device, "cull", SOURCE),
                &[scene, balls, &page_layout, &screen_layout],
                [
                    "sift",
                    "size_dispatches",
                    "test",
                    "close_bodies",
                    "deepen",
                    "shrink_blocks",
                    "list",
                ],
            );
        let table_bytes = (MOST_ROUNDS + MOST_PAGES) * size_of::<Round>();
        Self {
            sift,
            size_dispatches,
            test,
            close_bodies,
            deepen,
            shrink_blocks,
            list,
            page_layout,
            screen_layout,
            quads_layout: pipeline::group_layout(device, ShaderStages::VERTEX, &[READ]),
            tiles_layout: pipeline::group_layout(device, ShaderStages::COMPUTE, &[READ; 3]),
            rounds: Vec::new(),
            rounds_on_gpu: CachedBuffer::new(device, "rounds", table_bytes, BufferUsages::UNIFORM),
            screen: None,
            survivors: Vec::new(),
            counts: Readback::new(),
        }
    }

    pub fn sibling(&self, device: &wgpu::Device) -> Self {
        let table_bytes = self.rounds_on_gpu.buffer.size() as usize;
        Self {
            sift: self.sift.clone(),
            size_dispatches: self.size_dispatches.clone(),
            test: self.test.clone(),
            close_bodies: self.close_bodies.clone(),
            deepen: self.deepen.clone(),
            shrink_blocks: self.shrink_blocks.clone(),
            list: self.list.clone(),
            page_layout: self.page_layout.clone(),
            screen_layout: self.screen_layout.clone(),
            quads_layout: self.quads_layout.clone(),
            tiles_layout: self.tiles_layout.clone(),

            rounds: Vec::new(),
            rounds_on_gpu: CachedBuffer::new(device, "rounds", table_bytes, BufferUsages::UNIFORM),
            screen: None,
            survivors: Vec::new(),
            counts: Readback::new(),
        }
    }

    pub fn can_handle(limits: &wgpu::Limits, size_px: UVec2, pages: &Pages) -> bool {
        let pixels = size_px.as_u64vec2().element_product();
        pixels <= MOST_PIXELS.min(pipeline::largest_binding(limits) as u64 / 4)
            && pages.list.len() <= MOST_PAGES
    }

    pub fn allocate_survivors(&self, device: &wgpu::Device, capacity: usize) -> Survivors {
        let storage = BufferUsages::STORAGE;
        let tally_usage =
            storage | BufferUsages::INDIRECT | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
        let tally = pipeline::buffer(
            device,
            "tally",
            TALLY_HEAD + capacity.div_ceil(128) * 16,
            tally_usage,
        );
        let trims = pipeline::buffer(device, "trims", capacity * 4, storage);
        let list =
            pipeline::buffer(device, "survivors", capacity * 4, storage | BufferUsages::VERTEX);
        let all = [&tally, &trims, &list].map(wgpu::Buffer::as_entire_binding);
        Survivors {
            for_quads: pipeline::group(device, &self.quads_layout, [trims.as_entire_binding()]),
            for_tiles: pipeline::group(device, &self.tiles_layout, all.clone()),
            for_culling: pipeline::group(device, &self.page_layout, all),
            tally,
            list,
            capacity,
        }
    }

    fn allocate_screen(&self, device: &wgpu::Device, size_px: UVec2) -> Screen {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        let mask = pipeline::buffer(device, "mask", blocks(size_px) as usize * 33 * 4, usage);
        let depth =
            pipeline::buffer(device, "depth", size_px.element_product() as usize * 4, usage);
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT;
        let dispatches = pipeline::buffer(device, "dispatches", MOST_ROUNDS * 32, usage);
        let [group, sizing_group] = [&depth, &dispatches].map(|last| {
            let round = head_of(&self.rounds_on_gpu.buffer, size_of::<Round>());
            pipeline::group(
                device,
                &self.screen_layout,
                [round, mask.as_entire_binding(), last.as_entire_binding()],
            )
        });
        Screen { mask, depth, dispatches, group, sizing_group, size_px }
    }

    pub fn release(&mut self) {
        self.survivors.clear();
        self.screen = None;
    }

    /// Frees what no longer matches the pages.
    pub fn forget_stale(&mut self, pages: &[Page]) {
        let matching =
            self.survivors.iter().zip(pages).take_while(|(s, p)| s.capacity == p.capacity);
        self.survivors.truncate(matching.count());
    }

    fn lay_out_rounds(&mut self, pages: &[Page], schedule: Schedule) {
        self.rounds.clear();
        let mut length = schedule.first_round as f32;
        for (index, page) in pages.iter().enumerate().rev() {
            let mut end = page.len;
            while end > 0 {
                let last = self.rounds.len() + 1 >= MOST_ROUNDS || end as f32 <= 1.3 * length;
                let first = if last { 0 } else { end - length as usize };
                self.rounds.push(Round {
                    first: first as u32,
                    end: end as u32,
                    number: self.rounds.len().min(MOST_ROUNDS - 1) as u32,
                    lanes: schedule.lanes,
                    page: index as u32,
                    ..Round::zeroed()
                });
                (end, length) = (first, length * schedule.growth);
            }
        }
    }

    /// Allocates and uploads what `encode` will need.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        size_px: UVec2,
        pages: &[Page],
        schedule: Schedule,
    ) {
        for page in &pages[self.survivors.len()..] {
            self.survivors.push(self.allocate_survivors(device, page.capacity));
        }
        if self.screen.as_ref().is_none_or(|screen| screen.size_px != size_px) {
            self.screen = Some(self.allocate_screen(device, size_px));
        }
        self.lay_out_rounds(pages, schedule);
        self.rounds_on_gpu.set(queue, &self.rounds);
    }

    pub fn encode(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        scene: &wgpu::BindGroup,
        pages: &[Page],
        schedule: Schedule,
    ) {
        let Some(screen) = &self.screen else { return };
        let depth = schedule.deepen.then_some(&screen.depth);
        for buffer in
            self.survivors.iter().map(|page| &page.tally).chain([&screen.mask]).chain(depth)
        {
            encoder.clear_buffer(buffer, 0, None);
        }

        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, scene, &[]);
        for (nth, round) in self.rounds.iter().enumerate() {
            let (page, survivors) =
                (&pages[round.page as usize], &self.survivors[round.page as usize]);
            pass.set_bind_group(1, page.group.as_ref(), &[]);
            pass.set_bind_group(2, &survivors.for_culling, &[]);
            let offset = [(nth * size_of::<Round>()) as u32];
            pass.set_bind_group(3, &screen.sizing_group, &offset);
            dispatch(&mut pass, &self.sift, round.end - round.first);
            dispatch(&mut pass, &self.size_dispatches, 1);
            pass.set_bind_group(3, &screen.group, &offset);
            let by_ball = u64::from(round.number) * 32;
            dispatch_as_ordered(&mut pass, &self.test, &screen.dispatches, by_ball);
            if nth + 1 < self.rounds.len() {
                let by_rows = by_ball + 16;
                dispatch_as_ordered(&mut pass, &self.close_bodies, &screen.dispatches, by_rows);
                if schedule.deepen {
                    dispatch_as_ordered(&mut pass, &self.deepen, &screen.dispatches, by_rows);
                }
                dispatch(&mut pass, &self.shrink_blocks, blocks(screen.size_px));
            }
            if round.first == 0 {
                dispatch(&mut pass, &self.list, page.len.div_ceil(32) as u32);
            }
        }
        drop(pass);

        self.counts.request(device, encoder, |encoder, counts| {
            encoder.clear_buffer(counts, 0, None);
            for (offset, page) in (0..).step_by(4).zip(&self.survivors) {
                encoder.copy_buffer_to_buffer(&page.tally, 4, counts, offset, 4);
            }
        });
    }

    pub fn round_count(&self) -> usize {
        self.rounds.len()
    }

    /// The number of survivors in the latest frame that the GPU has finished.
    pub fn survivor_count(&self) -> Option<usize> {
        Some(self.counts.latest()?.iter().map(|&count| count as usize).sum())
    }
}
