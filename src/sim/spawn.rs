//! Random numbers and new balls.
//!
//! A world's generator is a seed and a count of the streams that it has handed out. A stream gives
//! each chunk of balls its own Xoshiro generator, so chunks can be filled in any order.

use super::balls::{Ball, Balls};
use super::{Group, Paint, Span, Start};
use crate::Color;
use glam::Vec2;
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

/// New classic balls keep this far from the walls.
const MARGIN: f32 = 60.0;
pub(super) const CLASSIC_VX: Span = Span::new(-7.0, 7.0);
pub(super) const CLASSIC_VY: Span = Span::new(-10.0, -2.0);

/// The finaliser of SplitMix64: every bit of the result depends on every bit of `value`.
pub(super) fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// A value in 0..1 that looks random but follows from `index` and `salt`.
#[inline(always)]
pub(super) fn scatter(index: u32, salt: u32) -> f32 {
    let bits = (index ^ salt).wrapping_mul(0x9e37_79b1);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x85eb_ca6b);
    unit((bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35))
}

/// The value in 0..1 that the upper bits of `bits` spell.
#[inline(always)]
pub(super) fn unit(bits: u32) -> f32 {
    (bits >> 8) as i32 as f32 / (1 << 24) as f32
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Generator {
    pub seed: u64,
    pub streams: u64,
}

impl Generator {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, streams: 0 }
    }

    pub(super) fn stream(&mut self) -> Stream {
        self.streams = self.streams.wrapping_add(1);
        Stream(mix(mix(self.seed).wrapping_add(self.streams)))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Stream(u64);

impl Stream {
    pub fn dice(self, chunk: usize) -> Dice {
        Dice(Xoshiro256PlusPlus::seed_from_u64(mix(self.0.wrapping_add(chunk as u64))))
    }

    pub fn salt(self) -> u32 {
        self.0 as u32
    }
}

pub(super) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn unit(&mut self) -> f32 {
        unit(self.0.next_u32())
    }

    pub fn within(&mut self, span: Span) -> f32 {
        span.at(self.unit())
    }
}

/// The colour at `place`, in 0..=1, of a gradient through one or more evenly spaced stops.
pub(super) fn gradient(stops: &[Color], place: f32) -> Color {
    let along = place.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    let index = along as usize;
    let (from, to) = (stops[index], stops[(index + 1).min(stops.len() - 1)]);
    let channel =
        |from: u8, to: u8| (Span::new(from.into(), to.into()).at(along - index as f32) + 0.5) as u8;
    let [r, g, b, a] = [(from.r, to.r), (from.g, to.g), (from.b, to.b), (from.a, to.a)];
    Color::rgba(channel(r.0, r.1), channel(g.0, g.1), channel(b.0, b.1), channel(a.0, a.1))
}

/// A group, placed in a world.
pub(super) struct Source<'a> {
    group: &'a Group,
    x: Span,
    y: Span,
}

impl<'a> Source<'a> {
    /// `group` in a world of `size`, which has grown by `growth` since the group was written.
    pub fn new(group: &'a Group, size: Vec2, growth: f32) -> Self {
        let place = |given: Option<Span>, usual| given.map_or(usual, |span| span.scaled(growth));
        let margin = Vec2::splat(MARGIN).min(size / 4.0);
        Self {
            group,
            x: place(group.x, Span::new(margin.x, size.x - margin.x)),
            y: place(group.y, Span::new(margin.y, size.y / 2.0)),
        }
    }

    /// A new ball. `turn`, in 0..=1, says how far through the group it comes.
    #[inline]
    pub fn ball(&self, dice: &mut Dice, turn: f32) -> Ball {
        let group = self.group;
        let (across, down, size) = (dice.unit(), dice.unit(), dice.unit());
        let vx = match group.vx {
            Some(span) => dice.within(span),
            None => Some(dice.within(CLASSIC_VX)).filter(|v| v.abs() >= 0.5).unwrap_or(4.0),
        };
        let vy = dice.within(group.vy.unwrap_or(CLASSIC_VY));
        let color = if group.colors.is_empty() {
            let mut channel = || dice.within(Span::new(90.0, 256.0)) as u8;
            Color::rgb(channel(), channel(), channel())
        } else {
            let place = match group.paint {
                Paint::Random => dice.unit(),
                Paint::Across => across,
                Paint::Down => down,
                Paint::Size => size,
                Paint::Order => turn,
            };
            gradient(&group.colors, place)
        };
        Ball {
            position: Vec2::new(self.x.at(across), self.y.at(down)),
            velocity: Vec2::new(vx, vy),
            radius: group.radius.at(size),
            color,
        }
    }
}

impl Balls {
    /// Adds `count` balls from `source`.
    pub(super) fn spawn(&mut self, source: &Source<'_>, count: usize, stream: Stream) {
        let first = self.len();
        self.grow(count);
        self.for_chunks(first, |mut chunk| {
            let done = chunk.first - first;
            let mut dice = stream.dice(done);
            for i in 0..chunk.len() {
                chunk.set(i, source.ball(&mut dice, (done + i) as f32 / count as f32));
            }
        });
    }

    /// The balls of `start`, with what it lacks drawn from `source`.
    pub(super) fn given(start: &Start, source: &Source<'_>, stream: Stream) -> Self {
        let len = start.x.len();
        let mut drawn = Self::default();
        if start.radius.is_none() || start.color.is_none() {
            drawn.spawn(source, len, stream);
        }
        let speeds = |given: &Option<Vec<f32>>| given.clone().unwrap_or_else(|| vec![0.0; len]);
        Self {
            x: start.x.clone(),
            y: start.y.clone(),
            vx: speeds(&start.vx),
            vy: speeds(&start.vy),
            radius: start.radius.clone().unwrap_or(drawn.radius),
            color: start.color.clone().unwrap_or(drawn.color),
            emitter: Vec::new(),
        }
    }

    pub(super) fn push(&mut self, ball: Ball) {
        self.grow(1);
        self.replace(self.len() - 1, ball);
    }

    pub(super) fn replace(&mut self, index: usize, ball: Ball) {
        self.chunk(index..index + 1).set(0, ball);
    }
}
