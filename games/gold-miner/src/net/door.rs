//! Letting in those who know the secret, and nobody else.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::net::{IpAddr, TcpListener};
use std::time::{Duration, Instant};

use super::link::{Link, Lost};
use super::message::{Hello, Refusal, TO_SERVER_LIMIT, ToClient, VERSION, decode};
use crate::Name;

/// The most connections that wait to be let in.
const MOST_WAITING: usize = 32;
const ACCEPTS_A_TICK: usize = 4;
/// After a wrong secret, nothing from that address is looked at for this long.
const PENALTY: Duration = Duration::from_millis(500);

pub(super) struct Door {
    listener: TcpListener,
    secret: u32,
    waiting: VecDeque<(IpAddr, Link)>,
    /// When each address that is being slowed last showed a wrong secret.
    wrong_tries: HashMap<IpAddr, Instant>,
}

impl Door {
    pub fn new(listener: TcpListener, secret: u32) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        Ok(Self { listener, secret, waiting: VecDeque::new(), wrong_tries: HashMap::new() })
    }

    /// Those who have shown the secret since the last call.
    pub fn arrivals(&mut self) -> Vec<(Name, Link)> {
        self.wrong_tries.retain(|_, tried| tried.elapsed() < PENALTY);
        self.accept();
        let mut arrivals = Vec::new();
        for (address, mut link) in std::mem::take(&mut self.waiting) {
            let received =
                if self.wrong_tries.contains_key(&address) { Ok(None) } else { link.receive() };
            match received {
                Ok(None) => self.waiting.push_back((address, link)),
                Ok(Some(bytes)) => arrivals.extend(self.check(address, link, &bytes)),
                Err(Lost) => {}
            }
        }
        arrivals
    }

    fn accept(&mut self) {
        for _ in 0..ACCEPTS_A_TICK {
            let Ok((stream, peer)) = self.listener.accept() else { return };
            let Ok(link) = Link::new(stream, TO_SERVER_LIMIT) else { continue };
            // A real client speaks at once, so it is the longest waiting that makes way.
            if self.waiting.len() == MOST_WAITING {
                self.waiting.pop_front();
            }
            self.waiting.push_back((peer.ip(), link));
        }
    }

    fn check(&mut self, address: IpAddr, mut link: Link, bytes: &[u8]) -> Option<(Name, Link)> {
        let (version, _) = postcard::take_from_bytes::<u32>(bytes).ok()?;
        if version != VERSION {
            link.send(&ToClient::Refused(Refusal::OtherVersion));
            return None;
        }
        let hello: Hello = decode(bytes)?;
        if hello.secret != self.secret {
            self.wrong_tries.insert(address, Instant::now());
            link.send(&ToClient::Refused(Refusal::WrongCode));
            return None;
        }
        Some((hello.name, link))
    }
}
