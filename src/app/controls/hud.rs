//! The top rows of the HUD, around the app's status panel: the frame rate, and a hint or notice.

use super::wording;
use crate::Color;
use crate::app::canvas::parts::{FRAME_RATE_ROOM, GAP, MARGIN, PADDING, PANEL_CORNER};
use crate::app::{Canvas, PANEL_COLOR};
use crate::render::{Shape, TextStyle};
use glam::Vec2;

/// Behind small text, which needs more contrast than the classic panel gives.
pub(super) const BACKING: Color = PANEL_COLOR.with_alpha(232);
pub(super) const ACCENT_COLOR: Color = Color::rgb(255, 220, 90);
pub(super) const QUIET_COLOR: Color = Color::rgb(170, 180, 200);
const RECORDING_COLOR: Color = Color::rgb(255, 110, 110);

/// Bare figures cannot be read against more circles than this, or a channel brighter than that.
const CROWD: usize = 500;
const DARK: u8 = 48;
const NARROWEST_NOTICE: f32 = 90.0;

pub(super) fn fps_color(fps: f32) -> Color {
    match fps.round() {
        30.0.. => Color::rgb(0, 158, 47),
        15.0.. => Color::rgb(255, 161, 0),
        _ => Color::rgb(230, 41, 55),
    }
}

/// Draws the rows, and returns where they end.
pub(super) fn draw(canvas: &mut Canvas) -> f32 {
    let width = canvas.view().size().x;
    let beside = Vec2::new(width - FRAME_RATE_ROOM, MARGIN.y);
    let status_end = canvas.status_end;
    let fps_fits_beside = status_end.unwrap_or(Vec2::ZERO).x <= beside.x;
    let notice_end = match status_end {
        Some(status_end) => notice(canvas, status_end.y + GAP, width),
        // The notice then shares the top row with the frame rate.
        None if fps_fits_beside => notice(canvas, MARGIN.y, beside.x),
        None => notice(canvas, MARGIN.y, width),
    };
    let below = notice_end + GAP;
    match canvas.shell.timings.fps {
        None => below,
        Some(fps) if fps_fits_beside => below.max(frame_rate(canvas, fps, beside) + GAP),
        Some(fps) => frame_rate(canvas, fps, MARGIN.with_y(below)) + GAP,
    }
}

/// Returns where it ends.
fn frame_rate(canvas: &mut Canvas, fps: f32, corner: Vec2) -> f32 {
    let (text, style) = (format!("{fps:.0} FPS"), TextStyle::new(20.0, fps_color(fps)));
    let size = canvas.measure(&text, style) + 2.0 * PADDING;
    let Color { r, g, b, .. } = canvas.view().backdrop;
    if r.max(g).max(b) > DARK || canvas.painters.circles.stats().circles > CROWD {
        canvas.shape(Shape::panel(corner, size, PANEL_CORNER, BACKING));
    }
    canvas.text(text, corner + PADDING, style);
    corner.y + size.y
}

/// Draws the latest notice, or else a hint, and returns where it ends.
fn notice(canvas: &mut Canvas, top: f32, right: f32) -> f32 {
    let (shell, language) = (&*canvas.shell, canvas.shell.language);
    let (text, color) = match shell.notice() {
        Some(notice) => (notice, ACCENT_COLOR),
        None if shell.is_recording() => (wording::RECORDING.get(language), RECORDING_COLOR),
        None if shell.paused => (wording::PAUSED.get(language), ACCENT_COLOR),
        None => (wording::HINT.get(language), QUIET_COLOR),
    };
    let (text, corner, padding) = (text.to_owned(), MARGIN.with_y(top), PADDING.with_y(2.5));
    let room = (right - 2.0 * (MARGIN.x + padding.x)).max(NARROWEST_NOTICE);
    let style = TextStyle::new(14.0, color).wrapped(room);
    let size = canvas.measure(&text, style) + 2.0 * padding;
    canvas.shape(Shape::panel(corner, size, 8.0, BACKING));
    canvas.text(text, corner + padding, style);
    top + size.y
}
