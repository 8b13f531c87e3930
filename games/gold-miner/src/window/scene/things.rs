//! Minerals and creatures. Offsets are in the units of their sheets.

use std::f32::consts::{PI, TAU};

use ballstorm::app::Canvas;
use ballstorm::render::Transform;
use ballstorm::{Color, Vec2};

use crate::rules::{Kind, Thing};
use crate::window::art::{Art, Piece};

/// Each nugget glints once in this many ticks, and a diamond three times.
const GLINT_PERIOD: f32 = 210.0;
const GLINT_TICKS: f32 = 30.0;
/// The legs on a creature's far side.
const SHADED: Color = Color::rgb(205, 190, 190);
/// The radius of a creature that just fits the block of ice.
const ICE_RADIUS: f32 = 24.0;

/// What a creature is doing.
#[derive(Clone, Copy, PartialEq)]
pub enum Plight {
    Free,
    Frozen,
    /// On a rope that is turned by this angle.
    Hooked(f32),
}

/// A picture of a kind, and the radius that it has in its sheet.
pub fn drawing(kind: Kind) -> (Piece, f32) {
    match kind {
        Kind::SmallGold => (Piece::SmallGold, 17.0),
        Kind::MediumGold => (Piece::MediumGold, 29.0),
        Kind::LargeGold => (Piece::LargeGold, 50.0),
        Kind::SmallRock => (Piece::SmallRock, 24.0),
        Kind::LargeRock => (Piece::LargeRock, 37.0),
        Kind::Diamond => (Piece::Diamond, 15.0),
        Kind::Tnt => (Piece::Tnt, 27.0),
        Kind::Pig => (Piece::WholePig, 25.0),
        Kind::Bat => (Piece::WholeBat, 18.0),
        Kind::Goblin => (Piece::WholeGoblin, 27.0),
    }
}

pub fn paint(canvas: &mut Canvas, art: &Art, thing: &Thing, ticks: f32, plight: Plight) {
    let (piece, drawn_radius) = drawing(thing.kind);
    // Each thing has a clock and a tilt of its own.
    let own_ticks = ticks + 67.0 * thing.id as f32;
    let tilt = if thing.kind.is_creature() { 0.0 } else { 0.35 * (thing.id as f32 * 2.0).sin() };
    // Legs follow the ground covered, so they stop when their owner does.
    let (turn, stride, flap) = match plight {
        Plight::Free => (tilt, 0.2 * thing.at.x, 0.4 * own_ticks),
        Plight::Frozen => (tilt, 0.2 * thing.at.x, 0.0),
        Plight::Hooked(rope) => (tilt + rope / 2.0, 0.6 * own_ticks, 0.8 * own_ticks),
    };
    let place = Transform::at(thing.at).turned(turn).scaled(thing.radius() / drawn_radius);
    canvas.transformed(if thing.faces_left() { place.mirrored() } else { place }, |canvas| {
        match thing.kind {
            Kind::Pig => pig(canvas, art, stride, thing.has_diamond, own_ticks),
            Kind::Bat => bat(canvas, art, flap),
            Kind::Goblin => goblin(canvas, art, 2.0 * stride),
            _ => canvas.sprite(art.at(piece, Vec2::ZERO)),
        }
        let highlight = Vec2::splat(-0.42 * drawn_radius);
        match thing.kind {
            Kind::SmallGold | Kind::MediumGold | Kind::LargeGold => {
                glint(canvas, art, highlight, own_ticks % GLINT_PERIOD);
            }
            Kind::Diamond => glint(canvas, art, highlight, own_ticks % (GLINT_PERIOD / 3.0)),
            Kind::Tnt if thing.fuse.is_some() => {
                canvas.sprite(
                    art.scaled(Piece::Fireball, Vec2::new(12.0, -33.0), 0.15).turned(ticks),
                );
            }
            _ => {}
        }
    });
    if plight == Plight::Frozen && thing.kind.is_creature() {
        canvas.sprite(art.scaled(Piece::Ice, thing.at, thing.radius() / ICE_RADIUS));
    }
}

fn glint(canvas: &mut Canvas, art: &Art, place: Vec2, age: f32) {
    if age < GLINT_TICKS {
        let progress = age / GLINT_TICKS;
        canvas.sprite(art.scaled(Piece::Glint, place, (PI * progress).sin()).turned(progress));
    }
}

fn pig(canvas: &mut Canvas, art: &Art, stride: f32, has_diamond: bool, ticks: f32) {
    let swing = 0.55 * stride.sin();
    let leg = |x: f32, angle: f32| art.at(Piece::PigLeg, Vec2::new(x, 12.0)).turned(angle);
    canvas.sprite(leg(-11.0, -swing).tinted(SHADED));
    canvas.sprite(leg(16.0, swing).tinted(SHADED));
    canvas.sprite(leg(-17.0, swing));
    canvas.sprite(leg(9.0, -swing));
    let bob = Vec2::Y * (2.0 * stride).cos();
    canvas.sprite(art.at(Piece::Pig, bob).turned(0.05 * swing));
    if has_diamond {
        let on_back = bob + Vec2::new(-10.0, -31.0);
        canvas.sprite(art.at(Piece::Diamond, on_back).turned(-0.3 * swing));
        glint(canvas, art, on_back - 7.0, ticks % (GLINT_PERIOD / 3.0));
    }
}

fn bat(canvas: &mut Canvas, art: &Art, flap: f32) {
    let (lift, bob) = (0.65 * flap.sin(), Vec2::Y * -2.0 * flap.sin());
    for side in [-1.0, 1.0] {
        let wing = art.at(Piece::BatWing, bob + Vec2::X * 6.0 * side);
        canvas.sprite(wing.mirrored(side < 0.0).turned(lift * side));
    }
    canvas.sprite(art.at(Piece::Bat, bob));
}

fn goblin(canvas: &mut Canvas, art: &Art, stride: f32) {
    let swing = 0.5 * stride.sin();
    canvas.sprite(art.at(Piece::GoblinLeg, Vec2::new(4.0, 15.0)).turned(-swing).tinted(SHADED));
    canvas.sprite(art.at(Piece::GoblinLeg, Vec2::new(-5.0, 15.0)).turned(swing));
    let bob = Vec2::Y * (2.0 * stride).cos();
    // The club rises slowly and comes down fast.
    let blow = (stride / TAU).rem_euclid(1.0).powi(4);
    canvas.sprite(
        art.at(Piece::GoblinClub, bob + Vec2::new(7.0, 3.0)).turned(1.2 * (PI * blow).sin()),
    );
    canvas.sprite(art.at(Piece::Goblin, bob));
}
