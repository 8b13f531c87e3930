//! The upper layer: the keys, gestures and HUD that Ballstorm's own windows share.

mod help;
mod hud;
mod panel;
mod timings;
mod wording;

use super::{App, Button, Canvas, Event, HelpLine, Key, Language, Shell};
use glam::Vec2;
use std::path::Path;

const ZOOM_A_NOTCH: f64 = 1.25;
/// Lets ten steps of 0.1 make a notch despite rounding.
const WHEEL_SLACK: f32 = 1e-3;

/// An app with a camera that the user steers, pause, a HUD, help, screenshots and recording.
///
/// The app sees events first, except the camera's own gestures and what is meant for a widget.
pub struct WithControls<A> {
    /// The app inside.
    pub app: A,
    pub(super) state: ControlState,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ControlState {
    panel: Option<Panel>,
    /// How many pages the help took when it was last drawn.
    help_pages: usize,
    panning_with: Option<Button>,
    pointer: Option<Vec2>,
    wheel_remainder: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Panel {
    Help { page: usize },
    Timings,
}

impl<A: App> WithControls<A> {
    /// Wraps `app`.
    pub fn new(app: A) -> Self {
        Self { app, state: ControlState::default() }
    }

    fn turn_wheel(&mut self, part: f32, shell: &mut Shell) {
        let turned = self.state.wheel_remainder + part;
        let notches = (turned + WHEEL_SLACK.copysign(turned)).trunc();
        self.state.wheel_remainder = turned - notches;
        if notches != 0.0 && !self.app.input(Event::Wheel(notches), shell) {
            shell.zoom(ZOOM_A_NOTCH.powf(notches.into()));
        }
    }
}

impl ControlState {
    fn follow_pointer(&mut self, pointer: Option<Vec2>, shell: &mut Shell) {
        if let (Some(_), Some(from), Some(to)) = (self.panning_with, self.pointer, pointer) {
            shell.pan(to - from);
        }
        self.pointer = pointer;
    }

    /// Acts on an event that the app has left. Returns whether it means anything here.
    fn act_on(&mut self, event: Event, shell: &mut Shell) -> bool {
        match event {
            Event::Press(Button::Left) => self.panning_with = Some(Button::Left),
            Event::Key(key) => return self.press(key, shell),
            Event::KeyRepeat(key @ Key::Char('.' | '+' | '=' | '-')) => {
                return self.press(key, shell);
            }
            _ => return false,
        }
        true
    }

    fn press(&mut self, key: Key, shell: &mut Shell) -> bool {
        let ctrl = shell.input().modifiers.ctrl;
        match key {
            Key::Escape => shell.quit(),
            Key::Char('+' | '=') => shell.zoom(ZOOM_A_NOTCH),
            Key::Char('-') => shell.zoom(1.0 / ZOOM_A_NOTCH),
            Key::Home | Key::Char('0') => shell.go_home(),
            Key::F(8) => shell.set_recording(!shell.is_recording()),
            Key::Char('r') if ctrl => shell.set_recording(!shell.is_recording()),
            Key::Char(_) if ctrl => return false,
            Key::Space => shell.paused = !shell.paused,
            Key::Char('.') => shell.tick_once(),
            Key::Char('l') => {
                shell.language = shell.language.pick(Language::English, Language::Chinese);
            }
            Key::F(1) | Key::Char('h' | '?') => self.panel = self.next_help_page(),
            Key::F(3) | Key::Char('i') if self.panel == Some(Panel::Timings) => self.panel = None,
            Key::F(3) | Key::Char('i') => self.panel = Some(Panel::Timings),
            Key::F(11) | Key::Char('f') => shell.toggle_full_screen(),
            Key::F(12) | Key::Char('p') => shell.save_screenshot(),
            _ => return false,
        }
        true
    }

    fn next_help_page(&self) -> Option<Panel> {
        match self.panel {
            Some(Panel::Help { page }) if page + 1 >= self.help_pages => None,
            Some(Panel::Help { page }) => Some(Panel::Help { page: page + 1 }),
            _ => Some(Panel::Help { page: 0 }),
        }
    }
}

impl<A: App> App for WithControls<A> {
    fn draw(&mut self, canvas: &mut Canvas) {
        self.app.draw(canvas);
        canvas.hud(|canvas| {
            let top = hud::draw(canvas);
            match self.state.panel {
                Some(Panel::Help { page }) => {
                    self.state.help_pages = help::draw(canvas, top, self.app.help(), page);
                }
                Some(Panel::Timings) => timings::draw(canvas, top),
                None => {}
            }
        });
    }

    fn input(&mut self, event: Event, shell: &mut Shell) -> bool {
        let held = shell.input().modifiers;
        match event {
            _ if shell.is_for_widgets(event) => {}
            Event::Pinch(factor) => shell.zoom(factor.into()),
            Event::Wheel(notches) if held.ctrl => shell.zoom(ZOOM_A_NOTCH.powf(notches.into())),
            Event::Wheel(part) => self.turn_wheel(part, shell),
            Event::Press(Button::Middle) => self.state.panning_with = Some(Button::Middle),
            Event::Press(Button::Left) if held.alt => self.state.panning_with = Some(Button::Left),
            Event::Release(button) => {
                self.state.panning_with.take_if(|panning_with| *panning_with == button);
                return self.app.input(event, shell);
            }
            Event::Pointer(pointer) => {
                self.state.follow_pointer(pointer, shell);
                return self.app.input(event, shell);
            }
            _ => return self.app.input(event, shell) || self.state.act_on(event, shell),
        }
        true
    }

    fn tick(&mut self, ticks: u32, shell: &mut Shell) {
        self.app.tick(ticks, shell);
    }

    fn file_dropped(&mut self, path: &Path, shell: &mut Shell) {
        self.app.file_dropped(path, shell);
    }

    fn closing(&mut self) {
        self.app.closing();
    }

    fn tick_rate(&self) -> f32 {
        self.app.tick_rate()
    }

    fn ticks_while_hidden(&self) -> bool {
        self.app.ticks_while_hidden()
    }

    fn is_busy(&self) -> bool {
        self.app.is_busy()
    }

    fn help(&self) -> &[HelpLine] {
        self.app.help()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::Modifiers;
    use glam::{DVec2, UVec2};

    #[derive(Default)]
    struct Notches(Vec<f32>);

    impl App for Notches {
        fn tick(&mut self, _: u32, _: &mut Shell) {}
        fn draw(&mut self, _: &mut Canvas) {}
        fn input(&mut self, event: Event, _: &mut Shell) -> bool {
            let Event::Wheel(notches) = event else { return false };
            self.0.push(notches);
            true
        }
    }

    fn after(events: impl IntoIterator<Item = Event>) -> (Shell, Notches) {
        let mut shell = Shell::new(UVec2::new(1840, 1240), 2.0, Language::English, true);
        let mut app = WithControls::new(Notches::default());
        events.into_iter().for_each(|event| shell.deliver(&mut app, event));
        (shell, app.app)
    }

    #[test]
    fn touchpad_steps_add_up_to_notches() {
        assert_eq!(after([Event::Wheel(0.1); 25]).1.0, [1.0, 1.0]);
        assert_eq!(after([Event::Wheel(-0.4); 5]).1.0, [-1.0, -1.0]);
    }

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let ctrl = Event::Modifiers(Modifiers { ctrl: true, ..Modifiers::default() });
        let pointer = Event::Pointer(Some(Vec2::new(100.0, 500.0)));
        let (shell, app) = after([pointer, ctrl, Event::Wheel(2.0), Event::Pinch(2.0)]);
        assert_eq!(shell.view().camera.zoom, 1.25 * 1.25 * 2.0);
        assert!(shell.pointer_in_world().unwrap().abs_diff_eq(DVec2::new(100.0, 500.0), 1e-9));
        assert!(app.0.is_empty());
    }

    #[test]
    fn a_middle_drag_pans_and_home_undoes_it() {
        let at = |x| Event::Pointer(Some(Vec2::new(x, 50.0)));
        let drag = [
            at(10.0),
            Event::Press(Button::Middle),
            at(70.0),
            Event::Release(Button::Middle),
            at(90.0),
        ];
        assert_eq!(after(drag).0.view().to_screen(DVec2::ZERO), Vec2::new(60.0, 0.0));
        let home = after(drag.into_iter().chain([Event::Key(Key::Home)])).0;
        assert_eq!(home.view().to_screen(DVec2::ZERO), Vec2::ZERO);
    }
}
