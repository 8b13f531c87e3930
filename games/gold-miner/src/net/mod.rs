//! Matches for two or three players over TCP. The link is not encrypted.
//!
//! The [`Server`] alone runs the match. Each [`Client`] sends its presses, each with the tick at
//! which its player saw the game, and gets whole states back. Between those it runs the same rules
//! ahead, so the hook answers at once. The server goes back to a press's tick and plays forward
//! again, so the hook fires at the angle that was seen.

mod client;
mod door;
mod interfaces;
mod invite;
mod link;
mod message;
mod prediction;
mod room;
mod server;
#[cfg(test)]
mod tests;
mod timeline;

use std::time::Duration;

pub use client::{Client, JoinError, Phase};
pub use interfaces::{Interface, interfaces};
pub use invite::{CodeError, InviteCode};
pub use message::{Lobby, Member, Standing};
pub use server::{HostError, Room, Server};

use crate::rules::TICKS_PER_SECOND;

/// The length of a tick.
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// Each side says something this often, even when nothing happens.
const HEARTBEAT: Duration = Duration::from_secs(1);
/// A side that says nothing for this long is lost.
const SILENCE_LIMIT: Duration = Duration::from_secs(8);
