//! The one pass over the input, which yields an [`Index`] of its frames.
//!
//! The calling thread reads and cuts the next batch of blocks while the pool parses this one.
//! Results are taken in file order, so the first fault is the one reported.

use super::{
    Note, ReadOptions,
    columns::{Columns, Field, Request},
    dump::{self, DumpCutter},
    header::not_a_table,
    index::{Block, FrameKey, Index},
    input::{BLOCK_BYTES, Input, Store, list_files},
    npy::{self, NpyCutter},
    rows::{Chunk, Cutter, Extent, Findings, Rows, Section},
    table::TableCutter,
};
use crate::formats::ReadError;
use rayon::prelude::*;
use std::{
    collections::HashSet,
    ops::{ControlFlow, Range},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

const MOST_CATEGORIES: usize = 100_000;

/// How far a load has come, in bytes as they are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Read so far.
    pub done: u64,
    /// In all files. Unknown for a pipe.
    pub total: Option<u64>,
}

/// Cuts one file after another.
struct Chunks<'a> {
    files: &'a [PathBuf],
    request: Request<'a>,
    bytes_read: Arc<AtomicU64>,
    file: usize,
    cutter: Option<Box<dyn Cutter + 'a>>,
    /// Whether the last file stops early.
    cut_off: bool,
}

/// Blocks with the index of their file, and the failure that comes after them.
type Batch = (Vec<(usize, Chunk)>, Result<(), ReadError>);

impl<'a> Chunks<'a> {
    /// `None` for the last of several files, if a running job has put no whole line in it yet.
    fn open(&self) -> Result<Option<Box<dyn Cutter + 'a>>, ReadError> {
        let mut input = Input::open(&self.files[self.file], self.bytes_read.clone())?;
        let head = input.peek(4096)?;
        Ok(Some(if head.starts_with(npy::MAGIC) {
            Box::new(NpyCutter::new(input, self.request)?)
        } else if dump::is_dump(head) {
            Box::new(DumpCutter::new(input, self.request))
        } else if self.file > 0 && head.len() < 4096 && !head.iter().any(|it| b"\r\n".contains(it))
        {
            return if self.is_last() { Ok(None) } else { Err(not_a_table(head)) };
        } else if head.windows(4).take(64).any(|it| it == [0; 4]) {
            return Err(not_a_table(head));
        } else {
            Box::new(TableCutter::new(input, self.request)?)
        }))
    }

    fn is_last(&self) -> bool {
        self.file + 1 == self.files.len()
    }

    fn next(&mut self) -> Result<Option<Chunk>, ReadError> {
        while self.file < self.files.len() {
            let mut cutter = self.cutter.take().map_or_else(|| self.open(), |it| Ok(Some(it)))?;
            if let Some(chunk) = cutter.as_mut().map_or(Ok(None), |cutter| cutter.next())? {
                self.cutter = cutter;
                return Ok(Some(chunk));
            }
            self.cut_off = cutter.is_none_or(|cutter| cutter.cut_off());
            if self.cut_off && !self.is_last() {
                return Err(ReadError::new("the file is cut off, and others follow it; remove it"));
            }
            self.file += 1;
        }
        Ok(None)
    }

    fn batch(&mut self) -> Batch {
        let (mut chunks, mut bytes) = (Vec::new(), 0);
        while bytes < 8 * BLOCK_BYTES * rayon::current_num_threads() {
            match self.next() {
                Ok(Some(chunk)) => {
                    bytes += chunk.taken.bytes.len().max(1024);
                    chunks.push((self.file, chunk));
                }
                Ok(None) => break,
                Err(error) => return (chunks, Err(error.in_file(&self.files[self.file]))),
            }
        }
        (chunks, Ok(()))
    }
}

struct Parsed {
    rows: Rows,
    findings: Findings,
    frames: Vec<(f64, Range<u32>)>,
    extent: Extent,
}

fn parse(Chunk { taken, layout, .. }: &Chunk) -> Result<Parsed, ReadError> {
    let (mut rows, findings) = layout.parse(&taken.bytes, taken.line)?;
    rows.project(layout.columns());
    Ok(Parsed { frames: rows.take_frames(), extent: rows.extent(rows.len()), rows, findings })
}

/// All that the pass learns.
pub(super) struct Scanned {
    pub index: Index,
    /// Those of the first file.
    pub columns: Columns,
    pub labels: HashSet<String>,
    pub notes: Vec<Note>,
}

pub(super) fn scan(
    paths: &[impl AsRef<Path>],
    request: Request,
    mut progress: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Scanned, ReadError> {
    let files = list_files(paths)?;
    let last_file = files.last().ok_or_else(|| ReadError::wrong_call("no file was named"))?;
    let size = |path: &PathBuf| path.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
    let total = files.iter().map(size).sum();
    let bytes_read = Arc::default();
    let mut chunks =
        Chunks { files: &files, request, bytes_read, file: 0, cutter: None, cut_off: false };
    let mut scan = Scan::new(Store::new(files.clone()), request.options);
    let mut next = chunks.batch();
    loop {
        let (batch, outcome) = std::mem::replace(&mut next, (Vec::new(), Ok(())));
        if batch.is_empty() {
            outcome?;
            return scan.finish(chunks.cut_off, last_file);
        }
        let mut parsed = Vec::new();
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                let each = batch.par_iter().with_max_len(1);
                each.map(|(_, chunk)| parse(chunk)).collect_into_vec(&mut parsed);
            });
            next = if outcome.is_ok() { chunks.batch() } else { (Vec::new(), outcome) };
        });
        for ((file, chunk), parsed) in batch.into_iter().zip(parsed) {
            if chunk.opens.is_some() {
                scan.check_section()?;
            }
            let added = parsed.and_then(|parsed| scan.add(file, chunk, parsed));
            added.map_err(|error| error.in_file(&files[file]))?;
        }
        let done = chunks.bytes_read.load(Ordering::Relaxed);
        if progress(Progress { done, total }).is_break() {
            return Err(ReadError::new("reading was stopped").in_file(last_file));
        }
    }
}

struct Scan {
    index: Index,
    memory_left: usize,
    row_limit: usize,
    rows_out_of_order: usize,
    labels: HashSet<String>,
    /// Counts of all blocks; the ends are those of the last.
    findings: Findings,
    /// The last section, and its rows so far, good or bad.
    section: Section,
    section_rows: u64,
}

impl Scan {
    fn new(store: Store, options: &ReadOptions) -> Self {
        Self {
            index: Index::new(store),
            memory_left: options.memory_budget,
            row_limit: options.row_limit,
            rows_out_of_order: 0,
            labels: HashSet::new(),
            findings: Findings::default(),
            section: Section::default(),
            section_rows: 0,
        }
    }

    /// Only the very end of the input may be unfinished.
    fn check_section(&mut self) -> Result<(), ReadError> {
        let Some(block) = self.index.blocks.last() else { return Ok(()) };
        let (path, columns) = (&self.index.store.files[block.place.file], block.layout.columns());
        if let Some(error) = self.findings.broken_end.take() {
            self.findings.bad_row(error.in_file(path), columns)?;
            self.section_rows += 1;
        }
        match self.section {
            Section { rows_a_frame: Some(said), line: Some(line), .. }
                if said != self.section_rows =>
            {
                let problem = format!("this says {said} atoms, but {} follow", self.section_rows);
                self.findings.bad_row(ReadError::new(problem).on_line(line).in_file(path), columns)
            }
            _ => Ok(()),
        }
    }

    fn add(&mut self, file: usize, chunk: Chunk, parsed: Parsed) -> Result<(), ReadError> {
        let Parsed { rows, findings, mut frames, extent } = parsed;
        let index = &mut self.index;
        if let Some(section) = chunk.opens {
            (self.section, self.section_rows) = (section, 0);
            self.findings.commented_rows += section.ignored_rows;
            index.sections.push(section.timestep);
        }
        self.section_rows += (rows.len() + findings.bad_rows) as u64;
        self.findings.bad_rows += findings.bad_rows;
        self.findings.commented_rows += findings.commented_rows;
        if self.findings.first_bad_row.is_none() {
            self.findings.first_bad_row =
                findings.first_bad_row.map(|error| error.in_file(&index.store.files[file]));
        }
        if !chunk.taken.bytes.is_empty() || chunk.opens.is_some() {
            (self.findings.open_end, self.findings.broken_end) =
                (findings.open_end, findings.broken_end);
        }
        self.labels.extend(rows.labels.iter().cloned());
        if self.labels.len() > MOST_CATEGORIES {
            return Err(ReadError::new(format!(
                "there are over {MOST_CATEGORIES} categories; colour by another column"
            )));
        }

        // A frame column joins rows across files. All else is told apart by its section.
        let by_column = chunk.layout.columns().numbers[Field::Frame].is_some();
        let section = if by_column { 0 } else { index.sections.len() };
        if frames.is_empty() && !by_column && (rows.len() > 0 || chunk.opens.is_some()) {
            frames.push((0.0, 0..rows.len() as u32));
        }
        for (value, rows) in frames {
            index.add_rows(FrameKey { section, value }, rows);
        }
        self.rows_out_of_order += if index.is_in_frame_order() { 0 } else { rows.len() };
        let last_frame = index.frame_count().checked_sub(1).map_or(0, |last| index.rows_in(last));
        if last_frame.max(self.rows_out_of_order) > self.row_limit {
            let (what, fix) = match index.is_in_frame_order() {
                true => ("in one frame", "keep only some of them"),
                false => ("out of frame order", "sort them by frame"),
            };
            let limit = self.row_limit;
            let problem = format!("memory holds only {limit} rows {what}; {fix}");
            return Err(ReadError::new(problem));
        }
        // Out of order, every frame may need every block.
        let keep = rows.memory() <= self.memory_left || !index.is_in_frame_order();
        self.memory_left = self.memory_left.saturating_sub(rows.memory());
        let place = index.store.keep(file, &chunk.taken)?;
        let (layout, len) = (chunk.layout, rows.len());
        index.blocks.push(Block { layout, place, len, extent, rows: keep.then(|| Arc::new(rows)) });
        Ok(())
    }

    /// Leaves out a last frame that a running job has not finished.
    fn settle_last_frame(&mut self, cut_off: bool) -> Result<Option<Note>, ReadError> {
        let mut sizes: Vec<_> =
            (0..self.index.frame_count()).map(|it| self.index.rows_in(it)).collect();
        let in_order = self.index.is_in_frame_order();
        let last = sizes.pop().unwrap_or(0);
        let stops_early = cut_off || self.findings.broken_end.is_some();
        let shrinks = sizes.first().is_some_and(|&n| last < n && sizes.iter().all(|&it| it == n));
        let unfinished = match self.section {
            Section { rows_a_frame: Some(said), line: Some(_), .. } => self.section_rows < said,
            Section { rows_a_frame: Some(said), .. } => {
                cut_off && (self.section_rows == 0 || !self.section_rows.is_multiple_of(said))
            }
            _ if stops_early => sizes.last() != Some(&last),
            _ => shrinks && sizes.len() > 1 && self.findings.open_end,
        };
        if !in_order || (unfinished && sizes.is_empty()) || !(unfinished || stops_early) {
            self.check_section()?;
            if cut_off {
                let problem = "the file is cut off, so no frame is known to be whole";
                return Err(ReadError::new(problem).in_file(self.index.last_file()));
            }
            let doubtful = match self.section.rows_a_frame {
                Some(_) => self.findings.open_end,
                None => {
                    shrinks
                        && (sizes.len() > 1 || self.findings.open_end)
                        && self.findings.bad_rows == 0
                }
            };
            return Ok((doubtful && in_order).then_some(Note::MaybeCutOff));
        }
        if unfinished {
            self.index.drop_last_frame()?;
        }
        Ok(Some(Note::CutOff { frames: sizes.len() + usize::from(!unfinished) }))
    }

    fn finish(mut self, cut_off: bool, last_file: &Path) -> Result<Scanned, ReadError> {
        let Some(first) = self.index.blocks.first() else {
            let problem = "the file is cut off before its first atoms";
            return Err(ReadError::new(problem).in_file(last_file));
        };
        let columns = first.layout.columns().clone();
        let mut notes = Vec::from_iter(self.settle_last_frame(cut_off)?);
        self.index.sort_frames();
        let Findings { bad_rows: count, first_bad_row, commented_rows, .. } = self.findings;
        notes.extend(first_bad_row.map(|first| Note::BadRows { count, first }));
        notes.extend((commented_rows > 0).then_some(Note::IgnoredRows(commented_rows)));
        Ok(Scanned { index: self.index, columns, labels: self.labels, notes })
    }
}
