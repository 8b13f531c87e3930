//! Walls and obstacles. They are hard: a ball's whole path is swept against them, whatever pushed
//! it, so no speed or pressure gets it through.
//!
//! A hit is found on the straight line of a substep, but the bounce is worked out on the parabola
//! that the ball really follows. An elastic ball then keeps its energy whatever the substep.

use super::lanes::TINY;
use super::obstacles::{Gap, Hit, ObstacleGrid, Stroke};
use super::plan::Plan;
use super::{Body, PACKED, Site};
use glam::Vec2;

/// A ball that is still blocked after this many turns in one sweep is wedged, and stops.
const MOST_TURNS: usize = 6;

/// Everything fixed that balls can meet.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Boundary<'a> {
    pub size: Vec2,
    pub ceiling: bool,
    pub obstacles: &'a ObstacleGrid,
}

/// The nearest place to `position` where a ball lies within a box. On an axis where it does not
/// fit, that is the middle.
#[inline(always)]
pub(in crate::sim) fn inside_box(position: Vec2, radius: f32, low: Vec2, high: Vec2) -> Vec2 {
    let middle = (low + high) / 2.0;
    position.max((low + radius).min(middle)).min((high - radius).max(middle))
}

/// A ball that is being swept through a substep.
pub(super) struct Mover<'a> {
    site: Site,
    restitution: f32,
    /// What bends its path within the substep. One that leans has had all of its gravity already.
    gravity: Vec2,
    plan: &'a Plan,
}

impl<'a> Mover<'a> {
    pub fn new(site: Site, leans: bool, plan: &'a Plan) -> Self {
        let restitution = if site.things_touched >= PACKED { 0.0 } else { plan.restitution };
        Self { site, restitution, gravity: if leans { Vec2::ZERO } else { plan.gravity }, plan }
    }

    /// How the substep ends once a surface has turned the ball, if `free` is how it would have.
    fn turn(&self, free: Body, Hit { normal, depth, .. }: Hit) -> Body {
        let on_surface = free.offset + normal * depth;
        if !self.plan.impulses {
            return Body { offset: on_surface, ..free };
        }
        // Speeds and gravity along the normal, toward the surface.
        let (sinking, pull) = (-free.velocity.dot(normal), -self.gravity.dot(normal));
        let approach = (sinking * sinking - 2.0 * pull * depth).max(0.0).sqrt();
        if sinking + approach <= 0.0 || sinking < 0.0 && pull >= 0.0 {
            // A neighbour has moved it in, and it is on its way out. Lifting it takes energy.
            let velocity = free.velocity + normal * (sinking + approach);
            return Body { offset: on_surface, velocity };
        }
        let since_hit = 2.0 * depth / (sinking + approach).max(TINY);

        let rebound = approach * self.restitution;
        let height = (rebound - pull * since_hit / 2.0) * since_hit;
        let bounces = approach > self.plan.rest_velocity.dot(normal).abs() && height > 0.0;
        // Gravity takes a ball off a ceiling, however gently it hit.
        let falls_away = (-pull).max(0.0) * since_hit;
        let (height, leaving) = match bounces {
            true => (height, rebound - pull * since_hit),
            false => (falls_away * since_hit / 2.0, falls_away),
        };

        let (push, tangent) = (sinking + leaving, normal.perp());
        let limit = self.plan.friction * push.max(0.0);
        let rub = free.velocity.dot(tangent).clamp(-limit, limit);
        // The push that bears a resting ball comes bit by bit, so on average it acts half as long.
        let borne = if bounces || push <= 0.0 { 0.0 } else { pull.max(0.0) * since_hit / push };
        let rubbed_for = since_hit.min(self.plan.step) * (1.0 - borne.min(1.0) / 2.0);
        Body {
            offset: on_surface + normal * height - tangent * (rub * rubbed_for),
            velocity: free.velocity + normal * push - tangent * rub,
        }
    }

    /// A ball that could not get to `wanted`, and is at `offset` instead.
    fn held_back(&self, wanted: Body, offset: Vec2) -> Body {
        let gained = 2.0 * self.gravity.dot(offset - wanted.offset);
        let speed = (wanted.velocity.length_squared() + gained).max(0.0).sqrt();
        Body { offset, velocity: wanted.velocity.normalize_or_zero() * speed }
    }
}

impl Boundary<'_> {
    pub fn has_obstacles(&self) -> bool {
        !self.obstacles.obstacles.is_empty()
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

    /// The least and the greatest offset from `site` that are within the walls.
    #[inline]
    fn room(&self, site: Site) -> [Vec2; 2] {
        [Vec2::MIN, Vec2::MAX].map(|corner| self.confine(corner, site.radius) - site.anchor)
    }

    /// Visits each wall and obstacle within `range` of a ball, once.
    pub(super) fn gaps(&self, site: Site, offset: Vec2, range: f32, mut visit: impl FnMut(Gap)) {
        let mut normals = Vec::new();
        let mut consider = |gap: Gap| {
            if gap.distance < range && !normals.contains(&gap.normal) {
                normals.push(gap.normal);
                visit(gap);
            }
        };
        wall_gaps(self.room(site), offset).into_iter().for_each(&mut consider);
        self.obstacles.gaps([site.anchor, offset], site.radius, range, consider);
    }

    /// Where a ball gets to if it slides from `from` toward `to`.
    pub fn slide(&self, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
        let site = Site { anchor: self.confine(from, radius), radius, things_touched: 0.0 };
        site.anchor + self.slide_offset(site, Vec2::ZERO, to - site.anchor)
    }

    /// The same in offsets from `site`.
    pub(super) fn slide_offset(&self, site: Site, from: Vec2, to: Vec2) -> Vec2 {
        let end = Body { offset: to, velocity: Vec2::ZERO };
        self.sweep(&Mover::new(site, false, &Plan::default()), from, end).offset
    }

    /// How a substep ends for a ball that starts it at `from`, and would end it as `end` if nothing
    /// were in the way.
    pub(super) fn sweep(&self, mover: &Mover<'_>, from: Vec2, mut end: Body) -> Body {
        let (Site { anchor, radius, .. }, room @ [low, high]) = (mover.site, self.room(mover.site));
        let mut stroke = Stroke { anchor, from: from.max(low).min(high), to: end.offset, radius };
        for _ in 0..MOST_TURNS {
            let at_wall = first_wall(room, stroke);
            let Some(hit) = self.obstacles.first_hit(stroke, at_wall) else { return end };
            end = mover.turn(end, hit);
            (stroke.from, stroke.to) = (stroke.from.lerp(stroke.to, hit.share), end.offset);
        }
        // Between two walls a ball can still go along them.
        stroke.to = stroke.to.max(low).min(high);
        if self.obstacles.first_hit(stroke, None).is_none() {
            mover.held_back(end, stroke.to)
        } else if mover.plan.packs {
            Body { offset: stroke.from, velocity: Vec2::ZERO }
        } else {
            mover.held_back(end, stroke.from)
        }
    }
}

#[inline]
fn wall_gaps([low, high]: [Vec2; 2], offset: Vec2) -> [Gap; 4] {
    [
        Gap { distance: offset.x - low.x, normal: Vec2::X },
        Gap { distance: offset.y - low.y, normal: Vec2::Y },
        Gap { distance: high.x - offset.x, normal: Vec2::NEG_X },
        Gap { distance: high.y - offset.y, normal: Vec2::NEG_Y },
    ]
}

#[inline]
fn first_wall(room: [Vec2; 2], stroke: Stroke) -> Option<Hit> {
    let mut first = None;
    for (before, after) in wall_gaps(room, stroke.from).iter().zip(wall_gaps(room, stroke.to)) {
        if after.distance < 0.0 {
            let (clear, depth) = (before.distance.max(0.0), -after.distance);
            first = Hit { share: clear / (clear + depth), normal: after.normal, depth }
                .or_earlier(first);
        }
    }
    first
}
