//! What a level and a match share: turning presses into inputs, and events into sight and sound.

use ballstorm::Vec2;
use ballstorm::app::{Canvas, Key};
use ballstorm::egui::{Pos2, Rect};

use super::art::{Art, Piece};
use super::effects::Effects;
use super::form::Form;
use super::hud::Bar;
use super::presses::Presses;
use super::scene::{self, Pose, SUN, Staging};
use super::session::Session;
use super::sound::Sound;
use crate::rules::{Event, Game, HookState, Input, Item, Kind, MAX_PLAYERS, Press, Thing};

/// The rope between two clicks of the winch.
const RATCHET_ROPE: f32 = 22.0;
/// However fast the rope comes, clicks are at least this far apart.
const RATCHET_TICKS: u32 = 4;
/// How loud the other miners are.
const RIVAL_LOUDNESS: f32 = 0.6;

/// The easter egg. Typing the word, or poking the sun, calls down a storm of balls.
#[derive(Default)]
struct Egg {
    letters_typed: usize,
    pokes: u32,
    ticks_left: u32,
}

impl Egg {
    const WORD: [Key; 4] = [Key::Char('g'), Key::Char('o'), Key::Char('l'), Key::Char('d')];
    const POKES: u32 = 3;
    const SUN_RADIUS: f32 = 34.0;
    const TICKS: u32 = 480;

    /// Returns whether it hatched.
    fn watch(&mut self, Presses { keys, click, .. }: &Presses) -> bool {
        for key in keys {
            let goes_on = Self::WORD.get(self.letters_typed) == Some(key);
            self.letters_typed =
                if goes_on { self.letters_typed + 1 } else { usize::from(*key == Self::WORD[0]) };
        }
        let is_on_sun = |at: Pos2| SUN.distance(Vec2::new(at.x, at.y)) < Self::SUN_RADIUS;
        self.pokes += u32::from(click.is_some_and(is_on_sun));
        let is_found = self.letters_typed == Self::WORD.len() || self.pokes >= Self::POKES;
        let hatches = is_found && self.ticks_left == 0;
        if hatches {
            *self = Self { ticks_left: Self::TICKS, ..Self::default() };
        }
        hatches
    }
}

/// One player's view of a game.
pub struct Play {
    pub seat: usize,
    chosen: Item,
    effects: Effects,
    poses: [Pose; MAX_PLAYERS],
    /// The rope's length at the winch's last click, and the tick of that.
    last_click: (f32, u32),
    egg: Egg,
}

impl Play {
    pub fn new(game: &Game, seat: usize) -> Self {
        let is_held = |item: &Item| game.miners[seat].items[*item].count > 0;
        Self {
            seat,
            chosen: Item::ALL.into_iter().find(is_held).unwrap_or(Item::Dynamite),
            effects: Effects::default(),
            poses: Staging::CALM.poses,
            last_click: (0.0, 0),
            egg: Egg::default(),
        }
    }

    /// What the player asks for. A click on one of `buttons` is the caller's.
    pub fn read(
        &mut self,
        presses: &Presses,
        game: &Game,
        bar: Bar,
        buttons: &[Rect],
        session: &mut Session,
    ) -> Vec<Input> {
        let mut inputs = Vec::new();
        for key in &presses.keys {
            match key {
                Key::Down => inputs.push(Input::Fire),
                Key::Space | Key::Up => inputs.push(Input::Use(self.chosen)),
                Key::Left => self.chosen = bar.beside(self.chosen, -1),
                Key::Right => self.chosen = bar.beside(self.chosen, 1),
                Key::Char('m') => session.change_settings(|settings| settings.is_muted ^= true),
                _ => {}
            }
        }
        if presses.click.is_some() && !buttons.iter().any(|&button| presses.hit(button)) {
            let clicked = bar.slots().find(|&(_, slot)| presses.hit(slot)).map(|(item, _)| item);
            self.chosen = clicked.unwrap_or(self.chosen);
            inputs.push(clicked.map_or(Input::Fire, Input::Use));
        }
        if presses.has_right_click {
            inputs.push(Input::Use(self.chosen));
        }
        if self.egg.watch(presses) {
            self.effects.grains.storm(&game.things, Egg::TICKS);
            session.play(Sound::Win);
        }
        let is_refused =
            |&input: &Input| input != Input::Fire && !game.allows(Press { seat: self.seat, input });
        if inputs.iter().any(is_refused) {
            session.play(Sound::Refusal);
        }
        inputs
    }

    pub fn react(&mut self, events: &[Event], game: &Game, session: &Session) {
        for &event in events {
            self.effects.show(event, game);
            if let Event::Sold { seat, thing } = event
                && thing.worth() >= Kind::MediumGold.values().worth
            {
                self.poses[seat].cheer();
            }
            if let Some(sound) = sound_of(event) {
                let is_rivals = event.seat().is_some_and(|seat| seat != self.seat);
                session.play_at(sound, if is_rivals { RIVAL_LOUDNESS } else { 1.0 });
            }
        }
    }

    pub fn tick(&mut self, game: &Game, session: &Session) {
        self.effects.tick();
        self.egg.ticks_left = self.egg.ticks_left.saturating_sub(1);
        for (pose, miner) in self.poses.iter_mut().zip(&game.miners) {
            pose.tick(miner);
        }
        let (hook, (length, tick)) = (game.miners[self.seat].hook, self.last_click);
        let is_reeling = !matches!(hook.state, HookState::Swinging | HookState::Dropping);
        let is_due =
            (hook.length - length).abs() > RATCHET_ROPE && game.ticks >= tick + RATCHET_TICKS;
        if is_reeling && is_due {
            self.last_click = (hook.length, game.ticks);
            session.play(Sound::Ratchet);
        }
    }

    pub fn paint(&self, canvas: &mut Canvas, art: &Art, game: &Game, session: &Session) {
        scene::paint(canvas, art, game, Staging { poses: self.poses, shake: self.effects.shake() });
        if self.egg.ticks_left > 0 {
            canvas.sprite(art.at(Piece::Sunglasses, SUN));
        }
        self.effects.paint(canvas, art);
        if session.shows_outlines {
            scene::paint_outlines(canvas, game);
        }
    }

    /// The item bar, and the sums that float up from sales.
    pub fn show(&self, form: &Form, game: &Game, bar: Bar) {
        bar.show(form, &game.miners[self.seat].items, Some(self.chosen));
        self.effects.show_labels(form);
    }
}

fn sound_of(event: Event) -> Option<Sound> {
    let is_worth = |thing: Thing, kind: Kind| thing.worth() >= kind.values().worth;
    Some(match event {
        Event::Fired { .. } => Sound::Fire,
        Event::Caught { thing: Thing { kind: Kind::Pig, .. }, .. } | Event::PickedUp { .. } => {
            Sound::Oink
        }
        Event::Caught { .. } => Sound::Catch,
        Event::Missed { .. } => Sound::Miss,
        Event::Sold { thing, .. } if is_worth(thing, Kind::LargeGold) => Sound::RichSale,
        Event::Sold { thing, .. } if is_worth(thing, Kind::SmallGold) => Sound::Sale,
        Event::Sold { .. } => Sound::PoorSale,
        Event::Used { item: Item::Dynamite, .. } | Event::Blast { .. } => Sound::Blast,
        Event::Used { item: Item::Potion, .. } => Sound::Gulp,
        Event::Used { item: Item::Snowflake, .. } => Sound::Freeze,
        Event::Used { item: Item::Capsule, .. } => Sound::Rewind,
        Event::Eaten { .. } => Sound::Munch,
        Event::GoalReached => Sound::Goal,
        Event::Countdown { .. } => Sound::LastSeconds,
        Event::Destroyed { .. } | Event::Appeared { .. } | Event::Ended => return None,
    })
}
