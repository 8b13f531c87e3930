//! The first rows of a file, which show what each column holds.

use super::{cells::Delimiter, number::Reading};

pub(super) const SAMPLE_ROWS: usize = 200;

/// The text of each cell, row by row.
pub(super) struct Sample<'a>(pub Vec<Vec<&'a [u8]>>);

impl<'a> Sample<'a> {
    pub fn new(rows: impl Iterator<Item = &'a [u8]>, delimiter: Delimiter) -> Self {
        Self(rows.take(SAMPLE_ROWS).map(|row| delimiter.split(row)).collect())
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &'a [u8]> {
        self.0.iter().filter_map(move |row| row.get(column).copied())
    }

    fn readings(&self, column: usize) -> impl Iterator<Item = Reading> {
        self.cells(column).map(Reading::of)
    }

    /// Whether text is at least as common as numbers.
    pub fn holds_text(&self, column: usize) -> bool {
        let numbers = self.readings(column).filter(|cell| cell.is_number()).count();
        self.readings(column).filter(|&cell| cell == Reading::Text).count() >= numbers.max(1)
    }

    pub fn holds_fractions(&self, column: usize) -> bool {
        self.readings(column).filter_map(Reading::as_decimal).any(|value| value.fract() != 0.0)
    }

    /// Whether there are numbers, and each is written with a point or an exponent.
    pub fn is_written_as_floats(&self, column: usize) -> bool {
        let mut numbers = self.cells(column).filter(|it| Reading::of(it).is_number()).peekable();
        let is_float = |cell: &[u8]| cell.iter().any(|byte| b".,eE".contains(byte));
        numbers.peek().is_some() && numbers.all(is_float)
    }

    /// Whether the column numbers the rows, from 0 or from 1.
    pub fn counts_rows(&self, column: usize) -> bool {
        let counts_from = |first: usize| {
            let numbers = (first..first + self.0.len()).map(|it| it.to_string().into_bytes());
            self.cells(column).eq(numbers)
        };
        self.0.len() > 1 && (counts_from(0) || counts_from(1))
    }

    /// `1` and `1.0` are equal.
    pub fn are_equal(&self, one: usize, other: usize) -> bool {
        let number = |cell| Reading::of(cell).as_decimal();
        let mut pairs = self.cells(one).zip(self.cells(other));
        pairs.all(|(a, b)| a == b || number(a).is_some_and(|value| number(b) == Some(value)))
    }
}
