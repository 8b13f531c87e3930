//! How often the bot wins each level, and how far it gets in whole runs. Fails if a target is
//! missed.

#[path = "../tests/common/balance.rs"]
mod balance;

use balance::Trials;
use gold_miner::bot;
use gold_miner::rules::{Difficulty, Run, Stage};

const SEEDS: u64 = 200;
const LEVELS: u32 = 16;
/// The least chance of winning level 1 on easy, in percent.
const FIRST_LEVEL_TARGET: f64 = 98.0;
/// By luck, a later level may be won on two more seeds than the one before.
const LUCK_PERCENT: f64 = 1.0;

fn main() {
    let mut chances: Vec<Vec<f64>> = Vec::new();
    for difficulty in Difficulty::ALL {
        println!("\n{difficulty:?}\nlevel  needed  field worth  median earned    won");
        let measure = |level| {
            let trials = Trials::run(difficulty, level, SEEDS);
            let Trials { needed, poorest_field, ref earned } = trials;
            let (median, won) = (earned[earned.len() / 2], trials.percent_won());
            println!("{level:5} {needed:7} {poorest_field:12} {median:14} {won:5.1}%");
            assert!(poorest_field >= needed, "a field is worth less than its goal needs");
            won
        };
        chances.push((1..=LEVELS).map(measure).collect());

        let mut passed: Vec<u32> = (0..SEEDS).map(|seed| levels_passed(difficulty, seed)).collect();
        passed.sort_unstable();
        let [low, median, high] = [10, 50, 90].map(|percent| passed[passed.len() * percent / 100]);
        println!("A run with no items passes {median} levels; eight in ten pass {low} to {high}.");
    }
    assert!(chances[0][0] >= FIRST_LEVEL_TARGET, "level 1 on easy is too hard");
    for by_level in &chances {
        assert!(
            by_level.is_sorted_by(|earlier, later| earlier + LUCK_PERCENT >= *later),
            "the chance rises with the level"
        );
    }
    for level in 0..LEVELS as usize {
        assert!(
            chances.is_sorted_by(|easier, harder| easier[level] >= harder[level]),
            "it rises with the difficulty"
        );
    }
}

fn levels_passed(difficulty: Difficulty, seed: u64) -> u32 {
    let mut run = Run::new(difficulty, seed);
    loop {
        match &mut run.stage {
            Stage::Level(game) => bot::play_out(game, seed),
            Stage::Shop(_) => {}
            Stage::Over(score) => return score.level_passed,
        }
        run.advance();
    }
}
