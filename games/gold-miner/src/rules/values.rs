//! The values and level tables, read from `values.toml`, which explains each of them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Item, Kind, Vec2};

/// The contents of `values.toml`.
pub static VALUES: LazyLock<Values> = LazyLock::new(|| {
    toml::from_str(include_str!("../../values.toml")).expect("values.toml is valid")
});

/// Every number that tunes the game.
#[derive(Deserialize)]
pub struct Values {
    /// How long a level lasts.
    pub level_seconds: u32,
    /// How many of the last seconds are counted down.
    pub countdown_seconds: u32,
    /// How far a blast reaches.
    pub blast_radius: f32,
    /// How far from its centre a goblin destroys things.
    pub goblin_reach: f32,
    pub(crate) fuse_ticks: u8,
    pub(crate) flutter_ticks: u32,
    pub(crate) potion_strength: f32,
    pub(crate) hook: HookValues,
    pub(crate) shop: ShopValues,
    pub(crate) contest: ContestValues,
    pub(crate) kinds: BTreeMap<Kind, KindValues>,
    pub(crate) items: BTreeMap<Item, ItemValues>,
    endless: Endless,
    levels: BTreeMap<Difficulty, Vec<Level>>,
}

#[derive(Deserialize)]
pub(crate) struct HookValues {
    pub swing_limit: f32,
    pub swing_speed: f32,
    pub swing_stall: f32,
    pub rest_length: f32,
    pub drop_speed: f32,
    pub empty_speed: f32,
    pub snap_speed: f32,
}

#[derive(Deserialize)]
pub(crate) struct ShopValues {
    pub price_spread: f32,
    pub price_growth: f32,
    pub most_held: u8,
}

#[derive(Deserialize)]
pub(crate) struct ContestValues {
    pub refill_ticks: u32,
    pub field: Counts,
    pub items: BTreeMap<Item, u8>,
}

/// The values of one kind of thing.
#[derive(Deserialize)]
pub struct KindValues {
    /// What it sells for.
    pub worth: u32,
    /// The hook catches it within this distance of its centre.
    pub radius: f32,
    /// How much rope comes back in a tick with this on the hook.
    pub pull: f32,
    pub(crate) layers: [u32; 3],
    #[serde(default)]
    pub(crate) speed: f32,
    #[serde(default)]
    pub(crate) range: Vec2,
}

/// The values of one item.
#[derive(Deserialize)]
pub struct ItemValues {
    /// How long its effect lasts, or how much time it adds.
    pub seconds: u32,
    /// How long until it can be used again.
    pub cooldown_seconds: u32,
    pub(crate) price: u32,
    pub(crate) stock: u8,
}

/// How many there are of each kind.
pub(crate) type Counts = BTreeMap<Kind, u32>;

#[derive(Deserialize)]
struct Level {
    earn: u32,
    #[serde(flatten)]
    field: Counts,
}

#[derive(Deserialize)]
struct Endless {
    repeated_levels: usize,
    growth_percent: u64,
    most_percent: u64,
}

/// Which table of levels a run follows.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Difficulty {
    /// More gold, and no TNT or goblins.
    Easy,
    /// TNT and goblins in the later levels.
    Normal,
    /// Every thing and creature by level 3.
    Hard,
}

impl Difficulty {
    /// From the easiest to the hardest.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    /// The money that passes `level`, which counts from 1. It is 0 for level 0.
    pub fn goal(self, level: u32) -> u32 {
        (1..=level).map(|level| self.earnings_asked(level)).fold(0, u32::saturating_add)
    }

    pub(crate) fn field(self, level: u32) -> &'static Counts {
        &self.row(level).0.field
    }

    fn earnings_asked(self, level: u32) -> u32 {
        let (row, repeats) = self.row(level);
        let worth: u32 = row.field.iter().map(|(kind, count)| kind.values().worth * count).sum();
        let Endless { growth_percent, most_percent, .. } = VALUES.endless;
        let grown = u64::from(row.earn) * (100 + growth_percent * repeats as u64) / 100;
        let asked = grown.min(u64::from(worth) * most_percent / 100) as u32;
        asked - asked % 10
    }

    /// The table's row for `level`, and how many earlier levels have used it.
    fn row(self, level: u32) -> (&'static Level, usize) {
        let table = &VALUES.levels[&self];
        let index = level.saturating_sub(1) as usize;
        let Some(beyond) = index.checked_sub(table.len()) else { return (&table[index], 0) };
        let cycle = VALUES.endless.repeated_levels;
        (&table[table.len() - cycle + beyond % cycle], 1 + beyond / cycle)
    }
}
