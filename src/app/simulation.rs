//! A ready-made app around a function that updates circles.

use super::{App, Button, Canvas, Event, Home, Key, Language, Options, Shell, Ticker, Ticking};
use crate::render::{Circles, Style};
use crate::{Circle, Color};
use glam::{UVec2, Vec2};

/// What the update function is told on each tick.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The length of a tick in seconds. It never varies.
    pub dt: f32,
    /// The simulated seconds before this tick.
    pub time: f64,
    /// The world's size: the window's in logical pixels, unless [`Simulation::world`] was given.
    pub size: Vec2,
    /// The pointer in world units, if it is over the window.
    pub pointer: Option<Vec2>,
    /// The keys that are down.
    pub keys: Vec<Key>,
    /// The keys that went down since the last tick.
    pub pressed: Vec<Key>,
    /// The mouse buttons that are down.
    pub buttons: Vec<Button>,
    /// The mouse buttons that went down since the last tick.
    pub clicked: Vec<Button>,
}

type UpdateFn = Box<dyn FnMut(&mut Vec<Circle>, &Step) + Send>;

struct Model {
    circles: Vec<Circle>,
    update: UpdateFn,
    step: Step,
}

impl Ticking for Model {
    fn tick(&mut self) {
        (self.update)(&mut self.circles, &self.step);
        self.step.time += f64::from(self.step.dt);
        self.step.pressed.clear();
        self.step.clicked.clear();
    }

    fn circles(&self) -> Circles<'_> {
        (&self.circles).into()
    }
}

/// Your circles and a function that updates them, with camera, pause, HUD and screenshots.
///
/// The function runs at a fixed rate on its own thread, so a slow one never blocks the window.
/// It may add, remove and change circles freely.
pub struct Simulation {
    /// The shell's settings.
    pub options: Options,
    ticker: Ticker<Model>,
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
        Self {
            options: Options { title: "Ballstorm".into(), ..Options::default() },
            count: circles.len(),
            ticker: Ticker::new(Model { circles, update: Box::new(update), step: Step::default() }),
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

    /// Sets the HUD's first language.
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
    #[cfg(feature = "window")]
    pub fn run(mut self) -> Result<(), super::WindowError> {
        let options = std::mem::take(&mut self.options);
        super::run_window(&mut self, &options)
    }
}

impl App for Simulation {
    fn tick(&mut self, ticks: u32, shell: &mut Shell) {
        shell.set_home(self.home);
        if !shell.is_live() {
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
            (self.count, self.time) = (model.circles.len(), model.step.time);
        }
        canvas.shell.set_home(self.home);
        canvas.background(self.background);
        let update = self.ticker.update(canvas.shell);
        canvas.circles(&self.style, update);
        let (count, time) = canvas.shell.language.pick(("球数", "时间"), ("Balls", "Time"));
        canvas.status(format_args!("{count} {}    {time} {:.1} s", self.count, self.time));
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
