//! Images and their atlas.

use crate::{BLUE, GREEN, RED, headless, headless_of, image, paint, red_area, worst_difference};
use ballstorm::render::{Image, RenderError, Shape, Sprite};
use ballstorm::{Color, Picture, UVec2, Vec2};
use std::f32::consts::FRAC_PI_2;

#[test]
fn a_sprite_is_placed_turned_mirrored_and_tinted_exactly() {
    const WHITE: Color = Color::WHITE;
    let (mut headless, quarters) = (headless(), image(2, &[RED, GREEN, BLUE, WHITE]));
    let mut seen = |sprite: Sprite| {
        let picture = paint(&mut headless, |canvas| canvas.sprite(sprite));
        assert_eq!(picture.pixels.iter().filter(|&&pixel| pixel != Color::BLACK).count(), 4);
        [(9, 9), (10, 9), (9, 10), (10, 10)].map(|(x, y)| picture.pixel(x, y))
    };
    let sprite = quarters.at(Vec2::splat(10.0));
    assert_eq!(seen(sprite), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(seen(sprite.mirrored(true)), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(seen(sprite.turned(FRAC_PI_2)), [BLUE, RED, WHITE, GREEN]);
    assert_eq!(seen(sprite.pivot(Vec2::ZERO))[3], RED);
    assert_eq!(seen(sprite.tinted(Color::rgba(255, 255, 100, 51)))[3], Color::rgb(51, 51, 20));
}

#[test]
fn neither_clear_pixels_nor_neighbours_in_the_atlas_show_at_an_edge() {
    let (half, neighbour) = (image(2, &[RED, GREEN.with_alpha(0)]), image(2, &[BLUE; 4]));
    let picture = paint(&mut headless(), |canvas| {
        canvas.sprite(half.at(Vec2::new(100.0, 50.0)).sized(Vec2::splat(61.0)).turned(0.3));
        canvas.sprite(neighbour.at(Vec2::splat(-9.0)));
    });
    assert!(picture.pixels.iter().all(|pixel| pixel.g == 0 && pixel.b == 0));
    assert!((red_area(&picture) / (61.0 * 61.0 / 2.0) - 1.0).abs() < 0.01);
}

#[test]
fn an_image_that_is_drawn_small_is_averaged() {
    let stripes: Vec<_> =
        (0..256 * 256).map(|n| if n % 4 == 0 { RED } else { Color::BLACK }).collect();
    let stripes = image(256, &stripes);
    let picture = paint(&mut headless(), |canvas| {
        canvas.sprite(stripes.at(Vec2::splat(50.0)).sized(Vec2::splat(37.0)));
    });
    assert!((40..60).all(|x| picture.pixel(x, 50).r == 64));
}

#[test]
fn large_images_and_ones_made_anew_for_each_frame_are_drawn() {
    let mut headless = headless();
    let wider_than_any_texture = image(40_000, &[GREEN; 80_000]);
    for shade in 1..=12 {
        let fresh = image(900, &vec![Color::rgb(shade, 0, 0); 900 * 900]);
        let picture = paint(&mut headless, |canvas| {
            canvas.sprite(fresh.at(Vec2::ZERO));
            canvas.sprite(wider_than_any_texture.at(Vec2::splat(10.0)));
        });
        assert_eq!([picture.pixel(50, 50).r, picture.pixel(50, 10).g], [shade, 255]);
    }
}

#[test]
fn a_sprite_looks_the_same_alone_and_in_a_batch_with_shapes() {
    let pixels: Vec<_> = (0..35).map(|n| Color::rgba(7 * n, 250 - 7 * n, 99, 255 - n)).collect();
    let (mut headless, noise) = (headless(), image(7, &pixels));
    for place in [Vec2::splat(20.5), Vec2::splat(20.0)] {
        let alone = paint(&mut headless, |canvas| canvas.sprite(noise.at(place)));
        let mixed = paint(&mut headless, |canvas| {
            canvas.shape(Shape::disc(Vec2::splat(-9.0), 1.0, RED));
            canvas.sprite(noise.at(place));
        });
        assert!(red_area(&alone) > 10.0 && worst_difference(&alone, &mixed) <= 1, "at {place}");
    }
}

#[test]
fn a_picture_of_the_wrong_size_is_no_image() {
    for (size, pixels) in [(UVec2::ZERO, 0), (UVec2::splat(2), 3), (UVec2::splat(1 << 16), 0)] {
        let refusal = Image::new(Picture { size, pixels: vec![RED; pixels] }).unwrap_err();
        assert_eq!(refusal, RenderError::NotAnImage { size, pixels });
    }
}

#[test]
fn a_backdrop_lies_under_everything_pixel_for_pixel_for_one_frame() {
    let (mut headless, image) = (headless_of(4, 1, 2.0), image(3, &[RED, GREEN, BLUE]));
    let mut first_row = |left: Option<f32>| {
        let picture = paint(&mut headless, |canvas| {
            canvas.shape(Shape::panel(Vec2::X, Vec2::ONE, 0.0, Color::WHITE));
            if let Some(left) = left {
                canvas.clipped(Vec2::ZERO, Vec2::new(3.0, 1.0), |canvas| {
                    canvas.backdrop(&image, Vec2::X * left);
                });
            }
        });
        picture.pixels[..7].to_vec()
    };
    let (black, white) = (Color::BLACK, Color::WHITE);
    assert_eq!(first_row(Some(-0.5)), [GREEN, BLUE, white, white, black, black, black]);
    assert_eq!(first_row(Some(2.0)), [black, black, white, white, RED, GREEN, black]);
    assert_eq!(first_row(None), [black, black, white, white, black, black, black]);
}
