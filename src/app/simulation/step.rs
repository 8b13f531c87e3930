//! What passes between the update function and its simulation.

use super::extras::{Mark, SharedExtras};
use crate::Color;
use crate::app::{Button, Canvas, Key};
use glam::Vec2;
use std::fmt::Display;

/// What the update function is told on each tick, and its way to show more than circles.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The length of a tick in seconds. It never varies.
    pub dt: f32,
    /// The simulated seconds before this tick.
    pub time: f64,
    /// The world's size: the window's in logical pixels, unless
    /// [`Simulation::world`](super::Simulation::world) was given.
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
    pub(super) extras: SharedExtras,
}

impl Step {
    /// Shows a slider, and returns its value, which starts at `start`. Its name tells it from others.
    #[cfg(feature = "widgets")]
    pub fn slider(&self, name: &str, range: std::ops::RangeInclusive<f32>, start: f32) -> f32 {
        self.extras.lock().sliders.value(name, range, start)
    }

    /// Sets the status line until the next tick, in place of the count and the time.
    pub fn status(&self, text: impl Display) {
        let text = text.to_string();
        self.extras.lock().this_tick.status = Some(text);
    }

    /// Draws a thin line between two world points, over the circles, until the next tick.
    pub fn line(&self, from: Vec2, to: Vec2, color: Color) {
        self.mark(Mark::Line { from, to, color });
    }

    /// Draws small text centred on a world point, over the circles, until the next tick.
    pub fn label(&self, text: impl Display, at: Vec2, color: Color) {
        self.mark(Mark::Label { text: text.to_string(), at, color });
    }

    /// Draws anything over the circles, in every frame until the next tick.
    pub fn overlay(&self, draw: impl Fn(&mut Canvas) + Send + 'static) {
        self.mark(Mark::Drawing(Box::new(draw)));
    }

    fn mark(&self, mark: Mark) {
        self.extras.lock().this_tick.marks.push(mark);
    }
}
