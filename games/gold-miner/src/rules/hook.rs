//! The hook on its rope.

use serde::{Deserialize, Serialize};

use super::{FIELD, Thing, VALUES, Vec2};

/// A miner's hook.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hook {
    /// The point that the rope hangs from.
    pub pivot: Vec2,
    /// Degrees from straight down, positive to the right.
    pub angle: f32,
    /// Whether the swing goes to the right.
    pub swings_right: bool,
    /// From the pivot to the tip.
    pub length: f32,
    /// What it is doing.
    pub state: HookState,
}

/// What a hook is doing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HookState {
    /// At rest, and ready to fire.
    Swinging,
    /// On its way out.
    Dropping,
    /// Coming back with a catch, which is no longer among the field's things.
    Pulling(Thing),
    /// Coming back from the field's edge with nothing.
    Returning,
    /// Coming back fast after a blast.
    Snapping,
}

impl Hook {
    pub(crate) fn new(pivot: Vec2) -> Self {
        Self {
            pivot,
            angle: 0.0,
            swings_right: true,
            length: VALUES.hook.rest_length,
            state: HookState::Swinging,
        }
    }

    /// The unit vector along the rope.
    pub fn direction(&self) -> Vec2 {
        let (sine, cosine) = libm::sincosf(self.angle.to_radians());
        Vec2::new(sine, cosine)
    }

    /// The point that catches.
    pub fn tip(&self) -> Vec2 {
        self.pivot + self.direction() * self.length
    }

    /// What hangs on it.
    pub fn catch(&self) -> Option<&Thing> {
        match &self.state {
            HookState::Pulling(thing) => Some(thing),
            _ => None,
        }
    }

    pub(crate) fn swing(&mut self) {
        let values = &VALUES.hook;
        let step = values.swing_speed * (1.0 - self.angle.abs() / values.swing_stall);
        self.angle += if self.swings_right { step } else { -step };
        if self.angle.abs() >= values.swing_limit {
            self.angle = values.swing_limit.copysign(self.angle);
            self.swings_right = self.angle < 0.0;
        }
    }

    pub(crate) fn is_at_the_edge(&self) -> bool {
        let tip = self.tip();
        tip.x <= 0.0 || tip.x >= FIELD.x || tip.y >= FIELD.y
    }

    /// Takes in rope. At the top the hook swings again, and gives up its catch.
    pub(crate) fn reel(&mut self, rope: f32) -> Option<Thing> {
        self.length = (self.length - rope).max(VALUES.hook.rest_length);
        self.carry_catch();
        if self.length > VALUES.hook.rest_length {
            return None;
        }
        let catch = self.catch().copied();
        self.state = HookState::Swinging;
        catch
    }

    /// Puts the catch where the claw holds it: just beyond the tip.
    pub(crate) fn carry_catch(&mut self) {
        const GRIP: f32 = 0.7;
        let (tip, direction) = (self.tip(), self.direction());
        if let HookState::Pulling(thing) = &mut self.state {
            thing.at = tip + direction * thing.radius() * GRIP;
        }
    }
}
