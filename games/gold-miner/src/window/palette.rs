//! The colours that code shares with the SVG sheets.

use ballstorm::Color;

use crate::rules::MAX_PLAYERS;

/// Outlines, and text on paper.
pub const INK: Color = Color::rgb(0x3b, 0x22, 0x13);
pub const FAINT_INK: Color = Color::rgb(0x7d, 0x57, 0x35);
pub const PAPER: Color = Color::rgb(0xfb, 0xe9, 0xc0);
pub const SHADED_PAPER: Color = Color::rgb(0xef, 0xd4, 0x9c);
pub const CREAM: Color = Color::rgb(0xff, 0xf8, 0xe4);
pub const WOOD: Color = Color::rgb(0xa8, 0x70, 0x3c);
pub const DARK_WOOD: Color = Color::rgb(0x5e, 0x38, 0x1d);
pub const LIGHT_WOOD: Color = Color::rgb(0xe3, 0xb5, 0x7a);
pub const GOLD: Color = Color::rgb(0xff, 0xd0, 0x2e);
pub const DARK_GOLD: Color = Color::rgb(0xe0, 0x8c, 0x12);
pub const SILVER: Color = Color::rgb(0xdd, 0xe3, 0xe8);
pub const BRONZE: Color = Color::rgb(0xe0, 0x92, 0x58);
pub const GREEN: Color = Color::rgb(0x9b, 0xe0, 0x5a);
pub const RED: Color = Color::rgb(0xb3, 0x28, 0x1c);
pub const ALARM: Color = Color::rgb(0xff, 0x78, 0x58);
pub const FROST: Color = Color::rgb(0xb5, 0xec, 0xff);
/// Beside the field, in a window of another shape.
pub const SURROUND: Color = Color::rgb(0x24, 0x14, 0x0c);
/// Each seat's shirt.
pub const SHIRTS: [Color; MAX_PLAYERS] =
    [Color::rgb(0xf0, 0x60, 0x46), Color::rgb(0x86, 0xcc, 0x5c), Color::rgb(0xc0, 0x92, 0xf0)];

/// `color` with an opacity from 0 to 1.
pub fn faded(color: Color, opacity: f32) -> Color {
    color.with_alpha((255.0 * opacity) as u8)
}
