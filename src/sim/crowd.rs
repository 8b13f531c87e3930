//! Starts for large crowds, where the classic start would show little.
//!
//! New classic balls fall together, so a crowd of them bounces as one band. And seen from afar,
//! their random colours average to grey.

use super::World;
use super::flight::throw_speed;
use super::spawn::{gradient, scatter};
use crate::Color;
use glam::Vec2;

/// In a world that has grown this much, a ball is only a few pixels wide.
const DISTANT_GROWTH: f32 = 3.0;
/// The share of the world's width that a stacked crowd takes.
const STACK_WIDTH: f32 = 0.66;
const SPECTRUM: [Color; 7] = [
    Color::rgb(74, 240, 192),
    Color::rgb(34, 184, 230),
    Color::rgb(91, 95, 240),
    Color::rgb(196, 75, 196),
    Color::rgb(255, 94, 108),
    Color::rgb(255, 179, 71),
    Color::rgb(255, 243, 176),
];

impl World {
    /// Gives the balls from `first` on upward and downward speeds that put them out of step.
    pub(super) fn stagger(&mut self, first: usize) {
        let salt = self.state.generator.stream().salt();
        let fastest = throw_speed(self.gravity(), 0.5 * self.size().y);
        self.state.balls.edit_from(first, |index, ball| {
            ball.velocity.y = fastest * (2.0 * scatter(index as u32, salt) - 1.0);
        });
    }

    /// Whether the balls are seen from afar, and the scene leaves their places and colours open.
    pub(super) fn is_plain_and_distant(&self) -> bool {
        let mut groups = self.setup.balls.iter();
        let plain = groups.all(|group| group.x.or(group.y).is_none() && group.colors.is_empty());
        plain && self.state.growth > DISTANT_GROWTH
    }

    /// Stands the balls in a block against the left wall, to collapse in a wave.
    pub(super) fn stack_against_wall(&mut self) {
        let salts = [(); 2].map(|()| self.state.generator.stream().salt());
        let block = self.size() * Vec2::new(STACK_WIDTH, 1.0);
        self.state.balls.edit_each(|index, ball| {
            ball.position = block * Vec2::from(salts.map(|salt| scatter(index as u32, salt)));
        });
    }

    /// Colours the balls from `first` on by where they are, so that the flow shows as they mix.
    pub(super) fn paint_by_place(&mut self, first: usize) {
        let width = self.state.balls.x.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        self.state.balls.edit_from(first, |_, ball| {
            ball.color = gradient(&SPECTRUM, ball.position.x / width);
        });
    }
}
