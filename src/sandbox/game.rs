//! The world as the ticker carries it, with its history and the memory that both must fit in.

use super::Host;
use super::action::Reply;
use super::history::{History, Shelved, shelved_bytes};
use super::memory::running_bytes_a_ball;
use crate::app::Ticking;
use crate::render::Circles;
use crate::sim::{Command, SimError, World};
use crate::{Color, Columns, Report};

pub struct Game {
    pub world: World,
    pub by_speed: bool,
    pub host: Host,
    pub history: History,
    /// What it takes to build the first scene again.
    pub first_scene_bytes: usize,
    /// Whether the window was asked to take the world's size, and has not answered yet.
    pub awaits_resize: bool,
    /// The place among the saves, newest first, of the one that was last saved or opened.
    pub open_save: usize,
    /// The roster that Up last made.
    pub multiplied: Option<u64>,
    /// What the latest actions ask of the shell.
    pub replies: Vec<Reply>,
    /// Empty unless the latest upload was coloured by speed.
    speed_colors: Vec<Color>,
    /// The roster whose own radii and colours the GPU holds.
    uploaded_roster: Option<u64>,
}

/// Another world does not fit beside the running one.
#[derive(Debug, thiserror::Error)]
#[error("there is not enough memory for that beside the running world")]
pub struct NoRoom;

impl Game {
    pub fn new(world: World, host: Host) -> Self {
        let ticking_bytes = world.len() * World::bytes_per_ball(world.collides());
        Self {
            by_speed: world.look().color_by_speed,
            first_scene_bytes: ticking_bytes + world.start_bytes(),
            awaits_resize: host.first_scene.is_none(),
            world,
            host,
            history: History::default(),
            open_save: 0,
            multiplied: None,
            replies: Vec::new(),
            speed_colors: Vec::new(),
            uploaded_roster: None,
        }
    }

    /// Runs `next`, and returns the world that ran.
    pub fn swap_world(&mut self, next: Shelved) -> Result<Shelved, SimError> {
        self.world.apply(Command::Hand(None))?;
        self.world.free_working_memory();
        Ok(Shelved {
            world: std::mem::replace(&mut self.world, next.world),
            by_speed: std::mem::replace(&mut self.by_speed, next.by_speed),
        })
    }

    /// What the world takes with `balls` balls, without its history.
    pub fn running_bytes(&self, balls: usize, collide: bool) -> usize {
        balls * running_bytes_a_ball(collide) + self.world.start_bytes()
    }

    /// Gives up as much undo as it takes to leave `bytes` for all else.
    pub fn leave_room(&mut self, bytes: usize) {
        let spare = self.host.memory.bytes().saturating_sub(bytes);
        if self.history.shrink_to(&mut self.world, spare) {
            self.replies.push(Reply::UndoGivenUp);
        }
    }

    /// Gets ready for the world to have `balls` balls, or refuses.
    pub fn make_room_for_balls(&mut self, balls: usize, collide: bool) -> Result<(), SimError> {
        self.host.memory.measure();
        self.host.memory.ball_limit().admit(balls, collide)?;
        self.leave_room(self.running_bytes(balls, collide));
        self.limit_balls()
    }

    /// Gets ready for a world of `bytes` to be built beside the running one, or refuses.
    pub fn make_room_for_world(&mut self, bytes: usize) -> Result<(), NoRoom> {
        self.host.memory.measure();
        let both = self.running_bytes(self.world.len(), false).saturating_add(bytes);
        if both > self.host.memory.bytes() {
            return Err(NoRoom);
        }
        self.world.free_working_memory();
        let coming = shelved_bytes(&self.world);
        self.history.keep_few(&mut self.world, coming);
        self.leave_room(both);
        Ok(())
    }

    /// Brings the history within its bounds, after the world has changed.
    pub fn trim_history(&mut self) {
        self.history.keep_few(&mut self.world, 0);
        self.leave_room(self.running_bytes(self.world.len(), self.world.collides()));
    }

    /// Tells the world how far pouring and emitters may fill it.
    pub fn limit_balls(&mut self) -> Result<(), SimError> {
        let limit = self.host.memory.ball_limit().get(self.world.collides());
        self.world.apply(Command::SetBallLimit(limit))
    }

    fn advance(&mut self, tick: impl FnOnce(&mut World)) {
        let had = self.world.len();
        tick(&mut self.world);
        if self.world.len() > had {
            self.trim_history();
        }
    }
}

impl Ticking for Game {
    fn tick(&mut self) {
        self.advance(World::tick);
    }

    fn tick_and_report(&mut self, report: Report) {
        self.advance(|world| world.tick_and_report(report));
    }

    fn circles(&self) -> Circles<'_> {
        let balls = self.world.balls();
        let recolored = self.speed_colors.len() == balls.len();
        Columns { color: if recolored { &self.speed_colors } else { balls.color }, ..balls }.into()
    }

    fn restyle(&mut self) -> bool {
        if self.by_speed {
            self.world.speed_colors(&mut self.speed_colors);
            self.uploaded_roster = None;
            return true;
        }
        self.speed_colors = Vec::new();
        let roster = Some(self.world.roster());
        let is_new = roster != self.uploaded_roster;
        self.uploaded_roster = roster;
        is_new
    }
}
