//! Your own simulation in a window: 100,000 circles that chase the pointer.

use ballstorm::{Circle, Color, Simulation, Vec2};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let dot = |_| {
        let color = Color::viridis(rand::random());
        Circle::new(rand::random_range(0.0..920.0), rand::random_range(0.0..620.0), 1.5, color)
    };
    let circles: Vec<Circle> = (0..100_000).map(dot).collect();
    let mut speeds = vec![Vec2::ZERO; circles.len()];

    let simulation = Simulation::new(circles, move |circles, step| {
        let target = step.pointer.unwrap_or(step.size / 2.0);
        for (circle, speed) in circles.iter_mut().zip(&mut speeds) {
            *speed += (target - circle.position).normalize_or_zero() * 300.0 * step.dt;
            circle.position += *speed * step.dt;
        }
    });
    Ok(simulation.run()?)
}
