//! A film as one PNG a frame.

use super::{Encoder, FilmError, Jobs};
use crate::{
    Picture,
    formats::{WriteError, check_writable, write_png},
};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// A path whose file name holds `%d` or `%04d`.
pub(in crate::formats) struct Pattern {
    path: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    /// `None` unless `path` names PNGs with a place for their number.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        if !path.extension()?.eq_ignore_ascii_case("png") {
            return None;
        }
        name.match_indices('%').find_map(|(at, _)| {
            let (width, after) = name[at + 1..].split_once('d')?;
            let digits = match *width.as_bytes() {
                [] => 1,
                [digit @ b'1'..=b'9'] | [b'0', digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
                [b'0', b'1', digit @ b'0'..=b'9'] => usize::from(10 + digit - b'0'),
                _ => return None,
            };
            // In `100%dense` and `5%3days` the d begins a word. No word follows a width like 04.
            let begins_word = after.starts_with(|next: char| next.is_ascii_alphabetic());
            if begins_word && !width.starts_with('0') {
                return None;
            }
            Some(Self { path: path.into(), before: name[..at].into(), digits, after: after.into() })
        })
    }

    pub fn path(&self, number: usize) -> PathBuf {
        self.path.with_file_name(self.name(number))
    }

    fn name(&self, number: usize) -> String {
        let Self { before, digits, after, .. } = self;
        format!("{before}{number:0digits$}{after}")
    }

    /// The numbers of the frames that are there already, in no order.
    pub fn existing(&self) -> impl Iterator<Item = usize> {
        let entries = fs::read_dir(self.path.with_file_name(".")).into_iter().flatten().flatten();
        entries.filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            let number =
                name.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok()?;
            (name == self.name(number)).then_some(number)
        })
    }
}

pub(super) struct NumberedPngs {
    pattern: Pattern,
    jobs: Jobs<Result<(), WriteError>>,
}

impl NumberedPngs {
    /// Makes the folder too: many pictures usually get one of their own.
    pub fn create(pattern: Pattern, first_frame: usize) -> Result<Self, WriteError> {
        let first = pattern.path(first_frame);
        first.parent().map_or(Ok(()), fs::create_dir_all).map_err(WriteError::at(&first))?;
        check_writable(&first)?;
        Ok(Self { pattern, jobs: Jobs::new() })
    }
}

impl Encoder for NumberedPngs {
    fn push(&mut self, number: usize, picture: Picture) -> Result<(), FilmError> {
        let path = self.pattern.path(number);
        Ok(self.jobs.start(move || write_png(&path, &picture)).unwrap_or(Ok(()))?)
    }

    fn finish(self: Box<Self>) -> Result<PathBuf, FilmError> {
        self.jobs.collect::<Result<(), _>>()?;
        Ok(self.pattern.path)
    }
}
