//! The world: its state, its tick, and what can be read from it.

use super::balls::{Balls, CHUNK};
use super::bulk::Bulk;
use super::contact::{Boundary, Memory, ObstacleGrid, Physics, Setting, Solver};
use super::flight::{Bounce, Flight};
use super::spawn::{Generator, Source, mix};
use super::undo::History;
use super::{
    Hand, Look, MAX_BALLS, Obstacle, Rules, Setup, SimError, Start, VectorLevel, Velocities,
};
use crate::{Columns, Report};
use glam::{UVec2, Vec2};
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The automatic throw leaves crowds of up to this many alone.
pub(super) const CROWD: usize = 1000;

/// Balls in a box.
///
/// ```
/// use ballstorm::sim::{Command, Setup, World};
///
/// let mut world = World::new(Setup::classic(100), 7)?;
/// world.apply(Command::More)?;
/// world.tick();
/// assert_eq!(world.balls().len(), 1000);
/// # Ok::<(), ballstorm::sim::SimError>(())
/// ```
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) setup: Arc<Setup>,
    /// The balls that replace the setup's groups, kept for a restart.
    pub(crate) start: Option<Arc<Start>>,
    pub(crate) state: State,
    pub(super) hand: Option<Hand>,
    /// Where the hand was at the last tick.
    pub(super) hand_was_at: Option<Vec2>,
    pub(super) history: History,
    pub(super) ball_limit: usize,
    pub(super) obstacles: ObstacleGrid,
    pub(super) solver: Solver,
    pub(super) vectors: VectorLevel,
    roster: u64,
}

/// What changes as a world runs.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub balls: Balls,
    pub generator: Generator,
    pub ticks: u64,
    /// The window's size now.
    pub window: Vec2,
    /// How many times larger than written the world has grown, to hold colliding balls.
    pub growth: f32,
    /// Gravity as the user set it, before lightening.
    pub gravity: f32,
    /// The share of that gravity which acts.
    pub lightness: f32,
    pub collide: bool,
    pub auto_throw: bool,
    /// The number of balls that each emitter has given.
    pub emitted: Vec<u64>,
    /// Where each emitter goes on looking for a ball of its own to take back.
    pub recycle_from: Vec<u32>,
    pub contacts: Memory,
}

impl World {
    /// The world that `setup` describes, with random values drawn from `seed`.
    ///
    /// # Errors
    /// If a value is out of range, or the balls have no room.
    pub fn new(setup: Setup, seed: u64) -> Result<Self, SimError> {
        Self::with_start(setup, seed, None, MAX_BALLS)
    }

    /// Like [`new`](Self::new), but `start` takes the place of the setup's groups of balls, and
    /// the count may never pass `ball_limit`.
    ///
    /// # Errors
    /// If a value is out of range, or the balls are too many or have no room.
    pub fn with_start(
        setup: Setup,
        seed: u64,
        start: Option<Start>,
        ball_limit: usize,
    ) -> Result<Self, SimError> {
        let limit = ball_limit.min(MAX_BALLS);
        let wanted = start.as_ref().map_or(setup.final_count(), |start| start.x.len());
        if wanted > limit {
            return Err(SimError::TooManyBalls { wanted, limit });
        }
        let state = State {
            balls: Balls::default(),
            generator: Generator::new(seed),
            ticks: 0,
            window: setup.window.as_vec2(),
            growth: 1.0,
            gravity: setup.gravity,
            lightness: 1.0,
            collide: setup.collide,
            auto_throw: false,
            emitted: vec![0; setup.emitters.len()],
            recycle_from: vec![0; setup.emitters.len()],
            contacts: Memory::default(),
        };
        let mut world = Self::from_parts(setup, start, state, limit)?;
        world.check_crowding(wanted)?;
        world.populate()?;
        Ok(world)
    }

    /// A world in `state`, once all three parts have passed their checks.
    pub(crate) fn from_parts(
        setup: Setup,
        start: Option<Start>,
        state: State,
        ball_limit: usize,
    ) -> Result<Self, SimError> {
        setup.check()?;
        start.as_ref().map_or(Ok(()), Start::check)?;
        state.check(&setup)?;
        Ok(Self {
            obstacles: ObstacleGrid::new(setup.obstacles(state.growth)),
            solver: Solver::default(),
            setup: Arc::new(setup),
            start: start.map(Arc::new),
            state,
            hand: None,
            hand_was_at: None,
            history: History::default(),
            ball_limit: ball_limit.min(MAX_BALLS),
            vectors: VectorLevel::best(),
            roster: fresh_roster(),
        })
    }

    /// Goes back to the starting balls, and returns those that were there.
    pub(super) fn populate(&mut self) -> Result<Balls, SimError> {
        let count = self.starting_len();
        self.admit(count)?;
        let (size, mut generator) = (self.base_size(), Generator::new(self.state.generator.seed));
        let mut balls = Balls::default();
        if let Some(start) = &self.start {
            let model = self.setup.model_group();
            balls = Balls::given(start, &Source::new(&model, size, 1.0), generator.stream());
        } else {
            balls.try_reserve(count)?;
            for group in &self.setup.balls {
                balls.spawn(&Source::new(group, size, 1.0), group.count, generator.stream());
            }
        }
        let fit = self.fit(self.state.collide, size, || Bulk::of(&balls.radius))?;

        let former = std::mem::replace(&mut self.state.balls, balls);
        (self.state.generator, self.state.ticks) = (generator, 0);
        self.state.emitted.fill(0);
        self.state.contacts = Memory::default();
        self.state.growth = 1.0;
        self.obstacles = ObstacleGrid::new(self.setup.obstacles(1.0));
        // Given balls that reach past the world were taken from one that had grown already.
        let balls = &self.state.balls;
        if self.start.is_some() && (0..count).any(|ball| balls.position(ball).cmpgt(size).any()) {
            self.adopt(fit);
        }
        self.grow_to(fit);
        if self.start.is_none() && self.is_plain_and_distant() {
            self.stack_against_wall();
            self.paint_by_place(0);
        }
        self.move_into(fit);
        self.renew_roster();
        Ok(former)
    }

    /// Refuses a count past the limit.
    pub(super) fn admit(&self, wanted: usize) -> Result<(), SimError> {
        let limit = self.ball_limit;
        if wanted > limit { Err(SimError::TooManyBalls { wanted, limit }) } else { Ok(()) }
    }

    pub(super) fn renew_roster(&mut self) {
        self.roster = fresh_roster();
    }

    /// Advances the world by one tick.
    pub fn tick(&mut self) {
        self.advance(None);
    }

    /// Like [`tick`](Self::tick), but balls that fly without contacts are reported in the same pass
    /// over memory that moves them: all of them, once each. With contacts, none are.
    pub fn tick_and_report(&mut self, report: Report) {
        self.advance(Some(report));
    }

    fn advance(&mut self, report: Option<Report>) {
        self.use_hand();
        self.run_emitters();
        self.flip_when_due();
        if self.needs_substeps() {
            self.solve_contacts();
        } else {
            self.fly(report.filter(|_| !self.state.collide));
            if self.state.collide {
                let (solver, balls, setting) = self.solver();
                solver.bounce_overlaps(balls, setting);
            }
        }
        self.state.ticks = self.state.ticks.wrapping_add(1);
    }

    /// Whole steps cannot carry a pile, or keep the energy of a ball that bounces under gravity.
    fn needs_substeps(&self) -> bool {
        match self.setup.rules {
            Rules::Smooth => true,
            Rules::Simple if self.setup.restitution == 1.0 => self.gravity() > 0.0,
            Rules::Simple | Rules::Classic => self.state.collide,
        }
    }

    fn solve_contacts(&mut self) {
        let mut memory = std::mem::take(&mut self.state.contacts);
        memory.begin_tick(self.state.ticks);
        let (solver, balls, setting) = self.solver();
        solver.tick(balls, &mut memory, setting);
        self.state.contacts = memory;
    }

    /// The contact solver, with what it works on and in.
    pub(super) fn solver(&mut self) -> (&mut Solver, &mut Balls, Setting<'_>) {
        let Setup { restitution, friction, ceiling, .. } = *self.setup;
        let setting = Setting {
            physics: Physics {
                gravity: Vec2::Y * self.gravity(),
                restitution,
                friction,
                collide: self.state.collide,
            },
            boundary: Boundary { size: self.size(), ceiling, obstacles: &self.obstacles },
            vectors: self.vectors,
        };
        (&mut self.solver, &mut self.state.balls, setting)
    }

    /// Whether the automatic throw is at work.
    pub(super) fn is_fountain(&self) -> bool {
        self.state.auto_throw && self.is_classic() && self.len() > CROWD
    }

    fn fly(&mut self, report: Option<Report>) {
        let bounce = if !self.is_classic() {
            Bounce::Restitution(self.setup.restitution)
        } else if self.is_fountain() {
            if self.state.ticks == 0 && self.start.is_none() {
                self.stagger(0);
            }
            Bounce::HopOrThrow { salt: self.state.generator.stream().salt(), crowd: self.len() }
        } else {
            Bounce::Hop
        };
        let (size, ceiling) = (self.size(), self.setup.ceiling);
        Flight { size, ceiling, gravity: self.gravity(), bounce }.tick(
            &mut self.state.balls,
            self.vectors,
            report,
        );
    }

    /// The balls, in paint order.
    pub fn balls(&self) -> Columns<'_> {
        let Balls { x, y, radius, color, .. } = &self.state.balls;
        Columns { x, y, radius, color }
    }

    /// The balls' velocities, in paint order.
    pub fn velocity(&self) -> Velocities<'_> {
        Velocities { x: &self.state.balls.vx, y: &self.state.balls.vy }
    }

    /// The number of balls.
    pub fn len(&self) -> usize {
        self.state.balls.len()
    }

    /// The number of balls after a restart.
    pub fn starting_len(&self) -> usize {
        self.start.as_ref().map_or(self.setup.starting_count(), |start| start.x.len())
    }

    /// Whether there are no balls.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The world's size. Its top left corner is the origin.
    pub fn size(&self) -> Vec2 {
        self.base_size() * self.state.growth
    }

    /// The world's size before it grew.
    pub(super) fn base_size(&self) -> Vec2 {
        self.setup.world.unwrap_or(self.state.window)
    }

    /// The window in logical pixels: the scene's own, until a resize.
    pub fn window_size(&self) -> UVec2 {
        self.state.window.round().as_uvec2()
    }

    /// Whether the world is the window, so that a camera shows it 1:1. If not, it has a size of its
    /// own or has grown, and a camera should fit it.
    pub fn follows_window(&self) -> bool {
        self.setup.world.is_none() && self.state.growth == 1.0
    }

    /// The speed that a ball gains downward in a tick.
    pub fn gravity(&self) -> f32 {
        self.state.gravity * self.state.lightness
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> f32 {
        self.setup.tick_rate
    }

    /// The number of ticks since the start or the last restart.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    /// Whether balls hit each other.
    pub fn collides(&self) -> bool {
        self.state.collide
    }

    /// Whether the classic rules apply now. They do not while balls collide.
    pub fn is_classic(&self) -> bool {
        self.setup.rules == Rules::Classic && !self.state.collide
    }

    /// Whether the floor throws the spent balls of a classic crowd up again.
    pub fn auto_throw(&self) -> bool {
        self.state.auto_throw
    }

    /// Whether [`Command::Undo`](super::Command::Undo) has anything to bring back.
    pub fn can_undo(&self) -> bool {
        self.history.last().is_some()
    }

    /// The scene's name.
    pub fn name(&self) -> &str {
        &self.setup.name
    }

    /// The description that the world started from.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The scene's colours and style.
    pub fn look(&self) -> &Look {
        &self.setup.look
    }

    /// The pegs and segments, at the world's present size.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles.obstacles
    }

    /// A stamp that changes whenever the count, order, radii or colours of the balls do, or balls
    /// jump to new places. Worlds share a stamp only if one is a clone of the other.
    pub fn roster(&self) -> u64 {
        self.roster
    }

    /// A hash of the balls and of all else that changes as the world runs.
    pub fn state_hash(&self) -> u64 {
        let fold = |hash: u64, value: u64| mix(hash ^ value).wrapping_add(1);
        let state = &self.state;
        let columns = state.balls.numbers().map(bytemuck::cast_slice::<_, u8>);
        let mut words = vec![state.generator.seed, state.generator.streams, state.ticks];
        words.extend([state.collide, state.auto_throw].map(u64::from));
        let (size, gravity) = (self.size(), self.gravity());
        words.extend([size.x, size.y, gravity].map(|value| u64::from(value.to_bits())));
        words.extend(&state.emitted);
        words.extend(state.collide.then_some(u64::from(state.contacts.stir.to_bits())));
        words.extend(state.recycle_from.iter().copied().map(u64::from));
        let others = [
            bytemuck::cast_slice(&state.balls.color),
            bytemuck::cast_slice(&state.balls.emitter),
            bytemuck::cast_slice(&state.contacts.ties),
            bytemuck::cast_slice(&state.contacts.grips),
        ];
        for column in columns.into_iter().chain(others) {
            words.par_extend(column.par_chunks(4 * CHUNK).map(|bytes| {
                let values =
                    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word).into());
                values.fold(0, fold)
            }));
        }
        words.into_iter().fold(0, fold)
    }

    /// The memory that a ball takes, in bytes, not counting balls kept for an undo.
    pub const fn bytes_per_ball(collide: bool) -> usize {
        if collide { 400 } else { 24 }
    }

    /// The most memory that the given starting balls take, in bytes. They are kept for a restart.
    pub fn start_bytes(&self) -> usize {
        self.start.as_ref().map_or(0, |start| start.x.len() * Self::bytes_per_ball(false))
    }

    /// Frees what contacts work in, until the next tick. A ball then takes as much memory as one
    /// that does not collide.
    pub fn free_working_memory(&mut self) {
        self.solver = Solver::default();
    }

    /// Chooses the vector instructions. This changes the speed, never the result.
    pub fn set_vector_level(&mut self, level: VectorLevel) {
        self.vectors = level;
    }
}

fn fresh_roster() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
