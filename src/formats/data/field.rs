//! The numbers that a ball may have, and the values that each may take.

use std::ops::{Index, IndexMut, RangeInclusive};

/// A number that a ball may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    X,
    Y,
    Z,
    Radius,
    Vx,
    Vy,
    Vz,
    Red,
    Green,
    Blue,
    /// What the ball is coloured by, or the index of its label.
    Value,
    Frame,
    Id,
}

use Field::*;

impl Field {
    pub const ALL: [Self; 13] = [X, Y, Z, Radius, Vx, Vy, Vz, Red, Green, Blue, Value, Frame, Id];
    pub const COORDINATES: [Self; 3] = [X, Y, Z];
    pub const VELOCITY: [Self; 3] = [Vx, Vy, Vz];
    pub const CHANNELS: [Self; 3] = [Red, Green, Blue];
}

/// One `T` for each [`Field`].
#[derive(Clone, Debug, Default)]
pub(super) struct ByField<T>(pub [T; Field::ALL.len()]);

impl<T> ByField<T> {
    pub fn set(&mut self, fields: [Field; 3], values: [T; 3]) {
        fields.into_iter().zip(values).for_each(|(field, value)| self[field] = value);
    }
}

impl<T> Index<Field> for ByField<T> {
    type Output = T;

    fn index(&self, field: Field) -> &T {
        &self.0[field as usize]
    }
}

impl<T> IndexMut<Field> for ByField<T> {
    fn index_mut(&mut self, field: Field) -> &mut T {
        &mut self.0[field as usize]
    }
}

/// The numbers that a column may hold.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub range: RangeInclusive<f64>,
    /// Whether a value may be missing or infinite, which makes it NaN.
    optional: bool,
}

impl Rule {
    pub fn required(range: RangeInclusive<f64>) -> Self {
        Self { range, optional: false }
    }

    pub fn optional(range: RangeInclusive<f64>) -> Self {
        Self { range, optional: true }
    }

    /// For a column with two roles.
    pub fn and(self, other: Self) -> Self {
        let least = self.range.start().max(*other.range.start());
        let most = self.range.end().min(*other.range.end());
        Self { range: least..=most, optional: self.optional && other.optional }
    }

    /// The value to keep, or what is wrong with it.
    #[inline]
    pub fn check(&self, value: f64) -> Result<f64, &'static str> {
        match value {
            _ if self.range.contains(&value) => Ok(value),
            _ if self.optional && !value.is_finite() => Ok(f64::NAN),
            _ if value.is_nan() => Err("which is not a number"),
            _ if value.is_infinite() => Err("which is not finite"),
            _ if value <= 0.0 && *self.range.start() >= 0.0 => Err("which is not positive"),
            _ => Err("which is out of range"),
        }
    }
}
