//! The hook, the things and the items, on fields laid out for the purpose.

use gold_miner::bot;
use gold_miner::rules::*;

const FIRE: Press = Press { seat: 0, input: Input::Fire };

/// A level with these things at these offsets from the pivot, a rock out of the way, and two of
/// each item.
fn field(things: &[(Kind, f32, f32)]) -> Game {
    let mut game = bot::trial(Difficulty::Easy, 1, 0);
    let pivot = game.miners[0].hook.pivot;
    let all = things.iter().chain(&[(Kind::SmallRock, -600.0, 560.0)]);
    game.things = all
        .zip(0..)
        .map(|(&(kind, x, y), id)| Thing::new(id, kind, pivot + Vec2::new(x, y)))
        .collect();
    for thing in game.things.iter_mut().filter(|thing| thing.kind.is_creature()) {
        thing.motion = Some(Motion { home: thing.at, velocity: Vec2::X });
    }
    for item in Item::ALL {
        game.miners[0].items[item].count = 2;
    }
    game
}

fn use_item(game: &mut Game, item: Item) -> Vec<Event> {
    game.tick(&[Press { seat: 0, input: Input::Use(item) }])
}

fn wait(game: &mut Game, ticks: u32) -> Vec<Event> {
    (0..ticks).flat_map(|_| game.tick(&[])).collect()
}

/// Fires, and plays until the hook is back.
fn shoot(game: &mut Game) -> Vec<Event> {
    let mut events = game.tick(&[FIRE]);
    while game.miners[0].hook.state != HookState::Swinging {
        events.extend(game.tick(&[]));
    }
    events
}

fn ticks_to_fetch(kind: Kind) -> u32 {
    let mut game = field(&[(kind, 0.0, 400.0)]);
    shoot(&mut game);
    assert_eq!(game.miners[0].money, kind.values().worth);
    game.ticks
}

#[test]
fn the_hook_swings_between_its_limits_and_is_fastest_at_the_bottom() {
    let mut game = field(&[]);
    let angles: Vec<f32> =
        (0..600).map(|_| (game.tick(&[]), game.miners[0].hook.angle).1).collect();
    assert_eq!(angles.iter().copied().reduce(f32::max), Some(75.0));
    assert_eq!(angles.iter().copied().reduce(f32::min), Some(-75.0));
    for pair in angles.windows(2).filter(|pair| pair[1].abs() < 75.0) {
        let expected = 1.7 * (1.0 - pair[0].abs() / 130.0);
        assert!(((pair[1] - pair[0]).abs() - expected).abs() < 1e-4, "{pair:?}");
    }
}

#[test]
fn the_hook_catches_within_the_radius_and_else_turns_at_the_edge() {
    let radius = Kind::MediumGold.values().radius;
    let mut game = field(&[(Kind::MediumGold, radius - 1.0, 300.0)]);
    let events = shoot(&mut game);
    assert!(
        matches!(events[..], [Event::Fired { .. }, Event::Caught { .. }, Event::Sold { .. }]),
        "{events:?}"
    );

    let mut game = field(&[(Kind::MediumGold, radius + 1.0, 300.0)]);
    assert_eq!(shoot(&mut game), [Event::Fired { seat: 0 }, Event::Missed { seat: 0 }]);
    assert_eq!((game.miners[0].money, game.things.len()), (0, 2));
}

#[test]
fn heavier_things_come_up_slower() {
    let by_weight =
        [Kind::Diamond, Kind::SmallGold, Kind::MediumGold, Kind::LargeGold, Kind::LargeRock];
    assert!(by_weight.map(ticks_to_fetch).is_sorted_by(|lighter, heavier| lighter < heavier));
}

#[test]
fn tnt_destroys_what_is_near_and_sets_off_other_tnt_in_turn() {
    let mut game = field(&[
        (Kind::Tnt, 0.0, 400.0),
        (Kind::Tnt, 120.0, 400.0),
        (Kind::LargeGold, -100.0, 400.0),
        (Kind::Diamond, 220.0, 400.0),
        (Kind::SmallGold, 400.0, 400.0),
    ]);
    game.tick(&[FIRE]);
    let blasts: Vec<u32> =
        (0..90).filter(|_| matches!(game.tick(&[])[..], [Event::Blast { .. }, ..])).collect();
    assert!(matches!(blasts[..], [first, second] if second > first), "{blasts:?}");
    assert_eq!(
        game.things.iter().map(|thing| thing.kind).collect::<Vec<_>>(),
        [Kind::SmallGold, Kind::SmallRock]
    );
    assert_eq!((game.miners[0].hook.state, game.miners[0].money), (HookState::Swinging, 0));
}

#[test]
fn a_pig_picks_up_one_diamond_and_is_worth_that_much_more() {
    let mut game = field(&[
        (Kind::Pig, 0.0, 400.0),
        (Kind::Diamond, 80.0, 400.0),
        (Kind::Diamond, 150.0, 400.0),
    ]);
    let mut facings = Vec::new();
    for _ in 0..700 {
        game.tick(&[]);
        facings.push(game.things[0].faces_left());
        assert!((game.things[0].at.x - 640.0).abs() <= 170.0);
    }
    facings.dedup();
    assert_eq!(facings, [false, true, false]);
    assert_eq!((game.things.len(), game.things[0].worth()), (3, 620));
}

#[test]
fn a_bat_flutters_both_ways_within_its_range() {
    let mut game = field(&[(Kind::Bat, 0.0, 400.0)]);
    let home = game.things[0].at;
    let path: Vec<Vec2> = (0..3000).map(|_| (game.tick(&[]), game.things[0].at - home).1).collect();
    let farthest = path.iter().fold(Vec2::ZERO, |farthest, offset| farthest.max(offset.abs()));
    assert!(
        farthest.cmple(Vec2::new(120.0, 45.0)).all() && farthest.cmpgt(Vec2::new(60.0, 20.0)).all(),
        "{farthest}"
    );
}

#[test]
fn a_goblin_destroys_what_it_reaches_and_walks_off() {
    let mut game = field(&[
        (Kind::Goblin, 0.0, 400.0),
        (Kind::LargeGold, 200.0, 420.0),
        (Kind::Diamond, 200.0, 300.0),
    ]);
    let events = wait(&mut game, 2200);
    assert!(
        matches!(events[..], [Event::Eaten { thing }] if thing.kind == Kind::LargeGold),
        "{events:?}"
    );
    assert_eq!(game.things.len(), 2);
}

#[test]
fn dynamite_needs_a_catch_and_then_cools_down() {
    let mut game = field(&[(Kind::LargeRock, 0.0, 200.0), (Kind::LargeRock, 0.0, 400.0)]);
    assert_eq!(use_item(&mut game, Item::Dynamite), []);
    game.tick(&[FIRE]);
    wait(&mut game, 20);
    assert!(matches!(
        use_item(&mut game, Item::Dynamite)[..],
        [Event::Used { .. }, Event::Destroyed { .. }]
    ));
    wait(&mut game, 5);
    assert_eq!((game.miners[0].hook.state, game.miners[0].money), (HookState::Swinging, 0));

    game.tick(&[FIRE]);
    wait(&mut game, 50);
    assert!(game.miners[0].hook.catch().is_some());
    assert_eq!(use_item(&mut game, Item::Dynamite), []);
    wait(&mut game, 125);
    assert_eq!(use_item(&mut game, Item::Dynamite).len(), 2);
    assert_eq!(game.miners[0].items[Item::Dynamite].count, 0);
}

#[test]
fn the_potion_speeds_up_pulling_for_a_while() {
    let mut game = field(&[(Kind::LargeGold, 0.0, 400.0)]);
    use_item(&mut game, Item::Potion);
    shoot(&mut game);
    assert!(game.ticks < ticks_to_fetch(Kind::LargeGold) * 6 / 10);
    wait(&mut game, Item::Potion.values().seconds * TICKS_PER_SECOND);
    assert_eq!(game.miners[0].strong_ticks, 0);
}

#[test]
fn the_snowflake_freezes_every_creature_for_a_while() {
    let mut game =
        field(&[(Kind::Pig, 0.0, 200.0), (Kind::Bat, 0.0, 300.0), (Kind::Goblin, 0.0, 400.0)]);
    let before = game.things.clone();
    use_item(&mut game, Item::Snowflake);
    wait(&mut game, Item::Snowflake.values().seconds * TICKS_PER_SECOND - 1);
    assert_eq!(game.things, before);
    game.tick(&[]);
    assert!(game.things.iter().zip(before).take(3).all(|(now, before)| now.at != before.at));
}

#[test]
fn the_clock_counts_down_and_the_capsule_adds_to_it() {
    let mut game = field(&[]);
    assert_eq!(game.seconds_left(), 60);
    use_item(&mut game, Item::Capsule);
    let events = wait(&mut game, 10_000);
    assert_eq!(game.ticks, (60 + Item::Capsule.values().seconds) * TICKS_PER_SECOND);
    let countdown = (1..=10).rev().map(|seconds| Event::Countdown { seconds });
    assert_eq!(events, countdown.chain([Event::Ended]).collect::<Vec<_>>());
}

#[test]
fn a_level_can_be_finished_early_only_once_its_goal_is_reached() {
    let finish = Press { seat: 0, input: Input::Finish };
    let mut game = field(&[(Kind::SmallGold, 0.0, 200.0)]);
    game.miners[0].money = game.goal().unwrap() - 50;
    assert_eq!(game.tick(&[finish]), []);
    assert!(shoot(&mut game).contains(&Event::GoalReached));
    assert_eq!(game.tick(&[finish]), [Event::Ended]);
}

#[test]
fn two_hooks_on_one_nugget_in_the_same_tick_give_one_owner() {
    let mut owners = Vec::new();
    for first_tick in [1, 2] {
        let mut game = Game::new_match(2, 60, 0);
        game.ticks = first_tick;
        game.things = vec![Thing::new(1000, Kind::LargeGold, Vec2::new(640.0, PIVOT_Y + 320.0))];
        (game.miners[0].hook.angle, game.miners[1].hook.angle) = (45.0, -45.0);
        game.tick(&[FIRE, Press { seat: 1, ..FIRE }]);
        while !game.miners.iter().any(|miner| miner.hook.catch().is_some()) {
            game.tick(&[]);
        }
        let nugget = Vec2::new(640.0, PIVOT_Y + 320.0);
        assert!(
            game.miners.iter().all(|miner| miner.hook.tip().distance(nugget) < 50.0),
            "both hooks touch it"
        );
        let sales = wait(&mut game, 400).into_iter();
        let sales =
            sales.filter(|event| matches!(event, Event::Sold { thing, .. } if thing.id == 1000));
        let sellers: Vec<usize> = sales.filter_map(|event| event.seat()).collect();
        assert_eq!(sellers.len(), 1);
        owners.extend(sellers);
    }
    assert_ne!(owners[0], owners[1], "no seat always wins a tie");
}

#[test]
fn a_run_goes_through_the_shop_with_its_money_and_ends_on_a_loss() {
    let mut run = Run::new(Difficulty::Easy, 1);
    let Stage::Level(game) = &mut run.stage else { panic!("a run starts in a level") };
    bot::play_out(game, 1);
    let money = game.miners[0].money;
    run.advance();

    let Stage::Shop(shop) = &mut run.stage else { panic!("the level was won") };
    let price = shop.quote(Item::Potion).unwrap();
    shop.buy(Item::Potion).unwrap();
    assert_eq!(shop.buy(Item::Potion), Err(BuyError::SoldOut));
    assert_eq!(Shop { money: 0, ..shop.clone() }.buy(Item::Dynamite), Err(BuyError::TooDear));
    shop.items[Item::Dynamite].count = 9;
    assert_eq!(shop.buy(Item::Dynamite), Err(BuyError::BarFull));
    run.advance();

    let Stage::Level(game) = &mut run.stage else { panic!("the shop leads to a level") };
    assert_eq!(
        (game.miners[0].money, game.miners[0].items[Item::Potion].count),
        (money - price, 1)
    );
    wait(game, 3600);
    run.advance();
    assert_eq!(run.stage, Stage::Over(Score { level_passed: 1, money: money - price }));
}
