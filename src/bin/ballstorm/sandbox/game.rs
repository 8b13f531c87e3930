//! The world as the ticker carries it.

use super::action::Reply;
use crate::scene_options::SceneOptions;
use ballstorm::app::Ticking;
use ballstorm::render::Circles;
use ballstorm::sim::World;
use ballstorm::{Color, Columns};

pub struct Game {
    pub world: World,
    pub by_speed: bool,
    /// The options that the program started with.
    pub launch: SceneOptions,
    pub just_resumed: bool,
    /// What the latest actions ask of the shell.
    pub replies: Vec<Reply>,
    /// Empty unless the latest upload was coloured by speed.
    speed_colors: Vec<Color>,
    /// The roster whose own radii and colours the GPU holds.
    uploaded_roster: Option<u64>,
}

impl Game {
    pub fn new(world: World, launch: SceneOptions) -> Self {
        Self {
            just_resumed: launch.load.is_some(),
            launch,
            replies: Vec::new(),
            by_speed: world.look().color_by_speed,
            world,
            speed_colors: Vec::new(),
            uploaded_roster: None,
        }
    }

    pub fn replace_world(&mut self, world: World) {
        (self.by_speed, self.world) = (world.look().color_by_speed, world);
    }
}

impl Ticking for Game {
    fn tick(&mut self) {
        self.world.tick();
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
        self.uploaded_roster.replace(self.world.roster()) != self.uploaded_roster
    }
}
