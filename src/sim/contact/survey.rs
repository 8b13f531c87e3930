//! What a plan needs to know of the balls: their sizes, and how their velocities are spread.

use crate::sim::MAX_LENGTH;
use crate::sim::balls::{Balls, CHUNK};
use crate::sim::bulk::{Bulk, greatest_of, sum_of};
use crate::sim::spawn::mix;
use glam::Vec2;
use rayon::prelude::*;

pub(super) const CLASSES: usize = 4;
/// The first class holds balls up to this many times the common radius, and each further class
/// balls up to this many times larger again.
const CLASS_RATIO: f32 = 5.0;
/// The first class stops here instead, if that leaves out under one ball in so many.
const NARROW_CLASS_RATIO: f32 = 2.0;
const ONE_LARGE_IN: usize = 100;
/// A speck is this many times smaller than the common ball.
const SPECK_RATIO: f32 = 3.0;

/// The usual velocities are judged from this many balls,
const SAMPLE: usize = 512;
/// of which one in this many is left out at each end, as being unusual.
const ONE_UNUSUAL_IN: usize = 200;
/// The range is then widened by this factor, to take in most of an ordinary tail.
const TAIL: f32 = 1.25;

#[derive(Clone, Copy, Default)]
pub(super) struct Survey {
    pub bulk: Bulk,
    inverse_radius_sum: f64,
    greatest_inverse_radius: f32,
    /// The highest ball's distance above the floor.
    pub height: f32,
    pub classes: Classes,
    pub specks: Option<Specks>,
}

/// The balls that are far smaller than the common one.
#[derive(Clone, Copy)]
pub(super) struct Specks {
    pub count: f32,
    /// The harmonic mean.
    pub radius: f32,
}

impl Specks {
    fn of(radii: &[f32], below: f32) -> Self {
        let count = sum_of(radii, |radius| f32::from(radius < below));
        let inverses = sum_of(radii, |radius| if radius < below { radius.recip() } else { 0.0 });
        Self { count, radius: count / inverses }
    }
}

/// The balls by size. Those outside the first class are searched for and solved on one thread.
#[derive(Clone, Copy, Default)]
pub(super) struct Classes {
    /// The balls of each class are larger than this.
    pub above: [f32; CLASSES],
    pub largest: [f32; CLASSES],
}

impl Classes {
    fn of(radii: &[f32], common: f32, largest: f32) -> Self {
        let narrow = NARROW_CLASS_RATIO * common;
        let mut classes = Self { above: [0.0; CLASSES], largest: [0.0; CLASSES] };
        let are_few = |bound: f32| {
            radii.iter().filter(|&&radius| radius > bound).count() * ONE_LARGE_IN < radii.len()
        };
        let is_narrow = largest <= narrow || are_few(narrow);
        classes.above[1] = if is_narrow { narrow } else { CLASS_RATIO * common };
        for class in 2..CLASSES {
            classes.above[class] = classes.above[class - 1] * CLASS_RATIO;
        }
        let mut bound = largest;
        for class in (0..CLASSES).rev() {
            if bound > classes.above[class] {
                classes.largest[class] = bound;
                let limit = classes.above[class];
                let within = |radius: f32| if radius <= limit { radius } else { 0.0 };
                bound = if class > 0 { greatest_of(radii, within) } else { 0.0 };
            }
        }
        classes
    }
}

impl Survey {
    pub fn of(balls: &Balls, floor: f32) -> Self {
        let of_chunk = |(radii, y): (&[f32], &[f32])| Self {
            bulk: Bulk::of_chunk(radii),
            inverse_radius_sum: sum_of(radii, f32::recip).into(),
            greatest_inverse_radius: greatest_of(radii, f32::recip),
            height: greatest_of(y, |y| floor - y),
            ..Self::default()
        };
        let chunks = balls.radius.par_chunks(CHUNK).zip(balls.y.par_chunks(CHUNK));
        let parts: Vec<_> = chunks.map(of_chunk).collect();
        let all = parts.into_iter().fold(Self::default(), |a, b| Self {
            bulk: a.bulk.with(b.bulk),
            inverse_radius_sum: a.inverse_radius_sum + b.inverse_radius_sum,
            greatest_inverse_radius: a.greatest_inverse_radius.max(b.greatest_inverse_radius),
            height: a.height.max(b.height),
            ..a
        });
        let classes = Classes::of(&balls.radius, all.common_radius(), all.bulk.largest);
        let speck_radius = all.common_radius() / SPECK_RATIO;
        let has_specks = all.greatest_inverse_radius > speck_radius.recip();
        let specks = has_specks.then(|| Specks::of(&balls.radius, speck_radius));
        Self { classes, specks, ..all }
    }

    /// The harmonic mean of the radii, which a few huge balls do not move.
    pub fn common_radius(&self) -> f32 {
        (self.bulk.count as f64 / self.inverse_radius_sum) as f32
    }

    /// The largest radius over the smallest.
    pub fn radius_ratio(&self) -> f32 {
        self.bulk.largest * self.greatest_inverse_radius
    }
}

/// A box of velocities.
#[derive(Clone, Copy, Debug)]
pub(super) struct VelocityRange {
    pub low: Vec2,
    pub high: Vec2,
}

impl VelocityRange {
    pub const STILL: Self = Self { low: Vec2::ZERO, high: Vec2::ZERO };

    /// The range that nearly all of `balls` lie in. A poor sample costs time, never a hit.
    pub fn usual_among(balls: &Balls) -> Self {
        let (left, right) = usual_in(&balls.vx);
        let (up, down) = usual_in(&balls.vy);
        let sampled = Self { low: Vec2::new(left, up), high: Vec2::new(right, down) };
        sampled.with_width(sampled.width() * TAIL)
    }

    pub fn middle(self) -> Vec2 {
        self.low.midpoint(self.high)
    }

    pub fn width(self) -> Vec2 {
        self.high - self.low
    }

    pub fn with_width(self, width: Vec2) -> Self {
        Self { low: self.middle() - width / 2.0, high: self.middle() + width / 2.0 }
    }

    #[inline(always)]
    pub fn nearest_to(self, velocity: Vec2) -> Vec2 {
        velocity.max(self.low).min(self.high)
    }
}

/// The least and the greatest usual value of a column of speeds.
fn usual_in(speeds: &[f32]) -> (f32, f32) {
    let mut sample = if speeds.len() <= SAMPLE {
        speeds.to_vec()
    } else {
        // Even steps could fall in with the rows of a lattice.
        let pick = |nth: u64| speeds[(mix(nth) % speeds.len() as u64) as usize];
        (0..SAMPLE as u64).map(pick).collect()
    };
    let (unusual, last) = (sample.len() / ONE_UNUSUAL_IN, sample.len() - 1);
    let mut at_rank = |rank: usize| {
        sample.select_nth_unstable_by(rank, f32::total_cmp).1.clamp(-MAX_LENGTH, MAX_LENGTH)
    };
    (at_rank(unusual), at_rank(last - unusual))
}
