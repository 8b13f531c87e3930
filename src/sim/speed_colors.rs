//! Colouring balls by their speed.

use super::balls::CHUNK;
use super::spawn::{CLASSIC_VX, CLASSIC_VY, gradient};
use super::{Group, World};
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
    /// about the speed of a fall through half the world, or twice the scene's usual speed.
    /// The scale does not follow the balls, so a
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
        let groups = || self.setup.balls.iter().chain(&self.setup.emitters);
        let energy = |group: &Group| {
            let [vx, vy] = [group.vx.unwrap_or(CLASSIC_VX), group.vy.unwrap_or(CLASSIC_VY)];
            group.count as f32 * (vx.mean_square() + vy.mean_square())
        };
        let launch =
            (groups().map(energy).sum::<f32>() / self.setup.final_count().max(1) as f32).sqrt();
        let fall = (self.gravity() * self.size().y).sqrt();
        (2.2 * launch).max(fall).max(1.0)
    }
}
