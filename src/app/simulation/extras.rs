//! What the update function shows besides its circles.

use crate::Color;
use crate::app::Canvas;
use crate::render::{Shape, TextStyle};
use glam::Vec2;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// In logical pixels, at every zoom.
const LINE_WIDTH: f32 = 1.5;
const LABEL_SIZE: f32 = 14.0;

pub(super) enum Mark {
    Line { from: Vec2, to: Vec2, color: Color },
    Label { text: String, at: Vec2, color: Color },
    Drawing(Box<dyn Fn(&mut Canvas) + Send>),
}

/// What one tick asked to have shown.
#[derive(Default)]
pub(super) struct Overlay {
    pub status: Option<String>,
    pub marks: Vec<Mark>,
}

impl Overlay {
    pub fn draw(&self, canvas: &mut Canvas) {
        let view = canvas.view();
        let on_screen = |world: &Vec2| view.to_screen(world.as_dvec2());
        for mark in &self.marks {
            match mark {
                Mark::Line { from, to, color } => {
                    canvas.shape(Shape::line(on_screen(from), on_screen(to), LINE_WIDTH, *color));
                }
                Mark::Label { text, at, color } => {
                    let style = TextStyle::new(LABEL_SIZE, *color);
                    let size = canvas.measure(text, style);
                    canvas.text(text, on_screen(at) - size / 2.0, style);
                }
                Mark::Drawing(draw) => draw(canvas),
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Extras {
    pub this_tick: Overlay,
    /// Of the last whole tick, until a frame takes it.
    pub finished: Option<Overlay>,
    #[cfg(feature = "widgets")]
    pub sliders: super::sliders::Sliders,
}

impl Extras {
    pub fn end_tick(&mut self) {
        self.finished = Some(std::mem::take(&mut self.this_tick));
    }
}

/// Behind a lock, as the update function has only `&Step`, and may use it from many threads.
#[derive(Clone, Default)]
pub(super) struct SharedExtras(Arc<Mutex<Extras>>);

impl SharedExtras {
    pub fn lock(&self) -> MutexGuard<'_, Extras> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Steps are compared by what they tell, not by what was drawn through them.
impl PartialEq for SharedExtras {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for SharedExtras {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}
