//! Finding the obstacles that a ball is near, or that its path meets.
//!
//! The distance to a peg or segment is convex along a path. Newton's method therefore closes in on
//! the first touch from before it, and stopping early errs on the safe side.

use crate::sim::Obstacle;
use glam::{UVec2, Vec2};
use std::collections::HashSet;

const NEWTON_STEPS: usize = 8;
/// Gaps and overlaps under this share of a ball's radius count as none.
const SLACK: f32 = 1e-4;
/// The grid has at least this many cells along its longer side, and more for many obstacles,
const FEWEST_CELLS: f32 = 96.0;
/// unless long obstacles would then be tested against more cells than this in all.
const MOST_LISTINGS: f32 = 2e6;
const SMALLEST_CELL: f32 = 1e-3;
/// From a cell's middle to just past its corners, in sides.
const HALF_DIAGONAL: f32 = 0.75;
/// A search covers this many cells at a time, so that a fast ball costs no more than a slow one.
const CELLS_AT_A_TIME: f32 = 3.0;
const MOST_STRETCHES: f32 = 1024.0;
/// The number of obstacles around which others are counted, to tell how crowded they are.
const CROWDING_SAMPLE: usize = 64;

/// The points within `radius` of a line, which for a peg has no length.
#[derive(Clone, Copy, Debug)]
struct Capsule {
    from: Vec2,
    along: Vec2,
    per_length_squared: f32,
    radius: f32,
}

/// The nearest point of a surface, as seen from a ball.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub distance: f32,
    /// Away from the surface.
    pub normal: Vec2,
}

/// Where a path first meets a surface.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    /// The share of the path that comes before.
    pub share: f32,
    pub normal: Vec2,
    /// How far behind the surface the path would end.
    pub depth: f32,
}

impl Hit {
    /// Of two hits at once, the deeper goes first.
    pub fn or_earlier(self, other: Option<Self>) -> Option<Self> {
        let is_earlier = |other: &Self| (other.share, -other.depth) <= (self.share, -self.depth);
        other.filter(is_earlier).or(Some(self))
    }
}

/// A ball's straight move. Its ends are offsets from `anchor`.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub anchor: Vec2,
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f32,
}

impl Capsule {
    fn new(obstacle: Obstacle) -> Self {
        let (from, along, radius) = match obstacle {
            Obstacle::Peg { center, radius } => (center, Vec2::ZERO, radius),
            Obstacle::Segment { from, to, radius } => (from, to - from, radius),
        };
        Self { from, along, per_length_squared: 1.0 / along.length_squared().max(1e-12), radius }
    }

    /// The capsules of `obstacles`, without those that repeat an earlier one.
    fn distinct(obstacles: &[Obstacle]) -> Vec<Self> {
        let mut seen = HashSet::new();
        let is_new = |&Self { from, along, radius, .. }: &Self| {
            seen.insert([from.x, from.y, along.x, along.y, radius].map(f32::to_bits))
        };
        obstacles.iter().copied().map(Self::new).filter(is_new).collect()
    }

    /// The gap from the surface to the point `anchor + offset`.
    #[inline]
    fn gap(&self, anchor: Vec2, offset: Vec2) -> Gap {
        let point = anchor - self.from;
        let share = ((point + offset).dot(self.along) * self.per_length_squared).clamp(0.0, 1.0);
        let away = point - self.along * share + offset;
        let distance = away.length();
        let across = || self.along.perp().normalize_or(Vec2::NEG_Y);
        let normal = if distance > 1e-12 { away / distance } else { across() };
        Gap { distance: distance - self.radius, normal }
    }

    #[inline]
    fn hit(&self, Stroke { anchor, from, to, radius }: Stroke) -> Option<Hit> {
        let (path, slack) = (to - from, SLACK * radius);
        if self.is_beside(anchor + from, path, radius) {
            return None;
        }
        let mut share = 0.0;
        for steps_left in (0..NEWTON_STEPS).rev() {
            let Gap { distance, normal } = self.gap(anchor, from + path * share);
            let (gap, approach) = (distance - radius, -path.dot(normal));
            // How far the path ends behind the tangent here. The capsule is wholly behind it.
            let depth = approach * (1.0 - share) - gap;
            if depth <= slack {
                break;
            }
            if gap <= slack || steps_left == 0 {
                return Some(Hit { share, normal, depth });
            }
            share += gap / approach;
        }
        None
    }

    /// Whether it is well to one side of the line along `path`. This needs no square root.
    #[inline]
    fn is_beside(&self, start: Vec2, path: Vec2, radius: f32) -> bool {
        const WELL_CLEAR: f32 = 1.25;
        let one_end = path.perp_dot(self.from - start);
        let other_end = one_end + path.perp_dot(self.along);
        let (nearest, reach) =
            (one_end.abs().min(other_end.abs()), WELL_CLEAR * (self.radius + radius));
        one_end * other_end > 0.0 && nearest * nearest > reach * reach * path.length_squared()
    }

    fn low(&self) -> Vec2 {
        self.from.min(self.from + self.along) - self.radius
    }

    fn high(&self) -> Vec2 {
        self.from.max(self.from + self.along) + self.radius
    }
}

/// About the most distinct obstacles that a ball of `radius` would touch at once.
pub(in crate::sim) fn most_touched(obstacles: &[Obstacle], radius: f32) -> usize {
    let capsules = Capsule::distinct(obstacles);
    let touched_at = |capsule: &Capsule| {
        let middle = capsule.from + capsule.along / 2.0;
        capsules.iter().filter(|other| other.gap(middle, Vec2::ZERO).distance < radius).count()
    };
    let sample = capsules.iter().step_by(capsules.len() / CROWDING_SAMPLE + 1);
    sample.map(touched_at).max().unwrap_or(0)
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
        let capsules = Capsule::distinct(&obstacles);
        let low = capsules.iter().map(Capsule::low).fold(Vec2::INFINITY, Vec2::min);
        let high = capsules.iter().map(Capsule::high).fold(Vec2::NEG_INFINITY, Vec2::max);
        let side = cell_side(&capsules, high - low);
        let mut grid =
            Self { obstacles, low, high, cells_per_length: 1.0 / side, ..Self::default() };
        let shape = grid.cell(high) + 1;
        grid.columns = shape.x as usize;
        let mut cells = vec![Vec::new(); shape.element_product() as usize];
        for capsule in capsules {
            let (first, last) = (grid.cell(capsule.low()), grid.cell(capsule.high()));
            for row in first.y..=last.y {
                for column in first.x..=last.x {
                    let middle = low + (UVec2::new(column, row).as_vec2() + 0.5) * side;
                    if capsule.gap(middle, Vec2::ZERO).distance <= HALF_DIAGONAL * side {
                        cells[(row * shape.x + column) as usize].push(capsule);
                    }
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

    /// The furthest that one search goes for a ball of `radius`.
    fn stretch(&self, radius: f32) -> f32 {
        CELLS_AT_A_TIME * radius.max(1.0 / self.cells_per_length)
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

    /// Visits the gaps from a ball to the obstacles within `range` of it, and perhaps to others.
    #[inline]
    pub(super) fn gaps(
        &self,
        [anchor, offset]: [Vec2; 2],
        radius: f32,
        range: f32,
        mut visit: impl FnMut(Gap),
    ) {
        let (position, reach) = (anchor + offset, radius + range);
        self.near(position - reach, position + reach, |capsule| {
            let gap = capsule.gap(anchor, offset);
            visit(Gap { distance: gap.distance - radius, ..gap });
        });
    }

    /// A distance that a ball is surely clear of all obstacles by. Past `range` it does not matter.
    pub(super) fn gap_to(&self, position: Vec2, radius: f32, range: f32) -> f32 {
        let range = range.min(self.stretch(radius));
        let mut nearest = range;
        self.gaps([position, Vec2::ZERO], radius, range, |gap| nearest = nearest.min(gap.distance));
        nearest
    }

    /// The first obstacle that `stroke` meets, unless it has met `first` before that.
    #[inline]
    pub(super) fn first_hit(&self, stroke: Stroke, mut first: Option<Hit>) -> Option<Hit> {
        if self.listed.is_empty() {
            return first;
        }
        let Stroke { anchor, from, to, radius } = stroke;
        let searched = first.map_or(1.0, |hit| hit.share);
        let length = (to - from).abs().max_element() * searched;
        let stretches = (length / self.stretch(radius) + 1.0).min(MOST_STRETCHES) as u32;
        let mut start = anchor + from;
        for nth in 1..=stretches {
            let share = searched * nth as f32 / stretches as f32;
            let end = anchor + from.lerp(to, share);
            self.near(start.min(end) - radius, start.max(end) + radius, |capsule| {
                if let Some(hit) = capsule.hit(stroke) {
                    first = hit.or_earlier(first);
                }
            });
            if first.is_some_and(|hit| hit.share <= share) {
                break;
            }
            start = end;
        }
        first
    }
}

fn cell_side(capsules: &[Capsule], extent: Vec2) -> f32 {
    let cells = FEWEST_CELLS.max((capsules.len() as f32).sqrt());
    let mut side = (extent.max_element() / cells).max(SMALLEST_CELL);
    let listings = |side: f32| {
        let of_one =
            |capsule: &Capsule| ((capsule.high() - capsule.low()) / side + 1.0).element_product();
        capsules.iter().map(of_one).sum::<f32>()
    };
    while listings(side) > MOST_LISTINGS {
        side *= 2.0;
    }
    side
}
