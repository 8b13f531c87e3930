//! The private copy of the balls, sorted by size class, then row, then x.
//!
//! A row is as high as the longest reach in its class, so a ball's neighbours lie in short runs of
//! its own row and the two beside it. There is no table of cells, so empty space costs nothing.
//! Balls far larger than most go in classes of their own, and leave the rows of the rest narrow.

use super::pairs::TOUCH;
use super::plan::{Plan, Survey};
use super::sort::{INDEX_BITS, Sorter};
use super::{Body, Boundary, Setting, Site};
use crate::sim::MAX_LENGTH;
use crate::sim::balls::Balls;
use fearless_simd::dispatch;
use glam::Vec2;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A key is a row in its upper half, and x in fine steps in its lower half.
pub(super) const ROW: u32 = 1 << 16;
/// Rows and steps stop short of their 16 bits, which leaves room to add a reach to a key.
const LAST_ROW: f32 = 65_000.0;
const LAST_STEP: f32 = 32_000.0;
/// Entries past the last ball, so that a vector can be loaded at any ball.
const PADDING: usize = 16;
const CLASSES: usize = 4;
/// The smallest class holds balls up to this many times the common radius, and each further class
/// balls up to this many times larger again.
const CLASS_RATIO: f32 = 5.0;
const PIECE: usize = 4096;

/// The balls of one size class.
#[derive(Clone, Default)]
pub(super) struct Class {
    pub balls: Range<usize>,
    pub largest: f32,
    rows_per_length: f32,
}

/// The sorted balls as the pair search reads them.
#[derive(Default)]
pub(super) struct Rows {
    pub classes: [Class; CLASSES],
    pub key: Vec<u32>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub vx: Vec<f32>,
    pub vy: Vec<f32>,
    pub radius: Vec<f32>,
    top: f32,
    steps_per_length: f32,
}

impl Rows {
    pub fn key_at(&self, class: &Class, point: Vec2) -> u32 {
        self.key_in_rows_of(class.rows_per_length, point)
    }

    #[inline(always)]
    fn key_in_rows_of(&self, rows_per_length: f32, point: Vec2) -> u32 {
        // Adding 2²³ leaves the nearest whole number in the low bits. A cast would not vectorise.
        let whole = |value: f32, last: f32| (value.clamp(0.0, last) + 8_388_608.0).to_bits() % ROW;
        let row = whole((point.y - self.top) * rows_per_length, LAST_ROW);
        row * ROW + whole(point.x * self.steps_per_length, LAST_STEP)
    }

    /// The most that the keys of two balls in one row can differ if they are within `distance`.
    pub fn steps_in(&self, distance: f32) -> u32 {
        (distance * self.steps_per_length).min(LAST_STEP) as u32 + 2
    }
}

#[derive(Default)]
pub(super) struct Order {
    pub rows: Rows,
    pub sites: Vec<Site>,
    pub bodies: Vec<Body>,
    /// How far each body can be from its site and surely meet no wall or obstacle.
    pub clearance: Vec<f32>,
    /// Each is a class, a key and an index.
    entries: Vec<u64>,
    sorter: Sorter,
    /// In paint order. Empty between ticks.
    remainders: Vec<Vec2>,
    /// Each ball's place in the sorted copy. Atomic only so that threads may fill it in any order.
    places: Vec<AtomicU32>,
}

impl Order {
    pub fn sort(&mut self, balls: &Balls, survey: &Survey, plan: &Plan, setting: Setting<'_>) {
        let Setting { boundary, vectors, .. } = setting;
        let (rows, len) = (&mut self.rows, balls.len());
        let mut bounds = [CLASS_RATIO * survey.common_radius(); CLASSES - 1];
        (1..bounds.len()).for_each(|class| bounds[class] = bounds[class - 1] * CLASS_RATIO);
        let class_of = |radius: f32| bounds.iter().filter(|&&bound| radius > bound).count();

        let mut largest = [survey.bulk.largest, 0.0, 0.0, 0.0];
        if survey.bulk.largest > bounds[0] {
            largest[0] = 0.0;
            for &radius in &balls.radius {
                if radius > largest[class_of(radius)] {
                    largest[class_of(radius)] = radius;
                }
            }
        }
        rows.top = if boundary.ceiling { 0.0 } else { (boundary.size.y - survey.height).min(0.0) };
        rows.steps_per_length = LAST_STEP / boundary.size.x;
        for (class, largest) in rows.classes.iter_mut().zip(largest) {
            let height = (2.0 * largest + plan.margin).max((boundary.size.y - rows.top) / LAST_ROW);
            (class.largest, class.rows_per_length) = (largest, 1.0 / height);
        }

        let rows_per_length = rows.classes.each_ref().map(|class| class.rows_per_length);
        self.entries.resize(len, 0);
        self.entries.par_chunks_mut(PIECE).enumerate().for_each(|(piece, entries)| {
            let (first, len) = (piece * PIECE, entries.len());
            let [x, y, _, _, radius] = balls.numbers().map(|column| &column[first..][..len]);
            dispatch!(vectors.level, _simd => for i in 0..len {
                let (mut class, mut scale) = (0, rows_per_length[0]);
                for larger in 1..CLASSES {
                    if radius[i] > bounds[larger - 1] {
                        (class, scale) = (larger as u64, rows_per_length[larger]);
                    }
                }
                let position = boundary.confine(Vec2::new(x[i], y[i]), radius[i]);
                let key = rows.key_in_rows_of(scale, position);
                entries[i] = (class << 32 | u64::from(key)) << INDEX_BITS | (first + i) as u64;
            });
        });
        let key_at = |y: f32| u64::from(rows.key_at(&rows.classes[0], Vec2::new(0.0, y)));
        let (highest, lowest) = (key_at(boundary.size.y - survey.height), key_at(boundary.size.y));
        self.sorter.sort(&mut self.entries, highest..lowest + u64::from(ROW));
        let start_of =
            |class| self.entries.partition_point(|entry| entry >> (32 + INDEX_BITS) < class);
        for (index, class) in (0..).zip(&mut rows.classes) {
            class.balls = start_of(index)..start_of(index + 1);
        }
        self.fetch(balls, setting);
        self.make_bodies(plan, setting);
        self.add_remainders();
    }

    /// Fills the rows in sorted order.
    fn fetch(&mut self, balls: &Balls, Setting { boundary, vectors, .. }: Setting<'_>) {
        let Self { rows, entries, places, bodies, .. } = self;
        let len = entries.len();
        // Four columns side by side cost one cache miss a ball. The bodies are not in use yet.
        bodies.resize(len, Body::default());
        bodies.par_chunks_mut(PIECE).enumerate().for_each(|(piece, records)| {
            let [x, y, vx, vy, _] =
                balls.numbers().map(|column| &column[piece * PIECE..][..records.len()]);
            records
                .iter_mut()
                .enumerate()
                .for_each(|(i, record)| *record = [x[i], y[i], vx[i], vy[i]]);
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
                let indices =
                    || entries.iter().map(|entry| (entry & ((1 << INDEX_BITS) - 1)) as usize);
                // These loops only fetch, so that many cache misses are under way at once.
                for (i, index) in indices().enumerate() {
                    [x[i], y[i], vx[i], vy[i]] = bodies[index];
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

    fn make_bodies(&mut self, plan: &Plan, Setting { boundary, vectors, .. }: Setting<'_>) {
        let Self { rows, sites, bodies, clearance, entries, .. } = self;
        sites.resize(entries.len(), Site::default());
        clearance.resize(entries.len(), 0.0);
        let Plan { step, fall, .. } = *plan;
        let pieces = (
            sites.par_chunks_mut(PIECE),
            bodies.par_chunks_mut(PIECE),
            clearance.par_chunks_mut(PIECE),
        );
        pieces.into_par_iter().enumerate().for_each(|(piece, (sites, bodies, clearance))| {
            let len = clearance.len();
            let columns = [&rows.x, &rows.y, &rows.vx, &rows.vy, &rows.radius];
            let [x, y, vx, vy, radius] = columns.map(|column| &column[piece * PIECE..][..len]);
            let (sites, bodies) = (&mut sites[..len], &mut bodies[..len]);
            if boundary.has_obstacles() {
                for i in 0..len {
                    let range =
                        (vx[i].abs() + vy[i].abs()) * (plan.duration() + step) + 0.25 * radius[i];
                    clearance[i] =
                        boundary.gap_to_obstacles(Vec2::new(x[i], y[i]), radius[i], range);
                }
            } else {
                clearance.fill(f32::INFINITY);
            }
            dispatch!(vectors.level, _simd => for i in 0..len {
                let position = Vec2::new(x[i], y[i]);
                let gap = clearance[i].min(boundary.gap_to_walls(position, radius[i]));
                let site = position - Vec2::new(vx[i], vy[i]) * (0.5 * step);
                let offset = position - site;
                sites[i] = [site.x, site.y, radius[i], f32::from(gap < 2.0 * TOUCH * radius[i])];
                bodies[i] = [offset.x, offset.y, vx[i], vy[i] + fall];
                clearance[i] = gap - offset.abs().element_sum();
            });
        });
    }

    /// Copies the bodies back.
    pub fn write_back(
        &mut self,
        balls: &mut Balls,
        Setting { boundary, vectors, .. }: Setting<'_>,
    ) {
        // The sums go in the sites' place first, so that each ball below costs one cache miss.
        (self.sites.par_chunks_mut(PIECE), self.bodies.par_chunks(PIECE)).into_par_iter().for_each(
            |(sites, bodies)| {
                for (site, &[x, y, vx, vy]) in sites.iter_mut().zip(bodies) {
                    *site = [site[0] + x, site[1] + y, vx, vy];
                }
            },
        );
        let Balls { x, y, vx, vy, radius, .. } = balls;
        let [x, y, vx, vy] = [x, y, vx, vy].map(|column| column.par_chunks_mut(PIECE));
        let pieces = (self.places.par_chunks(PIECE), x, y, vx, vy, radius.par_chunks(PIECE));
        pieces.into_par_iter().for_each(|(places, x, y, vx, vy, radius)| {
            for (i, place) in places.iter().map(|place| place.load(Relaxed) as usize).enumerate() {
                [x[i], y[i], vx[i], vy[i]] = self.sites[place];
            }
            // Adding an offset to a site can round to just past a wall.
            dispatch!(vectors.level, _simd => confine_all(x, y, radius, boundary));
        });
    }

    /// Keeps what [`write_back`](Self::write_back) will round off each position, for the
    /// next round to add back. Far from the origin, that can be a short round's whole move.
    pub fn keep_remainders(&mut self) {
        self.remainders.clear();
        self.remainders.extend(self.places.iter().map(|place| {
            let place = place.load(Relaxed) as usize;
            let [site, offset] =
                [self.sites[place], self.bodies[place]].map(|r| Vec2::from_slice(&r));
            offset - ((site + offset) - site)
        }));
    }

    fn add_remainders(&mut self) {
        for (remainder, place) in self.remainders.drain(..).zip(&self.places) {
            let place = place.load(Relaxed) as usize;
            self.bodies[place][0] += remainder.x;
            self.bodies[place][1] += remainder.y;
            self.clearance[place] -= 2.0 * remainder.abs().element_sum();
        }
    }
}

#[inline(always)]
fn confine_all(x: &mut [f32], y: &mut [f32], radius: &[f32], boundary: Boundary<'_>) {
    for ((x, y), &radius) in x.iter_mut().zip(y).zip(radius) {
        (*x, *y) = boundary.confine(Vec2::new(*x, *y), radius).into();
    }
}
