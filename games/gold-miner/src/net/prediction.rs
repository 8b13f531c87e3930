//! A client's own copy of the match, which moves at an even pace however the frames arrive.

use std::collections::VecDeque;
use std::time::Instant;

use super::message::Frame;
use super::timeline::EventLog;
use crate::rules::{Event, Game, Input, MAX_PLAYERS, Press, TICKS_PER_SECOND, VALUES};

/// The game stands still when it is this far past the newest frame, and jumps when it is this far
/// behind.
const MAX_GUESSED_TICKS: u32 = 60;
/// The clock follows the least delayed among this many of the latest frames.
const CLOCK_FRAMES: usize = 30;
/// The share by which the clock may run fast or slow to follow them.
const CLOCK_SLEW: f64 = 0.1;

pub(super) struct Prediction {
    seat: usize,
    game: Game,
    /// The game with [`Prediction::errors`] added to its hooks.
    shown: Game,
    errors: [HookError; MAX_PLAYERS],
    /// Frames that the game has not reached yet, oldest first.
    frames: VecDeque<Frame>,
    newest_tick: u32,
    /// Presses for the next tick.
    presses: Vec<Press>,
    presses_sent: u32,
    clock: Clock,
    log: EventLog,
}

/// How far a hook is drawn from where it is. Rivals' presses come late, and their hooks glide over.
#[derive(Clone, Copy, Default)]
struct HookError {
    angle: f32,
    length: f32,
}

impl HookError {
    /// The share that goes in each tick, up to [`Self::FASTEST`].
    const EASING: f32 = 0.2;
    /// A little more than a hook's own speeds.
    const FASTEST: Self = Self { angle: 2.5, length: 16.0 };

    fn shrink(&mut self) {
        let step = |error: f32, fastest: f32| (error * Self::EASING).clamp(-fastest, fastest);
        self.angle -= step(self.angle, Self::FASTEST.angle);
        self.length -= step(self.length, Self::FASTEST.length);
    }
}

impl Prediction {
    pub fn new(seat: usize, frame: Frame, arrived: Instant) -> Self {
        let mut prediction = Self {
            seat,
            game: frame.game.clone(),
            shown: frame.game.clone(),
            errors: Default::default(),
            frames: VecDeque::new(),
            newest_tick: 0,
            presses: Vec::new(),
            presses_sent: 0,
            clock: Clock::new(frame.game.ticks, arrived),
            log: EventLog::default(),
        };
        prediction.receive(frame, arrived);
        prediction
    }

    pub fn shown(&self) -> &Game {
        &self.shown
    }

    /// Takes a press that would do something, and gives the tick to send it with.
    pub fn press(&mut self, input: Input) -> Option<u32> {
        let press = Press { seat: self.seat, input };
        if !self.game.allows(press) || self.presses.contains(&press) {
            return None;
        }
        self.presses.push(press);
        self.presses_sent += 1;
        Some(self.game.ticks)
    }

    pub fn receive(&mut self, frame: Frame, arrived: Instant) {
        if frame.game.ticks < self.newest_tick {
            return;
        }
        self.newest_tick = frame.game.ticks;
        self.clock.observe(frame.game.ticks, arrived);
        if frame.game.ticks.saturating_sub(self.game.ticks) > MAX_GUESSED_TICKS {
            self.game = frame.game.clone();
            self.log.take_fresh();
        }
        for &event in &frame.events {
            self.log.note(event);
        }
        if self.frames.len() == MAX_GUESSED_TICKS as usize {
            self.frames.pop_front();
        }
        self.frames.push_back(frame);
    }

    /// Moves the game on to `now`, and gives what has happened since the last call.
    pub fn advance(&mut self, now: Instant) -> Vec<Event> {
        let target =
            self.clock.tick_at(now).min(self.newest_tick.saturating_add(MAX_GUESSED_TICKS));
        while self.game.ticks < target && !self.game.is_over() {
            self.log.play(&mut self.game, &std::mem::take(&mut self.presses));
            self.errors.iter_mut().for_each(HookError::shrink);
        }
        let reached = self.frames.partition_point(|frame| frame.game.ticks <= self.game.ticks);
        let newest = self.frames.drain(..reached).next_back();
        // A frame from before the server heard of a press would take that press back.
        let is_informed = |frame: &Frame| {
            frame.presses_played[self.seat] == self.presses_sent || frame.game.is_over()
        };
        if let Some(frame) = newest.filter(is_informed) {
            self.correct(frame.game);
        }
        self.shown.clone_from(&self.game);
        for (miner, error) in self.shown.miners.iter_mut().zip(self.errors) {
            miner.hook.angle += error.angle;
            miner.hook.length = (miner.hook.length + error.length).max(VALUES.hook.rest_length);
            miner.hook.carry_catch();
        }
        self.log.take_fresh().into_iter().map(|timed| timed.event).collect()
    }

    /// Shows the server's last word, with nothing guessed.
    pub fn settle(&mut self) {
        if let Some(frame) = self.frames.pop_back() {
            (self.game, self.errors) = (frame.game, Default::default());
        }
        self.frames.clear();
    }

    fn correct(&mut self, mut truth: Game) {
        for _ in truth.ticks..self.game.ticks {
            self.log.play(&mut truth, &[]);
        }
        for ((guessed, real), error) in
            self.game.miners.iter().zip(&truth.miners).zip(&mut self.errors)
        {
            error.angle += guessed.hook.angle - real.hook.angle;
            error.length += guessed.hook.length - real.hook.length;
        }
        self.game = truth;
    }
}

/// The server's tick, as late as the quickest frames show it.
struct Clock {
    start: Instant,
    last_read: f64,
    /// The server's tick at `start`.
    offset: f64,
    /// What each of the latest frames says that the offset is.
    samples: VecDeque<f64>,
}

impl Clock {
    fn new(tick: u32, now: Instant) -> Self {
        Self { start: now, last_read: 0.0, offset: tick.into(), samples: VecDeque::new() }
    }

    fn ticks_since_start(&self, time: Instant) -> f64 {
        time.duration_since(self.start).as_secs_f64() * f64::from(TICKS_PER_SECOND)
    }

    fn observe(&mut self, tick: u32, arrived: Instant) {
        if self.samples.len() == CLOCK_FRAMES {
            self.samples.pop_front();
        }
        self.samples.push_back(f64::from(tick) - self.ticks_since_start(arrived));
    }

    fn tick_at(&mut self, now: Instant) -> u32 {
        let ticks = self.ticks_since_start(now).max(self.last_read);
        let gap = self.samples.iter().copied().fold(f64::MIN, f64::max) - self.offset;
        let slew = (ticks - self.last_read) * CLOCK_SLEW;
        let is_far_off = gap.abs() > f64::from(MAX_GUESSED_TICKS / 4);
        self.offset += if is_far_off { gap } else { gap.clamp(-slew, slew) };
        self.last_read = ticks;
        (ticks + self.offset) as u32
    }
}
