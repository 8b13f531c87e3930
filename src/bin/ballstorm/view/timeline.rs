//! The bar along the bottom that shows and sets the frame.

use ballstorm::Vec2;
use ballstorm::app::{Canvas, PANEL_COLOR, TEXT_COLOR};
use ballstorm::render::Shape;

pub const HEIGHT: f32 = 40.0;
const INSET: f32 = 28.0;

fn ends(window: Vec2) -> (Vec2, Vec2) {
    let y = window.y - HEIGHT / 2.0 - 4.0;
    (Vec2::new(INSET, y), Vec2::new((window.x - INSET).max(INSET + 1.0), y))
}

pub fn covers(window: Vec2, pointer: Vec2) -> bool {
    pointer.y >= window.y - HEIGHT
}

pub fn frame_at(window: Vec2, pointer: Vec2, frames: usize) -> usize {
    let (left, right) = ends(window);
    let along = ((pointer.x - left.x) / (right.x - left.x)).clamp(0.0, 1.0);
    (f64::from(along) * (frames - 1) as f64).round() as usize
}

pub fn draw(canvas: &mut Canvas, frame: usize, frames: usize) {
    let (left, right) = ends(canvas.view().size());
    let knob = left.lerp(right, frame as f32 / (frames - 1) as f32);
    canvas.shape(Shape::capsule(left, right, 14.0, PANEL_COLOR));
    canvas.shape(Shape::capsule(left, right, 2.0, TEXT_COLOR.with_alpha(60)));
    canvas.shape(Shape::capsule(left, knob, 2.0, TEXT_COLOR.with_alpha(200)));
    canvas.shape(Shape::disc(knob, 7.0, TEXT_COLOR));
}
