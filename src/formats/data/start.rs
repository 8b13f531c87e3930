//! Particle data as the sandbox's starting balls.

use super::{
    Note, ReadOptions,
    coloring::Coloring,
    field::Field,
    index::Pick,
    roles::{Purpose, Request},
    scan::{Scanned, scan},
};
use crate::{formats::ReadError, sim::Start};
use rayon::prelude::*;
use std::{ops::ControlFlow, path::Path};

/// Reads `x`, `y` and any of `r`, `vx`, `vy` and `color`, from any file that a
/// [`Trajectory`](super::Trajectory) opens. Of several frames, the first that has balls is taken.
/// The notes say what was left out. Reading stops with an error past `most_balls`.
pub fn read_start(path: &Path, most_balls: usize) -> Result<(Start, Vec<Note>), ReadError> {
    let options =
        &ReadOptions { memory_budget: 1 << 30, row_limit: most_balls, ..ReadOptions::default() };
    let request = Request { options, purpose: Purpose::Start };
    let Scanned { index, roles, labels, mut notes } =
        scan(&[path], request, |_| ControlFlow::Continue(()))?;
    let Some(frame) = (0..index.frame_count()).find(|&frame| index.rows_in(frame) > 0) else {
        return Ok((Start::default(), notes));
    };
    let frames = index.frame_count();
    notes.extend((frames > 1).then_some(Note::OneFrameOfMany { taken: frame, frames }));
    let mut balls = index.select(frame)?;
    balls.sort_for_painting();
    let picks = || balls.picks.par_iter();
    let column = |field| {
        let value = |&pick| balls.number(pick, field).unwrap_or(0.0) as f32;
        balls.has(field).then(|| picks().map(value).collect())
    };
    let has_colors = roles.colors().is_some() || balls.has(Field::Red);
    let coloring = Coloring::new(options, roles.color, labels, &index.extent());
    let color = |&pick: &Pick| coloring.color(balls.rows(pick), pick.row as usize, &[]);
    let start = Start {
        x: column(Field::X).unwrap_or_default(),
        y: column(Field::Y).unwrap_or_default(),
        radius: column(Field::Radius),
        vx: column(Field::Vx),
        vy: column(Field::Vy),
        color: has_colors.then(|| picks().map(color).collect()),
    };
    Ok((start, notes))
}
