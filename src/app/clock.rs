//! Turns the time between frames into whole ticks.

use std::time::Duration;

/// A stall is dropped, not caught up: catching up would only make the next frame late too.
pub(super) const MOST_TICKS_A_FRAME: u32 = 4;

#[derive(Default)]
pub(super) struct Clock {
    /// The part of a tick that has passed since the last whole one.
    progress: f64,
}

impl Clock {
    /// The ticks that are due. Any past `most` are dropped.
    pub fn advance(&mut self, elapsed: Duration, tick_rate: f32, most: u32) -> u32 {
        let due = self.progress + elapsed.as_secs_f64() * f64::from(tick_rate);
        self.progress = if due.is_finite() { due.fract() } else { 0.0 };
        (due as u32).min(most)
    }

    pub fn progress(&self) -> f32 {
        self.progress as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shown_time_advances_evenly_on_any_display() {
        for display_hz in [30.0, 60.0, 75.0, 144.0, 240.0] {
            let (mut clock, mut ticks) = (Clock::default(), 0);
            for frame in 1..=1000 {
                ticks += clock.advance(
                    Duration::from_secs_f64(1.0 / display_hz),
                    60.0,
                    MOST_TICKS_A_FRAME,
                );
                let shown = f64::from(ticks) + f64::from(clock.progress());
                assert!((shown - f64::from(frame) * 60.0 / display_hz).abs() < 1e-3);
            }
        }
    }

    #[test]
    fn a_stall_is_dropped() {
        let mut clock = Clock::default();
        assert_eq!(clock.advance(Duration::from_secs(3), 60.0, MOST_TICKS_A_FRAME), 4);
        assert_eq!(clock.advance(Duration::from_millis(17), 60.0, MOST_TICKS_A_FRAME), 1);
    }
}
