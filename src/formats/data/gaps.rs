//! Empty lines between rows. In a file written for gnuplot, two of them part frames.

use std::ops::Range;

const LINES_BETWEEN_FRAMES: u32 = 2;

/// Empty lines in a block.
#[derive(Debug)]
pub(super) struct Gap {
    /// The row below them, which may be one past the block's last.
    pub before_row: u32,
    pub empty_lines: u32,
}

/// Follows the gaps of one table through its blocks.
#[derive(Default)]
pub(super) struct Gaps {
    /// Whether wide gaps part frames.
    part_frames: bool,
    /// Since the last row, or `None` before the first.
    empty_lines: Option<u32>,
    frame: u32,
    /// How many gaps between rows parted no frames.
    pub passed_over: usize,
}

impl Gaps {
    pub fn new(part_frames: bool) -> Self {
        Self { part_frames, ..Self::default() }
    }

    pub fn have_parted_frames(&self) -> bool {
        self.frame > 0
    }

    /// The rows of the next block, as stretches that each have their frame's number.
    pub fn frames(&mut self, gaps: &[Gap], rows: u32) -> Vec<(f64, Range<u32>)> {
        let mut frames: Vec<(f64, Range<u32>)> = Vec::new();
        let mut first = 0;
        for gap in gaps.iter().chain([&Gap { before_row: rows, empty_lines: 0 }]) {
            if gap.before_row > first {
                let frame = self.frame_of_next_row();
                match frames.last_mut() {
                    Some((last, rows)) if *last == frame => rows.end = gap.before_row,
                    _ => frames.push((frame, first..gap.before_row)),
                }
                first = gap.before_row;
            }
            self.empty_lines = self.empty_lines.map(|it| it.saturating_add(gap.empty_lines));
        }
        frames
    }

    fn frame_of_next_row(&mut self) -> f64 {
        match self.empty_lines.replace(0) {
            None | Some(0) => {}
            Some(LINES_BETWEEN_FRAMES..) if self.part_frames => self.frame += 1,
            Some(_) => self.passed_over += 1,
        }
        self.frame.into()
    }
}
