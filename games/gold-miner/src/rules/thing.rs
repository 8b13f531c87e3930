//! What lies in the ground, and how creatures move through it.

use serde::{Deserialize, Serialize};

use super::dice::{Dice, Purpose};
use super::{FIELD, KindValues, LAYER_EDGES, VALUES, Vec2};

/// A kind of thing or creature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Light, and mostly at the top.
    SmallGold,
    /// Mostly in the middle.
    MediumGold,
    /// Heavy, and mostly deep.
    LargeGold,
    /// Heavy and nearly worthless.
    SmallRock,
    /// The heaviest of all.
    LargeRock,
    /// The lightest and dearest, only in the deep.
    Diamond,
    /// Explodes when a hook touches it.
    Tnt,
    /// Walks to and fro, and picks up a diamond that it meets.
    Pig,
    /// Flutters at random.
    Bat,
    /// Walks one way, and destroys the things that it reaches.
    Goblin,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 10] = [
        Self::SmallGold,
        Self::MediumGold,
        Self::LargeGold,
        Self::SmallRock,
        Self::LargeRock,
        Self::Diamond,
        Self::Tnt,
        Self::Pig,
        Self::Bat,
        Self::Goblin,
    ];

    /// Its worth, size and weight.
    pub fn values(self) -> &'static KindValues {
        &VALUES.kinds[&self]
    }

    /// Whether it moves by itself.
    pub fn is_creature(self) -> bool {
        matches!(self, Self::Pig | Self::Bat | Self::Goblin)
    }
}

/// One thing or creature.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thing {
    /// Unique within a game, and the same for the thing's whole life.
    pub id: u32,
    /// What it is.
    pub kind: Kind,
    /// Its centre, also while it hangs on a hook.
    pub at: Vec2,
    /// How it moves, if it is a creature.
    pub motion: Option<Motion>,
    /// Whether it is a pig that carries a diamond.
    pub has_diamond: bool,
    /// The ticks until it goes off, if it is TNT that a blast has lit.
    pub fuse: Option<u8>,
}

/// How a creature moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// The middle of its range.
    pub home: Vec2,
    /// Its step in each tick.
    pub velocity: Vec2,
}

impl Thing {
    /// A thing at rest.
    pub fn new(id: u32, kind: Kind, at: Vec2) -> Self {
        Self { id, kind, at, motion: None, has_diamond: false, fuse: None }
    }

    /// The hook catches it within this distance of its centre.
    pub fn radius(&self) -> f32 {
        self.kind.values().radius
    }

    /// What it sells for, with any diamond that it carries.
    pub fn worth(&self) -> u32 {
        self.kind.values().worth + if self.has_diamond { Kind::Diamond.values().worth } else { 0 }
    }

    /// Whether it is a creature that heads left.
    pub fn faces_left(&self) -> bool {
        self.motion.is_some_and(|motion| motion.velocity.x < 0.0)
    }

    /// Whether any of it is within `distance` of `point`.
    pub(crate) fn is_within(&self, distance: f32, point: Vec2) -> bool {
        self.at.distance(point) <= distance + self.radius()
    }

    pub(crate) fn has_left_the_field(&self) -> bool {
        self.kind == Kind::Goblin
            && (self.at.x < -self.radius() || self.at.x > FIELD.x + self.radius())
    }

    /// Moves a creature by one tick.
    pub(crate) fn roam(&mut self, seed: u64, tick: u32) {
        let Some(Motion { home, velocity }) = &mut self.motion else { return };
        let KindValues { speed, range, radius, .. } = *self.kind.values();
        if self.kind == Kind::Bat && tick % VALUES.flutter_ticks == self.id % VALUES.flutter_ticks {
            let mut dice = Dice::new(seed, Purpose::Flutter { bat: self.id, tick });
            *velocity =
                Vec2::new(dice.sign() * dice.between(0.5, 1.0), dice.between(-0.7, 0.7)) * speed;
        }
        if self.kind != Kind::Goblin {
            let low = (*home - range).max(Vec2::new(radius, LAYER_EDGES[0]));
            let high = (*home + range).min(FIELD - radius);
            let next = self.at + *velocity;
            *velocity = Vec2::select(next.cmplt(low), velocity.abs(), *velocity);
            *velocity = Vec2::select(next.cmpgt(high), -velocity.abs(), *velocity);
        }
        self.at += *velocity;
    }
}
