//! Finds a table's header, delimiter and decimal mark in its first lines.
//!
//! The header is a line, perhaps a comment, that names two coordinates and has as many cells as the
//! rows below it. Failing that, it is the line above the first row of numbers. Whatever stands
//! above it is a title.

use super::{
    cells::{Delimiter, text_of},
    coordinates,
    foreign::not_a_table,
    head::{Guess, Head, Line, cells_in, fits, has_index, is_units, names_in, numbers_in, rows},
    names::{Dialect, Names},
    number::NumberStyle,
    roles::{Request, Roles},
    rows::Section,
    sample::Sample,
    table::Table,
};
use crate::formats::ReadError;

/// TrackMate writes three rows of names and one of units.
const MOST_HEADER_ROWS: usize = 4;
/// How many lines that name coordinates are compared with the rows below them.
const MOST_TRIES: usize = 32;
/// One of this many rows below a header must fit it.
const ROWS_TO_FIT: usize = 3;
/// A title such as `x and y` has as many words as many a header.
const PROSE: [&str; 7] = ["and", "vs", "vs.", "versus", "against", "over", "of"];

pub(super) struct Header {
    pub table: Table,
    /// The bytes before the first row.
    pub length: usize,
    pub section: Section,
}

pub(super) fn read(
    text: &[u8],
    is_whole_file: bool,
    request: Request,
) -> Result<Header, ReadError> {
    let head = Head::new(text, is_whole_file)?;
    let guess = head.by_names(request).or_else(|| head.by_numbers());
    let Guess { names, delimiter, header, body } = guess.ok_or_else(|| not_a_table(text))?;
    let body = if header.is_some() { head.first_row(body, delimiter) } else { body };
    let lines = &head.lines;

    let mut names = Names::new(names, Dialect::Common);
    let width = names.len();
    let has_no_numbers = |line: &&Line| numbers_in(line.text, delimiter) == 0;
    let wordy = lines[..body].iter().rev().take(MOST_HEADER_ROWS).take_while(has_no_numbers);
    let mut header_rows: Vec<_> = wordy.map(|line| cells_in(line.text, delimiter)).collect();
    header_rows.iter().for_each(|row| names.add_aliases(row));
    header_rows.push(names.written().cloned().collect());

    let sample = Sample::new(rows(&lines[body..]), delimiter);
    let roles = Roles::find(names, &sample, request).map_err(|error| match header {
        Some(header) => error.on_line(head.line_number(lines[header])),
        None => error,
    })?;
    let style = match request.options.decimal_mark {
        Some(mark) => NumberStyle { mark, has_thousands: true },
        None => NumberStyle::likely(roles.fields().flat_map(|(_, at)| sample.cells(at)), delimiter),
    };
    let is_row = |row: &&[u8]| {
        fits(row, delimiter, width) && numbers_in(row, delimiter) >= 2 && !has_index(row, delimiter)
    };
    let header_line = header.map(|header| lines[header]).filter(|line| !line.commented);
    let suits_gnuplot =
        header_line.is_none() && matches!(delimiter, Delimiter::Spaces | Delimiter::Tab);
    let numbered_header = header_line.filter(|line| !has_no_numbers(&line)).map(|line| line.text);
    let is_bare = header.is_none() && rows(&lines[..body]).next().is_none();
    Ok(Header {
        length: lines.get(body).map_or(lines[body.saturating_sub(1)].end, |line| line.offset),
        section: Section::Table {
            ignored_rows: rows(&lines[..body]).filter(is_row).count(),
            first_row_may_be_header: is_bare && head.may_be_header(body, delimiter),
            gaps_part_frames: suits_gnuplot,
        },
        table: Table::new(roles, delimiter, style, header_rows, numbered_header),
    })
}

impl Head<'_> {
    /// The ways to split a line that name two coordinates.
    fn readings(&self, index: usize, request: Request) -> impl Iterator<Item = Guess> {
        Delimiter::ALL.into_iter().filter_map(move |delimiter| {
            let names = names_in(self.lines[index], delimiter);
            let is_header = names.len() >= 2
                && !names.iter().any(|name| PROSE.contains(&name.as_str()))
                && coordinates::are_named(
                    &Names::new(names.clone(), Dialect::Common),
                    request.options,
                );
            is_header.then_some(Guess { names, delimiter, header: Some(index), body: index + 1 })
        })
    }

    fn by_names(&self, request: Request) -> Option<Guess> {
        let lines = &self.lines;
        let is_header = |index: &usize| self.readings(*index, request).next().is_some();
        let fitting = |index: usize| {
            let below = (index + 1..lines.len()).filter(|&at| !lines[at].commented);
            let below = below.take(ROWS_TO_FIT).take_while(|at| !is_header(at));
            let rows: Vec<&[u8]> = below.map(|at| lines[at].text).collect();
            self.readings(index, request).find_map(|mut guess| {
                self.name_row_names(&mut guess.names, index, guess.delimiter);
                // A commented header need not use the delimiter of its rows.
                let delimiter =
                    [guess.delimiter].into_iter().chain(Delimiter::ALL).find(|&it| {
                        let is_row =
                            |row| fits(row, it, guess.names.len()) && numbers_in(row, it) > 0;
                        rows.iter().copied().any(is_row)
                    })?;
                Some(Guess { delimiter, ..guess })
            })
        };
        let mut tries = (0..lines.len()).filter(is_header).take(MOST_TRIES);
        let Some(first) = tries.find(|&index| fitting(index).is_some()) else {
            // There are no rows, or they are wrong and will be reported.
            let has_rows = rows(lines).next().is_some();
            let mut plain = (0..lines.len()).rev().filter(|&it| !lines[it].commented || !has_rows);
            return plain.find_map(|index| self.readings(index, request).next());
        };
        // Of several comments that fit, the last is the header and the others are prose.
        let comments = lines[first..].iter().take_while(|line| line.commented).count();
        let last = (first..first + comments.max(1)).rev().filter(is_header).take(MOST_TRIES);
        last.chain([first]).find_map(fitting)
    }

    /// Passes over what may stand between a header and its rows: a count of them, more names and
    /// then units, or the other levels of pandas' names.
    fn first_row(&self, body: usize, delimiter: Delimiter) -> usize {
        let below = &self.lines[body..];
        if below.first().is_some_and(|line| self.is_row_count(body, &text_of(line.text))) {
            return body + 1;
        }
        let is_wordy = |line: &&Line| !line.commented && numbers_in(line.text, delimiter) == 0;
        let wordy = below.iter().take(MOST_HEADER_ROWS - 1).take_while(is_wordy);
        // A level has no cell for the index, and the name of the index has a line to itself.
        let is_level = |line: &&Line| {
            has_index(self.lines[body - 1].text, delimiter)
                && (has_index(line.text, delimiter) || cells_in(line.text, delimiter).len() == 1)
        };
        let units = wordy.clone().position(|line| is_units(line.text, delimiter));
        body + units.map_or_else(|| wordy.take_while(is_level).count(), |units| units + 1)
    }
}
