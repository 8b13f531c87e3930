//! What the two sides say to each other, in postcard's encoding.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::timeline::TimedEvent;
use crate::Name;
use crate::rules::{Game, Input, MAX_PLAYERS};

/// Raise this with any change to the messages, the rules or their values, as clients run the rules
/// too.
pub(super) const VERSION: u32 = 1;
/// The most bytes in a message to the server.
pub(super) const TO_SERVER_LIMIT: usize = 256;
/// The most bytes in a message to a client.
pub(super) const TO_CLIENT_LIMIT: usize = 16 * 1024;

/// A client's first message. The version comes first in every release.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Hello {
    pub version: u32,
    pub secret: u32,
    pub name: Name,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum ToServer {
    Heartbeat,
    /// The player pressed this on seeing the game after `tick` ticks.
    Press {
        tick: u32,
        input: Input,
    },
}

/// `Refused(OtherVersion)` is two zero bytes in every release.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum ToClient {
    Refused(Refusal),
    Lobby { lobby: Lobby, seat: usize },
    Frame(Frame),
    Finished(Vec<Standing>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Refusal {
    OtherVersion,
    WrongCode,
    Full,
    Started,
}

/// The whole state of a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Frame {
    pub game: Game,
    /// What has happened since the frame before.
    pub events: Vec<TimedEvent>,
    /// How many of each seat's presses the game has taken in.
    pub presses_played: [u32; MAX_PLAYERS],
}

/// Who is in a room.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lobby {
    /// The players by seat.
    pub players: Vec<Member>,
    /// How many players the room waits for.
    pub seats: usize,
    /// How long the match lasts.
    pub seconds: u32,
    /// The seconds until the match starts, once everyone is there.
    pub starts_in: Option<u32>,
}

/// A player in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// Unique in the room: a second player of the same name gets a number.
    pub name: Name,
    /// Whether the server plays this seat.
    pub is_bot: bool,
    /// Whether the player dropped out of the match. The money won until then still counts.
    pub has_left: bool,
}

/// A player's result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// The player's name.
    pub name: Name,
    /// The money won.
    pub money: u32,
    /// The player's seat.
    pub seat: usize,
}

/// The message that is exactly these bytes, if there is one.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (message, rest) = postcard::take_from_bytes(bytes).ok()?;
    rest.is_empty().then_some(message)
}

impl ToClient {
    /// Whether every seat that it names exists, for a client that last heard of `lobby`.
    pub fn fits(&self, lobby: &Lobby) -> bool {
        let players = lobby.players.len();
        match self {
            Self::Refused(_) => true,
            Self::Lobby { lobby, seat } => {
                *seat < lobby.players.len()
                    && lobby.players.len() <= lobby.seats
                    && lobby.seats <= MAX_PLAYERS
            }
            Self::Frame(Frame { game, events, .. }) => {
                let mut seats = events.iter().filter_map(|timed| timed.event.seat());
                game.is_sound() && game.miners.len() == players && seats.all(|seat| seat < players)
            }
            Self::Finished(ranking) => {
                ranking.len() == players && ranking.iter().all(|place| place.seat < players)
            }
        }
    }
}
