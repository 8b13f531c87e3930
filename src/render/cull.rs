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

use super::pages::Page;
use super::pass_clock::{Pass, PassClock};
use super::pipeline::{self, CachedBuffer, READ, WRITE, dispatch, dispatch_as_ordered, wgsl};
use super::plan::{Closing, MOST_ROUNDS, Schedule};
use super::readback::Readback;
use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use wgpu::{BufferUsages, ShaderStages};

pub(super) const SOURCE: &str = wgsl!("blending", "ball", "page", "dispatch", "cull");
const WORD: usize = size_of::<u32>();
/// The bytes of a draw's or a dispatch's arguments.
const ORDER: usize = 4 * WORD;
/// The bytes of `Tally` before its bits: two orders, the queues, and the two levels of counts.
pub(super) const TALLY_HEAD: usize = 2 * ORDER + WORD * (2 * MOST_ROUNDS + 256 + 16_384);
/// Where in `Tally` the dispatch of a thread for each survivor is.
pub(super) const TALLY_DISPATCH: u64 = ORDER as u64;
/// Where in `Sizes` the survivors' counts are.
pub(super) const SURVIVOR_COUNTS: usize = 2 * ORDER * MOST_ROUNDS;
/// The side of a block in pixels. Each of its rows is a word of the mask, and its box one more.
const BLOCK: u32 = 32;
/// Enough for 64 full pages, a billion balls.
const MOST_PAGES: usize = 64;
/// `sift` walks a ball's blocks on one thread, and Mesa's software driver ends loops after 65,535
/// turns.
const MOST_PIXELS: u64 = 1 << 25;
/// A round takes the rest of its page rather than leave less than this share of its length.
const SHORTEST_REST: f32 = 0.3;

/// `Round` in cull.wgsl, padded to the largest alignment that a uniform offset may need.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Round {
    pub first: u32,
    pub end: u32,
    pub number: u32,
    pub lanes: u32,
    pub page: u32,
    padding: [u32; 27],
    more_padding: [u32; 32],
}

pub(super) struct CullPrograms {
    sift: wgpu::ComputePipeline,
    size_dispatches: wgpu::ComputePipeline,
    test: wgpu::ComputePipeline,
    close_bodies: wgpu::ComputePipeline,
    deepen: wgpu::ComputePipeline,
    shrink_blocks: wgpu::ComputePipeline,
    list: wgpu::ComputePipeline,
    work_layout: wgpu::BindGroupLayout,
    screen_layout: wgpu::BindGroupLayout,
    /// How quads and tiles read a page's survivors.
    pub result_layout: wgpu::BindGroupLayout,
}

impl CullPrograms {
    pub fn new(
        device: &wgpu::Device,
        scene: &wgpu::BindGroupLayout,
        page: &wgpu::BindGroupLayout,
    ) -> Self {
        let round = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let compute = ShaderStages::COMPUTE;
        let work_layout = pipeline::group_layout(device, compute, &[WRITE; 3]);
        let screen_layout = pipeline::group_layout(device, compute, &[round, WRITE, WRITE]);
        let [sift, size_dispatches, test, close_bodies, deepen, shrink_blocks, list] =
            pipeline::compute_pipelines(
                device,
                &pipeline::shader(device, "cull", SOURCE),
                &[scene, page, &work_layout, &screen_layout],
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
        Self {
            sift,
            size_dispatches,
            test,
            close_bodies,
            deepen,
            shrink_blocks,
            list,
            work_layout,
            screen_layout,
            result_layout: pipeline::group_layout(
                device,
                compute | ShaderStages::VERTEX,
                &[READ; 3],
            ),
        }
    }
}

/// The result for one page.
pub(super) struct Survivors {
    /// Starts with the arguments of the indirect draw.
    pub tally: wgpu::Buffer,
    pub as_result: wgpu::BindGroup,
    as_work: wgpu::BindGroup,
    capacity: usize,
}

impl Survivors {
    pub fn new(device: &wgpu::Device, programs: &CullPrograms, capacity: usize) -> Self {
        let storage = BufferUsages::STORAGE;
        let tally_bytes = TALLY_HEAD + capacity.div_ceil(8).next_multiple_of(ORDER);
        let tally_usage = storage | BufferUsages::INDIRECT | BufferUsages::COPY_DST;
        let tally = pipeline::buffer(device, "tally", tally_bytes, tally_usage);
        let showing = pipeline::buffer(device, "showing", capacity * 2 * WORD, storage);
        let list = pipeline::buffer(device, "survivors", capacity * WORD, storage);
        let all = [&tally, &showing, &list].map(wgpu::Buffer::as_entire_binding);
        Self {
            as_result: pipeline::group(device, &programs.result_layout, all.clone()),
            as_work: pipeline::group(device, &programs.work_layout, all),
            tally,
            capacity,
        }
    }
}

/// Which pixels are closed, and the rounds that close them.
struct Screen {
    rounds: CachedBuffer,
    mask: wgpu::Buffer,
    depth: wgpu::Buffer,
    sizes: wgpu::Buffer,
    group: wgpu::BindGroup,
    /// Binds `sizes` in place of `depth`: a dispatch cannot bind its own arguments.
    sizing_group: wgpu::BindGroup,
    size_px: UVec2,
}

fn blocks(size_px: UVec2) -> u32 {
    size_px.x.div_ceil(BLOCK) * size_px.y.div_ceil(BLOCK)
}

impl Screen {
    fn new(device: &wgpu::Device, programs: &CullPrograms, size_px: UVec2) -> Self {
        let table_bytes = (MOST_ROUNDS + MOST_PAGES) * size_of::<Round>();
        let rounds = CachedBuffer::new(device, "rounds", table_bytes, BufferUsages::UNIFORM);
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        let mask_words = blocks(size_px) * (BLOCK + 1);
        let mask = pipeline::buffer(device, "mask", mask_words as usize * WORD, usage);
        let depth =
            pipeline::buffer(device, "depth", size_px.element_product() as usize * WORD, usage);
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC;
        let sizes = pipeline::buffer(device, "sizes", SURVIVOR_COUNTS + MOST_PAGES * WORD, usage);
        let [group, sizing_group] = [&depth, &sizes].map(|last| {
            let round = pipeline::head_of(&rounds.buffer, size_of::<Round>());
            let bindings = [round, mask.as_entire_binding(), last.as_entire_binding()];
            pipeline::group(device, &programs.screen_layout, bindings)
        });
        Self { rounds, mask, depth, sizes, group, sizing_group, size_px }
    }
}

#[derive(Default)]
pub(super) struct Culler {
    rounds: Vec<Round>,
    closing: Closing,
    screen: Option<Screen>,
    pub survivors: Vec<Survivors>,
    survivor_count: Readback<usize>,
}

impl Culler {
    pub fn can_handle(limits: &wgpu::Limits, size_px: UVec2, pages: usize) -> bool {
        let most_pixels = MOST_PIXELS.min((pipeline::largest_binding(limits) / WORD) as u64);
        let boxes_fit = size_px.max_element() <= u16::MAX.into();
        size_px.as_u64vec2().element_product() <= most_pixels && boxes_fit && pages <= MOST_PAGES
    }

    /// Frees what no longer matches the pages.
    pub fn forget_stale(&mut self, pages: &[Page]) {
        let pairs = self.survivors.iter().zip(pages);
        let matching = pairs.take_while(|(survivors, page)| survivors.capacity == page.capacity);
        self.survivors.truncate(matching.count());
    }

    fn lay_out_rounds(&mut self, pages: &[Page], schedule: Schedule) {
        self.rounds.clear();
        let mut length = schedule.first_round as f32;
        for (index, page) in pages.iter().enumerate().rev() {
            let mut end = page.len;
            while end > 0 {
                let out_of_rounds = self.rounds.len() + 1 >= MOST_ROUNDS;
                let takes_rest = out_of_rounds || end as f32 <= (1.0 + SHORTEST_REST) * length;
                let first = if takes_rest { 0 } else { end - length as usize };
                self.rounds.push(Round {
                    first: first as u32,
                    end: end as u32,
                    number: self.rounds.len().min(MOST_ROUNDS - 1) as u32,
                    lanes: schedule.lanes,
                    page: index as u32,
                    ..Round::zeroed()
                });
                // A round that a page's end cut short does not count toward growth.
                if (end - first) as f32 >= length.floor() {
                    length *= schedule.growth;
                }
                end = first;
            }
        }
    }

    /// Allocates and uploads what `encode` will need.
    pub fn prepare(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        programs: &CullPrograms,
        size_px: UVec2,
        pages: &[Page],
        schedule: Schedule,
    ) {
        for page in &pages[self.survivors.len()..] {
            self.survivors.push(Survivors::new(device, programs, page.capacity));
        }
        self.lay_out_rounds(pages, schedule);
        self.closing = schedule.closing;
        self.screen.take_if(|screen| screen.size_px != size_px);
        let screen = self.screen.get_or_insert_with(|| Screen::new(device, programs, size_px));
        screen.rounds.set(queue, &self.rounds);
    }

    pub fn encode(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        clock: &PassClock,
        programs: &CullPrograms,
        scene: &wgpu::BindGroup,
        pages: &[Page],
    ) {
        let Some(screen) = &self.screen else { return };
        let deepens = self.closing == Closing::AllInk;
        let tallies = self.survivors.iter().map(|page| &page.tally);
        for buffer in tallies.chain([&screen.mask]).chain(deepens.then_some(&screen.depth)) {
            encoder.clear_buffer(buffer, 0, None);
        }

        let mut pass = clock.compute_pass(encoder, Pass::Cull);
        pass.set_bind_group(0, scene, &[]);
        for (nth, round) in self.rounds.iter().enumerate() {
            let page = &pages[round.page as usize];
            pass.set_bind_group(1, page.group.as_ref(), &[]);
            pass.set_bind_group(2, &self.survivors[round.page as usize].as_work, &[]);
            let offset = [(nth * size_of::<Round>()) as u32];
            pass.set_bind_group(3, &screen.sizing_group, &offset);
            dispatch(&mut pass, &programs.sift, round.end - round.first);
            dispatch(&mut pass, &programs.size_dispatches, 1);
            pass.set_bind_group(3, &screen.group, &offset);
            let by_ball = (2 * ORDER * round.number as usize) as u64;
            dispatch_as_ordered(&mut pass, &programs.test, &screen.sizes, by_ball);
            if nth + 1 < self.rounds.len() && self.closing != Closing::Nothing {
                let by_rows = by_ball + ORDER as u64;
                dispatch_as_ordered(&mut pass, &programs.close_bodies, &screen.sizes, by_rows);
                if deepens {
                    dispatch_as_ordered(&mut pass, &programs.deepen, &screen.sizes, by_rows);
                }
                dispatch(&mut pass, &programs.shrink_blocks, blocks(screen.size_px));
            }
            if round.first == 0 {
                pass.set_bind_group(3, &screen.sizing_group, &offset);
                dispatch(&mut pass, &programs.list, (page.len as u32).div_ceil(u32::BITS));
            }
        }
        drop(pass);

        let counts = (&screen.sizes, SURVIVOR_COUNTS..SURVIVOR_COUNTS + WORD * pages.len());
        let sum = |counts: &[u32]| counts.iter().map(|&count| count as usize).sum();
        self.survivor_count.request(device, encoder, counts, sum);
    }

    pub fn round_count(&self) -> usize {
        self.rounds.len()
    }

    /// The number of survivors in the latest frame that the GPU has finished.
    pub fn survivor_count(&self) -> Option<usize> {
        self.survivor_count.latest()
    }
}
