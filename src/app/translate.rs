//! From winit's events to the shell's.

use super::{Button, Event, Key, Modifiers};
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
}

impl Translator {
    pub fn event(&mut self, event: &WindowEvent, scale_factor: f32) -> Option<Event> {
        Some(match event {
            // Keys already down when the window gains focus were meant for another one.
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                match event.state.is_pressed() {
                    true if *is_synthetic => return None,
                    true if event.repeat => Event::KeyRepeat(*self.held.get(&event.physical_key)?),
                    true => Event::Key(
                        *self.held.entry(event.physical_key).insert_entry(key(event)?).get(),
                    ),
                    false => Event::KeyUp(self.held.remove(&event.physical_key)?),
                }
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
                MouseScrollDelta::LineDelta(_, lines) => *lines,
                MouseScrollDelta::PixelDelta(pixels) => {
                    pixels.y as f32 / scale_factor / PIXELS_A_NOTCH
                }
            }),
            WindowEvent::PinchGesture { delta, .. } => Event::Pinch(1.0 + *delta as f32),
            WindowEvent::ModifiersChanged(modifiers) => {
                let held = modifiers.state();
                let ctrl = held.control_key() || held.super_key();
                Event::Modifiers(Modifiers { shift: held.shift_key(), ctrl, alt: held.alt_key() })
            }
            _ => return None,
        })
    }
}

fn key(event: &KeyEvent) -> Option<Key> {
    use NamedKey::*;
    const FUNCTION_KEYS: [NamedKey; 12] = [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12];
    let named = match &event.logical_key {
        keyboard::Key::Named(named) => named,
        keyboard::Key::Character(text) => return typed(text.chars().next()?, event.physical_key),
        _ => return None,
    };
    Some(match named {
        Space => Key::Space,
        Enter => Key::Enter,
        Tab => Key::Tab,
        Backspace => Key::Backspace,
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

/// On a layout without Latin letters, a key stands for the letter at its place on a US keyboard.
fn typed(character: char, place: PhysicalKey) -> Option<Key> {
    use KeyCode::*;
    const LETTERS: [KeyCode; 26] = [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO,
        KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
    ];
    let by_place =
        ('a'..='z').zip(LETTERS).find(|&(_, code)| !character.is_ascii() && place == code);
    Some(Key::Char(by_place.map_or(character.to_lowercase().next()?, |(letter, _)| letter)))
}
