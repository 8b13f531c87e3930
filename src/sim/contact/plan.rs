//! How finely a round is cut, and how stiff contacts are.
//!
//! Two things ask for substeps. A pile's overlap grows with its depth, with gravity and with the
//! square of the substep. And hits that follow each other only come in the right order if balls
//! move less than their size between them. Neither is capped by the count: a crowd that needs more
//! work runs slower.

use super::Boundary;
use super::survey::Survey;
use glam::Vec2;

/// The springs of a packed pair, each as the share of its stretch that it would undo in one substep.
/// A close-packed lattice is stable while three times those along the normal, and the sideways one
/// with twice its damping, stay under 4 together.
const SPRING: f32 = 0.67;
const QUICK_SPRING: f32 = 0.25;
const SLOW_SPRING: f32 = 0.15;
const SIDEWAYS_SPRING: f32 = 0.15;
const SIDEWAYS_DAMPING: f32 = 0.1;
/// The overlap in a layer is this times its load over the stiffness.
const LOAD_PER_CONTACT: f32 = 0.6;
/// A packed contact springs back with at most this many times the lowest layer's load,
const SPRING_RESERVE: f32 = 10.0;
/// and a loose one with this many times a ball's weight.
const LOOSE_RESERVE: f32 = 2.0;

/// The overlap of a pile's lowest layer in radii: the most that is allowed, and the aim.
const MOST_BOTTOM_OVERLAP: f32 = 0.13;
const FIRM_BOTTOM_OVERLAP: f32 = 0.045;
/// Substeps a tick.
const FEWEST_SUBSTEPS: f32 = 4.0;
const MOST_SUBSTEPS: f32 = 128.0;
/// Work that is too small to notice buys a firmer pile than is needed.
const ALWAYS_SPENT: Allowance = Allowance { ball_substeps: 40_000.0, least: 4.0, most: 16.0 };
const SPENT_ON_THE_AIM: Allowance = Allowance { ball_substeps: 200_000.0, least: 8.0, most: 32.0 };

/// Balls that meet move at most this many radii past each other in a substep. Elastic ones get
/// less, as no spring is there to hold them apart while they wait for their turn.
const LONGEST_STRIDE: f32 = 1.0;
const LONGEST_ELASTIC_STRIDE: f32 = 0.35;
/// A pair that moves further than this in a substep, in radii, is a hit and not part of a pile.
pub(super) const PILE_STRIDE: f32 = 0.25;
/// The speed, in its own radii a tick, up to which a small ball is followed among large ones.
const FOLLOWED_PACE: f32 = 32.0;
/// Its own size only matters for the hits that follow, so it may go this many times further.
const SMALLER_BALLS_STRIDE: f32 = 1.4;
/// No work is spent on following a ball that is faster than this.
pub(super) const HOPELESS_PACE: f32 = 1024.0;

/// An elastic hit on a wall counts as rest below this many ticks' gravity: more than a substep's.
const ELASTIC_REST_TICKS: f32 = 1.0 / FEWEST_SUBSTEPS;
/// The share of deep overlap that a substep removes while time passes.
const EASE: f32 = 0.25;

/// A number of substeps a tick that falls as the crowd grows.
struct Allowance {
    ball_substeps: f32,
    least: f32,
    most: f32,
}

impl Allowance {
    fn for_crowd(&self, count: usize) -> f32 {
        (self.ball_substeps / count as f32).floor().clamp(self.least, self.most)
    }
}

/// The laws that a tick follows.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Physics {
    pub gravity: Vec2,
    pub restitution: f32,
    pub friction: f32,
    pub collide: bool,
}

impl Physics {
    /// Whether balls that touch form packs. Elastic ones bounce however crowded they are.
    pub(super) fn packs(&self) -> bool {
        self.restitution < 1.0
    }

    fn longest_stride(&self) -> f32 {
        if self.packs() { LONGEST_STRIDE } else { LONGEST_ELASTIC_STRIDE }
    }
}

/// How fast a hit between balls of two radii is, in radii a tick.
#[inline(always)]
pub(super) fn pace_of_hit(speed: f32, [one, other]: [f32; 2]) -> f32 {
    let for_both = worth_following(speed / one.midpoint(other));
    let for_the_smaller = for_both * one.midpoint(other) / one.min(other);
    for_both.max(for_the_smaller.min(FOLLOWED_PACE) / SMALLER_BALLS_STRIDE)
}

/// `pace`, or 0 if even the most substeps would be far too few for it.
#[inline(always)]
pub(super) fn worth_following(pace: f32) -> f32 {
    if pace < HOPELESS_PACE { pace } else { 0.0 }
}

/// What weight asks of a tick. It must not follow speed, or a pile would jump when one ball sped up.
#[derive(Clone, Copy)]
pub(super) struct Firmness {
    physics: Physics,
    substeps: f32,
    /// The acceleration that presses a contact of the lowest layer together.
    load: f32,
    common_radius: f32,
}

impl Firmness {
    pub fn of(survey: &Survey, physics: Physics, boundary: Boundary<'_>) -> Self {
        let (count, common_radius) = (survey.bulk.count, survey.common_radius());
        // Obstacles and friction can hold a pile up in a heap, and a large ball weighs like one too.
        let slope = if boundary.has_obstacles() { 1.0 } else { physics.friction.min(1.0) };
        let heap = (count as f32 * slope).sqrt();
        let down = physics.gravity.normalize_or(Vec2::Y).abs();
        let floor_width = boundary.size.dot(Vec2::new(down.y, down.x));
        let pile = survey.bulk.layers(floor_width).max(heap);
        let load_of = |layers: f32| LOAD_PER_CONTACT * layers * physics.gravity.length();
        let load = load_of(pile + survey.bulk.largest / common_radius);

        let to_bear = |load: f32, overlap: f32| (2.0 * load / (SPRING * overlap)).sqrt().ceil();
        let aim = to_bear(load, FIRM_BOTTOM_OVERLAP * common_radius)
            .clamp(ALWAYS_SPENT.for_crowd(count), SPENT_ON_THE_AIM.for_crowd(count));
        let for_all = to_bear(load, MOST_BOTTOM_OVERLAP * common_radius);
        // Specks may lie in a heap of their own.
        let for_specks = survey.specks.map_or(0.0, |specks| {
            to_bear(load_of(specks.count.sqrt()), MOST_BOTTOM_OVERLAP * specks.radius)
        });
        let needed = aim.max(for_all).max(for_specks).min(MOST_SUBSTEPS);
        let substeps = if physics.collide { needed } else { FEWEST_SUBSTEPS };
        Self { physics, substeps, load, common_radius }
    }

    /// The pace of hits that these substeps follow anyway.
    pub fn free_pace(&self) -> f32 {
        self.substeps * self.physics.longest_stride()
    }

    /// The plan for a round of `duration` ticks whose fastest hit has `pace`.
    pub fn plan(&self, duration: f32, pace: f32) -> Plan {
        let physics @ Physics { gravity, restitution, friction, .. } = self.physics;
        let per_tick = (pace / physics.longest_stride()).clamp(self.substeps, MOST_SUBSTEPS);
        // A product that rounding has put just past a whole number must not cost a substep.
        let substeps = (per_tick * duration * 0.999).ceil();
        let step = duration / substeps;

        let speed_per_stretch = |share: f32| share * self.substeps * self.substeps * step;
        let stiffness = SPRING * self.substeps * self.substeps;
        let packs = physics.packs();
        let depth_under = |load: f32| if packs { 2.0 * load / stiffness } else { 0.0 };
        Plan {
            substeps: substeps as u32,
            step,
            gravity,
            impulses: true,
            restitution,
            friction,
            packs,
            rest_velocity: if packs { gravity } else { gravity * ELASTIC_REST_TICKS },
            springs: Springs {
                main: speed_per_stretch(SPRING),
                quick: speed_per_stretch(QUICK_SPRING),
                slow: speed_per_stretch(SLOW_SPRING),
                sideways: speed_per_stretch(SIDEWAYS_SPRING),
                sideways_damping: SIDEWAYS_DAMPING * self.substeps,
            },
            packed_depth: depth_under(SPRING_RESERVE * self.load).min(self.common_radius),
            loose_depth: depth_under(LOOSE_RESERVE * gravity.length()),
            ease: EASE,
        }
    }
}

/// For each spring, the speed that a unit of stretch adds in a substep.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Springs {
    pub main: f32,
    pub quick: f32,
    pub slow: f32,
    pub sideways: f32,
    /// For a unit of stretch that came in the substep before.
    pub sideways_damping: f32,
}

/// The constants of a round.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plan {
    pub substeps: u32,
    /// The length of a substep, in ticks.
    pub step: f32,
    pub gravity: Vec2,
    /// Whether contacts change velocities at all.
    pub impulses: bool,
    pub restitution: f32,
    pub friction: f32,
    /// Whether balls that touch form packs.
    pub packs: bool,
    /// A hit does not bounce if it is slower than this is along its normal, so that bouncing under
    /// gravity comes to an end.
    pub rest_velocity: Vec2,
    pub springs: Springs,
    /// The overlap past which a packed pair's spring gets no stronger.
    pub packed_depth: f32,
    /// The same for a loose pair.
    pub loose_depth: f32,
    /// The share of any deeper overlap that a substep removes by moving the balls, which adds no
    /// speed.
    pub ease: f32,
}

impl Plan {
    /// Moves overlapping balls apart, with no time passing.
    pub fn relax() -> Self {
        Self { substeps: 6, ease: 1.0, ..Self::default() }
    }

    /// The same, and bounces them too.
    pub fn instant_bounce(Physics { restitution, friction, .. }: Physics) -> Self {
        Self { substeps: 2, impulses: true, restitution, friction, ..Self::relax() }
    }

    /// The velocity that gravity adds in a substep.
    pub fn fall(&self) -> Vec2 {
        self.gravity * self.step
    }

    /// The part of that which a ball takes before it moves. A free ball takes half, and so follows
    /// its parabola exactly. One that leans on others takes all, so that their push can cancel it.
    #[inline(always)]
    pub fn fall_ahead(&self, leans: bool) -> Vec2 {
        self.fall() * if leans { 1.0 } else { 0.5 }
    }
}
