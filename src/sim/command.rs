//! Changes to a world between ticks.

use super::balls::Balls;
use super::bulk::Bulk;
use super::check::{COORDINATES, both_within, within};
use super::room::Fit;
use super::spawn::Source;
use super::undo::Removal;
use super::{Group, Hand, MAX_BALLS, MAX_GRAVITY, MAX_LENGTH, SimError, World};
use glam::Vec2;
use std::sync::Arc;

/// The wheel raises gravity to at most this many times its usual value.
const MOST_GRAVITY: f32 = 8.0;
/// What a scene without gravity of its own counts as its usual value.
const STAND_IN_GRAVITY: f32 = 0.04;

/// Something that a user does to a world. Positions and lengths are in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Adds one ball here.
    Spawn(Vec2),
    /// Removes all balls.
    Clear,
    /// Goes back to the starting balls. Gravity, window and switches stay as they are.
    Restart,
    /// Brings back the balls that the last `Clear`, `Restart` or `Fewer` removed. Balls that were
    /// added by hand since then stay.
    Undo,
    /// Throws every ball up, at speeds that fill the world.
    Throw,
    /// Ten times as many balls.
    More,
    /// A tenth as many balls, rounded up.
    Fewer,
    /// Turns gravity up, or down if negative. A notch is 1 under the classic rules, and otherwise a
    /// quarter of the scene's own gravity.
    GravityNotches(i32),
    /// The window's new logical size. A window with no area changes nothing.
    Resize(Vec2),
    /// Turns contact between balls on or off.
    SetCollide(bool),
    /// Turns the automatic throw on or off.
    SetAutoThrow(bool),
    /// A tool that acts on every tick, until this is given `None`.
    Hand(Option<Hand>),
    /// Drives balls away from a point.
    Blast {
        /// The centre.
        at: Vec2,
        /// The distance at which the blast has faded to nothing.
        reach: f32,
    },
    /// The most balls that this machine holds. It is neither saved nor hashed.
    SetBallLimit(usize),
}

impl World {
    /// Carries out `command`.
    ///
    /// # Errors
    /// If the balls would be too many or have no room, or a value is not a finite number. The
    /// world is then unchanged.
    pub fn apply(&mut self, command: Command) -> Result<(), SimError> {
        match command {
            Command::Spawn(at) => self.spawn_at(at)?,
            Command::Clear => self.keep_only(0)?,
            Command::Fewer => self.keep_only(self.len().div_ceil(10))?,
            Command::Restart => self.restart()?,
            Command::Undo => self.undo()?,
            Command::Throw => self.throw(),
            Command::More => self.multiply()?,
            Command::GravityNotches(notches) => self.turn_gravity(notches),
            Command::Resize(window) => self.resize(window)?,
            Command::SetCollide(collide) => self.set_collide(collide)?,
            Command::SetAutoThrow(on) => self.state.auto_throw = on,
            Command::Hand(Some(hand)) => {
                check_circle(hand.at, hand.reach)?;
                self.hand = Some(hand);
                self.hand_was_at.get_or_insert(hand.at);
            }
            Command::Hand(None) => (self.hand, self.hand_was_at) = (None, None),
            Command::Blast { at, reach } => {
                check_circle(at, reach)?;
                self.blast(at, reach);
            }
            Command::SetBallLimit(limit) => self.ball_limit = limit.min(MAX_BALLS),
        }
        Ok(())
    }

    /// Drops all but the first `count` balls for good, which takes no memory.
    ///
    /// # Errors
    /// If those that are left have no room. The world is then unchanged.
    pub fn truncate(&mut self, count: usize) -> Result<(), SimError> {
        let fit = self.fit_for_first(count.min(self.len()))?;
        self.state.balls.truncate(count);
        self.free_working_memory();
        self.move_into(fit);
        self.renew_roster();
        Ok(())
    }

    fn spawn_at(&mut self, at: Vec2) -> Result<(), SimError> {
        check_circle(at, 0.0)?;
        self.admit(self.len() + 1)?;
        let (model, mut generator) = (self.setup.model_group(), self.state.generator);
        let mut dice = generator.stream().dice(0);
        let turn = dice.unit();
        let mut ball = Source::new(&model, self.size(), self.state.growth).ball(&mut dice, turn);
        ball.position = at;
        self.state.balls.push(ball);
        let fit = self.keep_if_room(self.len() - 1)?;
        self.state.generator = generator;
        self.grow_to(fit);
        Ok(())
    }

    fn multiply(&mut self) -> Result<(), SimError> {
        let had = self.len();
        let wanted = had.max(1).saturating_mul(10);
        self.admit(wanted)?;
        let mut model = self.setup.model_group();
        // A spot or an emitter's mouth is no place for a crowd.
        if model.count <= 1 || model.rate.is_some() {
            model = Group { x: None, y: None, ..model };
        }
        let mut generator = self.state.generator;
        let source = Source::new(&model, self.size(), self.state.growth);
        self.state.balls.try_reserve(wanted - had)?;
        self.state.balls.spawn(&source, wanted - had, generator.stream());
        let fit = self.keep_if_room(had)?;
        self.state.generator = generator;
        self.move_into(fit);
        if self.is_fountain() {
            self.stagger(had);
        } else if self.is_plain_and_distant() {
            self.paint_by_place(had);
        }
        Ok(())
    }

    /// Finds room for the balls. If there is none, it takes away those from `first_new` on.
    pub(super) fn keep_if_room(&mut self, first_new: usize) -> Result<Fit, SimError> {
        let fit = self.fit_for_first(self.len());
        match fit {
            Ok(_) => self.renew_roster(),
            Err(_) => self.state.balls.truncate(first_new),
        }
        fit
    }

    fn fit_for_first(&self, count: usize) -> Result<Fit, SimError> {
        let bulk = || Bulk::of(&self.state.balls.radius[..count]);
        self.fit(self.state.collide, self.base_size(), bulk)
    }

    fn keep_only(&mut self, count: usize) -> Result<(), SimError> {
        let fit = self.fit_for_first(count)?;
        let mut removal = self.removal(count);
        removal.balls = Arc::new(self.state.balls.split_off(count));
        self.history.push(removal);
        if count == 0 {
            self.state.emitted.fill(0);
        }
        self.free_working_memory();
        self.move_into(fit);
        self.renew_roster();
        Ok(())
    }

    fn restart(&mut self) -> Result<(), SimError> {
        let mut removal = self.removal(0);
        removal.balls = Arc::new(self.populate()?);
        removal.replaced_by = self.len();
        self.history.push(removal);
        Ok(())
    }

    /// The record of a removal that is about to happen, still without its balls.
    fn removal(&self, at: usize) -> Removal {
        let emitted = self.state.emitted.clone();
        Removal { balls: Arc::default(), at, replaced_by: 0, size: self.size(), emitted }
    }

    fn undo(&mut self) -> Result<(), SimError> {
        let Some(removal) = self.history.last() else { return Ok(()) };
        let replaced =
            removal.at.min(self.len())..(removal.at + removal.replaced_by).min(self.len());
        self.admit(self.len() - replaced.len() + removal.balls.len())?;
        let radii = &self.state.balls.radius;
        let parts = [&radii[..replaced.start], &removal.balls.radius, &radii[replaced.end..]];
        let bulk = || parts.map(Bulk::of).into_iter().fold(Bulk::default(), Bulk::with);
        let fit = self.fit(self.state.collide, self.base_size(), bulk)?;

        let Some(removal) = self.history.pop() else { return Ok(()) };
        self.grow_to(fit);
        let mut balls: Balls = Arc::unwrap_or_clone(removal.balls);
        balls.stretch(self.size() / removal.size);
        if replaced.len() == self.len() {
            self.state.balls = balls;
        } else {
            self.state.balls.splice(replaced, balls);
        }
        self.state.emitted = removal.emitted;
        self.move_into(fit);
        self.renew_roster();
        Ok(())
    }

    fn turn_gravity(&mut self, notches: i32) {
        let own = self.setup.gravity;
        let usual = if own > 0.0 { own } else { STAND_IN_GRAVITY };
        let (notch, most) = match self.is_classic() {
            true => (1.0, MOST_GRAVITY.max(own)),
            false => (usual / 4.0, (usual * MOST_GRAVITY).min(MAX_GRAVITY)),
        };
        let now = self.state.gravity;
        let turned = (now + notch * notches as f32).clamp(0.0, most.max(now));
        // Notches that are not exact in binary must still lead back to no gravity at all.
        self.state.gravity = if turned < notch * 1e-3 { 0.0 } else { turned };
    }

    fn resize(&mut self, window: Vec2) -> Result<(), SimError> {
        both_within("window", window, 0.0..=MAX_LENGTH)?;
        if window.min_element() == 0.0 {
            return Ok(());
        }
        let window = window.max(Vec2::ONE);
        if self.setup.world.is_some() || window == self.state.window {
            self.state.window = window;
            return Ok(());
        }
        let fit = self.fit(self.state.collide, window, || Bulk::of(&self.state.balls.radius))?;
        let former = self.size();
        let was_grown = self.state.growth > 1.0;
        self.state.window = window;
        self.adopt(fit);
        // A camera fits a grown world, so there the balls keep their places on the screen.
        if was_grown || self.state.growth > 1.0 {
            let stretch = self.size() / former;
            self.state.balls.stretch(stretch);
            self.renew_roster();
        }
        self.confine();
        self.move_into(fit);
        Ok(())
    }

    fn set_collide(&mut self, collide: bool) -> Result<(), SimError> {
        if collide != self.state.collide {
            let fit = self.fit(collide, self.base_size(), || Bulk::of(&self.state.balls.radius))?;
            self.state.collide = collide;
            self.move_into(fit);
        }
        Ok(())
    }
}

fn check_circle(at: Vec2, reach: f32) -> Result<(), SimError> {
    // A pointer can be far outside a grown world that is seen from afar.
    let far = COORDINATES.end() * 1e6;
    both_within("position", at, -far..=far)?;
    Ok(within("reach", reach, 0.0..=far)?)
}
