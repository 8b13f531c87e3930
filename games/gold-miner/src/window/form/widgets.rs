//! Buttons, text boxes and choices, each worked by keyboard or mouse.

use ballstorm::egui::{
    self, Align2, CursorIcon, EventFilter, Id, Key, Rect, Response, Sense, TextEdit, pos2, vec2,
};

use super::{Form, Text, area, columns};
use crate::window::palette::{CREAM, DARK_GOLD, GOLD, INK, LIGHT_WOOD, WOOD, faded};

const BUTTON_HEIGHT: f32 = 52.0;
const ROW_HEIGHT: f32 = 44.0;
/// The room for a label, left of its widget.
const LABEL_WIDTH: f32 = 124.0;
const CORNER: f32 = 11.0;
/// How far a button's face stands above its base.
const RELIEF: f32 = 5.0;
const WORDS: Text = Text::plain(21.0, INK);

/// Styles the parts that egui paints itself.
pub(super) fn dress(style: &mut egui::Style) {
    let visuals = &mut style.visuals;
    visuals.selection.bg_fill = GOLD.into();
    visuals.selection.stroke.color = INK.into();
    visuals.text_cursor.stroke.color = INK.into();
    // Each blink would cost a frame.
    visuals.text_cursor.blink = false;
}

/// Left and Right stay with the widget, and Up and Down go on to its neighbours.
fn keeps_left_and_right() -> EventFilter {
    EventFilter { horizontal_arrows: true, ..EventFilter::default() }
}

impl Form<'_> {
    fn next_id(&mut self) -> Id {
        let id = self.panel_id.with(self.widgets.len());
        self.widgets.push(id);
        id
    }

    /// Makes `area` take clicks and the keyboard. Also returns whether it should be lit.
    fn sense(&mut self, area: Rect) -> (Response, bool) {
        let id = self.next_id();
        let response = self.ui.interact(self.to_screen * area, id, Sense::click());
        // The keyboard follows the pointer, so that only one widget is lit.
        let is_pointed_at =
            response.hovered() && self.ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
        if response.clicked() || is_pointed_at && !self.ui.ctx().text_edit_focused() {
            response.request_focus();
        }
        self.was_worked |= response.clicked();
        let is_typing = self.ui.ctx().text_edit_focused();
        let is_lit = self.has_keyboard(id) || is_typing && response.hovered();
        (response.on_hover_cursor(CursorIcon::PointingHand), is_lit)
    }

    fn has_keyboard(&self, id: Id) -> bool {
        self.ui.memory(|memory| memory.has_focus(id))
    }

    /// A button with nothing on it. Returns whether it was clicked, and the box of its face.
    pub fn blank_button(&mut self, area: Rect) -> (bool, Rect) {
        let (response, is_lit) = self.sense(area);
        let sunk = if response.is_pointer_button_down_on() { RELIEF - 1.0 } else { 0.0 };
        let whole = area.with_min_y(area.top() + sunk);
        let face = whole.with_max_y(area.bottom() - RELIEF + sunk).shrink(3.0);
        self.plate(whole, CORNER, if is_lit { DARK_GOLD } else { WOOD });
        self.fill(face, CORNER - 3.0, if is_lit { GOLD } else { LIGHT_WOOD });
        let sheen = face.shrink2(vec2(7.0, 3.0)).with_max_y(face.top() + 7.0);
        self.fill(sheen, 2.0, faded(CREAM, 0.5));
        (response.clicked(), face)
    }

    pub fn button_at(&mut self, area: Rect, label: &str) -> bool {
        let (is_clicked, face) = self.blank_button(area);
        self.text(label, face.center(), WORDS.within(face.width() - 16.0));
        is_clicked
    }

    /// A button as wide as the panel.
    pub fn button(&mut self, label: &str) -> bool {
        let [is_clicked] = self.buttons([label]);
        is_clicked
    }

    /// Buttons side by side. Returns whether each was clicked.
    pub fn buttons<const N: usize>(&mut self, labels: [&str; N]) -> [bool; N] {
        let areas = columns::<N>(self.row(BUTTON_HEIGHT));
        std::array::from_fn(|n| self.button_at(areas[n], labels[n]))
    }

    /// A button that Esc works too.
    pub fn back_button(&mut self) -> bool {
        self.button(self.say("返回", "Back")) || self.is_escaped()
    }

    /// Takes a row, writes `label` on its left, and returns the rest.
    fn labelled_row(&mut self, label: &str) -> Rect {
        let row = self.row(ROW_HEIGHT);
        self.text(label, row.left_center(), WORDS.left().within(LABEL_WIDTH - 10.0));
        row.with_min_x(row.left() + LABEL_WIDTH)
    }

    /// A cream box to show a value in.
    fn well(&self, area: Rect, is_lit: bool) {
        if is_lit {
            self.fill(area.expand(4.0), CORNER + 3.0, GOLD);
        }
        self.plate(area, CORNER, CREAM);
    }

    pub fn text_box(&mut self, label: &str, text: &mut String) -> TextBox {
        self.edit(label, TextEdit::singleline(text))
    }

    pub fn password_box(&mut self, label: &str, text: &mut String) -> TextBox {
        self.edit(label, TextEdit::singleline(text).password(true))
    }

    fn edit(&mut self, label: &str, edit: TextEdit) -> TextBox {
        /// Far above what any box accepts, so that too much is refused and never cut short unseen.
        const MOST_CHARACTERS: usize = 4096;
        let (area, id) = (self.labelled_row(label), self.next_id());
        let had_keyboard = self.has_keyboard(id);
        self.well(area, had_keyboard);
        let edit = edit
            .id(id)
            .font(self.font(21.0))
            .text_color(INK.into())
            .frame(egui::Frame::NONE)
            .align(Align2::LEFT_CENTER)
            .char_limit(MOST_CHARACTERS)
            .event_filter(keeps_left_and_right());
        let response = self.ui.place(self.to_screen * area.shrink2(vec2(12.0, 3.0)), edit);
        let is_entered = had_keyboard && self.keys().contains(&Key::Enter);
        TextBox { is_entered, response }
    }

    /// Returns whether it was switched.
    pub fn tick_box(&mut self, label: &str, is_on: &mut bool) -> bool {
        const SIDE: f32 = 30.0;
        let row = self.row(SIDE + 2.0);
        let row = row.with_min_x(row.left() + LABEL_WIDTH);
        let (response, is_lit) = self.sense(row);
        *is_on ^= response.clicked();
        let square = area(row.left(), row.top(), SIDE, SIDE);
        self.well(square, is_lit);
        if *is_on {
            let tick = [vec2(-7.0, 0.0), vec2(-2.0, 6.0), vec2(7.0, -6.0)];
            let points = tick.map(|offset| self.to_screen * (square.center() + offset));
            self.ui.painter().line(points.into(), (4.0 * self.to_screen.scaling, INK));
        }
        self.text(label, square.right_center() + vec2(12.0, 0.0), WORDS.left());
        response.clicked()
    }

    /// Shows one value of several. Returns -1 or 1 if the one before or after is asked for, else 0.
    pub fn stepper(&mut self, label: &str, value: &str) -> isize {
        let area = self.labelled_row(label);
        let (response, is_lit) = self.sense(area);
        self.well(area, is_lit);
        self.text(value, area.center(), WORDS.within(area.width() - 80.0));
        for (x, outward) in [(area.left() + 22.0, -1.0), (area.right() - 22.0, 1.0)] {
            let corners =
                [vec2(7.0 * outward, 0.0), vec2(0.0, 9.0 * outward), vec2(0.0, -9.0 * outward)];
            let arrow = corners.map(|offset| self.to_screen * (pos2(x, area.center().y) + offset));
            self.ui.painter().add(egui::Shape::convex_polygon(
                arrow.into(),
                INK,
                egui::Stroke::NONE,
            ));
        }

        if !self.has_keyboard(response.id) {
            return 0;
        }
        self.ui
            .memory_mut(|memory| memory.set_focus_lock_filter(response.id, keeps_left_and_right()));
        let is_on_left =
            response.interact_pointer_pos().is_some_and(|at| at.x < response.rect.center().x);
        let clicked = if is_on_left { -1 } else { 1 } * isize::from(response.clicked());
        let presses = |key| self.ui.input(|input| input.num_presses(key)) as isize;
        let steps = clicked + presses(Key::ArrowRight) - presses(Key::ArrowLeft);
        self.was_worked |= steps != 0;
        steps
    }

    /// A stepper that goes round `count` values.
    pub fn choice(&mut self, label: &str, value: &str, index: &mut usize, count: usize) {
        let steps = self.stepper(label, value);
        *index = (*index as isize + steps).rem_euclid(count as isize) as usize;
    }
}

pub struct TextBox {
    /// Whether Enter was pressed in it.
    pub is_entered: bool,
    response: Response,
}

impl TextBox {
    pub fn take_keyboard(&self) {
        self.response.request_focus();
        self.response.ctx.request_repaint();
    }
}
