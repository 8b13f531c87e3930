//! Measures the levels with the bot. The balance test and benchmark share this.

use gold_miner::bot;
use gold_miner::rules::{Difficulty, Thing};

/// How the bot fared on one level, over many seeds.
pub struct Trials {
    /// How far the goal lies above the money that the bot starts with.
    pub needed: u32,
    /// The least that any of the fields was worth.
    pub poorest_field: u32,
    /// What the bot earned on each, from least to most.
    pub earned: Vec<u32>,
}

impl Trials {
    pub fn run(difficulty: Difficulty, level: u32, seeds: u64) -> Self {
        let needed = difficulty.goal(level) - difficulty.goal(level - 1);
        let mut trials = Self { needed, poorest_field: u32::MAX, earned: Vec::new() };
        for seed in 0..seeds {
            let mut game = bot::trial(difficulty, level, seed);
            let start = game.miners[0].money;
            trials.poorest_field =
                trials.poorest_field.min(game.things.iter().map(Thing::worth).sum());
            bot::play_out(&mut game, seed);
            trials.earned.push(game.miners[0].money - start);
        }
        trials.earned.sort_unstable();
        trials
    }

    pub fn percent_won(&self) -> f64 {
        100.0 * self.earned.iter().filter(|&&earned| earned >= self.needed).count() as f64
            / self.earned.len() as f64
    }
}
