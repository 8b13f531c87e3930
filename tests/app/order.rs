//! What is drawn later is on top, whatever its kind, and in few batches.

use crate::{BLUE, GREEN, RED, drawing, headless, image, paint};
use ballstorm::app::{Canvas, CircleSet};
use ballstorm::render::{RenderError, Shape, Style, TextStyle, Transform, Update};
use ballstorm::target::GpuError;
use ballstorm::{Circle, Color, Vec2};

const MIDDLE: Vec2 = Vec2::new(100.0, 50.0);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Circles,
    TurnedCircles,
    TrailedCircles,
    Shape,
    Polygon,
    Sprite,
    Text,
    TurnedText,
    Widgets,
}

const KINDS: &[Kind] = &[
    Kind::Circles,
    Kind::TurnedCircles,
    Kind::TrailedCircles,
    Kind::Shape,
    Kind::Polygon,
    Kind::Sprite,
    Kind::Text,
    Kind::TurnedText,
    #[cfg(feature = "widgets")]
    Kind::Widgets,
];

/// Draws something that covers the origin and is about `reach` in radius.
fn draw(kind: Kind, canvas: &mut Canvas, reach: f32, color: Color) {
    let turned = Transform::IDENTITY.turned(0.5);
    let disc = [Circle::new(0.0, 0.0, reach, color)];
    let update = Update::Replaced(disc.as_slice().into());
    match kind {
        Kind::Circles => canvas.circles(&Style::FLAT, update),
        Kind::TurnedCircles => {
            canvas.transformed(turned, |it| draw(Kind::Circles, it, reach, color))
        }
        Kind::TrailedCircles => {
            let mut set = CircleSet::new();
            set.trail_seconds = 1.0;
            canvas.circle_set(&set, &Style::FLAT, update);
        }
        Kind::Shape => canvas.shape(Shape::disc(Vec2::ZERO, reach, color)),
        Kind::Polygon => {
            canvas
                .polygon(&[Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|it| it * reach), color);
        }
        Kind::Sprite => {
            canvas.sprite(image(1, &[color]).at(Vec2::ZERO).sized(Vec2::splat(2.0 * reach)));
        }
        Kind::Text => {
            let style = TextStyle::new(2.2 * reach, color);
            let size = canvas.measure('●', style);
            canvas.text('●', -size / 2.0, style);
        }
        Kind::TurnedText => canvas.transformed(turned, |it| draw(Kind::Text, it, reach, color)),
        Kind::Widgets => {
            #[cfg(feature = "widgets")]
            canvas
                .ui(|ui, _| _ = ui.painter().circle_filled(MIDDLE.to_array().into(), reach, color));
        }
    }
}

#[test]
fn the_later_of_any_two_kinds_is_on_top() {
    let mut headless = headless();
    for (&under, &over) in KINDS.iter().flat_map(|a| KINDS.iter().map(move |b| (a, b))) {
        // egui runs once in a frame.
        if (under, over) == (Kind::Widgets, Kind::Widgets) {
            continue;
        }
        let picture = paint(&mut headless, |canvas| {
            canvas.transformed(Transform::at(MIDDLE), |canvas| {
                draw(under, canvas, 40.0, RED);
                draw(over, canvas, 10.0, GREEN);
            });
        });
        let seen = [picture.pixel(100, 50), picture.pixel(125, 50)];
        assert_eq!(seen, [GREEN, RED], "{over:?} over {under:?}");
    }
}

#[test]
fn every_kind_keeps_within_nested_clips() {
    let mut headless = headless();
    for &kind in KINDS.iter().filter(|&&kind| kind != Kind::Widgets) {
        let picture = paint(&mut headless, |canvas| {
            canvas.clipped(Vec2::new(-500.0, 45.0), Vec2::new(605.0, 900.0), |canvas| {
                canvas.transformed(Transform::at(MIDDLE), |canvas| {
                    canvas.clipped(Vec2::splat(-10.0), Vec2::splat(20.0), |it| {
                        draw(kind, it, 40.0, RED)
                    });
                    canvas.clipped(Vec2::splat(900.0), Vec2::ONE, |it| draw(kind, it, 40.0, BLUE));
                });
            });
            canvas.shape(Shape::disc(Vec2::splat(10.0), 5.0, GREEN));
        });
        let red = picture.pixels.iter().filter(|&&pixel| pixel == RED).count();
        let corners = [picture.pixel(90, 45), picture.pixel(104, 59), picture.pixel(10, 10)];
        assert_eq!((red, corners), (15 * 15, [RED, RED, GREEN]), "{kind:?}");
    }
}

#[test]
fn shapes_below_and_the_hud_keep_their_places() {
    let mut headless = headless();
    headless.shell.hud = true;
    let picture = paint(&mut headless, |canvas| {
        canvas.hud(|canvas| canvas.shape(Shape::disc(MIDDLE + 20.0, 5.0, BLUE)));
        canvas.transformed(Transform::at(MIDDLE + 20.0), |it| draw(Kind::Circles, it, 15.0, GREEN));
        canvas.shape_below(Shape::disc(MIDDLE + 20.0, 25.0, RED));
    });
    assert_eq!([120, 130, 140].map(|x| picture.pixel(x, 70)), [BLUE, GREEN, RED]);
}

#[test]
fn ten_thousand_sprites_lines_and_polygons_are_one_batch() {
    let images: Vec<_> = (0..50).map(|shade| image(8, &[Color::rgb(shade, 0, 0); 64])).collect();
    let mut headless = headless();
    let picture = paint(&mut headless, |canvas| {
        for nth in 0..10_000 {
            let at = Vec2::new((nth % 200) as f32, (nth / 100) as f32);
            canvas.shape(Shape::line(at, at + 3.0, 1.0, GREEN));
            canvas.polygon(&[at, at + Vec2::X * 3.0, at + 3.0], BLUE);
            canvas.sprite(images[nth % 50].at(at));
        }
    });
    assert_eq!((headless.batch_count(), picture.pixel(199, 99)), (1, Color::rgb(49, 0, 0)));
}

#[test]
fn each_set_of_circles_sends_only_its_own_changes() {
    let (sets, mut headless) = ([CircleSet::new(), CircleSet::new()], headless());
    let circles = [[Circle::new(50.0, 50.0, 9.0, RED)], [Circle::new(55.0, 50.0, 9.0, GREEN)]];
    let whole = |nth: usize| Update::Replaced(circles[nth].as_slice().into());
    let mut frame = |updates: &[(usize, Update)]| {
        let picture = paint(&mut headless, |canvas| {
            for &(nth, update) in updates {
                assert!(canvas.holds(&sets[nth]) || matches!(update, Update::Replaced(_)));
                canvas.circle_set(&sets[nth], &Style::FLAT, update);
            }
        });
        (picture.pixel(52, 50), headless.stats().uploaded_bytes)
    };
    let (top, both_bytes) = frame(&[(0, whole(0)), (1, whole(1))]);
    assert_eq!(top, GREEN);
    assert_eq!(frame(&[(1, Update::Unchanged), (0, Update::Unchanged)]), (RED, 0));
    assert_eq!(frame(&[]), (Color::BLACK, 0));
    assert_eq!(frame(&[(0, whole(0)), (1, Update::Unchanged)]), (GREEN, both_bytes / 2));
}

#[test]
fn a_set_that_is_drawn_twice_is_an_error() {
    let set = CircleSet::new();
    let outcome = headless().picture(&mut drawing(|canvas| {
        (0..2).for_each(|_| canvas.circle_set(&set, &Style::FLAT, Update::Unchanged));
    }));
    assert!(matches!(outcome, Err(GpuError::Render(RenderError::DrawnTwice(_)))));
}
