//! Chooses how to draw a frame. Every choice gives the same picture, so only cost decides.

use super::Blending;
use super::crowd::{Crowd, SAMPLES};
use super::tiles::TILE;

/// The ways in which a [`CircleRenderer`](super::CircleRenderer) may draw. All give the same picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Whatever suits each frame: hidden circles may be removed, and a compute pass may paint, or
    /// on a software driver the CPU.
    #[default]
    Fastest,
    /// Hidden circles may be removed, and quads paint the rest.
    Quads,
    /// One quad for every circle, hidden or not.
    Plain,
}

/// Where and how the balls that remain are painted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Painter {
    /// Quads, straight into the host's pass.
    #[default]
    Direct,
    /// Quads, into the layer.
    Layered,
    /// A compute pass, into the layer, with room for this many list entries.
    Tiles { entries: usize },
}

/// How culling divides the balls, from the front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Schedule {
    pub first_round: usize,
    /// Each round is this many times as long as the one before.
    pub growth: f32,
    /// Threads that share one ball's rows.
    pub lanes: u32,
    pub closing: Closing,
}

/// What closes a pixel, so that balls behind it are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Closing {
    /// Only balls off screen are dropped.
    #[default]
    Nothing,
    OpaqueBodies,
    /// Glow, edges and translucent bodies too.
    AllInk,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct GpuPlan {
    pub cull: Option<Schedule>,
    pub painter: Painter,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Plan {
    Gpu(GpuPlan),
    /// The CPU's threads drop hidden balls and paint the rest.
    Cpu,
}

/// What turns triangles into pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rasteriser {
    Hardware,
    /// A program on the CPU.
    Software,
}

/// What the device, the target and the caller allow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowed {
    pub cull: bool,
    pub tiles: bool,
    pub direct: bool,
    pub cpu: bool,
}

/// All but the crowd that a plan depends on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conditions {
    pub allowed: Allowed,
    pub rasteriser: Rasteriser,
    pub blending: Blending,
    pub pixels: f32,
    /// The most balls that a page holds.
    pub page_len: usize,
}

/// `MOST_ROUNDS` in cull.wgsl.
pub(super) const MOST_ROUNDS: usize = 1024;
/// A wider quad would be past `MOST_TILES_A_BALL` in tiles.wgsl.
const WIDEST_TILED: f32 = 240.0;
/// `LONGEST_SORTED_LIST` and `LONGEST_SUMMED_LIST` there.
const LONGEST_SORTED_LIST: f32 = 3072.0;
const LONGEST_SUMMED_LIST: f32 = 30_000.0;
/// The sample may overstate the longest list by this much.
const LIST_DOUBT: f32 = 2.0;
/// The tiles' lists take at most half a gigabyte.
const MOST_ENTRIES: f32 = (1 << 27) as f32;
/// Sums of more layers than this lose brightness in 16 bits.
const MOST_16_BIT_SUMS: f32 = 100.0;
/// Past 8K, a layer or the CPU's sums would take more than half a gigabyte.
const MOST_LAYER_PIXELS: f32 = 7680.0 * 4320.0;

/// Culling pays once quads would cost this many of its rounds, and bodies lie this deep.
const ROUNDS_TO_REPAY: f32 = 4.0;
const DEPTH_TO_REPAY: f32 = 6.0;
/// The same for an ordered crowd.
const ORDERED_ROUNDS_TO_REPAY: usize = 64;
const ORDERED_DEPTH_TO_REPAY: f32 = 40.0;
/// The first round lays about this many bodies over each pixel of the crowd.
const FIRST_ROUND_DEPTH: f32 = 2.0;
const SHORTEST_ROUND: usize = 64;
/// Small balls close pixels slowly, and a long round would overfill the tiles' lists.
const SMALL_BALL_GROWTH: f32 = 1.5;
/// Culling leaves bodies about this deep, with the fringe counted in,
const DEPTH_LEFT: f32 = 24.0;
/// or this many list entries for each pixel, if that is more.
const ENTRIES_LEFT_A_PIXEL: f32 = 2.0;
/// The tiles' lists get this much more room than the estimate.
const LIST_SLACK: f32 = 1.25;
/// Each 8-bit blend rounds, and the errors add up until an opaque body ends the stack. They show
/// past this many layers, and sooner for small balls, which are nearly all edge.
const MOST_8_BIT_LAYERS: f32 = 24.0;
const MOST_SMALL_8_BIT_LAYERS: f32 = 3.0;

/// Costs are the number of 8-bit fragments that the rasteriser could shade in the same time. Those
/// of hardware were measured on an H200, and those of software on lavapipe.
struct Tuning {
    /// Setting up one quad.
    quad: f32,
    /// The fixed cost of one round of culling.
    round: f32,
    /// Clearing and showing a layer, for each pixel of the target.
    layer_pixel: f32,
    /// A fragment in the layer.
    layer_fragment: f32,
    /// The fixed cost of tiles and their layers, for each pixel of the target.
    tiled_pixel: f32,
    /// A fragment's worth of painting in tiles.
    tiled_fragment: f32,
    /// Painting on the CPU and showing the result, for each pixel of the crowd's box.
    cpu_pixel: f32,
    /// How many times longer each round of culling is than the last.
    growth: f32,
    /// The rows of a ball that one thread closes, and the most threads that share it.
    rows_a_lane: f32,
    most_lanes: u32,
}

impl Tuning {
    const HARDWARE: Self = Self {
        quad: 70.0,
        round: 8e6,
        layer_pixel: 1.5,
        layer_fragment: 1.35,
        tiled_pixel: 2.0,
        tiled_fragment: 0.05,
        cpu_pixel: 40.0,
        growth: 4.0,
        rows_a_lane: 2.0,
        most_lanes: 32,
    };

    const SOFTWARE: Self = Self {
        quad: 100.0,
        round: 5e5,
        layer_pixel: 2.5,
        layer_fragment: 1.0,
        tiled_pixel: 4.0,
        tiled_fragment: 0.6,
        cpu_pixel: 1.5,
        growth: 2.0,
        rows_a_lane: 4.0,
        most_lanes: 8,
    };

    fn of(rasteriser: Rasteriser) -> Self {
        match rasteriser {
            Rasteriser::Hardware => Self::HARDWARE,
            Rasteriser::Software => Self::SOFTWARE,
        }
    }
}

impl Schedule {
    /// How to remove hidden balls, if that repays its rounds.
    fn for_hidden(count: usize, crowd: &Crowd, tuning: &Tuning) -> Option<Self> {
        let affordable_rounds = (crowd.fragments + tuning.quad * crowd.on_screen) / tuning.round;
        let wanted_lanes = (crowd.quad_side() / tuning.rows_a_lane) as u32;
        let lanes = wanted_lanes.clamp(1, tuning.most_lanes).next_power_of_two();
        if crowd.ordered {
            // Only neighbours hide each other, so rounds must be short all the way. The strip that
            // each leaves open holds too little glow to close, unless glow is all there is.
            let rounds = (affordable_rounds as usize).min(MOST_ROUNDS);
            let repays =
                rounds >= ORDERED_ROUNDS_TO_REPAY && crowd.body_depth > ORDERED_DEPTH_TO_REPAY;
            let all_ink = crowd.translucent || crowd.is_small();
            let closing = if all_ink { Closing::AllInk } else { Closing::OpaqueBodies };
            let schedule =
                || Self { first_round: count.div_ceil(rounds), growth: 1.0, lanes, closing };
            return repays.then(schedule);
        }
        let first_round = crowd.front_balls(count, FIRST_ROUND_DEPTH).max(SHORTEST_ROUND);
        let growth = if crowd.is_small() { SMALL_BALL_GROWTH } else { tuning.growth };
        let repays = affordable_rounds > ROUNDS_TO_REPAY && crowd.body_depth > DEPTH_TO_REPAY;
        repays.then_some(Self { first_round, growth, lanes, closing: Closing::AllInk })
    }

    /// One round, which removes only the balls off screen, if that is most of many.
    fn for_off_screen(count: usize, crowd: &Crowd, tuning: &Tuning) -> Option<Self> {
        let off_screen = count as f32 - crowd.on_screen;
        let repays = off_screen > crowd.on_screen && off_screen * tuning.quad > tuning.round;
        repays.then_some(Self {
            first_round: count,
            growth: 1.0,
            lanes: 1,
            closing: Closing::Nothing,
        })
    }
}

impl Plan {
    pub fn choose(count: usize, crowd: &Crowd, conditions: Conditions) -> Self {
        let Conditions { allowed, rasteriser, blending, pixels, page_len } = conditions;
        let tuning = Tuning::of(rasteriser);
        let hides = blending == Blending::Over;
        let layer_fits = pixels <= MOST_LAYER_PIXELS;
        let most_layers =
            if crowd.is_small() { MOST_SMALL_8_BIT_LAYERS } else { MOST_8_BIT_LAYERS };
        let needs_layer =
            !hides || !allowed.direct || (crowd.peak_layers > most_layers && layer_fits);

        // Zoomed in so far that no sample shows, thousands of huge balls still may.
        let may_hide_unseen = hides && crowd.on_screen == 0.0 && count > SAMPLES;
        let plain_cost = crowd.fragments + tuning.quad * count as f32;
        let cpu_pays = match rasteriser {
            Rasteriser::Software => needs_layer || plain_cost > tuning.cpu_pixel * crowd.area_px,
            // Against hardware, the CPU wins only by what it drops, or by its precision.
            Rasteriser::Hardware if !hides => crowd.peak_layers > MOST_16_BIT_SUMS,
            Rasteriser::Hardware => {
                let mostly_hidden = hides && !crowd.ordered && crowd.body_depth > DEPTH_TO_REPAY;
                may_hide_unseen || (mostly_hidden && plain_cost > tuning.cpu_pixel * pixels)
            }
        };
        if allowed.cpu && layer_fits && cpu_pays {
            return Self::Cpu;
        }
        if may_hide_unseen && allowed.cull {
            return Self::for_unseen(conditions);
        }

        let hidden = Schedule::for_hidden(count, crowd, &tuning).filter(|_| allowed.cull && hides);
        let off_screen = Schedule::for_off_screen(count, crowd, &tuning).filter(|_| allowed.cull);
        let share_left = if hidden.is_some() && !crowd.ordered {
            let by_entries = ENTRIES_LEFT_A_PIXEL * pixels / crowd.tile_entries;
            (DEPTH_LEFT / crowd.body_depth).max(by_entries).min(1.0)
        } else {
            1.0
        };
        let fragments = share_left * crowd.fragments;
        let setup_cost = share_left * crowd.on_screen * tuning.quad;
        let (quads, quads_cost) = if needs_layer {
            let cost = setup_cost + tuning.layer_fragment * fragments + tuning.layer_pixel * pixels;
            (Painter::Layered, cost)
        } else {
            (Painter::Direct, setup_cost + fragments)
        };
        let tiles_cost = tuning.tiled_fragment * fragments + tuning.tiled_pixel * pixels;
        // Each page has the lists to itself. What culling leaves, or a view of an ordered crowd
        // shows, may all be in one.
        let is_even = hidden.is_none() && !crowd.ordered;
        let page_share = if is_even { (page_len as f32 / count as f32).min(1.0) } else { 1.0 };
        let entries = LIST_SLACK * page_share * share_left * crowd.tile_entries;
        let entries_a_layer = crowd.tile_entries * (TILE * TILE) as f32 / crowd.fragments;
        let longest_list = page_share * share_left * crowd.peak_layers * entries_a_layer;
        let most_in_list = if hides { LONGEST_SORTED_LIST } else { LONGEST_SUMMED_LIST };
        let tiles_fit = crowd.widest_px < WIDEST_TILED
            && entries <= MOST_ENTRIES
            && longest_list <= LIST_DOUBT * most_in_list;
        let painter = if allowed.tiles && tiles_fit && tiles_cost < quads_cost {
            Painter::Tiles { entries: entries as usize }
        } else {
            quads
        };
        Self::Gpu(GpuPlan { cull: hidden.or(off_screen), painter })
    }

    /// A plan that is exact and bearable for any crowd, for one that has not been sampled yet.
    pub fn for_unseen(conditions: Conditions) -> Self {
        let Tuning { growth, most_lanes, .. } = Tuning::of(conditions.rasteriser);
        let schedule = Schedule {
            first_round: SHORTEST_ROUND,
            growth,
            lanes: most_lanes,
            closing: Closing::AllInk,
        };
        let culls = conditions.allowed.cull && conditions.blending == Blending::Over;
        Self::Gpu(GpuPlan { cull: culls.then_some(schedule), painter: Painter::Layered })
    }
}

#[cfg(test)]
mod tests;
