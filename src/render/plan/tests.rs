//! The plans for the scenes that were measured, on each kind of device.

use super::*;
use crate::render::crowd::Sample;
use crate::render::style::SceneUniform;
use crate::render::{Style, View};
use crate::{Circle, Color};
use glam::{DVec2, UVec2, Vec2};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use std::ops::Range;

const HD: UVec2 = UVec2::new(1920, 1080);
const CLASSIC: Range<f32> = 9.0..24.0;
/// The share of the picture's height that each kind of crowd fills.
const FLYING: f32 = 0.3;
const SETTLED: f32 = 0.06;
const ALL_OVER: f32 = 1.0;

const EVERYTHING: Allowed = Allowed { cull: true, tiles: true, direct: true, cpu: false };
const QUADS_ALONE: Allowed = Allowed { cull: false, tiles: false, ..EVERYTHING };
const DEVICES: [(Rasteriser, Allowed); 4] = [
    (Rasteriser::Hardware, EVERYTHING),
    // With `--no-cull`.
    (Rasteriser::Hardware, QUADS_ALONE),
    // With no compute shaders, and a sieved update.
    (Rasteriser::Hardware, Allowed { cpu: true, ..QUADS_ALONE }),
    (Rasteriser::Software, Allowed { cpu: true, ..EVERYTHING }),
];

struct Scene {
    count: usize,
    radius: Range<f32>,
    height: f32,
    size: UVec2,
    blending: Blending,
}

fn scene(count: usize, radius: Range<f32>, height: f32) -> Scene {
    Scene { count, radius, height, size: HD, blending: Blending::Over }
}

impl Scene {
    fn plan(&self, (rasteriser, allowed): (Rasteriser, Allowed)) -> Plan {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let area = self.size.as_vec2() * Vec2::new(1.0, self.height);
        let circle = |_| Circle {
            position: area * Vec2::new(rng.random(), rng.random()) + Vec2::Y * self.radius.end,
            radius: rng.random_range(self.radius.clone()),
            color: Color::WHITE,
        };
        let sample =
            Sample::standing_for(self.count, (0..self.count.min(1024)).map(circle).collect());
        let (blending, pixels) = (self.blending, self.size.element_product() as f32);
        let style = Style { blending, ..Style::CLASSIC };
        let crowd =
            sample.measure(&SceneUniform::new(&View::new(self.size, 1.0), &style, DVec2::ZERO));
        Plan::choose(
            self.count,
            &crowd,
            Conditions { allowed, rasteriser, blending, pixels, page_len: 1 << 24 },
        )
    }
}

fn describe(plan: Plan) -> String {
    let Plan::Gpu(GpuPlan { cull, painter }) = plan else { return "cpu".into() };
    let painter = match painter {
        Painter::Direct => "direct",
        Painter::Layered => "layer",
        Painter::Tiles { .. } => "tiles",
    };
    match cull {
        Some(Schedule { growth, lanes, .. }) => format!("cull x{growth} /{lanes}, {painter}"),
        None => painter.into(),
    }
}

#[test]
fn each_scene_gets_the_plan_that_was_fastest() {
    let culled = ["cull x4 /32, tiles", "layer", "cpu", "cpu"];
    let table = [
        (scene(9, CLASSIC, FLYING), ["direct", "direct", "direct", "direct"]),
        (scene(1_000, CLASSIC, FLYING), ["direct", "direct", "direct", "cpu"]),
        (scene(3_000, CLASSIC, FLYING), ["tiles", "direct", "direct", "cpu"]),
        (scene(10_000, CLASSIC, FLYING), ["tiles", "layer", "layer", "cpu"]),
        (scene(100_000, CLASSIC, FLYING), culled),
        (scene(100_000, CLASSIC, SETTLED), culled),
        (scene(1_000_000, CLASSIC, FLYING), culled),
        (Scene { size: 2 * HD, ..scene(1_000_000, CLASSIC, 0.75) }, culled),
        (scene(10_000_000, CLASSIC, SETTLED), culled),
        (scene(35_000_000, CLASSIC, FLYING), culled),
        (scene(10_000, 0.5..200.0, FLYING), ["cull x4 /32, layer", "layer", "cpu", "cpu"]),
        (scene(100_000, 1.0..3.0, 0.5), ["tiles", "layer", "layer", "cpu"]),
        (scene(1_000_000, 0.5..1.0, 0.5), ["tiles", "layer", "layer", "cpu"]),
        (scene(10_000_000, 1.0..3.0, 0.5), ["cull x1.5 /4, tiles", "layer", "cpu", "cpu"]),
        (
            Scene { blending: Blending::Coverage, ..scene(1_000_000, 0.4..0.9, ALL_OVER) },
            ["tiles", "layer", "layer", "cpu"],
        ),
        // Sums hide nothing, however deep they are.
        (
            Scene { blending: Blending::Light, ..scene(100_000, CLASSIC, FLYING) },
            ["tiles", "layer", "cpu", "cpu"],
        ),
        // Their lists would take gigabytes.
        (
            Scene { blending: Blending::Light, ..scene(10_000_000, CLASSIC, FLYING) },
            ["layer", "layer", "cpu", "cpu"],
        ),
        // No sample is on screen.
        (scene(10_000_000, CLASSIC, 1e6), ["cull x4 /32, layer", "direct", "cpu", "cpu"]),
    ];
    let mismatch = |(scene, wanted): &(Scene, [&str; 4])| {
        let chosen = DEVICES.map(|device| describe(scene.plan(device)));
        (chosen != *wanted)
            .then(|| format!("{} of radius {:?}: {chosen:?}", scene.count, scene.radius))
    };
    assert_eq!(table.iter().filter_map(mismatch).collect::<Vec<_>>(), [""; 0]);
}
