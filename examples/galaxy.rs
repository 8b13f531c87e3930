//! Two galaxies collide: 100,000 stars in the pull of two cores and of your pointer.
//!
//! Shows a world in your own units, a style, keys and the mouse, threads, and recording.
//! Hold the left button to attract, and press T to reverse time. Give a file name, such as
//! `galaxy.mp4`, to record a film instead.

use ballstorm::app::{Button, Key, Language};
use ballstorm::render::{RadiusUnit, Style};
use ballstorm::{Circle, Color, Simulation, Vec2};
use rayon::prelude::*;
use std::f32::consts::TAU;

const STARS_A_GALAXY: usize = 50_000;

#[derive(Clone, Copy)]
struct Core {
    position: Vec2,
    velocity: Vec2,
}

/// The pull of a unit mass at `source`, softened so that close passes stay finite.
fn pull(source: Vec2, at: Vec2) -> Vec2 {
    let gap = source - at;
    let squared = gap.length_squared() + 0.02;
    gap / (squared * squared.sqrt())
}

/// A star on a round orbit, and its velocity.
fn star(core: Core, tint: Color) -> (Circle, Vec2) {
    let offset = Vec2::from_angle(rand::random_range(0.0..TAU)) * rand::random_range(0.1..1.0);
    let speed = (pull(Vec2::ZERO, offset).length() * offset.length()).sqrt();
    let circle = Circle { position: core.position + offset, radius: 0.6, color: tint };
    (circle, core.velocity + offset.normalize().perp() * speed)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut cores = [1.0, -1.0].map(|side| Core {
        position: Vec2::new(1.8, 0.0) * side,
        velocity: Vec2::new(-0.12, 0.24) * side,
    });
    let tints = [Color::rgba(120, 190, 255, 170), Color::rgba(255, 170, 110, 170)];
    let (circles, mut velocities): (Vec<_>, Vec<_>) =
        (0..2 * STARS_A_GALAXY).map(|nth| star(cores[nth % 2], tints[nth % 2])).unzip();

    let simulation = Simulation::new(circles, move |circles, step| {
        let flip = if step.pressed.contains(&Key::Char('t')) { -1.0 } else { 1.0 };
        let hand = step.pointer.filter(|_| step.buttons.contains(&Button::Left));
        let [a, b] = cores.map(|core| core.position);
        let advance = |position: &mut Vec2, velocity: &mut Vec2| {
            let pulls = [a, b].into_iter().chain(hand).map(|source| pull(source, *position));
            *velocity = *velocity * flip + pulls.sum::<Vec2>() * step.dt;
            *position += *velocity * step.dt;
        };
        cores.iter_mut().for_each(|core| advance(&mut core.position, &mut core.velocity));
        circles
            .par_iter_mut()
            .zip(&mut velocities)
            .for_each(|(star, velocity)| advance(&mut star.position, velocity));
    })
    .title("Galaxies")
    .language(Language::English)
    .world(Vec2::new(-4.0, -2.7), Vec2::new(4.0, 2.7))
    .style(Style { radius_unit: RadiusUnit::Pixels, ..Style::FLAT })
    .background(Color::rgb(4, 4, 10));

    match std::env::args().nth(1) {
        Some(film) => simulation.record(film, 12.0, 30.0)?,
        None => simulation.run()?,
    }
    Ok(())
}
