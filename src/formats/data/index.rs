//! Which rows make each frame, and the way to those that are not in memory.

use super::{
    field::Field,
    input::{Place, Store},
    rows::{Extent, Layout, Rows},
    steps::Step,
};
use crate::formats::ReadError;
use rayon::prelude::*;
use std::{
    cmp::Ordering,
    collections::HashMap,
    ops::Range,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

pub(super) struct Block {
    pub layout: Arc<dyn Layout>,
    pub place: Place,
    pub len: usize,
    pub extent: Extent,
    /// `None` past the memory budget.
    pub rows: Option<Arc<Rows>>,
}

/// Tells frames apart, and orders them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct FrameKey {
    /// Counted from 1, or 0 where a frame column alone decides.
    pub section: usize,
    /// In the frame column, or on an array's axis of time.
    pub value: f64,
}

struct FrameRows {
    key: FrameKey,
    len: usize,
    /// In file order.
    runs: Vec<Run>,
}

/// Rows that follow each other in one block.
struct Run {
    block: u32,
    rows: Range<u32>,
}

/// Blocks in memory, each with its index, in rising order.
type Loaded = Vec<(usize, Arc<Rows>)>;

pub(super) struct Index {
    pub store: Store,
    pub blocks: Vec<Block>,
    /// For each section, its time step if it has one.
    pub steps: Vec<Option<Step>>,
    frames: Vec<FrameRows>,
    /// The frame that got rows last.
    latest: usize,
    /// Where each key is in `frames`. It is empty for as long as rows come in frame order.
    places: HashMap<(usize, u64), usize>,
    /// The blocks of the last frame: with small frames, the next one needs them too.
    recent: Mutex<Loaded>,
    /// The block that cells were last asked of, and its bytes: a pointer asks at every redraw.
    inspected: Mutex<Option<(usize, Vec<u8>)>>,
}

/// The rows of one frame.
pub(super) struct Selection {
    pub blocks: Loaded,
    pub picks: Vec<Pick>,
}

/// A row of one of a [`Selection`]'s blocks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pick {
    pub block: u32,
    pub row: u32,
}

impl Index {
    pub fn new(store: Store) -> Self {
        let (blocks, steps, frames, places, recent, inspected) = Default::default();
        Self { store, blocks, steps, frames, latest: 0, places, recent, inspected }
    }

    pub fn last_file(&self) -> &Path {
        &self.store.files[self.store.files.len() - 1]
    }

    pub fn is_in_frame_order(&self) -> bool {
        self.places.is_empty()
    }

    /// Adds rows of the block that will be pushed next.
    pub fn add_rows(&mut self, key: FrameKey, rows: Range<u32>) {
        self.latest = self.place_of(key);
        let run = Run { block: self.blocks.len() as u32, rows };
        match self.frames.get_mut(self.latest) {
            Some(frame) => {
                frame.len += run.rows.len();
                frame.runs.push(run);
            }
            None => self.frames.push(FrameRows { key, len: run.rows.len(), runs: vec![run] }),
        }
    }

    /// One past the end for a new frame.
    fn place_of(&mut self, key: FrameKey) -> usize {
        // Rows sorted by ball, as trackers write them, go from each frame to the next.
        let has_key = |&place: &usize| self.frames.get(place).is_some_and(|it| it.key == key);
        if let Some(place) = [self.latest, self.latest + 1].into_iter().find(has_key) {
            return place;
        }
        let hashable = |key: FrameKey| (key.section, key.value.to_bits());
        if self.is_in_frame_order() {
            if self.frames.last().is_none_or(|last| last.key < key) {
                return self.frames.len();
            }
            self.places.extend(self.frames.iter().map(|frame| hashable(frame.key)).zip(0..));
        }
        *self.places.entry(hashable(key)).or_insert(self.frames.len())
    }

    /// For input in frame order.
    pub fn drop_last_frame(&mut self) -> Result<(), ReadError> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        let (block, kept_rows) = (frame.runs[0].block as usize, frame.runs[0].rows.start as usize);
        self.blocks[block].extent = self.load(block)?.extent(kept_rows);
        self.blocks.truncate(block + 1);
        Ok(())
    }

    /// Reads the blocks again whose size column was a wrong guess.
    pub fn take_guessed_sizes_as_z(&mut self) -> Result<(), ReadError> {
        for index in 0..self.blocks.len() {
            let block = &mut self.blocks[index];
            let Some(layout) = block.layout.with_sizes_as_z() else { continue };
            block.layout = layout;
            let was_kept = block.rows.take().is_some();
            let rows = self.load(index)?;
            self.blocks[index].extent = rows.extent(rows.len());
            self.blocks[index].rows = was_kept.then_some(rows);
        }
        Ok(())
    }

    /// Ends the adding of rows.
    pub fn sort_frames(&mut self) {
        self.frames.sort_by(|a, b| a.key.partial_cmp(&b.key).unwrap_or(Ordering::Equal));
    }

    /// `None` unless the frames are the time steps of several dumps.
    pub fn steps_of_frames(&self) -> Option<Vec<Step>> {
        let steps = self.frames.iter().map(|frame| self.step_of(frame.key));
        if self.store.files.len() > 1 { steps.collect() } else { None }
    }

    /// Makes one frame of each group of frames, which lists them in rising order.
    pub fn regroup(&mut self, groups: &[Vec<usize>]) {
        let join = |group: &Vec<usize>| {
            let mut joined = FrameRows { key: self.frames[group[0]].key, len: 0, runs: Vec::new() };
            for &frame in group {
                joined.len += self.frames[frame].len;
                joined.runs.append(&mut self.frames[frame].runs);
            }
            joined
        };
        self.frames = groups.iter().map(join).collect();
    }

    fn step_of(&self, key: FrameKey) -> Option<Step> {
        self.steps[key.section.checked_sub(1)?]
    }

    pub fn frame_sizes(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.frames.iter().map(|frame| frame.len)
    }

    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    pub fn rows_in(&self, frame: usize) -> usize {
        self.frames[frame].len
    }

    /// The frame's time step, or its value in the frame column.
    pub fn step(&self, frame: usize) -> Option<f64> {
        let key = self.frames[frame].key;
        if key.section == 0 { Some(key.value) } else { self.step_of(key).map(|step| step.timestep) }
    }

    pub fn extent(&self) -> Extent {
        self.blocks.iter().map(|block| block.extent).fold(Extent::default(), Extent::union)
    }

    fn load(&self, index: usize) -> Result<Arc<Rows>, ReadError> {
        let Block { layout, place, len, rows, .. } = &self.blocks[index];
        if let Some(rows) = rows {
            return Ok(rows.clone());
        }
        match layout.parse(&self.store.read(*place)?, 0) {
            Ok((mut rows, _)) if rows.len() == *len => {
                rows.project(layout.roles());
                Ok(Arc::new(rows))
            }
            _ => Err(ReadError::new("the file has changed since it was opened; open it again")
                .in_file(&self.store.files[place.file])),
        }
    }

    /// The rows of `frame`, in file order.
    pub fn select(&self, frame: usize) -> Result<Selection, ReadError> {
        let runs = &self.frames[frame].runs;
        let by_block: Vec<&[Run]> = runs.chunk_by(|a, b| a.block == b.block).collect();
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let mut at_hand = std::mem::take(&mut *recent());
        let needed =
            |block: usize| by_block.binary_search_by_key(&block, |it| it[0].block as usize);
        at_hand.retain(|(block, _)| needed(*block).is_ok());
        let load = |runs: &&[Run]| {
            let block = runs[0].block as usize;
            let found = at_hand.binary_search_by_key(&block, |(block, _)| *block);
            Ok((block, found.map_or_else(|_| self.load(block), |at| Ok(at_hand[at].1.clone()))?))
        };
        let blocks = by_block.par_iter().map(load).collect::<Result<Loaded, ReadError>>()?;
        recent().clone_from(&blocks);
        let mut picks = Vec::with_capacity(self.rows_in(frame));
        for (block, runs) in (0..).zip(by_block) {
            runs.iter()
                .for_each(|run| picks.extend(run.rows.clone().map(|row| Pick { block, row })));
        }
        Ok(Selection { blocks, picks })
    }

    /// The name and text of each cell in the row at byte `start` of a block.
    pub fn cells(&self, block: usize, start: u32) -> Result<Vec<(String, String)>, ReadError> {
        let Block { layout, place, .. } = &self.blocks[block];
        let mut inspected = self.inspected.lock().unwrap_or_else(PoisonError::into_inner);
        let (_, bytes) = match &mut *inspected {
            Some(last) if last.0 == block => last,
            other => other.insert((block, self.store.read(*place)?)),
        };
        let cells = layout.cells(bytes.get(start as usize..).unwrap_or_default());
        Ok(layout.roles().names.written().cloned().zip(cells).collect())
    }
}

impl Selection {
    #[inline]
    pub fn rows(&self, pick: Pick) -> &Rows {
        &self.blocks[pick.block as usize].1
    }

    #[inline]
    pub fn number(&self, pick: Pick, field: Field) -> Option<f64> {
        self.rows(pick).numbers[field].get(pick.row as usize).copied()
    }

    pub fn has(&self, field: Field) -> bool {
        self.blocks.iter().any(|(_, rows)| !rows.numbers[field].is_empty())
    }

    /// Orders rows from far to near, then by id: atoms that LAMMPS lists in another order at each
    /// step would flicker where they overlap.
    pub fn sort_for_painting(&mut self) {
        if !self.has(Field::Z) && !self.has(Field::Id) {
            return;
        }
        // These bits sort as the numbers do.
        let rank = |pick, field| {
            let bits = self.number(pick, field).map_or(0, |it| (it + 0.0).to_bits() as i64);
            bits ^ ((bits >> 63) as u64 >> 1) as i64
        };
        let key = |&pick| (rank(pick, Field::Z), rank(pick, Field::Id), pick);
        let mut keys: Vec<_> = self.picks.par_iter().map(key).collect();
        keys.par_sort_unstable();
        keys.par_iter().map(|key| key.2).collect_into_vec(&mut self.picks);
    }
}
