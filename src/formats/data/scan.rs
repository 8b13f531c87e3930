//! The one pass over the input, which yields an [`Index`] of its frames.
//!
//! The calling thread reads and cuts the next batch of blocks while the pool parses this one.
//! Results are taken in file order, so the first fault is the one reported.

use super::{
    Note, ReadOptions,
    chunks::{Batch, Chunks},
    ending::{End, Ending, LastFrame},
    field::Field,
    gaps::Gaps,
    index::{Block, FrameKey, Index},
    input::Store,
    list_files,
    names::Dialect,
    roles::{Request, Roles},
    rows::{Chunk, Extent, Findings, Rows, Section, Span},
    steps::{self, Atom, Step},
};
use crate::formats::ReadError;
use rayon::prelude::*;
use std::{
    collections::HashSet,
    ops::{ControlFlow, Range},
    path::{Path, PathBuf},
    sync::Arc,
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

struct Parsed {
    rows: Rows,
    findings: Findings,
    /// Empty if the rows have no frame of their own.
    frames: Vec<(f64, Range<u32>)>,
    extent: Extent,
    first_atom: Option<Atom>,
}

fn parse(Chunk { taken, layout, .. }: &Chunk, files: usize) -> Result<Parsed, ReadError> {
    let (mut rows, findings) = layout.parse(&taken.bytes, taken.line)?;
    rows.project(layout.roles());
    let may_be_piece = files > 1 && layout.roles().names.dialect == Dialect::Lammps;
    Ok(Parsed {
        frames: rows.take_frames(),
        extent: rows.extent(rows.len()),
        first_atom: if may_be_piece { Atom::least_in(&rows) } else { None },
        rows,
        findings,
    })
}

/// All that the pass learns.
pub(super) struct Scanned {
    pub index: Index,
    /// Those of the first file.
    pub roles: Roles,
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
    let mut chunks = Chunks::new(&files, request);
    let mut scan = Scan::new(Store::new(files.clone()), request.options);
    let mut batch = chunks.batch();
    while !batch.chunks.is_empty() || batch.failure.is_some() {
        let mut parsed = Vec::new();
        let next = rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                let each = batch.chunks.par_iter().with_max_len(1);
                each.map(|(_, chunk)| parse(chunk, files.len())).collect_into_vec(&mut parsed);
            });
            if batch.failure.is_none() { chunks.batch() } else { Batch::default() }
        });
        for ((file, chunk), parsed) in batch.chunks.into_iter().zip(parsed) {
            if let Some(section) = chunk.opens {
                scan.close_section()?;
                scan.open_section(section, file);
            }
            let added = parsed.and_then(|parsed| scan.add(file, chunk, parsed));
            added.map_err(|error| error.in_file(&files[file]))?;
        }
        if let Some(failure) = batch.failure {
            return Err(failure);
        }
        if progress(Progress { done: chunks.bytes_read(), total }).is_break() {
            return Err(ReadError::new("reading was stopped").in_file(last_file));
        }
        batch = next;
    }
    scan.finish(chunks.cut_off)
}

struct Scan {
    index: Index,
    memory_left: usize,
    row_limit: usize,
    rows_out_of_order: usize,
    labels: HashSet<String>,
    /// Those of all blocks.
    findings: Findings,
    /// The last section, and its rows so far, good or bad.
    section: Section,
    section_rows: u64,
    gaps: Gaps,
    /// In any section.
    first_row_may_be_header: bool,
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
            section: Section::Array { rows_a_frame: None },
            section_rows: 0,
            gaps: Gaps::default(),
            first_row_may_be_header: false,
        }
    }

    fn open_section(&mut self, section: Section, file: usize) {
        (self.section, self.section_rows, self.gaps) = (section, 0, Gaps::default());
        (self.findings.open_end, self.findings.broken_end) = (false, None);
        let mut step = None;
        match section {
            Section::Table { ignored_rows, first_row_may_be_header, gaps_part_frames } => {
                self.first_row_may_be_header |= first_row_may_be_header;
                self.findings.commented_rows += ignored_rows;
                self.gaps = Gaps::new(gaps_part_frames);
            }
            Section::Step { timestep, .. } => {
                step = timestep.map(|timestep| Step { timestep, file, first_atom: None });
            }
            Section::Array { .. } => {}
        }
        self.index.steps.push(step);
    }

    /// Reports an unfinished section: only the very end of the input may be one.
    fn close_section(&mut self) -> Result<(), ReadError> {
        let Some(block) = self.index.blocks.last() else { return Ok(()) };
        let (path, roles) = (&self.index.store.files[block.place.file], block.layout.roles());
        if let Some(error) = self.findings.broken_end.take() {
            self.findings.bad_row(error.in_file(path), roles)?;
            self.section_rows += 1;
        }
        match self.section {
            Section::Step { atoms: Some(said), line, .. } if said != self.section_rows => {
                let problem = format!("this says {said} atoms, but {} follow", self.section_rows);
                self.findings.bad_row(ReadError::new(problem).on_line(line).in_file(path), roles)
            }
            _ => Ok(()),
        }
    }

    fn add(&mut self, file: usize, chunk: Chunk, parsed: Parsed) -> Result<(), ReadError> {
        let Parsed { rows, findings, mut frames, extent, first_atom } = parsed;
        self.labels.extend(rows.labels.iter().cloned());
        if self.labels.len() > MOST_CATEGORIES {
            return Err(ReadError::new(format!(
                "there are over {MOST_CATEGORIES} categories; colour by another column, or use \
                 ColorScale::Viridis if they are numbers"
            )));
        }
        if let Some(Some(step)) = self.index.steps.last_mut() {
            step.first_atom = step.first_atom.into_iter().chain(first_atom).min();
        }

        // A frame column joins rows across files. All else is told apart by its section.
        let by_column = chunk.layout.roles().numbers[Field::Frame].is_some();
        let section = if by_column { 0 } else { self.index.steps.len() };
        if !by_column && frames.is_empty() {
            frames = self.gaps.frames(&findings.gaps, rows.len() as u32);
            if frames.is_empty() && chunk.opens.is_some() {
                frames.push((0.0, 0..0));
            }
        }
        for (value, rows) in frames {
            self.index.add_rows(FrameKey { section, value }, rows);
        }
        self.section_rows += (rows.len() + findings.bad_rows) as u64;
        if !chunk.taken.bytes.is_empty() {
            self.findings.add(findings, &self.index.store.files[file]);
        }

        let in_order = self.index.is_in_frame_order();
        self.rows_out_of_order += if in_order { 0 } else { rows.len() };
        self.check_row_limit(self.index.frame_sizes().next_back())?;
        // Out of order, every frame may need every block.
        let keep = rows.memory() <= self.memory_left || !in_order;
        self.memory_left = self.memory_left.saturating_sub(rows.memory());
        let place = self.index.store.keep(file, &chunk.taken)?;
        let (layout, len, rows) = (chunk.layout, rows.len(), keep.then(|| Arc::new(rows)));
        self.index.blocks.push(Block { layout, place, len, extent, rows });
        Ok(())
    }

    fn check_row_limit(&self, frame_size: Option<usize>) -> Result<(), ReadError> {
        let limit = self.row_limit;
        if frame_size.unwrap_or(0).max(self.rows_out_of_order) <= limit {
            return Ok(());
        }
        Err(ReadError::new(match self.index.is_in_frame_order() {
            true => format!("memory holds only {limit} rows in one frame; keep only some of them"),
            false => {
                format!("memory holds only {limit} rows out of frame order; sort them by frame")
            }
        }))
    }

    /// An array's third column was read as radii. They are z if they cannot be sizes.
    fn settle_guessed_sizes(&mut self) -> Result<Option<Note>, ReadError> {
        match self.findings.guessed_sizes {
            Span(least, most) if least > most => Ok(None),
            Span(least, most) if least >= 0.0 && most > 0.0 => Ok(Some(Note::ThirdColumnIsRadius)),
            _ => self.index.take_guessed_sizes_as_z().map(|()| None),
        }
    }

    /// Leaves out a last frame that a running job has not finished.
    fn settle_last_frame(&mut self, cut_off: bool) -> Result<LastFrame, ReadError> {
        let frame_sizes: Vec<usize> = self.index.frame_sizes().collect();
        let end = match &self.findings {
            findings if cut_off || findings.broken_end.is_some() => End::Broken,
            findings if findings.open_end => End::OpenLine,
            _ => End::Clean,
        };
        let ending = Ending {
            end,
            section: self.section,
            section_rows: self.section_rows,
            frame_sizes: &frame_sizes,
            has_bad_rows: self.findings.bad_rows > 0,
        };
        let last_frame = match ending.last_frame() {
            // Any frame may lack rows, or there is no other: the end must pass as whole.
            _ if !self.index.is_in_frame_order() => LastFrame::Whole,
            LastFrame::Unfinished if frame_sizes.len() < 2 => LastFrame::Whole,
            verdict => verdict,
        };
        match last_frame {
            LastFrame::Unfinished => self.index.drop_last_frame()?,
            LastFrame::BeforeScrap => {}
            LastFrame::Whole | LastFrame::Doubtful => {
                self.close_section()?;
                if cut_off {
                    let problem = "the file is cut off, so no frame is known to be whole";
                    return Err(ReadError::new(problem).in_file(self.index.last_file()));
                }
            }
        }
        Ok(last_frame)
    }

    /// Returns whether the last step was left out, for lack of a processor's file.
    fn join_steps(&mut self) -> Result<bool, ReadError> {
        let Some(steps) = self.index.steps_of_frames() else { return Ok(false) };
        let mut frames = steps::frames(&steps);
        let is_cut_off = steps::last_lacks_a_piece(&frames);
        frames.truncate(frames.len() - usize::from(is_cut_off));
        self.index.regroup(&frames);
        let checked = self.check_row_limit(self.index.frame_sizes().max());
        checked.map(|()| is_cut_off).map_err(|error| error.in_file(self.index.last_file()))
    }

    /// Empty lines may part frames or not, so the user hears of a reading that looks wrong.
    fn note_on_gaps(&self) -> Option<Note> {
        let sizes: Vec<usize> = self.index.frame_sizes().collect();
        let blocks = self.gaps.passed_over + 1;
        match sizes[..] {
            // With fewer rows, the file is just double-spaced.
            [rows] if blocks > 1 && rows >= 2 * blocks => Some(Note::BlocksInOneFrame(blocks)),
            _ if self.gaps.have_parted_frames() && sizes.iter().any(|&it| it != sizes[0]) => {
                Some(Note::BlocksAsFrames)
            }
            _ => None,
        }
    }

    fn finish(mut self, cut_off: bool) -> Result<Scanned, ReadError> {
        if self.index.blocks.is_empty() {
            let problem = "the file is cut off before its first row";
            return Err(ReadError::new(problem).in_file(self.index.last_file()));
        }
        let on_sizes = self.settle_guessed_sizes()?;
        let last_frame = self.settle_last_frame(cut_off)?;
        self.index.sort_frames();
        let lacks_a_piece = self.join_steps()?;
        let on_end = match last_frame {
            LastFrame::Whole if !lacks_a_piece => None,
            LastFrame::Doubtful if !lacks_a_piece => Some(Note::MaybeCutOff),
            _ => Some(Note::CutOff { frames: self.index.frame_count() }),
        };
        let on_gaps = self.note_on_gaps();
        let Findings { bad_rows: count, first_bad_row, commented_rows, .. } = self.findings;
        let on_bad_rows = first_bad_row.map(|first| Note::BadRows { count, first });
        let on_comments = (commented_rows > 0).then_some(Note::IgnoredRows(commented_rows));
        let on_start = self.first_row_may_be_header.then_some(Note::FirstRowMayBeHeader);
        let notes = [on_start, on_end, on_bad_rows, on_comments, on_sizes, on_gaps];
        Ok(Scanned {
            roles: self.index.blocks[0].layout.roles().clone(),
            index: self.index,
            labels: self.labels,
            notes: notes.into_iter().flatten().collect(),
        })
    }
}
