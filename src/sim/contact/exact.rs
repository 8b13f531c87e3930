//! A few contacts solved at once, exactly at any ratio of masses.
//!
//! Contacts are made active one at a time, the most violated first, and dropped again if they would
//! pull. Each set is one small linear system, in `f64` because masses can differ a millionfold.

use glam::{DVec2, Vec2};

pub(super) const MOST_CONSTRAINTS: usize = 24;
/// Softens each contact by this share, so that contacts which say the same can be solved together.
const SOFTNESS: f64 = 1e-10;
/// Violations under this share of the first are left.
const TOLERANCE: f64 = 1e-6;

/// The demand that one ball change along `normal` by `at_least` more than another, or than a wall.
#[derive(Clone, Copy)]
pub(super) struct Constraint {
    pub from: Option<usize>,
    pub to: usize,
    pub normal: Vec2,
    pub at_least: f32,
}

impl Constraint {
    /// How fast the contact opens, if the balls have these velocities.
    pub fn parting(&self, velocities: &[Vec2]) -> f32 {
        let from = self.from.map_or(Vec2::ZERO, |ball| velocities[ball]);
        (velocities[self.to] - from).dot(self.normal)
    }

    /// The direction in which the contact pushes `ball`, or zero.
    fn push_on(&self, ball: usize) -> DVec2 {
        let sign = f64::from(ball == self.to) - f64::from(Some(ball) == self.from);
        self.normal.as_dvec2() * sign
    }
}

/// The changes for balls of `radii` that meet `constraints` by pushes alone, with the least energy.
pub(super) fn least_change(constraints: &[Constraint], radii: &[f32]) -> Vec<Vec2> {
    let response = |constraint: &Constraint, ball: usize| {
        constraint.push_on(ball) / (f64::from(radii[ball]) * f64::from(radii[ball]))
    };
    // How much a unit push at one contact opens another.
    let coupling = |pushed: &Constraint, opened: &Constraint| {
        let balls = opened.from.into_iter().chain([opened.to]);
        balls.map(|ball| response(pushed, ball).dot(opened.push_on(ball))).sum()
    };
    let row = |opened| constraints.iter().map(|pushed| coupling(pushed, opened)).collect();
    let matrix: Vec<Vec<f64>> = constraints.iter().map(row).collect();
    let wanted: Vec<f64> = constraints.iter().map(|each| each.at_least.into()).collect();

    let pushes = pushes_for(&matrix, &wanted);
    let change = |ball: usize| {
        let parts =
            constraints.iter().zip(&pushes).map(|(each, &push)| response(each, ball) * push);
        parts.sum::<DVec2>().as_vec2()
    };
    (0..radii.len()).map(change).collect()
}

/// Pushes, none negative, that open each contact by at least what is `wanted`.
fn pushes_for(matrix: &[Vec<f64>], wanted: &[f64]) -> Vec<f64> {
    let count = wanted.len();
    let negligible = TOLERANCE * wanted.iter().copied().fold(0.0, f64::max);
    let (mut best, mut active) = (vec![0.0; count], Vec::new());
    // Contacts can come and go in a circle. The last set that only pushed then stands.
    for _ in 0..=2 * count {
        let pushes = solve_active(matrix, wanted, &active);
        if let Some(pulling) = greatest(active.iter().map(|&contact| -pushes[contact]), 0.0) {
            active.remove(pulling);
            continue;
        }
        best = pushes;
        let shortfall = |contact: usize| {
            let opened: f64 = matrix[contact].iter().zip(&best).map(|(a, b)| a * b).sum();
            if active.contains(&contact) { 0.0 } else { wanted[contact] - opened }
        };
        let Some(violated) = greatest((0..count).map(shortfall), negligible) else { break };
        active.push(violated);
    }
    best
}

/// The position of the greatest value, if that is `above` a bound.
fn greatest(values: impl Iterator<Item = f64>, above: f64) -> Option<usize> {
    let candidates = values.enumerate().filter(|&(_, value)| value > above);
    candidates.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(position, _)| position)
}

/// The pushes that meet the `active` contacts exactly, and are zero at all others. The matrix is
/// positive definite, so Gaussian elimination needs no pivoting.
fn solve_active(matrix: &[Vec<f64>], wanted: &[f64], active: &[usize]) -> Vec<f64> {
    let size = active.len();
    let equation = |&contact: &usize| {
        let softened = |other: usize| if other == contact { 1.0 + SOFTNESS } else { 1.0 };
        let factors = active.iter().map(|&other| matrix[contact][other] * softened(other));
        factors.chain([wanted[contact]]).collect()
    };
    let mut equations: Vec<Vec<f64>> = active.iter().map(equation).collect();
    for pivot in 0..size {
        let known = equations[pivot].clone();
        for (_, equation) in equations.iter_mut().enumerate().filter(|&(row, _)| row != pivot) {
            let times = equation[pivot] / known[pivot];
            equation.iter_mut().zip(&known).for_each(|(factor, other)| *factor -= times * other);
        }
    }
    let mut pushes = vec![0.0; wanted.len()];
    for (row, &contact) in active.iter().enumerate() {
        pushes[contact] = equations[row][size] / equations[row][row];
    }
    pushes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wall_stops_a_heavy_ball_through_a_light_one_and_no_contact_pulls() {
        let (light, heavy) = (0, 1);
        let contact = |from, to, normal, at_least| Constraint { from, to, normal, at_least };
        let constraints = [
            contact(Some(light), heavy, Vec2::NEG_Y, 3.0),
            contact(None, light, Vec2::NEG_Y, 0.0),
            contact(None, heavy, Vec2::X, -1.0),
        ];
        let changes = least_change(&constraints, &[1.0, 100.0]);
        assert!(changes[light].length() < 1e-4, "{changes:?}");
        assert!(changes[heavy].distance(Vec2::NEG_Y * 3.0) < 1e-4, "{changes:?}");
    }
}
