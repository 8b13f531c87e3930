//! The test that drops a hidden ball at the cost of one lookup.
//!
//! For each 4x4 block, the sieve knows the gap to the nearest block with an open pixel. A ball that
//! does not reach that far from the block of its centre is surely hidden.
//!
//! That cannot drop balls that lie on one spot, as they all reach the blocks of their common rim.
//! So the sieve also knows, to the pixel, one disc in which nothing is open.

use super::tile::{BLOCK_PX, TILE_BLOCKS, Tile};
use crate::Circle;
use crate::render::look::SMALLEST_DISC;
use crate::render::source::Run;
use crate::render::style::SceneUniform;
use fearless_simd::{f32x16, i32x16, prelude::*};
use glam::{UVec2, Vec2};

/// The widest gap, in blocks, whose square fits in a byte. Balls that reach further always pass.
const WIDEST_GAP: usize = 15;
/// Covers the rounding of positions and reaches.
const MARGIN_PX: f32 = 0.01;
const LANES: usize = 16;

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
        // Lengths here are in blocks.
        let per_px = 1.0 / BLOCK_PX as f32;
        let (per_unit, eye) = (scene.px_per_unit * per_px, scene.eye_px * per_px);
        let last_block = (self.grid * TILE_BLOCKS as u32 - 1).as_vec2();
        let least_radius = (scene.min_radius_px.max(SMALLEST_DISC) + MARGIN_PX) * per_px;
        let widest_rim_px = scene.glow_px.max(scene.outline_px / 2.0);
        let (widest_rim, rim_a_radius) =
            (widest_rim_px * per_px, widest_rim_px * scene.detail_per_px);

        // The block of each centre, and the squared gap that hides the ball. With 0, any does.
        let mut blocks = [[0; LANES]; Run::LEN / LANES];
        let mut needs = blocks;
        let [x, y, radius] = run.map(|values| values.as_chunks::<LANES>().0);
        for (((x, y), radius), (blocks, needs)) in
            x.iter().zip(y).zip(radius).zip(blocks.iter_mut().zip(&mut needs))
        {
            let x = (f32x16::from_slice(simd, x) - scene.eye.x).mul_add(per_unit.x, eye.x);
            let y = (f32x16::from_slice(simd, y) - scene.eye.y).mul_add(per_unit.y, eye.y);
            let radius = f32x16::from_slice(simd, radius)
                .mul_add(scene.px_per_radius * per_px, MARGIN_PX * per_px);
            let radius = radius.max(least_radius);
            // At least `reach_px`, less the half pixel by which a block's pixel centres lie inside it.
            let reach = (radius + widest_rim).min(radius * (1.0 + rim_a_radius));
            // Moving a centre onto the screen only brings it nearer to every pixel.
            let (column, row) = (x.max(0.0).min(last_block.x), y.max(0.0).min(last_block.y));
            let on_screen = (x - column).abs().max((y - row).abs()).simd_lt(reach + 1.0);
            let need = on_screen.select(
                reach.mul_add(reach, 1.0).min(f32::from(u8::MAX)),
                f32x16::splat(simd, 0.0),
            );
            let block = row.floor().mul_add(self.width() as f32, column.floor());
            block.to_int::<i32x16<S>>().store_slice(blocks);
            need.to_int::<i32x16<S>>().store_slice(needs);
        }

        passed.clear();
        // A position that is not a number may give any block. Masking is cheaper than checking.
        let mask = self.gaps.len() - 1;
        let gaps = &self.gaps[..=mask];
        for nth in 0..x.len().min(blocks.len()) {
            let gaps = blocks[nth].map(|block| gaps[block as u32 as usize & mask]);
            let gaps = i32x16::from_fn(simd, |lane| gaps[lane].into());
            let mut passing = gaps.simd_lt(i32x16::from_slice(simd, &needs[nth])).to_bitmask();
            while passing != 0 {
                passed.push(nth * LANES + passing.trailing_zeros() as usize);
                passing &= passing - 1;
            }
        }
        passed.extend(x.len() * LANES..run[0].len());
    }
}
