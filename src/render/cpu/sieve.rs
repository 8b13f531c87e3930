//! The test that drops a hidden ball at the cost of one lookup.
//!
//! For each 4x4 block, the sieve knows the gap to the nearest block with an open pixel. A ball that
//! does not reach that far from the block of its centre is surely hidden.
//!
//! That cannot drop balls that lie on one spot, as they all reach the blocks of their common rim.
//! So the sieve also knows, to the pixel, one disc in which nothing is open.

use super::tile::{BLOCK_PX, TILE_BLOCKS, Tile};
use crate::Circle;
use crate::render::look::{SMALLEST_DISC, at_least};
use crate::render::style::SceneUniform;
use fearless_simd::{f32x16, i32x16, prelude::*};
use glam::{UVec2, Vec2};
use std::hint::{black_box, cold_path};

/// The widest gap, in blocks, whose square fits in a byte. Balls that reach further always pass.
const WIDEST_GAP: usize = 15;
const LANES: usize = 16;
/// Vectors between lookups: so few that the lookups hide the wait for the next ones' memory.
const VECTORS: usize = 4;

pub(super) struct Sieve {
    /// In tiles.
    pub grid: UVec2,
    /// Gaps are measured up to this many blocks.
    range: usize,
    /// Each tile's open blocks, as the gaps were last measured.
    open: Vec<[u16; TILE_BLOCKS]>,
    /// For each block, the rows to the nearest open block of its column; then the square of the gap.
    column_gaps: Vec<u8>,
    /// For each block, the square of the whole blocks between it and the nearest open one. It is
    /// padded to a power of two.
    gaps: Vec<u8>,
    closed_disc: Circle,
}

impl Sieve {
    pub fn new(grid: UVec2) -> Self {
        let tiles = grid.element_product() as usize;
        let blocks = tiles * TILE_BLOCKS * TILE_BLOCKS;
        Self {
            grid,
            range: 0,
            open: vec![[u16::MAX; TILE_BLOCKS]; tiles],
            column_gaps: vec![0; blocks],
            gaps: vec![0; blocks.next_power_of_two()],
            closed_disc: Circle::default(),
        }
    }

    /// Starts a frame whose balls mostly reach no further than `reach_px`.
    pub fn reopen(&mut self, reach_px: f32) {
        self.range = ((reach_px / BLOCK_PX as f32) as usize).min(WIDEST_GAP - 2) + 2;
        self.open.fill([u16::MAX; TILE_BLOCKS]);
        self.gaps.fill(0);
        self.closed_disc = Circle::default();
    }

    #[inline(always)]
    pub fn is_open(&self, tile: usize) -> bool {
        self.open[tile] != [0; TILE_BLOCKS]
    }

    /// Finds the largest closed disc around `center`.
    pub fn find_closed_disc(&mut self, tiles: &[Tile], center: Vec2) {
        let radius = tiles.iter().fold(f32::MAX, |known, tile| tile.narrow_distance(center, known));
        self.closed_disc = Circle { position: center, radius, ..self.closed_disc };
    }

    #[inline(always)]
    pub fn is_in_closed_disc(&self, center: Vec2, reach: f32) -> bool {
        let room = self.closed_disc.radius - reach;
        room >= 0.0 && center.distance_squared(self.closed_disc.position) <= room * room
    }

    fn width(&self) -> usize {
        self.grid.x as usize * TILE_BLOCKS
    }

    /// Measures the gaps anew, if any block has closed.
    pub fn follow(&mut self, tiles: &[Tile]) {
        if self.open.iter().eq(tiles.iter().map(|tile| &tile.open)) {
            return;
        }
        self.open.clear();
        self.open.extend(tiles.iter().map(|tile| tile.open));
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => {
            self.measure_columns();
            self.measure_rows();
        });
    }

    #[inline(always)]
    fn measure_columns(&mut self) {
        const FAR: u8 = WIDEST_GAP as u8 + 1;
        let (width, across) = (self.width(), self.grid.x as usize);
        let mut rows_away = vec![FAR; width];
        for (row, from_above) in self.column_gaps.chunks_exact_mut(width).enumerate() {
            let tiles = &self.open[row / TILE_BLOCKS * across..][..across];
            for (rows_away, open) in
                rows_away.as_chunks_mut::<TILE_BLOCKS>().0.iter_mut().zip(tiles)
            {
                let open = open[row % TILE_BLOCKS];
                for (column, away) in rows_away.iter_mut().enumerate() {
                    *away = if open & (1 << column) != 0 { 0 } else { (*away + 1).min(FAR) };
                }
            }
            from_above.copy_from_slice(&rows_away);
        }
        rows_away.fill(FAR);
        for row in self.column_gaps.chunks_exact_mut(width).rev() {
            for (away, gap) in rows_away.iter_mut().zip(row) {
                *away = (*away + 1).min(*gap);
                let rows_between = away.saturating_sub(1);
                *gap = rows_between * rows_between;
            }
        }
    }

    #[inline(always)]
    fn measure_rows(&mut self) {
        let (width, range) = (self.width(), self.range);
        let rows = self.gaps.chunks_exact_mut(width).zip(self.column_gaps.chunks_exact(width));
        for (gaps, column_gaps) in rows {
            gaps.fill((range * range) as u8);
            for columns_away in 0..=range {
                let across = columns_away.saturating_sub(1).pow(2) as u8;
                let narrow =
                    |(gap, down): (&mut u8, &u8)| *gap = down.saturating_add(across).min(*gap);
                gaps[columns_away..].iter_mut().zip(column_gaps).for_each(narrow);
                gaps.iter_mut().zip(&column_gaps[columns_away..]).for_each(narrow);
            }
        }
    }

    /// Lists in `passed` the places in a run of the balls that may show.
    #[inline(always)]
    pub fn sift<S: Simd>(
        &self,
        simd: S,
        run: [&[f32]; 3],
        scene: &SceneUniform,
        passed: &mut Vec<usize>,
    ) {
        let scale = Scale::new(scene, self.grid);
        // A position that is not a number may give any block. Masking is cheaper than checking.
        let mask = self.gaps.len() - 1;
        let gaps = &self.gaps[..=mask];
        let [x, y, radius] =
            run.map(|values| values.as_chunks::<LANES>().0.as_chunks::<VECTORS>().0);
        passed.clear();
        let mut first = 0;
        for ((x, y), radius) in x.iter().zip(y).zip(radius) {
            let mut questions = [Questions::default(); VECTORS];
            for nth in 0..VECTORS {
                scale.ask(simd, [&x[nth], &y[nth], &radius[nth]], &mut questions[nth]);
            }
            // Through memory, as taking lanes out of registers is slower.
            for Questions { blocks, hiding_gaps } in black_box(&questions) {
                let mut passing = 0u32;
                for lane in 0..LANES {
                    if gaps[blocks[lane] as u32 as usize & mask] < hiding_gaps[lane] as u8 {
                        // Few balls pass, so a branch beats the vector code that this would become.
                        cold_path();
                        passing |= black_box(1 << lane);
                    }
                }
                while passing != 0 {
                    passed.push(first + passing.trailing_zeros() as usize);
                    passing &= passing - 1;
                }
                first += LANES;
            }
        }
        passed.extend(first..run[0].len());
    }
}

/// What to look up for each ball of a vector.
#[derive(Clone, Copy, Default)]
struct Questions {
    /// The block of its centre.
    blocks: [i32; LANES],
    /// The least squared gap that hides it. That is 0 if it is off screen.
    hiding_gaps: [i32; LANES],
}

/// The scene, measured in blocks.
struct Scale {
    eye: Vec2,
    per_unit: Vec2,
    eye_block: Vec2,
    last_block: Vec2,
    per_radius: f32,
    least_radius: f32,
    /// How far glow and outline reach past a body: at most, and for each block of its radius.
    widest_rim: f32,
    rim_a_radius: f32,
}

impl Scale {
    const PER_PX: f32 = 1.0 / BLOCK_PX as f32;
    /// Covers the rounding of positions and reaches.
    const MARGIN: f32 = 0.01 * Self::PER_PX;

    #[inline(always)]
    fn new(scene: &SceneUniform, grid: UVec2) -> Self {
        let widest_rim_px = at_least(scene.glow_px, scene.outline_px / 2.0);
        Self {
            eye: scene.eye,
            per_unit: scene.px_per_unit * Self::PER_PX,
            eye_block: scene.eye_px * Self::PER_PX,
            last_block: (grid * TILE_BLOCKS as u32 - 1).as_vec2(),
            per_radius: scene.px_per_radius * Self::PER_PX,
            least_radius: at_least(scene.min_radius_px, SMALLEST_DISC) * Self::PER_PX
                + Self::MARGIN,
            widest_rim: widest_rim_px * Self::PER_PX,
            rim_a_radius: widest_rim_px * scene.detail_per_px,
        }
    }

    #[inline(always)]
    fn ask<S: Simd>(&self, simd: S, [x, y, radius]: [&[f32; LANES]; 3], out: &mut Questions) {
        let x =
            (f32x16::from_slice(simd, x) - self.eye.x).mul_add(self.per_unit.x, self.eye_block.x);
        let y =
            (f32x16::from_slice(simd, y) - self.eye.y).mul_add(self.per_unit.y, self.eye_block.y);
        let radius = f32x16::from_slice(simd, radius).mul_add(self.per_radius, Self::MARGIN);
        let radius = radius.max(self.least_radius);
        // At least `reach_px`, less the half pixel by which a block's pixel centres lie inside it.
        let reach = (radius + self.widest_rim).min(radius * (1.0 + self.rim_a_radius));

        // Moving a centre onto the screen only brings it nearer to every pixel.
        let column = x.max(0.0).min(self.last_block.x);
        let row = y.max(0.0).min(self.last_block.y);
        let block = row.floor().mul_add(self.last_block.x + 1.0, column.floor());
        block.to_int::<i32x16<S>>().store_slice(&mut out.blocks);

        let on_screen = (x - column).abs().max((y - row).abs()).simd_lt(reach + 1.0);
        let hiding_gap = reach.mul_add(reach, 1.0).min(f32::from(u8::MAX));
        let hiding_gap = on_screen.select(hiding_gap, f32x16::splat(simd, 0.0));
        hiding_gap.to_int::<i32x16<S>>().store_slice(&mut out.hiding_gaps);
    }
}
