//! Rows of delimited text.
//!
//! A clean cell is parsed where it lies. Only a cell that fails is looked at again, for quotes,
//! grouped digits and the like, and only a row that fails is checked for being blank or a comment.

use super::{
    DecimalMark,
    cells::{Cursor, Delimiter, comment_in, first_line, is_blank, text_of},
    field::{Field, Rule},
    gaps::Gap,
    header,
    input::{BLOCK_BYTES, Input, line_ends},
    number::{NumberStyle, Reading},
    roles::{Request, Roles},
    rows::{Chunk, Cutter, Findings, Labels, Layout, Rows, Section},
};
use crate::Color;
use crate::formats::{ReadError, read_error::excerpt};
use memchr::{memchr_iter, memrchr_iter};
use std::{borrow::Cow, sync::Arc};

const TOTALS: [&str; 4] = ["total", "sum", "合计", "总计"];

pub(super) struct TableCutter {
    input: Input,
    table: Arc<Table>,
    opens: Option<Section>,
}

impl TableCutter {
    pub fn new(mut input: Input, request: Request) -> Result<Self, ReadError> {
        let is_whole_file = input.peek(BLOCK_BYTES)?.len() < BLOCK_BYTES;
        let header = header::read(input.peek_lines()?, is_whole_file, request)?;
        input.skip(header.length);
        Ok(Self { input, table: Arc::new(header.table), opens: Some(header.section) })
    }
}

impl Cutter for TableCutter {
    fn next(&mut self) -> Result<Option<Chunk>, ReadError> {
        let is_last = self.input.peek(BLOCK_BYTES)?.len() < BLOCK_BYTES;
        let text = self.input.peek_lines()?;
        let length = if is_last { text.len() } else { outside_quotes(text) };
        Ok((length > 0 || self.opens.is_some()).then(|| Chunk {
            taken: self.input.take(length),
            layout: self.table.clone(),
            opens: self.opens.take(),
        }))
    }

    fn cut_off(&self) -> bool {
        self.input.cut_off
    }
}

/// The length of the lines of `text`, less a last row whose quoted cell goes on past them.
fn outside_quotes(text: &[u8]) -> usize {
    let mut quotes = memchr_iter(b'"', text).count();
    let mut end = text.len();
    for line_start in memrchr_iter(b'\n', text).map(|at| at + 1) {
        quotes -= memchr_iter(b'"', &text[line_start..end]).count();
        end = line_start;
        if quotes.is_multiple_of(2) {
            return end;
        }
    }
    text.len()
}

/// What is done with the cells of a column.
enum Task {
    Skip,
    /// Skipped too, but as the first cell it may show that the row is no ball.
    RowName,
    Number(Rule),
    Color,
    /// Read as a label, and perhaps as a number too.
    Label(Option<Rule>),
}

pub(super) struct Table {
    roles: Roles,
    delimiter: Delimiter,
    style: NumberStyle,
    tasks: Vec<Task>,
    /// The filled cells of each row of the header.
    header_rows: Vec<Vec<String>>,
    /// A header such as pandas' `0,1`, which would pass for a row where it recurs.
    numbered_header: Option<Vec<u8>>,
}

/// The row being read.
struct Row<'a> {
    numbers: Vec<f64>,
    color: Color,
    label: &'a [u8],
}

impl Table {
    pub fn new(
        roles: Roles,
        delimiter: Delimiter,
        style: NumberStyle,
        mut header_rows: Vec<Vec<String>>,
        numbered_header: Option<&[u8]>,
    ) -> Self {
        let task = |column| match roles.rule(column) {
            rule if roles.labels() == Some(column) => Task::Label(rule),
            _ if roles.colors() == Some(column) => Task::Color,
            Some(rule) => Task::Number(rule),
            None if column == 0 => Task::RowName,
            None => Task::Skip,
        };
        let tasks = (0..roles.names.len()).map(task).collect();
        header_rows.iter_mut().for_each(|row| row.retain(|cell| !cell.is_empty()));
        let numbered_header = numbered_header.map(Vec::from);
        Self { roles, delimiter, style, tasks, header_rows, numbered_header }
    }

    /// `with_points` is `text` with its decimal marks as points.
    #[inline]
    fn read_row<'a>(
        &self,
        cursor: &mut Cursor<'a>,
        (text, with_points): (&[u8], &[u8]),
        row: &mut Row<'a>,
    ) -> Result<(), Box<ReadError>> {
        let start = cursor.at;
        for (column, (task, number)) in self.tasks.iter().zip(&mut row.numbers).enumerate() {
            if column > 0 && !cursor.next_cell() {
                return Err(self.wrong_width(&text[start..]));
            }
            match task {
                Task::Skip => _ = cursor.cell(),
                Task::RowName => {
                    let name = cursor.cell();
                    if TOTALS.iter().any(|total| name.eq_ignore_ascii_case(total.as_bytes())) {
                        return Err(self.bad_cell(
                            name,
                            column,
                            "which looks like a row of totals",
                        ));
                    }
                }
                Task::Number(rule) => {
                    let clean = cursor.cell_with(|at| {
                        let parsed = fast_float2::parse_partial(&with_points[at..]).ok();
                        parsed.filter(|(value, _)| rule.range.contains(value))
                    });
                    *number = clean.map_or_else(|| self.number(cursor.cell(), column, rule), Ok)?;
                }
                Task::Color => {
                    let clean = cursor.cell_with(|at| Color::leading_hex(&text[at..]));
                    row.color = clean.map_or_else(|| self.color(cursor.cell(), column), Ok)?;
                }
                Task::Label(rule) => {
                    row.label = cursor.cell();
                    if !row.label.is_ascii() && str::from_utf8(row.label).is_err() {
                        let objection = "which is not UTF-8 (save the file as CSV UTF-8)";
                        return Err(self.bad_cell(row.label, column, objection));
                    }
                    if let Some(rule) = rule {
                        *number = self.number(row.label, column, rule)?;
                    }
                }
            }
        }
        while cursor.next_cell() {
            match cursor.cell() {
                [] => {}
                [b'#', ..] => cursor.at += first_line(&text[cursor.at..]).len(),
                _ => return Err(self.wrong_width(&text[start..])),
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn number(&self, cell: &[u8], column: usize, rule: &Rule) -> Result<f64, Box<ReadError>> {
        let plain = fast_float2::parse(cell).ok().filter(|_| self.style.mark == DecimalMark::Point);
        let value = match plain.map_or_else(|| Reading::of(cell), |it| Reading::Number(it, None)) {
            Reading::Number(value, _) => value,
            Reading::Missing => f64::NAN,
            Reading::Ambiguous { mark, as_decimal, .. } if mark == self.style.mark => as_decimal,
            Reading::Ambiguous { as_thousands, .. } if self.style.has_thousands => as_thousands,
            Reading::Ambiguous { as_decimal, as_thousands, .. } => {
                let objection = format!(
                    "which may mean {as_decimal} or {as_thousands} (view it with DecimalMark::Point \
                     or DecimalMark::Comma)"
                );
                return Err(self.bad_cell(cell, column, &objection));
            }
            Reading::Text => return Err(self.bad_cell(cell, column, "which is not a number")),
        };
        rule.check(value).map_err(|objection| self.bad_cell(cell, column, objection))
    }

    #[inline(never)]
    fn color(&self, cell: &[u8], column: usize) -> Result<Color, Box<ReadError>> {
        let objection = "which is not a colour such as #ff8000 or orange";
        let color = str::from_utf8(cell).ok().and_then(|text| text.parse().ok());
        color.ok_or_else(|| self.bad_cell(cell, column, objection))
    }

    #[cold]
    fn bad_cell(&self, cell: &[u8], column: usize, objection: &str) -> Box<ReadError> {
        let problem = match &*excerpt(&text_of(cell)) {
            "" => "has no value".into(),
            shown => format!("is `{shown}`, {objection}"),
        };
        Box::new(self.roles.bad_value(column, &problem))
    }

    #[cold]
    fn wrong_width(&self, row: &[u8]) -> Box<ReadError> {
        let (found, wanted) = (self.delimiter.split(row).len(), self.tasks.len());
        let hint = match self.delimiter {
            Delimiter::Comma if found > wanted => " (decimal commas need semicolons between cells)",
            _ => "",
        };
        let problem = format!("expected {wanted} values, but the row has {found}{hint}");
        Box::new(ReadError::new(problem).in_column(found.min(wanted)))
    }

    /// Joined files repeat their header.
    fn is_header(&self, row: &[u8]) -> bool {
        let cells = self.delimiter.split(row);
        let filled = || cells.iter().filter(|cell| !cell.is_empty()).map(|cell| text_of(cell));
        self.header_rows.iter().any(|names| filled().eq(names.iter().map(String::as_str)))
    }

    /// A colour in the first column also starts with `#`.
    fn comment_in<'a>(&self, line: &'a [u8]) -> Option<&'a [u8]> {
        let is_row = self.roles.starts_with_color() && self.fits(line);
        comment_in(line).filter(|comment| !is_row || line[1..] != **comment)
    }

    fn fits(&self, line: &[u8]) -> bool {
        let cells = self.delimiter.split(line);
        let is_number = |column: usize| Reading::of(cells[column]).is_number();
        cells.len() >= self.tasks.len() && self.roles.fields().any(|(_, at)| is_number(at))
    }
}

impl Layout for Table {
    fn roles(&self) -> &Roles {
        &self.roles
    }

    fn parse(&self, text: &[u8], line: u64) -> Result<(Rows, Findings), ReadError> {
        let swap =
            |&byte: &u8| if byte == b',' || byte == b'.' { byte ^ (b',' ^ b'.') } else { byte };
        let with_points: Cow<[u8]> = match self.style.mark {
            DecimalMark::Point => text.into(),
            // Between commas, decimal commas are in quotes. No cell is clean.
            DecimalMark::Comma if self.delimiter == Delimiter::Comma => vec![0; text.len()].into(),
            DecimalMark::Comma => text.iter().map(swap).collect(),
        };
        let fields: Vec<(Field, usize)> = self.roles.fields().collect();
        let mut rows = Rows::with_capacity(&self.roles, line_ends(text) as usize + 1);
        let open_end = text.last().is_some_and(|last| !b"\r\n".contains(last));
        let mut findings = Findings { open_end, ..Findings::default() };
        let mut labels = Labels::default();
        let (has_colors, has_labels) =
            (self.roles.colors().is_some(), self.roles.labels().is_some());
        let numbers = vec![0.0; self.tasks.len()];
        let mut row = Row { numbers, color: Color::WHITE, label: &[] };
        let mut cursor = Cursor::new(text, self.delimiter);
        // Line ends in a row. The first closes a filled line, so the others are empty lines.
        let mut ends = 1;
        loop {
            ends += cursor.skip_line_ends();
            if ends > 1 {
                findings.gaps.push(Gap { before_row: rows.len() as u32, empty_lines: ends - 1 });
            }
            ends = 0;
            let start = cursor.at;
            if start == text.len() {
                break;
            }
            if matches!(text[start..].trim_ascii_start(), [b'#' | b'%' | b'/', ..]) {
                let line = first_line(&text[start..]);
                if let Some(comment) = self.comment_in(line) {
                    findings.commented_rows += usize::from(self.fits(comment));
                    cursor.at += line.len();
                    continue;
                }
            }
            if let Some(header) = &self.numbered_header
                && first_line(&text[start..]) == header
            {
                cursor.at += header.len();
                continue;
            }
            if let Err(error) = self.read_row(&mut cursor, (text, &with_points), &mut row) {
                let failed = first_line(&text[start..]);
                cursor.end_row();
                if is_blank(failed) || self.is_header(&text[start..]) {
                    ends = u32::from(failed.trim_ascii().is_empty());
                    continue;
                }
                // Only the first of many bad rows is shown, so the others need no line.
                let lines_before = if findings.bad_rows == 0 { &text[..start] } else { &[] };
                let error = error.on_line(line + line_ends(lines_before));
                if cursor.at == text.len() {
                    findings.broken_end = Some(error);
                } else {
                    findings.bad_row(error, &self.roles)?;
                }
                continue;
            }
            rows.starts.push(start as u32);
            for &(field, column) in &fields {
                rows.numbers[field].push(row.numbers[column]);
            }
            if has_colors {
                rows.colors.push(row.color);
            }
            if has_labels {
                rows.numbers[Field::Value].push(labels.index_of(row.label, || label_of(row.label)));
            }
        }
        rows.labels = labels.texts;
        Ok((rows, findings))
    }

    fn cells(&self, bytes: &[u8]) -> Vec<String> {
        self.delimiter.split(bytes).into_iter().map(text_of).collect()
    }
}

/// `2`, `2.0` and `2.000e+00` are one category.
fn label_of(cell: &[u8]) -> String {
    match Reading::of(cell) {
        Reading::Number(value, Some(_)) if value.fract() == 0.0 => value.to_string(),
        _ => text_of(cell),
    }
}
