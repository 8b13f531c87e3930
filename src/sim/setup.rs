//! The description that a world starts from. Its fields are the keys of a scene file.

use super::{RadiusRange, Span};
use crate::Color;
use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

/// Everything about a world that stays the same while it runs. Lengths are world units, which are
/// logical pixels while the camera is 1:1, and times are ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// The version of the scene format.
    pub version: u32,
    /// A short name.
    pub name: String,
    /// The window's size at the start.
    pub window: UVec2,
    /// The world's size. Without one, the world is the window.
    pub world: Option<Vec2>,
    /// Whether the world grows when colliding balls have no room. If not, they are refused.
    pub grow: bool,
    /// The share of the world that colliding balls may cover before it grows.
    pub fill: f32,
    /// Ticks a second.
    pub tick_rate: f32,
    /// The speed that a ball gains downward in a tick.
    pub gravity: f32,
    /// Whether gravity is halved until a large colliding crowd can bear its own weight.
    pub lighten: bool,
    /// How balls move and bounce.
    pub rules: Rules,
    /// Whether balls hit each other.
    pub collide: bool,
    /// The share of its approach speed that a hit gives back.
    pub restitution: f32,
    /// The Coulomb coefficient of friction.
    pub friction: f32,
    /// Whether the top is closed.
    pub ceiling: bool,
    /// Turns the balls upside down, as in an hourglass, each time that this many ticks have passed.
    pub flip_every: Option<u32>,
    /// Colours and style.
    pub look: Look,
    /// The balls that are there at the start, in paint order.
    pub balls: Vec<Group>,
    /// Sources that add balls as time passes.
    pub emitters: Vec<Group>,
    /// Fixed discs.
    pub pegs: Vec<Pegs>,
    /// Fixed lines.
    pub segments: Vec<Segments>,
}

impl Setup {
    /// The version of the scene format that this release writes.
    pub const VERSION: u32 = 1;

    /// `count` balls under the classic rules.
    pub fn classic(count: usize) -> Self {
        let balls = vec![Group { count, ..Group::default() }];
        Self { name: "sandbox".into(), rules: Rules::Classic, balls, ..Self::default() }
    }

    /// The number of balls at the start.
    pub fn starting_count(&self) -> usize {
        total_count(&self.balls)
    }

    /// The number of balls once the emitters have given all of theirs.
    pub fn final_count(&self) -> usize {
        self.starting_count().saturating_add(total_count(&self.emitters))
    }

    /// The group that balls added by hand are modelled on.
    pub(super) fn model_group(&self) -> Group {
        let groups = self.balls.iter().chain(&self.emitters);
        groups.rev().max_by_key(|group| group.count).cloned().unwrap_or_default()
    }
}

fn total_count(groups: &[Group]) -> usize {
    groups.iter().fold(0, |sum, group| sum.saturating_add(group.count))
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            name: String::new(),
            window: UVec2::new(920, 620),
            world: None,
            grow: true,
            fill: 0.7,
            tick_rate: 60.0,
            gravity: 1.0,
            lighten: true,
            rules: Rules::Smooth,
            collide: false,
            restitution: 0.5,
            friction: 0.0,
            ceiling: true,
            flip_every: None,
            look: Look::default(),
            balls: Vec::new(),
            emitters: Vec::new(),
            pegs: Vec::new(),
            segments: Vec::new(),
        }
    }
}

/// How balls move and bounce.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rules {
    /// Gravity, move, put back. The floor cuts speeds to whole numbers and keeps balls hopping.
    /// Colliding balls follow [`Smooth`](Self::Smooth).
    Classic,
    /// Gravity, move, put back, with the restitution at every wall. Elastic balls under gravity
    /// follow [`Smooth`](Self::Smooth), and so do colliding ones that are not elastic.
    Simple,
    /// A tick is cut into substeps, and each hit happens at its exact time.
    Smooth,
}

/// Colours and style.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// The colour behind everything.
    pub background: Color,
    /// Whether grid lines are drawn.
    pub grid: bool,
    /// Whether balls have no glow and no outline.
    pub flat: bool,
    /// Whether balls start out coloured by [`World::speed_colors`](super::World::speed_colors).
    pub color_by_speed: bool,
    /// The colour of pegs and segments.
    pub obstacle_color: Color,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            background: Color::NIGHT,
            grid: true,
            flat: false,
            color_by_speed: false,
            obstacle_color: Color::rgb(150, 162, 190),
        }
    }
}

/// Balls whose values are drawn evenly from ranges. What is left out is as for a classic ball.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Group {
    /// The number of balls.
    pub count: usize,
    /// Their radii.
    pub radius: Span,
    /// Where their centres lie across.
    pub x: Option<Span>,
    /// Where their centres lie down.
    pub y: Option<Span>,
    /// Their speed to the right.
    pub vx: Option<Span>,
    /// Their speed downward.
    pub vy: Option<Span>,
    /// Stops of a gradient. Without any, each channel is random in 90..=255.
    pub colors: Vec<Color>,
    /// What picks a ball's place on the gradient.
    pub paint: Paint,
    /// Balls a tick. Emitters need it; other groups have none.
    pub rate: Option<f32>,
    /// Whether an emitter that has given all its balls goes on, by taking back the oldest.
    pub recycle: bool,
}

impl Default for Group {
    fn default() -> Self {
        Self {
            count: 1,
            radius: RadiusRange::CLASSIC.into(),
            x: None,
            y: None,
            vx: None,
            vy: None,
            colors: Vec::new(),
            paint: Paint::Random,
            rate: None,
            recycle: false,
        }
    }
}

/// What picks a new ball's place on its group's gradient.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Paint {
    /// Chance.
    Random,
    /// Its place in the group's area, from left to right.
    Across,
    /// Its place in the group's area, from top to bottom.
    Down,
    /// Its radius, from small to large.
    Size,
    /// Its turn among the group's balls, from first to last.
    Order,
}

/// One peg, or a lattice of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pegs {
    /// The centre of the first.
    pub at: Vec2,
    /// The radius of each.
    pub radius: f32,
    /// Pegs in a row.
    #[serde(default = "one")]
    pub columns: u32,
    /// Rows of pegs.
    #[serde(default = "one")]
    pub rows: u32,
    /// The distance between columns, and between rows.
    #[serde(default)]
    pub step: Vec2,
    /// Whether every second row is moved right by half a column.
    #[serde(default)]
    pub stagger: bool,
}

/// A chain of straight segments with round ends, and copies of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Segments {
    /// The corners: two or more.
    pub points: Vec<Vec2>,
    /// Half the thickness.
    pub radius: f32,
    /// How many chains there are.
    #[serde(default = "one")]
    pub copies: u32,
    /// The offset from one chain to the next.
    #[serde(default)]
    pub step: Vec2,
}

fn one() -> u32 {
    1
}
