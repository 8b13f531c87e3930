//! Walls and obstacles. They are hard: a ball's whole path is swept against them, whatever pushed
//! it, so no speed or pressure gets it through.
//!
//! The distance to a peg or segment is convex along a path. Newton's method therefore closes in on
//! the first touch from before it, and stopping early errs on the safe side.

use super::plan::Plan;
use super::{PACKED, Site};
use crate::sim::Obstacle;
use crate::sim::room::inside_box;
use glam::{UVec2, Vec2};

/// A ball that is still blocked after this many turns in one sweep is wedged, and stops.
const MOST_TURNS: usize = 6;
const NEWTON_STEPS: usize = 8;
/// Gaps and overlaps under this share of a ball's radius count as none.
const SLACK: f32 = 1e-4;

/// The points within `radius` of a line, which for a peg has no length.
#[derive(Clone, Copy, Debug)]
struct Capsule {
    from: Vec2,
    along: Vec2,
    per_length_squared: f32,
    radius: f32,
}

impl Capsule {
    fn new(obstacle: Obstacle) -> Self {
        let (from, along, radius) = match obstacle {
            Obstacle::Peg { center, radius } => (center, Vec2::ZERO, radius),
            Obstacle::Segment { from, to, radius } => (from, to - from, radius),
        };
        Self { from, along, per_length_squared: 1.0 / along.length_squared().max(1e-12), radius }
    }

    /// The distance from the surface to `site + offset`, and the direction away from the surface.
    #[inline]
    fn gap(&self, site: Vec2, offset: Vec2) -> (f32, Vec2) {
        let point = site - self.from;
        let share = ((point + offset).dot(self.along) * self.per_length_squared).clamp(0.0, 1.0);
        let away = point - self.along * share + offset;
        let distance = away.length();
        let across = || self.along.perp().normalize_or(Vec2::NEG_Y);
        (distance - self.radius, if distance > 1e-12 { away / distance } else { across() })
    }

    fn bounds(&self) -> (Vec2, Vec2) {
        let to = self.from + self.along;
        (self.from.min(to) - self.radius, self.from.max(to) + self.radius)
    }
}

/// The obstacles, listed by the cells of a grid that they reach into.
#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct ObstacleGrid {
    pub obstacles: Vec<Obstacle>,
    low: Vec2,
    high: Vec2,
    cells_per_length: f32,
    columns: usize,
    /// Where each cell's capsules start in `listed`, and then where the last one's end.
    starts: Vec<usize>,
    listed: Vec<Capsule>,
}

impl ObstacleGrid {
    pub fn new(obstacles: Vec<Obstacle>) -> Self {
        if obstacles.is_empty() {
            return Self::default();
        }
        let capsules: Vec<_> = obstacles.iter().copied().map(Capsule::new).collect();
        let low = capsules.iter().map(|capsule| capsule.bounds().0).fold(Vec2::INFINITY, Vec2::min);
        let high =
            capsules.iter().map(|capsule| capsule.bounds().1).fold(Vec2::NEG_INFINITY, Vec2::max);
        // Cells get larger if many long obstacles would each be tested against many of them.
        let mut side = ((high - low).max_element() / 96.0).max(1e-3);
        let cells_under = |capsule: &Capsule, side: f32| {
            ((capsule.bounds().1 - capsule.bounds().0) / side + 1.0).element_product()
        };
        while capsules.iter().map(|capsule| cells_under(capsule, side)).sum::<f32>() > 2e6 {
            side *= 2.0;
        }
        let mut grid =
            Self { obstacles, low, high, cells_per_length: 1.0 / side, ..Self::default() };
        let shape = grid.cell(high) + 1;
        grid.columns = shape.x as usize;
        let mut cells = vec![Vec::new(); shape.element_product() as usize];
        for capsule in capsules {
            let (first, last) = (grid.cell(capsule.bounds().0), grid.cell(capsule.bounds().1));
            for (row, column) in (first.y..=last.y)
                .flat_map(|row| (first.x..=last.x).map(move |column| (row, column)))
            {
                let middle = low + (UVec2::new(column, row).as_vec2() + 0.5) * side;
                if capsule.gap(middle, Vec2::ZERO).0 <= 0.75 * side {
                    cells[(row * shape.x + column) as usize].push(capsule);
                }
            }
        }
        grid.starts.push(0);
        for cell in cells {
            grid.listed.extend(cell);
            grid.starts.push(grid.listed.len());
        }
        grid
    }

    #[inline]
    fn cell(&self, point: Vec2) -> UVec2 {
        ((point.min(self.high) - self.low) * self.cells_per_length).as_uvec2()
    }

    /// Visits every capsule that reaches into a box, some of them more than once.
    #[inline]
    fn near(&self, low: Vec2, high: Vec2, mut visit: impl FnMut(&Capsule)) {
        if self.listed.is_empty() || high.cmplt(self.low).any() || low.cmpgt(self.high).any() {
            return;
        }
        let (first, last) = (self.cell(low), self.cell(high));
        for row in first.y..last.y + 1 {
            let start_of = |column: u32| self.starts[row as usize * self.columns + column as usize];
            self.listed[start_of(first.x)..start_of(last.x + 1)].iter().for_each(&mut visit);
        }
    }
}

/// Everything fixed that balls can meet.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Boundary<'a> {
    pub size: Vec2,
    pub ceiling: bool,
    pub obstacles: &'a ObstacleGrid,
}

/// A ball that is being swept. Its path is given as offsets from `site`.
pub(super) struct Mover<'a> {
    site: Vec2,
    radius: f32,
    restitution: f32,
    plan: &'a Plan,
}

impl<'a> Mover<'a> {
    pub fn new([x, y, radius, touches]: Site, plan: &'a Plan) -> Self {
        let restitution = if plan.packs && touches >= PACKED { 0.0 } else { plan.restitution };
        Self { site: Vec2::new(x, y), radius, restitution, plan }
    }

    /// The velocity after meeting a surface that faces along `normal`.
    fn bounce(&self, velocity: Vec2, normal: Vec2) -> Vec2 {
        let approach = -velocity.dot(normal);
        if approach <= 0.0 || !self.plan.impulses {
            return velocity;
        }
        let bounces = approach > self.plan.rest_speed * normal.y.abs();
        let push = approach * if bounces { 1.0 + self.restitution } else { 1.0 };
        let limit = self.plan.friction * push;
        velocity + normal * push
            - normal.perp() * velocity.dot(normal.perp()).min(limit).max(-limit)
    }

    /// The end of the path and the velocity, once a surface has turned back a path that would have
    /// ended `depth` inside it.
    fn turn(&self, end: Vec2, velocity: Vec2, normal: Vec2, depth: f32) -> (Vec2, Vec2) {
        let (bounced, approach) = (self.bounce(velocity, normal), -velocity.dot(normal));
        let time_left = if approach > 0.0 { (depth / approach).min(self.plan.step) } else { 0.0 };
        let not_from_speed = depth - approach * time_left;
        (end + (bounced - velocity) * time_left + normal * not_from_speed, bounced)
    }
}

impl Boundary<'_> {
    pub fn has_obstacles(&self) -> bool {
        !self.obstacles.listed.is_empty()
    }

    /// The nearest place to `position` where a ball is within the walls.
    #[inline(always)]
    pub fn confine(&self, position: Vec2, radius: f32) -> Vec2 {
        let inside = inside_box(position, radius, Vec2::ZERO, self.size);
        if self.ceiling { inside } else { inside.with_y(position.y.min(self.size.y - radius)) }
    }

    /// How far a ball is from the nearest wall.
    #[inline(always)]
    pub(super) fn gap_to_walls(&self, position: Vec2, radius: f32) -> f32 {
        let above = if self.ceiling { position.y } else { f32::INFINITY };
        position.with_y(above).min(self.size - position).min_element() - radius
    }

    /// How far a ball is from the nearest obstacle, or `range` if that is less.
    pub(super) fn gap_to_obstacles(&self, position: Vec2, radius: f32, range: f32) -> f32 {
        let mut nearest = radius + range;
        self.obstacles.near(position - nearest, position + nearest, |capsule| {
            nearest = nearest.min(capsule.gap(position, Vec2::ZERO).0);
        });
        nearest - radius
    }

    /// Where a ball gets to if it slides from `from` toward `to`.
    pub fn slide(&self, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
        let site = self.confine(from, radius);
        let mover = Mover { site, radius, restitution: 0.0, plan: &Plan::default() };
        site + self.sweep(&mover, Vec2::ZERO, to - site, Vec2::ZERO).0
    }

    /// Where a ball that heads from `from` to `to` ends up, and its velocity there.
    pub(super) fn sweep(
        &self,
        mover: &Mover<'_>,
        mut from: Vec2,
        mut to: Vec2,
        mut velocity: Vec2,
    ) -> (Vec2, Vec2) {
        for _ in 0..MOST_TURNS {
            // The walls go first, as the path must stay inside them to be a true one. But an
            // obstacle on the way must not see a velocity that a wall beyond it has turned.
            let (inside, rebound) = self.turn_at_walls(mover, to, velocity);
            let Some(hit) = self.first_hit(mover, from, inside) else { return (inside, rebound) };
            from = from.lerp(inside, hit.share);
            (to, velocity) = mover.turn(inside, velocity, hit.normal, hit.depth);
        }
        let stops = mover.plan.packs;
        (from, if stops { Vec2::ZERO } else { velocity })
    }

    fn turn_at_walls(&self, mover: &Mover<'_>, mut to: Vec2, mut velocity: Vec2) -> (Vec2, Vec2) {
        let low = self.confine(Vec2::MIN, mover.radius) - mover.site;
        let high = self.confine(Vec2::MAX, mover.radius) - mover.site;
        for (axis, normal) in Vec2::AXES.into_iter().enumerate() {
            if to[axis] < low[axis] {
                (to, velocity) = mover.turn(to, velocity, normal, low[axis] - to[axis]);
            } else if to[axis] > high[axis] {
                (to, velocity) = mover.turn(to, velocity, -normal, to[axis] - high[axis]);
            }
        }
        (to.max(low).min(high), velocity)
    }

    fn first_hit(&self, mover: &Mover<'_>, from: Vec2, to: Vec2) -> Option<Hit> {
        let Mover { site, radius, .. } = *mover;
        let (path, slack) = (to - from, SLACK * radius);
        let mut first: Option<Hit> = None;
        let (low, high) = (site + from.min(to) - radius, site + from.max(to) + radius);
        self.obstacles.near(low, high, |capsule| {
            let mut share = 0.0;
            for steps_left in (0..NEWTON_STEPS).rev() {
                let (gap, normal) = capsule.gap(site, from + path * share);
                let (gap, approach) = (gap - radius, -path.dot(normal));
                // How far the path ends behind the tangent here. The capsule is wholly behind it.
                let depth = approach * (1.0 - share) - gap;
                if depth <= slack {
                    break;
                }
                if gap <= slack || steps_left == 0 {
                    if first.is_none_or(|hit| (share, -depth) < (hit.share, -hit.depth)) {
                        first = Some(Hit { share, normal, depth });
                    }
                    break;
                }
                share += gap / approach;
            }
        });
        first
    }
}

/// Where a path first meets an obstacle.
#[derive(Clone, Copy)]
struct Hit {
    /// The share of the path that comes before.
    share: f32,
    normal: Vec2,
    /// How far inside the path would end.
    depth: f32,
}
