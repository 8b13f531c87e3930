//! The frame rate, and how long each part of a frame took.

use crate::render::PassTimes;
use std::collections::VecDeque;
use std::time::Duration;

pub(super) const GRAPH_FRAMES: usize = 140;
const AVERAGED_OVER: Duration = Duration::from_millis(500);

/// The time that each part of the latest frame took. They overlap, so they do not sum to a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Phases {
    /// One tick.
    pub step: Duration,
    /// The CPU's work on the circles: staging them, or sieving and painting them, and recording
    /// their passes.
    pub upload: Duration,
    /// The GPU's work on the latest frame that it has finished, if it has timers.
    pub gpu: Option<Duration>,
    /// That time, pass by pass.
    pub passes: Option<PassTimes>,
}

impl Phases {
    pub(super) fn with_passes(self, passes: Option<PassTimes>) -> Self {
        Self { gpu: passes.map(|passes| passes.total()), passes, ..self }
    }
}

#[derive(Default)]
pub(super) struct Timings {
    pub phases: Phases,
    /// `phases` as of the last change of `fps`, so that figures stay long enough to be read.
    pub steady_phases: Phases,
    pub step_is_reported: bool,
    pub fps: Option<f32>,
    pub recent: VecDeque<Duration>,
    span: Duration,
    frames: u32,
}

impl Timings {
    pub fn count_frame(&mut self, interval: Duration) {
        self.recent.truncate(GRAPH_FRAMES - 1);
        self.recent.push_front(interval);
        self.span += interval;
        self.frames += 1;
        let full = self.span >= AVERAGED_OVER;
        if full || self.fps.is_none() {
            self.fps = Some(self.frames as f32 / self.span.as_secs_f32().max(1e-6));
            self.steady_phases = self.phases;
        }
        if full {
            self.span = Duration::ZERO;
            self.frames = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frame_rate_is_a_mean_over_half_a_second() {
        let mut timings = Timings::default();
        for millis in [10, 40].repeat(10) {
            timings.count_frame(Duration::from_millis(millis));
        }
        assert_eq!(timings.fps, Some(40.0));
    }
}
