//! What the program or page around a sandbox gives it, and the worlds that are built from that.

use super::{BallLimit, Memory, SaveFolder};
use crate::scene::{self, Overrides, SaveError, Scene};
use crate::sim::{Command, Rules, SimError, World};
use glam::UVec2;
use std::path::Path;

pub type AnyError = Box<dyn std::error::Error + Send + Sync>;
/// Builds a world for a window of this size.
pub type Builder = Box<dyn Fn(UVec2, BallLimit) -> Result<World, AnyError> + Send>;

pub struct Host {
    /// Absent if the first world came from a save.
    pub first_scene: Option<FirstScene>,
    /// For the other scenes.
    pub seed: u64,
    pub auto_throw: bool,
    pub memory: Memory,
    pub saves: Option<SaveFolder>,
    /// Tells the user something after the window has closed.
    pub tell: fn(&str),
}

/// The scene that the user asked for, which its number key builds again with the same options.
pub struct FirstScene {
    pub name: String,
    pub build: Builder,
}

impl Default for Host {
    fn default() -> Self {
        Self {
            first_scene: None,
            seed: 0,
            auto_throw: true,
            memory: Memory::unlimited(),
            saves: None,
            tell: |_| {},
        }
    }
}

impl Host {
    pub(super) fn first_scene_named(&self, name: &str) -> Option<&FirstScene> {
        self.first_scene.as_ref().filter(|first| first.name.eq_ignore_ascii_case(name))
    }

    /// The first scene comes back as it was asked for, and the others as they were written.
    pub(super) fn build_scene(&self, name: &str, window: UVec2) -> Result<World, AnyError> {
        let limit = self.memory.ball_limit();
        if let Some(first) = self.first_scene_named(name) {
            return (first.build)(window, limit);
        }
        let scene = Scene::find(name)?;
        let setup = scene.setup();
        // Only the classic rules suit a world of any size; the camera fits the others.
        let keeps_its_size = setup.world.is_none() && setup.rules != Rules::Classic;
        let mut world = scene.build(&Overrides {
            size: Some(window),
            world: keeps_its_size.then_some(setup.window.as_vec2()),
            seed: self.seed,
            ball_limit: Some(limit.get(setup.collide)),
            ..Overrides::default()
        })?;
        world.apply(Command::SetAutoThrow(self.auto_throw))?;
        Ok(world)
    }
}

/// Opens a save, unless it has too many balls.
pub fn resume<E: From<SaveError> + From<SimError>>(
    path: &Path,
    limit: BallLimit,
) -> Result<World, E> {
    let mut world = scene::load_world(path, limit.passing)?;
    limit.admit(world.len(), world.collides())?;
    world.apply(Command::SetBallLimit(limit.get(world.collides())))?;
    Ok(world)
}
