//! Coverage and light that add up.

use crate::paths::{Path, SMALL_PAGES};
use crate::{Easel, gpu_with, scatter};
use ballstorm::render::{Blending, Method, Style, View};
use ballstorm::wgpu::Limits;
use ballstorm::{Circle, Color, Picture, UVec2, Vec2};

const SIZE: UVec2 = UVec2::new(96, 96);
/// The share of the plane that close-packed discs cover.
const PACKED: f32 = 0.9069;
const COVERAGE: Style = Style { blending: Blending::Coverage, ..Style::CLASSIC };

/// Close-packed balls across the whole picture, turned so that they do not line up with its pixels.
fn pile(radius: f32, color: Color) -> Vec<Circle> {
    let (middle, side) = (SIZE.as_vec2() / 2.0, (SIZE.x as f32 / radius) as i32);
    let [along, across] = [0.3, 0.3 + std::f32::consts::FRAC_PI_3].map(Vec2::from_angle);
    let places = (-side..side)
        .flat_map(|i| (-side..side).map(move |j| along * i as f32 + across * j as f32));
    let offsets = places.map(|place| place * 2.0 * radius);
    let near = offsets.filter(|offset| offset.abs().cmplt(middle + 2.0 * radius + 6.0).all());
    near.map(|offset| Circle { position: middle + offset, radius, color }).collect()
}

/// The mean of each channel, from 0 to 1.
fn mean(picture: &Picture) -> ballstorm::glam::Vec3 {
    let sum: ballstorm::glam::Vec4 = picture.pixels.iter().map(|pixel| pixel.to_unit()).sum();
    sum.truncate() / picture.pixels.len() as f32
}

#[test]
fn a_packed_pile_is_as_bright_as_its_area_and_keeps_its_colour_on_any_background() {
    let (view, color) = (View::new(SIZE, 1.0), Color::rgb(255, 120, 0));
    let no_atomics = gpu_with(Limits::downlevel_webgl2_defaults());
    let mut easels = Path::ALL.map(|path| (path, path.easel())).into_iter().collect::<Vec<_>>();
    easels.push((Path::Hardware, Path::Hardware.easel_on(&no_atomics)));
    for radius in [4.0, 2.5, 1.5, 1.0, 0.7, 0.4, 0.2] {
        let circles = pile(radius, color);
        for (path, easel) in &mut easels {
            for background in [Color::BLACK, Color::WHITE] {
                (easel.style, easel.background) = (COVERAGE, background);
                let wanted = background.to_unit().lerp(color.to_unit(), PACKED).truncate();
                let got = mean(&path.draw(easel, &view, &circles));
                assert!(
                    got.abs_diff_eq(wanted, 0.03),
                    "r = {radius}, {path:?}: {got}, not {wanted}"
                );
            }
        }
    }
}

#[test]
fn glow_fades_without_a_jump_while_zooming_out() {
    let mut easel = Easel { style: COVERAGE, background: Color::BLACK, ..Easel::new() };
    let ink_for_area = |step: u8| {
        let radius = 12.0 - f32::from(step) / 10.0;
        let picture =
            easel.draw(SIZE, &[Circle::new(48.3, 47.6, radius, Color::WHITE)], Method::Fastest);
        mean(&picture).x * SIZE.element_product() as f32 / (std::f32::consts::PI * radius * radius)
    };
    let inks: Vec<f32> = (0..=100).map(ink_for_area).collect();
    assert!(inks[0] > 1.1 && (inks[85] - 1.0).abs() < 0.02, "{inks:?}");
    assert!(inks.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.025), "{inks:?}");
}

#[test]
fn sums_do_not_depend_on_order() {
    let (view, mut circles) =
        (View::new(SIZE, 1.0), scatter(1, 900, Vec2::ZERO, SIZE.as_vec2(), 0.3..=6.0));
    circles.iter_mut().for_each(|circle| circle.color.a = 100);
    let reversed: Vec<_> = circles.iter().rev().copied().collect();
    for blending in [Blending::Coverage, Blending::Light] {
        for path in [Path::Cpu, Path::Hardware, Path::HardwarePlain] {
            let mut easel = Easel { style: Style { blending, ..COVERAGE }, ..path.easel() };
            let [a, b] = [&circles, &reversed].map(|circles| path.draw(&mut easel, &view, circles));
            let gap = |(a, b): (&Color, &Color)| (a.to_unit() - b.to_unit()).abs().max_element();
            let worst = a.pixels.iter().zip(&b.pixels).map(gap).fold(0.0, f32::max);
            assert!(worst < 1.5 / 255.0, "{blending:?}, {path:?}: {worst}");
        }
    }
}

#[test]
fn light_adds_to_the_background_and_to_other_light() {
    let lamps =
        [Color::rgb(200, 10, 0), Color::rgb(100, 60, 0)].map(|it| Circle::new(9.0, 9.0, 5.0, it));
    for path in Path::ALL {
        let mut easel =
            Easel { style: Style { blending: Blending::Light, ..Style::FLAT }, ..path.easel() };
        let picture = path.draw(&mut easel, &View::new(SIZE, 1.0), &lamps);
        assert_eq!(picture.pixel(9, 9), Color::rgb(255, 88, 28), "{path:?}");
    }
}

#[test]
fn light_from_one_page_hides_none_from_another() {
    let mut circles = vec![Circle::new(-500.0, 9.0, 5.0, Color::WHITE); 300_000];
    circles[0] = Circle::new(9.0, 9.0, 5.0, Color::rgb(255, 0, 0));
    circles[299_999] = Circle::new(9.0, 9.0, 9.0, Color::rgb(0, 255, 0));
    let style = Style { blending: Blending::Light, ..Style::FLAT };
    let mut easel =
        Easel { style, background: Color::BLACK, ..Path::Hardware.easel_on(&SMALL_PAGES) };
    let picture = Path::Hardware.draw(&mut easel, &View::new(SIZE, 1.0), &circles);
    assert_eq!((picture.pixel(9, 9), easel.renderer.stats().drawn), (Color::rgb(255, 255, 0), 2));
}

#[test]
fn a_pile_keeps_its_brightness_with_hundreds_of_balls_in_a_pixel() {
    let (view, radius) = (View::new(UVec2::splat(24), 1.0), 0.02);
    let count = (0.5 * 28.0 * 28.0 / (std::f32::consts::PI * radius * radius)) as usize;
    let mut circles = scatter(2, count, Vec2::splat(-2.0), Vec2::splat(26.0), radius..=radius);
    circles.iter_mut().for_each(|circle| circle.color = Color::WHITE);
    let no_compute = Path::Hardware.easel_on(&gpu_with(Limits::downlevel_webgl2_defaults()));
    for (path, easel) in [(Path::Hardware, Path::Hardware.easel()), (Path::Sieved, no_compute)] {
        let mut easel = Easel { style: COVERAGE, background: Color::BLACK, ..easel };
        let brightness = mean(&path.draw(&mut easel, &view, &circles)).x;
        assert!((brightness - 0.5).abs() < 0.01, "{brightness}, {:?}", easel.renderer.stats());
    }
}
