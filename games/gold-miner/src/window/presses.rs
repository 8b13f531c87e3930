//! The presses that steer a miner. They are taken before a frame moves on, so that they act on the
//! picture that the player saw. Forms read theirs from egui.

use ballstorm::app::{Button, Event, Key, Shell};
use ballstorm::egui::{Pos2, Rect, pos2};

/// What went down since the last frame.
#[derive(Default)]
pub struct Presses {
    pub keys: Vec<Key>,
    /// In the field's units.
    pub click: Option<Pos2>,
    pub has_right_click: bool,
}

impl Presses {
    pub fn add(&mut self, event: Event, shell: &Shell) {
        match event {
            Event::Key(key) => self.keys.push(key),
            Event::Press(Button::Left) => {
                self.click = shell.pointer_in_world().map(|at| pos2(at.x as f32, at.y as f32));
            }
            Event::Press(Button::Right) => self.has_right_click = true,
            _ => {}
        }
    }

    pub fn hit(&self, button: Rect) -> bool {
        self.click.is_some_and(|at| button.contains(at))
    }
}
