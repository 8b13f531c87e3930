//! The pile in Rapier.

use crate::pile::{Ball, RADIUS};
use crate::{Engine, METRES_PER_PIXEL, ball_from_metres, gravity, walls};
use ballstorm::Vec2;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Rapier {
    pub fn new(places: &[Vec2], threads: usize) -> Self {
        let vector = |value: Vec2| Vector::new(value.x, value.y);
        let surface = |collider: ColliderBuilder| collider.friction(0.0).restitution(0.0);
        let mut world = PhysicsWorld::new();
        world.physics_pipeline.configure_thread_pool(threads).expect("a thread pool");
        world.gravity = vector(Vec2::Y * gravity());
        for (center, half) in walls() {
            let body = RigidBodyBuilder::fixed().translation(vector(center));
            world.insert(body, surface(ColliderBuilder::cuboid(half.x, half.y)));
        }
        let add = |&place: &Vec2| {
            let body = RigidBodyBuilder::dynamic().translation(vector(place)).can_sleep(false);
            world.insert(body, surface(ColliderBuilder::ball(RADIUS * METRES_PER_PIXEL))).0
        };
        let bodies = places.iter().map(add).collect();
        Self { world, bodies }
    }
}

impl Engine for Rapier {
    fn tick(&mut self) {
        self.world.step();
    }

    fn balls(&self) -> Vec<Ball> {
        let ball = |&handle: &RigidBodyHandle| {
            let body = &self.world.bodies[handle];
            let (at, speed) = (body.translation(), body.linvel());
            ball_from_metres(Vec2::new(at.x, at.y), Vec2::new(speed.x, speed.y))
        };
        self.bodies.iter().map(ball).collect()
    }
}
