//! The fields that the tables give, and a quick look at their balance.

use std::collections::BTreeMap;

use gold_miner::bot::{self, Bot};
use gold_miner::rules::*;

use crate::balance::Trials;

fn counts(game: &Game) -> BTreeMap<Kind, usize> {
    let mut counts = BTreeMap::new();
    game.things.iter().for_each(|thing| *counts.entry(thing.kind).or_default() += 1);
    counts
}

fn every_level() -> impl Iterator<Item = (Difficulty, u32)> {
    Difficulty::ALL
        .into_iter()
        .flat_map(|difficulty| (1..=16).chain([50, 1000]).map(move |level| (difficulty, level)))
}

#[test]
fn only_places_are_random_and_every_thing_has_its_own() {
    for (difficulty, level) in every_level() {
        let first = bot::trial(difficulty, level, 0);
        let needed = first.goal().unwrap() - first.miners[0].money;
        assert!(
            needed > 0 && needed < first.things.iter().map(Thing::worth).sum(),
            "{difficulty:?} {level}"
        );
        for seed in 1..200 {
            let game = bot::trial(difficulty, level, seed);
            assert_eq!(counts(&game), counts(&first));
            assert_ne!(game.things, first.things);
            for (index, thing) in game.things.iter().enumerate() {
                let (low, high) = (thing.at - thing.radius(), thing.at + thing.radius());
                assert!(low.x > 0.0 && low.y > SURFACE_Y && high.cmplt(FIELD).all(), "{thing:?}");
                let way = thing.at - game.miners[0].hook.pivot;
                assert!(way.x.abs().atan2(way.y).to_degrees() < 75.0, "{thing:?} is out of reach");
                assert!(
                    thing.kind != Kind::Diamond || thing.at.y >= LAYER_EDGES[2],
                    "{difficulty:?} {level} {seed}"
                );
                let overlaps =
                    |other: &Thing| other.at.distance(thing.at) < other.radius() + thing.radius();
                assert!(!game.things[..index].iter().any(overlaps));
            }
        }
    }
}

#[test]
fn each_kind_lies_mostly_in_its_layer() {
    let things: Vec<Thing> =
        (0..200).flat_map(|seed| bot::trial(Difficulty::Normal, 7, seed).things).collect();
    let by_layer = |kind| {
        let of_kind = || things.iter().filter(move |thing| thing.kind == kind);
        [0, 1, 2].map(|layer| {
            of_kind()
                .filter(|it| (LAYER_EDGES[layer]..LAYER_EDGES[layer + 1]).contains(&it.at.y))
                .count()
        })
    };
    for (kind, layer) in
        [(Kind::SmallGold, 0), (Kind::SmallRock, 0), (Kind::MediumGold, 1), (Kind::LargeGold, 2)]
    {
        assert!(
            by_layer(kind)[layer] * 2 > by_layer(kind).iter().sum(),
            "{kind:?}: {:?}",
            by_layer(kind)
        );
    }
    assert_eq!(by_layer(Kind::Tnt)[0], 0);
}

#[test]
fn each_difficulty_has_what_it_promises() {
    let field = |difficulty, level| counts(&bot::trial(difficulty, level, 0));
    let gold = |counts: &BTreeMap<Kind, usize>| {
        counts.range(..=Kind::LargeGold).map(|(_, count)| count).sum::<usize>()
    };
    for level in 1..=20 {
        let [easy, normal, hard] = Difficulty::ALL.map(|difficulty| field(difficulty, level));
        assert!(!easy.contains_key(&Kind::Tnt) && !easy.contains_key(&Kind::Goblin));
        assert!(gold(&easy) > gold(&normal) && gold(&normal) >= gold(&hard), "level {level}");
        assert!(level < 3 || hard.len() == Kind::ALL.len(), "level {level}");
        assert!(level > 3 || !normal.contains_key(&Kind::Tnt));
    }
    assert!(
        [Kind::Tnt, Kind::Goblin]
            .iter()
            .all(|kind| field(Difficulty::Normal, 9).contains_key(kind))
    );
}

#[test]
fn the_bot_wins_the_first_level_and_less_often_later_and_harder() {
    let chance = |difficulty, level, seeds| {
        let trials = Trials::run(difficulty, level, seeds);
        assert!(trials.poorest_field >= trials.needed);
        trials.percent_won()
    };
    assert!(chance(Difficulty::Easy, 1, 200) >= 98.0);
    let by_level = [1, 8, 16].map(|level| chance(Difficulty::Normal, level, 40));
    let by_difficulty =
        [chance(Difficulty::Easy, 8, 40), by_level[1], chance(Difficulty::Hard, 8, 40)];
    for chances in [by_level, by_difficulty] {
        assert!(chances.is_sorted_by(|before, after| before > after), "{chances:?}");
    }
}

#[test]
fn a_match_never_runs_dry_and_favours_no_seat() {
    let mut totals = [0; 3];
    for seed in 0..30 {
        let mut game = Game::new_match(3, 120, seed);
        let mut bots = [0, 1, 2].map(|seat| Bot::new(seat, seed));
        while !game.is_over() {
            let presses: Vec<Press> = bots.iter_mut().filter_map(|bot| bot.decide(&game)).collect();
            game.tick(&presses);
            assert!((12..=32).contains(&game.things.len()), "{} things", game.things.len());
        }
        totals.iter_mut().zip(&game.miners).for_each(|(total, miner)| *total += miner.money);
    }
    println!("money by seat: {:?}", totals.map(|total| total / 30));
    assert!(totals.iter().max().unwrap() * 100 < totals.iter().min().unwrap() * 115, "{totals:?}");
}
