//! 8-bit sRGB colours. They are read as CSS writes them, and written as `#rrggbb`.

mod mix;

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

/// Text that is not a CSS colour.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a colour: write #rrggbb, #rrggbbaa or a CSS colour such as orange")]
pub struct ParseColorError(String);

impl FromStr for Color {
    type Err = ParseColorError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let color =
            css_color::parse_color(text.trim()).map_err(|_| ParseColorError(text.into()))?;
        let [r, g, b, a] = color.to_alpha_color::<css_color::Srgb>().to_rgba8().to_u8_array();
        Ok(Self { r, g, b, a })
    }
}

#[cfg(feature = "formats")]
impl Color {
    /// `#rrggbb` at the start of `text`, and its length: a short cut for a million rows.
    #[inline]
    pub(crate) fn leading_hex(text: &[u8]) -> Option<(Self, usize)> {
        // A table, because a branch on digit or letter is mispredicted every other time.
        const VALUES: [u32; 256] = {
            let mut values = [u32::MAX; 256];
            let mut byte = 0;
            while byte < 128 {
                if let Some(value) = (byte as u8 as char).to_digit(16) {
                    values[byte] = value;
                }
                byte += 1;
            }
            values
        };
        let [b'#', digits @ ..] = text.first_chunk::<7>()? else { return None };
        let packed = digits.iter().fold(0, |all, &digit| all << 4 | VALUES[usize::from(digit)]);
        let [invalid, r, g, b] = packed.to_be_bytes();
        (invalid == 0).then_some((Self::rgb(r, g, b), 7))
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
    fn css_colours_are_read_and_anything_else_is_refused() {
        for color in [Color::rgb(16, 153, 187), Color::rgba(1, 2, 3, 4)] {
            assert_eq!(color.to_string().parse(), Ok(color));
        }
        for text in ["#FF00aa", "#f0a", " rgb(255, 0, 170) "] {
            assert_eq!(text.parse(), Ok(Color::rgb(255, 0, 170)));
        }
        assert_eq!("Orange".parse(), Ok(Color::rgb(255, 165, 0)));
        for bad in ["", "#", "ff00aa", "#ff00a", "#+f00aa", "#ff00aa001", "#ff球a"] {
            assert!(bad.parse::<Color>().is_err(), "{bad}");
        }
    }

    #[cfg(feature = "formats")]
    #[test]
    fn the_short_cut_agrees_with_the_parser_and_no_channel_is_rounded() {
        for value in 0..=255 {
            let color = Color::rgb(value, !value, value / 3);
            let text = color.to_string().to_uppercase();
            assert_eq!(Color::leading_hex(format!("{text},").as_bytes()), Some((color, 7)));
            for color in [color, color.with_alpha(value)] {
                assert_eq!(color.to_string().parse(), Ok(color));
            }
        }
        for wrong in 0..7 {
            let mut text = *b"#000000";
            text[wrong] = b'g';
            assert_eq!(Color::leading_hex(&text), None);
        }
    }
}
