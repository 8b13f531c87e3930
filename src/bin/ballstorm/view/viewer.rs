//! The viewer as an app of the shell: its keys, its layout and what it draws.

use super::player::Player;
use super::{ViewOptions, legend, timeline, tooltip, wording};
use crate::failure::wrong_call;
use crate::flags::with_flags;
use ballstorm::app::{App, Button, Canvas, Event, Headless, HelpLine, Home, Key, Shell};
use ballstorm::formats::{Frame, ReadError, Trajectory};
use ballstorm::render::{Camera, Circles, Style, Update, View, pick};
use ballstorm::{Color, DVec2, Picture, Vec2};
use std::time::Duration;

/// A window waits this long for a frame, and then draws the one that it has.
const PATIENCE: Duration = Duration::from_millis(12);
/// The status panel and the row of hints under it.
const HUD_HEIGHT: f32 = 88.0;
/// Of the picture's shorter side.
const MARGIN: f32 = 0.03;
/// This many pixels from its origin, an `f32` position is about to be off by a visible amount.
const FAR_PIXELS: f64 = 200_000.0;
/// Above this rate, playing skips frames.
const MOST_FRAMES_SHOWN: f64 = 60.0;

pub struct Viewer {
    player: Player,
    style: Style,
    min_radius: Option<f32>,
    most_balls: usize,
    background: Color,
    /// Frames a second.
    rate: f64,
    /// Whether to start paused. `None` once started.
    start_paused: Option<bool>,
    scrubbing: bool,
    /// Why the wanted frame cannot be shown.
    failure: Option<ReadError>,
}

fn circles(frame: &Frame) -> Circles<'_> {
    Circles::from(&frame.circles).with_origin(frame.origin)
}

impl Viewer {
    pub fn new(data: Trajectory, options: &ViewOptions) -> anyhow::Result<Self> {
        let (frames, asked) = (data.frame_count(), options.frame.unwrap_or(0));
        let first = usize::try_from(if asked < 0 { asked + frames as i64 } else { asked });
        let first = first.ok().filter(|&first| first < frames).ok_or_else(|| {
            let last = frames - 1;
            wrong_call(format!("there is no --frame {asked}: the frames are 0 to {last}"))
        })?;
        Ok(Self {
            style: if options.glow { Style::CLASSIC } else { Style::FLAT },
            min_radius: options.min_radius,
            most_balls: (0..frames).map(|frame| data.ball_count(frame)).max().unwrap_or(0),
            background: options.background,
            // A short trajectory takes about five seconds.
            rate: options.film.fps.unwrap_or((frames / 5).clamp(2, 30) as f64),
            start_paused: Some(options.frame.is_some() && frames > 1),
            scrubbing: false,
            failure: None,
            player: Player::new(data, first),
        })
    }

    pub fn data(&self) -> &Trajectory {
        &self.player.data
    }

    /// The frame that is shown, or about to be.
    pub fn frame(&self) -> usize {
        self.player.wanted.frame
    }

    /// Draws `frame`, and reads `next` meanwhile.
    pub fn picture(
        &mut self,
        headless: &mut Headless,
        frame: usize,
        next: Option<usize>,
    ) -> anyhow::Result<Picture> {
        self.go_to(frame);
        headless.draw(self)?;
        if let Some(failure) = self.failure.take() {
            return Err(failure.into());
        }
        self.player.fetch_ahead(next.unwrap_or(frame));
        Ok(headless.read()?)
    }

    /// Acts once, when the window first reports its size.
    fn greet(&mut self, shell: &mut Shell) {
        if let Some(paused) = self.start_paused.take() {
            shell.paused = paused;
            if let Some(remark) = self.data().notes().first() {
                shell.notify(wording::note(shell.language, remark));
            }
        }
    }

    fn go_to(&mut self, frame: usize) {
        self.player.wanted.frame = frame.min(self.data().frame_count() - 1);
        self.failure = None;
    }

    fn step_by(&mut self, frames: isize, shell: &mut Shell) {
        shell.paused = true;
        self.go_to(self.frame().saturating_add_signed(frames));
    }

    fn stride(&self) -> usize {
        (self.rate / MOST_FRAMES_SHOWN).ceil() as usize
    }

    fn next_frame(&self) -> usize {
        Some(self.frame() + self.stride()).filter(|&it| it < self.data().frame_count()).unwrap_or(0)
    }

    fn change_rate(&mut self, factor: f64, shell: &mut Shell) {
        self.rate = (self.rate * factor).clamp(0.25, 4000.0);
        shell.notify(wording::rate(shell.language, self.rate));
    }

    fn press(&mut self, key: Key, shell: &mut Shell) -> bool {
        let frames = self.data().frame_count() as isize;
        let step = if shell.input().modifiers.shift { 10 } else { 1 };
        match key {
            Key::Right | Key::Char('.') => self.step_by(step, shell),
            Key::Left | Key::Char(',') => self.step_by(-step, shell),
            Key::PageDown => self.step_by((frames / 10).max(1), shell),
            Key::PageUp => self.step_by(-(frames / 10).max(1), shell),
            Key::End | Key::Char('e') => self.step_by(frames, shell),
            Key::Char('r') if !shell.input().modifiers.ctrl => self.go_to(0),
            Key::Up => self.change_rate(2.0, shell),
            Key::Down => self.change_rate(0.5, shell),
            _ => return false,
        }
        true
    }

    /// Fits the data into the box `min..max` of the picture.
    fn home(&self, view: &View, min: Vec2, max: Vec2) -> Home {
        let size = view.size();
        let (min, max) = (min.min(size / 4.0), max.max(size / 2.0));
        let half = self.data().world_size() / 2.0;
        let camera = Camera::fit(-half, half, max - min - 2.0 * MARGIN * size.min_element());
        let center = (size / 2.0 - min.midpoint(max)).as_dvec2() / camera.zoom;
        Home::Fixed(Camera { center, ..camera })
    }

    /// Tiny balls are enlarged until they show, but not until they fill the picture.
    fn style(&self, view: &View) -> Style {
        let area_each = 0.25 * view.size().element_product() / self.most_balls as f32;
        let fitting = (area_each / std::f32::consts::PI).sqrt().clamp(0.25, 1.0);
        Style { min_radius: self.min_radius.unwrap_or(fitting), ..self.style }
    }

    /// Returns whether another frame is now on show.
    fn catch_up(&mut self, shell: &mut Shell) -> bool {
        let (camera, origin) = (shell.view().camera, &mut self.player.wanted.origin);
        if camera.center.distance(*origin) * camera.zoom > FAR_PIXELS {
            *origin = camera.center;
        }
        if self.failure.is_some() {
            return false;
        }
        let patience = if shell.is_live() { PATIENCE } else { Duration::MAX };
        self.player.catch_up(patience).unwrap_or_else(|failure| {
            shell.paused = true;
            shell.notify(with_flags(&failure));
            self.failure = Some(failure);
            true
        })
    }

    fn draw_hud(&self, canvas: &mut Canvas, style: &Style, free: Vec2) {
        let Some((number, frame)) = &self.player.shown else { return };
        let (data, view, language) = (self.data(), canvas.view(), canvas.shell.language);
        canvas.status(wording::status(language, data, *number));
        if data.frame_count() > 1 {
            timeline::draw(canvas, self.frame(), data.frame_count());
        }
        let input = canvas.shell.input();
        let Some(pointer) = input.pointer.filter(|_| input.buttons.is_empty()) else { return };
        let Some(ball) = pick(circles(frame), &view, style, pointer) else { return };
        let circle = frame.circles[ball];
        let center = view.to_screen(frame.origin + DVec2::from(circle.position));
        let radius = (circle.radius * view.camera.zoom as f32).max(style.min_radius);
        if let Ok(values) = data.values(frame, ball) {
            tooltip::mark(canvas, center, radius);
            tooltip::draw(canvas, pointer, &values, Vec2::Y * HUD_HEIGHT, free);
        }
    }
}

impl App for Viewer {
    /// However many ticks are due, a slow machine plays slower and skips nothing.
    fn tick(&mut self, _ticks: u32, _shell: &mut Shell) {
        if !self.scrubbing && (!self.player.is_behind() || self.failure.is_some()) {
            self.go_to(self.next_frame());
        }
    }

    fn tick_rate(&self) -> f32 {
        if self.data().frame_count() == 1 { 0.0 } else { (self.rate / self.stride() as f64) as f32 }
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        canvas.background(self.background);
        let (view, hud) = (canvas.view(), canvas.shell.hud);
        let top = if hud { HUD_HEIGHT } else { 0.0 };
        let has_timeline = hud && self.data().frame_count() > 1;
        let mut free = view.size() - Vec2::Y * if has_timeline { timeline::HEIGHT } else { 0.0 };
        let layout = self.data().legend().map(|it| legend::lay_out(canvas, it, top..free.y));
        if let Some(layout) = &layout {
            free.x = layout.corner.x;
        }
        canvas.shell.set_home(self.home(&view, Vec2::Y * top, free));

        let changed = self.catch_up(canvas.shell);
        let style = self.style(&view);
        if let Some((_, frame)) = &self.player.shown {
            let update = if changed { Update::Replaced(circles(frame)) } else { Update::Unchanged };
            canvas.circles(&style, update);
        }
        if let Some((legend, layout)) = self.data().legend().zip(layout) {
            legend::draw(canvas, legend, layout);
        }
        canvas.hud(|canvas| self.draw_hud(canvas, &style, free));
        if canvas.shell.is_live() && !canvas.shell.paused && !self.scrubbing {
            self.player.fetch_ahead(self.next_frame());
        }
    }

    fn input(&mut self, event: Event, shell: &mut Shell) -> bool {
        let (frames, size) = (self.data().frame_count(), shell.view().size());
        let pointer = shell.input().pointer;
        match event {
            Event::Resized(_) => self.greet(shell),
            Event::Key(Key::Space) if frames == 1 => return true,
            Event::Key(key) | Event::KeyRepeat(key) if frames > 1 => {
                return self.press(key, shell) || self.press(shell.unshifted(key), shell);
            }
            Event::Press(Button::Left) if frames > 1 => {
                self.scrubbing = pointer.is_some_and(|pointer| timeline::covers(size, pointer));
                shell.paused |= self.scrubbing;
            }
            Event::Release(Button::Left) => self.scrubbing = false,
            Event::Pointer(_) => {}
            _ => return false,
        }
        if let Some(pointer) = pointer.filter(|_| self.scrubbing) {
            self.go_to(timeline::frame_at(size, pointer, frames));
        }
        self.scrubbing
    }

    fn is_busy(&self) -> bool {
        self.player.is_behind() && self.failure.is_none()
    }

    fn help(&self) -> &[HelpLine] {
        wording::help(self.data().frame_count())
    }
}
