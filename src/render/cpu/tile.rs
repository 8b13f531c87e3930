//! A square of the picture that one thread paints, in blocks of 4x4 pixels: one vector each.

use crate::Circle;
use crate::render::layer::Patch;
use crate::render::look::{OPAQUE_BELOW, at_least, at_most};
use crate::render::style::SceneUniform;
use crate::render::{Blending, RenderError};
use fearless_simd::{f32x16, prelude::*, u32x16};
use glam::{UVec2, Vec2};

pub(super) const BLOCK_PX: u32 = 4;
/// The blocks along a tile's side. A row of them is the bits of a `u16`.
pub(super) const TILE_BLOCKS: usize = 16;
pub(super) const TILE_PX: u32 = BLOCK_PX * TILE_BLOCKS as u32;

/// The side of the parts in which a sparse tile is shown.
const PART_BLOCKS: u32 = 4;
pub(super) const MOST_PATCHES: usize = (TILE_BLOCKS / PART_BLOCKS as usize).pow(2);
/// Setting up a patch's quad costs as much as this many of its pixels.
const PATCH_COST_PX: u32 = 100;

/// A value for each pixel of a block, row by row.
type Lanes = [f32; 16];
/// Each pixel's place in its block.
const LANE_X: Lanes = [0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3.];
const LANE_Y: Lanes = [0., 0., 0., 0., 1., 1., 1., 1., 2., 2., 2., 2., 3., 3., 3., 3.];
/// For a ball that reaches further, it pays to work out where each row of blocks enters it.
const LEAST_REACH_FOR_CHORDS: f32 = 8.0;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Block {
    /// Premultiplied red, green and blue, out of 255.
    color: [Lanes; 3],
    /// One less the sum of the coverage: the light that still passes.
    clear: Lanes,
}

const BLANK: Block = Block { color: [[0.0; 16]; 3], clear: [1.0; 16] };

pub(super) type Sums = [[Block; TILE_BLOCKS]; TILE_BLOCKS];

pub(super) struct Tile {
    corner: UVec2,
    /// Less than `TILE_PX` at the picture's right and bottom edges.
    size_px: UVec2,
    /// For each row, a bit for each block in which some pixel still passes light.
    pub open: [u16; TILE_BLOCKS],
    /// A bit for each of those rows that is not zero.
    open_rows: u16,
    /// For each row, a bit for each block that was painted.
    inked: [u16; TILE_BLOCKS],
    /// Present from the first ball until the tile is finished.
    sums: Option<Box<Sums>>,
    finished: bool,
}

/// The tiles across and down a picture.
pub(super) fn grid(size_px: UVec2) -> UVec2 {
    size_px.map(|side| side.div_ceil(TILE_PX))
}

/// The first and last pixel, in a picture of this size, whose centres may lie within reach.
#[inline(always)]
pub(super) fn footprint(center: Vec2, reach: f32, size_px: Vec2) -> Option<(Vec2, Vec2)> {
    let (first_x, last_x) = span(center.x, reach, size_px.x);
    let (first_y, last_y) = span(center.y, reach, size_px.y);
    let has_pixels = (first_x <= last_x) & (first_y <= last_y);
    has_pixels.then_some((Vec2::new(first_x, first_y), Vec2::new(last_x, last_y)))
}

#[inline(always)]
fn span(center: f32, reach: f32, len: f32) -> (f32, f32) {
    let (first, last) = ((center - reach - 0.5).ceil(), (center + reach - 0.5).floor());
    (at_least(first, 0.0), at_most(last, len - 1.0))
}

/// The bits of the blocks that hold the pixels `first..=last` of a tile's side.
#[inline(always)]
fn block_bits(first: f32, last: f32) -> u16 {
    let block = |pixel: f32| (pixel as i32 as u32 / BLOCK_PX) % TILE_BLOCKS as u32;
    let bits = (u16::MAX << block(first)) & (u16::MAX >> (TILE_BLOCKS as u32 - 1 - block(last)));
    if first <= last { bits } else { 0 }
}

/// The places of the set bits, lowest first.
#[inline(always)]
fn places(mut bits: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

impl Tile {
    pub fn new(corner: UVec2, picture_px: UVec2) -> Self {
        Self {
            corner,
            size_px: (picture_px - corner).min(UVec2::splat(TILE_PX)),
            open: [0; TILE_BLOCKS],
            open_rows: 0,
            inked: [0; TILE_BLOCKS],
            sums: None,
            finished: false,
        }
    }

    pub fn reopen(&mut self) {
        let [columns, rows] =
            self.size_px.to_array().map(|side| block_bits(0.0, side as f32 - 1.0));
        (self.open, self.open_rows) = ([0; TILE_BLOCKS], rows);
        places(rows).for_each(|row| self.open[row] = columns);
        (self.inked, self.finished) = ([0; TILE_BLOCKS], false);
    }

    #[inline(always)]
    pub fn is_closed(&self) -> bool {
        self.open_rows == 0
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Gives the tile sums to paint on: blank ones from `spare`, or else new ones.
    pub fn make_room(&mut self, spare: impl FnOnce() -> Option<Box<Sums>>) {
        let new = || Box::new([[BLANK; TILE_BLOCKS]; TILE_BLOCKS]);
        self.sums.get_or_insert_with(|| spare().unwrap_or_else(new));
    }

    /// Adds a ball behind those that the tile holds. Returns whether it reached an open pixel.
    #[inline(always)]
    pub fn paint<S: Simd>(&mut self, simd: S, body: Circle, scene: &SceneUniform) -> bool {
        let Some(sums) = &mut self.sums else { return false };
        let (center, size_px) = (body.position - self.corner.as_vec2(), self.size_px.as_vec2());
        let reach = scene.reach_px(body.radius);
        let Some((first, last)) = footprint(center, reach, size_px) else { return false };
        let (columns, rows) = (block_bits(first.x, last.x), block_bits(first.y, last.y));
        if places(rows & self.open_rows).all(|row| self.open[row] & columns == 0) {
            return false;
        }

        let profile = scene.profile(body.radius, f32::from(body.color.a) * (1.0 / 255.0));
        let own_color = [body.color.r, body.color.g, body.color.b].map(f32::from);
        let hides = scene.blending == Blending::Over as u32;
        let lane_x = f32x16::from_slice(simd, &LANE_X) + (0.5 - center.x);
        let lane_y = f32x16::from_slice(simd, &LANE_Y) + (0.5 - center.y);
        let mut inked = false;
        for row in places(rows & self.open_rows) {
            let top = (row as u32 * BLOCK_PX) as f32;
            let mut open = self.open[row];
            let mut blocks = open & columns;
            if blocks != 0 && reach > LEAST_REACH_FOR_CHORDS {
                let half_block = BLOCK_PX as f32 / 2.0;
                let rise = at_least((top + half_block - center.y).abs() - (half_block - 0.5), 0.0);
                let half_chord = at_least((reach - rise) * (reach + rise), 0.0).sqrt();
                let (first, last) = span(center.x, half_chord, size_px.x);
                blocks &= block_bits(first, last);
            }
            self.inked[row] |= blocks;
            let down = lane_y + top;
            for column in places(blocks) {
                let block = &mut sums[row][column];
                let across = lane_x + (column as u32 * BLOCK_PX) as f32;
                let squares = across.mul_add(across, down * down);
                let clear = f32x16::from_slice(simd, &block.clear);
                let (mut own, mut outline) = profile.ink(squares.sqrt());
                if hides {
                    let reached = squares.simd_lt(reach * reach) & clear.simd_ge(OPAQUE_BELOW);
                    inked |= reached.any_true();
                    (own, outline) = (own * clear, outline * clear);
                }
                for (channel, sums) in block.color.iter_mut().enumerate() {
                    let before = f32x16::from_slice(simd, sums);
                    let outlined = outline.mul_add(255.0 * scene.outline_color[channel], before);
                    own.mul_add(own_color[channel], outlined).store_slice(sums);
                }
                let clear = clear - own - outline;
                clear.store_slice(&mut block.clear);
                let closes = hides && clear.simd_lt(OPAQUE_BELOW).all_true();
                open &= !(u16::from(closes) << column);
            }
            self.open[row] = open;
            self.open_rows &= !(u16::from(open == 0) << row);
        }
        inked || !hides
    }

    /// The distance from `point` to this tile's nearest open pixel, if that is less than `known`.
    pub fn narrow_distance(&self, point: Vec2, mut known: f32) -> f32 {
        let distance_to = |corner: Vec2, side: u32| {
            point.distance(point.clamp(corner + 0.5, corner + side as f32 - 0.5))
        };
        if distance_to(self.corner.as_vec2(), TILE_PX) >= known {
            return known;
        }
        for row in places(self.open_rows) {
            for column in places(self.open[row]) {
                let corner =
                    (self.corner + UVec2::new(column as u32, row as u32) * BLOCK_PX).as_vec2();
                if distance_to(corner, BLOCK_PX) >= known {
                    continue;
                }
                let block = self.sums.as_ref().map_or(&BLANK, |sums| &sums[row][column]);
                for lane in (0..block.clear.len()).filter(|&lane| block.clear[lane] >= OPAQUE_BELOW)
                {
                    known = known
                        .min(point.distance(corner + Vec2::new(LANE_X[lane], LANE_Y[lane]) + 0.5));
                }
            }
        }
        known
    }

    /// The blocks around what was painted in a square of them: the first, and the one past the last.
    fn inked_blocks(&self, corner: UVec2, side: u32) -> Option<(UVec2, UVec2)> {
        let within = (u16::MAX >> (u16::BITS - side)) << corner.x;
        let (mut columns, mut rows) = (0, 0);
        for row in corner.y..corner.y + side {
            let inked = self.inked[row as usize] & within;
            columns |= inked;
            rows |= u16::from(inked != 0) << row;
        }
        let first = [columns, rows].map(u16::trailing_zeros).into();
        let end = [columns, rows].map(|bits| u16::BITS - bits.leading_zeros()).into();
        (rows != 0).then_some((first, end))
    }

    fn patch_of(&self, (first, end): (UVec2, UVec2)) -> Patch {
        let end_px = (end * BLOCK_PX).min(self.size_px);
        Patch { first: self.corner + first * BLOCK_PX, end: self.corner + end_px }
    }

    /// The part of the picture that this tile has painted.
    pub fn patch(&self) -> Option<Patch> {
        Some(self.patch_of(self.inked_blocks(UVec2::ZERO, TILE_BLOCKS as u32)?))
    }

    /// Adds patches that cover what was painted: several small ones, if that is cheaper to show.
    pub fn list_patches(&self, patches: &mut Vec<Patch>) {
        let Some(whole) = self.patch() else { return };
        let starts = || (0..TILE_BLOCKS as u32).step_by(PART_BLOCKS as usize);
        let corners = starts().flat_map(|y| starts().map(move |x| UVec2::new(x, y)));
        let parts = corners.filter_map(|corner| self.inked_blocks(corner, PART_BLOCKS));
        let before = patches.len();
        patches.extend(parts.map(|blocks| self.patch_of(blocks)));
        let cost = |patch: &Patch| PATCH_COST_PX + (patch.end - patch.first).element_product();
        if patches[before..].iter().map(cost).sum::<u32>() > cost(&whole) {
            patches.truncate(before);
            patches.push(whole);
        }
    }

    /// Hands `stage` the patch's pixels in rows of `TILE_PX`, and gives the sums back blank.
    #[inline(always)]
    pub fn finish<S: Simd>(
        &mut self,
        simd: S,
        blending: Blending,
        stage: impl FnOnce(&[u8]) -> Result<(), RenderError>,
    ) -> Result<Option<Box<Sums>>, RenderError> {
        const SIDE: usize = BLOCK_PX as usize;
        self.finished = true;
        let mut blank = self.sums.take();
        let Some((sums, (first, end))) =
            blank.as_mut().zip(self.inked_blocks(UVec2::ZERO, TILE_BLOCKS as u32))
        else {
            return Ok(blank);
        };
        let (first, end) = (first.as_usizevec2(), end.as_usizevec2());
        let mut pixels = [[[0u32; SIDE]; TILE_BLOCKS]; TILE_PX as usize];
        for (blocks, rows) in sums[first.y..end.y].iter_mut().zip(pixels.as_chunks_mut::<SIDE>().0)
        {
            for (column, block) in blocks[first.x..end.x].iter_mut().enumerate() {
                let colors = block.resolve(simd, blending);
                for (row, colors) in rows.iter_mut().zip(colors.as_chunks().0) {
                    row[column] = *colors;
                }
                *block = BLANK;
            }
        }
        stage(bytemuck::cast_slice(&pixels[..(end.y - first.y) * SIDE]))?;
        Ok(blank)
    }
}

impl Block {
    /// `resolve` in layer.wgsl, packed as 8-bit RGBA.
    #[inline(always)]
    fn resolve<S: Simd>(&self, simd: S, blending: Blending) -> [u32; 16] {
        let coverage = 1.0 - f32x16::from_slice(simd, &self.clear);
        let (scale, alpha) = match blending {
            Blending::Over => (f32x16::splat(simd, 1.0), coverage),
            Blending::Coverage => (1.0 / coverage.max(1.0), coverage),
            Blending::Light => (f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0)),
        };
        let mut packed = to_byte(alpha * 255.0) << 24;
        for (channel, sums) in (0..).zip(&self.color) {
            packed |= to_byte(f32x16::from_slice(simd, sums) * scale) << (8 * channel);
        }
        packed.into()
    }
}

#[inline(always)]
fn to_byte<S: Simd>(values: f32x16<S>) -> u32x16<S> {
    let rounded: fearless_simd::i32x16<S> = (values.min(255.0) + 0.5).to_int();
    rounded.bitcast()
}
