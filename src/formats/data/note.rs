//! What a user should hear about data that was read all the same.

use crate::formats::ReadError;
use std::fmt;

/// Something left out of a file, or doubtful in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// The input stops inside a frame, which is left out.
    CutOff {
        /// How many frames are whole.
        frames: usize,
    },
    /// The last frame is shown, but a running job may not have finished it.
    MaybeCutOff,
    /// Rows were left out, as [`ReadOptions::skip_bad_rows`](super::ReadOptions) asks.
    BadRows {
        /// How many.
        count: usize,
        /// What was wrong with the first.
        first: ReadError,
    },
    /// This many lines look like rows, but are commented out, or are a header or stand above it.
    IgnoredRows(usize),
    /// The first line is taken as a ball, although it may number the columns or count the rows.
    FirstRowMayBeHeader,
    /// This many balls have no finite value to be coloured by, and are grey.
    MissingValues(usize),
    /// All rows are one frame, although this column may tell frames apart.
    UnusedTime(String),
    /// An array's third column is taken as the radius, although it may be z.
    ThirdColumnIsRadius,
    /// Empty lines part the rows into this many blocks, which are one frame.
    BlocksInOneFrame(usize),
    /// Pairs of empty lines are taken to part frames, although those differ in size.
    BlocksAsFrames,
    /// Starting balls come from one frame of several.
    OneFrameOfMany {
        /// The one that was taken, counted from 0.
        taken: usize,
        /// How many there are.
        frames: usize,
    },
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CutOff { frames } => write!(
                f,
                "the last frame is cut off, as by a job that is still running, and is left out; \
                 whole frames: {frames}"
            ),
            Self::MaybeCutOff => f.write_str("the last frame may be cut off; it is shown as it is"),
            Self::BadRows { count, first } => {
                write!(f, "bad rows left out: {count}; the first is in {first}")
            }
            Self::IgnoredRows(count) => {
                write!(f, "rows left out as comments, a header, or titles above it: {count}")
            }
            Self::FirstRowMayBeHeader => f.write_str(
                "the first line is taken as a ball; if it is a header such as pandas' `0,1`, or a \
                 count of the rows, remove it",
            ),
            Self::MissingValues(count) => {
                write!(
                    f,
                    "balls painted grey because they have no finite value to colour by: {count}"
                )
            }
            Self::ThirdColumnIsRadius => f.write_str(
                "the array's third column is taken as the radius; if it is z, view it with \
                 ReadOptions::axes xy",
            ),
            Self::BlocksInOneFrame(blocks) => write!(
                f,
                "blank lines part the rows into {blocks} blocks, which are shown as one frame; to \
                 play them, number them in a `frame` column"
            ),
            Self::BlocksAsFrames => f.write_str(
                "two blank lines start a new frame, as in gnuplot; for one frame, remove them",
            ),
            Self::OneFrameOfMany { taken, frames } => {
                write!(f, "the file has {frames} frames; the balls are those of frame {taken}")
            }
            Self::UnusedTime(name) => {
                write!(
                    f,
                    "all rows are one frame; to play them by `{name}`, use ReadOptions::frame"
                )
            }
        }
    }
}
