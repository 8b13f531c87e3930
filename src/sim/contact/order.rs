//! The private copy of the balls: sorting them into it, and writing them back.

use super::obstacles::Stroke;
use super::outlook::Outlook;
use super::pairs::TOUCH;
use super::plan::{Plan, pace_of_hit};
use super::rows::{ROW, Rows};
use super::sort::{INDEX_BITS, Sorter};
use super::survey::{CLASSES, Survey};
use super::{Body, Boundary, Setting, Site};
use crate::sim::MAX_LENGTH;
use crate::sim::balls::Balls;
use fearless_simd::dispatch;
use glam::Vec2;
use rayon::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Entries past the last ball, so that a vector can be loaded at any ball.
const PADDING: usize = 16;
const PIECE: usize = 4096;
/// An entry holds a class above this many bits of key.
const KEY_BITS: u32 = u32::BITS;
/// Obstacles are looked for this far past a ball's expected travel, in its radii.
const SPARE_RANGE: f32 = 0.25;

#[derive(Default)]
pub(super) struct Order {
    pub rows: Rows,
    /// The number of other balls that each one touches, if balls form packs.
    pub touches: Vec<u8>,
    pub sites: Vec<Site>,
    /// Where each ball was when the slow springs were tied. Empty unless balls form packs.
    pub ties: Vec<Vec2>,
    pub bodies: Vec<Body>,
    /// How far each body can be from its site and surely meet no wall or obstacle.
    pub clearance: Vec<f32>,
    pub indices: Indices,
    sorter: Sorter,
    /// What rounding took off each position in the last round, in paint order. Empty between ticks.
    remainders: Vec<Vec2>,
    /// Each ball's place in the sorted copy. Atomic only so that threads may fill it in any order.
    places: Vec<AtomicU32>,
}

/// For each place in the sorted copy: a class, a key and the ball's index in paint order.
#[derive(Default)]
pub(super) struct Indices(Vec<u64>);

impl Indices {
    #[inline(always)]
    pub fn at(&self, place: usize) -> u32 {
        index_of(self.0[place]) as u32
    }
}

#[inline(always)]
fn index_of(entry: u64) -> usize {
    (entry & ((1 << INDEX_BITS) - 1)) as usize
}

impl Order {
    /// Sorts `balls` into rows that hold every neighbour that `outlook` asks for.
    pub fn sort(&mut self, balls: &Balls, survey: &Survey, outlook: Outlook, setting: Setting<'_>) {
        let Setting { boundary, vectors, .. } = setting;
        let (rows, entries) = (&mut self.rows, &mut self.indices.0);
        rows.lay_out(survey, outlook.margin().y, boundary);

        let (classes, above) = (rows.classes.clone(), survey.classes.above);
        entries.resize(balls.len(), 0);
        entries.par_chunks_mut(PIECE).enumerate().for_each(|(piece, entries)| {
            let (first, len) = (piece * PIECE, entries.len());
            let [x, y, vx, vy, radius] = balls.numbers().map(|column| &column[first..][..len]);
            dispatch!(vectors.level, _simd => for i in 0..len {
                let (mut class, mut scale) = (0, classes[0].rows_per_length);
                for larger in 1..CLASSES {
                    if radius[i] > above[larger] {
                        (class, scale) = (larger as u64, classes[larger].rows_per_length);
                    }
                }
                let position = boundary.confine(Vec2::new(x[i], y[i]), radius[i]);
                let halfway = outlook.halfway(position, Vec2::new(vx[i], vy[i]));
                let key = u64::from(rows.key_in_rows_of(scale, halfway));
                entries[i] = (class << KEY_BITS | key) << INDEX_BITS | (first + i) as u64;
            });
        });
        let key_at = |y: f32| u64::from(rows.key_at(&classes[0], Vec2::new(0.0, y)));
        let (highest, lowest) = (key_at(boundary.size.y - survey.height), key_at(boundary.size.y));
        self.sorter.sort(entries, highest..lowest + u64::from(ROW));
        let start_of =
            |class| entries.partition_point(|entry| entry >> (KEY_BITS + INDEX_BITS) < class);
        for (index, class) in (0..).zip(&mut rows.classes) {
            class.balls = start_of(index)..start_of(index + 1);
        }
        self.fetch(balls, setting);
        self.touches.clear();
        self.touches.resize(balls.len(), 0);
    }

    /// Fills the rows in sorted order.
    fn fetch(&mut self, balls: &Balls, Setting { boundary, vectors, .. }: Setting<'_>) {
        let Self { rows, indices: Indices(entries), places, bodies, .. } = self;
        let len = entries.len();
        // Four columns side by side cost one cache miss a ball. The bodies are not in use yet.
        bodies.resize(len, Body::default());
        let records: &mut [[f32; 4]] = bytemuck::cast_slice_mut(bodies);
        records.par_chunks_mut(PIECE).enumerate().for_each(|(piece, records)| {
            let [x, y, vx, vy, _] =
                balls.numbers().map(|column| &column[piece * PIECE..][..records.len()]);
            for (i, record) in records.iter_mut().enumerate() {
                *record = [x[i], y[i], vx[i], vy[i]];
            }
        });
        places.resize_with(len, AtomicU32::default);
        rows.key.resize(len + PADDING, 0);
        rows.key[len..].fill(u32::MAX);
        let columns = [&mut rows.x, &mut rows.y, &mut rows.vx, &mut rows.vy, &mut rows.radius];
        let [x, y, vx, vy, radius] = columns.map(|column| {
            column.resize(len + PADDING, 0.0);
            column[..len].par_chunks_mut(PIECE)
        });
        let pieces =
            (entries.par_chunks(PIECE), rows.key.par_chunks_mut(PIECE), x, y, vx, vy, radius);
        pieces.into_par_iter().enumerate().for_each(
            |(piece, (entries, key, x, y, vx, vy, radius))| {
                let indices = || entries.iter().map(|&entry| index_of(entry));
                // These loops only fetch, so that many cache misses are under way at once.
                for (i, index) in indices().enumerate() {
                    [x[i], y[i], vx[i], vy[i]] = records[index];
                }
                radius.iter_mut().zip(indices()).for_each(|(to, index)| *to = balls.radius[index]);
                for (place, index) in ((piece * PIECE) as u32..).zip(indices()) {
                    places[index].store(place, Relaxed);
                }
                for (key, entry) in key.iter_mut().zip(entries) {
                    *key = (entry >> INDEX_BITS) as u32;
                }
                dispatch!(vectors.level, _simd => {
                    confine_all(x, y, radius, boundary);
                    vx.iter_mut().for_each(|speed| *speed = speed.clamp(-MAX_LENGTH, MAX_LENGTH));
                    vy.iter_mut().for_each(|speed| *speed = speed.clamp(-MAX_LENGTH, MAX_LENGTH));
                });
            },
        );
    }

    /// Finds each ball's gap to the walls and obstacles. Returns the fastest pace, in radii a tick,
    /// at which a ball may meet one within `duration`, and then a ball of `common_radius`.
    pub fn find_clearance(
        &mut self,
        duration: f32,
        common_radius: f32,
        setting: Setting<'_>,
    ) -> f32 {
        let pace_of =
            |speed: f32, radius: f32| pace_of_hit(speed, [radius, radius.max(common_radius)]);
        let Setting { boundary, vectors, .. } = setting;
        let Self { rows, clearance, .. } = self;
        clearance.resize(rows.len(), 0.0);
        let of_piece = |(piece, clearance): (usize, &mut [f32])| {
            let len = clearance.len();
            let columns = [&rows.x, &rows.y, &rows.vx, &rows.vy, &rows.radius];
            let [x, y, vx, vy, radius] = columns.map(|column| &column[piece * PIECE..][..len]);
            let mut at_obstacles = 0.0;
            if boundary.has_obstacles() {
                for i in 0..len {
                    let (anchor, velocity) = (Vec2::new(x[i], y[i]), Vec2::new(vx[i], vy[i]));
                    let (speed, radius) = (velocity.length(), radius[i]);
                    let range = velocity.abs().element_sum() * duration + SPARE_RANGE * radius;
                    clearance[i] = boundary.obstacles.gap_to(anchor, radius, range);
                    let pace = pace_of(speed, radius);
                    let stroke =
                        Stroke { anchor, from: Vec2::ZERO, to: velocity * duration, radius };
                    if pace > at_obstacles && boundary.obstacles.first_hit(stroke, None).is_some() {
                        at_obstacles = pace;
                    }
                }
            } else {
                clearance.fill(f32::INFINITY);
            }
            // The bits of positive numbers are in their order, and a whole-number maximum vectorises.
            let mut fastest_bits = at_obstacles.to_bits();
            dispatch!(vectors.level, _simd => for i in 0..len {
                let to_walls = boundary.gap_to_walls(Vec2::new(x[i], y[i]), radius[i]);
                clearance[i] = clearance[i].min(to_walls);
                let speed = Vec2::new(vx[i], vy[i]).length();
                let pace = if speed * duration > to_walls { pace_of(speed, radius[i]) } else { 0.0 };
                fastest_bits = pace.to_bits().max(fastest_bits);
            });
            f32::from_bits(fastest_bits)
        };
        clearance.par_chunks_mut(PIECE).enumerate().map(of_piece).reduce(|| 0.0, f32::max)
    }

    /// Readies each ball for the first substep.
    pub fn make_bodies(&mut self, plan: &Plan, Setting { vectors, .. }: Setting<'_>) {
        let Self { rows, touches, sites, bodies, clearance, indices, remainders, .. } = self;
        sites.resize(rows.len(), Site::default());
        let pieces = (
            sites.par_chunks_mut(PIECE),
            bodies.par_chunks_mut(PIECE),
            clearance.par_chunks_mut(PIECE),
        );
        pieces.into_par_iter().enumerate().for_each(|(piece, (sites, bodies, clearance))| {
            let (first, len) = (piece * PIECE, clearance.len());
            let columns = [&rows.x, &rows.y, &rows.vx, &rows.vy, &rows.radius];
            let [x, y, vx, vy, radius] = columns.map(|column| &column[first..][..len]);
            let (sites, bodies) = (&mut sites[..len], &mut bodies[..len]);
            let (touches, plan) = (&touches[first..][..len], *plan);
            dispatch!(vectors.level, _simd => for i in 0..len {
                let (position, velocity) = (Vec2::new(x[i], y[i]), Vec2::new(vx[i], vy[i]));
                let anchor = position - velocity * (plan.step / 2.0);
                let offset = position - anchor;
                let at_boundary = clearance[i] < 2.0 * TOUCH * radius[i];
                let things_touched = f32::from(touches[i]) + f32::from(at_boundary);
                sites[i] = Site { anchor, radius: radius[i], things_touched };
                bodies[i] = Body { offset, velocity }.with_fall(&plan, touches[i] > 0);
                clearance[i] -= offset.abs().element_sum();
            });
            if !remainders.is_empty() {
                for i in 0..len {
                    let remainder = remainders[indices.at(first + i) as usize];
                    bodies[i].offset += remainder;
                    clearance[i] -= 2.0 * remainder.abs().element_sum();
                }
            }
        });
        remainders.clear();
    }

    /// Sorts `ties`, which are in paint order. Balls that have none yet are tied to their anchors.
    pub fn fetch_ties(&mut self, ties: &mut Vec<Vec2>, plan: &Plan) {
        if !plan.packs {
            return self.ties.clear();
        }
        let untied = self.places.get(ties.len()..).unwrap_or_default();
        let anchor = |place: &AtomicU32| self.sites[place.load(Relaxed) as usize].anchor;
        ties.par_extend(untied.par_iter().with_min_len(PIECE).map(anchor));
        let entries = self.indices.0.par_iter().with_min_len(PIECE);
        entries.map(|&entry| ties[index_of(entry)]).collect_into_vec(&mut self.ties);
    }

    /// Keeps what [`write_back`](Self::write_back) will round off each position, for the
    /// next round to add back. Far from the origin, that can be a short round's whole move.
    pub fn keep_remainders(&mut self) {
        let remainder = |place: &AtomicU32| {
            let place = place.load(Relaxed) as usize;
            let (anchor, offset) = (self.sites[place].anchor, self.bodies[place].offset);
            offset - ((anchor + offset) - anchor)
        };
        let all = self.places.par_iter().with_min_len(PIECE).map(remainder);
        all.collect_into_vec(&mut self.remainders);
    }

    /// Copies the bodies back, without the gravity that they hold for a next substep.
    pub fn write_back(&mut self, balls: &mut Balls, plan: &Plan, setting: Setting<'_>) {
        let Setting { boundary, vectors, .. } = setting;
        // The sums are made in place first, so that each ball below costs one cache miss.
        let pieces = (
            self.bodies.par_chunks_mut(PIECE),
            self.sites.par_chunks(PIECE),
            self.touches.par_chunks(PIECE),
        );
        pieces.into_par_iter().for_each(|(bodies, sites, touches)| {
            let plan = *plan;
            for ((body, site), &touches) in bodies.iter_mut().zip(sites).zip(touches) {
                *body = body.without_fall(&plan, touches > 0);
                body.offset += site.anchor;
            }
        });
        let records: &[[f32; 4]] = bytemuck::cast_slice(&self.bodies);
        let Balls { x, y, vx, vy, radius, .. } = balls;
        let [x, y, vx, vy] = [x, y, vx, vy].map(|column| column.par_chunks_mut(PIECE));
        let pieces = (self.places.par_chunks(PIECE), x, y, vx, vy, radius.par_chunks(PIECE));
        pieces.into_par_iter().for_each(|(places, x, y, vx, vy, radius)| {
            for (i, place) in places.iter().map(|place| place.load(Relaxed) as usize).enumerate() {
                [x[i], y[i], vx[i], vy[i]] = records[place];
            }
            // Adding an offset to a site can round to just past a wall.
            dispatch!(vectors.level, _simd => confine_all(x, y, radius, boundary));
        });
    }
}

#[inline(always)]
fn confine_all(x: &mut [f32], y: &mut [f32], radius: &[f32], boundary: Boundary<'_>) {
    for ((x, y), &radius) in x.iter_mut().zip(y).zip(radius) {
        (*x, *y) = boundary.confine(Vec2::new(*x, *y), radius).into();
    }
}
