//! Fetches frames on another thread, one ahead, so that a slow frame holds up neither the window
//! nor the GPU.

use ballstorm::DVec2;
use ballstorm::app::Worker;
use ballstorm::formats::{Frame, ReadError, Trajectory};
use std::sync::Arc;
use std::time::Duration;

/// A frame, and the origin of its positions.
#[derive(Clone, Copy, PartialEq)]
pub struct Request {
    pub frame: usize,
    pub origin: DVec2,
}

struct Fetch {
    request: Request,
    /// Whether nobody has asked for this frame yet.
    is_guess: bool,
}

pub struct Player {
    pub data: Arc<Trajectory>,
    pub wanted: Request,
    /// The latest frame to arrive, and its number.
    pub shown: Option<(usize, Frame)>,
    fetch: Option<Fetch>,
    worker: Worker<Result<Frame, ReadError>>,
}

impl Player {
    pub fn new(data: Trajectory, frame: usize) -> Self {
        let wanted = Request { frame, origin: DVec2::ZERO };
        Self { data: Arc::new(data), wanted, shown: None, fetch: None, worker: Worker::new() }
    }

    pub fn is_behind(&self) -> bool {
        let shown =
            self.shown.as_ref().map(|(frame, it)| Request { frame: *frame, origin: it.origin });
        shown != Some(self.wanted)
    }

    /// Waits for the wanted frame, at most `patience` for each fetch. Returns whether `shown` changed.
    pub fn catch_up(&mut self, patience: Duration) -> Result<bool, ReadError> {
        let mut changed = false;
        while self.is_behind() {
            let fetch = self.fetch.take().unwrap_or_else(|| self.start(self.wanted, false));
            let Some(frame) = self.worker.collect(patience) else {
                self.fetch = Some(fetch);
                break;
            };
            // A frame that the user scrubbed past is still nearer than the one on show.
            if fetch.request == self.wanted || !fetch.is_guess {
                self.shown = Some((fetch.request.frame, frame?));
                changed = true;
            }
        }
        Ok(changed)
    }

    /// Starts on the frame that will likely be wanted next.
    pub fn fetch_ahead(&mut self, frame: usize) {
        if self.fetch.is_none() && frame != self.wanted.frame {
            self.fetch = Some(self.start(Request { frame, ..self.wanted }, true));
        }
    }

    fn start(&mut self, request: Request, is_guess: bool) -> Fetch {
        let data = Arc::clone(&self.data);
        self.worker.start(move || data.frame_around(request.frame, request.origin));
        Fetch { request, is_guess }
    }
}
