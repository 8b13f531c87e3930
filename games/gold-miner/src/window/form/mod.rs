//! Forms: egui, laid out in the field's units so that they scale with the window.

mod panel;
mod text;
mod widgets;

use ballstorm::app::Language;
use ballstorm::egui::emath::TSTransform;
use ballstorm::egui::{self, Id, Key, Rect, StrokeKind, Ui, pos2, vec2};
use ballstorm::render::View;
use ballstorm::{Color, DVec2};

use super::art::{Art, Piece};
use super::palette::INK;
pub use panel::columns;
pub use text::{Text, install_font};

const OUTLINE: f32 = 3.0;

/// A box in the field.
pub const fn area(left: f32, top: f32, width: f32, height: f32) -> Rect {
    Rect::from_min_max(pos2(left, top), pos2(left + width, top + height))
}

/// One frame's widgets.
pub struct Form<'a> {
    pub language: Language,
    ui: &'a mut Ui,
    art: &'a Art,
    to_screen: TSTransform,
    /// What is left of the open panel, from the top down.
    column: Rect,
    /// Widgets are known by their panel and their place in its order.
    panel_id: Id,
    /// The widgets that can take the keyboard.
    widgets: Vec<Id>,
    was_worked: bool,
}

impl<'a> Form<'a> {
    pub fn new(ui: &'a mut Ui, art: &'a Art, view: &View, language: Language) -> Self {
        let origin = view.to_screen(DVec2::ZERO);
        let to_screen = TSTransform::new(vec2(origin.x, origin.y), view.camera.zoom as f32);
        widgets::dress(ui.style_mut());
        Self {
            language,
            ui,
            art,
            to_screen,
            column: Rect::ZERO,
            panel_id: Id::NULL,
            widgets: Vec::new(),
            was_worked: false,
        }
    }

    /// Sees that some widget has the keyboard. Returns whether one was worked in this frame.
    pub fn finish(self) -> bool {
        let focused = self.ui.memory(|memory| memory.focused());
        let has_focus = focused.is_some_and(|id| self.widgets.contains(&id));
        // Tab on the last widget leaves none with the keyboard until the next frame.
        let is_tabbing = self.ui.input(|input| input.key_pressed(Key::Tab));
        if let Some(&first) = self.widgets.first().filter(|_| !has_focus && !is_tabbing) {
            self.ui.memory_mut(|memory| memory.request_focus(first));
            self.redraw();
        }
        if self.was_worked {
            self.redraw();
        }
        self.was_worked
    }

    /// Asks for another frame, as after a change of state.
    pub fn redraw(&self) {
        self.ui.ctx().request_repaint();
    }

    /// Whichever of the two is in the player's language.
    pub fn say<T>(&self, chinese: T, english: T) -> T {
        self.language.pick(chinese, english)
    }

    /// The keys that went down since the last frame, in order and without repeats.
    pub fn keys(&self) -> Vec<Key> {
        let pressed = |event: &egui::Event| match *event {
            egui::Event::Key { key, pressed: true, repeat: false, .. } => Some(key),
            _ => None,
        };
        self.ui.input(|input| input.events.iter().filter_map(pressed).collect())
    }

    /// Whether Esc was pressed.
    pub fn is_escaped(&self) -> bool {
        self.keys().contains(&Key::Escape)
    }

    /// Puts text on the clipboard.
    pub fn copy(&self, text: String) {
        self.ui.ctx().copy_text(text);
    }

    /// A box with round corners.
    pub fn fill(&self, area: Rect, corner: f32, color: Color) {
        self.ui.painter().add(self.rounded(area, corner, color, 0.0));
    }

    /// The same, with an outline.
    pub fn plate(&self, area: Rect, corner: f32, color: Color) {
        self.ui.painter().add(self.rounded(area, corner, color, OUTLINE));
    }

    fn rounded(&self, area: Rect, corner: f32, color: Color, outline: f32) -> egui::Shape {
        let (area, zoom) = (self.to_screen * area, self.to_screen.scaling);
        let stroke = (outline * zoom, INK);
        egui::epaint::RectShape::new(area, corner * zoom, color, stroke, StrokeKind::Inside).into()
    }

    /// A piece of the art, centred on `middle` and enlarged by `factor`.
    pub fn icon(&self, piece: Piece, middle: egui::Pos2, factor: f32) {
        self.tinted_icon(piece, middle, factor, Color::WHITE);
    }

    pub fn tinted_icon(&self, piece: Piece, middle: egui::Pos2, factor: f32, tint: Color) {
        let (texture, size) = self.art.texture(self.ui.ctx(), piece, factor);
        let place = self.to_screen * Rect::from_center_size(middle, vec2(size.x, size.y));
        self.ui.painter().image(texture, place, area(0.0, 0.0, 1.0, 1.0), tint.into());
    }
}
