//! Judges the last frame of input that a running job may still be writing.

use super::rows::Section;

/// How the input stops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Clean,
    /// The last row has no line end, so its last number may lack digits.
    OpenLine,
    /// Inside a row, a header, an array or a gzip stream.
    Broken,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LastFrame {
    Whole,
    /// It is shown, with a note.
    Doubtful,
    /// It is whole, and the scrap of another follows it.
    BeforeScrap,
    /// It is left out.
    Unfinished,
}

/// What is known at the end of the input.
pub(super) struct Ending<'a> {
    pub end: End,
    /// The last section, and its rows, good or bad.
    pub section: Section,
    pub section_rows: u64,
    /// The good rows of each frame.
    pub frame_sizes: &'a [usize],
    pub has_bad_rows: bool,
}

impl Ending<'_> {
    pub fn last_frame(&self) -> LastFrame {
        let rows = self.section_rows;
        match (self.section, self.end) {
            (Section::Step { atoms: Some(said), .. }, end) => match end {
                _ if rows < said => LastFrame::Unfinished,
                End::Broken => LastFrame::BeforeScrap,
                End::OpenLine => LastFrame::Doubtful,
                End::Clean => LastFrame::Whole,
            },
            (Section::Array { rows_a_frame: Some(said) }, end) => match end {
                End::Broken if rows > 0 && rows.is_multiple_of(said) => LastFrame::BeforeScrap,
                End::Broken => LastFrame::Unfinished,
                _ => LastFrame::Whole,
            },
            _ => self.by_sizes(),
        }
    }

    /// For a file that does not say how many rows a frame has.
    fn by_sizes(&self) -> LastFrame {
        let (&last, earlier) = self.frame_sizes.split_last().unwrap_or((&0, &[]));
        let is_short = |usual: &usize| last < *usual && earlier.iter().all(|size| size == usual);
        // How many frames agree on a size that the last one falls short of.
        let witnesses = if earlier.first().is_some_and(is_short) { earlier.len() } else { 0 };
        match (self.end, witnesses) {
            (End::Broken, _) if earlier.last() == Some(&last) => LastFrame::BeforeScrap,
            (End::Broken, _) | (End::OpenLine, 2..) => LastFrame::Unfinished,
            (End::OpenLine, 1) | (End::Clean, 2..) if !self.has_bad_rows => LastFrame::Doubtful,
            _ => LastFrame::Whole,
        }
    }
}
