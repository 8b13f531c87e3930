//! A block of rows as columns, and what the formats have in common.

use super::{
    field::{ByField, Field},
    gaps::Gap,
    input::Taken,
    roles::{ColorSource, Purpose, Roles},
};
use crate::{Color, formats::ReadError};
use std::{collections::HashMap, ops::Range, path::Path, sync::Arc};

/// Splits one file into blocks of whole rows.
pub(super) trait Cutter {
    fn next(&mut self) -> Result<Option<Chunk>, ReadError>;

    /// After the last block, whether the input is known to stop early.
    fn cut_off(&self) -> bool;
}

/// A block that is yet to be parsed.
pub(super) struct Chunk {
    pub taken: Taken,
    pub layout: Arc<dyn Layout>,
    /// `None` if the block goes on with the section before it.
    pub opens: Option<Section>,
}

/// A stretch of a file that shares no frame with the rest, unless a frame column says so.
#[derive(Clone, Copy, Debug)]
pub(super) enum Section {
    /// A file of delimited text.
    Table {
        /// How many lines above the first row look like rows.
        ignored_rows: usize,
        first_row_may_be_header: bool,
        gaps_part_frames: bool,
    },
    /// A time step of a dump.
    Step {
        timestep: Option<f64>,
        /// How many there should be, and the line that says so.
        atoms: Option<u64>,
        line: u64,
    },
    /// A NumPy array.
    Array {
        /// `None` if a field tells frames apart.
        rows_a_frame: Option<u64>,
    },
}

/// How the rows of a block are written.
pub(super) trait Layout: Send + Sync {
    fn roles(&self) -> &Roles;

    /// Rows with coordinates as the file gives them. `line` is the number of the first line.
    fn parse(&self, bytes: &[u8], line: u64) -> Result<(Rows, Findings), ReadError>;

    /// Every cell of the row that `bytes` starts with.
    fn cells(&self, bytes: &[u8]) -> Vec<String>;

    /// The other way to read the rows, if [`Roles::size_is_guess`].
    fn with_sizes_as_z(&self) -> Option<Arc<dyn Layout>> {
        None
    }
}

/// What a block holds besides its rows.
#[derive(Debug, Default)]
pub(super) struct Findings {
    pub bad_rows: usize,
    pub first_bad_row: Option<ReadError>,
    pub commented_rows: usize,
    pub gaps: Vec<Gap>,
    /// The values in the size column, if [`Roles::size_is_guess`].
    pub guessed_sizes: Span,
    /// Whether the last line has no end.
    pub open_end: bool,
    /// What is wrong with that line. It may just be unfinished.
    pub broken_end: Option<ReadError>,
}

impl Findings {
    /// Adds those of the next block, which is in `file`. Its gaps are not kept.
    pub fn add(&mut self, next: Self, file: &Path) {
        self.bad_rows += next.bad_rows;
        if self.first_bad_row.is_none() {
            self.first_bad_row = next.first_bad_row.map(|error| error.in_file(file));
        }
        self.commented_rows += next.commented_rows;
        self.guessed_sizes = Span::of([self.guessed_sizes, next.guessed_sizes]);
        (self.open_end, self.broken_end) = (next.open_end, next.broken_end);
    }

    /// Counts a bad row if the user allows them, and fails if not.
    pub fn bad_row(&mut self, mut error: ReadError, roles: &Roles) -> Result<(), ReadError> {
        if roles.skip_bad_rows {
            self.bad_rows += 1;
            self.first_bad_row.get_or_insert(error);
            return Ok(());
        }
        if roles.purpose == Purpose::View {
            error.problem += "; correct it, or use ReadOptions::skip_bad_rows";
        }
        Err(error)
    }
}

/// Parsed rows. A column that the file lacks is empty.
#[derive(Debug, Default)]
pub(super) struct Rows {
    pub numbers: ByField<Vec<f64>>,
    pub colors: Vec<Color>,
    /// If not empty, [`Field::Value`] holds indices into this.
    pub labels: Vec<String>,
    /// Where each row starts in the block's bytes.
    pub starts: Vec<u32>,
}

impl Rows {
    pub fn with_capacity(roles: &Roles, capacity: usize) -> Self {
        let mut rows = Self { starts: Vec::with_capacity(capacity), ..Self::default() };
        roles.fields().for_each(|(field, _)| rows.numbers[field].reserve_exact(capacity));
        rows.colors.reserve_exact(roles.colors().map_or(0, |_| capacity));
        rows
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn memory(&self) -> usize {
        let numbers: usize = self.numbers.0.iter().map(Vec::capacity).sum();
        size_of::<Self>() + 8 * numbers + 4 * (self.colors.capacity() + self.starts.capacity())
    }

    /// Makes X point right, Y up and Z at the eye, and works out radii and speeds.
    pub fn project(&mut self, roles: &Roles) {
        let numbers = &mut self.numbers;
        let mut coordinates = Field::COORDINATES.map(|field| std::mem::take(&mut numbers[field]));
        for (field, axis) in Field::COORDINATES.into_iter().zip(roles.axes.order()) {
            numbers[field] = std::mem::take(&mut coordinates[axis]);
        }
        if !roles.axes.depth_points_at_eye() {
            numbers[Field::Z].iter_mut().for_each(|depth| *depth = -*depth);
        }
        numbers[Field::Radius].iter_mut().for_each(|size| *size *= roles.size_factor);
        if let ColorSource::Speed { .. } = roles.color {
            let velocity = Field::VELOCITY.map(|field| std::mem::take(&mut numbers[field]));
            let square = |row| velocity.iter().filter_map(move |it| it.get(row)).map(|v| v * v);
            let speeds = (0..self.starts.len()).map(|row| square(row).sum::<f64>().sqrt());
            numbers[Field::Value] = speeds.collect();
        }
    }

    /// Takes out the frame column, as stretches of rows with one value.
    pub fn take_frames(&mut self) -> Vec<(f64, Range<u32>)> {
        let mut end = 0;
        let stretch = |rows: &[f64]| {
            end += rows.len() as u32;
            // Adding zero turns -0 into 0.
            (rows[0] + 0.0, end - rows.len() as u32..end)
        };
        std::mem::take(&mut self.numbers[Field::Frame]).chunk_by(f64::eq).map(stretch).collect()
    }

    /// The extent of the first `count` rows.
    pub fn extent(&self, count: usize) -> Extent {
        let column = |field| self.numbers[field].get(..count).unwrap_or_default();
        let covered = |field| match column(Field::Radius) {
            [] => Span::of_column(column(field)),
            radii => Span::of(column(field).iter().zip(radii).map(|(at, r)| Span(at - r, at + r))),
        };
        Extent {
            x: covered(Field::X),
            y: covered(Field::Y),
            value: Span::of_column(column(Field::Value)),
            missing_values: column(Field::Value).iter().filter(|value| value.is_nan()).count(),
            bright: Field::CHANNELS.iter().any(|&it| column(it).iter().any(|&value| value > 1.0)),
        }
    }
}

/// The distinct labels of a block.
#[derive(Default)]
pub(super) struct Labels<'a> {
    pub texts: Vec<String>,
    indices: HashMap<&'a [u8], f64>,
}

impl<'a> Labels<'a> {
    /// NaN if the label is missing. `text` is asked for only when `cell` is new.
    pub fn index_of(&mut self, cell: &'a [u8], text: impl FnOnce() -> String) -> f64 {
        *self.indices.entry(cell).or_insert_with(|| match text() {
            text if ["", "nan", "NaN", "<NA>"].contains(&text.as_str()) => f64::NAN,
            text => {
                self.texts.push(text);
                (self.texts.len() - 1) as f64
            }
        })
    }
}

/// The least and the greatest of some numbers. NaN does not count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span(pub f64, pub f64);

impl Default for Span {
    fn default() -> Self {
        Self(f64::INFINITY, f64::NEG_INFINITY)
    }
}

impl Span {
    pub fn of(spans: impl IntoIterator<Item = Self>) -> Self {
        // Plain comparisons are one instruction each; `min` and `max` are several.
        spans.into_iter().fold(Self::default(), |all, one| {
            Self(
                if one.0 < all.0 { one.0 } else { all.0 },
                if one.1 > all.1 { one.1 } else { all.1 },
            )
        })
    }

    pub fn of_column(values: &[f64]) -> Self {
        Self::of(values.iter().map(|&value| Self(value, value)))
    }

    pub fn length(self) -> f64 {
        self.1 - self.0
    }
}

/// What the view and the colours must fit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    /// With the file's own radii.
    pub x: Span,
    pub y: Span,
    pub value: Span,
    pub missing_values: usize,
    /// Whether a colour channel is above 1, so that channels run to 255.
    pub bright: bool,
}

impl Extent {
    pub fn union(self, other: Self) -> Self {
        Self {
            x: Span::of([self.x, other.x]),
            y: Span::of([self.y, other.y]),
            value: Span::of([self.value, other.value]),
            missing_values: self.missing_values + other.missing_values,
            bright: self.bright || other.bright,
        }
    }
}
