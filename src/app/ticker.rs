//! Ticks that run beside frames.
//!
//! The state travels to a worker thread for its ticks and comes home to be edited and uploaded, so
//! it is never copied or locked. While a slow tick keeps it away, frames redraw what the GPU
//! already holds, and input, camera and HUD stay alive.

use super::Shell;
use crate::render::{Circles, Update};
use glam::Vec2;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// A frame waits this long for all its ticks, and then only for the one in progress.
const PATIENCE: Duration = Duration::from_millis(12);
const LAST_CALL: Duration = Duration::from_millis(50);
/// A circle that crosses this share of the view in one tick has jumped, and is not blended.
const JUMP: f32 = 0.25;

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

type Change<T> = Box<dyn FnOnce(&mut T) + Send>;

struct Load<T> {
    state: T,
    /// Takes the place of the ticks.
    change: Option<Change<T>>,
    /// The positions before the last tick, or nothing if the picture must snap.
    earlier: Vec<Vec2>,
    ticks: u32,
    smooth: bool,
    tick_time: Duration,
}

/// Runs a simulation's ticks on another thread, and works out what each frame must upload.
pub struct Ticker<T> {
    home: Option<Box<Load<T>>>,
    outbound: SyncSender<Box<Load<T>>>,
    inbound: Receiver<Box<Load<T>>>,
    hurry: Arc<AtomicBool>,
    worker: Option<JoinHandle<()>>,
    /// The progress at which the GPU's copy was made, or `None` if the state has changed since.
    uploaded: Option<f32>,
}

impl<T: Ticking> Load<T> {
    fn run(&mut self, hurry: &AtomicBool) {
        const BATCH: usize = 1 << 16;
        if let Some(change) = self.change.take() {
            return change(&mut self.state);
        }
        let (started, mut done, mut remembered) = (Instant::now(), 0, false);
        while done < self.ticks && (done == 0 || !hurry.load(Ordering::Relaxed)) {
            done += 1;
            if self.smooth && done == self.ticks {
                let circles = self.state.circles();
                self.earlier.resize(circles.len(), Vec2::ZERO);
                let batches = self.earlier.par_chunks_mut(BATCH).enumerate();
                batches.for_each(|(nth, out)| circles.read_positions(nth * BATCH, out));
                remembered = true;
            }
            self.state.tick();
        }
        if !remembered {
            self.earlier.clear();
        }
        self.tick_time = started.elapsed() / done.max(1);
    }
}

impl<T: Ticking> Ticker<T> {
    /// Starts the worker thread.
    pub fn new(state: T) -> Self {
        let (outbound, jobs) = sync_channel::<Box<Load<T>>>(1);
        let (results, inbound) = sync_channel(1);
        let hurry = Arc::new(AtomicBool::new(false));
        let hurried = Arc::clone(&hurry);
        let worker = std::thread::spawn(move || {
            for mut load in jobs {
                load.run(&hurried);
                if results.send(load).is_err() {
                    break;
                }
            }
        });
        let load = Load {
            state,
            change: None,
            earlier: Vec::new(),
            ticks: 0,
            smooth: false,
            tick_time: Duration::ZERO,
        };
        Self {
            home: Some(Box::new(load)),
            outbound,
            inbound,
            hurry,
            worker: Some(worker),
            uploaded: None,
        }
    }

    /// Starts `ticks` ticks. In a window they are dropped if earlier ones are still running.
    pub fn start(&mut self, ticks: u32, shell: &mut Shell) {
        if !shell.is_live() {
            self.collect(shell);
        }
        // With three ticks to a frame, blending the last two is work that nobody can see.
        let smooth = shell.is_live() && ticks < 3;
        self.send(|load| (load.ticks, load.smooth) = (ticks, smooth));
    }

    /// Starts a change that may be slow, in place of ticks. It is dropped unless the state is home.
    pub fn start_change(&mut self, change: impl FnOnce(&mut T) + Send + 'static) {
        self.send(|load| load.change = Some(Box::new(change)));
    }

    fn send(&mut self, instruct: impl FnOnce(&mut Load<T>)) {
        let Some(mut load) = self.home.take() else { return };
        instruct(&mut load);
        self.hurry.store(false, Ordering::Relaxed);
        self.uploaded = None;
        // If the worker has panicked, `receive` reports it.
        let _ = self.outbound.send(load);
    }

    /// Waits for the running work: briefly in a window, else for as long as it takes. Returns the
    /// state if it is home.
    ///
    /// # Panics
    /// If a tick panicked.
    pub fn collect(&mut self, shell: &mut Shell) -> Option<&T> {
        self.receive(if shell.is_live() { PATIENCE } else { Duration::MAX });
        let load = self.home.as_ref()?;
        shell.record_step(load.tick_time);
        Some(&load.state)
    }

    /// Waits for the running work, however long it takes, and gives the state up.
    pub fn finish(mut self) -> Option<T> {
        self.receive(Duration::MAX);
        self.home.map(|load| load.state)
    }

    fn receive(&mut self, patience: Duration) {
        if self.home.is_some() {
            return;
        }
        let arrival = self.inbound.recv_timeout(patience).or_else(|_| {
            self.hurry.store(true, Ordering::Relaxed);
            self.inbound.recv_timeout(LAST_CALL)
        });
        match arrival {
            Ok(load) => self.home = Some(load),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                if let Some(Err(panic)) = self.worker.take().map(JoinHandle::join) {
                    std::panic::resume_unwind(panic);
                }
            }
        }
    }

    /// The state, if it is home.
    pub fn state(&self) -> Option<&T> {
        self.home.as_ref().map(|load| &load.state)
    }

    /// The state for changing, if it is home.
    pub fn edit(&mut self) -> Option<&mut T> {
        self.uploaded = None;
        self.home.as_mut().map(|load| &mut load.state)
    }

    /// Shows the circles where they are, not on their way there, until the next tick.
    pub fn snap(&mut self) {
        if let Some(load) = &mut self.home {
            load.earlier.clear();
            self.uploaded = None;
        }
    }

    /// What this frame must upload.
    pub fn update(&mut self, shell: &Shell) -> Update<'_> {
        let Some(load) = &mut self.home else { return Update::Unchanged };
        let progress = if load.earlier.is_empty() { 1.0 } else { shell.progress() };
        let before = self.uploaded.replace(progress);
        if before == Some(progress) {
            return Update::Unchanged;
        }
        let restyled = before.is_none() && load.state.restyle();
        let view = shell.view();
        let longest_step = JUMP * view.size().min_element() / view.camera.zoom as f32;
        let circles = load.state.circles().blended(&load.earlier, progress, longest_step);
        if restyled { Update::Replaced(circles) } else { Update::Moved(circles) }
    }
}
