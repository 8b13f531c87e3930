//! Parsers for the values of options. Each error says what would be right.

use ballstorm::UVec2;
use std::fmt::Display;
use std::str::FromStr;

/// A number in `least..=most`, which rules out NaN too.
pub fn within<T>(least: T, most: T) -> impl Fn(&str) -> Result<T, String> + Clone + Send + Sync
where
    T: FromStr + PartialOrd + Display + Copy + Send + Sync,
{
    move |text| {
        let value = text.trim().parse().ok().filter(|value| (least..=most).contains(value));
        value.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

/// A count as people write it: `100000`, `100_000`, `1e5`, `100k` or `2.5M`.
pub fn count(text: &str) -> Result<usize, String> {
    let plain =
        text.trim().to_ascii_lowercase().replace('_', "").replace('k', "e3").replace('m', "e6");
    let whole = plain.parse::<f64>().ok().filter(|value| *value >= 0.0 && value.fract() == 0.0);
    whole
        .map(|value| value as usize)
        .ok_or_else(|| "expected a whole number from 0, such as 100000, 100k or 1e6".into())
}

/// `WxH`, both at least 1.
pub fn size(text: &str) -> Result<UVec2, String> {
    const LONGEST: u32 = 10_000_000;
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=LONGEST).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(w, h)| Some(UVec2::new(side(w)?, side(h)?)));
    size.ok_or_else(|| {
        format!("expected WxH, such as 1920x1080, with each side from 1 to {LONGEST}")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_people_write_them() {
        for text in ["2500000", "2_500_000", "2.5e6", "2500k", "2.5M"] {
            assert_eq!(count(text), Ok(2_500_000), "{text}");
        }
        for text in ["-1", "1.5", "nan", "inf", "", "k", "1,5"] {
            assert!(count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_size_needs_two_positive_sides() {
        assert_eq!(size("1920X1080"), Ok(UVec2::new(1920, 1080)));
        for text in ["1920", "0x5", "-3x5", "3x", "3x5x7", "1.5x2"] {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
