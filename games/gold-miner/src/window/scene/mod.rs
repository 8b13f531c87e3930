//! The picture of a game: earth, things and miners, in the field's units.

mod miner;
mod things;

use ballstorm::app::Canvas;
use ballstorm::render::{Shape, Transform};
use ballstorm::{Color, Vec2};

use super::art::{Art, Piece};
use super::palette::{FROST, SHIRTS, faded};
use crate::rules::{FIELD, Game, HookState, Kind, LAYER_EDGES, MAX_PLAYERS, SURFACE_Y, VALUES};
pub use miner::Pose;
use things::Plight;
pub use things::drawing;

/// The middle of the sun in `mine.svg`.
pub const SUN: Vec2 = Vec2::new(820.0, 62.0);
const SNOWFLAKE_MIDDLE: Vec2 = Vec2::new(FIELD.x / 2.0, (SURFACE_Y + FIELD.y) / 2.0);
const THAW_TICKS: f32 = 60.0;

/// How a game is shown.
#[derive(Clone, Copy)]
pub struct Staging {
    pub poses: [Pose; MAX_PLAYERS],
    /// How far a blast has knocked everything aside.
    pub shake: Vec2,
}

impl Staging {
    pub const CALM: Self = Self { poses: [Pose::AT_EASE; MAX_PLAYERS], shake: Vec2::ZERO };
}

pub fn paint(canvas: &mut Canvas, art: &Art, game: &Game, staging: Staging) {
    let ticks = game.ticks as f32;
    art.paint_backdrop(canvas, Piece::Mine);
    if game.frozen_ticks > 0 {
        let opacity = 0.55 * (game.frozen_ticks as f32 / THAW_TICKS).min(1.0);
        let snowflake = art.at(Piece::GreatSnowflake, SNOWFLAKE_MIDDLE).turned(0.008 * ticks);
        canvas.sprite(snowflake.tinted(faded(FROST, opacity)));
    }
    canvas.transformed(Transform::at(staging.shake), |canvas| {
        let plight = if game.frozen_ticks > 0 { Plight::Frozen } else { Plight::Free };
        // The clip also keeps these sprites in a draw of their own, with the cheapest shader.
        canvas.clipped(Vec2::Y * SURFACE_Y, FIELD, |canvas| {
            for thing in &game.things {
                things::paint(canvas, art, thing, ticks, plight);
            }
        });
        for ((miner, pose), shirt) in game.miners.iter().zip(staging.poses).zip(SHIRTS) {
            miner::paint(canvas, art, miner, pose, shirt, ticks);
        }
    });
}

/// The debug view: what the rules test against.
pub fn paint_outlines(canvas: &mut Canvas, game: &Game) {
    const CATCHES: Color = Color::rgb(0x30, 0xff, 0x90);
    const DESTROYS: Color = Color::rgb(0xff, 0x38, 0x60);
    const GUIDE: Color = Color::WHITE.with_alpha(110);
    for y in LAYER_EDGES {
        canvas.shape(Shape::line(Vec2::new(0.0, y), FIELD.with_y(y), 1.0, GUIDE));
    }
    canvas.shape(Shape::panel(Vec2::ZERO, FIELD, 0.0, CATCHES).stroked(4.0));
    for thing in &game.things {
        canvas.shape(Shape::ring(thing.at, thing.radius(), 2.0, CATCHES));
        let reach = match thing.kind {
            Kind::Tnt => VALUES.blast_radius,
            Kind::Goblin => VALUES.goblin_reach,
            _ => continue,
        };
        canvas.shape(Shape::ring(thing.at, reach, 1.5, DESTROYS));
    }
    for hook in game.miners.iter().map(|miner| miner.hook) {
        let far = hook.pivot + hook.direction() * FIELD.length();
        canvas.shape(Shape::line(hook.tip(), far, 1.0, GUIDE));
        canvas.shape(Shape::disc(hook.tip(), 3.5, DESTROYS));
    }
}

/// The game `progress` of the way from one tick to the next, for displays faster than the ticks.
pub fn between(earlier: &Game, later: &Game, progress: f32) -> Game {
    let mut shown = later.clone();
    for thing in &mut shown.things {
        if let Some(was) = earlier.things.iter().find(|was| was.id == thing.id) {
            thing.at = was.at.lerp(thing.at, progress);
        }
    }
    for (miner, was) in shown.miners.iter_mut().zip(&earlier.miners) {
        let (later_tip, hook) = (miner.hook.tip(), &mut miner.hook);
        hook.angle = was.hook.angle + progress * (hook.angle - was.hook.angle);
        hook.length = was.hook.length + progress * (hook.length - was.hook.length);
        let shift = hook.tip() - later_tip;
        if let HookState::Pulling(catch) = &mut hook.state {
            catch.at += shift;
        }
    }
    shown
}
