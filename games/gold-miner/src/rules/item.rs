//! Items, and the bar that holds them.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::{ItemValues, TICKS_PER_SECOND, VALUES};

/// What the shop sells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Item {
    /// Destroys the catch, so the rope comes back fast.
    Dynamite,
    /// Faster pulling for a while.
    Potion,
    /// Freezes every creature for a while.
    Snowflake,
    /// Adds time.
    Capsule,
}

impl Item {
    /// In the order of the bar.
    pub const ALL: [Self; 4] = [Self::Dynamite, Self::Potion, Self::Snowflake, Self::Capsule];

    /// Its duration and cooldown.
    pub fn values(self) -> &'static ItemValues {
        &VALUES.items[&self]
    }
}

/// One place in the bar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    /// How many are left.
    pub count: u8,
    /// The ticks until the next can be used.
    pub cooldown: u32,
}

/// A miner's items, indexed by [`Item`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ItemBar([Slot; 4]);

impl ItemBar {
    /// The share of its cooldown that `item` has still to wait, from 1 down to 0.
    pub fn cooling(&self, item: Item) -> f32 {
        self[item].cooldown as f32 / (item.values().cooldown_seconds * TICKS_PER_SECOND) as f32
    }

    pub(crate) fn cool(&mut self, ticks: u32) {
        for slot in &mut self.0 {
            slot.cooldown = slot.cooldown.saturating_sub(ticks);
        }
    }
}

impl Index<Item> for ItemBar {
    type Output = Slot;

    fn index(&self, item: Item) -> &Slot {
        &self.0[item as usize]
    }
}

impl IndexMut<Item> for ItemBar {
    fn index_mut(&mut self, item: Item) -> &mut Slot {
        &mut self.0[item as usize]
    }
}
