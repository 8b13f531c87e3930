//! The list of controls. It takes columns, then smaller letters, then pages, as the window demands.

use super::hud::{ACCENT_COLOR, QUIET_COLOR};
use super::panel::{self, PADDING, PLAIN, ROW};
use super::wording;
use crate::app::{Canvas, HelpLine};
use crate::render::TextStyle;
use glam::Vec2;

const GAP: f32 = 18.0;
/// Letters are not shrunk below this share of their size to save a page.
const SMALLEST_SCALE: f32 = 0.8;
const FEWEST_ROWS: usize = 4;

struct Line {
    control: &'static str,
    effect: &'static str,
    control_width: f32,
    effect_width: f32,
}

#[derive(Clone, Copy)]
struct Column<'a>(&'a [Line]);

impl Column<'_> {
    fn effects_start(self) -> f32 {
        self.0.iter().map(|line| line.control_width).fold(0.0, f32::max) + GAP
    }

    fn width(self) -> f32 {
        self.effects_start() + self.0.iter().map(|line| line.effect_width).fold(0.0, f32::max)
    }
}

fn width_of(page: &[Column]) -> f32 {
    page.iter().map(|column| column.width() + GAP).sum::<f32>() - GAP
}

/// Deals the lines into even columns, and those into pages, within `room`.
fn paginate(lines: &[Line], room: Vec2) -> Vec<Vec<Column<'_>>> {
    let most_rows = ((room.y / ROW) as usize).max(FEWEST_ROWS);
    let rows = lines.len().div_ceil(lines.len().div_ceil(most_rows));
    let mut pages: Vec<Vec<Column>> = Vec::new();
    for column in lines.chunks(rows).map(Column) {
        match pages.last_mut() {
            Some(page) if width_of(page) + GAP + column.width() <= room.x => page.push(column),
            _ => pages.push(vec![column]),
        }
    }
    pages
}

/// Draws one page, and returns how many there are.
pub(super) fn draw(canvas: &mut Canvas, top: f32, app_lines: &[HelpLine], page: usize) -> usize {
    let language = canvas.shell.language;
    let measured = |line: &HelpLine| {
        let (control, effect) = (line.control.get(language), line.effect.get(language));
        let [control_width, effect_width] = [control, effect].map(|it| canvas.measure(it, PLAIN).x);
        Line { control, effect, control_width, effect_width }
    };
    let lines: Vec<Line> = app_lines.iter().chain(wording::HELP).map(measured).collect();

    let room = panel::room(canvas, top);
    let room_at = |scale: f32| room / scale - 2.0 * PADDING;
    let mut layouts = [1.0, SMALLEST_SCALE].into_iter().map(|it| paginate(&lines, room_at(it)));
    let one_page = layouts.find(|pages| pages.len() == 1);
    // Pages need a row for their number.
    let pages =
        one_page.unwrap_or_else(|| paginate(&lines, room_at(SMALLEST_SCALE) - Vec2::Y * ROW));

    let page = page.min(pages.len() - 1);
    let columns = &pages[page];
    let footer_top = ROW * columns[0].0.len() as f32;
    let height = if pages.len() > 1 { footer_top + ROW } else { footer_top };
    panel::draw(canvas, top, Vec2::new(width_of(columns), height), |canvas| {
        let mut left = 0.0;
        for column in columns {
            let to_effect = Vec2::X * column.effects_start();
            for (row, line) in column.0.iter().enumerate() {
                let at = Vec2::new(left, ROW * row as f32);
                canvas.text(line.control, at, TextStyle { color: ACCENT_COLOR, ..PLAIN });
                canvas.text(line.effect, at + to_effect, PLAIN);
            }
            left += column.width() + GAP;
        }
        if pages.len() > 1 {
            let footer =
                format!("{} / {} · {}", page + 1, pages.len(), wording::MORE_HELP.get(language));
            canvas.text(footer, Vec2::Y * footer_top, TextStyle { color: QUIET_COLOR, ..PLAIN });
        }
    });
    pages.len()
}
