//! Ticks that run beside frames.
//!
//! The state travels to a worker thread for its ticks and comes home to be edited and uploaded, so
//! it is never copied or locked. While a slow tick keeps it away, frames redraw what the GPU
//! already holds, and input, camera and HUD stay alive.

use super::{Shell, Worker};
use crate::render::{Circles, Update};
use glam::Vec2;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use web_time::Instant;

/// The first frame after work was started waits this long for it. Later frames do not wait.
const PATIENCE: Duration = Duration::from_millis(12);
/// A tick that takes longer than this is not ready for the next frame, however patient.
const SLOW_TICK: Duration = Duration::from_millis(100);
/// A circle that crosses this share of the view in one tick has jumped, and is not blended.
const JUMP: f32 = 0.25;
/// With this many ticks to a frame, blending the last two is work that nobody can see.
const TOO_MANY_TO_BLEND: u32 = 3;

/// A simulation that a [`Ticker`] can run.
pub trait Ticking: Send + 'static {
    /// Advances by one tick.
    fn tick(&mut self);

    /// The circles as they are now.
    fn circles(&self) -> Circles<'_>;

    /// Runs before each upload. Returns whether anything but positions changed since the last one.
    fn restyle(&mut self) -> bool {
        true
    }
}

/// All that travels between the frame's thread and the worker.
struct Traveller<T> {
    state: T,
    /// The positions before the last tick, or nothing if the picture must snap.
    earlier: Vec<Vec2>,
    tick_time: Duration,
}

/// Runs a simulation's ticks on another thread, and works out what each frame must upload.
pub struct Ticker<T> {
    home: Option<Box<Traveller<T>>>,
    worker: Worker<Box<Traveller<T>>>,
    /// How long the next `collect` in a window may wait.
    patience: Duration,
    /// Tells the worker to drop the ticks that it has not begun.
    hurry: Arc<AtomicBool>,
    /// The progress at which the GPU's copy was made, or `None` if the state has changed since.
    uploaded: Option<f32>,
    /// The shell whose GPU has that copy.
    uploaded_to: Option<u64>,
}

impl<T: Ticking> Traveller<T> {
    fn run_ticks(&mut self, ticks: u32, blend: bool, hurry: &AtomicBool) {
        let (started, mut done, mut remembered) = (Instant::now(), 0, false);
        while done < ticks {
            done += 1;
            if blend && done == ticks {
                self.remember_positions();
                remembered = true;
            }
            self.state.tick();
            if hurry.load(Ordering::Relaxed) {
                break;
            }
        }
        if !remembered {
            self.earlier.clear();
        }
        self.tick_time = started.elapsed() / done.max(1);
    }

    fn remember_positions(&mut self) {
        const BATCH: usize = 1 << 16;
        let circles = self.state.circles();
        self.earlier.resize(circles.len(), Vec2::ZERO);
        let batches = self.earlier.par_chunks_mut(BATCH).enumerate();
        batches.for_each(|(nth, out)| circles.read_positions(nth * BATCH, out));
    }
}

impl<T: Ticking> Ticker<T> {
    /// Starts the worker thread. Where there are no threads, ticks run within [`start`](Self::start).
    pub fn new(state: T) -> Self {
        let traveller = Traveller { state, earlier: Vec::new(), tick_time: Duration::ZERO };
        Self {
            home: Some(Box::new(traveller)),
            worker: Worker::new(),
            patience: Duration::ZERO,
            hurry: Arc::new(AtomicBool::new(false)),
            uploaded: None,
            uploaded_to: None,
        }
    }

    /// Starts `ticks` ticks. In a window they are dropped if earlier ones are still running.
    pub fn start(&mut self, ticks: u32, shell: &mut Shell) {
        if !shell.is_watched() {
            self.collect(shell);
        }
        let Some(home) = &self.home else { return };
        let patience = if home.tick_time > SLOW_TICK { Duration::ZERO } else { PATIENCE };
        let blend = shell.is_watched() && ticks < TOO_MANY_TO_BLEND;
        let hurry = Arc::clone(&self.hurry);
        self.send(patience, move |traveller| traveller.run_ticks(ticks, blend, &hurry));
    }

    /// Starts a change that may be slow, in place of ticks. It is dropped unless the state is home.
    pub fn start_change(&mut self, change: impl FnOnce(&mut T) + Send + 'static) {
        self.send(PATIENCE, |traveller| change(&mut traveller.state));
    }

    fn send(&mut self, patience: Duration, work: impl FnOnce(&mut Traveller<T>) + Send + 'static) {
        let Some(mut traveller) = self.home.take() else { return };
        self.hurry.store(false, Ordering::Relaxed);
        self.patience = patience;
        self.uploaded = None;
        self.worker.start(move || {
            work(&mut traveller);
            traveller
        });
    }

    /// Returns the state if it is home. A window waits for running work only once, and briefly.
    /// Where nobody watches, this waits for as long as it takes.
    ///
    /// # Panics
    /// If a tick panicked.
    pub fn collect(&mut self, shell: &mut Shell) -> Option<&T> {
        let patience = std::mem::take(&mut self.patience);
        self.receive(if shell.is_watched() { patience } else { Duration::MAX });
        let Some(home) = &self.home else {
            self.hurry.store(true, Ordering::Relaxed);
            return None;
        };
        shell.record_step(home.tick_time);
        Some(&home.state)
    }

    /// Waits for the running work, however long it takes, and returns the state for changing.
    ///
    /// # Panics
    /// If a tick panicked.
    pub fn wait(&mut self) -> Option<&mut T> {
        self.receive(Duration::MAX);
        self.edit()
    }

    /// Waits for the running work, however long it takes, and gives the state up.
    pub fn finish(mut self) -> Option<T> {
        self.receive(Duration::MAX);
        self.home.map(|home| home.state)
    }

    fn receive(&mut self, patience: Duration) {
        if self.home.is_none() {
            self.home = self.worker.collect(patience);
        }
    }

    /// The state, if it is home.
    pub fn state(&self) -> Option<&T> {
        self.home.as_ref().map(|home| &home.state)
    }

    /// The state for changing, if it is home.
    pub fn edit(&mut self) -> Option<&mut T> {
        self.uploaded = None;
        self.home.as_mut().map(|home| &mut home.state)
    }

    /// Shows the circles where they are, not on their way there, until the next tick.
    pub fn snap(&mut self) {
        if let Some(home) = self.home.as_mut().filter(|home| !home.earlier.is_empty()) {
            home.earlier.clear();
            self.uploaded = None;
        }
    }

    /// What this frame must upload.
    pub fn update(&mut self, shell: &Shell) -> Update<'_> {
        let Some(home) = &mut self.home else { return Update::Unchanged };
        let progress = if home.earlier.is_empty() { 1.0 } else { shell.progress() };
        let is_new_gpu = self.uploaded_to != Some(shell.id);
        if self.uploaded == Some(progress) && !is_new_gpu {
            return Update::Unchanged;
        }
        let state_changed = self.uploaded.is_none();
        let restyled = state_changed && home.state.restyle();
        (self.uploaded, self.uploaded_to) = (Some(progress), Some(shell.id));

        let view = shell.view();
        let longest_step = JUMP * view.size().min_element() / view.camera.zoom as f32;
        let circles = home.state.circles().blended(&home.earlier, progress, longest_step);
        if restyled || is_new_gpu { Update::Replaced(circles) } else { Update::Moved(circles) }
    }
}
