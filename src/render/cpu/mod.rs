//! Dropping hidden balls and painting the rest on the CPU's threads, for software drivers and for
//! devices with no compute shaders.
//!
//! Balls are taken front to back, in rounds of growing length. In each round:
//!
//! 1. The [`Sieve`] drops the balls that cannot reach an open pixel, at one lookup each.
//! 2. Each [`Piece`] of the round sorts its other balls by the tiles that they touch.
//! 3. Each [`Tile`] lays its balls under what it holds, sixteen pixels at a time.
//!
//! Only the painted part of each tile goes to the GPU, which lays it over the host's picture.
//!
//! Turned down: sieving alone, and leaving what is left to the GPU's painters. On lavapipe they take
//! 34 ms for what is left of 100,000 balls, several times as long as this.

mod piece;
mod sieve;
mod tile;

use super::crowd::Crowd;
use super::layer::{Compositor, Layer, LayerPrograms, Patch};
use super::pipeline::CachedBuffer;
use super::staging::{CHUNK_BYTES, Chunk, Staging, lock};
use super::style::SceneUniform;
use super::{Blending, Circles, DrawStats, RenderError};
use fearless_simd::{Level, dispatch};
use glam::UVec2;
use piece::Piece;
use rayon::prelude::*;
use sieve::Sieve;
use std::ops::Range;
use std::sync::{LazyLock, Mutex};
use tile::{Sums, TILE_PX, Tile};
use wgpu::{BufferUsages, TextureUsages};

/// A tile's row of pixels, which happens to be the alignment that copies demand.
const ROW_BYTES: usize = 4 * TILE_PX as usize;
const TILE_BYTES: usize = ROW_BYTES * TILE_PX as usize;
const TILES_A_CHUNK: usize = CHUNK_BYTES / TILE_BYTES;

/// The first round lays bodies this deep, which closes most tiles while they are in the cache.
const FIRST_ROUND_DEPTH: f32 = 10.0;
const GROWTH: usize = 3;
/// A round is cut to about this many entries in the tiles' lists,
const USUAL_ENTRIES: usize = 1 << 20;
/// and to this many should none of its balls be hidden after all.
const MOST_ENTRIES: usize = 1 << 23;
/// Less work than this is not worth another thread: in balls to sort, and in pixels to paint.
const SHORTEST_PIECE: usize = 1024;
const FEW_FRAGMENTS: f32 = 1e5;
const PIECES_A_THREAD: usize = 4;

/// Painting has threads of its own. On rayon's global pool, a frame would queue behind a slow tick.
static POOL: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
    rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().ok()
});

/// The picture's tiles, and where they go on the GPU.
struct Picture {
    tiles: Vec<Tile>,
    sieve: Sieve,
    layer: Layer,
    patches_on_gpu: CachedBuffer,
}

#[derive(Default)]
pub(super) struct CpuPainter {
    picture: Option<Picture>,
    pieces: Vec<Piece>,
    /// Blank sums. The last one in is the likeliest to be in the cache.
    spare_sums: Mutex<Vec<Box<Sums>>>,
    staging: Staging,
    /// Each tile has a fixed place in one of these.
    chunks: Vec<Chunk>,
    patches: Vec<Patch>,
    /// Whether the frame is painted on the calling thread alone.
    is_small: bool,
    drawn: usize,
    rounds: usize,
}

impl Picture {
    fn new(device: &wgpu::Device, compositor: &Compositor, size_px: UVec2) -> Self {
        let grid = tile::grid(size_px);
        let corners =
            (0..grid.y).flat_map(|y| (0..grid.x).map(move |x| UVec2::new(x, y) * TILE_PX));
        let tiles: Vec<_> = corners.map(|corner| Tile::new(corner, size_px)).collect();
        let (format, patch_bytes) = (
            wgpu::TextureFormat::Rgba8Unorm,
            tiles.len() * tile::MOST_PATCHES * size_of::<Patch>(),
        );
        Self {
            tiles,
            sieve: Sieve::new(grid),
            layer: compositor.new_layer(device, size_px, format, TextureUsages::COPY_DST),
            patches_on_gpu: CachedBuffer::new(device, "patches", patch_bytes, BufferUsages::VERTEX),
        }
    }
}

impl CpuPainter {
    /// Paints the circles into staging memory.
    pub fn paint(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        compositor: &Compositor,
        circles: &Circles,
        scene: &SceneUniform,
        crowd: &Crowd,
    ) -> Result<(), RenderError> {
        let size_px = scene.size_px();
        let mut picture = (self.picture.take().filter(|picture| picture.layer.size_px == size_px))
            .unwrap_or_else(|| Picture::new(device, compositor, size_px));
        let chunk_count = picture.tiles.len().div_ceil(TILES_A_CHUNK);
        self.chunks.resize_with(chunk_count, || self.staging.take(device));
        self.staging.trim(chunk_count);
        lock(&self.spare_sums).truncate(picture.tiles.len());

        self.is_small = circles.len() <= SHORTEST_PIECE && crowd.fragments < FEW_FRAGMENTS;
        let pool = if self.is_small { None } else { POOL.as_ref() };
        let mut paint = || self.paint_rounds(&mut picture, circles, scene, crowd);
        match pool {
            Some(pool) => pool.install(paint)?,
            None => paint()?,
        }
        self.patches.clear();
        picture.tiles.iter().for_each(|tile| tile.list_patches(&mut self.patches));
        picture.patches_on_gpu.set(queue, &self.patches);
        self.picture = Some(picture);
        Ok(())
    }

    fn paint_rounds(
        &mut self,
        picture: &mut Picture,
        circles: &Circles,
        scene: &SceneUniform,
        crowd: &Crowd,
    ) -> Result<(), RenderError> {
        let hides = scene.blending() == Blending::Over;
        let tiles_a_ball = (1.0 + crowd.quad_side() / TILE_PX as f32).powi(2);
        let balls_for = |entries: usize| (entries as f32 / tiles_a_ball) as usize;
        let mut length = balls_for(USUAL_ENTRIES);
        if hides && crowd.body_depth > 0.0 {
            length = length.min(crowd.front_balls(circles.len(), FIRST_ROUND_DEPTH));
        }

        picture.tiles.iter_mut().for_each(Tile::reopen);
        picture.sieve.reopen(crowd.widest_px / 2.0);
        (self.drawn, self.rounds) = (0, 0);
        let mut end = circles.len();
        while end > 0 {
            let round = end.saturating_sub(length.max(1))..end;
            let pieces = self.sort_round(picture, circles, scene, round.clone());
            self.paint_tiles(picture, pieces, scene, round.start == 0)?;
            let pieces = &self.pieces[..pieces];
            self.drawn += pieces.iter().map(Piece::drawn).sum::<usize>();
            self.rounds += 1;
            if picture.tiles.iter().all(Tile::is_finished) {
                break;
            }
            picture.sieve.follow(&picture.tiles);
            if hides && crowd.is_on_one_spot() {
                picture.sieve.find_closed_disc(&picture.tiles, crowd.middle_px);
            }

            let entries: usize = pieces.iter().map(Piece::entry_count).sum();
            let room = USUAL_ENTRIES as f32 / entries.max(1) as f32;
            length = ((round.len() as f32 * room.min(GROWTH as f32)) as usize)
                .min(balls_for(MOST_ENTRIES));
            end = round.start;
        }
        Ok(())
    }

    /// Sieves a round and sorts it by tile. Returns how many pieces hold it, the front one last.
    fn sort_round(
        &mut self,
        picture: &Picture,
        circles: &Circles,
        scene: &SceneUniform,
        round: Range<usize>,
    ) -> usize {
        let most_pieces = PIECES_A_THREAD * rayon::current_num_threads();
        let piece_len = round.len().div_ceil(most_pieces).max(SHORTEST_PIECE);
        let count = round.len().div_ceil(piece_len);
        self.pieces.resize_with(count.max(self.pieces.len()), Piece::default);
        self.pieces[..count].par_iter_mut().enumerate().for_each(|(nth, piece)| {
            let first = round.start + nth * piece_len;
            let balls = first..round.end.min(first + piece_len);
            dispatch!(Level::new(), simd => piece.fill(simd, circles, balls, scene, &picture.sieve));
        });
        count
    }

    /// Paints the pieces, and stages each tile that is then closed, or all in the last round.
    fn paint_tiles(
        &self,
        picture: &mut Picture,
        pieces: usize,
        scene: &SceneUniform,
        is_last: bool,
    ) -> Result<(), RenderError> {
        let (pieces, level) = (&self.pieces[..pieces], Level::new());
        let paint_tile = |(index, tile): (usize, &mut Tile)| {
            if tile.is_finished() {
                return Ok(());
            }
            for piece in pieces.iter().rev().filter(|piece| piece.touches(index)) {
                tile.make_room(|| lock(&self.spare_sums).pop());
                dispatch!(level, simd => piece.paint(simd, index, tile, scene));
            }
            if !is_last && !tile.is_closed() {
                return Ok(());
            }
            let (chunk, slot) = (&self.chunks[index / TILES_A_CHUNK], index % TILES_A_CHUNK);
            let stage = |rows: &[u8]| chunk.write(slot * TILE_BYTES, rows);
            let blank = dispatch!(level, simd => tile.finish(simd, scene.blending(), stage))?;
            blank.into_iter().for_each(|sums| lock(&self.spare_sums).push(sums));
            Ok(())
        };
        if self.is_small {
            return picture.tiles.iter_mut().enumerate().try_for_each(paint_tile);
        }
        // A few tiles may hold all the work, so threads take them in short runs.
        picture.tiles.par_iter_mut().enumerate().with_max_len(4).try_for_each(paint_tile)
    }

    /// Records the copies of what was painted.
    pub fn send(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let Some(picture) = &self.picture else { return };
        for (chunk, tiles) in self.chunks.drain(..).zip(picture.tiles.chunks(TILES_A_CHUNK)) {
            let mut is_used = false;
            for (slot, tile) in tiles.iter().enumerate() {
                let Some(Patch { first, end }) = tile.patch() else { continue };
                let layout = wgpu::TexelCopyBufferLayout {
                    offset: (slot * TILE_BYTES) as u64,
                    bytes_per_row: Some(ROW_BYTES as u32),
                    rows_per_image: None,
                };
                let origin = wgpu::Origin3d { x: first.x, y: first.y, z: 0 };
                let [width, height] = (end - first).to_array();
                encoder.copy_buffer_to_texture(
                    wgpu::TexelCopyBufferInfo { buffer: &chunk.buffer, layout },
                    wgpu::TexelCopyTextureInfo {
                        origin,
                        ..picture.layer.view.texture().as_image_copy()
                    },
                    wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                );
                is_used = true;
            }
            if is_used { chunk.release(encoder) } else { chunk.put_back() }
        }
    }

    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>, programs: &LayerPrograms) {
        let Some(picture) = &self.picture else { return };
        pass.set_pipeline(&programs.show_patches);
        pass.set_bind_group(0, &picture.layer.group, &[]);
        pass.set_vertex_buffer(0, picture.patches_on_gpu.buffer.slice(..));
        pass.draw(0..4, 0..self.patches.len() as u32);
    }

    pub fn describe(&self, stats: &mut DrawStats) {
        (stats.drawn, stats.cull_rounds, stats.on_cpu) = (self.drawn, self.rounds, true);
    }
}
