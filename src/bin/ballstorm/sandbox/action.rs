//! What the user's actions do to the world, once it is between ticks.

use super::{Sandbox, game::Game, wording};
use crate::scene_options::{SceneOptions, limit_balls, resume};
use anyhow::{Context, anyhow};
use ballstorm::app::Shell;
use ballstorm::scene::{BUILT_IN, Scene};
use ballstorm::sim::{Command, Rules, SimError, World};
use ballstorm::{UVec2, Vec2, formats};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Command(Command),
    ToggleAutoThrow,
    ToggleCollide,
    ToggleSpeedColors,
    /// A position in the list of built-in scenes.
    Scene(usize),
    Save,
    Load,
    /// The GPU had no room for the balls.
    BackOff,
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

fn save_path() -> anyhow::Result<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "ballstorm");
    Ok(folders.context("there is no home folder to keep saves in")?.data_dir().join("quick.save"))
}

/// The first scene comes back as it was asked for, and the others as they were written.
fn build_scene(name: &str, launch: &SceneOptions, window: Vec2) -> anyhow::Result<World> {
    let options = if launch.load.is_none()
        && launch.scene.as_deref().unwrap_or("sandbox").eq_ignore_ascii_case(name)
    {
        launch.clone()
    } else {
        let scene = Scene::find(name)?;
        let setup = scene.setup();
        // Only the classic rules suit a world of any size; the camera fits the others.
        let world =
            (setup.world.is_none() && setup.rules != Rules::Classic).then_some(setup.window);
        SceneOptions {
            scene: Some(name.into()),
            world,
            seed: launch.seed,
            classic: launch.classic,
            ..Default::default()
        }
        .for_window()
    };
    let mut world =
        SceneOptions { size: Some(window.as_uvec2().max(UVec2::ONE)), ..options }.build()?;
    world.apply(Command::Resize(window))?;
    Ok(world)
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
            // A window cannot always take a saved size to the last fraction of a pixel.
            Action::Command(Command::Resize(size))
                if std::mem::take(&mut self.just_resumed)
                    && size.round().as_uvec2() == world.window_size() => {}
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
                limit_balls(world, true)?;
                let toggled = world.apply(Command::SetCollide(!world.collides()));
                limit_balls(world, false).and(toggled)?;
                shell.notify(wording::switch(language, wording::COLLISIONS, world.collides()));
            }
            Action::ToggleSpeedColors => {
                game.by_speed ^= true;
                shell.notify(wording::switch(language, wording::SPEED_COLORS, game.by_speed));
            }
            Action::Scene(index) => {
                let Some(scene) = BUILT_IN.get(index) else { return Ok(()) };
                *game = Game::new(build_scene(scene.name, &self.launch, shell.view().size())?);
                shell.go_home();
                shell.notify(format!("{} {}", language.pick("场景", "Scene"), scene.name));
            }
            Action::Save => {
                let path = save_path()?;
                let folder = path.parent().unwrap_or(&path);
                std::fs::create_dir_all(folder)
                    .map_err(|cause| anyhow!("cannot make {}: {cause}", folder.display()))?;
                formats::save_world(&path, world)?;
                shell.notify(format!("{} {}", language.pick("已保存", "Saved"), path.display()));
            }
            Action::Load => {
                let path = save_path()?;
                if !path.exists() {
                    shell.notify(wording::NOTHING_SAVED.get(language));
                    return Ok(());
                }
                *game = Game::new(resume(&path)?);
                // The walls belong to the state, so the window must come to them.
                if game.world.setup().world.is_none() {
                    shell.request_size(game.world.window_size());
                }
                self.just_resumed = true;
                shell.notify(format!("{} {}", language.pick("已读取", "Opened"), path.display()));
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
