//! One level or match, and its tick.

use serde::{Deserialize, Serialize};

use super::dice::{Dice, Purpose};
use super::{
    Difficulty, FIELD, Hook, HookState, Item, ItemBar, Kind, MAX_PLAYERS, PIVOT_Y,
    TICKS_PER_SECOND, Thing, VALUES, Vec2,
};

/// The whole state of a level or a match. To pause it, do not tick it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Game {
    /// Whether it is a level or a match.
    pub mode: Mode,
    /// The ticks played so far.
    pub ticks: u32,
    /// The ticks on the clock.
    pub ticks_left: u32,
    /// The ticks until frozen creatures move again.
    pub frozen_ticks: u32,
    /// The miners by seat, from left to right. A level has one.
    pub miners: Vec<Miner>,
    /// What is in the ground, creatures included.
    pub things: Vec<Thing>,
    pub(super) seed: u64,
    pub(super) next_id: u32,
}

/// What a game is played for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// One miner must reach a sum of money.
    Level {
        /// The money that passes the level.
        goal: u32,
    },
    /// Miners compete on a field that refills.
    Match,
}

/// One player in a game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Miner {
    /// The miner's hook, whose pivot also says where the miner stands.
    pub hook: Hook,
    /// All that the miner has, earlier levels included.
    pub money: u32,
    /// The item bar.
    pub items: ItemBar,
    /// The ticks until the potion wears off.
    pub strong_ticks: u32,
}

/// What a player can do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// Fires the hook.
    Fire,
    /// Uses an item.
    Use(Item),
    /// Ends a level early, once its goal is reached.
    Finish,
}

/// An input, and who gave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Press {
    /// An index into [`Game::miners`].
    pub seat: usize,
    /// What was pressed.
    pub input: Input,
}

/// What happened in a tick, for sound and effects. A `seat` is an index into [`Game::miners`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are named in their variants' text")]
pub enum Event {
    /// A hook was fired.
    Fired { seat: usize },
    /// A hook closed on a thing.
    Caught { seat: usize, thing: Thing },
    /// A hook met the field's edge.
    Missed { seat: usize },
    /// A catch reached the top, and its miner got [`Thing::worth`].
    Sold { seat: usize, thing: Thing },
    /// An item was used. For dynamite, [`Event::Destroyed`] follows with the catch.
    Used { seat: usize, item: Item },
    /// TNT went off at a point.
    Blast { at: Vec2 },
    /// A blast or dynamite destroyed a thing.
    Destroyed { thing: Thing },
    /// A goblin destroyed a thing.
    Eaten { thing: Thing },
    /// A pig picked up the diamond at a point.
    PickedUp { at: Vec2 },
    /// A new thing came into a match's field.
    Appeared { thing: Thing },
    /// The money reached the level's goal.
    GoalReached,
    /// One of the last seconds began.
    Countdown { seconds: u32 },
    /// The game is over.
    Ended,
}

impl Event {
    /// The seat of the miner that it is about, if any.
    pub fn seat(&self) -> Option<usize> {
        match *self {
            Self::Fired { seat }
            | Self::Caught { seat, .. }
            | Self::Missed { seat }
            | Self::Sold { seat, .. }
            | Self::Used { seat, .. } => Some(seat),
            _ => None,
        }
    }
}

impl Game {
    /// The start of `level`, which counts from 1.
    pub fn new_level(
        difficulty: Difficulty,
        level: u32,
        seed: u64,
        money: u32,
        items: ItemBar,
    ) -> Self {
        let mode = Mode::Level { goal: difficulty.goal(level) };
        let mut game = Self::empty(mode, 1, VALUES.level_seconds, seed, items);
        game.miners[0].money = money;
        game.lay_out(difficulty.field(level), Dice::new(seed, Purpose::Level(level)));
        game
    }

    /// The start of a match for one to [`MAX_PLAYERS`] players.
    pub fn new_match(players: usize, seconds: u32, seed: u64) -> Self {
        let mut items = ItemBar::default();
        for (&item, &count) in &VALUES.contest.items {
            items[item].count = count;
        }
        let mut game =
            Self::empty(Mode::Match, players.clamp(1, MAX_PLAYERS), seconds, seed, items);
        game.lay_out(&VALUES.contest.field, Dice::new(seed, Purpose::Level(0)));
        game
    }

    fn empty(mode: Mode, players: usize, seconds: u32, seed: u64, items: ItemBar) -> Self {
        let miner = |seat| {
            let pivot = Vec2::new(FIELD.x * (seat as f32 + 0.5) / players as f32, PIVOT_Y);
            Miner { hook: Hook::new(pivot), money: 0, items, strong_ticks: 0 }
        };
        let miners = (0..players).map(miner).collect();
        let ticks_left = seconds.saturating_mul(TICKS_PER_SECOND);
        Self {
            mode,
            ticks: 0,
            ticks_left,
            frozen_ticks: 0,
            miners,
            things: Vec::new(),
            seed,
            next_id: 0,
        }
    }

    /// Whether the clock has run out. After that, a tick changes nothing.
    pub fn is_over(&self) -> bool {
        self.ticks_left == 0
    }

    /// The clock as a player reads it.
    pub fn seconds_left(&self) -> u32 {
        self.ticks_left.div_ceil(TICKS_PER_SECOND)
    }

    /// The money that passes the level. A match has none.
    pub fn goal(&self) -> Option<u32> {
        match self.mode {
            Mode::Level { goal } => Some(goal),
            Mode::Match => None,
        }
    }

    /// Whether this is a level whose goal has been reached.
    pub fn has_reached_goal(&self) -> bool {
        self.goal().is_some_and(|goal| self.miners.iter().any(|miner| miner.money >= goal))
    }

    /// Whether a game that came from a file or a socket is safe to tick and draw.
    pub(crate) fn is_sound(&self) -> bool {
        let is_near = |point: Vec2| point.abs().cmplt(FIELD * 2.0).all();
        let is_in_place = |thing: &Thing| {
            is_near(thing.at) && thing.motion.is_none_or(|way| is_near(way.velocity))
        };
        let mut hooks = self.miners.iter().map(|miner| &miner.hook);
        (1..=MAX_PLAYERS).contains(&self.miners.len())
            && self.things.iter().all(is_in_place)
            && hooks.all(|hook| {
                is_near(hook.pivot) && is_near(hook.tip()) && hook.catch().is_none_or(is_in_place)
            })
    }

    /// Whether a press would do anything now. One that would not uses up nothing.
    pub fn allows(&self, Press { seat, input }: Press) -> bool {
        let Some(miner) = self.miners.get(seat).filter(|_| !self.is_over()) else { return false };
        match input {
            Input::Fire => miner.hook.state == HookState::Swinging,
            Input::Finish => self.has_reached_goal(),
            Input::Use(item) => {
                let has_target = match item {
                    Item::Dynamite => miner.hook.catch().is_some(),
                    Item::Snowflake => self.things.iter().any(|thing| thing.kind.is_creature()),
                    Item::Potion | Item::Capsule => true,
                };
                has_target && miner.items[item].count > 0 && miner.items[item].cooldown == 0
            }
        }
    }

    /// Applies the presses to the game as it stands, then moves it on by one tick.
    pub fn tick(&mut self, presses: &[Press]) -> Vec<Event> {
        let mut events = Vec::new();
        if self.is_over() {
            return events;
        }
        let had_reached_goal = self.has_reached_goal();
        for &press in presses {
            if self.allows(press) {
                self.apply(press, &mut events);
            }
        }
        // The first to move wins a thing that two reach at once, so the seats take turns at being
        // first.
        for turn in 0..self.miners.len() {
            self.move_miner((turn + self.ticks as usize) % self.miners.len(), &mut events);
        }
        self.burn_fuses(&mut events);
        match self.frozen_ticks {
            0 => self.move_creatures(&mut events),
            _ => self.frozen_ticks -= 1,
        }
        if self.mode == Mode::Match && self.ticks.is_multiple_of(VALUES.contest.refill_ticks) {
            events.extend(self.refill().map(|thing| Event::Appeared { thing }));
        }
        if self.has_reached_goal() && !had_reached_goal {
            events.push(Event::GoalReached);
        }
        self.run_clock(&mut events);
        events
    }

    fn apply(&mut self, Press { seat, input }: Press, events: &mut Vec<Event>) {
        let miner = &mut self.miners[seat];
        match input {
            Input::Fire => {
                miner.hook.state = HookState::Dropping;
                events.push(Event::Fired { seat });
            }
            Input::Finish => self.ticks_left = 0,
            Input::Use(item) => {
                miner.items[item].count -= 1;
                miner.items[item].cooldown = item.values().cooldown_seconds * TICKS_PER_SECOND;
                events.push(Event::Used { seat, item });
                let ticks = item.values().seconds * TICKS_PER_SECOND;
                match item {
                    Item::Dynamite => {
                        events.extend(miner.hook.catch().map(|&thing| Event::Destroyed { thing }));
                        miner.hook.state = HookState::Snapping;
                    }
                    Item::Potion => miner.strong_ticks = ticks,
                    Item::Snowflake => self.frozen_ticks = ticks,
                    Item::Capsule => self.ticks_left = self.ticks_left.saturating_add(ticks),
                }
            }
        }
    }

    fn move_miner(&mut self, seat: usize, events: &mut Vec<Event>) {
        let miner = &mut self.miners[seat];
        let strength = if miner.strong_ticks > 0 { VALUES.potion_strength } else { 1.0 };
        miner.strong_ticks = miner.strong_ticks.saturating_sub(1);
        miner.items.cool(1);
        let rope = match miner.hook.state {
            HookState::Swinging => return miner.hook.swing(),
            HookState::Dropping => return self.drop_hook(seat, events),
            HookState::Pulling(thing) => thing.kind.values().pull * strength,
            HookState::Returning => VALUES.hook.empty_speed,
            HookState::Snapping => VALUES.hook.snap_speed,
        };
        if let Some(thing) = miner.hook.reel(rope) {
            miner.money = miner.money.saturating_add(thing.worth());
            events.push(Event::Sold { seat, thing });
        }
    }

    fn drop_hook(&mut self, seat: usize, events: &mut Vec<Event>) {
        let hook = &mut self.miners[seat].hook;
        hook.length += VALUES.hook.drop_speed;
        let tip = hook.tip();
        // Creatures are later in the list, and in front of what they pass.
        match self.things.iter().rposition(|thing| thing.is_within(0.0, tip)) {
            Some(index) if self.things[index].kind == Kind::Tnt => {
                hook.state = HookState::Snapping;
                self.things[index].fuse = Some(0);
            }
            Some(index) => {
                let thing = self.things.remove(index);
                hook.state = HookState::Pulling(thing);
                events.push(Event::Caught { seat, thing });
            }
            None if hook.is_at_the_edge() => {
                hook.state = HookState::Returning;
                events.push(Event::Missed { seat });
            }
            None => {}
        }
    }

    fn burn_fuses(&mut self, events: &mut Vec<Event>) {
        let blasts: Vec<Vec2> =
            self.things.extract_if(.., |thing| thing.fuse == Some(0)).map(|tnt| tnt.at).collect();
        for at in blasts {
            events.push(Event::Blast { at });
            let is_hit = |thing: &Thing| thing.is_within(VALUES.blast_radius, at);
            let destroyed =
                self.things.extract_if(.., |thing| thing.kind != Kind::Tnt && is_hit(thing));
            events.extend(destroyed.map(|thing| Event::Destroyed { thing }));
            for tnt in self.things.iter_mut().filter(|thing| is_hit(thing)) {
                tnt.fuse.get_or_insert(VALUES.fuse_ticks);
            }
        }
        for fuse in self.things.iter_mut().filter_map(|thing| thing.fuse.as_mut()) {
            *fuse -= 1;
        }
    }

    fn move_creatures(&mut self, events: &mut Vec<Event>) {
        let mut taken = Vec::new();
        for index in 0..self.things.len() {
            self.things[index].roam(self.seed, self.ticks);
            let creature = self.things[index];
            let mut free = self
                .things
                .iter()
                .filter(|thing| !thing.kind.is_creature() && !taken.contains(&thing.id));
            if creature.kind == Kind::Goblin
                && let Some(&thing) =
                    free.find(|thing| thing.is_within(VALUES.goblin_reach, creature.at))
            {
                taken.push(thing.id);
                events.push(Event::Eaten { thing });
            } else if creature.kind == Kind::Pig
                && !creature.has_diamond
                && let Some(&diamond) = free.find(|thing| {
                    thing.kind == Kind::Diamond && thing.is_within(creature.radius(), creature.at)
                })
            {
                taken.push(diamond.id);
                self.things[index].has_diamond = true;
                events.push(Event::PickedUp { at: diamond.at });
            }
        }
        self.things.retain(|thing| !taken.contains(&thing.id) && !thing.has_left_the_field());
    }

    fn run_clock(&mut self, events: &mut Vec<Event>) {
        self.ticks = self.ticks.saturating_add(1);
        self.ticks_left = self.ticks_left.saturating_sub(1);
        let is_mined_out =
            self.things.is_empty() && self.miners.iter().all(|miner| miner.hook.catch().is_none());
        if is_mined_out && self.mode != Mode::Match {
            self.ticks_left = 0;
        }
        if self.is_over() {
            events.push(Event::Ended);
        } else if self.ticks_left.is_multiple_of(TICKS_PER_SECOND)
            && self.seconds_left() <= VALUES.countdown_seconds
        {
            events.push(Event::Countdown { seconds: self.seconds_left() });
        }
    }
}
