//! The top of the HUD: the status panel, the frame rate, and a row for hints and notices.

use super::{Canvas, wording};
use crate::Color;
use crate::render::{Shape, TextStyle};
use glam::Vec2;
use std::fmt::Display;
use std::time::Instant;

/// The colour of the HUD's panels.
pub const PANEL_COLOR: Color = Color::rgba(10, 12, 20, 190);
/// The colour of the HUD's text.
pub const TEXT_COLOR: Color = Color::rgb(225, 232, 245);
pub(super) const ACCENT_COLOR: Color = Color::rgb(255, 220, 90);
pub(super) const QUIET_COLOR: Color = Color::rgb(170, 180, 200);

pub(super) const MARGIN: Vec2 = Vec2::new(14.0, 12.0);
/// Puts the 20 px glyphs of a 26 px line at (28, 24).
const PADDING: Vec2 = Vec2::new(14.0, 9.0);
const STATUS_WIDTH: f32 = 620.0;
/// The frame rate starts this far from the right edge.
const FPS_INSET: f32 = 110.0;
/// In a narrower window the frame rate goes under the panel, not beside it.
const NARROW: f32 = 420.0;

pub(super) fn fps_color(fps: f32) -> Color {
    match fps.round() {
        30.0.. => Color::rgb(0, 158, 47),
        15.0.. => Color::rgb(255, 161, 0),
        _ => Color::rgb(230, 41, 55),
    }
}

impl Canvas<'_> {
    /// Draws the status panel at the top left, if the HUD is on. It grows or wraps to fit.
    pub fn status(&mut self, text: impl Display) {
        if !self.shell.hud {
            return;
        }
        let width = self.view().size().x;
        let right = if width < NARROW { MARGIN.x } else { FPS_INSET + PADDING.x + 4.0 };
        let room = (width - MARGIN.x - right).max(120.0);
        let style = TextStyle::new(20.0, TEXT_COLOR).wrapped(room - 2.0 * PADDING.x);
        let size = self.text(text, MARGIN + PADDING, style) + 2.0 * PADDING;
        let size = size.with_x(size.x.max(STATUS_WIDTH.min(room)));
        self.shape(Shape::panel(MARGIN, size, 10.0, PANEL_COLOR));
        self.status_end = MARGIN + size;
    }

    /// Draws the shell's part of the top rows, and returns where they end.
    pub(super) fn frame_rate_and_notice(&mut self) -> f32 {
        let width = self.view().size().x;
        let mut top = self.status_end.y.max(MARGIN.y - 4.0) + 4.0;
        if let Some(fps) = self.shell.timings.fps {
            let beside = self.status_end.x <= width - FPS_INSET - PADDING.x;
            let corner = if beside {
                Vec2::new(width - FPS_INSET - PADDING.x, MARGIN.y)
            } else {
                MARGIN.with_y(top)
            };
            let size = self.text(
                format_args!("{fps:.0} FPS"),
                corner + PADDING,
                TextStyle::new(20.0, fps_color(fps)),
            );
            // Bare figures cannot be read against a crowd.
            if self.painters.circles.stats().circles > 500 {
                self.shape(Shape::panel(
                    corner,
                    size + 2.0 * PADDING,
                    10.0,
                    PANEL_COLOR.with_alpha(230),
                ));
            }
            top += if beside { 0.0 } else { size.y + 2.0 * PADDING.y + 4.0 };
        }

        let notice = self.shell.notice.take().filter(|notice| Instant::now() < notice.until);
        let (text, color) = match &notice {
            Some(notice) => (notice.text.as_str(), ACCENT_COLOR),
            None if self.shell.paused => (wording::PAUSED.get(self.shell.language), ACCENT_COLOR),
            None => (wording::HINT.get(self.shell.language), QUIET_COLOR),
        };
        let padding = PADDING.with_y(3.0);
        let style =
            TextStyle::new(14.0, color).wrapped((width - 2.0 * (MARGIN.x + padding.x)).max(90.0));
        let size = self.text(text, MARGIN.with_y(top) + padding, style) + 2.0 * padding;
        self.shape(Shape::panel(MARGIN.with_y(top), size, 8.0, PANEL_COLOR));
        self.shell.notice = notice;
        top + size.y + 4.0
    }
}
