//! Ticks that run beside frames.
//!
//! The state travels to a worker thread for its ticks and comes home to be edited and uploaded, so
//! it is never copied or locked. While a slow tick keeps it away, frames redraw what the GPU
//! already holds, and input, camera and HUD stay alive.

use super::feed::Feed;
use super::{Shell, Worker};
use crate::Report;
use crate::render::{Circles, Update};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use web_time::Instant;

/// The first frame after work was started waits this long for it. Later frames do not wait.
const PATIENCE: Duration = Duration::from_millis(12);
/// A tick that takes longer than this is not ready for the next frame, however patient.
const SLOW_TICK: Duration = Duration::from_millis(100);

/// A simulation that a [`Ticker`] can run.
pub trait Ticking: Send + 'static {
    /// Advances by one tick.
    fn tick(&mut self);

    /// Advances by one tick, and may report each circle's new position, once, while it is still in
    /// the cache. If all are reported, the frame need not read them again.
    fn tick_and_report(&mut self, _report: Report) {
        self.tick();
    }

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
    feed: Feed,
}

/// Runs a simulation's ticks on another thread, and works out what each frame must upload.
pub struct Ticker<T> {
    home: Option<Box<Traveller<T>>>,
    worker: Worker<Box<Traveller<T>>>,
    /// How long the next `collect` in a window may wait.
    patience: Duration,
    /// Tells the worker to drop the ticks that it has not begun.
    hurry: Arc<AtomicBool>,
}

impl<T: Ticking> Traveller<T> {
    fn run_ticks(&mut self, ticks: u32, hurry: &AtomicBool) {
        let (started, mut done) = (Instant::now(), 0);
        while done < ticks {
            done += 1;
            if done == ticks {
                self.feed.shown_tick(&mut self.state);
            } else {
                self.feed.pass_tick(&mut self.state);
            }
            if hurry.load(Ordering::Relaxed) {
                break;
            }
        }
        self.feed.time_ticks(done, started.elapsed());
    }
}

impl<T: Ticking> Ticker<T> {
    /// Starts the worker thread. Where there are no threads, ticks run within [`start`](Self::start).
    pub fn new(state: T) -> Self {
        let traveller = Traveller { state, feed: Feed::default() };
        Self {
            home: Some(Box::new(traveller)),
            worker: Worker::new(),
            patience: Duration::ZERO,
            hurry: Arc::new(AtomicBool::new(false)),
        }
    }

    /// Starts `ticks` ticks. In a window they are dropped if earlier ones are still running.
    pub fn start(&mut self, ticks: u32, shell: &mut Shell) {
        if !shell.is_watched() {
            self.collect(shell);
        }
        let Some(home) = &mut self.home else { return };
        let is_slow = home.feed.tick_time.is_some_and(|time| time > SLOW_TICK);
        let patience = if is_slow { Duration::ZERO } else { PATIENCE };
        home.feed.plan_ticks(ticks, home.state.circles().len(), shell);
        let hurry = Arc::clone(&self.hurry);
        self.send(patience, move |traveller| traveller.run_ticks(ticks, &hurry));
    }

    /// Starts a change that may be slow, in place of ticks. It is dropped unless the state is home.
    pub fn start_change(&mut self, change: impl FnOnce(&mut T) + Send + 'static) {
        self.send(PATIENCE, |traveller| change(&mut traveller.state));
    }

    fn send(&mut self, patience: Duration, work: impl FnOnce(&mut Traveller<T>) + Send + 'static) {
        let Some(mut traveller) = self.home.take() else { return };
        self.hurry.store(false, Ordering::Relaxed);
        self.patience = patience;
        traveller.feed.outdate();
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
        shell.record_step(home.feed.tick_time.unwrap_or_default());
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
        let home = self.home.as_mut()?;
        home.feed.outdate();
        Some(&mut home.state)
    }

    /// Shows the circles where they are, not on their way there, until the next tick.
    pub fn snap(&mut self) {
        if let Some(home) = &mut self.home {
            home.feed.snap();
        }
    }

    /// What this frame must upload.
    pub fn update(&mut self, shell: &Shell) -> Update<'_> {
        let Some(home) = &mut self.home else { return Update::Unchanged };
        home.feed.update(&mut home.state, shell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Circle;
    use crate::app::Language;
    use std::sync::mpsc::{Receiver, channel};

    /// Each tick lasts until it is let through.
    struct Gated {
        gate: Receiver<()>,
        ticks: u32,
    }

    impl Ticking for Gated {
        fn tick(&mut self) {
            self.gate.recv().unwrap();
            self.ticks += 1;
        }

        fn circles(&self) -> Circles<'_> {
            <&[Circle]>::default().into()
        }
    }

    fn window_shell() -> Shell {
        Shell::new(glam::UVec2::ONE, 1.0, Language::English, true)
    }

    #[test]
    fn only_the_first_frame_waits_for_a_slow_tick_and_the_rest_of_its_batch_is_dropped() {
        let ((let_through, gate), mut shell) = (channel(), window_shell());
        let mut ticker = Ticker::new(Gated { gate, ticks: 0 });
        ticker.start(4, &mut shell);
        for _frame in 0..3 {
            assert!(ticker.collect(&mut shell).is_none());
            ticker.start(1, &mut shell);
            assert_eq!(ticker.patience, Duration::ZERO);
        }
        let_through.send(()).unwrap();
        assert_eq!(ticker.wait().unwrap().ticks, 1);
    }

    #[test]
    fn without_a_thread_the_state_is_home_for_every_frame() {
        let ((let_through, gate), mut shell) = (channel(), window_shell());
        let mut ticker =
            Ticker { worker: Worker::without_thread(), ..Ticker::new(Gated { gate, ticks: 0 }) };
        (0..3).for_each(|_| let_through.send(()).unwrap());
        ticker.start(3, &mut shell);
        assert_eq!(ticker.collect(&mut shell).unwrap().ticks, 3);
    }
}
