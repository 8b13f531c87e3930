//! Splits delimited text into cells.
//!
//! The `csv` crate cannot split at runs of spaces, and it copies each cell before a number can be
//! parsed. Here the number parser itself finds the end of the cell, in one pass over the bytes.

use memchr::memchr;

/// What separates the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Delimiter {
    Tab = b'\t',
    Semicolon = b';',
    Comma = b',',
    /// Any run of spaces and tabs.
    Spaces = b' ',
}

impl Delimiter {
    /// Those that are less likely to be inside a cell come first.
    pub const ALL: [Self; 4] = [Self::Tab, Self::Semicolon, Self::Comma, Self::Spaces];

    /// The cells of the first row in `text`.
    pub fn split(self, text: &[u8]) -> Vec<&[u8]> {
        let mut cursor = Cursor::new(text, self);
        let mut cells = vec![cursor.cell()];
        while cursor.next_cell() {
            cells.push(cursor.cell());
        }
        cells
    }
}

/// A cell as text, with doubled quotes undone.
pub(super) fn text_of(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).trim().replace("\"\"", "\"")
}

/// A place in a block of rows.
pub(super) struct Cursor<'a> {
    text: &'a [u8],
    pub at: usize,
    delimiter: Delimiter,
    /// A bit for each byte below 64 that ends a cell, and one for each that pads it.
    enders: u64,
    padding: u64,
}

fn has(set: u64, byte: u8) -> bool {
    byte < 64 && set >> byte & 1 == 1
}

const LINE_ENDS: u64 = 1 << b'\n' | 1 << b'\r';

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], delimiter: Delimiter) -> Self {
        let padding = if delimiter == Delimiter::Tab { 1 << b' ' } else { 1 << b' ' | 1 << b'\t' };
        let between = if delimiter == Delimiter::Spaces { padding } else { 1 << delimiter as u8 };
        Self { text, at: 0, delimiter, enders: between | LINE_ENDS, padding }
    }

    /// The text ends as a line does.
    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(b'\n')
    }

    #[inline]
    fn skip_padding(&mut self) {
        while has(self.padding, self.byte(self.at)) {
            self.at += 1;
        }
    }

    /// Takes the cell if `parse` reads all of it. `parse` gets the cell's offset in the text, and
    /// returns a value and its length.
    #[inline]
    pub fn cell_with<T>(&mut self, parse: impl FnOnce(usize) -> Option<(T, usize)>) -> Option<T> {
        self.skip_padding();
        let quoted = self.byte(self.at) == b'"';
        let (value, length) = parse(self.at + usize::from(quoted))?;
        let end = self.at + length + 2 * usize::from(quoted);
        ((!quoted || self.byte(end - 1) == b'"') && has(self.enders, self.byte(end))).then(|| {
            self.at = end;
            value
        })
    }

    /// Takes the cell, less its quotes and padding.
    #[inline]
    pub fn cell(&mut self) -> &'a [u8] {
        self.skip_padding();
        let start = self.at;
        if self.byte(start) == b'"'
            && let Some(cell) = self.quoted_cell()
        {
            return cell;
        }
        let rest = &self.text[start..];
        let length = rest.iter().position(|&byte| has(self.enders, byte)).unwrap_or(rest.len());
        self.at += length;
        rest[..length].trim_ascii_end()
    }

    /// `None` if the quote does not close at the end of a cell, which makes it a plain character.
    fn quoted_cell(&mut self) -> Option<&'a [u8]> {
        let mut close = self.at + 1;
        loop {
            close += memchr(b'"', &self.text[close..])?;
            if self.byte(close + 1) != b'"' {
                break;
            }
            close += 2;
        }
        let after = (close + 1..).find(|&at| !has(self.padding & !self.enders, self.byte(at)))?;
        has(self.enders, self.byte(after)).then(|| {
            let cell = &self.text[self.at + 1..close];
            self.at = after;
            cell.trim_ascii()
        })
    }

    /// After a cell, moves to the next one in the row, if there is one.
    #[inline]
    pub fn next_cell(&mut self) -> bool {
        if self.delimiter == Delimiter::Spaces {
            self.skip_padding();
        }
        let more = !has(LINE_ENDS, self.byte(self.at));
        self.at += usize::from(more && self.delimiter != Delimiter::Spaces);
        more
    }

    /// From the end of a cell, moves to the end of its row.
    pub fn end_row(&mut self) {
        while self.next_cell() {
            self.cell();
        }
    }

    /// Moves past line ends to the start of a row or the end of the text, and counts them.
    #[inline]
    pub fn skip_line_ends(&mut self) -> u32 {
        let (start, mut feeds) = (self.at, 0);
        while let Some(&byte) = self.text.get(self.at).filter(|&&byte| has(LINE_ENDS, byte)) {
            feeds += u32::from(byte == b'\n');
            self.at += 1;
        }
        // `\r` counts only without `\n`: Python on Windows may end each line in `\r\r\n`.
        if feeds > 0 { feeds } else { (self.at - start) as u32 }
    }
}

/// The first line of `text`, without its end.
pub(super) fn first_line(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())]
}

/// As [`first_line`], but going on through line ends in quoted cells.
fn first_row(text: &[u8]) -> &[u8] {
    let line = first_line(text);
    if memchr::memchr_iter(b'"', line).count().is_multiple_of(2) || comment_in(line).is_some() {
        return line;
    }
    let length = |delimiter| {
        let mut cursor = Cursor::new(text, delimiter);
        cursor.cell();
        cursor.end_row();
        cursor.at
    };
    &text[..Delimiter::ALL.into_iter().map(length).fold(line.len(), usize::max)]
}

/// The lines that hold more than delimiters, with their offsets. A quoted line end ends none.
pub(super) fn filled_lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, line) = (next, first_row(text.get(next..)?));
        next += line.len() + 1;
        Some((start, line))
    })
    .filter(|(_, line)| !is_blank(line))
}

pub(super) fn is_blank(line: &[u8]) -> bool {
    line.iter().all(|byte| b" \t,;\"\x1a".contains(byte))
}

/// What follows the comment sign, if `line` is a comment.
pub(super) fn comment_in(line: &[u8]) -> Option<&[u8]> {
    const SPREADSHEET_ERRORS: [&[u8]; 6] =
        [b"#N/A", b"#DIV/0!", b"#VALUE!", b"#REF!", b"#NAME?", b"#NUM!"];
    let line = line.trim_ascii_start();
    let commented = matches!(line, [b'#' | b'%', ..] | [b'/', b'/', ..])
        && !SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error));
    let signs = line.iter().take_while(|byte| b"#%/".contains(byte)).count();
    commented.then(|| line[signs..].trim_ascii_start())
}
