//! Keys, buttons and the pointer, free of any windowing library.

use glam::Vec2;

/// A key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Key {
    /// A key that types a character. Letters are lower case. The number row gives digits and
    /// the letter keys give Latin letters, on every layout.
    Char(char),
    /// F1 to F12.
    F(u8),
    /// The space bar.
    Space,
    /// Enter.
    Enter,
    /// Tab.
    Tab,
    /// Backspace.
    Backspace,
    /// Delete.
    Delete,
    /// Esc.
    Escape,
    /// The up arrow.
    Up,
    /// The down arrow.
    Down,
    /// The left arrow.
    Left,
    /// The right arrow.
    Right,
    /// Home.
    Home,
    /// End.
    End,
    /// Page Up.
    PageUp,
    /// Page Down.
    PageDown,
}

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    /// The main one.
    Left,
    /// The wheel.
    Middle,
    /// The secondary one.
    Right,
}

/// The modifier keys that are down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    /// Shift.
    pub shift: bool,
    /// Ctrl or Cmd.
    pub ctrl: bool,
    /// Alt or Option.
    pub alt: bool,
}

/// Something that the user did. [`Input`] already reflects it when an app sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A key went down.
    Key(Key),
    /// A held key repeated.
    KeyRepeat(Key),
    /// A key came up.
    KeyUp(Key),
    /// A button went down.
    Press(Button),
    /// A button came up.
    Release(Button),
    /// The pointer moved to this position in logical pixels, or left the window.
    Pointer(Option<Vec2>),
    /// The wheel turned by this many notches; up is positive. A touchpad gives fractions, which
    /// [`WithControls`](super::WithControls) adds up to whole notches.
    Wheel(f32),
    /// Fingers spread by this factor.
    Pinch(f32),
    /// The modifier keys changed.
    Modifiers(Modifiers),
    /// The window has this new size in logical pixels.
    Resized(Vec2),
    /// The window got the keyboard, or lost it. Before a loss, all that is held comes up.
    Focus(bool),
    /// Another thread used the [waker](super::Shell::waker).
    Woken,
}

/// What is held down, and where the pointer is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    /// In logical pixels, if it is over the window.
    pub pointer: Option<Vec2>,
    /// The modifier keys.
    pub modifiers: Modifiers,
    /// The other keys.
    pub keys: Vec<Key>,
    /// The buttons.
    pub buttons: Vec<Button>,
}

impl Input {
    /// The events that would let go of everything.
    pub(super) fn releases(&self) -> Vec<Event> {
        let keys = self.keys.iter().map(|&key| Event::KeyUp(key));
        let buttons = self.buttons.iter().map(|&button| Event::Release(button));
        let none = Modifiers::default();
        let modifiers = (self.modifiers != none).then_some(Event::Modifiers(none));
        keys.chain(buttons).chain(modifiers).collect()
    }

    pub(super) fn follow(&mut self, event: Event) {
        match event {
            Event::Key(key) if !self.keys.contains(&key) => self.keys.push(key),
            Event::KeyUp(key) => self.keys.retain(|&held| held != key),
            Event::Press(button) if !self.buttons.contains(&button) => self.buttons.push(button),
            Event::Release(button) => self.buttons.retain(|&held| held != button),
            Event::Pointer(pointer) => self.pointer = pointer,
            Event::Modifiers(modifiers) => self.modifiers = modifiers,
            _ => {}
        }
    }
}
