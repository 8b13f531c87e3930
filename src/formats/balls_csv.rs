//! The sandbox's own CSV: one ball a row in paint order, with the fewest digits that read back
//! exactly. All threads format rows, a few batches at a time so that memory stays small.

use super::{WriteError, write_whole};
use crate::{Color, Columns};
use rayon::prelude::*;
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
