//! Up to 255 colours for one frame of a GIF.
//!
//! Pixels are counted in a 64×64×64 grid. The group of cells with the most squared error is split
//! at its mean until the colours run out. A group that one cell dominates takes that cell's colour,
//! which keeps backgrounds and flat balls exact; NeuQuant, the `gif` crate's own choice, shifts
//! them from frame to frame. Flat discs gain nothing from dithering, so there is none.

use crate::Color;
use glam::DVec3;
use std::ops::Range;

const MOST_COLORS: usize = 255;
const CELLS: usize = 1 << 18;

pub(super) struct Palette {
    pub colors: Vec<[u8; 3]>,
    index_of_cell: Vec<u8>,
}

struct Cell {
    id: usize,
    pixels: f64,
    mean: DVec3,
}

struct Group {
    cells: Range<usize>,
    pixels: f64,
    mean: DVec3,
    /// Summed squares, for each channel.
    error: DVec3,
}

impl Palette {
    pub fn for_pixels(pixels: &[Color]) -> Self {
        let mut cells = count(pixels);
        let mut groups = vec![Group::new(&cells, 0..cells.len())];
        while groups.len() < MOST_COLORS {
            let error = |group: &Group| group.error.element_sum();
            let worst = groups.iter_mut().max_by(|a, b| error(a).total_cmp(&error(b)));
            let Some(worst) = worst.filter(|worst| error(worst) > 0.1) else { break };
            let (channel, Range { start, end }) = (worst.error.max_position(), worst.cells.clone());
            let mut middle = start;
            for index in start..end {
                let below = cells[index].mean[channel] < worst.mean[channel];
                cells.swap(index, middle);
                middle += usize::from(below);
            }
            *worst = Group::new(&cells, start..middle);
            groups.push(Group::new(&cells, middle..end));
        }

        let mut palette = Self { colors: Vec::new(), index_of_cell: vec![0; CELLS] };
        for (index, group) in groups.into_iter().enumerate() {
            let cells = &cells[group.cells];
            cells.iter().for_each(|cell| palette.index_of_cell[cell.id] = index as u8);
            let dominant = cells.iter().find(|cell| 2.0 * cell.pixels > group.pixels);
            let color = dominant.map_or(group.mean, |cell| cell.mean);
            palette.colors.push(color.round().as_u8vec3().to_array());
        }
        palette
    }

    /// The entry for one of the pixels that the palette was made for.
    pub fn index(&self, pixel: Color) -> u8 {
        self.index_of_cell[cell_of(pixel)]
    }
}

fn cell_of(Color { r, g, b, .. }: Color) -> usize {
    usize::from(r >> 2) << 12 | usize::from(g >> 2) << 6 | usize::from(b >> 2)
}

/// The cells that hold a pixel.
fn count(pixels: &[Color]) -> Vec<Cell> {
    let mut sums = vec![[0_u64; 4]; CELLS];
    let mut used = Vec::new();
    for run in pixels.chunk_by(|a, b| a == b) {
        let (id, Color { r, g, b, .. }) = (cell_of(run[0]), run[0]);
        if sums[id][3] == 0 {
            used.push(id);
        }
        for (sum, value) in sums[id].iter_mut().zip([r, g, b, 1]) {
            *sum += u64::from(value) * run.len() as u64;
        }
    }
    let cell = |id: usize| {
        let [r, g, b, pixels] = sums[id].map(|sum| sum as f64);
        Cell { id, pixels, mean: DVec3::new(r, g, b) / pixels }
    };
    used.into_iter().map(cell).collect()
}

impl Group {
    fn new(all: &[Cell], cells: Range<usize>) -> Self {
        let members = || all[cells.clone()].iter();
        let pixels: f64 = members().map(|cell| cell.pixels).sum();
        let mean = members().map(|cell| cell.mean * cell.pixels).sum::<DVec3>() / pixels;
        let error = members().map(|cell| (cell.mean - mean) * (cell.mean - mean) * cell.pixels);
        Self { error: error.sum(), cells, pixels, mean }
    }
}
