//! The ready-made parts of the classic look: grid, crosshair and status panel.

use super::Canvas;
use crate::Color;
use crate::render::{Shape, TextStyle};
use glam::{DVec2, Vec2};
use std::fmt::Display;

/// The colour of the HUD's panels.
pub const PANEL_COLOR: Color = Color::rgba(10, 12, 20, 190);
/// The colour of the HUD's text.
pub const TEXT_COLOR: Color = Color::rgb(225, 232, 245);

const GRID_STEP: f64 = 60.0;
/// Lines that would be fewer logical pixels apart than this are thinned out.
const DENSEST_GRID: f64 = 30.0;
const GRID_COLOR: Color = Color::WHITE.with_alpha(12);
const CROSSHAIR_COLOR: Color = Color::rgba(255, 220, 90, 170);

pub(in crate::app) const MARGIN: Vec2 = Vec2::new(14.0, 12.0);
/// Puts the 20 px glyphs of a 26 px line at (28, 24).
pub(in crate::app) const PADDING: Vec2 = Vec2::new(14.0, 9.0);
pub(in crate::app) const GAP: f32 = 4.0;
pub(in crate::app) const PANEL_CORNER: f32 = 10.0;
/// The frame rate's panel starts this far from the right edge.
pub(in crate::app) const FRAME_RATE_ROOM: f32 = 110.0 + PADDING.x;
/// In a narrower window the frame rate goes under the status panel, not beside it.
const NARROW_WINDOW: f32 = 420.0;
const STATUS_WIDTH: f32 = 620.0;
const NARROWEST_STATUS: f32 = 120.0;

impl Canvas<'_> {
    /// Draws the classic grid under everything, over the world from the origin to `extent`: a line
    /// every 60 units, thinned out when the camera is far away.
    pub fn grid(&mut self, extent: Vec2) {
        let view = self.view();
        let doublings = (DENSEST_GRID / (GRID_STEP * view.camera.zoom)).log2().ceil().max(0.0);
        let step = GRID_STEP * doublings.exp2();
        let [a, b] = [Vec2::splat(-1.0), view.size() + 1.0].map(|corner| view.to_world(corner));
        let (min, max) = (a.min(b).max(DVec2::ZERO), a.max(b).min(extent.as_dvec2()));
        if !min.cmple(max).all() {
            return;
        }
        self.on_screen(|canvas| {
            for axis in 0..2 {
                for nth in (min[axis] / step).ceil() as i64..=(max[axis] / step).floor() as i64 {
                    let [from, to] = [min, max].map(|mut end| {
                        end[axis] = nth as f64 * step;
                        view.to_screen(end)
                    });
                    canvas.shape_below(Shape::line(from, to, 1.0, GRID_COLOR));
                }
            }
        });
    }

    /// Draws the classic crosshair at the pointer, as part of the [HUD](Self::hud).
    pub fn crosshair(&mut self) {
        let Some(at) = self.shell.input.pointer else { return };
        self.hud(|canvas| {
            canvas.shape(Shape::ring(at, 16.0, 1.0, CROSSHAIR_COLOR));
            for side in [Vec2::NEG_X, Vec2::X] {
                canvas.shape(Shape::line(at + side * 6.0, at + side * 26.0, 1.0, CROSSHAIR_COLOR));
            }
        });
    }

    /// Draws the status panel at the top left, as part of the [HUD](Self::hud). It grows or wraps
    /// to fit.
    pub fn status(&mut self, text: impl Display) {
        let width = self.view().size().x;
        let right = if width < NARROW_WINDOW { MARGIN.x } else { FRAME_RATE_ROOM + GAP };
        let room = (width - MARGIN.x - right).max(NARROWEST_STATUS);
        let style = TextStyle::new(20.0, TEXT_COLOR).wrapped(room - 2.0 * PADDING.x);
        self.hud(|canvas| {
            let size = canvas.measure(&text, style) + 2.0 * PADDING;
            let size = size.with_x(size.x.max(STATUS_WIDTH.min(room)));
            canvas.shape(Shape::panel(MARGIN, size, PANEL_CORNER, PANEL_COLOR));
            canvas.text(&text, MARGIN + PADDING, style);
            canvas.status_end = Some(MARGIN + size);
        });
    }
}
