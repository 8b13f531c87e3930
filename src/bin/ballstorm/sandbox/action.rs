//! What the user's actions do to the world. They run between ticks, on the tick thread, as some
//! take seconds for a large crowd.

use super::{game::Game, wording};
use crate::scene_options::{SceneOptions, limit_balls, resume};
use anyhow::{Context, anyhow};
use ballstorm::app::Language;
use ballstorm::scene::Scene;
use ballstorm::sim::{Command, Rules, SimError, World};
use ballstorm::{UVec2, Vec2, formats};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Command(Command),
    ToggleAutoThrow,
    ToggleCollide,
    ToggleSpeedColors,
    Scene {
        name: &'static str,
        window: Vec2,
    },
    Save,
    Load,
    /// The GPU had no room for the balls, though it had for `fitted`.
    BackOff {
        fitted: usize,
    },
}

pub enum Reply {
    Notice(String),
    GoHome,
    Resize(UVec2),
    /// Balls have jumped, so the picture must not blend.
    Snap,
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

impl Game {
    pub fn carry_out(&mut self, actions: Vec<Action>, language: Language) {
        let roster = self.world.roster();
        for action in actions {
            let outcome = self.try_action(action, language);
            let notice = outcome.unwrap_or_else(|error| Some(wording::refusal(language, &error)));
            self.replies.extend(notice.map(Reply::Notice));
        }
        self.replies.extend((self.world.roster() != roster).then_some(Reply::Snap));
    }

    /// Returns what to tell the user.
    fn try_action(&mut self, action: Action, language: Language) -> anyhow::Result<Option<String>> {
        let world = &mut self.world;
        Ok(Some(match action {
            Action::Command(Command::Undo) if !world.can_undo() => {
                wording::NOTHING_TO_UNDO.get(language).into()
            }
            // A window cannot always take a saved size to the last fraction of a pixel.
            Action::Command(Command::Resize(size))
                if std::mem::take(&mut self.just_resumed)
                    && size.round().as_uvec2() == world.window_size() =>
            {
                return Ok(None);
            }
            Action::Command(command) => {
                let removes_many =
                    world.len() > 1 && matches!(command, Command::Clear | Command::Fewer);
                world.apply(command)?;
                return Ok(removes_many.then(|| wording::UNDO_HINT.get(language).into()));
            }
            Action::ToggleAutoThrow => {
                world.apply(Command::SetAutoThrow(!world.auto_throw()))?;
                wording::switch(language, wording::AUTO_THROW, world.auto_throw())
            }
            Action::ToggleCollide => {
                limit_balls(world, true)?;
                let toggled = world.apply(Command::SetCollide(!world.collides()));
                limit_balls(world, false).and(toggled)?;
                wording::switch(language, wording::COLLISIONS, world.collides())
            }
            Action::ToggleSpeedColors => {
                self.by_speed ^= true;
                wording::switch(language, wording::SPEED_COLORS, self.by_speed)
            }
            Action::Scene { name, window } => {
                self.replace_world(build_scene(name, &self.launch, window)?);
                self.replies.push(Reply::GoHome);
                format!("{} {name}", language.pick("场景", "Scene"))
            }
            Action::Save => {
                let path = save_path()?;
                let folder = path.parent().unwrap_or(&path);
                std::fs::create_dir_all(folder)
                    .map_err(|cause| anyhow!("cannot make {}: {cause}", folder.display()))?;
                formats::save_world(&path, world)?;
                format!("{} {}", language.pick("已保存", "Saved"), path.display())
            }
            Action::Load => {
                let path = save_path()?;
                if !path.exists() {
                    return Ok(Some(wording::NOTHING_SAVED.get(language).into()));
                }
                self.replace_world(resume(&path)?);
                // The walls belong to the state, so the window must come to them.
                if self.world.setup().world.is_none() {
                    self.replies.push(Reply::Resize(self.world.window_size()));
                }
                self.just_resumed = true;
                format!("{} {}", language.pick("已读取", "Opened"), path.display())
            }
            Action::BackOff { fitted } => {
                let wanted = world.len();
                world.apply(Command::Fewer)?;
                world.apply(Command::SetBallLimit(wanted.saturating_sub(1)))?;
                return Err(SimError::TooManyBalls { wanted, limit: fitted }.into());
            }
        }))
    }
}
