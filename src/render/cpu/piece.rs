//! One thread's share of a round: its balls that pass the sieve, sorted by tile.

use super::sieve::Sieve;
use super::tile::{self, TILE_PX, Tile};
use crate::render::Circles;
use crate::render::source::Run;
use crate::render::style::SceneUniform;
use crate::{Circle, Color};
use fearless_simd::Simd;
use glam::{U16Vec2, Vec2};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// The `Entry::shared` of a ball that lies in one tile.
const IN_ONE_TILE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// In physical pixels.
    body: Circle,
    /// The ball's place in `Piece::shared_painted`.
    shared: u32,
}

struct Candidate {
    index: usize,
    entry: Entry,
    first_tile: U16Vec2,
    last_tile: U16Vec2,
}

#[derive(Default)]
pub(super) struct Piece {
    candidates: Vec<Candidate>,
    /// Tile by tile, each from the front.
    entries: Vec<Entry>,
    /// Where each tile's entries start, and then their count.
    starts: Vec<usize>,
    /// Whether each ball that lies in several tiles was painted in any, so that it counts once.
    shared_painted: Vec<AtomicBool>,
    others_painted: AtomicUsize,
}

impl Candidate {
    #[inline(always)]
    fn for_open_tiles(&self, sieve: &Sieve, mut visit: impl FnMut(usize)) {
        let (first, end) = (self.first_tile.as_usizevec2(), self.last_tile.as_usizevec2() + 1);
        for row in first.y..end.y {
            for column in first.x..end.x {
                let tile = row * sieve.grid.x as usize + column;
                if sieve.is_open(tile) {
                    visit(tile);
                }
            }
        }
    }
}

impl Piece {
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        circles: &Circles,
        balls: Range<usize>,
        scene: &SceneUniform,
        sieve: &Sieve,
    ) {
        self.candidates.clear();
        self.shared_painted.clear();
        *self.others_painted.get_mut() = 0;
        let (mut room, mut passed) = (Run::EMPTY, Vec::with_capacity(Run::LEN));
        for first in balls.clone().step_by(Run::LEN) {
            let run @ [x, y, radius] =
                circles.read_run(first..balls.end.min(first + Run::LEN), &mut room);
            sieve.sift(simd, run, scene, &mut passed);
            for &nth in &passed {
                let circle = Circle::new(x[nth], y[nth], radius[nth], Color::default());
                self.add(first + nth, circle, scene, sieve);
            }
        }
        // Each colour may miss the cache. In a loop of their own, the misses overlap.
        for candidate in &mut self.candidates {
            candidate.entry.body.color = circles.color(candidate.index);
        }
        self.sort(sieve);
    }

    #[inline(always)]
    fn add(&mut self, index: usize, circle: Circle, scene: &SceneUniform, sieve: &Sieve) {
        let Some(body) = scene.project(circle) else { return };
        let reach = scene.reach_px(body.radius);
        if sieve.is_in_closed_disc(body.position, reach) {
            return;
        }
        let Some((first, last)) = tile::footprint(body.position, reach, scene.target_px) else {
            return;
        };
        let tile_of = |pixel: Vec2| (pixel.as_ivec2() >> TILE_PX.ilog2()).as_u16vec2();
        let (first_tile, last_tile) = (tile_of(first), tile_of(last));
        let mut shared = IN_ONE_TILE;
        if first_tile != last_tile {
            shared = self.shared_painted.len() as u32;
            self.shared_painted.push(AtomicBool::new(false));
        }
        self.candidates.push(Candidate {
            index,
            entry: Entry { body, shared },
            first_tile,
            last_tile,
        });
    }

    /// A counting sort. Each tile's list is filled from its end, so later balls come first.
    #[inline(always)]
    fn sort(&mut self, sieve: &Sieve) {
        self.starts.clear();
        self.starts.resize(sieve.grid.element_product() as usize + 1, 0);
        for candidate in &self.candidates {
            candidate.for_open_tiles(sieve, |tile| self.starts[tile] += 1);
        }
        let mut end = 0;
        for count in &mut self.starts {
            end += *count;
            *count = end;
        }
        self.entries.resize(end.max(self.entries.len()), Entry::default());
        for candidate in &self.candidates {
            candidate.for_open_tiles(sieve, |tile| {
                self.starts[tile] -= 1;
                self.entries[self.starts[tile]] = candidate.entry;
            });
        }
    }

    pub fn entry_count(&self) -> usize {
        self.starts.last().copied().unwrap_or(0)
    }

    pub fn touches(&self, tile: usize) -> bool {
        self.starts[tile] < self.starts[tile + 1]
    }

    /// Paints this piece's balls in the tile of number `index`.
    #[inline(always)]
    pub fn paint<S: Simd>(&self, simd: S, index: usize, tile: &mut Tile, scene: &SceneUniform) {
        let mut others_painted = 0;
        for entry in &self.entries[self.starts[index]..self.starts[index + 1]] {
            if tile.is_closed() {
                break;
            }
            if entry.body.color.a > 0 && tile.paint(simd, entry.body, scene) {
                match self.shared_painted.get(entry.shared as usize) {
                    Some(painted) => painted.store(true, Ordering::Relaxed),
                    None => others_painted += 1,
                }
            }
        }
        self.others_painted.fetch_add(others_painted, Ordering::Relaxed);
    }

    /// The balls that inked an open pixel.
    pub fn drawn(&self) -> usize {
        let shared = self.shared_painted.iter().filter(|painted| painted.load(Ordering::Relaxed));
        shared.count() + self.others_painted.load(Ordering::Relaxed)
    }
}
