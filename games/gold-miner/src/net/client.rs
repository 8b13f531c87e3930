//! One player's side of a match.

use std::collections::VecDeque;
use std::net::TcpStream;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::task::Waker;
use std::thread;
use std::time::{Duration, Instant};

use super::link::{Link, Lost};
use super::message::{Hello, Refusal, TO_CLIENT_LIMIT, ToClient, ToServer, VERSION, decode};
use super::prediction::Prediction;
use super::{HEARTBEAT, InviteCode, Lobby, Standing};
use crate::Name;
use crate::rules::{Event, Game, Input};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// How often the socket is read. A press is sent at once.
const POLL: Duration = Duration::from_millis(8);
/// The most messages kept for a window that does not call [`Client::update`].
const MOST_UNREAD: usize = 64;

/// Where a client stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The host has not answered yet.
    Connecting,
    /// In the room, before the match.
    Lobby,
    /// In the match.
    Playing,
    /// The match is over. The best player comes first.
    Finished(Vec<Standing>),
    /// It could not join, or lost the host.
    Failed(JoinError),
}

/// Why a client is not in a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum JoinError {
    /// No room answers at the code's address.
    #[error(
        "no room answers: check that the host is still there, on the same network, and past its firewall"
    )]
    Unreachable,
    /// The room has another secret.
    #[error("the invite code is wrong, or for an earlier room")]
    WrongCode,
    /// Every seat is taken.
    #[error("the room is full")]
    Full,
    /// The match began with a seat free.
    #[error("the match has already started")]
    Started,
    /// The two programs do not match.
    #[error("the host runs another version of Gold Miner")]
    OtherVersion,
    /// The host left or went silent.
    #[error("the connection to the host was lost")]
    HostLost,
}

impl From<Refusal> for JoinError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::OtherVersion => Self::OtherVersion,
            Refusal::WrongCode => Self::WrongCode,
            Refusal::Full => Self::Full,
            Refusal::Started => Self::Started,
        }
    }
}

/// A message from the host and when it came, or the end of the connection.
type Arrival = Result<(ToClient, Instant), Lost>;

/// A seat in someone's room. No call blocks, and dropping it leaves the room.
pub struct Client {
    outgoing: Sender<ToServer>,
    incoming: Mailbox,
    phase: Phase,
    lobby: Lobby,
    seat: usize,
    prediction: Option<Prediction>,
}

impl Client {
    /// Starts to join a room.
    pub fn join(code: InviteCode, name: Name) -> Self {
        let (outgoing, to_send) = mpsc::channel();
        let incoming = Mailbox::default();
        let mailbox = incoming.clone();
        // On a thread of its own, the connection stays alive while the window is hidden or dragged.
        thread::spawn(move || {
            if converse(code, name, &to_send, &mailbox).is_err() {
                mailbox.put(Err(Lost));
                mailbox.ring();
            }
        });
        Self {
            outgoing,
            incoming,
            phase: Phase::Connecting,
            lobby: Lobby::default(),
            seat: 0,
            prediction: None,
        }
    }

    /// Has `waker` called when the host says something new. Only the first one given is kept.
    pub fn wake_on_news(&self, waker: &Waker) {
        self.incoming.waker.get_or_init(|| waker.clone());
    }

    /// Takes in what the host has sent and moves the match on. Gives what has happened since the
    /// last call.
    pub fn update(&mut self) -> Vec<Event> {
        while !matches!(self.phase, Phase::Finished(_) | Phase::Failed(_))
            && let Some(arrival) = self.incoming.take()
        {
            match arrival {
                Ok((message, arrived)) if message.fits(&self.lobby) => {
                    self.take_in(message, arrived)
                }
                _ if self.phase == Phase::Connecting => {
                    self.phase = Phase::Failed(JoinError::Unreachable)
                }
                _ => self.phase = Phase::Failed(JoinError::HostLost),
            }
        }
        match (&mut self.prediction, &self.phase) {
            (Some(prediction), Phase::Playing | Phase::Finished(_)) => {
                prediction.advance(Instant::now())
            }
            _ => Vec::new(),
        }
    }

    /// Presses on the game as [`Client::game`] shows it. So pass on a frame's input before its
    /// update.
    pub fn press(&mut self, input: Input) {
        if let Some(tick) = self.prediction.as_mut().and_then(|prediction| prediction.press(input))
        {
            self.outgoing.send(ToServer::Press { tick, input }).ok();
        }
    }

    /// Where it stands.
    pub fn phase(&self) -> &Phase {
        &self.phase
    }

    /// Who is in the room, also during and after the match. It is empty until the host answers.
    pub fn lobby(&self) -> &Lobby {
        &self.lobby
    }

    /// This player's index into [`Lobby::players`] and [`Game::miners`].
    pub fn seat(&self) -> usize {
        self.seat
    }

    /// The match as it should be drawn, once it has begun.
    pub fn game(&self) -> Option<&Game> {
        self.prediction.as_ref().map(Prediction::shown)
    }

    fn take_in(&mut self, message: ToClient, arrived: Instant) {
        match (message, &mut self.prediction) {
            (ToClient::Refused(refusal), _) => self.phase = Phase::Failed(refusal.into()),
            (ToClient::Lobby { lobby, seat }, None) => {
                (self.lobby, self.seat, self.phase) = (lobby, seat, Phase::Lobby)
            }
            (ToClient::Lobby { lobby, .. }, Some(_))
                if lobby.players.len() == self.lobby.players.len() =>
            {
                self.lobby = lobby;
            }
            // Seats are fixed once the match has begun.
            (ToClient::Lobby { .. }, Some(_)) => self.phase = Phase::Failed(JoinError::HostLost),
            (ToClient::Frame(frame), Some(prediction)) => prediction.receive(frame, arrived),
            (ToClient::Frame(frame), None) => {
                self.prediction = Some(Prediction::new(self.seat, frame, arrived));
                self.phase = Phase::Playing;
            }
            (ToClient::Finished(ranking), prediction) => {
                prediction.iter_mut().for_each(Prediction::settle);
                self.phase = Phase::Finished(ranking);
            }
        }
    }
}

/// Carries messages both ways until the connection ends.
fn converse(
    code: InviteCode,
    name: Name,
    to_send: &Receiver<ToServer>,
    mailbox: &Mailbox,
) -> Result<(), Lost> {
    let stream = TcpStream::connect_timeout(&code.address.into(), CONNECT_TIMEOUT);
    let mut link =
        stream.and_then(|stream| Link::new(stream, TO_CLIENT_LIMIT)).map_err(|_| Lost)?;
    link.send(&Hello { version: VERSION, secret: code.secret(), name });
    let mut last_heartbeat = Instant::now();
    let mut last_heard = Vec::new();
    loop {
        match to_send.recv_timeout(POLL) {
            Ok(message) => link.send(&message),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        // A host that hangs up with bytes unread resets the connection, and some systems then
        // discard its refusal. So nothing follows the greeting until the host has answered.
        if link.has_heard() && last_heartbeat.elapsed() >= HEARTBEAT {
            link.send(&ToServer::Heartbeat);
            last_heartbeat = Instant::now();
        }
        for _ in 0..MOST_UNREAD {
            let Some(bytes) = link.receive()? else { break };
            let message = decode(&bytes).ok_or(Lost)?;
            let is_last = matches!(message, ToClient::Refused(_) | ToClient::Finished(_));
            mailbox.put(Ok((message, Instant::now())));
            if bytes != last_heard {
                last_heard = bytes;
                mailbox.ring();
            }
            if is_last {
                return Ok(());
            }
        }
    }
}

/// The newest arrivals that the window has not read.
#[derive(Clone, Default)]
struct Mailbox {
    unread: Arc<Mutex<VecDeque<Arrival>>>,
    waker: Arc<OnceLock<Waker>>,
}

impl Mailbox {
    fn ring(&self) {
        if let Some(waker) = self.waker.get() {
            waker.wake_by_ref();
        }
    }

    fn put(&self, arrival: Arrival) {
        let mut unread = self.unread.lock().unwrap_or_else(PoisonError::into_inner);
        if unread.len() == MOST_UNREAD {
            // Every message is whole, but frames make no sense without the lobby before them.
            let is_second_a_frame = matches!(unread[1], Ok((ToClient::Frame(_), _)));
            unread.remove(usize::from(is_second_a_frame));
        }
        unread.push_back(arrival);
    }

    fn take(&self) -> Option<Arrival> {
        self.unread.lock().unwrap_or_else(PoisonError::into_inner).pop_front()
    }
}
