//! The choices that a file leaves open.

use crate::Color;
use std::{ops::RangeInclusive, str::FromStr};

/// How to read particle data. The default finds everything by name.
///
/// A column is chosen by its name, in any letter case and with or without its unit, or by its place
/// as `c1`, `c2` and so on.
#[derive(Clone, Debug, PartialEq)]
pub struct ReadOptions {
    /// The columns of the x, y and z coordinates.
    pub coordinates: [Option<String>; 3],
    /// The column that groups rows into frames.
    pub frame: Option<String>,
    /// Where radii come from. If the file has none, they are fitted to the spacing of the balls.
    pub size: Option<Size>,
    /// Where colours come from.
    pub paint: Option<Paint>,
    /// For [`Paint::By`]. By default text and columns such as `type` are categories.
    pub color_scale: Option<ColorScale>,
    /// The values at the ends of viridis. By default, the least and greatest in any frame.
    pub color_range: Option<RangeInclusive<f64>>,
    /// The coordinates that point right and up. By default x and y.
    pub axes: Option<Axes>,
    /// What to show along those two axes. By default, every ball of every frame.
    pub view: [Option<RangeInclusive<f64>>; 2],
    /// Whether the second axis points down. By default it does only in the sandbox's own CSV.
    pub y_down: Option<bool>,
    /// Settles whether `1,234` and `1.234` are near one or over a thousand.
    pub decimal_mark: Option<DecimalMark>,
    /// Leave out rows with a bad value, and count them in a [`Note`](super::Note).
    pub skip_bad_rows: bool,
    /// Bytes of parsed rows to keep. The rest of a file in frame order is read again as it plays.
    pub memory_budget: usize,
    /// The most rows to hold at once: those of one frame, or all that are out of frame order.
    /// More are refused as soon as they are met.
    pub row_limit: usize,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            coordinates: Default::default(),
            frame: None,
            size: None,
            paint: None,
            color_scale: None,
            color_range: None,
            axes: None,
            view: Default::default(),
            y_down: None,
            decimal_mark: None,
            skip_bad_rows: false,
            memory_budget: 128 << 20,
            row_limit: u32::MAX as usize,
        }
    }
}

impl ReadOptions {
    /// The columns that the options name.
    pub(super) fn choices(&self) -> impl Iterator<Item = &String> {
        let size = match &self.size {
            Some(Size::Radii(column) | Size::Diameters(column)) => Some(column),
            _ => None,
        };
        let paint = match &self.paint {
            Some(Paint::Colors(column) | Paint::By(column)) => Some(column),
            _ => None,
        };
        self.coordinates.iter().flatten().chain(&self.frame).chain(size).chain(paint)
    }
}

/// Where radii come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Size {
    /// A column of radii.
    Radii(String),
    /// A column of diameters.
    Diameters(String),
    /// One radius for all, in the units of the coordinates.
    Radius(f64),
}

/// Where colours come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Paint {
    /// A column of CSS colours, such as `#rrggbb`. With no such column, a colour's name is that
    /// colour for all.
    Colors(String),
    /// A column of values, shown on a [`ColorScale`]. `speed` also works with `vx` and `vy`.
    By(String),
    /// One colour for all.
    Color(Color),
}

/// How values become colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorScale {
    /// From purple to yellow.
    Viridis,
    /// One colour for each distinct value.
    Categories,
}

/// What stands between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// As in `1,234.5`.
    Point,
    /// As in `1.234,5`.
    Comma,
}

/// One of a file's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// The first.
    X,
    /// The second.
    Y,
    /// The third.
    Z,
}

/// The two coordinates that a picture shows, parsed from text such as `xz`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axes([Axis; 3]);

impl Axes {
    /// `None` if both are the same.
    pub fn new(right: Axis, up: Axis) -> Option<Self> {
        let depth = [Axis::X, Axis::Y, Axis::Z].into_iter().find(|&it| it != right && it != up)?;
        (right != up).then_some(Self([right, up, depth]))
    }

    /// Right, up and depth, as indices of x, y and z.
    pub(super) fn order(self) -> [usize; 3] {
        self.0.map(|axis| axis as usize)
    }

    /// In right-handed coordinates, whether greater depths are nearer to the eye.
    pub(super) fn depth_points_at_eye(self) -> bool {
        let [right, up, _] = self.order();
        (right + 1) % 3 == up
    }
}

impl Default for Axes {
    fn default() -> Self {
        Self([Axis::X, Axis::Y, Axis::Z])
    }
}

/// Text that is not two of the letters x, y and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("write two different letters of x, y and z, such as xz")]
pub struct ParseAxesError;

impl FromStr for Axes {
    type Err = ParseAxesError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let axis = |letter| match letter {
            'x' | 'X' => Some(Axis::X),
            'y' | 'Y' => Some(Axis::Y),
            'z' | 'Z' => Some(Axis::Z),
            _ => None,
        };
        match text.chars().filter(|&letter| letter != ',').map(axis).collect::<Vec<_>>()[..] {
            [Some(right), Some(up)] => Self::new(right, up).ok_or(ParseAxesError),
            _ => Err(ParseAxesError),
        }
    }
}
