//! The values of the ball under the pointer.

use super::wording::shortened;
use ballstorm::app::{Canvas, PANEL_COLOR, TEXT_COLOR};
use ballstorm::render::{Shape, TextStyle};
use ballstorm::{Color, Vec2};

const VALUES: TextStyle = TextStyle::new(14.0, TEXT_COLOR);
const NAMES: TextStyle = TextStyle { color: TEXT_COLOR.with_alpha(170), ..VALUES };
const PADDING: Vec2 = Vec2::new(10.0, 7.0);
const GAP: f32 = 12.0;
/// Clears the pointer's arrow.
const OFFSET: f32 = 18.0;

/// Rings a ball, in two tones so that it shows on any colour.
pub fn mark(canvas: &mut Canvas, center: Vec2, radius: f32) {
    canvas.shape(Shape::ring(center, radius + 2.0, 4.0, Color::BLACK));
    canvas.shape(Shape::ring(center, radius + 2.0, 2.0, Color::WHITE));
}

/// Draws the table beside `pointer`, within `min..max` if it fits.
pub fn draw(canvas: &mut Canvas, pointer: Vec2, values: &[(String, String)], min: Vec2, max: Vec2) {
    let fitting = (((max.y - min.y - 2.0 * PADDING.y) / VALUES.line_height()) as usize).max(3);
    let column = |text: fn(&(String, String)) -> &String| {
        let mut lines: Vec<_> =
            values.iter().take(fitting).map(|it| shortened(text(it), 32)).collect();
        if values.len() > fitting {
            lines[fitting - 1] = "…".into();
        }
        lines.join("\n")
    };
    let (names, values) = (column(|cell| &cell.0), column(|cell| &cell.1));
    let (left, right) = (canvas.measure(&names, NAMES), canvas.measure(&values, VALUES));
    let size = Vec2::new(left.x + GAP + right.x, left.y.max(right.y)) + 2.0 * PADDING;
    let (after, before) = (pointer + OFFSET, pointer - OFFSET - size);
    let corner = Vec2::select((after + size).cmple(max), after, before).min(max - size).max(min);
    canvas.shape(Shape::panel(corner, size, 8.0, PANEL_COLOR.with_alpha(236)));
    canvas.text(names, corner + PADDING, NAMES);
    canvas.text(values, corner + PADDING + Vec2::X * (left.x + GAP), VALUES);
}
