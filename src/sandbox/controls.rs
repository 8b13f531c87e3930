//! Which key or button means which action.

use super::{Sandbox, action::Action};
use crate::Color;
use crate::app::{Button, Canvas, Event, Key, Shell};
use crate::render::Shape;
use crate::scene::BUILT_IN;
use crate::sim::{Command, Hand, Tool};

/// Tools reach this far on screen, in logical pixels, at every zoom.
const BLAST_REACH: f32 = 180.0;

fn reach_of(tool: Tool) -> f32 {
    match tool {
        Tool::Pour => 30.0,
        Tool::Grab => 70.0,
    }
}

impl Sandbox {
    /// Returns whether the event was the sandbox's.
    pub(super) fn steer(&mut self, event: Event, shell: &Shell) -> bool {
        let view = shell.view();
        let pointer = shell.pointer_in_world().unwrap_or(view.camera.center).as_vec2();
        let in_world = |pixels: f32| pixels / view.camera.zoom as f32;
        let hand = |tool: Option<Tool>| {
            Command::Hand(tool.map(|tool| Hand {
                tool,
                at: pointer,
                reach: in_world(reach_of(tool)),
            }))
        };
        let held = shell.input().modifiers;
        let action = match event {
            Event::Press(Button::Left) if held.ctrl || held.shift => {
                self.tool = Some(if held.ctrl { Tool::Grab } else { Tool::Pour });
                hand(self.tool).into()
            }
            Event::Pointer(Some(_)) if self.tool.is_some() => hand(self.tool).into(),
            Event::Release(Button::Left) if self.tool.is_some() => {
                self.tool = None;
                hand(None).into()
            }
            Event::Press(Button::Left) => Command::Spawn(pointer).into(),
            Event::Press(Button::Right) => Command::Clear.into(),
            Event::Wheel(notches) => Command::GravityNotches(-notches as i32).into(),
            Event::Resized(size) => Command::Resize(size).into(),
            Event::Key(Key::Char('y')) if held.ctrl => Action::Redo,
            Event::Key(Key::Char('z')) if held.ctrl && held.shift => Action::Redo,
            Event::Key(Key::Char('z')) if held.ctrl => Command::Undo.into(),
            Event::Key(Key::Char(_)) if held.ctrl => return false,
            Event::Key(key) => match key {
                Key::Up => Command::More.into(),
                Key::Down => Command::Fewer.into(),
                Key::Char('r') => Command::Restart.into(),
                Key::Char('k') => Command::Throw.into(),
                Key::Char('b') => {
                    Command::Blast { at: pointer, reach: in_world(BLAST_REACH) }.into()
                }
                Key::Char('a') => Action::ToggleAutoThrow,
                Key::Char('c') => Action::ToggleCollide,
                Key::Char('v') => Action::ToggleSpeedColors,
                Key::F(5) | Key::Char('s') => Action::Save,
                Key::F(9) | Key::Char('o') if held.shift => Action::LoadEarlier,
                Key::F(9) | Key::Char('o') => Action::Load,
                Key::Char(digit @ '1'..='9') => match BUILT_IN.get(digit as usize - '1' as usize) {
                    Some(scene) => Action::Scene { name: scene.name, window: view.size() },
                    None => return false,
                },
                _ => return false,
            },
            _ => return false,
        };
        self.actions.push(action);
        true
    }

    /// Shows how far the held tool reaches.
    pub(super) fn draw_tool(&self, canvas: &mut Canvas) {
        if let Some((tool, pointer)) = self.tool.zip(canvas.shell.input().pointer) {
            canvas.shape(Shape::ring(pointer, reach_of(tool), 1.5, Color::WHITE.with_alpha(120)));
        }
    }
}
