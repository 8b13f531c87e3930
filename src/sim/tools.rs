//! What acts on balls besides gravity and contact: the hand, blasts, throws and flips.

use super::balls::Ball;
use super::flight::throw_speed;
use super::spawn::{Source, scatter};
use super::{Group, Span, World};
use glam::Vec2;

/// Places that are tried for each new colliding ball before it has to wait for the next tick.
const TRIES: usize = 4;
/// The most balls that a hand pours in a tick.
const MOST_POURED: f32 = 200.0;

/// A tool that is held at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hand {
    /// What it does.
    pub tool: Tool,
    /// Where it is, in world units.
    pub at: Vec2,
    /// The radius that it acts in, in world units.
    pub reach: f32,
}

/// What a [`Hand`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Adds a stream of balls.
    Pour,
    /// Carries the balls within reach. They keep the hand's speed when it lets go.
    Grab,
}

impl World {
    pub(super) fn use_hand(&mut self) {
        let Some(hand) = self.hand else { return };
        let was_at = self.hand_was_at.replace(hand.at).unwrap_or(hand.at);
        match hand.tool {
            Tool::Pour => self.pour(hand),
            Tool::Grab => self.grab(hand, was_at),
        }
    }

    fn grab(&mut self, Hand { at, reach, .. }: Hand, was_at: Vec2) {
        // The lag smooths a pointer that reports less often than the world ticks.
        const FOLLOW: f32 = 0.5;
        const PULL: f32 = 0.04;
        let center = was_at.lerp(at, FOLLOW);
        self.hand_was_at = Some(center);
        let carried = center - was_at - Vec2::Y * self.gravity() / 2.0;
        // Balls that pass through each other would all be pulled onto one spot.
        let slack = if self.collides() { 0.3 * reach } else { 0.7 * reach };
        self.state.balls.edit_each(|_, ball| {
            let offset = was_at - ball.position;
            let distance = offset.length();
            if distance < reach + ball.radius {
                let pull = offset.normalize_or_zero() * (distance - slack).max(0.0) * PULL;
                ball.velocity = carried + pull;
            }
        });
    }

    fn pour(&mut self, Hand { at, reach, .. }: Hand) {
        let model = self.setup.model_group();
        let radius = model.radius.at(0.5);
        let mouth = reach / 2.0;
        let size = self.size();
        let around = |middle: f32, end: f32| {
            Some(Span::new((middle - mouth).clamp(0.0, end), (middle + mouth).clamp(0.0, end)))
        };
        let speed = (radius / 2.0).max(throw_speed(self.gravity(), radius));
        let group = Group {
            x: around(at.x, size.x),
            y: around(at.y, size.y),
            vx: Some(Span::new(-0.2 * speed, 0.2 * speed)),
            vy: Some(Span::new(0.8 * speed, speed)),
            ..model
        };
        let count = (mouth / radius / 2.0).clamp(1.0, MOST_POURED) as usize;
        let turn = (self.state.ticks % 600) as f32 / 600.0;
        let balls = self.free_balls(&Source::new(&group, size, 1.0), count, turn);
        self.add(&balls);
    }

    /// Up to `count` new balls from `source`. If balls collide, they touch no other.
    pub(super) fn free_balls(&mut self, source: &Source<'_>, count: usize, turn: f32) -> Vec<Ball> {
        let mut dice = self.state.generator.stream().dice(0);
        let drawn = std::iter::repeat_with(|| source.ball(&mut dice, turn));
        if !self.collides() {
            return drawn.take(count).collect();
        }
        let drawn: Vec<Ball> = drawn.take(count * TRIES).collect();
        super::room::untouched(&self.state.balls, drawn, count)
    }

    /// Adds as many of `balls` as the limit and the room allow, and returns how many that is.
    pub(super) fn add(&mut self, balls: &[Ball]) -> usize {
        let had = self.len();
        let balls = &balls[..balls.len().min(self.ball_limit.saturating_sub(had))];
        if !balls.is_empty() {
            balls.iter().for_each(|&ball| self.state.balls.push(ball));
            if let Ok(fit) = self.keep_if_room(had) {
                self.grow_to(fit);
            }
        }
        self.len() - had
    }

    pub(super) fn flip_when_due(&mut self) {
        let ticks = self.state.ticks;
        if self
            .setup
            .flip_every
            .is_some_and(|every| ticks > 0 && ticks.is_multiple_of(every.into()))
        {
            let size = self.size();
            self.state.balls.edit_each(|_, ball| {
                (ball.position, ball.velocity) = (size - ball.position, -ball.velocity);
            });
            self.renew_roster();
        }
    }

    pub(super) fn throw(&mut self) {
        let salt = self.state.generator.stream().salt();
        let (gravity, collides) = (self.gravity(), self.collides());
        self.state.balls.edit_each(|index, ball| {
            let height = (ball.position.y - ball.radius) * scatter(index as u32, salt);
            ball.velocity.y = -throw_speed(gravity, height);
            // A resting pile has no sideways speed of its own to spread by.
            if collides {
                ball.velocity.x += ball.velocity.y * (scatter(index as u32, !salt) - 0.5);
            }
        });
    }

    pub(super) fn blast(&mut self, at: Vec2, reach: f32) {
        // Enough to lift a ball by six times the reach, or to clear it quickly when weightless.
        let strength = (12.0 * self.gravity() * reach).sqrt().max(reach / 16.0);
        self.state.balls.edit_each(|_, ball| {
            let offset = ball.position - at;
            let share = offset.length() / (reach + ball.radius);
            if share < 1.0 {
                ball.velocity +=
                    offset.normalize_or(Vec2::NEG_Y) * strength * (1.0 - share * share);
            }
        });
    }
}
