//! What the user's actions do to the world, once it is between ticks.

use super::{Sandbox, game::Game, wording};
use crate::machine;
use crate::scene_options::SceneOptions;
use ballstorm::app::Shell;
use ballstorm::scene::BUILT_IN;
use ballstorm::sim::{Command, SimError, World};

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Command(Command),
    ToggleAutoThrow,
    ToggleCollide,
    ToggleSpeedColors,
    /// A position in the list of built-in scenes.
    Scene(usize),
    /// The GPU had no room for the balls.
    BackOff,
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

fn toggle_collide(world: &mut World) -> Result<(), SimError> {
    let (collide, wanted) = (!world.collides(), world.len());
    let limit = machine::ball_limit(collide);
    if wanted > limit {
        return Err(SimError::TooManyBalls { wanted, limit });
    }
    world.apply(Command::SetCollide(collide))?;
    world.apply(Command::SetBallLimit(limit))
}

impl Sandbox {
    pub(super) fn carry_out_actions(&mut self, shell: &mut Shell) {
        for action in std::mem::take(&mut self.actions) {
            let roster = self.world().map(World::roster);
            if let Err(error) = self.carry_out(action, shell) {
                shell.notify(wording::refusal(shell.language, &error));
            }
            if self.world().map(World::roster) != roster {
                self.ticker.snap();
            }
        }
    }

    fn carry_out(&mut self, action: Action, shell: &mut Shell) -> anyhow::Result<()> {
        let (language, Some(game)) = (shell.language, self.ticker.edit()) else { return Ok(()) };
        let world = &mut game.world;
        match action {
            Action::Command(Command::Undo) if !world.can_undo() => {
                shell.notify(wording::NOTHING_TO_UNDO.get(language))
            }
            Action::Command(command) => {
                let had_many = world.len() > 1;
                world.apply(command)?;
                if had_many && matches!(command, Command::Clear | Command::Fewer) {
                    shell.notify(wording::UNDO_HINT.get(language));
                }
            }
            Action::ToggleAutoThrow => {
                world.apply(Command::SetAutoThrow(!world.auto_throw()))?;
                shell.notify(wording::switch(language, wording::AUTO_THROW, world.auto_throw()));
            }
            Action::ToggleCollide => {
                toggle_collide(world)?;
                shell.notify(wording::switch(language, wording::COLLISIONS, world.collides()));
            }
            Action::ToggleSpeedColors => {
                game.by_speed ^= true;
                shell.notify(wording::switch(language, wording::SPEED_COLORS, game.by_speed));
            }
            Action::Scene(index) => {
                let Some(scene) = BUILT_IN.get(index) else { return Ok(()) };
                // The first scene comes back as it was asked for; the others as they were written.
                let launch = &self.launch;
                let options = if launch
                    .scene
                    .as_deref()
                    .unwrap_or("sandbox")
                    .eq_ignore_ascii_case(scene.name)
                {
                    launch.clone()
                } else {
                    SceneOptions {
                        scene: Some(scene.name.into()),
                        seed: launch.seed,
                        auto_throw: launch.auto_throw,
                        ..Default::default()
                    }
                };
                let size = shell.view().size();
                let mut world = SceneOptions {
                    size: Some(size.round().as_uvec2().max([1, 1].into())),
                    ..options
                }
                .build()?;
                world.apply(Command::Resize(size))?;
                *game = Game::new(world);
                shell.go_home();
                shell.notify(format!("{} {}", language.pick("场景", "Scene"), scene.name));
            }
            Action::BackOff => {
                let (wanted, limit) = (world.len(), self.fitted);
                world.apply(Command::Fewer)?;
                world.apply(Command::SetBallLimit(wanted - 1))?;
                return Err(SimError::TooManyBalls { wanted, limit }.into());
            }
        }
        Ok(())
    }
}
