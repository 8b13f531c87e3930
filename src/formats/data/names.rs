//! The names of a file's columns, and the search for a column by its name.

use super::sample::Sample;
use crate::formats::{ReadError, read_error::excerpt};

/// Each with its length in metres, if that is fixed.
const UNITS: [(&str, Option<f64>); 16] = [
    ("km", Some(1e3)),
    ("m", Some(1.0)),
    ("cm", Some(1e-2)),
    ("mm", Some(1e-3)),
    ("um", Some(1e-6)),
    ("µm", Some(1e-6)),
    ("μm", Some(1e-6)),
    ("micron", Some(1e-6)),
    ("microns", Some(1e-6)),
    ("nm", Some(1e-9)),
    ("angstrom", Some(1e-10)),
    ("px", None),
    ("pixel", None),
    ("pixels", None),
    ("deg", None),
    ("degrees", None),
];
/// In a dump these mark a compute, fix, variable or custom property: `c_x` is not `cx`.
const LAMMPS_PREFIXES: [&str; 7] = ["c_", "f_", "v_", "d_", "i_", "d2_", "i2_"];
/// A message lists names up to about this many bytes.
const LISTING_LENGTH: usize = 200;

pub(super) fn is_unit(text: &str) -> bool {
    UNITS.iter().any(|(unit, _)| *unit == text)
}

/// The keys of x, y and z that a pattern stands for.
///
/// `*` is the letter of the axis. `#` is its number, from 0 or from 1. `a/b` gives keys one by one.
pub(super) fn spell(pattern: &str) -> Vec<[String; 3]> {
    let with = |mark: char, axes: [&str; 3]| axes.map(|axis| pattern.replace(mark, axis));
    if pattern.contains('*') {
        vec![with('*', ["x", "y", "z"])]
    } else if pattern.contains('#') {
        vec![with('#', ["0", "1", "2"]), with('#', ["1", "2", "3"])]
    } else {
        let mut keys = pattern.split('/');
        vec![std::array::from_fn(|_| keys.next().unwrap_or("/").into())]
    }
}

/// Whose habits the names follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Common,
    Lammps,
}

/// One column's name.
#[derive(Clone, Debug)]
pub(super) struct Name {
    pub written: String,
    /// In lower case, without the unit.
    pub words: Vec<String>,
    /// What tables of names are matched against: the words, run together.
    pub key: String,
    /// The length of the unit.
    pub metres: Option<f64>,
}

fn words_in(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

pub(super) fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

impl Name {
    fn new(written: String, dialect: Dialect) -> Self {
        let lower = written.to_lowercase();
        if dialect == Dialect::Lammps && LAMMPS_PREFIXES.iter().any(|it| lower.starts_with(it)) {
            return Self { written, words: words_in(&lower), key: lower, metres: None };
        }
        // `x[1]` has an index and `d(x)/dt` is a formula: neither has a unit.
        let (stem, bracketed) = (lower.split_once(['/', '(', '[', '（']))
            .filter(|(_, rest)| {
                !is_digits(rest.trim_end_matches([']', ')'])) && !rest.contains(")/")
            })
            .unwrap_or((&lower, ""));
        let mut words = words_in(stem);
        let unit = match &words[..] {
            [_, .., last] if bracketed.is_empty() && is_unit(last) => words.pop(),
            _ => Some(words_in(bracketed).concat()),
        };
        let metres = UNITS.iter().find(|it| Some(it.0) == unit.as_deref()).and_then(|it| it.1);
        Self { written, key: words.concat(), words, metres }
    }

    /// `keys` are parted by spaces.
    pub fn is_one_of(&self, keys: &str) -> bool {
        keys.split(' ').any(|key| key == self.key)
    }
}

/// The names of a file's columns.
#[derive(Clone, Debug)]
pub(super) struct Names {
    pub all: Vec<Name>,
    pub dialect: Dialect,
    /// The header's other rows. Only options use them.
    aliases: Vec<Vec<Name>>,
}

impl Names {
    pub fn new(written: Vec<String>, dialect: Dialect) -> Self {
        let all = written.into_iter().map(|name| Name::new(name, dialect)).collect();
        Self { all, dialect, aliases: Vec::new() }
    }

    /// A row of another width is a title, and is passed over.
    pub fn add_aliases(&mut self, row: &[String]) {
        if row.len() == self.len() {
            self.aliases
                .push(row.iter().map(|name| Name::new(name.clone(), self.dialect)).collect());
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn written(&self) -> impl Iterator<Item = &String> {
        self.all.iter().map(|name| &name.written)
    }

    pub fn with_key<'a>(&'a self, key: &'a str) -> impl Iterator<Item = usize> + 'a {
        (0..self.len()).filter(move |&column| self.all[column].key == key)
    }

    /// The columns that answer to an option's value: to the letter if any does, else by key.
    /// Aliases count only if no name answers.
    pub fn answering(&self, choice: &str) -> Vec<usize> {
        let key = Name::new(choice.into(), self.dialect).key;
        let in_row = |row: &Vec<Name>| {
            let columns = || 0..row.len();
            let exact: Vec<usize> = columns().filter(|&at| row[at].written == choice).collect();
            if exact.is_empty() {
                columns().filter(|&at| row[at].key == key).collect()
            } else {
                exact
            }
        };
        self.rows().map(in_row).find(|columns| !columns.is_empty()).unwrap_or_default()
    }

    /// Whether any row of the header calls `column` so, in any letter case.
    pub fn is_written(&self, column: usize, text: &str) -> bool {
        self.rows().any(|row| row[column].written.eq_ignore_ascii_case(text))
    }

    fn rows(&self) -> impl Iterator<Item = &Vec<Name>> {
        [&self.all].into_iter().chain(&self.aliases)
    }

    /// How an option can name a column, with no need for quotes.
    pub fn as_choice(&self, column: usize) -> String {
        let written = &self.all[column].written;
        let is_plain = written.starts_with(char::is_alphabetic)
            && written.chars().all(|letter| letter.is_alphanumeric() || "_-.:".contains(letter))
            && excerpt(written) == *written
            && self.answering(written) == [column];
        if is_plain { written.clone() } else { format!("c{}", column + 1) }
    }

    pub fn listing(&self) -> String {
        let mut listing = String::from("the columns are");
        for (column, written) in self.written().enumerate() {
            if listing.len() > LISTING_LENGTH {
                return format!("{listing} and {} more", self.len() - column);
            }
            listing += if column == 0 { " " } else { ", " };
            listing += &if written.is_empty() { self.as_choice(column) } else { excerpt(written) };
        }
        listing
    }
}

/// Looks for columns. Where a method takes an `option`, that is the one that settles a doubt.
pub(super) struct Search<'a> {
    pub names: &'a Names,
    pub sample: &'a Sample<'a>,
    /// Columns that have a role, and are given no second one by their name.
    pub taken: Vec<usize>,
}

impl Search<'_> {
    /// The column that an option names, by name or by place.
    pub fn chosen(&self, choice: &str, option: &str) -> Result<usize, ReadError> {
        let place = choice.strip_prefix('c').and_then(|number| number.parse::<usize>().ok());
        let by_place = place.filter(|place| (1..=self.names.len()).contains(place));
        let by_name = self.only(self.names.answering(choice), option)?;
        by_name.or(by_place.map(|place| place - 1)).ok_or_else(|| {
            let (choice, listing) = (excerpt(choice), self.names.listing());
            ReadError::wrong_call(format!("there is no column `{choice}`; {listing}"))
        })
    }

    /// As [`chosen`](Self::chosen), and marks the column as taken.
    pub fn take(&mut self, choice: &str, option: &str) -> Result<usize, ReadError> {
        self.chosen(choice, option).inspect(|&column| self.taken.push(column))
    }

    /// The free column with the first of `keys` that any has.
    pub fn find(&self, keys: &str, option: &str) -> Result<Option<usize>, ReadError> {
        let with_key = |key| self.free(self.names.with_key(key), option).transpose();
        keys.split(' ').find_map(with_key).transpose()
    }

    /// The one of `columns` that is not taken.
    pub fn free(
        &self,
        columns: impl Iterator<Item = usize>,
        option: &str,
    ) -> Result<Option<usize>, ReadError> {
        self.only(columns.filter(|column| !self.taken.contains(column)).collect(), option)
    }

    /// A copy of a column is no rival, as when pandas writes the index `frame` beside the column
    /// `frame`. Nor is the `X` that R makes of row names, unless a `Y` goes with it.
    fn only(&self, mut columns: Vec<usize>, option: &str) -> Result<Option<usize>, ReadError> {
        if let [first, _, ..] = columns[..]
            && self.names.all[first].written == "X"
            && !self.names.written().any(|name| name == "Y")
            && !self.sample.holds_fractions(first)
        {
            columns.remove(0);
        }
        let Some(&first) = columns.first() else { return Ok(None) };
        let Some(&rival) = columns[1..].iter().find(|&&it| !self.sample.are_equal(first, it))
        else {
            return Ok(Some(first));
        };
        let [one, other] = [first, rival].map(|it| excerpt(&self.names.all[it].written));
        Err(ReadError::new(format!(
            "columns `{one}` and `{other}` have the same meaning; rename one, or view it with \
             {option} c{} or {option} c{}",
            first + 1,
            rival + 1
        )))
    }
}
