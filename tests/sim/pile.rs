//! The reference pile, and how good a pile is, judged from positions and velocities alone.
//! Tests, benchmarks and the comparison with other engines all use this file.
#![allow(dead_code, reason = "each user takes a part")]

use ballstorm::Vec2;
use ballstorm::sim::{MAX_BALLS, Setup, Start, World};
use std::collections::HashMap;

pub const BALLS: usize = 50_000;
pub const SIZE: Vec2 = Vec2::new(1920.0, 1080.0);
pub const RADIUS: f32 = 2.0;
pub const GRAVITY: f32 = 0.022;
const PITCH: f32 = 2.5 * RADIUS;

/// A square lattice filled upward from the floor, each ball up to 0.4 off its place.
pub fn lattice() -> Vec<Vec2> {
    let (columns, mut state) = ((SIZE.x / PITCH) as usize, 1u64);
    let mut jitter = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((state >> 40) as f32 / (1 << 24) as f32 - 0.5) * 0.8
    };
    let place = |index: usize| {
        let [x, up] =
            [index % columns, index / columns].map(|k| (k as f32 + 0.5) * PITCH + jitter());
        Vec2::new(x, SIZE.y - up)
    };
    (0..BALLS).map(place).collect()
}

pub fn world() -> World {
    let setup = Setup {
        world: Some(SIZE),
        gravity: GRAVITY,
        lighten: false,
        collide: true,
        restitution: 0.0,
        ..Setup::default()
    };
    let at_rest = |position| Ball { position, velocity: Vec2::ZERO, radius: RADIUS };
    world_of(setup, &lattice().into_iter().map(at_rest).collect::<Vec<_>>())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
}

pub fn start_of(balls: &[Ball]) -> Start {
    let column = |field: fn(&Ball) -> f32| balls.iter().map(field).collect();
    Start {
        x: column(|ball| ball.position.x),
        y: column(|ball| ball.position.y),
        radius: Some(column(|ball| ball.radius)),
        vx: Some(column(|ball| ball.velocity.x)),
        vy: Some(column(|ball| ball.velocity.y)),
        color: None,
    }
}

pub fn world_of(setup: Setup, balls: &[Ball]) -> World {
    World::with_start(setup, 0, Some(start_of(balls)), MAX_BALLS).expect("a valid world")
}

pub fn balls_of(world: &World) -> Vec<Ball> {
    let (balls, velocity) = (world.balls(), world.velocity());
    let ball = |i: usize| Ball {
        position: Vec2::new(balls.x[i], balls.y[i]),
        velocity: Vec2::new(velocity.x[i], velocity.y[i]),
        radius: balls.radius[i],
    };
    (0..world.len()).map(ball).collect()
}

#[derive(Clone, Copy, Debug)]
pub struct Quality {
    /// Over the pairs that overlap, as shares of their mean radius.
    pub mean_overlap: f32,
    pub p99_overlap: f32,
    pub worst_overlap: f32,
    pub pairs_past_a_tenth: usize,
    /// Twice the mean height of the centres above the floor.
    pub height: f32,
    pub mean_speed: f32,
    pub escaped: usize,
}

impl Quality {
    pub fn of_world(world: &World) -> Self {
        Self::of(&balls_of(world), world.size())
    }

    pub fn of(balls: &[Ball], size: Vec2) -> Self {
        let side = 2.0 * balls.iter().map(|ball| ball.radius).fold(0.0, f32::max);
        let mut cells: HashMap<(i32, i32), Vec<Ball>> = HashMap::new();
        let mut overlaps = Vec::new();
        for &ball in balls {
            let (column, row) = (ball.position / side).as_ivec2().into();
            let near = (0..9).filter_map(|k| cells.get(&(column + k % 3 - 1, row + k / 3 - 1)));
            let overlap = |other: &Ball| {
                2.0 - 2.0 * ball.position.distance(other.position) / (ball.radius + other.radius)
            };
            overlaps.extend(near.flatten().map(overlap).filter(|&overlap| overlap > 0.0));
            cells.entry((column, row)).or_default().push(ball);
        }
        overlaps.sort_by(f32::total_cmp);
        let inside =
            |ball: &&Ball| ball.position.cmpge(Vec2::ZERO).all() && ball.position.cmple(size).all();
        Self {
            mean_overlap: mean(overlaps.iter().copied()),
            p99_overlap: overlaps.get(overlaps.len() * 99 / 100).copied().unwrap_or(0.0),
            worst_overlap: overlaps.last().copied().unwrap_or(0.0),
            pairs_past_a_tenth: overlaps.iter().filter(|&&overlap| overlap > 0.1).count(),
            height: 2.0 * mean(balls.iter().map(|ball| size.y - ball.position.y)),
            mean_speed: mean(balls.iter().map(|ball| ball.velocity.length())),
            escaped: balls.len() - balls.iter().filter(inside).count(),
        }
    }
}

pub fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len().max(1) as f64;
    (values.map(f64::from).sum::<f64>() / count) as f32
}
