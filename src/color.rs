//! 8-bit sRGB colours and their `#rrggbb` form.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// An 8-bit sRGB colour with straight alpha. Colours blend in gamma space.
#[repr(C, align(4))]
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize,
)]
#[serde(into = "String", try_from = "String")]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity: 255 hides what is behind.
    pub a: u8,
}

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// The classic background.
    pub const NIGHT: Self = Self::rgb(16, 18, 28);

    /// An opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// A colour with an opacity.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// The same colour with another opacity.
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// The viridis colour map, from purple at 0 to yellow at 1.
    pub fn viridis(position: f32) -> Self {
        let colorous::Color { r, g, b } = colorous::VIRIDIS.eval_continuous(position.into());
        Self::rgb(r, g, b)
    }

    /// The channels, each in 0..=1 and still gamma-encoded.
    pub fn to_unit(self) -> glam::Vec4 {
        glam::Vec4::from([self.r, self.g, self.b, self.a].map(f32::from)) / 255.0
    }
}

/// Text that is not `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a colour: write #rrggbb or #rrggbbaa")]
pub struct ParseColorError(String);

impl FromStr for Color {
    type Err = ParseColorError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let digits = text.strip_prefix('#')?;
            let value =
                digits.chars().try_fold(0, |sum: u32, c| Some(sum << 4 | c.to_digit(16)?))?;
            match digits.len() {
                6 => Some(value << 8 | 0xff),
                8 => Some(value),
                _ => None,
            }
        };
        let [r, g, b, a] = parse().ok_or_else(|| ParseColorError(text.into()))?.to_be_bytes();
        Ok(Self { r, g, b, a })
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.r, self.g, self.b)?;
        if self.a == 255 { Ok(()) } else { write!(f, "{:02x}", self.a) }
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

impl TryFrom<String> for Color {
    type Error = ParseColorError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_text_reads_back_and_anything_else_is_refused() {
        for color in [Color::rgb(16, 153, 187), Color::rgba(1, 2, 3, 4)] {
            assert_eq!(color.to_string().parse(), Ok(color));
        }
        assert_eq!("#FF00aa".parse(), Ok(Color::rgb(255, 0, 170)));
        for bad in ["", "#", "ff00aa", "#ff00a", "#+f00aa", "#ff00aa001", "#ff球a"] {
            assert!(bad.parse::<Color>().is_err(), "{bad}");
        }
    }
}
