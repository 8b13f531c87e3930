//! The simulation, scenes and saves, through the public API.

mod classic;
mod commands;
mod conservation;
mod crowds;
mod determinism;
mod emitters;
mod hits;
mod pile;
mod saves;
mod scene_files;
mod speed;
mod stress;
mod weight;

use ballstorm::Vec2;
use ballstorm::scene::{Overrides, Scene};
use ballstorm::sim::{Command, MAX_BALLS, Setup, Start, World};
use pile::{Ball, balls_of, start_of, world_of};

fn scene(name: &str, overrides: Overrides) -> World {
    Scene::find(name).unwrap().build(&overrides).unwrap()
}

fn sandbox(count: usize) -> World {
    scene("sandbox", Overrides { balls: Some(count), ..Overrides::default() })
}

fn colliding(count: usize) -> World {
    scene("sandbox", Overrides { balls: Some(count), collide: true, ..Overrides::default() })
}

fn ball(position: (f32, f32), velocity: (f32, f32), radius: f32) -> Ball {
    Ball { position: position.into(), velocity: velocity.into(), radius }
}

fn run(world: &mut World, ticks: u64) {
    (0..ticks).for_each(|_| world.tick());
}

fn apply(world: &mut World, commands: impl IntoIterator<Item = Command>) {
    commands.into_iter().for_each(|command| world.apply(command).unwrap());
}

/// Kinetic and potential energy, with the square of the radius for the mass.
fn energy(world: &World) -> f64 {
    let of_ball = |ball: &Ball| {
        let height = world.size().y - ball.position.y;
        let per_mass = ball.velocity.length_squared() / 2.0 + world.gravity() * height;
        f64::from(per_mass * ball.radius * ball.radius)
    };
    balls_of(world).iter().map(of_ball).sum()
}

fn top_speed(world: &World) -> f32 {
    balls_of(world).iter().map(|ball| ball.velocity.length()).fold(0.0, f32::max)
}

/// Every ball is wholly inside the walls, and has a finite velocity.
#[track_caller]
fn assert_inside(world: &World) {
    for ball in balls_of(world) {
        let low =
            Vec2::new(ball.radius, if world.setup().ceiling { ball.radius } else { f32::MIN });
        let inside =
            ball.position.cmpge(low).all() && ball.position.cmple(world.size() - ball.radius).all();
        assert!(inside && ball.velocity.is_finite(), "tick {}: {ball:?}", world.ticks());
    }
}
