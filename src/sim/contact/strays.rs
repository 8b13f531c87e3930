//! The swept search for the few balls that are not where the round expected them.
//!
//! A ball strays if it is unusually fast, or once a hit has turned it far enough. Before each
//! substep, each stray looks along its path for partners that the round has not listed: among the
//! other balls by where those started, and among the strays by where they are now. Its partners
//! may then stray in turn, so a chain of hits is followed as far as it goes.

use super::Path;
use super::outlook::Outlook;
use super::pairs::{MOST_TWINS, Pairs, Search};
use super::plan::{HOPELESS_PACE, pace_of_hit};
use super::rows::Rows;
use super::strip::{Strip, Strips};
use glam::Vec2;
use rayon::prelude::*;

/// Strays in one piece of parallel work.
const PIECE: usize = 128;

/// A stretch of a round.
#[derive(Clone, Copy)]
pub(super) struct Window {
    /// Ticks from the round's start.
    pub start: f32,
    pub length: f32,
}

#[derive(Default)]
pub(super) struct Strays {
    /// Their places in the rows, sorted by `keys`.
    balls: Vec<u32>,
    /// Where they are now, in the rows of the smallest class.
    keys: Vec<u32>,
    /// Each has its lower place first.
    meetings: Vec<[u32; 2]>,
}

/// What one search reads.
pub(super) struct Scene<'a, Paths> {
    pub rows: &'a Rows,
    pub outlook: Outlook,
    pub window: Window,
    /// Gives a ball's path from the window's start.
    pub paths: Paths,
}

impl Strip {
    /// Takes the balls that start the round at an unusual velocity for the strip's strays.
    pub fn note_unusual(&mut self, rows: &Rows, outlook: Outlook) {
        let velocities = rows.vx[self.balls.clone()].iter().zip(&rows.vy[self.balls.clone()]);
        self.strays.clear();
        for (ball, (&vx, &vy)) in (self.balls.start as u32..).zip(velocities) {
            let velocity = Vec2::new(vx, vy);
            if outlook.usual.nearest_to(velocity) != velocity {
                self.strays.push(ball);
            }
        }
    }
}

impl Strays {
    pub fn len(&self) -> usize {
        self.balls.len()
    }

    pub fn take_from(&mut self, strips: &Strips) {
        self.balls.clear();
        strips.iter().for_each(|strip| self.balls.extend(&strip.strays));
    }

    /// The fastest pace at which a stray is on course to hit something.
    pub fn pace(&mut self, scene: &Scene<'_, impl Fn(usize) -> Path + Sync>) -> f32 {
        self.search(scene, |_, _| true);
        let pace = |pair: &[u32; 2]| {
            let [one, other] = pair.map(|ball| (scene.paths)(ball as usize));
            pace_of_hit(one.velocity.distance(other.velocity), [one.radius, other.radius])
        };
        self.meetings.iter().map(pace).fold(0.0, f32::max)
    }

    /// Fills `pairs` with those that may meet, and that the round has not listed.
    pub fn list(&mut self, scene: &Scene<'_, impl Fn(usize) -> Path + Sync>, pairs: &mut Pairs) {
        let listed = Search::new(scene.rows, scene.outlook);
        self.search(scene, |one, other| !listed.lists(one, other));
        // Two strays can find each other from both sides.
        self.meetings.sort_unstable();
        self.meetings.dedup();
        pairs.clear(0.0);
        self.meetings.iter().for_each(|&[first, second]| pairs.push(first, second));
    }

    /// Visits the balls that `ball` may meet, some of them twice. It can miss a larger stray.
    pub fn around(
        &self,
        scene: &Scene<'_, impl Fn(usize) -> Path>,
        ball: u32,
        visit: impl FnMut(usize),
    ) {
        scene.partners(ball as usize, &self.keys, &self.balls, visit);
    }

    fn search(
        &mut self,
        scene: &Scene<'_, impl Fn(usize) -> Path + Sync>,
        is_wanted: impl Fn(usize, usize) -> bool + Sync,
    ) {
        let Self { balls, keys, meetings } = self;
        let key_now = |ball: u32| {
            scene.rows.key_at(&scene.rows.classes[0], (scene.paths)(ball as usize).position)
        };
        let mut keyed: Vec<_> = balls.iter().map(|&ball| (key_now(ball), ball)).collect();
        keyed.sort_unstable();
        (*keys, *balls) = keyed.into_iter().unzip();

        let of_piece = |piece: &[u32]| {
            let mut found = Vec::new();
            for &stray in piece {
                scene.partners(stray as usize, keys, balls, |other| {
                    if is_wanted(stray as usize, other) {
                        found.push([stray.min(other as u32), stray.max(other as u32)]);
                    }
                });
            }
            found
        };
        meetings.clear();
        if balls.len() <= PIECE {
            meetings.extend(of_piece(balls));
        } else {
            meetings.par_extend(balls.par_chunks(PIECE).flat_map_iter(of_piece));
        }
    }
}

impl<Paths: Fn(usize) -> Path> Scene<'_, Paths> {
    /// Visits the balls that `stray` may meet within the window, some of them twice.
    fn partners(&self, stray: usize, keys: &[u32], strays: &[u32], mut visit: impl FnMut(usize)) {
        let Self { rows, outlook, window, .. } = *self;
        let path = (self.paths)(stray);
        let fastest = HOPELESS_PACE * path.radius.max(outlook.skin);
        if path.velocity.length_squared() > fastest * fastest {
            return;
        }
        // Another hit in the same substep can turn a near miss into a meeting.
        let slack = outlook.leeway(path.radius) / 2.0;
        let mut twins = 0;
        let mut has_room_after = |other: usize| {
            let other_path = (self.paths)(other);
            if other != stray && path.comes_within(slack, other_path, window.length) {
                visit(other);
                twins += usize::from(path.shares_place_with(other_path));
            }
            twins < MOST_TWINS
        };

        // Seen from the middle of the usual velocities, all but the strays move little.
        let drift = outlook.usual.middle();
        let travel = (path.velocity - drift) * window.length;

        // Of two strays, the one that reaches further finds the other.
        let reach = 2.0 * (travel.abs().max_element() + path.radius) + slack;
        let around = [path.position - reach, path.position + reach];
        let near_strays = rows.runs_in(keys, 0..keys.len(), &rows.classes[0], around);
        if !near_strays.flatten().all(|nth| has_room_after(strays[nth] as usize)) {
            return;
        }

        let from = path.position - drift * window.start;
        let from_halfway = (window.start + (window.length - outlook.duration) / 2.0).abs();
        let others_travel = outlook.usual.width() / 2.0 * (from_halfway + window.length / 2.0);
        for class in rows.classes.iter().filter(|class| !class.balls.is_empty()) {
            let reach = others_travel
                + (path.radius + class.largest + outlook.leeway(class.largest) + slack);
            let swept =
                [from + travel.min(Vec2::ZERO) - reach, from + travel.max(Vec2::ZERO) + reach];
            let near = rows.runs_in(&rows.key, class.balls.clone(), class, swept);
            if !near.flatten().all(&mut has_room_after) {
                return;
            }
        }
    }
}
