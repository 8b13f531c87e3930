//! A single player's run: levels, with a shop between them, until one is lost.

use serde::{Deserialize, Serialize};

use super::dice::{Dice, Purpose};
use super::{Difficulty, Game, Item, ItemBar, VALUES};

/// A run, which is all that a save holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The table of levels that it follows.
    pub difficulty: Difficulty,
    /// The level being played, from 1. In the shop, it is the one that comes next.
    pub level: u32,
    /// Where the player is.
    pub stage: Stage,
    seed: u64,
}

/// Where the player is in a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// In a level. Once its game is over, call [`Run::advance`].
    Level(Game),
    /// Between levels.
    Shop(Shop),
    /// A level was lost.
    Over(Score),
}

/// How far a run came. A better score compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Score {
    /// The highest level passed, or 0.
    pub level_passed: u32,
    /// The money at the end.
    pub money: u32,
}

/// The shop, and what the player has brought to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shop {
    /// The player's money.
    pub money: u32,
    /// The player's items.
    pub items: ItemBar,
    /// One offer for each item.
    pub offers: Vec<Offer>,
}

/// An item on sale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// What is sold.
    pub item: Item,
    /// The price of one.
    pub price: u32,
    /// How many are left.
    pub stock: u8,
}

/// Why an item cannot be bought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuyError {
    /// The shop has no more of it.
    SoldOut,
    /// The player has too little money.
    TooDear,
    /// The bar holds no more of it.
    BarFull,
}

impl Run {
    /// The highest level that a save or the command line may name: ten weeks of play without a
    /// break.
    pub const MAX_LEVEL: u32 = 100_000;

    /// A run at the start of level 1.
    pub fn new(difficulty: Difficulty, seed: u64) -> Self {
        let game = Game::new_level(difficulty, 1, seed, 0, ItemBar::default());
        Self { difficulty, level: 1, stage: Stage::Level(game), seed }
    }

    /// The money that passes [`Run::level`].
    pub fn goal(&self) -> u32 {
        self.difficulty.goal(self.level)
    }

    /// What the run would count for if it ended now.
    pub fn score(&self) -> Score {
        let money = match &self.stage {
            Stage::Level(game) => game.miners[0].money,
            Stage::Shop(shop) => shop.money,
            Stage::Over(score) => return *score,
        };
        Score { level_passed: self.level - 1, money }
    }

    /// Goes from a level that is over to the shop or the run's end, or from the shop to the next
    /// level. At any other time it does nothing.
    pub fn advance(&mut self) {
        self.stage = match &self.stage {
            Stage::Level(game) if game.is_over() && game.has_reached_goal() => {
                self.level += 1;
                let mut items = game.miners[0].items;
                items.cool(u32::MAX);
                Stage::Shop(Shop { money: game.miners[0].money, items, offers: self.offers() })
            }
            Stage::Level(game) if game.is_over() => Stage::Over(self.score()),
            Stage::Shop(shop) => Stage::Level(Game::new_level(
                self.difficulty,
                self.level,
                self.seed,
                shop.money,
                shop.items,
            )),
            Stage::Level(_) | Stage::Over(_) => return,
        };
    }

    /// Whether a run that came from a file is safe to play.
    pub(crate) fn is_sound(&self) -> bool {
        let is_playable = match &self.stage {
            Stage::Level(game) => {
                game.is_sound() && game.miners.len() == 1 && game.goal().is_some()
            }
            Stage::Shop(_) => true,
            Stage::Over(_) => false,
        };
        (1..=Self::MAX_LEVEL).contains(&self.level) && is_playable
    }

    fn offers(&self) -> Vec<Offer> {
        const PRICE_STEP: u32 = 5;
        let mut dice = Dice::new(self.seed, Purpose::Shop(self.level));
        let growth = 1.0 + VALUES.shop.price_growth * (self.level - 2) as f32;
        let offer = |item: Item| {
            let luck = 1.0 + dice.between(-1.0, 1.0) * VALUES.shop.price_spread;
            let price = (item.values().price as f32 * growth * luck) as u32;
            Offer { item, price: price - price % PRICE_STEP, stock: item.values().stock }
        };
        Item::ALL.map(offer).to_vec()
    }
}

impl Shop {
    /// The price of `item`, if it can be bought now.
    pub fn quote(&self, item: Item) -> Result<u32, BuyError> {
        let offer = self
            .offers
            .iter()
            .find(|offer| offer.item == item && offer.stock > 0)
            .ok_or(BuyError::SoldOut)?;
        if self.items[item].count >= VALUES.shop.most_held {
            Err(BuyError::BarFull)
        } else if offer.price > self.money {
            Err(BuyError::TooDear)
        } else {
            Ok(offer.price)
        }
    }

    /// Buys one of `item`.
    pub fn buy(&mut self, item: Item) -> Result<(), BuyError> {
        self.money -= self.quote(item)?;
        self.items[item].count += 1;
        if let Some(offer) =
            self.offers.iter_mut().find(|offer| offer.item == item && offer.stock > 0)
        {
            offer.stock -= 1;
        }
        Ok(())
    }
}
