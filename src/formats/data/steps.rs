//! Puts the time steps of several dumps together.
//!
//! With `%` in a dump's name, each processor writes its own atoms to its own file. Those pieces make
//! one frame. But a restarted run repeats a step with the same atoms, and that is a frame of its own.

use super::{
    field::Field,
    rows::{Rows, Span},
};
use std::collections::{HashMap, HashSet};

/// One time step in one file.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub timestep: f64,
    pub file: usize,
    /// `None` if the step has no atoms.
    pub first_atom: Option<Atom>,
}

/// Tells an atom from the others of its step. Copies of a step have the same least atom, in whatever
/// order they list them, and pieces do not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Atom {
    Id(i64),
    /// The bits of its coordinates.
    At([u64; 3]),
}

impl Atom {
    pub fn least_in(rows: &Rows) -> Option<Self> {
        let bits =
            |row, field: Field| rows.numbers[field].get(row).map_or(0, |it: &f64| it.to_bits());
        let position = |row: usize| Field::COORDINATES.map(|field| bits(row, field));
        match &rows.numbers[Field::Id][..] {
            [] => (0..rows.len()).map(position).min().map(Self::At),
            ids => Some(Self::Id(Span::of_column(ids).0 as i64)),
        }
    }
}

impl Step {
    fn mark(&self) -> Option<(u64, Atom)> {
        Some((self.timestep.to_bits(), self.first_atom?))
    }
}

/// The frames that `steps` make, each as the indices of its pieces. Files go by their first step.
pub(super) fn frames(steps: &[Step]) -> Vec<Vec<usize>> {
    // Converters write step 0 in every snapshot. Only ids tell those from pieces.
    let may_be_snapshots = steps.iter().all(|step| {
        step.timestep == steps[0].timestep && !matches!(step.first_atom, Some(Atom::Id(_)))
    });
    let mut frames: Vec<Vec<usize>> = Vec::new();
    // Of the files since the last that repeated a step.
    let (mut marks, mut frame_at) = (HashSet::new(), HashMap::new());
    let mut first_timesteps = Vec::new();
    for file in steps.chunk_by(|a, b| a.file == b.file) {
        if may_be_snapshots || file.iter().filter_map(Step::mark).any(|it| marks.contains(&it)) {
            (marks, frame_at) = (HashSet::new(), HashMap::new());
        }
        marks.extend(file.iter().filter_map(Step::mark));
        // After `reset_timestep`, one file has a step more than once.
        let mut visits = HashMap::new();
        for step in file {
            let timestep = step.timestep.to_bits();
            let visit = *visits.entry(timestep).and_modify(|count| *count += 1).or_insert(1);
            let frame = *frame_at.entry((timestep, visit)).or_insert_with(|| {
                frames.push(Vec::new());
                frames.len() - 1
            });
            frames[frame].push(first_timesteps.len());
            first_timesteps.push(file[0].timestep);
        }
    }
    frames.sort_by(|a, b| first_timesteps[a[0]].total_cmp(&first_timesteps[b[0]]));
    frames
}

/// Whether the last frame lacks the piece of a processor that all others have.
pub(super) fn last_lacks_a_piece(frames: &[Vec<usize>]) -> bool {
    let [earlier @ .., previous, last] = frames else { return false };
    last.len() < previous.len() && earlier.iter().all(|frame| frame.len() == previous.len())
}
