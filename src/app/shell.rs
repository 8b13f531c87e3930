//! The state that a runner shares with its app, and what the app can ask of the runner.

use super::camera::{Home, Rig};
use super::feed::Intake;
use super::timings::Timings;
use super::{App, Event, Input, Key, Language};
use crate::render::View;
use glam::{DVec2, UVec2, Vec2};
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::Waker;
use std::time::Duration;
use web_time::Instant;

const NOTICE_TIME: Duration = Duration::from_secs(4);

struct Notice {
    text: String,
    until: Instant,
}

/// What the window must do after the current event or frame.
#[derive(Default)]
pub(super) struct Requests {
    pub quit: bool,
    pub toggle_full_screen: bool,
    pub screenshot: bool,
    pub recording: bool,
    pub resize: Option<UVec2>,
    pub title: Option<String>,
    pub single_ticks: u32,
    pub redraw_at: Option<Instant>,
}

/// The runner's state, as an app sees it.
pub struct Shell {
    /// The HUD's language.
    pub language: Language,
    /// Whether time stands still.
    pub paused: bool,
    /// Whether the [HUD](super::Canvas::hud) is drawn.
    pub hud: bool,
    /// Differs between runners, each of which has its own copy of the circles on the GPU.
    pub(super) id: u64,
    pub(super) size_px: UVec2,
    pub(super) scale_factor: f32,
    pub(super) live: bool,
    /// Whether ticks are running with no frames between them.
    pub(super) hidden: bool,
    pub(super) progress: f32,
    /// Known from the first frame on.
    pub(super) intake: Option<Intake>,
    /// The simulated seconds of all ticks so far, and of the latest one.
    pub(super) ticked_seconds: f64,
    pub(super) tick_seconds: f64,
    pub(super) input: Input,
    /// The key that went down last, and what it would be without Shift.
    pub(super) shifted: Option<(Key, Key)>,
    pub(super) requests: Requests,
    pub(super) timings: Timings,
    pub(super) waker: Waker,
    #[cfg(feature = "widgets")]
    pub(super) widgets: Option<super::widgets::Widgets>,
    notice: Option<Notice>,
    rig: Rig,
}

impl Shell {
    pub(super) fn new(size_px: UVec2, scale_factor: f32, language: Language, live: bool) -> Self {
        static RUNNERS: AtomicU64 = AtomicU64::new(0);
        Self {
            language,
            paused: false,
            hud: live,
            id: RUNNERS.fetch_add(1, Ordering::Relaxed),
            size_px,
            scale_factor,
            live,
            hidden: false,
            progress: 1.0,
            intake: None,
            ticked_seconds: 0.0,
            tick_seconds: 0.0,
            input: Input::default(),
            shifted: None,
            requests: Requests::default(),
            timings: Timings::default(),
            waker: Waker::noop().clone(),
            #[cfg(feature = "widgets")]
            widgets: None,
            notice: None,
            rig: Rig::default(),
        }
    }

    /// The picture's size and the camera.
    pub fn view(&self) -> View {
        let view = View::new(self.size_px, self.scale_factor);
        View { camera: self.rig.camera(view.size()), ..view }
    }

    /// Sets what the camera shows before any zoom and pan, which are kept.
    pub fn set_home(&mut self, home: Home) {
        self.rig.home = home;
    }

    /// Undoes all zoom and pan.
    pub fn go_home(&mut self) {
        self.rig.go_home();
    }

    /// Magnifies by `factor`. The world point under the pointer, or else in the middle, stays put.
    pub fn zoom(&mut self, factor: f64) {
        let view = self.view();
        if factor > 0.0 {
            self.rig.zoom(&view, self.input.pointer.unwrap_or(view.size() / 2.0), factor);
        }
    }

    /// Moves the picture by `step` logical pixels.
    pub fn pan(&mut self, step: Vec2) {
        self.rig.pan(&self.view(), step);
    }

    /// What is held down, and where the pointer is. It leaves out what was pressed in a widget.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The pointer in world units, if it is over the window.
    pub fn pointer_in_world(&self) -> Option<DVec2> {
        self.input.pointer.map(|pointer| self.view().to_world(pointer))
    }

    /// What the key that has just gone down would be without Shift: `.` for a US keyboard's `>`.
    pub fn unshifted(&self, key: Key) -> Key {
        self.shifted.filter(|(typed, _)| *typed == key).map_or(key, |(_, plain)| plain)
    }

    /// Whether an event is meant for a widget: a click on one, or a key while a text box is active.
    pub fn is_for_widgets(&self, event: Event) -> bool {
        cfg_select! {
            feature = "widgets" => self.widgets.as_ref().is_some_and(|it| it.wants(event, &self.input)),
            _ => {
                _ = event;
                false
            }
        }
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

    /// The simulated seconds that this frame shows.
    pub fn time(&self) -> f64 {
        self.ticked_seconds - f64::from(1.0 - self.progress) * self.tick_seconds
    }

    /// Pauses, and lets one more tick run.
    pub fn tick_once(&mut self) {
        self.paused = true;
        self.requests.single_ticks += 1;
    }

    /// Reports how long one tick took, for an app that ticks in the background.
    pub fn record_step(&mut self, time: Duration) {
        self.timings.step_is_reported = true;
        self.timings.phases.step = time;
    }

    /// Sets the [`notice`](Self::notice) for a few seconds.
    pub fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), until: Instant::now() + NOTICE_TIME });
        self.redraw_in(Duration::ZERO);
    }

    /// The latest message for the user, such as where a screenshot went.
    /// [`WithControls`](super::WithControls) shows it; a bare app draws it in its own way.
    pub fn notice(&self) -> Option<&str> {
        let fresh = self.notice.as_ref().filter(|notice| Instant::now() < notice.until);
        fresh.map(|notice| notice.text.as_str())
    }

    /// Asks for a frame within `delay`, even if time stands still. Any frame ends the request.
    pub fn redraw_in(&mut self, delay: Duration) {
        let asked = Instant::now().checked_add(delay);
        self.requests.redraw_at = self.requests.redraw_at.into_iter().chain(asked).min();
    }

    /// Wakes the window from any thread. The app then gets [`Event::Woken`], and a frame follows.
    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Sets the window's title.
    pub fn set_title(&mut self, title: impl Into<String>) {
        self.requests.title = Some(title.into());
    }

    /// Asks for a window of this logical size. If it is granted, [`Event::Resized`] follows.
    pub fn request_size(&mut self, size: UVec2) {
        self.requests.resize = Some(size);
    }

    /// Makes the window fill the screen, or go back.
    pub fn toggle_full_screen(&mut self) {
        self.requests.toggle_full_screen = !self.requests.toggle_full_screen;
    }

    /// Saves the window's next frame as a PNG in the current folder, under a name not yet used.
    pub fn save_screenshot(&mut self) {
        self.requests.screenshot = true;
    }

    /// Starts or ends a film of the window, without the HUD. It is saved as screenshots are: as an
    /// MP4, or as a GIF if there is no ffmpeg.
    pub fn set_recording(&mut self, recording: bool) {
        self.requests.recording = recording;
    }

    /// Whether the window is being filmed.
    pub fn is_recording(&self) -> bool {
        self.requests.recording
    }

    /// Closes the window.
    pub fn quit(&mut self) {
        self.requests.quit = true;
    }

    /// Whether a late frame would be noticed.
    pub(super) fn is_watched(&self) -> bool {
        self.live && !self.hidden
    }

    /// Whether frames show moments between ticks.
    pub(super) fn blends_ticks(&self) -> bool {
        if self.live { !self.hidden } else { self.progress < 1.0 }
    }

    /// Gives the app an event.
    pub(super) fn deliver(&mut self, app: &mut dyn App, event: Event) {
        if event == Event::Focus(false) {
            // Only some systems send releases to a window that has lost the keyboard.
            for release in self.input.releases() {
                self.deliver(app, release);
            }
        }
        if !self.is_for_widgets(event) {
            self.input.follow(event);
        }
        app.input(event, self);
    }

    /// Starts the requests for redraws afresh. A notice needs a frame to take it away.
    pub(super) fn begin_frame(&mut self) {
        self.notice.take_if(|notice| notice.until <= Instant::now());
        self.requests.redraw_at = self.notice.as_ref().map(|notice| notice.until);
    }
}
