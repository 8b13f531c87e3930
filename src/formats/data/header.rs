//! Finds a table's header, delimiter and decimal mark in its first lines.
//!
//! The header is a line, perhaps a comment, that names two coordinates and has as many cells as the
//! rows below it. Failing that, it is the line above the first row of numbers. Whatever stands
//! above it is a title.

use super::{
    cells::{Delimiter, comment_in, filled_lines, text_of},
    coordinates,
    foreign::not_a_table,
    input::line_ends,
    names::{Dialect, Names, is_digits, is_unit},
    number::{NumberStyle, Reading},
    roles::{Request, Roles},
    rows::Section,
    sample::{SAMPLE_ROWS, Sample},
    table::Table,
};
use crate::{Color, formats::ReadError};

const MOST_COLUMNS: usize = 100_000;
/// TrackMate writes three rows of names and one of units.
const MOST_HEADER_ROWS: usize = 4;
/// How many lines that name coordinates are compared with the rows below them.
const MOST_TRIES: usize = 32;
/// How many rows of numbers vote on the width of a table with no known names.
const VOTERS: usize = 9;
/// A title such as `x and y` has as many words as many a header.
const PROSE: [&str; 7] = ["and", "vs", "vs.", "versus", "against", "over", "of"];

pub(super) struct Header {
    pub table: Table,
    /// The bytes before the first row.
    pub length: usize,
    pub section: Section,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    offset: usize,
    end: usize,
    /// Without a comment sign.
    text: &'a [u8],
    commented: bool,
}

/// The start of a file.
struct Head<'a> {
    text: &'a [u8],
    is_whole_file: bool,
    /// Those that are not empty, up to twice the sample and any number of comments.
    lines: Vec<Line<'a>>,
}

/// A way to read the table.
struct Guess {
    names: Vec<String>,
    delimiter: Delimiter,
    /// The index of the line with the names.
    header: Option<usize>,
    /// The index of the first line after the header.
    body: usize,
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
    for row in header_rows.iter().filter(|row| row.len() == width) {
        names.add_aliases(row.clone());
    }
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
    let suits_gnuplot = header.is_none_or(|header| lines[header].commented)
        && matches!(delimiter, Delimiter::Spaces | Delimiter::Tab);
    Ok(Header {
        length: lines.get(body).map_or(lines[body.saturating_sub(1)].end, |line| line.offset),
        section: Section::Table {
            ignored_rows: rows(&lines[..body]).filter(is_row).count(),
            gaps_part_frames: suits_gnuplot,
        },
        table: Table::new(roles, delimiter, style, header_rows),
    })
}

impl<'a> Head<'a> {
    fn new(text: &'a [u8], is_whole_file: bool) -> Result<Self, ReadError> {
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

    fn line_number(&self, line: Line) -> u64 {
        1 + line_ends(&self.text[..line.offset])
    }

    fn rows_after(&self, index: usize) -> impl Iterator<Item = &'a [u8]> {
        rows(&self.lines[index + 1..])
    }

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
            let below = below.take(MOST_HEADER_ROWS).take_while(|at| !is_header(at));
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

    /// R's `write.table` starts each row with its name, for which the header has no cell.
    fn name_row_names(&self, names: &mut Vec<String>, header: usize, delimiter: Delimiter) {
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
        if rows().all(is_quoted) || sample.holds_text(0) || sample.counts_rows(0) {
            names.insert(0, String::new());
        }
    }

    /// Passes over what may stand between a header and its rows: a count of them, or more names
    /// and then units.
    fn first_row(&self, body: usize, delimiter: Delimiter) -> usize {
        let below = &self.lines[body..];
        if below.first().is_some_and(|line| self.is_row_count(body, &text_of(line.text))) {
            return body + 1;
        }
        let is_wordy = |line: &&Line| !line.commented && numbers_in(line.text, delimiter) == 0;
        let mut wordy = below.iter().take(MOST_HEADER_ROWS - 1).take_while(is_wordy);
        body + wordy.position(|line| is_units(line.text, delimiter)).map_or(0, |units| units + 1)
    }

    /// For a table with names that we do not know, or with none.
    fn by_numbers(&self) -> Option<Guess> {
        let lines = &self.lines;
        let voters = (0..lines.len()).filter_map(|index| Some((index, self.shape(index)?)));
        let voters: Vec<_> = voters.take(VOTERS).collect();
        let votes = |shape| voters.iter().filter(|voter| voter.1 == shape).count();
        let &(surely_a_row, (delimiter, width)) =
            voters.iter().rev().max_by_key(|it| votes(it.1))?;
        let top = self.top_of_rows(surely_a_row, delimiter, width);
        // Counts end the title, so they stand above any line that could be a row.
        let is_counts = |index: &usize| self.is_counts(*index, delimiter, width);
        let is_title = |at: &usize| is_counts(at) || numbers_in(lines[*at].text, delimiter) < 2;
        let counts = (top..=surely_a_row).take_while(is_title).filter(is_counts).last();
        let body = counts.map_or(top, |counts| counts + 1);
        if self.is_column_numbers(body, delimiter) {
            let names = cells_in(lines[body].text, delimiter);
            return Some(Guess { names, delimiter, header: Some(body), body: body + 1 });
        }

        let above = (0..top).rev().take(2).find(|&it| !is_units(lines[it].text, delimiter));
        let named = above.and_then(|header| {
            let mut names = names_in(lines[header], delimiter);
            self.name_row_names(&mut names, header, delimiter);
            // Only a commented header need not use the delimiter of its rows.
            let others = Delimiter::ALL.into_iter().filter(|_| lines[header].commented);
            let others = others.map(|other| names_in(lines[header], other));
            [names].into_iter().chain(others).find(|names| names.len() == width)
        });
        Some(match named {
            Some(names) => Guess { names, delimiter, header: above, body },
            None => {
                // A third column could be z as well as the radius, so the user must say.
                let names = match width {
                    2 => vec!["x".into(), "y".into()],
                    _ => (1..=width).map(|place| format!("c{place}")).collect(),
                };
                Guess { names, delimiter, header: None, body }
            }
        })
    }

    /// Lines above `row` that start as rows do are rows with a fault, not titles.
    fn top_of_rows(&self, row: usize, delimiter: Delimiter, width: usize) -> usize {
        let starts_as_row = |line: &&Line| {
            let cells = delimiter.split(line.text);
            let telling = if cells.len() < width { 1 } else { 2 };
            !line.commented && cells.iter().take(telling).any(|it| Reading::of(it).is_number())
        };
        row - self.lines[..row].iter().rev().take_while(starts_as_row).count()
    }

    /// The delimiter and width of a line with two numbers or more, if the next row shares them.
    fn shape(&self, index: usize) -> Option<(Delimiter, usize)> {
        let row = Some(self.lines[index]).filter(|line| !line.commented)?.text;
        Delimiter::ALL.into_iter().find_map(|delimiter| {
            let width = delimiter.split(row).iter().rposition(|cell| !cell.is_empty())? + 1;
            let next_fits = self.rows_after(index).take(1).all(|it| fits(it, delimiter, width));
            (next_fits && numbers_in(row, delimiter) >= 2).then_some((delimiter, width))
        })
    }

    /// Whether a line above nameless rows is a title such as `500`, `500 2` or `500 atoms`.
    fn is_counts(&self, index: usize, delimiter: Delimiter, width: usize) -> bool {
        let line = self.lines[index].text;
        let text = text_of(line);
        let words: Vec<&str> =
            text.split([' ', '\t', ',', ';']).filter(|it| !it.is_empty()).collect();
        let is_integers = words.iter().all(|word| is_digits(word));
        let cells = cells_in(line, delimiter);
        if is_integers && cells.len() != width {
            return true;
        }
        // A line as wide as the rows must be unlike them, and give their number.
        let sample = Sample::new(self.rows_after(index), delimiter);
        let is_unlike = |(column, cell): (usize, &String)| {
            let is_text = Reading::of(cell.as_bytes()) == Reading::Text;
            (is_text && !sample.holds_text(column))
                || (is_integers && sample.is_written_as_floats(column))
        };
        (cells.len() != width || cells.iter().enumerate().any(is_unlike))
            && words.iter().take(2).any(|word| self.is_row_count(index, word))
    }

    /// Whether `word` is the number of rows below a line, or could be in a longer file.
    fn is_row_count(&self, index: usize, word: &str) -> bool {
        let Ok(said) = word.parse::<usize>() else { return false };
        let below = filled_lines(&self.text[self.lines[index].end..]);
        let rows = below.filter(|(_, line)| comment_in(line).is_none()).count();
        said > 1 && if self.is_whole_file { said == rows } else { said > rows }
    }

    /// Whether a line is pandas' header for columns with no names, such as `,0,1` or `0,1,label`.
    fn is_column_numbers(&self, index: usize, delimiter: Delimiter) -> bool {
        let Some(line) = self.lines.get(index) else { return false };
        let cells = cells_in(line.text, delimiter);
        let (numbered, named): (Vec<usize>, Vec<usize>) =
            (0..cells.len()).partition(|&at| Reading::of(cells[at].as_bytes()).is_number());
        if numbered.len() < 2 || !numbered.iter().all(|&at| is_digits(&cells[at])) {
            return false;
        }
        let sample = Sample::new(self.rows_after(index), delimiter);
        let counts_up = numbered.iter().enumerate().all(|(nth, &at)| cells[at] == nth.to_string());
        let is_above_floats = numbered[..2].iter().all(|&at| sample.is_written_as_floats(at));
        let is_name = |&column: &usize| {
            Reading::of(cells[column].as_bytes()) == Reading::Text && !sample.holds_text(column)
        };
        if has_index(line.text, delimiter) {
            counts_up || is_above_floats || sample.counts_rows(0)
        } else {
            counts_up && (is_above_floats || named.iter().any(is_name))
        }
    }
}

fn rows<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = &'a [u8]> {
    lines.iter().filter(|line| !line.commented).map(|line| line.text)
}

fn fits(row: &[u8], delimiter: Delimiter, width: usize) -> bool {
    let cells = delimiter.split(row);
    cells.get(width..).is_some_and(|extra| extra.iter().all(|cell| cell.is_empty()))
}

fn numbers_in(row: &[u8], delimiter: Delimiter) -> usize {
    delimiter.split(row).into_iter().filter(|cell| Reading::of(cell).is_number()).count()
}

/// Whether a header starts with the empty name that pandas and R give to row numbers.
fn has_index(line: &[u8], delimiter: Delimiter) -> bool {
    delimiter.split(line)[0].is_empty()
}

fn is_units(line: &[u8], delimiter: Delimiter) -> bool {
    let is_unit = |cell: &&String| *cell == "-" || cell.starts_with(['(', '[']) || is_unit(cell);
    let cells = cells_in(line, delimiter);
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    let units = cells.iter().filter(is_unit).count();
    // `x (m) y (m)` between spaces has as many names as units.
    units >= 2 && (delimiter != Delimiter::Spaces || 2 * units > filled)
}

/// The text of each cell, less empty ones at the end.
fn cells_in(line: &[u8], delimiter: Delimiter) -> Vec<String> {
    let mut cells: Vec<String> = delimiter.split(line).into_iter().map(text_of).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

/// The names in `line`. A unit set off by a space joins its name, and a lead such as `Columns:` goes.
fn names_in(line: Line, delimiter: Delimiter) -> Vec<String> {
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
