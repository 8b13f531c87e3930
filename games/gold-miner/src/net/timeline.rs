//! The server's match, with enough of its past to put a late press where it belongs.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::message::Frame;
use crate::rules::{Event, Game, MAX_PLAYERS, Press};

/// How far back a press can reach: half a second. An older one counts as made then.
pub(super) const MAX_REWIND_TICKS: u32 = 30;
/// How far a client's clock may run ahead of the server's.
const MAX_LEAD_TICKS: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TimedEvent {
    pub tick: u32,
    pub event: Event,
}

/// Passes on each event once, however often its tick is played.
#[derive(Default)]
pub(super) struct EventLog {
    seen: VecDeque<TimedEvent>,
    fresh: Vec<TimedEvent>,
}

impl EventLog {
    /// Far more than happens within the reach of a replay.
    const REMEMBERED: usize = 256;

    pub fn play(&mut self, game: &mut Game, presses: &[Press]) {
        let tick = game.ticks;
        for event in game.tick(presses) {
            self.note(TimedEvent { tick, event });
        }
    }

    pub fn note(&mut self, event: TimedEvent) {
        if self.seen.contains(&event) {
            return;
        }
        if self.seen.len() == Self::REMEMBERED {
            self.seen.pop_front();
        }
        self.seen.push_back(event);
        self.fresh.push(event);
    }

    pub fn take_fresh(&mut self) -> Vec<TimedEvent> {
        std::mem::take(&mut self.fresh)
    }
}

pub(super) struct Timeline {
    game: Game,
    /// The game before each of the latest ticks, oldest first.
    past: VecDeque<Game>,
    /// The presses from the oldest of those ticks on, with the tick of each.
    presses: Vec<(u32, Press)>,
    /// The earliest tick that has got a press since it was played.
    replay_from: Option<u32>,
    presses_received: [u32; MAX_PLAYERS],
    log: EventLog,
}

impl Timeline {
    pub fn new(game: Game) -> Self {
        Self {
            game,
            past: VecDeque::new(),
            presses: Vec::new(),
            replay_from: None,
            presses_received: [0; MAX_PLAYERS],
            log: EventLog::default(),
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Notes a press that was made on seeing the game after `tick` ticks.
    pub fn press(&mut self, tick: u32, press: Press) {
        // Nobody may go back before their own last press, or they could undo a shot that missed.
        let own_last = self
            .presses
            .iter()
            .rfind(|(_, earlier)| earlier.seat == press.seat)
            .map(|&(tick, _)| tick);
        let tick =
            tick.clamp(own_last.unwrap_or(self.oldest_tick()), self.game.ticks + MAX_LEAD_TICKS);
        if tick < self.replay_from.unwrap_or(self.game.ticks) {
            self.replay_from = Some(tick);
        }
        self.presses.push((tick, press));
        self.presses_received[press.seat] += 1;
    }

    /// Moves on by one tick, after playing again those that have got new presses.
    pub fn tick(&mut self) {
        let mut ticks = 1;
        if let Some(tick) = self.replay_from.take() {
            ticks += self.game.ticks - tick;
            self.past.truncate((tick - self.oldest_tick()) as usize + 1);
            self.game = self.past.pop_back().expect("a replay starts in the past");
        }
        for _ in 0..ticks {
            if self.game.is_over() {
                break;
            }
            let due = self.presses.iter().filter(|&&(tick, _)| tick == self.game.ticks);
            let due: Vec<Press> = due.map(|&(_, press)| press).collect();
            self.past.push_back(self.game.clone());
            self.log.play(&mut self.game, &due);
        }
        if self.past.len() > MAX_REWIND_TICKS as usize {
            self.past.pop_front();
        }
        let oldest = self.oldest_tick();
        self.presses.retain(|&(tick, _)| tick >= oldest);
    }

    /// The state after the last tick, with the events since the last frame.
    pub fn frame(&mut self) -> Frame {
        let mut presses_played = self.presses_received;
        for (_, press) in self.presses.iter().filter(|&&(tick, _)| tick >= self.game.ticks) {
            presses_played[press.seat] -= 1;
        }
        Frame { game: self.game.clone(), events: self.log.take_fresh(), presses_played }
    }

    fn oldest_tick(&self) -> u32 {
        self.past.front().unwrap_or(&self.game).ticks
    }
}
