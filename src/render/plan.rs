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
pub(super) const MOST_ROUNDS: usize = 256;

/// A wider quad would be past `MOST_TILES_A_BALL` in tiles.wgsl.
const WIDEST_TILED: f32 = 240.0;

pub(super) fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}

impl Plan {
    pub fn choose(count: usize, crowd: &Crowd, means: Means) -> Self {
        let quad_side = (crowd.fragments / crowd.on_screen.max(1.0)).sqrt();
        // The passes have a fixed cost, which a few million fragments do not repay.
        let hides = crowd.body_depth > knob("DEPTH", 6.0) && crowd.fragments > 4e6;
        let mostly_off_screen = count > 50_000 && crowd.on_screen < 0.5 * count as f32;
        let cull = (means.cull && (hides || mostly_off_screen)).then(|| {
            let lanes = ((quad_side / 4.0) as u32).clamp(1, 8).next_power_of_two();
            // The first round lays about two bodies over each pixel of the crowd.
            let covering =
                ((knob("FIRST", 2.0) * count as f32 / crowd.body_depth) as usize).max(64);
            match (hides, crowd.ordered) {
                (false, _) => Schedule { first_round: count, growth: 1.0, lanes },
                (true, false) => {
                    Schedule { first_round: covering, growth: knob("GROWTH", 2.0), lanes }
                }
                (true, true) => {
                    Schedule { first_round: (count / 200).max(512), growth: 1.0, lanes }
                }
            }
        });

        let tiny = quad_side < knob("TINY", 10.0) && crowd.on_screen > knob("MANY", 50_000.0);
        // A software rasteriser takes twice as long over a pixel as the tile pass does.
        let overdrawn = means.software && crowd.fragments > knob("OVER", 4.0) * means.pixels;
        // Each 8-bit blend rounds, and the errors add up until an opaque body ends the stack.
        // Small balls are nearly all edge, so their stacks are long.
        let deep = crowd.peak_layers > if quad_side < 12.0 { 3.0 } else { 24.0 };
        let painter = if means.tiles && (tiny || overdrawn) && crowd.widest_px < WIDEST_TILED {
            // Culling leaves about enough balls to close every pixel, and more along the fringe.
            let kept = (24.0 * crowd.tile_entries / crowd.body_depth).max(2.0 * means.pixels);
            let entries = if hides && cull.is_some() {
                kept.min(crowd.tile_entries)
            } else {
                crowd.tile_entries
            };
            Painter::Tiles { entries: (1.25 * entries) as usize }
        } else if !means.direct || (deep && means.layer) {
            Painter::Layered
        } else {
            Painter::Direct
        };
        if knob("TRACE", 0.0) > 0.0 {
            eprintln!("{crowd:?} {cull:?} {painter:?}");
        }
        Self { cull, painter }
    }
}
