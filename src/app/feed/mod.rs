//! What a ticker's frames send to the renderer, and what its ticks prepare for that.
//!
//! | Route | For | A tick | A frame |
//! | --- | --- | --- | --- |
//! | `Sieved` | Quick ticks, where the renderer sieves | Saves the earlier positions | Reads the state where it lies |
//! | `Staged` | Large crowds on a GPU | Writes staging memory in its own pass | Records the copies |
//! | `Copied` | All else | | Copies the state |
//!
//! On the last two the renderer holds all circles, and blends ticks from the positions that it was
//! sent before. A sieved picture holds for one view only, so a pause, and ticks that are known to be
//! slow, take another route. If the state is away for longer than foreseen, in a first slow tick or
//! a slow change, the picture stays as it is until the state is back.

use super::{Shell, Ticking};
use crate::render::staging::{StagedPositions, Staging};
use crate::render::{CircleRenderer, Moment, Update};
use glam::Vec2;
use rayon::prelude::*;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;
use web_time::Instant;

/// A circle that crosses this share of the view in one tick has jumped, and is not blended.
const JUMP: f32 = 0.25;
/// With this many ticks to a frame, blending the last two is work that nobody can see.
const TOO_MANY_TO_BLEND: u32 = 3;
/// Copying fewer circles than this costs too little to be worth avoiding.
const MANY: usize = 1 << 18;
/// A sieved picture may lag the camera by one tick, so by at most about this long.
const LONGEST_SIEVED_TICK: Duration = Duration::from_millis(100);
/// The route is taken up only below this, so that ticks near the limit do not switch it back and forth.
const LONGEST_TICK_TO_START_SIEVING: Duration = Duration::from_millis(50);

/// What a runner's renderer can take.
pub(super) struct Intake {
    device: wgpu::Device,
    sieves: bool,
    /// Whether the renderer paints on the CPU from its own copy, if it is given all circles.
    keeps_in_memory: bool,
}

impl Intake {
    pub fn of(renderer: &CircleRenderer, device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            sieves: renderer.sieves(),
            keeps_in_memory: renderer.keeps_in_memory(),
        }
    }
}

#[derive(Default, PartialEq)]
enum Route {
    Sieved,
    Staged,
    #[default]
    Copied,
}

/// What the renderer was last given.
#[derive(Clone, Copy)]
struct Sent {
    progress: f32,
    sieved: bool,
    /// Tells the renderer whether a sieved update is the one that it has painted.
    stamp: u64,
}

#[derive(Default)]
pub(super) struct Feed {
    /// The id of the shell that all below is for.
    shell: Option<u64>,
    route: Route,
    /// Counts all ticks.
    tick: u64,
    pub tick_time: Option<Duration>,
    /// Of the running ticks. It is the route's cost, and not theirs.
    remembering_time: Duration,
    /// Whether the running ticks are to be blended, if all of them are run.
    wants_glide: bool,
    /// Whether frames show the way to the latest tick, and not its end.
    glides: bool,
    /// The positions before the last tick, on the sieved route.
    earlier: Vec<Vec2>,
    pool: Staging,
    /// Whether the latest staged tick reported no positions. Many simulations never do.
    is_silent: bool,
    /// For the running ticks to fill.
    room: Option<StagedPositions>,
    staged: Option<StagedPositions>,
    /// `None` if the state has changed since.
    sent: Option<Sent>,
    /// Whether this shell's renderer has had any update.
    has_sent: bool,
}

impl Feed {
    fn attach(&mut self, shell: &Shell) {
        if self.shell != Some(shell.id) {
            *self = Self { shell: Some(shell.id), tick_time: self.tick_time, ..Self::default() };
        }
    }

    fn choose_route(&self, count: usize, shell: &Shell) -> Route {
        let Some(intake) = &shell.intake else { return Route::Copied };
        let longest = match self.route {
            Route::Sieved => LONGEST_SIEVED_TICK,
            _ => LONGEST_TICK_TO_START_SIEVING,
        };
        let is_quick = self.tick_time.is_some_and(|time| time <= longest);
        let is_at_rest = shell.paused && shell.is_watched();
        let copying_will_do = intake.keeps_in_memory && (count < MANY || is_at_rest);
        if intake.sieves && !copying_will_do && (is_quick || !shell.is_watched()) {
            Route::Sieved
        } else if !intake.keeps_in_memory && count >= MANY {
            Route::Staged
        } else {
            Route::Copied
        }
    }

    /// Decides what the coming ticks must prepare.
    pub fn plan_ticks(&mut self, ticks: u32, count: usize, shell: &Shell) {
        self.attach(shell);
        self.route = self.choose_route(count, shell);
        self.wants_glide = shell.blends_ticks() && ticks < TOO_MANY_TO_BLEND;
        if self.route != Route::Sieved {
            self.earlier = Vec::new();
        }
        // Taken on the frame's thread: on GL, another that needs the device during a long frame panics.
        self.room = match &shell.intake {
            Some(intake) if self.route == Route::Staged && !self.is_silent => {
                StagedPositions::new(&intake.device, &self.pool, count)
            }
            _ => {
                self.pool.trim(0);
                None
            }
        };
    }

    /// Runs a tick that no frame will show.
    pub fn pass_tick(&mut self, state: &mut impl Ticking) {
        self.tick += 1;
        self.glides = false;
        state.tick();
    }

    /// Runs the tick that the next frame will show.
    pub fn shown_tick(&mut self, state: &mut impl Ticking) {
        self.tick += 1;
        self.glides = self.wants_glide;
        match &self.route {
            Route::Sieved if self.glides => {
                let started = Instant::now();
                self.remember_positions(state);
                self.remembering_time = started.elapsed();
                state.tick();
            }
            Route::Staged => {
                let (room, is_silent) = (self.room.take(), AtomicBool::new(true));
                state.tick_and_report(&|first, x, y| {
                    is_silent.store(false, Ordering::Relaxed);
                    room.iter().for_each(|room| room.write(first, x, y));
                });
                (self.staged, self.is_silent) = (room, is_silent.into_inner());
            }
            Route::Sieved | Route::Copied => state.tick(),
        }
    }

    /// Notes that `ticks` ticks have taken this long.
    pub fn time_ticks(&mut self, ticks: u32, time: Duration) {
        let own_time = time.saturating_sub(std::mem::take(&mut self.remembering_time));
        self.tick_time = own_time.checked_div(ticks).or(self.tick_time);
    }

    fn remember_positions(&mut self, state: &impl Ticking) {
        const BATCH: usize = 1 << 16;
        let circles = state.circles();
        self.earlier.resize(circles.len(), Vec2::ZERO);
        let batches = self.earlier.par_chunks_mut(BATCH).enumerate();
        batches.for_each(|(nth, out)| circles.read_positions(nth * BATCH, out));
    }

    /// Notes that the state may change.
    pub fn outdate(&mut self) {
        (self.sent, self.staged) = (None, None);
    }

    /// Shows the circles where they are until the next tick.
    pub fn snap(&mut self) {
        self.glides = false;
    }

    pub fn update<'a>(&'a mut self, state: &'a mut impl Ticking, shell: &Shell) -> Update<'a> {
        static STAMPS: AtomicU64 = AtomicU64::new(0);
        self.attach(shell);
        let sieved = self.choose_route(state.circles().len(), shell) == Route::Sieved;
        let progress = if self.glides { shell.progress() } else { 1.0 };
        let restyled = self.sent.is_none() && state.restyle();
        let before = self.sent.filter(|sent| sent.sieved == sieved);
        let repeated = before.filter(|sent| sent.progress == progress);
        let stamp =
            repeated.map_or_else(|| STAMPS.fetch_add(1, Ordering::Relaxed), |sent| sent.stamp);
        self.sent = Some(Sent { progress, sieved, stamp });
        let is_first = !std::mem::replace(&mut self.has_sent, true);

        let view = shell.view();
        let longest_step = JUMP * view.size().min_element() / view.camera.zoom as f32;
        let mut circles = state.circles();
        if sieved {
            // Only the renderer knows whether the view or the style has changed.
            return Update::InView(
                circles.blended(&self.earlier, progress, longest_step).stamped(stamp),
            );
        }
        if shell.blends_ticks() {
            circles = circles.at(Moment { tick: self.tick, progress, longest_step });
        }
        circles = circles.with_staged(self.staged.as_ref());
        match before {
            Some(_) if repeated.is_some() => Update::Unchanged,
            Some(_) => Update::Progressed(progress),
            None if restyled || is_first => Update::Replaced(circles),
            None => Update::Moved(circles),
        }
    }
}

#[cfg(test)]
mod tests;
