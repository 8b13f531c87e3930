//! The wooden board that a form is laid out on, row under row.

use std::panic::Location;

use ballstorm::Color;
use ballstorm::egui::{Id, Rect, Shape, pos2, vec2};

use super::{Form, OUTLINE, Text, area};
use crate::rules::FIELD;
use crate::window::palette::{CREAM, DARK_WOOD, FAINT_INK, INK, PAPER, RED, SURROUND, WOOD};

const GAP: f32 = 10.0;
const FRAME: f32 = 11.0;
const PADDING: f32 = 32.0;
/// From a panel's upper edge to its first row.
const HEADROOM: f32 = 46.0;
const RIBBON: Color = Color::rgb(0xc9, 0x46, 0x2c);

/// `row` cut into equal parts, with gaps between.
pub fn columns<const N: usize>(row: Rect) -> [Rect; N] {
    let step = (row.width() + GAP) / N as f32;
    std::array::from_fn(|n| area(row.left() + step * n as f32, row.top(), step - GAP, row.height()))
}

impl Form<'_> {
    /// Dims the field, for a panel to stand out.
    pub fn veil(&self) {
        self.fill(area(0.0, 0.0, FIELD.x, FIELD.y), 0.0, SURROUND.with_alpha(130));
    }

    /// A centred panel, which is as tall as the rows that `fill` adds.
    #[track_caller]
    pub fn panel<R>(
        &mut self,
        title: &str,
        top: f32,
        width: f32,
        fill: impl FnOnce(&mut Self) -> R,
    ) -> R {
        // A title changes with the language, so a panel is known by the code that shows it.
        self.panel_id = Id::unique(Location::caller());
        let backing = self.ui.painter().add(Shape::Noop);
        let left = (FIELD.x - width) / 2.0;
        self.column = area(left + PADDING, top + HEADROOM, width - 2.0 * PADDING, FIELD.y);
        let outcome = fill(self);

        let board = area(left, top, width, self.column.top() - top + PADDING - GAP);
        let layers = vec![
            self.rounded(board.translate(vec2(0.0, 7.0)), 22.0, SURROUND.with_alpha(110), 0.0),
            self.rounded(board, 22.0, WOOD, OUTLINE),
            self.rounded(board.shrink(FRAME), 13.0, PAPER, OUTLINE / 2.0),
        ];
        self.ui.painter().set(backing, layers);
        let nails = board.shrink(FRAME + 13.0);
        for nail in [nails.left_top(), nails.right_top(), nails.left_bottom(), nails.right_bottom()]
        {
            self.fill(Rect::from_center_size(nail, vec2(7.0, 7.0)), 4.0, FAINT_INK);
        }
        let ribbon = Rect::from_center_size(pos2(board.center().x, top + 4.0), vec2(330.0, 54.0));
        self.plate(ribbon.translate(vec2(0.0, 4.0)), 14.0, DARK_WOOD);
        self.plate(ribbon, 14.0, RIBBON);
        self.text(title, ribbon.center(), Text::outlined(28.0, CREAM).within(300.0));
        outcome
    }

    /// Takes the panel's next row.
    pub fn row(&mut self, height: f32) -> Rect {
        let row = self.column.with_max_y(self.column.top() + height);
        self.column.min.y += height + GAP;
        row
    }

    pub fn paragraph(&mut self, text: &str) {
        self.wrapped_row(text, 21.0, INK);
    }

    pub fn small_print(&mut self, text: &str) {
        self.wrapped_row(text, 16.0, FAINT_INK);
    }

    /// Says what is wrong with what was typed.
    pub fn complaint(&mut self, text: &str) {
        self.wrapped_row(text, 17.0, RED);
    }

    fn wrapped_row(&mut self, text: &str, size: f32, color: Color) {
        let height = self.lines(text, self.column.center_top(), self.column.width(), size, color);
        self.row(height);
    }
}
