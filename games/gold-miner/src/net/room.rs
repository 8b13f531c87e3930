//! A room's life, tick by tick: the lobby, the match, and the goodbye.

use std::cmp::Reverse;

use super::door::Door;
use super::link::{Link, Lost};
use super::message::{Refusal, ToClient, ToServer, decode};
use super::timeline::Timeline;
use super::{Lobby, Member, Room, Standing};
use crate::Name;
use crate::bot::Bot;
use crate::rules::{Game, Press, TICKS_PER_SECOND};

/// Clients work out the ticks in between, so 15 frames a second are enough.
pub(super) const TICKS_A_FRAME: u32 = 4;
const COUNTDOWN_TICKS: u32 = 3 * TICKS_PER_SECOND;
/// How long to wait for the clients to hang up. Closing first could discard the ranking on its way.
const GOODBYE_TICKS: u32 = 3 * TICKS_PER_SECOND;
/// A client that sends more than this in a second is dropped. A real one sends two or three.
const MESSAGES_A_SECOND: u32 = 100;

/// What the host can ask for in the lobby.
pub(super) enum Command {
    AddBot,
    RemoveBot,
    StartNow,
}

pub(super) struct OpenRoom {
    door: Door,
    options: Room,
    seed: u64,
    seats: Vec<Seat>,
    /// The ticks since the room opened.
    ticks: u32,
    /// The ticks until the match starts.
    countdown: Option<u32>,
    timeline: Option<Timeline>,
    /// The ticks since the match ended.
    goodbye: Option<u32>,
    last_announced: Lobby,
}

struct Seat {
    name: Name,
    occupant: Occupant,
}

enum Occupant {
    Person { link: Link, allowance: u32 },
    Bot(Bot),
    Gone,
}

impl OpenRoom {
    pub fn new(door: Door, options: Room, seed: u64) -> Self {
        Self {
            door,
            options,
            seed,
            seats: Vec::new(),
            ticks: 0,
            countdown: None,
            timeline: None,
            goodbye: None,
            last_announced: Lobby::default(),
        }
    }

    pub fn obey(&mut self, command: Command) {
        if self.timeline.is_some() {
            return;
        }
        match command {
            Command::AddBot if !self.is_full() => {
                let name = Name::new("Bot").expect("it is a name");
                self.seat(name, Occupant::Bot(Bot::new(self.seats.len(), self.seed)));
            }
            Command::RemoveBot => {
                if let Some(seat) =
                    self.seats.iter_mut().rfind(|seat| matches!(seat.occupant, Occupant::Bot(_)))
                {
                    seat.occupant = Occupant::Gone;
                }
            }
            Command::StartNow if self.seats.len() >= *Room::PLAYERS.start() => {
                self.countdown.get_or_insert(COUNTDOWN_TICKS);
            }
            Command::AddBot | Command::StartNow => {}
        }
    }

    pub fn tick(&mut self) {
        self.ticks = self.ticks.wrapping_add(1);
        self.hear_players();
        if self.timeline.is_none() {
            self.prepare();
        }
        self.admit();
        self.announce();
        match &mut self.goodbye {
            Some(ticks) => *ticks += 1,
            None => self.play(),
        }
    }

    pub fn is_done(&self) -> bool {
        let is_deserted =
            !self.seats.iter().any(|seat| matches!(seat.occupant, Occupant::Person { .. }));
        self.timeline.is_some() && is_deserted || self.goodbye == Some(GOODBYE_TICKS)
    }

    /// By money, and equals by seat.
    pub fn ranking(&self) -> Vec<Standing> {
        let miners = self.timeline.iter().flat_map(|timeline| &timeline.game().miners);
        let standings = self.seats.iter().zip(miners).enumerate();
        let mut ranking: Vec<Standing> = standings
            .map(|(seat, (Seat { name, .. }, miner))| Standing {
                name: name.clone(),
                money: miner.money,
                seat,
            })
            .collect();
        ranking.sort_by_key(|standing| Reverse(standing.money));
        ranking
    }

    fn is_full(&self) -> bool {
        self.seats.len() == self.options.players
    }

    fn hear_players(&mut self) {
        for (index, seat) in self.seats.iter_mut().enumerate() {
            let Occupant::Person { link, allowance } = &mut seat.occupant else { continue };
            if self.ticks.is_multiple_of(TICKS_PER_SECOND) {
                *allowance = MESSAGES_A_SECOND;
            }
            let timeline = self.timeline.as_mut().filter(|timeline| !timeline.game().is_over());
            if hear(link, allowance, index, timeline).is_err() {
                seat.occupant = Occupant::Gone;
            }
        }
    }

    /// Frees the seats of those who left the lobby, and counts down while everyone is there.
    fn prepare(&mut self) {
        if self.seats.extract_if(.., |seat| matches!(seat.occupant, Occupant::Gone)).count() > 0 {
            self.countdown = None;
        }
        self.countdown = match self.countdown {
            None => self.is_full().then_some(COUNTDOWN_TICKS),
            Some(ticks) => Some(ticks - 1),
        };
        if self.countdown == Some(0) {
            self.countdown = None;
            self.timeline = Some(Timeline::new(Game::new_match(
                self.seats.len(),
                self.options.seconds,
                self.seed,
            )));
            // Those who left have moved the others along.
            for (index, seat) in self.seats.iter_mut().enumerate() {
                if let Occupant::Bot(bot) = &mut seat.occupant {
                    *bot = Bot::new(index, self.seed);
                }
            }
        }
    }

    fn admit(&mut self) {
        for (name, mut link) in self.door.arrivals() {
            if self.is_full() {
                link.send(&ToClient::Refused(Refusal::Full));
            } else if self.timeline.is_some() {
                link.send(&ToClient::Refused(Refusal::Started));
            } else {
                self.seat(name, Occupant::Person { link, allowance: MESSAGES_A_SECOND });
            }
        }
    }

    fn seat(&mut self, wanted: Name, occupant: Occupant) {
        let mut names =
            std::iter::once(wanted.clone()).chain((2..).map(|number| wanted.numbered(number)));
        let name = names
            .find(|name| self.seats.iter().all(|seat| seat.name != *name))
            .expect("numbers never end");
        self.seats.push(Seat { name, occupant });
    }

    /// Tells everyone who is in the room: on each change, and once a second as a heartbeat.
    fn announce(&mut self) {
        let member = |seat: &Seat| Member {
            name: seat.name.clone(),
            is_bot: matches!(seat.occupant, Occupant::Bot(_)),
            has_left: matches!(seat.occupant, Occupant::Gone),
        };
        let lobby = Lobby {
            players: self.seats.iter().map(member).collect(),
            seats: self.options.players,
            seconds: self.options.seconds,
            starts_in: self.countdown.map(|ticks| ticks.div_ceil(TICKS_PER_SECOND)),
        };
        if self.goodbye.is_none()
            && (lobby != self.last_announced || self.ticks.is_multiple_of(TICKS_PER_SECOND))
        {
            for (seat, link) in self.links() {
                link.send(&ToClient::Lobby { lobby: lobby.clone(), seat });
            }
            self.last_announced = lobby;
        }
    }

    fn play(&mut self) {
        let Some(timeline) = &mut self.timeline else { return };
        for seat in &mut self.seats {
            if let Occupant::Bot(bot) = &mut seat.occupant
                && let Some(press) = bot.decide(timeline.game())
            {
                timeline.press(timeline.game().ticks, press);
            }
        }
        timeline.tick();
        let is_over = timeline.game().is_over();
        if is_over || timeline.game().ticks.is_multiple_of(TICKS_A_FRAME) {
            let frame = ToClient::Frame(timeline.frame());
            // Every frame is whole, so a slow reader can do without some.
            for (_, link) in self.links().filter(|(_, link)| is_over || !link.is_backed_up()) {
                link.send(&frame);
            }
        }
        if is_over {
            let finished = ToClient::Finished(self.ranking());
            self.links().for_each(|(_, link)| link.send(&finished));
            self.goodbye = Some(0);
        }
    }

    fn links(&mut self) -> impl Iterator<Item = (usize, &mut Link)> {
        self.seats.iter_mut().enumerate().filter_map(|(index, seat)| match &mut seat.occupant {
            Occupant::Person { link, .. } => Some((index, link)),
            Occupant::Bot(_) | Occupant::Gone => None,
        })
    }
}

/// Takes in what one player has sent. Presses count only during the match.
fn hear(
    link: &mut Link,
    allowance: &mut u32,
    seat: usize,
    mut timeline: Option<&mut Timeline>,
) -> Result<(), Lost> {
    while let Some(bytes) = link.receive()? {
        *allowance = allowance.checked_sub(1).ok_or(Lost)?;
        if let ToServer::Press { tick, input } = decode(&bytes).ok_or(Lost)?
            && let Some(timeline) = &mut timeline
        {
            timeline.press(tick, Press { seat, input });
        }
    }
    Ok(())
}
