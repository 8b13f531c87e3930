//! The private copy of the balls, sorted by size class, then row, then x.
//!
//! A row is as high as the longest reach in its class, so a ball's neighbours lie in short runs of
//! its own row and the two beside it. There is no table of cells, so empty space costs nothing.
//! Balls far larger than most go in classes of their own, and leave the rows of the rest narrow.

use super::plan::{Plan, Survey};
use super::{Body, Boundary, SERIAL_BALLS, Site};
use crate::sim::MAX_LENGTH;
use crate::sim::balls::Balls;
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
/// An entry is a class, a key and then this many bits of a ball's index.
const INDEX_BITS: u32 = 30;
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
        let row = ((point.y - self.top) * class.rows_per_length).clamp(0.0, LAST_ROW);
        row as u32 * ROW + (point.x * self.steps_per_length).clamp(0.0, LAST_STEP) as u32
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
    entries: Vec<u64>,
    /// Each ball's place in the sorted copy. Atomic only so that threads may fill it in any order.
    places: Vec<AtomicU32>,
}

impl Order {
    pub fn sort(&mut self, balls: &Balls, survey: &Survey, plan: &Plan, boundary: Boundary<'_>) {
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
        rows.top = if boundary.ceiling { 0.0 } else { survey.top };
        rows.steps_per_length = LAST_STEP / boundary.size.x;
        for (class, largest) in rows.classes.iter_mut().zip(largest) {
            let height = (2.0 * largest + plan.margin).max((boundary.size.y - rows.top) / LAST_ROW);
            (class.largest, class.rows_per_length) = (largest, 1.0 / height);
        }

        self.entries.resize(len, 0);
        self.entries.par_chunks_mut(PIECE).enumerate().for_each(|(piece, entries)| {
            for (entry, index) in entries.iter_mut().zip(piece * PIECE..) {
                let radius = balls.radius[index];
                let class = class_of(radius);
                let key = rows
                    .key_at(&rows.classes[class], boundary.confine(balls.position(index), radius));
                *entry = ((class as u64) << 32 | u64::from(key)) << INDEX_BITS | index as u64;
            }
        });
        if len > SERIAL_BALLS {
            self.entries.par_sort_unstable();
        } else {
            self.entries.sort_unstable();
        }
        let start_of =
            |class| self.entries.partition_point(|entry| entry >> (32 + INDEX_BITS) < class);
        for (index, class) in (0..).zip(&mut rows.classes) {
            class.balls = start_of(index)..start_of(index + 1);
        }
        self.gather(balls, plan, boundary);
    }

    fn gather(&mut self, balls: &Balls, plan: &Plan, boundary: Boundary<'_>) {
        let Self { rows, sites, bodies, entries, places } = self;
        let len = entries.len();
        places.resize_with(len, AtomicU32::default);
        sites.resize(len, Site::default());
        bodies.resize(len, Body::default());
        rows.key.resize(len + PADDING, 0);
        rows.key[len..].fill(u32::MAX);
        let columns = [&mut rows.x, &mut rows.y, &mut rows.vx, &mut rows.vy, &mut rows.radius];
        let [x, y, vx, vy, radius] = columns.map(|column| {
            column.resize(len + PADDING, 0.0);
            column.par_chunks_mut(PIECE)
        });
        let (key, sites) = (rows.key.par_chunks_mut(PIECE), sites.par_chunks_mut(PIECE));
        let pieces = (
            entries.par_chunks(PIECE),
            key,
            x,
            y,
            vx,
            vy,
            radius,
            sites,
            bodies.par_chunks_mut(PIECE),
        );
        pieces.into_par_iter().enumerate().for_each(
            |(piece, (entries, key, x, y, vx, vy, radius, sites, bodies))| {
                // This loop does nothing but fetch, so that many cache misses are under way at once.
                for (i, entry) in entries.iter().enumerate() {
                    let index = (entry & ((1 << INDEX_BITS) - 1)) as usize;
                    places[index].store((piece * PIECE + i) as u32, Relaxed);
                    (x[i], y[i], radius[i]) = (balls.x[index], balls.y[index], balls.radius[index]);
                    (vx[i], vy[i]) = (balls.vx[index], balls.vy[index]);
                }
                for (i, entry) in entries.iter().enumerate() {
                    key[i] = (entry >> INDEX_BITS) as u32;
                    let position = boundary.confine(Vec2::new(x[i], y[i]), radius[i]);
                    (x[i], y[i]) = position.into();
                    let touches = boundary.touches(position, radius[i]);
                    let [vx, vy] = [vx[i], vy[i]].map(|v| v.clamp(-MAX_LENGTH, MAX_LENGTH));
                    let site = position - Vec2::new(vx, vy) * (0.5 * plan.step);
                    sites[i] = [site.x, site.y, radius[i], touches];
                    bodies[i] = [position.x - site.x, position.y - site.y, vx, vy + plan.fall];
                }
            },
        );
    }

    /// Copies the bodies back. The last substep has left them holding whole positions.
    pub fn write_back(&self, balls: &mut Balls, boundary: Boundary<'_>) {
        let Balls { x, y, vx, vy, radius, .. } = balls;
        let [x, y, vx, vy] = [x, y, vx, vy].map(|column| column.par_chunks_mut(PIECE));
        let pieces = (self.places.par_chunks(PIECE), x, y, vx, vy, radius.par_chunks(PIECE));
        pieces.into_par_iter().for_each(|(places, x, y, vx, vy, radius)| {
            for (i, place) in places.iter().enumerate() {
                let body = self.bodies[place.load(Relaxed) as usize];
                (x[i], y[i]) = boundary.confine(Vec2::new(body[0], body[1]), radius[i]).into();
                (vx[i], vy[i]) = (body[2], body[3]);
            }
        });
    }
}
