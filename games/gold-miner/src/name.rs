//! A player's name.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// One line of text in any script, of 1 to [`Name::MAX_CHARS`] characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

/// Why a text is no name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    /// It has nothing but spaces.
    #[error("a name cannot be empty")]
    Empty,
    /// It has more than [`Name::MAX_CHARS`] characters.
    #[error("a name has at most {} characters", Name::MAX_CHARS)]
    TooLong,
    /// It has a character that would disturb the text around it.
    #[error("a name cannot hold line breaks, control characters or invisible marks")]
    Unprintable,
}

impl Name {
    /// The most characters in a name.
    pub const MAX_CHARS: usize = 16;

    /// Drops the spaces around `text` and composes its accents, so that it matches however it was
    /// typed.
    pub fn new(text: &str) -> Result<Self, NameError> {
        let name: String = text.trim().nfc().take(Self::MAX_CHARS + 1).collect();
        if name.is_empty() {
            Err(NameError::Empty)
        } else if name.chars().count() > Self::MAX_CHARS {
            Err(NameError::TooLong)
        } else if name.chars().any(is_unprintable) {
            Err(NameError::Unprintable)
        } else {
            Ok(Self(name))
        }
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// This name with a number after it, shortened to make room.
    pub(crate) fn numbered(&self, number: usize) -> Self {
        let suffix = format!(" {number}");
        Self(self.0.chars().take(Self::MAX_CHARS - suffix.len()).chain(suffix.chars()).collect())
    }
}

fn is_unprintable(character: char) -> bool {
    let has_no_width = matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}');
    let steers_text = matches!(character, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || has_no_width || steers_text
}

impl FromStr for Name {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        Self::new(text)
    }
}

impl TryFrom<String> for Name {
    type Error = NameError;

    fn try_from(text: String) -> Result<Self, NameError> {
        Self::new(&text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
