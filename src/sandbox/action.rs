//! What the user's actions do to the world. They run between ticks, on the tick thread, as some
//! take seconds for a large crowd.

use super::game::Game;
use super::history::Shelved;
use super::memory::STORED_BYTES_A_BALL;
use super::{AnyError, SaveFolder, resume, wording};
use crate::app::Language;
use crate::sim::{Command, SimError, World};
use crate::{UVec2, Vec2};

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
    /// Opens the newest save.
    Load,
    /// Opens the save before the one that was last saved or opened.
    LoadEarlier,
    /// Returns to the world that an undo left.
    Redo,
    /// The GPU had no room for the balls, though it had for `fitted`.
    BackOff {
        fitted: usize,
    },
}

pub enum Reply {
    Notice(String),
    UndoGivenUp,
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

/// What to tell the user, if anything.
type Outcome = Result<Option<String>, AnyError>;

impl Game {
    pub fn carry_out(&mut self, actions: Vec<Action>, language: Language) {
        let roster = self.world.roster();
        for action in actions {
            match self.try_action(action, language) {
                Ok(None) => {}
                Ok(Some(notice)) => self.replies.push(Reply::Notice(notice)),
                Err(error) => self.replies.push(Reply::Notice(wording::refusal(language, &error))),
            }
            self.trim_history();
        }
        if self.world.roster() != roster {
            self.replies.push(Reply::Snap);
        }
    }

    fn try_action(&mut self, action: Action, language: Language) -> Outcome {
        let switched = |name, on| Ok(Some(wording::switch(language, name, on)));
        match action {
            Action::Command(Command::Undo) if !self.world.can_undo() => self.go_back(language),
            Action::Command(command) => self.command(command, language),
            Action::Redo => self.go_forward(language),
            Action::ToggleAutoThrow => {
                self.world.apply(Command::SetAutoThrow(!self.world.auto_throw()))?;
                switched(wording::AUTO_THROW, self.world.auto_throw())
            }
            Action::ToggleCollide => {
                let collide = !self.world.collides();
                if collide {
                    self.make_room_for_balls(self.world.len(), collide)?;
                }
                self.world.apply(Command::SetCollide(collide))?;
                self.limit_balls()?;
                switched(wording::COLLISIONS, collide)
            }
            Action::ToggleSpeedColors => {
                self.by_speed = !self.by_speed;
                switched(wording::SPEED_COLORS, self.by_speed)
            }
            Action::Scene { name, window } => self.change_scene(name, window, language),
            Action::Save => {
                let path = self.saves()?.save(&self.world)?;
                self.open_save = 0;
                Ok(Some(wording::saved(language, &path)))
            }
            Action::Load => self.load(0, language),
            Action::LoadEarlier => self.load(self.open_save + 1, language),
            Action::BackOff { fitted } => self.back_off(fitted),
        }
    }

    fn command(&mut self, command: Command, language: Language) -> Outcome {
        let (had, collide) = (self.world.len(), self.world.collides());
        match command {
            Command::Resize(size) => {
                // A window cannot always take a saved size to the last fraction of a pixel.
                let was_asked_for = std::mem::take(&mut self.awaits_resize);
                if was_asked_for && size.round().as_uvec2() == self.world.window_size() {
                    return Ok(None);
                }
            }
            Command::More => self.make_room_for_balls(had.max(1) * 10, collide)?,
            Command::Restart => {
                // The old balls and the new are there together, and the old then stay for an undo.
                let new = self.world.starting_len();
                self.make_room_for_balls(new, collide)?;
                self.history.keep_few(&mut self.world, had * STORED_BYTES_A_BALL);
                let larger_set = self.running_bytes(had.max(new), collide);
                self.leave_room(larger_set + had.min(new) * STORED_BYTES_A_BALL);
            }
            _ => {}
        }
        self.world.apply(command)?;
        if command == Command::More {
            self.multiplied = Some(self.world.roster());
        }
        let removed_many = had > 1 && matches!(command, Command::Clear | Command::Fewer);
        Ok(removed_many.then(|| wording::UNDO_HINT.get(language).into()))
    }

    fn change_scene(&mut self, name: &str, window: Vec2, language: Language) -> Outcome {
        // The other scenes are small.
        let is_first = self.host.first_scene_named(name).is_some();
        self.make_room_for_world(if is_first { self.first_scene_bytes } else { 0 })?;
        let mut world = self.host.build_scene(name, window.as_uvec2().max(UVec2::ONE))?;
        world.apply(Command::Resize(window))?;
        self.start_world(world)?;
        self.replies.push(Reply::GoHome);
        Ok(Some(format!("{} {name}", language.pick("场景", "Scene"))))
    }

    fn saves(&self) -> Result<&SaveFolder, &'static str> {
        self.host.saves.as_ref().ok_or("there is no home folder to keep saves in")
    }

    /// Opens the save at `place`, counted from the newest. The newest follows the oldest.
    fn load(&mut self, place: usize, language: Language) -> Outcome {
        let saves = self.saves()?.list();
        if saves.is_empty() {
            return Ok(Some(wording::NOTHING_SAVED.get(language).into()));
        }
        // Set first, so that the user can step past a save that is refused.
        self.open_save = place % saves.len();
        let save = &saves[self.open_save];
        self.make_room_for_world(save.bytes.try_into().unwrap_or(usize::MAX))?;
        self.start_world(resume::<AnyError>(&save.path, self.host.memory.ball_limit())?)?;
        self.fit_window_to_world();
        Ok(Some(wording::opened(language, self.open_save + 1, saves.len(), save.age)))
    }

    fn start_world(&mut self, world: World) -> Result<(), SimError> {
        let by_speed = world.look().color_by_speed;
        let former = self.swap_world(Shelved { world, by_speed })?;
        self.history.earlier.push_back(former);
        self.history.later.clear();
        Ok(())
    }

    fn go_back(&mut self, language: Language) -> Outcome {
        let Some(earlier) = self.history.earlier.pop_back() else {
            return Ok(Some(wording::NOTHING_TO_UNDO.get(language).into()));
        };
        let left = self.return_to(earlier)?;
        self.history.later.push(left);
        Ok(Some(wording::WENT_BACK.get(language).into()))
    }

    fn go_forward(&mut self, language: Language) -> Outcome {
        let Some(later) = self.history.later.pop() else {
            return Ok(Some(wording::NOTHING_TO_REDO.get(language).into()));
        };
        let left = self.return_to(later)?;
        self.history.earlier.push_back(left);
        Ok(None)
    }

    fn return_to(&mut self, shelved: Shelved) -> Result<Shelved, SimError> {
        let left = self.swap_world(shelved)?;
        self.fit_window_to_world();
        self.replies.push(Reply::GoHome);
        Ok(left)
    }

    /// The walls belong to the state, so the window must come to them.
    fn fit_window_to_world(&mut self) {
        if self.world.setup().world.is_none() {
            self.replies.push(Reply::Resize(self.world.window_size()));
        }
        self.awaits_resize = true;
    }

    fn back_off(&mut self, fitted: usize) -> Outcome {
        let wanted = self.world.len();
        // Several frames may have failed before the first of them was heard.
        if wanted <= fitted {
            return Ok(None);
        }
        // Nobody has seen the balls that Up made. Any others stay in the undo history.
        if self.multiplied == Some(self.world.roster()) {
            self.world.truncate(fitted)?;
        } else {
            self.world.apply(Command::Fewer)?;
        }
        self.host.memory.limit_to_gpu(wanted - 1);
        self.limit_balls()?;
        Err(SimError::TooManyBalls { wanted, limit: fitted }.into())
    }
}
