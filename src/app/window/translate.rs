//! From winit's events to an app's.

use crate::app::{Button, Event, Key, Modifiers};
use glam::DVec2;
use std::collections::HashMap;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{self, KeyCode, NamedKey, PhysicalKey};

/// The logical pixels of touchpad scrolling that make one notch.
const PIXELS_A_NOTCH: f32 = 50.0;

#[derive(Default)]
pub(super) struct Translator {
    /// What each key that is down stood for when it was pressed: Shift may come up before it does.
    held: HashMap<PhysicalKey, Key>,
    shift: bool,
    /// The key that went down last, and what it would be without Shift.
    pub shifted: Option<(Key, Key)>,
}

impl Translator {
    pub fn event(&mut self, event: &WindowEvent, scale_factor: f32) -> Option<Event> {
        Some(match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                self.key_event(event, *is_synthetic)?
            }
            WindowEvent::Focused(focused) => {
                self.held.clear();
                Event::Focus(*focused)
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let button = match button {
                    MouseButton::Left => Button::Left,
                    MouseButton::Middle => Button::Middle,
                    MouseButton::Right => Button::Right,
                    _ => return None,
                };
                if state.is_pressed() { Event::Press(button) } else { Event::Release(button) }
            }
            WindowEvent::CursorMoved { position, .. } => {
                Event::Pointer(Some(DVec2::new(position.x, position.y).as_vec2() / scale_factor))
            }
            WindowEvent::CursorLeft { .. } => Event::Pointer(None),
            WindowEvent::MouseWheel { delta, .. } => Event::Wheel(match delta {
                MouseScrollDelta::LineDelta(_, lines) if cfg!(target_os = "macos") => {
                    whole_clicks(*lines)
                }
                MouseScrollDelta::LineDelta(_, lines) => *lines,
                MouseScrollDelta::PixelDelta(pixels) => {
                    pixels.y as f32 / scale_factor / PIXELS_A_NOTCH
                }
            }),
            WindowEvent::PinchGesture { delta, .. } => Event::Pinch(1.0 + *delta as f32),
            WindowEvent::ModifiersChanged(modifiers) => {
                let held = modifiers.state();
                self.shift = held.shift_key();
                let ctrl = held.control_key() || held.super_key();
                Event::Modifiers(Modifiers { shift: self.shift, ctrl, alt: held.alt_key() })
            }
            _ => return None,
        })
    }

    fn key_event(&mut self, event: &KeyEvent, is_synthetic: bool) -> Option<Event> {
        let place = event.physical_key;
        if !event.state.is_pressed() {
            return self.held.remove(&place).map(Event::KeyUp);
        }
        if event.repeat {
            return self.held.get(&place).copied().map(Event::KeyRepeat);
        }
        // A key that is already down when the window gains focus was meant for another one.
        if is_synthetic {
            return None;
        }
        let plain = without_modifiers(event);
        let is_plain = !self.shift && plain == event.logical_key;
        let pressed = key(&event.logical_key, place, is_plain)?;
        self.shifted =
            key(&plain, place, true).filter(|_| self.shift).map(|plain| (pressed, plain));
        self.held.insert(place, pressed);
        Some(Event::Key(pressed))
    }
}

/// AppKit reports one slow click of a wheel as a small fraction of a line.
fn whole_clicks(lines: f32) -> f32 {
    lines.abs().ceil().copysign(lines)
}

fn without_modifiers(event: &KeyEvent) -> keyboard::Key {
    cfg_select! {
        target_family = "wasm" => event.logical_key.clone(),
        _ => winit::platform::modifier_supplement::KeyEventExtModifierSupplement::key_without_modifiers(event),
    }
}

/// `is_plain` says that no modifier has changed what the key types.
fn key(logical: &keyboard::Key, place: PhysicalKey, is_plain: bool) -> Option<Key> {
    use NamedKey::*;
    const FUNCTION_KEYS: [NamedKey; 12] = [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12];
    let named = match logical {
        keyboard::Key::Named(named) => named,
        keyboard::Key::Character(text) => {
            return Some(Key::Char(character(text.chars().next()?, place, is_plain)));
        }
        _ => return None,
    };
    Some(match named {
        Space => Key::Space,
        Enter => Key::Enter,
        Tab => Key::Tab,
        Backspace => Key::Backspace,
        Delete => Key::Delete,
        Escape => Key::Escape,
        ArrowUp => Key::Up,
        ArrowDown => Key::Down,
        ArrowLeft => Key::Left,
        ArrowRight => Key::Right,
        Home => Key::Home,
        End => Key::End,
        PageUp => Key::PageUp,
        PageDown => Key::PageDown,
        other => Key::F((1..).zip(&FUNCTION_KEYS).find(|(_, key)| *key == other)?.0),
    })
}

/// The character that a key stands for, so that the same keys work on every layout.
fn character(typed: char, place: PhysicalKey, is_plain: bool) -> char {
    use KeyCode::*;
    const DIGITS: [KeyCode; 10] =
        [Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
    const LETTERS: [KeyCode; 26] = [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO,
        KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
    ];
    let typed = narrow(typed);
    let digit_here = ('0'..='9').zip(DIGITS).find(|&(_, code)| place == code);
    let letter_here = ('a'..='z').zip(LETTERS).find(|&(_, code)| place == code);
    match (digit_here, letter_here) {
        // On AZERTY the digits need Shift.
        (Some((digit, _)), _) if is_plain => digit,
        // The layout has no Latin letters.
        (_, Some((letter, _))) if !typed.is_ascii() => letter,
        _ => typed.to_lowercase().next().unwrap_or(typed),
    }
}

/// The ASCII form of a full-width mark, which is what a Chinese input method types.
fn narrow(mark: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    match mark {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(mark as u32 - FULL_WIDTH_OFFSET).unwrap_or(mark),
        '\u{3002}' => '.',
        '\u{300a}' => '<',
        '\u{300b}' => '>',
        '\u{3010}' => '[',
        '\u{3011}' => ']',
        _ => mark,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_mean_the_same_on_every_layout() {
        let plain = |typed, code: KeyCode| character(typed, code.into(), true);
        let shifted = |typed, code: KeyCode| character(typed, code.into(), false);
        let pinyin = [plain('\u{3002}', KeyCode::Period), plain('\u{ff0c}', KeyCode::Comma)];
        assert_eq!((pinyin, shifted('\u{ff1f}', KeyCode::Slash)), (['.', ','], '?'));
        let azerty = [('&', KeyCode::Digit1), ('é', KeyCode::Digit2), ('a', KeyCode::KeyQ)];
        assert_eq!(azerty.map(|(typed, code)| plain(typed, code)), ['1', '2', 'a']);
        assert_eq!([shifted('!', KeyCode::Digit1), shifted('P', KeyCode::KeyP)], ['!', 'p']);
        assert_eq!(plain('\u{437}', KeyCode::KeyP), 'p');
    }

    #[test]
    fn a_slow_click_of_a_mac_wheel_is_a_notch() {
        assert_eq!([0.1, -0.1, 0.0, 2.0, -2.3].map(whole_clicks), [1.0, -1.0, 0.0, 2.0, -3.0]);
    }
}
