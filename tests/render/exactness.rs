//! Every way of drawing against the reference that paints every ball.

use crate::paths::{Path, SMALL_PAGES};
use crate::reference::Reference;
use crate::{Easel, GPU, classic, scatter};
use ballstorm::render::{
    Blending, Camera, DrawStats, Glow, Method, Outline, RadiusUnit, Style, View,
};
use ballstorm::wgpu::Features;
use ballstorm::{Circle, Color, DVec2, UVec2, Vec2};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const SIZE: UVec2 = UVec2::new(421, 307);
const AREA: Vec2 = Vec2::new(421.0, 307.0);

/// What the paths that can leave balls out did.
#[derive(Debug)]
struct Outcome {
    cpu: DrawStats,
    quads: DrawStats,
    hardware: DrawStats,
}

#[track_caller]
fn check_at(what: &str, size: UVec2, scale: f32, circles: &[Circle]) -> Outcome {
    let view = View::new(size, scale);
    let reference = Reference::blank(size).paint(circles, scale.into());
    let [cpu, quads, hardware, ..] =
        [Path::Cpu, Path::Quads, Path::Hardware, Path::Plain, Path::HardwarePlain].map(|path| {
            let mut easel = path.easel();
            let picture = path.draw(&mut easel, &view, circles);
            let stats = easel.renderer.stats();
            reference.assert_matches(&picture, &format!("{what}, {path:?}, {stats:?}"));
            stats
        });
    Outcome { cpu, quads, hardware }
}

#[track_caller]
fn check(what: &str, circles: &[Circle]) -> Outcome {
    check_at(what, SIZE, 1.0, circles)
}

/// For scenes with thousands of faint edges on a few pixels. Those pixels drift in the 16-bit layer
/// that hardware blends quads into, so there the rest of the picture is checked.
#[track_caller]
fn check_faint_stack(
    what: &str,
    circles: &[Circle],
    is_in_stack: impl Fn(Vec2) -> bool,
) -> DrawStats {
    let (view, reference) = (View::new(SIZE, 1.0), Reference::blank(SIZE).paint(circles, 1.0));
    for path in [Path::Cpu, Path::Quads, Path::Plain, Path::Buffers] {
        let picture = path.draw(&mut path.easel(), &view, circles);
        let has_32_bits = GPU.device.features().contains(Features::FLOAT32_BLENDABLE);
        let counts = |at: UVec2| has_32_bits || path == Path::Cpu || !is_in_stack(at.as_vec2());
        reference.deviation_where(&picture, counts).assert_small(&format!("{what}, {path:?}"));
    }
    let mut easel = Path::Hardware.easel();
    let picture = Path::Hardware.draw(&mut easel, &view, circles);
    reference.deviation_where(&picture, |at| !is_in_stack(at.as_vec2())).assert_small(what);
    easel.renderer.stats()
}

#[track_caller]
fn assert_culled(outcome: Outcome, most_drawn: usize) {
    let Outcome { cpu, quads, hardware } = outcome;
    assert!(cpu.on_cpu && cpu.drawn <= most_drawn, "{cpu:?}");
    assert!(quads.cull_rounds > 1 && quads.drawn <= most_drawn, "{quads:?}");
    // Its rounds are longer, so it keeps more.
    assert!(hardware.cull_rounds > 1 && hardware.drawn <= 2 * most_drawn, "{hardware:?}");
}

/// A view, a style and a crowd that is partly off screen, with every choice made at random.
fn random_scene(seed: u64) -> (View, Style, Vec<Circle>) {
    /// Bounds the reference's time.
    const FRAGMENTS: f32 = 2e7;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let size = UVec2::new(rng.random_range(90..300), rng.random_range(70..200));
    let zoom = 10f64.powf(rng.random_range(-2.0..2.0));
    let camera = Camera { center: DVec2::new(300.0, -70.0) / zoom, zoom, y_up: rng.random() };
    let view = View { camera, ..View::new(size, [1.0, 1.0, 1.5, 2.0][rng.random_range(0..4)]) };
    let outline =
        Outline { width: rng.random_range(0.5..4.0), color: Color::rgba(255, 90, 0, 150) };
    let style = Style {
        radius_unit: if rng.random_bool(0.2) { RadiusUnit::Pixels } else { RadiusUnit::World },
        min_radius: if rng.random_bool(0.2) { 1.0 } else { 0.0 },
        glow: rng.random_bool(0.6).then_some(Glow { width: rng.random_range(1.0..9.0), alpha: 36 }),
        outline: rng.random_bool(0.6).then_some(outline),
        blending: [Blending::Over, Blending::Over, Blending::Coverage, Blending::Light]
            [seed as usize % 4],
    };

    let least = 2f32.powf(rng.random_range(-2.0..4.0));
    let most = least * rng.random_range(1.0..6.0);
    let quad_area = (2.0 * (most + 6.0) * view.scale_factor).powi(2);
    // Sums are for crowds that are a few balls deep.
    let few_deep = 2.0 * view.size().element_product() / (most * most);
    let count = if style.blending == Blending::Over { FRAGMENTS / quad_area } else { few_deep };
    let corners = [Vec2::splat(-0.2), Vec2::new(1.2, 0.8)]
        .map(|at| view.to_world(at * view.size()).as_vec2());
    let mut circles =
        scatter(seed, (count as usize).clamp(5, 70_000), corners[0], corners[1], least..=most);
    let translucent = rng.random_bool(0.5) || style.blending == Blending::Light;
    for circle in &mut circles {
        if style.radius_unit == RadiusUnit::World {
            circle.radius /= zoom as f32;
        }
        if translucent {
            circle.color.a = rng.random();
        }
    }
    if rng.random_bool(0.3) {
        circles.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
    }
    (view, style, circles)
}

#[test]
fn random_scenes_on_every_path() {
    for seed in 0..32 {
        let (view, style, circles) = random_scene(seed);
        let reference = Reference::blank(view.size_px).paint_in(&circles, &view, &style);
        let gpu = if seed % 3 == 0 { &SMALL_PAGES } else { &GPU };
        for path in Path::ALL {
            let mut easel = Easel { style, ..path.easel_on(gpu) };
            let picture = path.draw(&mut easel, &view, &circles);
            let stats = easel.renderer.stats();
            reference.assert_matches(&picture, &format!("seed {seed}, {path:?}, {stats:?}"));
        }
    }
}

#[test]
fn flying_and_settled_crowds() {
    assert_culled(check("flying", &classic(1, 30_000, SIZE, 60)), 3_500);
    assert_culled(check("settled", &classic(2, 30_000, SIZE, 900)), 5_000);
}

#[test]
fn small_and_middling_counts() {
    for count in [1, 9, 100, 400, 1500] {
        check(&format!("{count} flying"), &classic(3, count, SIZE, 60));
        check(&format!("{count} settled"), &classic(4, count, SIZE, 900));
    }
}

#[test]
fn odd_sizes_with_balls_across_every_edge() {
    for size in [[1, 1], [31, 65], [33, 3], [257, 129]].map(UVec2::from) {
        let circles = scatter(5, 20_000, Vec2::splat(-40.0), size.as_vec2() + 40.0, 9.0..=24.0);
        check_at(&size.to_string(), size, 1.0, &circles);
    }
}

#[test]
fn fractional_and_double_scale_factors() {
    for scale in [1.25, 2.0] {
        let circles = scatter(6, 6_000, Vec2::ZERO, AREA / scale * 0.8, 1.0..=24.0);
        check_at(&format!("scale {scale}"), SIZE, scale, &circles);
    }
}

#[test]
fn all_balls_on_one_spot() {
    let spot = Vec2::new(200.3, 150.6);
    assert_culled(check("one spot", &scatter(7, 20_000, spot, spot, 9.0..=24.0)), 4_000);
    let on_rim = |at: Vec2| (at + 0.5).distance(spot).floor() == 25.0;
    check_faint_stack("one spot, one radius", &scatter(8, 5_000, spot, spot, 20.0..=20.0), on_rim);
    check("one spot, few", &scatter(8, 40, spot, spot, 20.0..=20.0));
}

#[test]
fn a_million_equal_balls_on_one_spot_soon_hide_all_but_the_front() {
    let spot = Vec2::new(200.3, 150.6);
    let (circles, view) = (scatter(8, 1_000_000, spot, spot, 140.0..=140.0), View::new(SIZE, 1.0));
    let mut easel = Easel { style: Style::FLAT, ..Path::Sieved.easel() };
    let picture = Path::Sieved.draw(&mut easel, &view, &circles);
    let stats = easel.renderer.stats();
    assert!(stats.drawn < 30_000, "{stats:?}");
    // However faint its share of each ball, a pixel of the rim fills up.
    for (x, y) in (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| (x, y))) {
        let inside = 140.5 - spot.distance(Vec2::new(x as f32, y as f32) + 0.5);
        let pixel = picture.pixel(x, y);
        assert!(inside.abs() < 1e-3 || (inside > 0.0) == (pixel.b >= 89), "{x}, {y}: {pixel}");
    }
}

#[test]
fn one_huge_ball_in_front_or_behind() {
    let crowd = classic(9, 20_000, SIZE, 60);
    for radius in [170.0, 5_000.0] {
        let huge = [Circle::new(210.0, 250.0, radius, Color::rgb(250, 100, 40))];
        check("huge behind", &[&huge, &crowd[..]].concat());
        assert_culled(check("huge in front", &[&crowd[..], &huge].concat()), 2_500);
    }
}

#[test]
fn balls_sorted_by_position() {
    let mut circles = scatter(10, 40_000, Vec2::ZERO, AREA, 9.0..=24.0);
    for axis in [0, 1] {
        circles.sort_by(|a, b| a.position[axis].total_cmp(&b.position[axis]));
        let Outcome { cpu, quads, .. } = check("sorted", &circles);
        assert!(cpu.drawn < 30_000 && quads.drawn < 30_000, "{cpu:?}, {quads:?}");
    }
}

#[test]
fn radii_from_specks_to_plates() {
    check("mixed", &scatter(11, 2_000, Vec2::ZERO, AREA * 0.6, 0.5..=200.0));
}

#[test]
fn translucent_balls_hide_only_what_they_should() {
    let mut circles = scatter(12, 30_000, Vec2::splat(60.0), AREA - 60.0, 9.0..=24.0);
    circles
        .iter_mut()
        .zip([0, 10, 60, 200].into_iter().cycle())
        .for_each(|(circle, alpha)| circle.color.a = alpha);
    assert_culled(check("translucent", &circles), 15_000);
}

#[test]
fn tiny_balls_are_tiled_whether_or_not_they_hide_each_other() {
    let open = check("tiny", &scatter(13, 80_000, Vec2::splat(-3.0), AREA + 3.0, 0.1..=1.0));
    let stats = open.hardware;
    assert!(stats.tiled && !stats.tiles_overflowed && stats.drawn == 80_000, "{stats:?}");
    let deep = check("tiny and deep", &scatter(14, 400_000, Vec2::ZERO, AREA / 2.0, 1.0..=3.0));
    assert!(deep.hardware.tiled && !deep.hardware.tiles_overflowed, "{deep:?}");
    assert_culled(deep, 60_000);
}

#[test]
fn quads_stand_in_when_tiles_overflow() {
    let dust = scatter(15, 80_000, Vec2::ZERO, AREA, 0.3..=1.0);
    // The sample misses this ball, which touches more tiles than one thread may visit.
    let mut with_plate = dust.clone();
    with_plate[40_001] = Circle::new(200.0, 150.0, 145.0, Color::WHITE);
    assert!(check("a plate in dust", &with_plate).hardware.tiles_overflowed);
    let clump = scatter(16, 5_000, Vec2::splat(50.0), Vec2::splat(51.0), 0.02..=0.05);
    let in_clump = |at: Vec2| at.distance(Vec2::splat(50.0)) < 3.0;
    assert!(
        check_faint_stack("a clump in dust", &[&dust[..], &clump].concat(), in_clump)
            .tiles_overflowed
    );
    let full_tile = [&clump[..2_950], &dust[..]].concat();
    let mut easel = Path::Hardware.easel();
    Reference::blank(SIZE)
        .paint(&full_tile, 1.0)
        .assert_matches(&easel.draw(SIZE, &full_tile, Method::Fastest), "a full tile");
    assert!(easel.renderer.stats().tiled && !easel.renderer.stats().tiles_overflowed);

    let first = easel.draw(SIZE, &with_plate, Method::Fastest);
    let second = easel.draw(SIZE, &with_plate, Method::Fastest);
    assert!(second == first, "the fallback starts from a blank layer");
    easel.draw(SIZE, &dust, Method::Fastest);
    assert!(!easel.renderer.stats().tiles_overflowed);
}

#[test]
fn balls_off_screen_are_not_drawn() {
    let outcome = check("zoomed in", &scatter(17, 150_000, AREA * -10.0, AREA * 10.0, 9.0..=24.0));
    let Outcome { cpu, quads, hardware } = outcome;
    assert!([cpu, quads, hardware].iter().all(|stats| stats.drawn < 750), "{outcome:?}");
}

#[test]
fn circles_that_are_not_numbers_are_left_out() {
    let sound = classic(18, 10_000, SIZE, 60);
    let at = |x, y, radius| Circle::new(x, y, radius, Color::WHITE);
    let (nan, infinite) = (f32::NAN, f32::INFINITY);
    let unsound = [
        at(nan, 9.0, 9.0),
        at(9.0, infinite, 9.0),
        at(9.0, 9.0, nan),
        at(9.0, 9.0, infinite),
        at(9.0, 9.0, -9.0),
        at(9.0, 9.0, 0.0),
        at(3e38, -3e38, 9.0),
    ];
    let reference = Reference::blank(SIZE).paint(&sound, 1.0);
    let circles = [&unsound[..], &sound[..5_000], &unsound, &sound[5_000..], &unsound].concat();
    for path in Path::ALL {
        let picture = path.draw(&mut path.easel(), &View::new(SIZE, 1.0), &circles);
        reference.assert_matches(&picture, &format!("unsound, {path:?}"));
    }
}

#[test]
fn a_frame_does_not_depend_on_those_before_it() {
    let (crowd, view) = (classic(19, 20_000, SIZE, 60), View::new(SIZE, 1.0));
    for path in [Path::Cpu, Path::Hardware] {
        let mut used = path.easel();
        path.draw(&mut used, &View::new(SIZE * 2, 1.0), &classic(20, 50_000, SIZE * 2, 900));
        path.draw(&mut used, &view, &scatter(21, 80_000, Vec2::ZERO, AREA, 0.3..=1.0));
        assert!(path.draw(&mut used, &view, &crowd) == path.draw(&mut path.easel(), &view, &crowd));
    }
}
