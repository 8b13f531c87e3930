//! The pile in Box2D 3, through its C interface.

use crate::pile::{Ball, RADIUS};
use crate::{Engine, METRES_PER_PIXEL, TICK_RATE, ball_from_metres, gravity, walls};
use ballstorm::Vec2;
use boxdd_sys::ffi::*;

/// The number that Box2D's manual suggests.
const SUBSTEPS: i32 = 4;

pub struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
}

impl Box2d {
    pub fn new(places: &[Vec2], threads: usize) -> Self {
        let vector = |value: Vec2| b2Vec2 { x: value.x, y: value.y };
        // SAFETY: every definition comes from a b2Default function, and every id from this world.
        unsafe {
            let mut definition = b2DefaultWorldDef();
            definition.gravity = vector(Vec2::Y * gravity());
            definition.enableSleep = false;
            definition.workerCount = threads as i32;
            let world = b2CreateWorld(&definition);
            let mut shape = b2DefaultShapeDef();
            (shape.material.friction, shape.material.restitution) = (0.0, 0.0);
            let mut body = b2DefaultBodyDef();
            for (center, half) in walls() {
                body.position = vector(center);
                b2CreatePolygonShape(
                    b2CreateBody(world, &body),
                    &shape,
                    &b2MakeBox(half.x, half.y),
                );
            }
            body.type_ = b2BodyType_b2_dynamicBody;
            let circle = b2Circle { center: vector(Vec2::ZERO), radius: RADIUS * METRES_PER_PIXEL };
            let add = |&place: &Vec2| {
                body.position = vector(place);
                let id = b2CreateBody(world, &body);
                b2CreateCircleShape(id, &shape, &circle);
                id
            };
            Self { world, bodies: places.iter().map(add).collect() }
        }
    }
}

impl Engine for Box2d {
    fn tick(&mut self) {
        // SAFETY: the world is never destroyed.
        unsafe { b2World_Step(self.world, 1.0 / TICK_RATE, SUBSTEPS) }
    }

    fn balls(&self) -> Vec<Ball> {
        let ball = |&id: &b2BodyId| {
            // SAFETY: no body is ever destroyed.
            let (at, speed) = unsafe { (b2Body_GetPosition(id), b2Body_GetLinearVelocity(id)) };
            ball_from_metres(Vec2::new(at.x, at.y), Vec2::new(speed.x, speed.y))
        };
        self.bodies.iter().map(ball).collect()
    }
}
