//! Colouring balls by their speed.

use super::World;
use super::balls::CHUNK;
use super::spawn::gradient;
use crate::Color;
use rayon::prelude::*;
use std::sync::LazyLock;

/// From rest to the fastest: deep blue, violet, rose, orange, pale yellow.
const STOPS: [Color; 6] = [
    Color::rgb(38, 62, 150),
    Color::rgb(104, 70, 208),
    Color::rgb(208, 68, 168),
    Color::rgb(255, 118, 88),
    Color::rgb(255, 200, 72),
    Color::rgb(255, 252, 214),
];

static RAMP: LazyLock<[Color; 256]> =
    LazyLock::new(|| std::array::from_fn(|step| gradient(&STOPS, step as f32 / 255.0)));

impl World {
    /// Fills `out` with a colour for each ball that shows its speed: blue at rest, pale yellow at
    /// about the speed of a fall through the world. The scale does not follow the balls, so a
    /// colour keeps its meaning from tick to tick.
    pub fn speed_colors(&self, out: &mut Vec<Color>) {
        let steps_per_speed = 255.0 / self.top_speed();
        let (ramp, balls) = (&*RAMP, &self.state.balls);
        out.resize(balls.len(), Color::BLACK);
        let chunks =
            (out.par_chunks_mut(CHUNK), balls.vx.par_chunks(CHUNK), balls.vy.par_chunks(CHUNK));
        chunks.into_par_iter().for_each(|(out, vx, vy)| {
            for ((color, vx), vy) in out.iter_mut().zip(vx).zip(vy) {
                *color = ramp[usize::from(((vx * vx + vy * vy).sqrt() * steps_per_speed) as u8)];
            }
        });
    }

    fn top_speed(&self) -> f32 {
        let model = self.setup.model_group();
        let fastest =
            |span: Option<super::Span>| span.map_or(7.0, |s| s.min.abs().max(s.max.abs()));
        let launch = 1.5 * fastest(model.vx).max(fastest(model.vy));
        let fall = (1.5 * self.gravity() * self.size().y).sqrt();
        launch.max(fall).max(1.0)
    }
}
