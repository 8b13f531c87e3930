//! The canvas and the two layers of the runner, with no window.

mod canvas;
mod feed;
mod layers;
mod order;
#[cfg(feature = "pictures")]
mod released;
mod simulation;
mod sprites;
#[cfg(feature = "widgets")]
mod widgets;

use ballstorm::app::{App, Canvas, Headless, Language, Options, Shell};
use ballstorm::render::Image;
use ballstorm::target::{AdapterChoice, Gpu};
use ballstorm::{Color, Picture, UVec2};
use std::sync::LazyLock;

const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);
const BLUE: Color = Color::rgb(0, 0, 255);

static GPU: LazyLock<Gpu> = LazyLock::new(|| {
    Gpu::new(&AdapterChoice::Fastest).expect("these tests need an adapter: run scripts/test")
});

fn headless_of(width: u32, height: u32, scale_factor: f32) -> Headless {
    let (size, scale_factor) = (UVec2::new(width, height), Some(scale_factor));
    let options = Options { size, scale_factor, language: Language::English, ..Options::default() };
    Headless::on(GPU.clone(), &options).unwrap()
}

fn headless() -> Headless {
    headless_of(200, 100, 1.0)
}

/// An app that only draws.
struct Drawing<F>(F);

fn drawing<F: FnMut(&mut Canvas)>(draw: F) -> Drawing<F> {
    Drawing(draw)
}

impl<F: FnMut(&mut Canvas)> App for Drawing<F> {
    fn tick(&mut self, _: u32, _: &mut Shell) {}

    fn draw(&mut self, canvas: &mut Canvas) {
        canvas.background(Color::BLACK);
        self.0(canvas);
    }
}

/// One frame on black.
#[track_caller]
fn paint(headless: &mut Headless, draw: impl FnMut(&mut Canvas)) -> Picture {
    headless.picture(&mut drawing(draw)).unwrap()
}

fn image(width: u32, pixels: &[Color]) -> Image {
    let size = UVec2::new(width, pixels.len() as u32 / width);
    Image::new(Picture { size, pixels: pixels.to_vec() }).unwrap()
}

/// The area that red covers, in pixels.
fn red_area(picture: &Picture) -> f32 {
    picture.pixels.iter().map(|pixel| f32::from(pixel.r) / 255.0).sum()
}

/// The largest difference in any channel of any pixel.
fn worst_difference(a: &Picture, b: &Picture) -> u8 {
    let gap =
        |(a, b): (&Color, &Color)| a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b));
    a.pixels.iter().zip(&b.pixels).map(gap).max().unwrap()
}
