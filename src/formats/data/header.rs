//! Finds a table's header, delimiter and decimal mark in its first lines.
//!
//! The header is a line, perhaps a comment, that names two coordinates and has as many cells as the
//! rows below it. Whatever stands above it is a title.

use super::{
    DecimalMark,
    cells::{Delimiter, comment_in, filled_lines, first_line, text_of},
    columns::{Columns, Names, Request, is_length_unit},
    input::line_ends,
    number::{NumberStyle, Reading, hex_color},
    table::Table,
};
use crate::formats::ReadError;

/// How many lines are searched for the header, comments aside, and how many rows are sampled.
const SAMPLE_LINES: usize = 200;
/// A title such as `x and y` has as many words as many a header.
const PROSE: [&str; 7] = ["and", "vs", "vs.", "versus", "against", "over", "of"];

pub(super) struct Header {
    pub table: Table,
    /// The bytes before the first row.
    pub length: usize,
    pub ignored_rows: usize,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    offset: usize,
    /// Without a comment sign.
    text: &'a [u8],
    commented: bool,
}

/// A way to read the table.
struct Guess {
    names: Names,
    delimiter: Delimiter,
    /// The index of the line with the names.
    header: Option<usize>,
    /// The index of the first line after the header.
    body: usize,
}

pub(super) fn read(text: &[u8], request: Request) -> Result<Header, ReadError> {
    let mut uncommented = 0;
    let lines: Vec<Line> = filled_lines(text)
        .map(|(offset, line)| {
            let comment = comment_in(line).filter(|_| hex_color(line).is_none());
            Line { offset, text: comment.unwrap_or(line), commented: comment.is_some() }
        })
        .take_while(|line| {
            uncommented += usize::from(!line.commented);
            uncommented <= 2 * SAMPLE_LINES
        })
        .collect();
    let guess = by_names(&lines, request).or_else(|| by_numbers(&lines));
    let Guess { names, delimiter, header, mut body } = guess.ok_or_else(|| not_a_table(text))?;
    if lines.get(body).is_some_and(|line| !line.commented && is_units(delimiter.split(line.text))) {
        body += 1;
    }
    let sample: Vec<_> =
        rows(&lines[body..]).take(SAMPLE_LINES).map(|it| delimiter.split(it)).collect();
    let cells_of = |column: usize| sample.iter().filter_map(move |row| row.get(column).copied());
    let holds_text = |column| {
        let readings = || cells_of(column).map(Reading::of);
        let numbers = readings().filter(|cell| cell.is_number()).count();
        readings().filter(|&cell| cell == Reading::Text).count() >= numbers.max(1)
    };
    let columns = Columns::find(names, request, holds_text).map_err(|error| match header {
        Some(header) => error.on_line(1 + line_ends(&text[..lines[header].offset])),
        None => error,
    })?;
    let style = match request.options.decimal_mark {
        Some(mark) => NumberStyle { mark, has_thousands: true },
        None => likely_style(columns.fields().flat_map(|(_, column)| cells_of(column)), delimiter),
    };
    let width = columns.names.len();
    let is_row = |row: &&[u8]| fits(row, delimiter, width) && numbers_in(row, delimiter) >= 2;
    Ok(Header {
        ignored_rows: rows(&lines[..header.unwrap_or(body)]).filter(is_row).count(),
        length: lines.get(body).map_or_else(|| end_of(text, lines.last()), |line| line.offset),
        table: Table::new(columns, delimiter, style),
    })
}

fn end_of(text: &[u8], line: Option<&Line>) -> usize {
    line.map_or(0, |line| line.offset + first_line(&text[line.offset..]).len())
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

/// The names in `line`. A unit set off by a space joins its name, and a lead such as `Columns:` goes.
fn names_in(line: Line, delimiter: Delimiter) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for cell in delimiter.split(line.text).into_iter().map(text_of) {
        match names.last_mut() {
            Some(name) if delimiter == Delimiter::Spaces && cell.starts_with(['(', '[']) => {
                *name = format!("{name} {cell}");
            }
            _ => names.push(cell),
        }
    }
    if line.commented {
        if delimiter == Delimiter::Spaces && names[0].ends_with(':') {
            names.remove(0);
        } else if let Some((_, name)) = names[0].split_once(": ") {
            names[0] = name.into();
        }
    }
    names.truncate(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
    names
}

fn by_names(lines: &[Line], request: Request) -> Option<Guess> {
    let readings = |index: usize| {
        Delimiter::ALL.into_iter().filter_map(move |delimiter| {
            let names = Names::new(names_in(lines[index], delimiter), false);
            let guess = Guess { names, delimiter, header: Some(index), body: index + 1 };
            let is_prose = guess.names.written.iter().any(|name| PROSE.contains(&name.as_str()));
            (!is_prose && guess.names.has_coordinates(request.options)).then_some(guess)
        })
    };
    let is_header = |index: usize| readings(index).next().is_some();
    let rows_after = |index: usize| (index + 1..lines.len()).filter(|&at| !lines[at].commented);
    // A commented header need not use the delimiter of its rows.
    let fitting = |index: usize| {
        readings(index).find_map(|guess| {
            let rows: Vec<usize> =
                rows_after(index).take(3).take_while(|&at| !is_header(at)).collect();
            let delimiter = [guess.delimiter].into_iter().chain(Delimiter::ALL).find(|&it| {
                let is_row = |row| fits(row, it, guess.names.len()) && numbers_in(row, it) > 0;
                rows.iter().any(|&at| is_row(lines[at].text))
            })?;
            Some(Guess { delimiter, ..guess })
        })
    };
    let Some(first) = (0..lines.len()).find(|&index| fitting(index).is_some()) else {
        // There are no rows, or they are wrong and will be reported.
        let is_last = |index: usize| !lines[index].commented || rows_after(index).next().is_none();
        return (0..lines.len()).rev().filter(|&it| is_last(it)).find_map(|it| readings(it).next());
    };
    // Of several comments that fit, the last is the header and the others are prose.
    let comments = lines[first..].iter().take_while(|line| line.commented).count();
    (first..first + comments.max(1)).rev().find_map(fitting)
}

/// For a table with names that we do not know, or with none.
fn by_numbers(lines: &[Line]) -> Option<Guess> {
    let (mut body, delimiter, width) = (0..lines.len()).find_map(|index| {
        let row = Some(lines[index]).filter(|line| !line.commented)?.text;
        Delimiter::ALL.into_iter().find_map(|delimiter| {
            let width = delimiter.split(row).iter().rposition(|cell| !cell.is_empty())? + 1;
            let next_fits = rows(&lines[index + 1..]).take(1).all(|it| fits(it, delimiter, width));
            (next_fits && numbers_in(row, delimiter) >= 2).then_some((index, delimiter, width))
        })
    })?;
    // Earlier lines with a number in them are rows with a fault, not titles.
    let has_number = |line: &Line| {
        let cells = delimiter.split(line.text);
        !line.commented && cells.iter().take(2).any(|cell| Reading::of(cell).is_number())
    };
    body -= lines[..body].iter().rev().take_while(|line| has_number(line)).count();
    let named = body.checked_sub(1).and_then(|above| {
        let mut splits = Delimiter::ALL.into_iter().map(|it| names_in(lines[above], it));
        Some((above, splits.find(|names| names.len() == width)?))
    });
    // pandas numbers columns that have no names. Unlike the values below, those have no point.
    let cells = |index: usize| lines.get(index).map(|line| delimiter.split(line.text));
    let counts_up = cells(body)?.into_iter().map(text_of).eq((0..width).map(|it| it.to_string()));
    let has_points = cells(body + 1).is_some_and(|row| row.iter().all(|it| it.contains(&b'.')));
    body += usize::from(named.is_none() && counts_up && has_points);
    let header = named.as_ref().map(|(above, _)| *above);
    let names = match named {
        Some((_, names)) => names,
        // A third column could be z as well as the radius, so the user must say.
        None if width == 2 => vec!["x".into(), "y".into()],
        None => (1..=width).map(|place| format!("c{place}")).collect(),
    };
    Some(Guess { names: Names::new(names, false), delimiter, header, body })
}

fn is_units(cells: Vec<&[u8]>) -> bool {
    let is_unit = |cell: &str| cell == "-" || cell.starts_with(['(', '[']) || is_length_unit(cell);
    cells.iter().all(|cell| !Reading::of(cell).is_number())
        && cells.iter().filter(|cell| is_unit(&text_of(cell))).count() >= 2
}

fn likely_style<'a>(cells: impl Iterator<Item = &'a [u8]>, delimiter: Delimiter) -> NumberStyle {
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
    let mark = if commas > points || by_custom { DecimalMark::Comma } else { DecimalMark::Point };
    NumberStyle { mark, has_thousands }
}

pub(super) fn not_a_table(text: &[u8]) -> ReadError {
    ReadError::new(if text.starts_with(b"PK\x03\x04") {
        "this is a zip archive, such as .xlsx or .npz; save the sheet as CSV, or the array with \
         numpy.save"
    } else if text.trim_ascii().is_empty() {
        "it is empty"
    } else {
        "this is not a table with x and y columns, a LAMMPS text dump or a NumPy .npy file"
    })
}
