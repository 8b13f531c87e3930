//! How much there is of a set of balls, from their radii alone.

use super::balls::CHUNK;
use glam::Vec2;
use rayon::prelude::*;

/// The amount of a set of balls.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bulk {
    pub count: usize,
    radius_squared_sum: f64,
    pub largest: f32,
}

impl Bulk {
    pub fn of(radii: &[f32]) -> Self {
        let parts: Vec<_> = radii.par_chunks(CHUNK).map(Self::of_chunk).collect();
        parts.into_iter().fold(Self::default(), Self::with)
    }

    pub fn of_chunk(radii: &[f32]) -> Self {
        Self {
            count: radii.len(),
            radius_squared_sum: sum_of(radii, |radius| radius * radius).into(),
            largest: greatest_of(radii, |radius| radius),
        }
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            radius_squared_sum: self.radius_squared_sum + other.radius_squared_sum,
            largest: self.largest.max(other.largest),
        }
    }

    pub fn area(self) -> f32 {
        (std::f64::consts::PI * self.radius_squared_sum) as f32
    }

    /// The radius of a ball of average area.
    pub fn typical_radius(self) -> f32 {
        (self.radius_squared_sum / self.count.max(1) as f64).sqrt() as f32
    }

    /// The number of layers in a pile of these balls that is `width` wide.
    pub fn layers(self, width: f32) -> f32 {
        (self.count as f32 * 2.0 * self.typical_radius() / width).max(1.0)
    }

    /// By how much a world of `size` must grow to hold the balls at `fill`.
    pub fn growth_needed(self, size: Vec2, fill: f32) -> f32 {
        let by_area = (self.area() / (fill * size.x * size.y)).sqrt();
        by_area.max(2.0 * self.largest / size.min_element())
    }
}

pub(super) fn sum_of(column: &[f32], value: impl Fn(f32) -> f32) -> f32 {
    fold(column, value, |sum, next| sum + next)
}

/// The greatest `value` of a column, or 0 if that is more.
pub(super) fn greatest_of(column: &[f32], value: impl Fn(f32) -> f32) -> f32 {
    fold(column, value, |greatest, next| if greatest > next { greatest } else { next })
}

/// Folds from 0, in eight lanes so that it vectorises.
fn fold(column: &[f32], value: impl Fn(f32) -> f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let mut lanes = [0.0; 8];
    let mut take = |entries: &[f32]| {
        for (lane, &entry) in lanes.iter_mut().zip(entries) {
            *lane = join(*lane, value(entry));
        }
    };
    let (blocks, rest) = column.as_chunks::<8>();
    blocks.iter().for_each(|block| take(block));
    take(rest);
    lanes.into_iter().fold(0.0, &join)
}
