//! A radius for data that has none: a little under half the usual distance to the nearest ball.
//!
//! The median over some probes suits clusters and lattices alike, which the mean density does not.

use super::{
    field::Field,
    index::{Pick, Selection},
};
use glam::DVec3;
use rayon::prelude::*;

/// Bounds the time of the search, which compares each probe with every ball.
const COMPARISONS: usize = 16 << 20;

/// `None` if all balls are on one spot.
pub(super) fn fitting_radius(frame: &Selection, in_3d: bool) -> Option<f64> {
    let point = |&pick: &Pick| {
        let [x, y, z] = Field::COORDINATES.map(|field| frame.number(pick, field).unwrap_or(0.0));
        DVec3::new(x, y, if in_3d { z } else { 0.0 })
    };
    let count = frame.picks.len();
    let probes = (COMPARISONS / count.max(1)).clamp(15, 1000).min(count);
    // Steps of the golden ratio, because even steps could all land on one edge of a lattice.
    let place = |probe: usize| match probes == count {
        true => probe,
        false => ((probe as f64 * 0.618_033_988_749_895).fract() * count as f64) as usize,
    };
    let probes: Vec<DVec3> = (0..probes).map(|probe| point(&frame.picks[place(probe)])).collect();
    let none_yet = || vec![f64::INFINITY; probes.len()];
    let search = |mut squares: Vec<f64>, picks: &[Pick]| {
        let points: Vec<DVec3> = picks.iter().map(point).collect();
        for (probe, least) in probes.iter().zip(&mut squares) {
            for point in &points {
                // Nearly every ball fails this cheaper test.
                if (point.x - probe.x).powi(2) < *least && point != probe {
                    *least = least.min(point.distance_squared(*probe));
                }
            }
        }
        squares
    };
    let mut squares = frame
        .picks
        .par_chunks(1024)
        .fold(none_yet, search)
        .reduce(none_yet, |a, b| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect());
    squares.sort_by(f64::total_cmp);
    let median = squares.get(squares.len() / 2)?.sqrt();
    median.is_normal().then_some(0.45 * median)
}
