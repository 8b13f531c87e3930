//! The state that the shell shares with an app, and the controls that every app gets.

use super::camera::{Home, Rig};
use super::timings::Timings;
use super::{App, Button, Event, Input, Key, Language};
use crate::render::View;
use glam::{DVec2, UVec2, Vec2};
use std::time::{Duration, Instant};

const NOTICE_TIME: Duration = Duration::from_secs(4);
const ZOOM_A_NOTCH: f64 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Panel {
    Help,
    Timings,
}

pub(super) struct Notice {
    pub text: String,
    pub until: Instant,
}

/// What the window must do after the current event or frame.
#[derive(Default)]
pub(super) struct Requests {
    pub quit: bool,
    pub toggle_full_screen: bool,
    pub screenshot: bool,
    pub resize: Option<UVec2>,
    pub single_ticks: u32,
}

/// The shell's state, as an app sees it.
pub struct Shell {
    /// The HUD's language.
    pub language: Language,
    /// Whether time stands still.
    pub paused: bool,
    /// Whether the HUD and crosshair are drawn.
    pub hud: bool,
    pub(super) size_px: UVec2,
    pub(super) scale_factor: f32,
    pub(super) live: bool,
    pub(super) progress: f32,
    pub(super) input: Input,
    pub(super) panel: Option<Panel>,
    pub(super) notice: Option<Notice>,
    pub(super) requests: Requests,
    pub(super) timings: Timings,
    rig: Rig,
    panning_with: Option<Button>,
    wheel_remainder: f32,
}

impl Shell {
    pub(super) fn new(size_px: UVec2, scale_factor: f32, language: Language, live: bool) -> Self {
        Self {
            language,
            paused: false,
            hud: live,
            size_px,
            scale_factor,
            live,
            progress: 1.0,
            input: Input::default(),
            panel: None,
            notice: None,
            requests: Requests::default(),
            timings: Timings::default(),
            rig: Rig::default(),
            panning_with: None,
            wheel_remainder: 0.0,
        }
    }

    /// The picture's size and the camera.
    pub fn view(&self) -> View {
        let view = View::new(self.size_px, self.scale_factor);
        View { camera: self.rig.camera(view.size()), ..view }
    }

    /// What is held down, and where the pointer is.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The pointer in world units, if it is over the window.
    pub fn pointer_in_world(&self) -> Option<DVec2> {
        self.input.pointer.map(|pointer| self.view().to_world(pointer))
    }

    /// Whether someone is watching in a window. If not, every frame must show its exact tick,
    /// however long that takes.
    pub fn is_live(&self) -> bool {
        self.live
    }

    /// How far, from 0 to 1, the picture should be from the last tick but one to the last.
    pub fn progress(&self) -> f32 {
        self.progress
    }

    /// Sets what the camera shows before the user's zoom and pan, which are kept.
    pub fn set_home(&mut self, home: Home) {
        self.rig.home = home;
    }

    /// Undoes the user's zoom and pan.
    pub fn go_home(&mut self) {
        self.rig.go_home();
    }

    /// Shows a message under the status panel for a few seconds.
    pub fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), until: Instant::now() + NOTICE_TIME });
    }

    /// Asks for a window of this logical size. If it is granted, [`Event::Resized`] follows.
    pub fn request_size(&mut self, size: UVec2) {
        self.requests.resize = Some(size);
    }

    /// Closes the window.
    pub fn quit(&mut self) {
        self.requests.quit = true;
    }

    /// Reports how long one tick took, for an app that ticks in the background.
    pub fn record_step(&mut self, time: Duration) {
        self.timings.step_is_reported = true;
        self.timings.phases.step = time;
    }

    /// Offers an event to the camera's own gestures, then to the app, then to the shell's keys.
    pub(super) fn dispatch(&mut self, app: &mut dyn App, event: Event) {
        let pointer_before = self.input.pointer;
        self.input.follow(event);
        let modifiers = self.input.modifiers;
        match event {
            Event::Pinch(factor) => self.zoom(factor.into()),
            Event::Wheel(notches) if modifiers.ctrl => self.zoom(ZOOM_A_NOTCH.powf(notches.into())),
            Event::Wheel(part) => {
                // The nudge lets ten steps of 0.1 make a notch despite rounding.
                let turned = self.wheel_remainder + part;
                let notches = (turned + 1e-3f32.copysign(turned)).trunc();
                self.wheel_remainder = turned - notches;
                if notches != 0.0 && !app.input(Event::Wheel(notches), self) {
                    self.zoom(ZOOM_A_NOTCH.powf(notches.into()));
                }
            }
            Event::Press(button @ Button::Middle) => self.panning_with = Some(button),
            Event::Press(button @ Button::Left) if modifiers.alt => {
                self.panning_with = Some(button)
            }
            Event::Release(button) if self.panning_with == Some(button) => {
                self.panning_with = None;
                app.input(event, self);
            }
            Event::Pointer(pointer) => {
                if let (Some(_), Some(from), Some(to)) =
                    (self.panning_with, pointer_before, pointer)
                {
                    self.rig.pan(&self.view(), to - from);
                }
                app.input(event, self);
            }
            _ if app.input(event, self) => {}
            Event::Press(button @ Button::Left) => self.panning_with = Some(button),
            Event::Key(key) => self.press(key),
            Event::KeyRepeat(key @ Key::Char('.' | '+' | '=' | '-')) => self.press(key),
            _ => {}
        }
    }

    fn press(&mut self, key: Key) {
        match key {
            Key::Escape => self.quit(),
            Key::Char('+' | '=') => self.zoom(ZOOM_A_NOTCH),
            Key::Char('-') => self.zoom(1.0 / ZOOM_A_NOTCH),
            Key::Home | Key::Char('0') => self.go_home(),
            Key::Char(_) if self.input.modifiers.ctrl => {}
            Key::Space => self.paused = !self.paused,
            Key::Char('.') => {
                (self.paused, self.requests.single_ticks) = (true, self.requests.single_ticks + 1)
            }
            Key::Char('l') => {
                self.language = self.language.pick(Language::English, Language::Chinese)
            }
            Key::F(1) | Key::Char('h' | '?') => self.toggle(Panel::Help),
            Key::F(3) | Key::Char('i') => self.toggle(Panel::Timings),
            Key::F(11) | Key::Char('f') => self.requests.toggle_full_screen ^= true,
            Key::F(12) | Key::Char('p') => self.requests.screenshot = true,
            _ => {}
        }
    }

    fn toggle(&mut self, panel: Panel) {
        self.panel = (self.panel != Some(panel)).then_some(panel);
    }

    fn zoom(&mut self, factor: f64) {
        let view = self.view();
        let anchor: Vec2 = self.input.pointer.unwrap_or(view.size() / 2.0);
        if factor > 0.0 {
            self.rig.zoom(&view, anchor, factor);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::{Canvas, Modifiers};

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
        let mut app = Notches::default();
        events.into_iter().for_each(|event| shell.dispatch(&mut app, event));
        (shell, app)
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
