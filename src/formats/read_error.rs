//! What is wrong with a file, and where.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

/// How many characters of a name or a cell a message shows.
const EXCERPT_LENGTH: usize = 40;

/// A text from the user's file, short and on one line.
pub(super) fn excerpt(text: &str) -> String {
    let shown = text.chars().take(EXCERPT_LENGTH).map(|it| if it.is_control() { '?' } else { it });
    let is_cut = text.chars().nth(EXCERPT_LENGTH).is_some();
    shown.chain(if is_cut { "..." } else { "" }.chars()).collect()
}

/// A file could not be read, or holds something that makes no sense.
#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    /// The file; `-` is standard input.
    pub path: PathBuf,
    /// The line, counted from 1.
    pub line: Option<u64>,
    /// The column of a table, counted from 1.
    pub column: Option<usize>,
    /// The cause and, where one is known, the fix.
    pub problem: String,
    /// Whether the caller asked for a column or frame that the file does not have.
    pub wrong_call: bool,
}

impl ReadError {
    pub(super) fn new(problem: impl fmt::Display) -> Self {
        Self { problem: problem.to_string(), ..Self::default() }
    }

    pub(super) fn wrong_call(problem: impl fmt::Display) -> Self {
        Self { wrong_call: true, ..Self::new(problem) }
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { path: path.into(), ..self }
    }

    pub(super) fn on_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(super) fn in_column(self, index: usize) -> Self {
        Self { column: Some(index + 1), ..self }
    }
}

impl From<io::Error> for ReadError {
    fn from(cause: io::Error) -> Self {
        Self::new(cause)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path == Path::new("-") {
            f.write_str("standard input")?;
        } else {
            write!(f, "{}", self.path.display())?;
        }
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        if let Some(column) = self.column {
            write!(f, ", column {column}")?;
        }
        write!(f, ": {}", self.problem)
    }
}
