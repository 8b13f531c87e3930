//! Every way of drawing against the reference that paints every ball.

use crate::reference::Reference;
use crate::{Easel, classic, scatter};
use ballstorm::render::{DrawStats, Method, Update, View};
use ballstorm::{Circle, Color, UVec2, Vec2};

const SIZE: UVec2 = UVec2::new(421, 307);
const AREA: Vec2 = Vec2::new(421.0, 307.0);

/// Checks all methods, and returns what the fastest one did.
#[track_caller]
fn check_at(what: &str, size: UVec2, scale: f32, circles: &[Circle]) -> DrawStats {
    let (mut easel, view) = (Easel::new(), View::new(size, scale));
    let reference = Reference::blank(size).paint(circles, scale.into());
    for method in [Method::Plain, Method::Quads, Method::Fastest] {
        easel.renderer.set_method(method);
        let picture = easel.frame(&view, Update::Replaced(circles.into()));
        reference
            .assert_matches(&picture, &format!("{what}, {method:?}, {:?}", easel.renderer.stats()));
    }
    easel.renderer.stats()
}

#[track_caller]
fn check(what: &str, circles: &[Circle]) -> DrawStats {
    check_at(what, SIZE, 1.0, circles)
}

#[track_caller]
fn assert_culled(stats: DrawStats, most_drawn: usize) {
    assert!(stats.cull_rounds > 1 && stats.drawn <= most_drawn, "{stats:?}");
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
    check("one spot, one radius", &scatter(8, 5_000, spot, spot, 20.0..=20.0));
    check("one spot, few", &scatter(8, 40, spot, spot, 20.0..=20.0));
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
        let stats = check("sorted", &circles);
        // On a hardware adapter, this few balls do not repay so many rounds.
        assert_eq!(stats.drawn < 30_000, crate::GPU.is_software(), "{stats:?}");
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
    assert!(open.tiled && open.drawn == 80_000, "{open:?}");
    let deep = check("tiny and deep", &scatter(14, 400_000, Vec2::ZERO, AREA / 2.0, 1.0..=3.0));
    assert!(deep.tiled, "{deep:?}");
    assert_culled(deep, 60_000);
}

#[test]
fn quads_stand_in_when_tiles_overflow() {
    let dust = scatter(15, 80_000, Vec2::ZERO, AREA, 0.3..=1.0);
    // The sample misses this ball, which touches more tiles than one thread may visit.
    let mut with_plate = dust.clone();
    with_plate[40_001] = Circle::new(200.0, 150.0, 145.0, Color::WHITE);
    assert!(check("a plate in dust", &with_plate).tiled);
    let clump = scatter(16, 5_000, Vec2::splat(50.0), Vec2::splat(51.0), 0.02..=0.05);
    assert!(check("a clump in dust", &[&dust[..], &clump].concat()).tiled);
    // The longest list that is still tiled.
    assert!(check("a full tile", &[&clump[..2_950], &dust[..]].concat()).tiled);

    let mut easel = Easel::new();
    let first = easel.draw(SIZE, &with_plate, Method::Fastest);
    assert!(
        easel.draw(SIZE, &with_plate, Method::Fastest) == first,
        "the fallback starts from a blank layer"
    );
}

#[test]
fn balls_off_screen_are_not_drawn() {
    let stats = check("zoomed in", &scatter(17, 100_000, AREA * -10.0, AREA * 10.0, 9.0..=24.0));
    assert!(stats.drawn < 500, "{stats:?}");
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
    let (mut easel, reference) = (Easel::new(), Reference::blank(SIZE).paint(&sound, 1.0));
    for method in [Method::Plain, Method::Quads, Method::Fastest] {
        reference
            .assert_matches(&easel.draw(SIZE, &[&sound[..], &unsound].concat(), method), "unsound");
    }
}

#[test]
fn a_frame_does_not_depend_on_those_before_it() {
    let (crowd, mut used) = (classic(19, 20_000, SIZE, 60), Easel::new());
    used.draw(SIZE * 2, &classic(20, 50_000, SIZE * 2, 900), Method::Fastest);
    used.draw(SIZE, &scatter(21, 80_000, Vec2::ZERO, AREA, 0.3..=1.0), Method::Fastest);
    assert!(
        used.draw(SIZE, &crowd, Method::Fastest)
            == Easel::new().draw(SIZE, &crowd, Method::Fastest)
    );
}
