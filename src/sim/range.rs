//! Closed ranges that random values are drawn from.

use super::{MAX_RADIUS, MIN_RADIUS};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// The values from `min` to `max`. A scene file writes `[min, max]`, or one number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct Span {
    /// The lowest value.
    pub min: f32,
    /// The highest value.
    pub max: f32,
}

impl Span {
    /// The values from `min` to `max`.
    pub const fn new(min: f32, max: f32) -> Self {
        Self { min, max }
    }

    /// One value alone.
    pub const fn only(value: f32) -> Self {
        Self::new(value, value)
    }

    /// The value that lies `share` of the way from `min` to `max`.
    pub(super) fn at(self, share: f32) -> f32 {
        self.min + (self.max - self.min) * share
    }

    /// The mean of the square of a value drawn evenly from the span.
    pub(super) fn mean_square(self) -> f32 {
        (self.min * self.min + self.min * self.max + self.max * self.max) / 3.0
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        Self::new(self.min * factor, self.max * factor)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number or [min, max]")]
enum Written {
    One(f32),
    Two([f32; 2]),
}

impl From<Written> for Span {
    fn from(written: Written) -> Self {
        match written {
            Written::One(value) => Self::only(value),
            Written::Two([min, max]) => Self::new(min, max),
        }
    }
}

impl From<Span> for Written {
    fn from(span: Span) -> Self {
        Self::Two([span.min, span.max])
    }
}

/// A range of radii that is in order and within the limits. Its text is `MIN..MAX` or one number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RadiusRange(Span);

impl RadiusRange {
    /// The radii of the classic rules.
    pub const CLASSIC: Self = Self(Span::new(9.0, 24.0));

    /// The radii from `min` to `max`.
    ///
    /// # Errors
    /// If they are reversed, or either is outside [`MIN_RADIUS`]`..=`[`MAX_RADIUS`].
    pub fn new(min: f32, max: f32) -> Result<Self, ParseRadiusError> {
        match [min, max].into_iter().find(|r| !(MIN_RADIUS..=MAX_RADIUS).contains(r)) {
            Some(radius) => Err(ParseRadiusError::OutOfRange(radius)),
            None if min > max => Err(ParseRadiusError::Reversed { min, max }),
            None => Ok(Self(Span::new(min, max))),
        }
    }

    /// The smallest radius.
    pub fn min(self) -> f32 {
        self.0.min
    }

    /// The largest radius.
    pub fn max(self) -> f32 {
        self.0.max
    }
}

impl From<RadiusRange> for Span {
    fn from(range: RadiusRange) -> Self {
        range.0
    }
}

impl FromStr for RadiusRange {
    type Err = ParseRadiusError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let syntax = || ParseRadiusError::Syntax(text.into());
        // `1...5` could mean 1 to 0.5, or 1 to 5.
        if text.contains("...") {
            return Err(syntax());
        }
        let (min, max) = text.split_once("..").unwrap_or((text, text));
        let number = |part: &str| part.trim().parse().map_err(|_| syntax());
        Self::new(number(min)?, number(max)?)
    }
}

impl fmt::Display for RadiusRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.min(), self.max())
    }
}

/// Why numbers or text are not a [`RadiusRange`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ParseRadiusError {
    /// The text has another form.
    #[error("`{0}` is not a range of radii: write MIN..MAX, such as 9..24, or one number")]
    Syntax(String),
    /// A radius is too small, too large or not a number.
    #[error("a radius must be from {MIN_RADIUS} to {MAX_RADIUS}, not {0}")]
    OutOfRange(f32),
    /// The larger radius came first.
    #[error("{min}..{max} is reversed: write {max}..{min}")]
    Reversed {
        /// The first number.
        min: f32,
        /// The second number.
        max: f32,
    },
}
