//! Chooses how to draw a frame. Every choice gives the same picture, so only cost decides.

use super::crowd::Crowd;

/// The ways in which a [`CircleRenderer`](super::CircleRenderer) may draw. All give the same picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Whatever suits each frame: hidden circles may be removed, and a compute pass may paint.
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
    /// Whether glow and edges count toward closing a pixel, and not only opaque bodies.
    pub deepen: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Plan {
    pub cull: Option<Schedule>,
    pub painter: Painter,
}

/// What the device, the target and the caller allow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Means {
    pub cull: bool,
    pub tiles: bool,
    pub layer: bool,
    pub direct: bool,
    /// Whether the rasteriser is a program on the CPU.
    pub software: bool,
    pub pixels: f32,
}

/// `Tally::queues` in cull.wgsl has room for this many.
pub(super) const MOST_ROUNDS: usize = 1024;

/// A wider quad would be past `MOST_TILES_A_BALL` in tiles.wgsl.
const WIDEST_TILED: f32 = 240.0;

/// Costs, as the number of fragments that the rasteriser could shade in the same time.
struct Costs {
    /// The fixed cost of one round of culling.
    round: f32,
    /// The fixed cost of the tile pass, for each pixel of the target.
    tiled_pixel: f32,
    /// The share of a fragment's cost that the tile pass saves.
    tiled_saving: f32,
}

/// Setting up one quad, which the tile pass saves too.
const QUAD_COST: f32 = 100.0;
/// Clearing and showing a layer, for each pixel. It is part of the cost of the tile pass.
const LAYER_COST: f32 = 2.5;

impl Costs {
    fn of(means: Means) -> Self {
        if means.software {
            Self { round: 5e5, tiled_pixel: 3.0, tiled_saving: 0.4 }
        } else {
            Self { round: 6e6, tiled_pixel: 10.0, tiled_saving: 0.0 }
        }
    }
}

impl Schedule {
    /// How to remove hidden balls, if that repays its rounds.
    fn for_hidden(count: usize, crowd: &Crowd, costs: &Costs) -> Option<Self> {
        let affordable_rounds = (crowd.fragments + QUAD_COST * crowd.on_screen) / costs.round;
        let lanes = ((crowd.quad_side() / 4.0) as u32).clamp(1, 8).next_power_of_two();
        if crowd.ordered {
            // Only neighbours hide each other, so rounds must be short all the way. The strip that
            // each leaves open holds too little glow to close, unless glow is all there is.
            let rounds = (affordable_rounds as usize).min(MOST_ROUNDS);
            let worthwhile = rounds >= 64 && crowd.body_depth > 40.0;
            let deepen = crowd.translucent || crowd.is_small();
            return worthwhile.then(|| Self {
                first_round: count.div_ceil(rounds),
                growth: 1.0,
                lanes,
                deepen,
            });
        }
        // The first round lays about two bodies over each pixel of the crowd.
        let first_round = ((2.0 * count as f32 / crowd.body_depth) as usize).max(64);
        // Small balls close pixels slowly, and a long round would overfill the tiles' lists.
        let growth = if crowd.is_small() { 1.5 } else { 2.0 };
        let worthwhile = affordable_rounds > 4.0 && crowd.body_depth > 6.0;
        worthwhile.then_some(Self { first_round, growth, lanes, deepen: true })
    }

    /// One round, which removes only the balls off screen, if that is most of many.
    fn for_off_screen(count: usize, crowd: &Crowd, costs: &Costs) -> Option<Self> {
        let off_screen = count as f32 - crowd.on_screen;
        let worthwhile = off_screen > crowd.on_screen && off_screen * QUAD_COST > costs.round;
        worthwhile.then_some(Self { first_round: count, growth: 1.0, lanes: 1, deepen: false })
    }
}

impl Plan {
    pub fn choose(count: usize, crowd: &Crowd, means: Means) -> Self {
        let costs = Costs::of(means);
        let hidden = Schedule::for_hidden(count, crowd, &costs).filter(|_| means.cull);
        let cull = hidden.or(Schedule::for_off_screen(count, crowd, &costs).filter(|_| means.cull));

        // Culling leaves about enough balls to close every pixel, and more along the fringe.
        let kept = match hidden {
            Some(_) if !crowd.ordered => {
                (24.0 / crowd.body_depth).max(2.0 * means.pixels / crowd.tile_entries).min(1.0)
            }
            _ => 1.0,
        };
        let small = crowd.is_small();
        let quads_saved = if small || means.software { QUAD_COST * crowd.on_screen } else { 0.0 };
        let saving = kept * (quads_saved + costs.tiled_saving * crowd.fragments);
        // Each 8-bit blend rounds, and the errors add up until an opaque body ends the stack.
        // Small balls are nearly all edge, so their stacks are long.
        let deep = crowd.peak_layers > if small { 3.0 } else { 24.0 };
        let layered = !means.direct || (deep && means.layer);
        let tile_cost = (costs.tiled_pixel - if layered { LAYER_COST } else { 0.0 }) * means.pixels;
        let painter = if means.tiles && crowd.widest_px < WIDEST_TILED && saving > tile_cost {
            Painter::Tiles { entries: (1.25 * kept * crowd.tile_entries) as usize }
        } else if layered {
            Painter::Layered
        } else {
            Painter::Direct
        };
        Self { cull, painter }
    }
}
