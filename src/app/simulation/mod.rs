//! A ready-made app around a function that updates circles.

mod extras;
#[cfg(feature = "widgets")]
mod sliders;
mod step;

pub use step::Step;

use super::{
    App, Button, Canvas, CircleSet, Event, Home, Key, Language, Options, Shell, Ticker, Ticking,
};
use crate::render::{Circles, Style};
use crate::{Circle, Color};
use extras::{Overlay, SharedExtras};
use glam::{UVec2, Vec2};

type UpdateFn = Box<dyn FnMut(&mut Vec<Circle>, &Step) + Send>;

struct Model {
    circles: Vec<Circle>,
    update: UpdateFn,
    step: Step,
}

impl Ticking for Model {
    fn tick(&mut self) {
        (self.update)(&mut self.circles, &self.step);
        self.step.extras.lock().end_tick();
        self.step.time += f64::from(self.step.dt);
        self.step.pressed.clear();
        self.step.clicked.clear();
    }

    fn circles(&self) -> Circles<'_> {
        (&self.circles).into()
    }
}

/// Your circles and a function that updates them, with camera, pause, HUD, screenshots and
/// recording.
///
/// The function runs at a fixed rate on its own thread, so a slow one never blocks the window.
/// It may add, remove and change circles freely. Its [`Step`] also gives it sliders, a status line
/// and an overlay.
pub struct Simulation {
    /// The shell's settings.
    pub options: Options,
    ticker: Ticker<Model>,
    set: CircleSet,
    extras: SharedExtras,
    overlay: Overlay,
    style: Style,
    background: Color,
    home: Home,
    tick_rate: f32,
    claimed: Vec<Key>,
    pressed: Vec<Key>,
    clicked: Vec<Button>,
    count: usize,
    time: f64,
}

impl Simulation {
    /// A simulation in the classic look, at 60 ticks a second, whose world is the window.
    pub fn new(
        circles: Vec<Circle>,
        update: impl FnMut(&mut Vec<Circle>, &Step) + Send + 'static,
    ) -> Self {
        let step = Step::default();
        Self {
            options: Options::default(),
            set: CircleSet::new(),
            extras: step.extras.clone(),
            overlay: Overlay::default(),
            count: circles.len(),
            ticker: Ticker::new(Model { circles, update: Box::new(update), step }),
            style: Style::default(),
            background: Color::NIGHT,
            home: Home::Pixels,
            tick_rate: 60.0,
            claimed: Vec::new(),
            pressed: Vec::new(),
            clicked: Vec::new(),
            time: 0.0,
        }
    }

    /// Sets the window's title.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.options.title = title.into();
        self
    }

    /// Sets the window's size in logical pixels.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.options.size = UVec2::new(width, height);
        self
    }

    /// Sets the HUD's first language, in place of the system's.
    pub fn language(mut self, language: Language) -> Self {
        self.options.language = language;
        self
    }

    /// Sets how circles look.
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Sets the background.
    pub fn background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Gives each circle a trail that fades out in this many simulated seconds.
    pub fn trails(mut self, seconds: f32) -> Self {
        self.set.trail_seconds = seconds;
        self
    }

    /// Fits the camera to a box in your own units, with y pointing up.
    pub fn world(self, min: Vec2, max: Vec2) -> Self {
        Self { home: Home::Fit { min: min.into(), max: max.into(), y_up: true }, ..self }
    }

    /// Sets the ticks a second, within 1..=1000.
    pub fn ticks_per_second(self, rate: u32) -> Self {
        Self { tick_rate: rate.clamp(1, 1000) as f32, ..self }
    }

    /// Keeps the shell from acting on these keys. The update function sees every key anyway.
    pub fn claim_keys(self, keys: impl IntoIterator<Item = Key>) -> Self {
        Self { claimed: keys.into_iter().collect(), ..self }
    }

    /// Opens the window, and returns when it is closed.
    #[cfg(feature = "runner")]
    pub fn run(mut self) -> Result<(), super::WindowError> {
        let options = std::mem::take(&mut self.options);
        super::Window::new(super::WithControls::new(self), options)?.run()
    }
}

impl App for Simulation {
    fn tick(&mut self, ticks: u32, shell: &mut Shell) {
        shell.set_home(self.home);
        if !shell.is_watched() {
            self.ticker.collect(shell);
        }
        if let Some(Model { step, .. }) = self.ticker.edit() {
            step.dt = 1.0 / self.tick_rate;
            step.size = match self.home {
                Home::Fit { min, max, .. } => (max - min).as_vec2(),
                _ => shell.view().size(),
            };
            step.pointer = shell.pointer_in_world().map(|pointer| pointer.as_vec2());
            step.keys.clone_from(&shell.input().keys);
            step.buttons.clone_from(&shell.input().buttons);
            step.pressed.append(&mut self.pressed);
            step.clicked.append(&mut self.clicked);
        }
        self.ticker.start(ticks, shell);
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        if let Some(model) = self.ticker.collect(canvas.shell) {
            self.count = model.circles.len();
            self.time = model.step.time;
            if let Some(overlay) = self.extras.lock().finished.take() {
                self.overlay = overlay;
            }
        }
        // Blended circles would lag behind the lines that join them.
        if !self.overlay.marks.is_empty() {
            self.ticker.snap();
        }
        canvas.shell.set_home(self.home);
        canvas.background(self.background);
        let update = self.ticker.update(canvas.shell);
        canvas.circle_set(&self.set, &self.style, update);
        self.overlay.draw(canvas);
        let (count, time) = canvas.shell.language.pick(("球数", "时间"), ("Balls", "Time"));
        match &self.overlay.status {
            Some(status) => canvas.status(status),
            None => {
                canvas.status(format_args!("{count} {}    {time} {:.1} s", self.count, self.time))
            }
        }
        #[cfg(feature = "widgets")]
        self.extras.lock().sliders.draw(canvas);
    }

    fn input(&mut self, event: Event, _: &mut Shell) -> bool {
        match event {
            Event::Key(key) => self.pressed.push(key),
            Event::Press(button) => self.clicked.push(button),
            _ => {}
        }
        match event {
            Event::Key(key) | Event::KeyRepeat(key) => self.claimed.contains(&key),
            other => matches!(other, Event::Press(_)),
        }
    }

    fn tick_rate(&self) -> f32 {
        self.tick_rate
    }

    fn is_busy(&self) -> bool {
        self.ticker.state().is_none()
    }
}
