//! Invite codes.
//!
//! The address, port and secret make a number of 72 bits. The code is that number times a prime, in
//! base 36. One wrong character or two swapped neighbours never leave a multiple of the prime.

use std::fmt::{self, Write};
use std::net::{Ipv4Addr, SocketAddrV4};
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;

const BASE: u32 = 36;
const LENGTH: u32 = 16;
const SECRET_BITS: u32 = 24;
/// The largest prime that keeps every code within [`LENGTH`] characters.
const CHECK_PRIME: u128 = 1669;

/// Where a room is, and the secret that opens it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InviteCode {
    /// The host's address and port.
    pub address: SocketAddrV4,
    secret: u32,
}

/// Why a text is no invite code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CodeError {
    /// It is too short or too long.
    #[error("an invite code has {LENGTH} letters and digits")]
    Length,
    /// It has this character, which is no letter, digit, space or dash.
    #[error("an invite code has only letters and digits, not {0:?}")]
    Character(char),
    /// Its check fails.
    #[error(
        "the invite code has a typing error: compare it with the host's, and mind 0 and O, 1 and I"
    )]
    Mistyped,
}

impl InviteCode {
    /// A code that holds the lowest 24 bits of `secret`.
    pub fn new(address: SocketAddrV4, secret: u32) -> Self {
        Self { address, secret: secret % (1 << SECRET_BITS) }
    }

    /// What a client must show to get in.
    pub fn secret(&self) -> u32 {
        self.secret
    }

    /// The code in groups of four, which is easier to read out.
    pub fn grouped(&self) -> String {
        let code = self.to_string();
        [&code[..4], &code[4..8], &code[8..12], &code[12..]].join("-")
    }
}

impl fmt::Display for InviteCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (ip, port) = (u128::from(self.address.ip().to_bits()), u128::from(self.address.port()));
        let number =
            ((u128::from(self.secret) << u32::BITS | ip) << u16::BITS | port) * CHECK_PRIME;
        (0..LENGTH).rev().try_for_each(|place| {
            let digit = number / u128::from(BASE).pow(place) % u128::from(BASE);
            let character =
                char::from_digit(digit as u32, BASE).expect("a remainder is below the base");
            formatter.write_char(character.to_ascii_uppercase())
        })
    }
}

impl FromStr for InviteCode {
    type Err = CodeError;

    /// Ignores letter case, spaces and dashes, and reads an input method's full-width characters.
    fn from_str(text: &str) -> Result<Self, CodeError> {
        let is_dash = |character| matches!(character, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}');
        let digits: Vec<u32> = text
            .nfkc()
            .filter(|&character| !character.is_whitespace() && !is_dash(character))
            .map(|character| character.to_digit(BASE).ok_or(CodeError::Character(character)))
            .collect::<Result<_, _>>()?;
        if digits.len() != LENGTH as usize {
            return Err(CodeError::Length);
        }
        let checked = digits
            .into_iter()
            .fold(0, |number, digit| number * u128::from(BASE) + u128::from(digit));
        let number = checked / CHECK_PRIME;
        let (ip, port) = (Ipv4Addr::from_bits((number >> u16::BITS) as u32), number as u16);
        let secret = (number >> (u32::BITS + u16::BITS)) as u32;
        if checked % CHECK_PRIME != 0 || secret >> SECRET_BITS != 0 || port == 0 {
            return Err(CodeError::Mistyped);
        }
        Ok(Self { address: SocketAddrV4::new(ip, port), secret })
    }
}
