//! Opening a room, and the thread that keeps its time.

use std::io;
use std::net::{SocketAddrV4, TcpListener};
use std::ops::RangeInclusive;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::door::Door;
use super::room::{Command, OpenRoom};
use super::{InviteCode, Standing, TICK, interfaces};
use crate::rules::MAX_PLAYERS;

/// After a longer stall, such as the machine's sleep, the match goes on from where it was.
const MOST_CAUGHT_UP: Duration = Duration::from_secs(1);

/// What kind of room to open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    /// Where to listen. Port 0 picks a free one. For 0.0.0.0, the code holds the first of
    /// [`interfaces`].
    pub listen: SocketAddrV4,
    /// The match starts when this many have joined.
    pub players: usize,
    /// How long the match lasts.
    pub seconds: u32,
}

impl Room {
    /// How many players a room can be for.
    pub const PLAYERS: RangeInclusive<usize> = 2..=MAX_PLAYERS;
    /// How long a match can last.
    pub const SECONDS: RangeInclusive<u32> = 1..=3600;
}

/// Why a room did not open.
#[derive(Debug, thiserror::Error)]
pub enum HostError {
    /// [`Room::players`] is outside [`Room::PLAYERS`].
    #[error("a match is for {} or {} players", Room::PLAYERS.start(), Room::PLAYERS.end())]
    Players,
    /// [`Room::seconds`] is outside [`Room::SECONDS`].
    #[error("a match lasts from {} to {} seconds", Room::SECONDS.start(), Room::SECONDS.end())]
    Seconds,
    /// The system refused, as when the port is in use or the address is not this machine's.
    #[error("cannot listen on {address}: {cause}")]
    Listen {
        /// Where the room was to listen.
        address: SocketAddrV4,
        /// The system's reason.
        cause: io::Error,
    },
}

/// A room that runs one match on a thread of its own. Dropping it closes the room.
pub struct Server {
    code: InviteCode,
    commands: Sender<Command>,
    thread: JoinHandle<Vec<Standing>>,
}

impl Server {
    /// Starts to listen.
    pub fn start(room: Room) -> Result<Self, HostError> {
        if !Room::PLAYERS.contains(&room.players) {
            return Err(HostError::Players);
        }
        if !Room::SECONDS.contains(&room.seconds) {
            return Err(HostError::Seconds);
        }
        Self::listen(room).map_err(|cause| HostError::Listen { address: room.listen, cause })
    }

    fn listen(room: Room) -> io::Result<Self> {
        let listener = TcpListener::bind(room.listen)?;
        let ip = if room.listen.ip().is_unspecified() {
            interfaces()[0].address
        } else {
            *room.listen.ip()
        };
        let random = || getrandom::u64().map_err(|error| io::Error::other(error.to_string()));
        let code =
            InviteCode::new(SocketAddrV4::new(ip, listener.local_addr()?.port()), random()? as u32);
        let open = OpenRoom::new(Door::new(listener, code.secret())?, room, random()?);
        let (commands, received) = mpsc::channel();
        Ok(Self { code, commands, thread: thread::spawn(move || keep_time(open, &received)) })
    }

    /// What others need to join.
    pub fn code(&self) -> InviteCode {
        self.code
    }

    /// Gives a free seat to a bot.
    pub fn add_bot(&self) {
        self.commands.send(Command::AddBot).ok();
    }

    /// Frees the last seat that a bot has, unless the match has begun.
    pub fn remove_bot(&self) {
        self.commands.send(Command::RemoveBot).ok();
    }

    /// Starts with a seat free, if two players are there.
    pub fn start_now(&self) {
        self.commands.send(Command::StartNow).ok();
    }

    /// Waits until the match is over or every player has left it, and gives the ranking.
    pub fn wait(self) -> Vec<Standing> {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn keep_time(mut room: OpenRoom, commands: &Receiver<Command>) -> Vec<Standing> {
    let mut next_tick = Instant::now();
    while !room.is_done() {
        match commands.recv_timeout(next_tick.saturating_duration_since(Instant::now())) {
            Ok(command) => room.obey(command),
            Err(RecvTimeoutError::Timeout) => {
                room.tick();
                next_tick = if next_tick.elapsed() > MOST_CAUGHT_UP {
                    Instant::now()
                } else {
                    next_tick + TICK
                };
            }
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    room.ranking()
}
