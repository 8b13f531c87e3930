//! Options that change a scene.

use super::SceneError;
use crate::sim::{Group, MAX_RATE, RadiusRange, Setup, Start};
use glam::{UVec2, Vec2};

/// Changes to a scene. What is `None` stays as the scene has it.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// The number of balls, shared among groups and emitters in the scene's own proportions.
    pub balls: Option<usize>,
    /// The radii of all new balls.
    pub radius: Option<RadiusRange>,
    /// The window's logical size.
    pub size: Option<UVec2>,
    /// The world's size. It then neither follows the window nor grows.
    pub world: Option<Vec2>,
    /// The gravity. It is then never lightened.
    pub gravity: Option<f32>,
    /// The seed of all random values.
    pub seed: u64,
    /// Balls that take the place of the scene's starting ones.
    pub start: Option<Start>,
    /// Turns contact between balls on.
    pub collide: bool,
    /// The share of its approach speed that a hit gives back.
    pub restitution: Option<f32>,
    /// The coefficient of friction.
    pub friction: Option<f32>,
    /// The most balls that this machine holds.
    pub ball_limit: Option<usize>,
}

impl Overrides {
    pub(super) fn apply(&self, mut setup: Setup) -> Result<Setup, SceneError> {
        if self.balls.is_some() && self.start.is_some() {
            return Err(SceneError::CountAndStart);
        }
        if setup.balls.is_empty() && setup.emitters.is_empty() {
            setup.balls.push(Group { count: 0, ..Group::default() });
        }
        if let Some(count) = self.balls {
            share_out(count, &mut setup);
        }
        if let Some(radius) = self.radius {
            let groups = setup.balls.iter_mut().chain(&mut setup.emitters);
            groups.for_each(|group| group.radius = radius.into());
        }
        if self.world.is_some() {
            (setup.world, setup.grow) = (self.world, false);
        }
        if let Some(gravity) = self.gravity {
            (setup.gravity, setup.lighten) = (gravity, false);
        }
        setup.window = self.size.unwrap_or(setup.window);
        setup.collide |= self.collide;
        setup.restitution = self.restitution.unwrap_or(setup.restitution);
        setup.friction = self.friction.unwrap_or(setup.friction);
        Ok(setup)
    }
}

/// Makes the groups' counts add up to exactly `total`.
fn share_out(total: usize, setup: &mut Setup) {
    let written = setup.final_count() as u128;
    let (mut before, mut given) = (0, 0);
    for group in setup.balls.iter_mut().chain(&mut setup.emitters) {
        before += group.count as u128;
        let due = (before * total as u128).checked_div(written).map_or(total, |due| due as usize);
        // Balls that start on one spot with one speed would look like one ball.
        if group.count <= 1 && due - given > 1 && group.rate.is_none() {
            (group.x, group.y) = (None, None);
        }
        // A larger emitter takes no longer to give all its balls.
        let speed_up = ((due - given) as f32 / group.count.max(1) as f32).max(1.0);
        group.rate = group.rate.map(|rate| (rate * speed_up).min(MAX_RATE));
        (group.count, given) = (due - given, due);
    }
}
