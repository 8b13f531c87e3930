//! The arithmetic of single balls: ink, style and camera.

use crate::{Easel, scatter};
use ballstorm::render::{
    Camera, Circles, Glow, Method, Outline, RadiusUnit, Style, Update, View, pick,
};
use ballstorm::{Circle, Color, DVec2, Picture, UVec2, Vec2};
use std::f32::consts::PI;

fn white_on_black() -> Easel {
    Easel { style: Style::FLAT, background: Color::BLACK, ..Easel::new() }
}

fn ink(picture: &Picture) -> f32 {
    picture.pixels.iter().map(|pixel| u32::from(pixel.r)).sum::<u32>() as f32 / 255.0
}

#[test]
fn ink_follows_area_from_specks_to_plates() {
    let mut easel = white_on_black();
    for radius in [0.2, 0.35, 0.5, 0.8, 1.0, 1.5, 1.99, 2.0, 3.0, 9.0, 50.0, 500.0] {
        let pitch = 2.0 * radius + 6.0;
        let across = ((1010.0 / pitch) as usize).min(30);
        let mut circles = scatter(1, across * across, Vec2::ZERO, Vec2::ONE, radius..=radius);
        for (nth, circle) in circles.iter_mut().enumerate() {
            circle.position +=
                (Vec2::new((nth % across) as f32, (nth / across) as f32) + 0.5) * pitch;
            circle.color = Color::WHITE;
        }
        let share = ink(&easel.draw(UVec2::splat(1012), &circles, Method::Fastest))
            / (circles.len() as f32 * PI * radius * radius);
        println!("r = {radius}: {share:.3}");
        assert!((share - 1.0).abs() < 0.03, "r = {radius}: ink is {share} of the area");
    }
}

#[test]
fn a_moving_speck_does_not_twinkle() {
    let mut easel = white_on_black();
    for radius in [0.3, 0.5, 0.9, 1.2, 1.9] {
        for step in 0..16 {
            let speck = Circle::new(
                4.0 + (step % 4) as f32 / 6.0,
                4.0 + (step / 4) as f32 / 6.0,
                radius,
                Color::WHITE,
            );
            let share = ink(&easel.draw(UVec2::splat(9), &[speck], Method::Fastest))
                / (PI * radius * radius);
            assert!((share - 1.0).abs() < 0.08, "{speck:?}: {share}");
        }
    }
}

#[test]
fn radii_may_be_pixels_and_may_have_a_floor() {
    let mut easel = white_on_black();
    let circle = [Circle::new(0.0, 0.0, 5.0, Color::WHITE)];
    let mut radius_at = |zoom, style| {
        let camera = Camera { center: DVec2::ZERO, zoom, y_up: false };
        easel.style = style;
        let view = View { camera, ..View::new(UVec2::splat(100), 2.0) };
        (ink(&easel.frame(&view, Update::Replaced(circle[..].into()))) / PI).sqrt().round()
    };
    assert_eq!(radius_at(4.0, Style::FLAT), 40.0);
    assert_eq!(radius_at(4.0, Style { radius_unit: RadiusUnit::Pixels, ..Style::FLAT }), 10.0);
    assert_eq!(radius_at(0.001, Style { min_radius: 3.0, ..Style::FLAT }), 6.0);
}

#[test]
fn glow_outline_and_alpha_are_as_set() {
    let glow = Some(Glow { width: 12.0, alpha: 100 });
    let outline = Some(Outline { width: 4.0, color: Color::rgb(0, 0, 255) });
    let mut easel = Easel { style: Style { glow, outline, ..Style::FLAT }, ..white_on_black() };
    let picture = easel.draw(
        UVec2::new(80, 1),
        &[Circle::new(0.5, 0.5, 30.0, Color::rgb(255, 0, 0))],
        Method::Fastest,
    );
    let expected = [
        (20, Color::rgb(255, 0, 0)),
        (31, Color::rgb(0, 0, 255)),
        (40, Color::rgb(100, 0, 0)),
        (43, Color::BLACK),
    ];
    assert_eq!(expected.map(|(x, _)| (x, picture.pixel(x, 0))), expected);

    let faded = [Circle::new(0.5, 0.5, 30.0, Color::WHITE.with_alpha(51))];
    assert_eq!(
        white_on_black().draw(UVec2::ONE, &faded, Method::Fastest).pixel(0, 0),
        Color::rgb(51, 51, 51)
    );
}

#[test]
fn points_far_from_zero_stay_apart_and_y_may_point_up() {
    let origin = DVec2::splat(1e6);
    let circles = [
        Circle::new(0.0, 0.0, 0.002, Color::WHITE),
        Circle::new(0.005, 0.005, 0.002, Color::rgb(255, 0, 0)),
    ];
    let view = View {
        camera: Camera { center: origin, zoom: 4000.0, y_up: true },
        ..View::new(UVec2::splat(100), 1.0)
    };
    let circles = Circles::from(&circles[..]).with_origin(origin);
    let picture = white_on_black().frame(&view, Update::Replaced(circles));
    assert_eq!(
        [picture.pixel(50, 50), picture.pixel(60, 40), picture.pixel(70, 30)],
        [Color::WHITE, Color::BLACK, Color::rgb(255, 0, 0)]
    );
    assert_eq!(pick(circles, &view, &Style::FLAT, Vec2::new(70.0, 30.0)), Some(1));
}

#[test]
fn picking_gives_the_ball_that_the_picture_shows() {
    let mut circles = scatter(2, 150_000, Vec2::ZERO, Vec2::splat(4000.0), 4.0..=12.0);
    for (index, circle) in (1u32..).zip(&mut circles) {
        let [r, g, b, _] = index.to_le_bytes();
        circle.color = Color::rgb(r, g, b);
    }
    let view = View::new(UVec2::splat(200), 1.0);
    let picture = white_on_black().draw(view.size_px, &circles, Method::Plain);
    let (mut hits, mut misses) = (0, 0);
    for (x, y) in (1..199).step_by(9).flat_map(|x| (1..199).step_by(9).map(move |y| (x, y))) {
        let color = picture.pixel(x, y);
        // Edges are blends of two balls.
        if [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
            .iter()
            .all(|&(x, y)| picture.pixel(x, y) == color)
        {
            let shown =
                (u32::from_le_bytes([color.r, color.g, color.b, 0]) as usize).checked_sub(1);
            assert_eq!(
                pick((&circles).into(), &view, &Style::FLAT, Vec2::new(x as f32, y as f32) + 0.5),
                shown
            );
            *if shown.is_some() { &mut hits } else { &mut misses } += 1;
        }
    }
    assert!(hits > 100 && misses > 10, "{hits} hits, {misses} misses");
}
