//! The limits, and the one place where values are held against them. Scene files, options, saves
//! and commands all come through here, so the tick can trust what it is given.

use super::contact::most_touched;
use super::world::State;
use super::{Group, Invalid, Rules, Setup, Span, Start, World};
use glam::Vec2;
use std::{fmt::Display, ops::RangeInclusive};

/// The most balls in a world, whatever the memory.
pub const MAX_BALLS: usize = 1_000_000_000;
/// The largest side of a world, and the largest coordinate or speed that may be given.
pub const MAX_LENGTH: f32 = 10_000_000.0;
/// The smallest radius.
pub const MIN_RADIUS: f32 = 0.001;
/// The largest radius.
pub const MAX_RADIUS: f32 = 1_000_000.0;
/// The strongest gravity.
pub const MAX_GRAVITY: f32 = 1000.0;
/// The most balls that an emitter gives in a tick.
pub const MAX_RATE: f32 = 100_000.0;

const MAX_OBSTACLES: u64 = 100_000;
/// Each ball is tested against every obstacle that it touches. More than this many at one spot are
/// refused, unless the balls are so few that all their tests stay under the second limit.
const MAX_OBSTACLES_AT_A_SPOT: usize = 500;
const MAX_TESTS_AT_A_SPOT: usize = 200_000;
const MAX_GROUPS: usize = 10_000;
pub(super) const COORDINATES: RangeInclusive<f32> = -MAX_LENGTH..=MAX_LENGTH;
pub(super) const RADII: RangeInclusive<f32> = MIN_RADIUS..=MAX_RADIUS;

type Checked = Result<(), Invalid>;

pub(super) fn require(key: impl Display, holds: bool, problem: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(Invalid { key: key.to_string(), problem: problem.to_string() }) }
}

pub(super) fn within<T: PartialOrd + Display>(
    key: impl Display,
    value: T,
    range: RangeInclusive<T>,
) -> Checked {
    let (low, high) = (range.start(), range.end());
    require(key, range.contains(&value), format_args!("must be from {low} to {high}, not {value}"))
}

pub(super) fn both_within(key: impl Display, pair: Vec2, range: RangeInclusive<f32>) -> Checked {
    within(&key, pair.x, range.clone())?;
    within(&key, pair.y, range)
}

/// Checks that a column has `len` values, all in `range`.
pub(super) fn column(key: &str, values: &[f32], len: usize, range: RangeInclusive<f32>) -> Checked {
    column_length(key, values.len(), len)?;
    let Some(index) = values.iter().position(|value| !range.contains(value)) else { return Ok(()) };
    within(key, values[index], range).map_err(|invalid| Invalid {
        problem: format!("of ball {} {}", index + 1, invalid.problem),
        ..invalid
    })
}

pub(super) fn column_length(key: &str, found: usize, len: usize) -> Checked {
    require(key, found == len, format_args!("has {found} values for {len} balls"))
}

fn span(key: impl Display, Span { min, max }: Span, range: RangeInclusive<f32>) -> Checked {
    both_within(&key, Vec2::new(min, max), range)?;
    require(key, min <= max, format_args!("is reversed: write [{max}, {min}]"))
}

impl Setup {
    /// Holds every value against its limits.
    ///
    /// # Errors
    /// The first value that is out of range.
    pub fn check(&self) -> Result<(), Invalid> {
        within("version", self.version, 1..=Self::VERSION)?;
        both_within("window", self.window.as_vec2(), 1.0..=MAX_LENGTH)?;
        both_within("world", self.world.unwrap_or(Vec2::ONE), 1.0..=MAX_LENGTH)?;
        within("fill", self.fill, 0.01..=0.8)?;
        within("tick_rate", self.tick_rate, 1.0..=1000.0)?;
        within("gravity", self.gravity, 0.0..=MAX_GRAVITY)?;
        within("restitution", self.restitution, 0.0..=1.0)?;
        within("friction", self.friction, 0.0..=10.0)?;
        within("flip_every", self.flip_every.unwrap_or(1), 1..=u32::MAX)?;
        for (table, groups) in [("balls", &self.balls), ("emitters", &self.emitters)] {
            let few = groups.len() <= MAX_GROUPS;
            require(table, few, format_args!("has over {MAX_GROUPS} groups: merge some"))?;
            for (index, group) in groups.iter().enumerate() {
                group.check(&format!("{table}[{index}]"), table == "emitters")?;
            }
        }
        self.check_obstacles()
    }

    fn check_obstacles(&self) -> Checked {
        let mut total = 0u64;
        let mut count = |key: &str, more: u64| {
            total = total.saturating_add(more);
            let problem = format_args!("brings the obstacles past their limit of {MAX_OBSTACLES}");
            require(key, total <= MAX_OBSTACLES, problem)
        };
        for (index, pegs) in self.pegs.iter().enumerate() {
            let key = format!("pegs[{index}]");
            both_within(format_args!("{key}.at"), pegs.at, COORDINATES)?;
            within(format_args!("{key}.radius"), pegs.radius, RADII)?;
            within(format_args!("{key}.columns"), pegs.columns.into(), 1..=MAX_OBSTACLES)?;
            within(format_args!("{key}.rows"), pegs.rows.into(), 1..=MAX_OBSTACLES)?;
            both_within(format_args!("{key}.step"), pegs.step, COORDINATES)?;
            count(&key, u64::from(pegs.columns) * u64::from(pegs.rows))?;
        }
        for (index, chain) in self.segments.iter().enumerate() {
            let key = format!("segments[{index}]");
            let points = format!("{key}.points");
            require(&points, chain.points.len() >= 2, "needs at least two points")?;
            chain.points.iter().try_for_each(|&point| both_within(&points, point, COORDINATES))?;
            within(format_args!("{key}.radius"), chain.radius, 0.0..=MAX_RADIUS)?;
            within(format_args!("{key}.copies"), chain.copies.into(), 1..=MAX_OBSTACLES)?;
            both_within(format_args!("{key}.step"), chain.step, COORDINATES)?;
            count(&key, (chain.points.len() as u64 - 1) * u64::from(chain.copies))?;
        }
        let fits = total == 0 || self.rules == Rules::Smooth;
        require("rules", fits, "must be \"smooth\" in a scene with pegs or segments")
    }
}

impl World {
    /// Refuses obstacles that lie on each other so thickly that a tick of `balls` would stall.
    pub(super) fn check_crowding(&self, balls: usize) -> Checked {
        let most = MAX_OBSTACLES_AT_A_SPOT.max(MAX_TESTS_AT_A_SPOT / balls.max(1));
        if self.obstacles().len() <= most {
            return Ok(());
        }
        let touched = most_touched(self.obstacles(), self.setup.model_group().radius.min);
        let key = if self.setup.segments.is_empty() { "pegs" } else { "segments" };
        let problem = format_args!(
            "lie so close that a ball would touch {touched} at once, and the limit is {most}: \
             use fewer, or a larger `step`"
        );
        require(key, touched <= most, problem)
    }
}

impl Group {
    fn check(&self, key: &str, is_emitter: bool) -> Checked {
        within(format_args!("{key}.count"), self.count, 0..=MAX_BALLS)?;
        span(format_args!("{key}.radius"), self.radius, RADII)?;
        for (name, range) in [("x", self.x), ("y", self.y), ("vx", self.vx), ("vy", self.vy)] {
            span(format_args!("{key}.{name}"), range.unwrap_or(Span::only(0.0)), COORDINATES)?;
        }
        let rate = format_args!("{key}.rate");
        if is_emitter {
            require(rate, self.rate.is_some(), "is missing: give the balls a tick")?;
            within(rate, self.rate.unwrap_or_default(), 0.0..=MAX_RATE)
        } else {
            let misplaced = "belongs in [[emitters]], not in [[balls]]";
            require(rate, self.rate.is_none(), misplaced)?;
            require(format_args!("{key}.recycle"), !self.recycle, misplaced)
        }
    }
}

impl Start {
    pub(super) fn check(&self) -> Checked {
        let len = self.x.len();
        column("x", &self.x, len, COORDINATES)?;
        column("y", &self.y, len, COORDINATES)?;
        let optional = [
            ("r", &self.radius, RADII),
            ("vx", &self.vx, COORDINATES),
            ("vy", &self.vy, COORDINATES),
        ];
        for (key, values, range) in optional {
            values.as_ref().map_or(Ok(()), |values| column(key, values, len, range))?;
        }
        column_length("color", self.color.as_ref().map_or(len, Vec::len), len)
    }
}

impl State {
    pub(super) fn check(&self, setup: &Setup) -> Checked {
        // A running world can pass the limits on what is given, as when it grows.
        const FAR: f32 = 1e15;
        let balls = &self.balls;
        let len = balls.len();
        for (key, values) in ["x", "y", "vx", "vy"].into_iter().zip(balls.numbers()) {
            column(key, values, len, -FAR..=FAR)?;
        }
        column("r", &balls.radius, len, RADII)?;
        column_length("color", balls.color.len(), len)?;
        let contacts = &self.contacts;
        let forces = contacts.grips.iter().map(|grip| &grip.force);
        let ties = bytemuck::cast_slice(&contacts.ties);
        let mut remembered = forces.chain(ties).chain([&contacts.stir]);
        require(
            "contacts",
            remembered.all(|value| value.abs() <= FAR),
            "hold a number out of range",
        )?;
        require("emitter", balls.emitter.len() <= len, "has more values than there are balls")?;
        both_within("window", self.window, 1.0..=MAX_LENGTH)?;
        let side = setup.world.unwrap_or(self.window).max_element();
        within("growth", self.growth, 1.0..=FAR / side)?;
        within("gravity", self.gravity, 0.0..=MAX_GRAVITY)?;
        within("lightness", self.lightness, 0.0..=1.0)?;
        require(
            "emitted",
            self.emitted.len() == setup.emitters.len(),
            "does not match the emitters",
        )
    }
}
