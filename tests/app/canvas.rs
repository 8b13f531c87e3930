//! Units, transforms, polygons and text.

use crate::{BLUE, GREEN, RED, headless, headless_of, image, paint, red_area, worst_difference};
use ballstorm::app::{Canvas, Home};
use ballstorm::render::{Shape, Style, TextStyle, Transform, Update};
use ballstorm::{Circle, Color, DVec2, Picture, Vec2};
use std::f32::consts::{FRAC_PI_2, TAU};

fn flat_circle(canvas: &mut Canvas, circle: Circle) {
    canvas.circles(&Style::FLAT, Update::Replaced([circle].as_slice().into()));
}

/// Two units across, with y up and 100 pixels to a unit.
const SMALL_WORLD: Home = Home::Fit { min: DVec2::ZERO, max: DVec2::new(2.0, 1.0), y_up: true };

#[test]
fn a_transform_puts_every_kind_in_the_same_place() {
    let at = Vec2::new(12.0, 5.0);
    let middle = Transform::at(Vec2::new(100.0, 50.0));
    let transforms = [
        middle.scaled(2.0),
        middle.turned(1.0).scaled(2.0),
        middle.scaled(2.0).mirrored(),
        middle.turned(-2.5).mirrored().scaled(2.0),
    ];
    for (transform, scale_factor) in transforms.into_iter().zip([1.0, 2.0, 1.25, 1.0]) {
        let mut headless = headless_of(201, 100, scale_factor);
        let mut plain_or_moved = |transform, at, radius| {
            let round: Vec<_> =
                (0..64).map(|n| at + Vec2::from_angle(n as f32 * TAU / 64.0) * radius).collect();
            let kinds: [&dyn Fn(&mut Canvas); 3] = [
                &|canvas| flat_circle(canvas, Circle { position: at, radius, color: RED }),
                &|canvas| canvas.shape(Shape::disc(at, radius, RED)),
                &|canvas| canvas.polygon(&round, RED),
            ];
            kinds.map(|draw| paint(&mut headless, |canvas| canvas.transformed(transform, draw)))
        };
        let [expected, ..] = plain_or_moved(Transform::IDENTITY, transform.apply(at), 16.0);
        for (kind, picture) in plain_or_moved(transform, at, 8.0).iter().enumerate() {
            // Turned circles are resampled once.
            assert!(worst_difference(picture, &expected) < 64, "kind {kind} under {transform:?}");
            assert!((red_area(picture) / red_area(&expected) - 1.0).abs() < 0.01);
        }
    }
}

#[test]
fn world_units_follow_the_camera_and_screen_units_do_not() {
    let picture = paint(&mut headless(), |canvas| {
        canvas.shell.set_home(SMALL_WORLD);
        flat_circle(canvas, Circle::new(0.2, 0.2, 0.05, RED));
        canvas.shape(Shape::disc(Vec2::new(50.0, 20.0), 5.0, RED));
        canvas.in_world(|canvas| canvas.shape(Shape::disc(Vec2::new(0.8, 0.2), 0.05, GREEN)));
        canvas.on_screen(|canvas| flat_circle(canvas, Circle::new(110.0, 20.0, 5.0, BLUE)));
    });
    let seen = [(20, 80), (50, 20), (80, 80), (110, 20)].map(|(x, y)| picture.pixel(x, y));
    assert_eq!(seen, [RED, RED, GREEN, BLUE]);
}

#[test]
fn text_and_sprites_stay_upright_in_a_world_whose_y_points_up() {
    let (mut headless, flag) = (headless(), image(1, &[RED, GREEN]));
    headless.shell.set_home(SMALL_WORLD);
    let on_screen = paint(&mut headless, |canvas| {
        canvas.text("Jp 球", Vec2::new(20.0, 10.0), TextStyle::new(32.0, RED));
        canvas.sprite(flag.at(Vec2::new(150.0, 30.0)).sized(Vec2::splat(20.0)));
    });
    let in_world = paint(&mut headless, |canvas| {
        canvas.in_world(|canvas| {
            let size = canvas.text("Jp 球", Vec2::new(0.2, 0.9), TextStyle::new(0.32, RED));
            assert!((size.y - 0.32 * 1.3).abs() < 1e-4);
            canvas.sprite(flag.at(Vec2::new(1.5, 0.7)).sized(Vec2::splat(0.2)));
        });
    });
    assert!(red_area(&on_screen) > 500.0 && worst_difference(&on_screen, &in_world) <= 2);
}

#[test]
fn a_quarter_turn_of_text_is_as_sharp_as_upright_text() {
    let mut headless = headless_of(100, 100, 1.0);
    let mut label = |transform| {
        paint(&mut headless, |canvas| {
            canvas.transformed(transform, |it| {
                it.text("Time 时间", Vec2::splat(9.0), TextStyle::new(16.0, RED))
            });
        })
    };
    let upright = label(Transform::IDENTITY);
    let turned = label(Transform::at(Vec2::new(100.0, 0.0)).turned(FRAC_PI_2));
    let pixels = (0..100 * 100).map(|n| turned.pixel(99 - n / 100, n % 100)).collect();
    assert!(red_area(&upright) > 100.0);
    assert!(worst_difference(&upright, &Picture { pixels, ..turned }) <= 2);
}

#[test]
fn world_text_survives_any_zoom() {
    let mut headless = headless();
    for (zoom, is_inked) in [(1e-6, false), (30.0, true), (1e5, true)] {
        let picture = paint(&mut headless, |canvas| {
            let style = TextStyle::new(20.0, RED);
            let corner = -canvas.measure('●', style) / 2.0;
            let transform = Transform::at(Vec2::new(100.0, 50.0)).scaled(zoom);
            canvas.transformed(transform, |canvas| canvas.text('●', corner, style));
        });
        assert_eq!(picture.pixel(100, 50) == RED, is_inked, "at {zoom}");
    }
}

#[test]
fn a_concave_polygon_inks_its_area_once_in_either_direction() {
    let mut notched =
        [(20.3, 10.2), (120.3, 10.2), (70.0, 50.0), (120.3, 90.2), (20.3, 90.2)].map(Vec2::from);
    let area = 100.0 * 80.0 - 80.0 * 50.3 / 2.0;
    let mut headless = headless();
    for _ in 0..2 {
        let picture = paint(&mut headless, |canvas| canvas.polygon(&notched, RED.with_alpha(102)));
        assert!((red_area(&picture) / 0.4 / area - 1.0).abs() < 0.002);
        assert_eq!(
            picture.pixels.iter().map(|pixel| pixel.r).max(),
            Some(102),
            "no seam is inked twice"
        );
        assert_eq!([picture.pixel(100, 50).r, picture.pixel(20, 50).r], [0, 71]);
        notched.reverse();
    }
}

#[test]
fn nonsense_draws_nothing_and_harms_nothing() {
    let (nan, dot) = (Vec2::NAN, image(1, &[RED]));
    let picture = paint(&mut headless(), |canvas| {
        for corners in [&[][..], &[Vec2::ONE; 5], &[Vec2::ZERO, Vec2::X * 50.0, nan]] {
            canvas.polygon(corners, RED);
        }
        for size in [Vec2::ZERO, nan, Vec2::INFINITY] {
            canvas.sprite(dot.at(Vec2::splat(50.0)).sized(size));
            canvas.clipped(nan, size, |canvas| canvas.shape(Shape::disc(Vec2::ZERO, 9.0, RED)));
        }
        for scale in [0.0, f32::NAN] {
            canvas.transformed(Transform::IDENTITY.scaled(scale), |canvas| {
                canvas.text("x", Vec2::ONE, TextStyle::new(20.0, RED));
                canvas.shape(Shape::disc(Vec2::ONE, 9.0, RED));
                flat_circle(canvas, Circle::new(9.0, 9.0, 9.0, RED));
            });
        }
    });
    assert!(picture.pixels.iter().all(|&pixel| pixel == Color::BLACK));
}
