//! Input for widgets where there is no window, so that a test can click and type.

use super::Widgets;
use crate::app::{Button, Event, Input, Key};
use egui::PointerButton;

impl Widgets {
    pub(in crate::app) fn imitate(&mut self, event: Event, input: &Input) {
        let modifiers = egui::Modifiers::NONE;
        let place = |at: glam::Vec2| egui::pos2(at.x, at.y);
        let imitation = match event {
            Event::Pointer(Some(at)) => egui::Event::PointerMoved(place(at)),
            Event::Pointer(None) => egui::Event::PointerGone,
            Event::Press(button) | Event::Release(button) => egui::Event::PointerButton {
                pos: place(input.pointer.unwrap_or_default()),
                button: match button {
                    Button::Left => PointerButton::Primary,
                    Button::Middle => PointerButton::Middle,
                    Button::Right => PointerButton::Secondary,
                },
                pressed: matches!(event, Event::Press(_)),
                modifiers,
            },
            Event::Key(Key::Char(character)) => egui::Event::Text(character.into()),
            Event::Key(key) | Event::KeyUp(key) => {
                // The two libraries call these keys by the same names.
                let Some(key) = egui::Key::from_name(&format!("{key:?}")) else { return };
                let pressed = matches!(event, Event::Key(_));
                egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
            }
            _ => return,
        };
        self.input.events.push(imitation);
        if event == Event::Key(Key::Space) {
            self.input.events.push(egui::Event::Text(' '.into()));
        }
    }
}
