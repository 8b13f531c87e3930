//! Numbers as people and spreadsheets write them.

use super::{DecimalMark, cells::Delimiter};

/// How a file writes its numbers.
#[derive(Clone, Copy)]
pub(super) struct NumberStyle {
    pub mark: DecimalMark,
    /// Whether the other mark is known to separate thousands.
    pub has_thousands: bool,
}

impl NumberStyle {
    pub const PLAIN: Self = Self { mark: DecimalMark::Point, has_thousands: false };

    /// The style that these cells suggest.
    pub fn likely<'a>(cells: impl Iterator<Item = &'a [u8]>, delimiter: Delimiter) -> Self {
        let mut has_thousands = false;
        let (mut commas, mut points, mut doubtful_points) = (0, 0, 0);
        for cell in cells {
            let reading = Reading::of(cell);
            has_thousands |= reading.is_number() && cell.contains(&b',') && cell.contains(&b'.');
            match reading {
                Reading::Number(_, Some(DecimalMark::Comma)) => commas += 1,
                Reading::Number(_, Some(DecimalMark::Point)) => points += 1,
                Reading::Ambiguous { mark: DecimalMark::Point, .. } => doubtful_points += 1,
                _ => {}
            }
        }
        let by_custom = delimiter == Delimiter::Semicolon && points + doubtful_points == 0;
        let has_commas = commas > points || by_custom;
        Self {
            mark: if has_commas { DecimalMark::Comma } else { DecimalMark::Point },
            has_thousands,
        }
    }
}

/// What a cell of a numeric column holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    /// A number that can be read only one way, and the mark that it shows to be the decimal one.
    Number(f64, Option<DecimalMark>),
    /// `1,234` or `1.234`.
    Ambiguous {
        mark: DecimalMark,
        as_decimal: f64,
        as_thousands: f64,
    },
    /// An empty cell, `nan` or `NA`.
    Missing,
    Text,
}

impl Reading {
    pub fn of(cell: &[u8]) -> Self {
        let text = String::from_utf8_lossy(cell).trim().to_lowercase();
        if ["", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "null", "none"].contains(&&*text) {
            return Self::Missing;
        }
        // Fortran writes the exponent of a double with a D.
        let text = text.replace('\u{2212}', "-").replace('d', "e");
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(&text);
        let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
        let read = |mark| with_mark(unsigned, mark).map(|size| sign * size);
        let mark = if text.contains(',') { DecimalMark::Comma } else { DecimalMark::Point };
        match (read(DecimalMark::Point), read(DecimalMark::Comma)) {
            (None, None) => Self::Text,
            (Some(value), None) => Self::Number(value, Some(DecimalMark::Point)),
            (None, Some(value)) => Self::Number(value, Some(DecimalMark::Comma)),
            (Some(point), Some(comma)) if point == comma => Self::Number(point, None),
            (Some(point), Some(comma)) => match mark {
                DecimalMark::Point => {
                    Self::Ambiguous { mark, as_decimal: point, as_thousands: comma }
                }
                DecimalMark::Comma => {
                    Self::Ambiguous { mark, as_decimal: comma, as_thousands: point }
                }
            },
        }
    }

    /// The number, with a doubtful mark as the decimal one.
    pub fn as_decimal(self) -> Option<f64> {
        match self {
            Self::Number(value, _) | Self::Ambiguous { as_decimal: value, .. } => Some(value),
            Self::Missing | Self::Text => None,
        }
    }

    pub fn is_number(self) -> bool {
        self.as_decimal().is_some()
    }
}

/// Reads a number with no sign, whose whole part may be in groups of three digits.
fn with_mark(text: &str, mark: DecimalMark) -> Option<f64> {
    let (decimal, other) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split([other, ' ', '\u{a0}', '\u{202f}', '\'']).collect();
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let grouped = (1..=3).contains(&groups[0].len())
        && !whole.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3 && digits(group));
    if (groups.len() > 1 && !grouped) || text.starts_with(['-', '+']) {
        return None;
    }
    let point = if text.contains(decimal) { "." } else { "" };
    fast_float2::parse([&groups.concat(), point, fraction].concat()).ok()
}

#[cfg(test)]
mod tests {
    use super::{DecimalMark::*, Reading::*, *};

    #[test]
    fn a_cell_is_read_only_where_its_meaning_is_plain() {
        for (cell, reading) in [
            ("12", Number(12.0, None)),
            ("\u{2212}1,5", Number(-1.5, Some(Comma))),
            ("0,125", Number(0.125, Some(Comma))),
            ("1,25E-2", Number(0.0125, Some(Comma))),
            ("1.234,5", Number(1234.5, Some(Comma))),
            ("1,234,567", Number(1_234_567.0, Some(Point))),
            ("1\u{a0}234,5", Number(1234.5, Some(Comma))),
            ("1.5D+03", Number(1500.0, Some(Point))),
            ("-1,234", Ambiguous { mark: Comma, as_decimal: -1.234, as_thousands: -1234.0 }),
            ("NaN", Missing),
            ("1,2,3", Text),
            ("--1", Text),
            ("12 mm", Text),
            ("1 2", Text),
            (".", Text),
        ] {
            assert_eq!(Reading::of(cell.as_bytes()), reading, "{cell}");
        }
    }
}
