//! Finds the rows of a table whose header names no coordinates, or that has no header.

use super::{
    cells::{Delimiter, text_of},
    head::{Guess, Head, Line, cells_in, fits, has_index, is_units, names_in, numbers_in},
    names::is_digits,
    number::Reading,
    sample::Sample,
};

/// How many rows of numbers vote on the width.
const VOTERS: usize = 9;

impl Head<'_> {
    /// The rows are the lines of numbers of the commonest width. The line above may name them.
    pub fn by_numbers(&self) -> Option<Guess> {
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
        if let [rows, columns] = words[..]
            && columns.parse() == Ok(width)
            && self.is_row_count(index, rows)
        {
            return true;
        }
        // Any other line must be unlike the rows, and give their number.
        let sample = Sample::new(self.rows_after(index), delimiter);
        let is_unlike = |(column, cell): (usize, &String)| {
            let is_text = Reading::of(cell.as_bytes()) == Reading::Text;
            (is_text && !sample.holds_text(column))
                || (is_integers && sample.is_written_as_floats(column))
        };
        (cells.len() != width || cells.iter().enumerate().any(is_unlike))
            && words.iter().take(2).any(|word| self.is_row_count(index, word))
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
        let sample = Sample::new(self.rows_after(index).filter(|&it| it != line.text), delimiter);
        let is_above_floats = numbered[..2].iter().all(|&at| sample.is_written_as_floats(at));
        let is_name = |&column: &usize| {
            Reading::of(cells[column].as_bytes()) == Reading::Text && !sample.holds_text(column)
        };
        let counts_up = counts_up(numbered.iter().map(|&at| &cells[at]));
        if has_index(line.text, delimiter) {
            counts_up || is_above_floats || sample.counts_rows(0)
        } else {
            counts_up && (is_above_floats || named.iter().any(is_name))
        }
    }

    /// Whether a first row could as well be pandas' header, or a count of the rows.
    pub fn may_be_header(&self, index: usize, delimiter: Delimiter) -> bool {
        let Some(line) = self.lines.get(index) else { return false };
        let cells = cells_in(line.text, delimiter);
        let is_count = self.is_whole_file
            && cells.iter().all(|cell| is_digits(cell))
            && cells.first().is_some_and(|cell| self.is_row_count(index, cell));
        self.rows_after(index).next().is_some() && (is_count || counts_up(cells.iter()))
    }
}

/// Whether `cells` are 0, 1, 2 and so on.
fn counts_up<'a>(cells: impl Iterator<Item = &'a String>) -> bool {
    cells.enumerate().all(|(nth, cell)| *cell == nth.to_string())
}
