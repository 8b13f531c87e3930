//! The sandbox's own CSV: one ball a row in paint order, with the fewest digits that read back
//! exactly. All threads format rows, a few batches at a time so that memory stays small.

use super::{WriteError, write_whole};
use crate::{Color, Columns};
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

pub(super) const HEADER: [&str; 6] = ["x", "y", "r", "vx", "vy", "color"];
const ROWS_PER_BATCH: usize = 8192;

/// Writes `x,y,r,vx,vy,color`, whole or not at all. The shortest slice sets the count.
pub fn write_balls_csv(
    path: &Path,
    balls: Columns,
    vx: &[f32],
    vy: &[f32],
) -> Result<(), WriteError> {
    let count = balls.len().min(vx.len()).min(vy.len());
    let format_batch = |first: usize, text: &mut Vec<u8>| {
        text.clear();
        for index in first..count.min(first + ROWS_PER_BATCH) {
            for column in [balls.x, balls.y, balls.radius, vx, vy] {
                push_number(text, column[index]);
                text.push(b',');
            }
            push_color(text, balls.color[index]);
            text.push(b'\n');
        }
    };
    write_whole(path, |writer| {
        writeln!(writer, "{}", HEADER.join(","))?;
        let mut texts = vec![Vec::new(); 4 * rayon::current_num_threads()];
        for first in (0..count).step_by(texts.len() * ROWS_PER_BATCH) {
            texts
                .par_iter_mut()
                .enumerate()
                .for_each(|(batch, text)| format_batch(first + batch * ROWS_PER_BATCH, text));
            texts.iter().try_for_each(|text| writer.write_all(text))?;
        }
        Ok(())
    })
}

/// Whether `path` is a table of [`write_balls_csv`]'s with nothing added: a header of all its
/// columns, and one run of rows under it.
pub fn is_balls_csv(path: &Path) -> io::Result<bool> {
    let mut lines = BufReader::new(File::open(path)?).lines();
    let header = lines.next().transpose()?.unwrap_or_default();
    let names = header.trim_start_matches('\u{feff}').split(',');
    let names: Vec<_> = names.map(|name| name.trim().trim_matches('"')).collect();
    let is_there = |own: &&str| names.iter().any(|name| name.eq_ignore_ascii_case(own));
    if names.len() != HEADER.len() || !HEADER.iter().all(is_there) {
        return Ok(false);
    }
    let mut has_ended = false;
    for line in lines {
        let line = line?;
        if line.trim().is_empty() {
            has_ended = true;
        } else if has_ended || !is_row(&line, &names) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Comments, further headers and unnamed cells are no rows.
fn is_row(line: &str, names: &[&str]) -> bool {
    let mut cells = line.split(',').map(|cell| cell.trim().trim_matches('"'));
    let fits = |name: &&str, cell: &str| {
        name.eq_ignore_ascii_case("color") || cell.is_empty() || cell.parse::<f32>().is_ok()
    };
    names.iter().all(|name| cells.next().is_some_and(|cell| fits(name, cell)))
        && cells.next().is_none()
}

fn push_number(text: &mut Vec<u8>, value: f32) {
    let mut buffer = zmij::Buffer::new();
    // Readers parse an f64 and then narrow it. That rounds the shortest digits of 7.038531e-26 to
    // the wrong f32, so values that small get the digits of their f64.
    let digits =
        if value.abs() < 1e-20 { buffer.format(f64::from(value)) } else { buffer.format(value) };
    text.extend_from_slice(digits.strip_suffix(".0").unwrap_or(digits).as_bytes());
}

/// As `Color`'s `Display`, which would cost more than the rest of the row.
fn push_color(text: &mut Vec<u8>, Color { r, g, b, a }: Color) {
    let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
    let pairs = [r, g, b, a].map(|channel| [digit(channel >> 4), digit(channel & 15)]);
    text.push(b'#');
    text.extend_from_slice(pairs[..if a == 255 { 3 } else { 4 }].as_flattened());
}
