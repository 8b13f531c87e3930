//! The first lines of a table, and what can be asked of each.

use super::{
    cells::{Delimiter, comment_in, filled_lines, text_of},
    input::line_ends,
    names::is_unit,
    number::Reading,
    sample::{SAMPLE_ROWS, Sample},
};
use crate::{Color, formats::ReadError};

const MOST_COLUMNS: usize = 100_000;
/// Names that suit a first column of text or whole numbers.
const FIRST_COLUMNS: [&str; 7] = ["id", "name", "label", "type", "particle", "frame", "step"];

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub offset: usize,
    pub end: usize,
    /// Without a comment sign.
    pub text: &'a [u8],
    pub commented: bool,
}

/// The start of a file.
pub(super) struct Head<'a> {
    pub text: &'a [u8],
    pub is_whole_file: bool,
    /// Those that are not empty, up to twice the sample and any number of comments.
    pub lines: Vec<Line<'a>>,
}

/// A way to read the table.
pub(super) struct Guess {
    pub names: Vec<String>,
    pub delimiter: Delimiter,
    /// The index of the line with the names.
    pub header: Option<usize>,
    /// The index of the first line after the header.
    pub body: usize,
}

impl<'a> Head<'a> {
    pub fn new(text: &'a [u8], is_whole_file: bool) -> Result<Self, ReadError> {
        let mut head = Self { text, is_whole_file, lines: Vec::new() };
        let mut uncommented = 0;
        for (offset, whole) in filled_lines(text) {
            let comment = comment_in(whole).filter(|_| Color::leading_hex(whole).is_none());
            let (end, commented) = (offset + whole.len(), comment.is_some());
            let line = Line { offset, end, text: comment.unwrap_or(whole), commented };
            let is_too_wide = |delimiter: &Delimiter| delimiter.split(whole).len() > MOST_COLUMNS;
            if whole.len() > MOST_COLUMNS && Delimiter::ALL.iter().any(is_too_wide) {
                let problem =
                    format!("there are over {MOST_COLUMNS} columns; write one ball a row");
                return Err(ReadError::new(problem).on_line(head.line_number(line)));
            }
            head.lines.push(line);
            uncommented += usize::from(!commented);
            if uncommented == 2 * SAMPLE_ROWS {
                break;
            }
        }
        Ok(head)
    }

    pub fn line_number(&self, line: Line) -> u64 {
        1 + line_ends(&self.text[..line.offset])
    }

    pub fn rows_after(&self, index: usize) -> impl Iterator<Item = &'a [u8]> {
        rows(&self.lines[index + 1..])
    }

    /// Whether `word` is the number of rows below a line, or could be in a longer file.
    pub fn is_row_count(&self, index: usize, word: &str) -> bool {
        let Ok(said) = word.parse::<usize>() else { return false };
        let below = filled_lines(&self.text[self.lines[index].end..]);
        let rows = below.filter(|(_, line)| comment_in(line).is_none()).count();
        said > 1 && if self.is_whole_file { said == rows } else { said > rows }
    }

    /// R's `write.table` starts each row with its name, for which the header has no cell.
    pub fn name_row_names(&self, names: &mut Vec<String>, header: usize, delimiter: Delimiter) {
        let (line, width) = (self.lines[header], names.len());
        let rows = || self.rows_after(header).take(SAMPLE_ROWS).take_while(|&it| it != line.text);
        let have_one_more = rows().all(|row| delimiter.split(row).len() == width + 1)
            && rows().any(|row| !fits(row, delimiter, width));
        if line.commented || !have_one_more {
            return;
        }
        // R quotes names, and no other numbers.
        let is_quoted = |row: &[u8]| {
            row.starts_with(b"\"") && row.iter().filter(|&&it| it == b'"').count() <= 2 * width
        };
        let sample = Sample::new(rows(), delimiter);
        let fractions = [0, 1, 2].map(|column| sample.holds_fractions(column));
        let suits_row_names =
            sample.holds_text(0) || sample.counts_rows(0) || fractions == [false, true, true];
        // In `id x y` above `1 0.5 0.5 0.5`, it is the last column that lacks a name.
        let suits_first_name = fractions[1]
            && names.first().is_some_and(|it| FIRST_COLUMNS.contains(&&*it.to_lowercase()));
        if rows().all(is_quoted) || (suits_row_names && !suits_first_name) {
            names.insert(0, String::new());
        }
    }
}

pub(super) fn rows<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = &'a [u8]> {
    lines.iter().filter(|line| !line.commented).map(|line| line.text)
}

pub(super) fn fits(row: &[u8], delimiter: Delimiter, width: usize) -> bool {
    let cells = delimiter.split(row);
    cells.get(width..).is_some_and(|extra| extra.iter().all(|cell| cell.is_empty()))
}

pub(super) fn numbers_in(row: &[u8], delimiter: Delimiter) -> usize {
    delimiter.split(row).into_iter().filter(|cell| Reading::of(cell).is_number()).count()
}

/// Whether a header starts with the empty name that pandas and R give to row numbers.
pub(super) fn has_index(line: &[u8], delimiter: Delimiter) -> bool {
    delimiter.split(line)[0].is_empty()
}

pub(super) fn is_units(line: &[u8], delimiter: Delimiter) -> bool {
    let is_unit = |cell: &&String| *cell == "-" || cell.starts_with(['(', '[']) || is_unit(cell);
    let cells = cells_in(line, delimiter);
    // Between spaces, `x (m) y (m)` has units only in every second cell.
    let follow_names =
        delimiter == Delimiter::Spaces && !cells.iter().step_by(2).any(|it| is_unit(&it));
    cells.iter().filter(is_unit).count() >= 2 && !follow_names
}

/// The text of each cell, less empty ones at the end.
pub(super) fn cells_in(line: &[u8], delimiter: Delimiter) -> Vec<String> {
    let mut cells: Vec<String> = delimiter.split(line).into_iter().map(text_of).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

/// The names in `line`. A unit set off by a space joins its name, and a lead such as `Columns:` goes.
pub(super) fn names_in(line: Line, delimiter: Delimiter) -> Vec<String> {
    // YADE starts with `#format x_y_z_r`.
    if let Some(format) = line.text.strip_prefix(b"format ").filter(|_| line.commented) {
        return text_of(format).split(['_', ' ']).map(String::from).collect();
    }
    let mut names: Vec<String> = Vec::new();
    for cell in cells_in(line.text, delimiter) {
        match names.last_mut() {
            Some(name) if delimiter == Delimiter::Spaces && cell.starts_with(['(', '[']) => {
                name.extend([" ", &cell]);
            }
            _ => names.push(cell),
        }
    }
    if let Some(first) = names.first_mut().filter(|_| line.commented) {
        if delimiter == Delimiter::Spaces && first.ends_with(':') {
            names.remove(0);
        } else if let Some((_, name)) = first.split_once(": ") {
            *first = name.into();
        }
    }
    names
}
