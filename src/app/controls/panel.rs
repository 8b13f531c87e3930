//! What the two panels that a key opens have in common.

use super::hud::BACKING;
use crate::app::canvas::parts::{MARGIN, PANEL_CORNER};
use crate::app::{Canvas, TEXT_COLOR};
use crate::render::{Shape, TextStyle, Transform};
use glam::Vec2;

pub(super) const ROW: f32 = 21.0;
pub(super) const PLAIN: TextStyle = TextStyle::new(15.0, TEXT_COLOR);
pub(super) const PADDING: Vec2 = Vec2::new(14.0, 10.0);

/// The largest panel that fits under `top`.
pub(super) fn room(canvas: &Canvas, top: f32) -> Vec2 {
    (canvas.view().size() - MARGIN.with_y(top) - MARGIN).max(Vec2::ONE)
}

/// Draws a panel at `top` around contents of this size, shrunk if the window is too small.
pub(super) fn draw(canvas: &mut Canvas, top: f32, size: Vec2, contents: impl FnOnce(&mut Canvas)) {
    let size = size + 2.0 * PADDING;
    let scale = (room(canvas, top) / size).min_element().min(1.0);
    canvas.transformed(Transform::at(MARGIN.with_y(top)).scaled(scale), |canvas| {
        canvas.shape(Shape::panel(Vec2::ZERO, size, PANEL_CORNER, BACKING));
        canvas.transformed(Transform::at(PADDING), contents);
    });
}
