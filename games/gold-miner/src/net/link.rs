//! Whole messages over a socket that never blocks. Each has two bytes of length before it.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use serde::Serialize;

use super::SILENCE_LIMIT;

const HEADER_BYTES: usize = size_of::<u16>();
/// The most bytes kept for a peer that does not read.
const OUTBOX_LIMIT: usize = 32 * 1024;

/// The peer has left, gone silent, stopped reading, or sent nonsense.
#[derive(Debug, PartialEq)]
pub(super) struct Lost;

pub(super) struct Link {
    stream: TcpStream,
    /// The most bytes in a message from the peer.
    limit: usize,
    /// The part of the next message that has come.
    inbox: Vec<u8>,
    outbox: Vec<u8>,
    last_heard: Instant,
    has_heard: bool,
}

impl Link {
    pub fn new(stream: TcpStream, limit: usize) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Self {
            stream,
            limit,
            inbox: Vec::new(),
            outbox: Vec::new(),
            last_heard: Instant::now(),
            has_heard: false,
        })
    }

    /// Sends a message, or keeps it for later. A failure shows in [`Link::receive`].
    pub fn send(&mut self, message: &impl Serialize) {
        let bytes = postcard::to_stdvec(message).expect("messages are plain data");
        let length = u16::try_from(bytes.len()).expect("messages are far shorter");
        self.outbox.extend(length.to_le_bytes());
        self.outbox.extend(bytes);
        self.flush();
    }

    /// Whether earlier messages still wait to be sent.
    pub fn is_backed_up(&self) -> bool {
        !self.outbox.is_empty()
    }

    /// Whether a whole message has ever come.
    pub fn has_heard(&self) -> bool {
        self.has_heard
    }

    /// The next message's bytes, if all of them have come.
    pub fn receive(&mut self) -> Result<Option<Vec<u8>>, Lost> {
        self.flush();
        if self.outbox.len() > OUTBOX_LIMIT {
            return Err(Lost);
        }
        if self.fill_to(HEADER_BYTES)? {
            let length = usize::from(u16::from_le_bytes([self.inbox[0], self.inbox[1]]));
            if length > self.limit {
                return Err(Lost);
            }
            if self.fill_to(HEADER_BYTES + length)? {
                (self.last_heard, self.has_heard) = (Instant::now(), true);
                return Ok(Some(self.inbox.drain(..).skip(HEADER_BYTES).collect()));
            }
        }
        if self.last_heard.elapsed() > SILENCE_LIMIT { Err(Lost) } else { Ok(None) }
    }

    /// Reads until the inbox has `length` bytes, and says whether it has.
    fn fill_to(&mut self, length: usize) -> Result<bool, Lost> {
        let missing = length.saturating_sub(self.inbox.len());
        match (&self.stream).take(missing as u64).read_to_end(&mut self.inbox) {
            Ok(read) if read == missing => Ok(true),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(false),
            Ok(_) | Err(_) => Err(Lost),
        }
    }

    fn flush(&mut self) {
        if self.is_backed_up()
            && let Ok(written) = self.stream.write(&self.outbox)
        {
            self.outbox.drain(..written);
        }
    }
}
