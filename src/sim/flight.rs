//! The tick of balls that pass through each other: gravity, move, then put back and bounce.
//!
//! One pass over the columns with no branch in it, which the compiler turns into the vector
//! instructions of each level. Whole numbers stay exact, as every step is a sum, a product that
//! fits, or a division that is then cut.

use super::VectorLevel;
use super::balls::{Balls, Chunk};
use super::spawn::unit;
use crate::Report;
use fearless_simd::dispatch;
use glam::Vec2;

/// A throw acts as if gravity were at least this, so that weightless balls move too.
const LEAST_THROW_GRAVITY: f32 = 0.1;
/// The automatic throw takes a ball whose bounce would reach less than this share of the height,
const SPENT_HEIGHT: f32 = 0.3;
/// and sends it up to at most this share.
const CROWD_HEIGHT: f32 = 0.75;
/// About this many balls fly higher, up to the ceiling. However large the crowd, it then has a
/// spray above it in which single balls can be followed.
const SPRAY_BALLS: f32 = 700.0;

/// What the walls do to a ball.
#[derive(Clone, Copy)]
pub(super) enum Bounce {
    /// The classic rules.
    Hop,
    /// The classic rules, but the floor throws a spent ball up again. Balls are spent at different
    /// times, so the crowd is a steady fountain.
    HopOrThrow { salt: u32, crowd: usize },
    /// Every wall gives back this share of the speed.
    Restitution(f32),
}

#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub size: Vec2,
    pub ceiling: bool,
    pub gravity: f32,
    pub bounce: Bounce,
}

/// The upward speed that lifts a ball by `height`.
#[inline(always)]
pub(super) fn throw_speed(gravity: f32, height: f32) -> f32 {
    (2.0 * gravity.max(LEAST_THROW_GRAVITY) * height.max(0.0)).sqrt()
}

impl Flight {
    /// `report` sees each chunk's new positions while they are in the cache.
    pub fn tick(self, balls: &mut Balls, vectors: VectorLevel, report: Option<Report>) {
        balls.for_chunks(0, |mut chunk| {
            dispatch!(vectors.level, _simd => self.fly(&mut chunk));
            if let Some(report) = report {
                report(chunk.first, chunk.x, chunk.y);
            }
        });
    }

    #[inline(always)]
    fn fly(self, chunk: &mut Chunk<'_>) {
        let Self { gravity, size, .. } = self;
        let hop = move |vy: f32| {
            let bounced = (vy * -9.0 / 10.0).trunc();
            if bounced == 0.0 { -(gravity + 3.0) } else { bounced }
        };
        match self.bounce {
            Bounce::Hop => self.fly_with(chunk, 1.0, |_, vy| hop(vy)),
            Bounce::HopOrThrow { salt, crowd } => {
                let [spent, usual, full] = [SPENT_HEIGHT, CROWD_HEIGHT, 1.0]
                    .map(|share| throw_speed(gravity, share * size.y));
                let spray_slope = (full - usual) * (crowd as f32 / SPRAY_BALLS).max(2.0);
                self.fly_with(chunk, 1.0, |index, vy| {
                    // Steps of the golden ratio are even enough, at a third of the cost of a hash.
                    let rank = unit(index.wrapping_mul(0x9e37_79b9).wrapping_add(salt));
                    let (crowd, spray) =
                        (usual - (usual - spent) * rank, full - spray_slope * rank);
                    let thrown = if crowd > spray { crowd } else { spray };
                    let hopped = hop(vy);
                    if hopped > -spent { -thrown } else { hopped }
                });
            }
            // A bounce that the next tick's gravity would undo is no bounce: the ball rests.
            Bounce::Restitution(share) => self.fly_with(chunk, share, |_, vy| {
                if (vy * share).abs() <= gravity && share < 1.0 { 0.0 } else { -vy * share }
            }),
        }
    }

    /// `floor` gives a ball's new downward speed from its index and its old one.
    #[inline(always)]
    fn fly_with(self, chunk: &mut Chunk<'_>, restitution: f32, floor: impl Fn(u32, f32) -> f32) {
        let Self { size, gravity, ceiling, .. } = self;
        let len = chunk.len();
        let radii = &chunk.radius[..len];
        let top = if ceiling { 0.0 } else { f32::NEG_INFINITY };

        for ((x, vx), &radius) in chunk.x.iter_mut().zip(chunk.vx.iter_mut()).zip(radii) {
            let (moved, right) = (*x + *vx, size.x - radius);
            let (past_left, past_right) = (moved < radius, moved > right);
            let inside = if past_right { right } else { moved };
            let inside = if past_left { radius } else { inside };
            let speed = if past_left | past_right { -*vx * restitution } else { *vx };
            (*x, *vx) = if radius > right { (size.x / 2.0, 0.0) } else { (inside, speed) };
        }
        let (y, vy) = (&mut chunk.y[..len], &mut chunk.vy[..len]);
        for i in 0..len {
            let falling = vy[i] + gravity;
            let (moved, high, low) = (y[i] + falling, top + radii[i], size.y - radii[i]);
            let landed = floor((chunk.first as u32).wrapping_add(i as u32), falling);
            let state = if moved > low { (low, landed) } else { (moved, falling) };
            let state = if moved < high { (high, -falling * restitution) } else { state };
            (y[i], vy[i]) = if high > low { (size.y / 2.0, 0.0) } else { state };
        }
    }
}
