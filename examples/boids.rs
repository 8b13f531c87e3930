//! A flock, with three sliders and fading trails.

use ballstorm::render::Style;
use ballstorm::{Circle, Color, Simulation, Vec2};
use rand::random_range as random;

const BIRDS: usize = 700;
const SPEED: f32 = 130.0;
const SIGHT: f32 = 45.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bird = |_| Circle::new(random(0.0..920.0), random(0.0..620.0), 2.5, Color::WHITE);
    let heading = |_| Vec2::from_angle(random(0.0..std::f32::consts::TAU));
    let mut headings: Vec<Vec2> = (0..BIRDS).map(heading).collect();

    let flock = Simulation::new((0..BIRDS).map(bird).collect(), move |birds, step| {
        let separation = step.slider("Separation", 0.0..=10.0, 4.0);
        let alignment = step.slider("Alignment", 0.0..=10.0, 3.0);
        let cohesion = step.slider("Cohesion", 0.0..=10.0, 2.0);
        for me in 0..BIRDS {
            let (mut apart, mut along, mut toward) = (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
            for (other, heading) in birds.iter().zip(&headings) {
                let gap = other.position - birds[me].position;
                if gap != Vec2::ZERO && gap.length() < SIGHT {
                    apart -= gap / gap.length_squared() * 5.0;
                    along += *heading;
                    toward += gap;
                }
            }
            let turn = apart * separation
                + along.normalize_or_zero() * alignment
                + toward.normalize_or_zero() * cohesion;
            headings[me] = (headings[me] + turn * step.dt).normalize();
            let ahead = birds[me].position + headings[me] * SPEED * step.dt;
            birds[me].position = ahead.rem_euclid(step.size);
            birds[me].color = Color::hsv(headings[me].to_angle().to_degrees(), 0.6, 1.0);
        }
    });
    Ok(flock.title("Boids").style(Style::FLAT).trails(0.8).run()?)
}
