//! A computer player. It sees what a person sees, and like one it needs a moment to react and is a
//! little off in its timing, so its results are a fair measure of the levels.

use crate::rules::dice::{Dice, Purpose};
use crate::rules::{
    Difficulty, FIELD, Game, Hook, HookState, Input, Item, ItemBar, Kind, Press, TICKS_PER_SECOND,
    Thing, VALUES,
};

/// From the hook's return to the first thought of firing.
const REACTION_TICKS: u32 = 20;
/// The most by which a press comes early or late. Small errors are more likely.
const TIMING_ERROR_TICKS: f32 = 4.0;
/// A whole swing there and back.
const LOOK_AHEAD_TICKS: u32 = 270;
/// A shot that is further off than this is thought over again, as creatures turn and rivals catch.
const COMMIT_TICKS: u32 = 20;
/// The share of a thing's worth that goes to whatever must first be pulled out of its way.
const CLEARING_SHARE: f32 = 0.3;
/// A catch that brings less money than this for each tick of pulling is worth a stick of dynamite.
const POOR_RATE: f32 = 0.3;
/// A catch that takes longer than this is worth a potion.
const LONG_PULL_TICKS: f32 = 150.0;

/// Plays one seat.
pub struct Bot {
    seat: usize,
    dice: Dice,
    plan: Plan,
}

#[derive(Clone, Copy)]
enum Plan {
    AwaitHook,
    ThinkAt(u32),
    FireAt(u32),
}

impl Bot {
    /// A bot for the miner in `seat`. The seed decides its errors.
    pub fn new(seat: usize, seed: u64) -> Self {
        Self { seat, dice: Dice::new(seed, Purpose::Bot { seat }), plan: Plan::AwaitHook }
    }

    /// What it presses on seeing `game`. Ask before each tick.
    pub fn decide(&mut self, game: &Game) -> Option<Press> {
        let hook = game.miners.get(self.seat)?.hook;
        if hook.state != HookState::Swinging {
            self.plan = Plan::AwaitHook;
            return self.choose_item(game, &hook);
        }
        match self.plan {
            Plan::AwaitHook => self.plan = Plan::ThinkAt(game.ticks + REACTION_TICKS),
            Plan::ThinkAt(tick) if game.ticks >= tick => self.plan = self.think(game, hook),
            Plan::FireAt(tick) if game.ticks >= tick => {
                self.plan = Plan::AwaitHook;
                return Some(Press { seat: self.seat, input: Input::Fire });
            }
            Plan::ThinkAt(_) | Plan::FireAt(_) => {}
        }
        None
    }

    fn choose_item(&self, game: &Game, hook: &Hook) -> Option<Press> {
        let catch = hook.catch()?;
        let ticks = hook.length / catch.kind.values().pull;
        let wishes = [
            (Item::Dynamite, (catch.worth() as f32) < POOR_RATE * ticks),
            (Item::Potion, ticks > LONG_PULL_TICKS && catch.kind == Kind::LargeGold),
            (Item::Snowflake, game.things.iter().any(|thing| thing.has_diamond)),
        ];
        let wanted = wishes.into_iter().filter(|&(_, is_wanted)| is_wanted);
        wanted
            .map(|(item, _)| Press { seat: self.seat, input: Input::Use(item) })
            .find(|&press| game.allows(press))
    }

    /// Looks for the moment of the coming swing that brings the most money for its time.
    fn think(&mut self, game: &Game, mut hook: Hook) -> Plan {
        let rates: Vec<f32> = (0..LOOK_AHEAD_TICKS)
            .map(|wait| {
                let rate = money_per_tick(game, &hook, wait);
                hook.swing();
                rate
            })
            .collect();
        // A moment counts with its neighbours, as the press may be early or late.
        let likely = rates
            .windows(5)
            .map(|near| near[0] + 2.0 * near[1] + 3.0 * near[2] + 2.0 * near[3] + near[4]);
        match likely.zip(2..).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((rate, wait)) if rate > 0.0 && wait <= COMMIT_TICKS => {
                let error = (self.dice.between(-0.5, 0.5) + self.dice.between(-0.5, 0.5))
                    * TIMING_ERROR_TICKS;
                Plan::FireAt((game.ticks + wait).saturating_add_signed(error.round() as i32))
            }
            _ => Plan::ThinkAt(game.ticks + COMMIT_TICKS / 2),
        }
    }
}

/// What firing would bring, if the hook stands like this after `wait` ticks.
fn money_per_tick(game: &Game, hook: &Hook, wait: u32) -> f32 {
    let direction = hook.direction();
    let drop_ticks = |rope: f32| (rope - hook.length) / VALUES.hook.drop_speed;
    let meet = |thing: &'_ Thing| {
        let moving_ticks =
            wait as f32 + drop_ticks(thing.at.distance(hook.pivot)) - game.frozen_ticks as f32;
        let at = thing.at
            + thing
                .motion
                .map(|motion| motion.velocity * moving_ticks.max(0.0))
                .unwrap_or_default();
        let way = at - hook.pivot;
        let is_hit =
            direction.perp_dot(way).abs() < thing.radius() && (0.0..FIELD.x).contains(&at.x);
        is_hit.then(|| (direction.dot(way) - thing.radius(), *thing))
    };
    let in_line: Vec<(f32, Thing)> = game.things.iter().filter_map(meet).collect();
    let Some((rope, first)) = in_line.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else { return 0.0 };
    let ticks = wait as f32 + drop_ticks(*rope) + (rope - hook.length) / first.kind.values().pull;
    if first.kind == Kind::Tnt || ticks > game.ticks_left as f32 {
        return 0.0;
    }
    let behind = in_line.iter().filter(|(_, thing)| thing.id != first.id && thing.motion.is_none());
    let uncovered = behind.map(|(_, thing)| thing.worth()).max().unwrap_or(0) as f32;
    // Getting ready for the next shot takes about a second, however short this one is.
    (first.worth() as f32 + CLEARING_SHARE * uncovered) / (ticks + TICKS_PER_SECOND as f32)
}

/// A level as the bot is tested on it: with the last level's goal as its money, and no items.
pub fn trial(difficulty: Difficulty, level: u32, seed: u64) -> Game {
    Game::new_level(
        difficulty,
        level,
        seed,
        difficulty.goal(level.saturating_sub(1)),
        ItemBar::default(),
    )
}

/// Lets bots play every seat until the game is over.
pub fn play_out(game: &mut Game, seed: u64) {
    let mut bots: Vec<Bot> = (0..game.miners.len()).map(|seat| Bot::new(seat, seed)).collect();
    while !game.is_over() {
        let presses: Vec<Press> = bots.iter_mut().filter_map(|bot| bot.decide(game)).collect();
        game.tick(&presses);
    }
}
