//! The legend, in a strip of its own at the right so that it hides no ball.

use super::wording::shortened;
use ballstorm::app::{Canvas, TEXT_COLOR};
use ballstorm::formats::Legend;
use ballstorm::render::{Shape, TextStyle};
use ballstorm::{Color, Vec2};
use std::ops::Range;

const PADDING: f32 = 12.0;
/// The width of the colour bar, and of a category's disc.
const SWATCH: f32 = 14.0;
const GAP: f32 = 8.0;
const ROW: f32 = 21.0;
const BAR_HEIGHT: f32 = 260.0;

/// A text, and the height of its middle below the title.
type Label = (String, f32);

/// A legend that has its place. The balls need to know that before it is drawn over them.
pub struct Layout {
    title: String,
    labels: Vec<Label>,
    /// Of what is below the title.
    height: f32,
    style: TextStyle,
    pub corner: Vec2,
    size: Vec2,
}

/// Places the legend between two heights.
pub fn lay_out(canvas: &mut Canvas, legend: &Legend, heights: Range<f32>) -> Layout {
    let view = canvas.view();
    let room = (heights.end - heights.start - 2.0 * PADDING - 1.5 * ROW).max(ROW);
    let (title, labels, height) = match legend {
        Legend::Viridis { title, range } => {
            let bar = (room - ROW / 2.0).min(BAR_HEIGHT);
            (title, marks(*range.start(), *range.end(), bar), bar + ROW / 2.0)
        }
        Legend::Categories { title, entries } => {
            let rows = entries.len().min((room / ROW) as usize);
            let label = |row: usize| match row + 1 == rows && rows < entries.len() {
                true => format!("… +{}", entries.len() - row),
                false => shortened(&entries[row].0, 24),
            };
            let labels = (0..rows).map(|row| (label(row), (row as f32 + 0.2) * ROW));
            (title, labels.collect(), (rows as f32 - 0.3) * ROW)
        }
    };

    let Color { r, g, b, .. } = view.backdrop;
    let is_light = 2 * u32::from(r) + 7 * u32::from(g) + u32::from(b) > 1400;
    let style = TextStyle::new(14.0, if is_light { Color::NIGHT } else { TEXT_COLOR });
    let title = shortened(title, 24);
    let widest = labels.iter().map(|(text, _)| canvas.measure(text, style).x).fold(0.0, f32::max);
    let width = canvas.measure(&title, style).x.max(SWATCH + GAP + widest);
    let size = Vec2::new(width, 1.5 * ROW + height) + 2.0 * PADDING;
    let middle = heights.start.midpoint(heights.end);
    let corner = Vec2::new(view.size().x - size.x - 4.0, middle - size.y / 2.0).round();
    Layout { title, labels, height, style, corner, size }
}

pub fn draw(canvas: &mut Canvas, legend: &Legend, layout: Layout) {
    let Layout { title, labels, height, style, corner, size } = layout;
    // Balls come under the legend only when the user moves the camera.
    canvas.shape(Shape::panel(corner, size, 10.0, canvas.view().backdrop.with_alpha(225)));
    canvas.text(title, corner + PADDING, style);

    let body = (corner + PADDING + Vec2::Y * 1.5 * ROW).round();
    for (text, y) in &labels {
        canvas.text(text, body + Vec2::new(SWATCH + GAP, y - style.line_height() / 2.0), style);
    }
    match legend {
        Legend::Viridis { .. } => {
            let bar = (height - ROW / 2.0).round();
            for y in (0..bar as u32).map(|y| y as f32) {
                // Each stripe reaches under the next, so that no seam shows at any scale factor.
                let size = Vec2::new(SWATCH, (bar - y).min(3.0));
                let color = Color::viridis(1.0 - y / (bar - 1.0));
                canvas.shape(Shape::panel(body + Vec2::Y * y, size, 0.0, color));
            }
            for (_, y) in &labels {
                let at = body + Vec2::new(SWATCH, y.floor().min(bar - 1.0) + 0.5);
                canvas.shape(Shape::line(at, at + Vec2::X * 4.0, 1.0, style.color));
            }
        }
        Legend::Categories { entries, .. } => {
            let named = labels.len() - usize::from(labels.len() < entries.len());
            for ((_, y), (_, color)) in labels.iter().zip(entries).take(named) {
                canvas.shape(Shape::disc(body + Vec2::new(SWATCH / 2.0, *y), SWATCH / 2.0, *color));
            }
        }
    }
}

/// Labels for a bar `height` pixels tall: its two ends, and round values that keep clear of them.
fn marks(least: f64, most: f64, height: f32) -> Vec<Label> {
    if least == most {
        return vec![(number(least, least.abs().max(f64::MIN_POSITIVE) / 1e5), height / 2.0)];
    }
    let rough = (most - least) / f64::from(height / 40.0).max(1.0);
    let decade = 10f64.powf(rough.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|it| it * decade);
    let step = steps.into_iter().find(|&it| it >= rough).unwrap_or(10.0 * decade);
    let label = |value: f64, precision| {
        (number(value, precision), ((most - value) / (most - least)) as f32 * height)
    };
    let round = (0..8).map(|nth| label(((most / step).floor() - f64::from(nth)) * step, step));
    let between = round.filter(|(_, y)| (0.8 * ROW..height - 0.8 * ROW).contains(y));
    let end = |value| label(value, decade / 100.0);
    [end(most)].into_iter().chain(between).chain([end(least)]).collect()
}

/// `value`, rounded to the leading digit of `precision`.
fn number(value: f64, precision: f64) -> String {
    let power = |of: f64| (of.abs().log10() + 1e-9).floor() as i32;
    if value.abs() < precision / 2.0 {
        return "0".into();
    }
    let digits = (power(value) - power(precision)).clamp(0, 16) as usize;
    let rounded: f64 = format!("{value:.digits$e}").parse().unwrap_or(value);
    if (-4..7).contains(&power(value)) { format!("{rounded}") } else { format!("{rounded:e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_is_labelled_at_its_ends_and_at_round_values() {
        let texts = |least, most| {
            marks(least, most, BAR_HEIGHT).into_iter().map(|it| it.0).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(texts(0.0, 1.0), "1 0.8 0.6 0.4 0.2 0");
        assert_eq!(texts(-5.4321, 3.3), "3.3 2 0 -2 -4 -5.43");
        assert_eq!(
            texts(1e6, 1e6 + 0.007),
            "1000000.007 1000000.006 1000000.004 1000000.002 1000000"
        );
        assert_eq!(texts(0.0, 9.87e-12), "9.87e-12 8e-12 6e-12 4e-12 2e-12 0");
        assert_eq!([texts(1.76, 1.76), texts(0.0, 0.0)], ["1.76", "0"]);
    }
}
