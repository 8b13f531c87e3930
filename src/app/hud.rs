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
/// Behind small text, which needs more contrast than the classic panel gives.
pub(super) const BACKING: Color = PANEL_COLOR.with_alpha(232);
pub(super) const ACCENT_COLOR: Color = Color::rgb(255, 220, 90);
pub(super) const QUIET_COLOR: Color = Color::rgb(170, 180, 200);

pub(super) const MARGIN: Vec2 = Vec2::new(14.0, 12.0);
/// Puts the 20 px glyphs of a 26 px line at (28, 24).
const PADDING: Vec2 = Vec2::new(14.0, 9.0);
const GAP: f32 = 4.0;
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
        let right = if width < NARROW { MARGIN.x } else { FPS_INSET + PADDING.x + GAP };
        let room = (width - MARGIN.x - right).max(120.0);
        let style = TextStyle::new(20.0, TEXT_COLOR).wrapped(room - 2.0 * PADDING.x);
        let size = self.text(text, MARGIN + PADDING, style) + 2.0 * PADDING;
        let size = size.with_x(size.x.max(STATUS_WIDTH.min(room)));
        self.shape(Shape::panel(MARGIN, size, 10.0, PANEL_COLOR));
        self.status_end = MARGIN + size;
    }

    /// Draws the shell's part of the top rows, and returns where they end.
    pub(super) fn notice_and_frame_rate(&mut self) -> f32 {
        let width = self.view().size().x;
        let beside = Vec2::new(width - FPS_INSET - PADDING.x, MARGIN.y);
        let has_room = self.status_end.x <= beside.x;
        // With no status panel, the notice shares the top row with the frame rate.
        let right = if self.status_end == Vec2::ZERO && has_room { beside.x } else { width };
        let below = self.notice(self.status_end.y.max(MARGIN.y - GAP) + GAP, right) + GAP;
        let Some(fps) = self.shell.timings.fps else { return below };

        let corner = if has_room { beside } else { MARGIN.with_y(below) };
        let style = TextStyle::new(20.0, fps_color(fps));
        let size = self.text(format_args!("{fps:.0} FPS"), corner + PADDING, style) + 2.0 * PADDING;
        // Bare figures cannot be read against a crowd.
        if self.painters.circles.stats().circles > 500 {
            self.shape(Shape::panel(corner, size, 10.0, BACKING));
        }
        if has_room { below } else { below + size.y + GAP }
    }

    /// Draws the latest notice, or else a hint, and returns where it ends.
    fn notice(&mut self, top: f32, right: f32) -> f32 {
        let notice = self.shell.notice.take().filter(|notice| Instant::now() < notice.until);
        let (text, color) = match &notice {
            Some(notice) => (notice.text.as_str(), ACCENT_COLOR),
            None if self.shell.paused => (wording::PAUSED.get(self.shell.language), ACCENT_COLOR),
            None => (wording::HINT.get(self.shell.language), QUIET_COLOR),
        };
        let padding = PADDING.with_y(2.5);
        let style =
            TextStyle::new(14.0, color).wrapped((right - 2.0 * (MARGIN.x + padding.x)).max(90.0));
        let size = self.text(text, MARGIN.with_y(top) + padding, style) + 2.0 * padding;
        self.shape(Shape::panel(MARGIN.with_y(top), size, 8.0, BACKING));
        self.shell.notice = notice;
        top + size.y
    }
}
