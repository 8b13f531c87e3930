//! A miner, with winch, rope and claw. Offsets are from the point that the rope hangs from.

use ballstorm::app::Canvas;
use ballstorm::render::{Shape, Transform};
use ballstorm::{Color, Vec2};

use super::things::{self, Plight};
use crate::rules::{Hook, HookState, Miner, PIVOT_Y, SURFACE_Y};
use crate::window::art::{Art, Piece};
use crate::window::palette::{GREEN, INK, LIGHT_WOOD, WOOD, faded};

const SKIN: Color = Color::rgb(0xfb, 0xc9, 0x9b);
const OUTLINE: f32 = 2.2;
const FEET: Vec2 = Vec2::new(50.0, SURFACE_Y - PIVOT_Y + 2.0);
const HIPS: Vec2 = Vec2::new(FEET.x, FEET.y - 33.0);
/// These three are from the hips.
const NECK: Vec2 = Vec2::new(-2.0, -35.0);
const NEAR_SHOULDER: Vec2 = Vec2::new(8.0, -26.0);
const FAR_SHOULDER: Vec2 = Vec2::new(-12.0, -27.0);
const ARM_LENGTH: f32 = 50.0;
const HANDLE_RADIUS: f32 = 16.0;
/// The rope that turns the wheel by one radian.
const ROPE_PER_RADIAN: f32 = 18.0;
/// A catch that comes up slower than this is a strain.
const HEAVY_PULL: f32 = 4.0;
const CHEER_TICKS: u32 = 55;
/// The share of the way that claw and back move toward their aim in a tick.
const EASING: f32 = 0.35;

/// What a miner's look needs beyond the rules' state.
#[derive(Clone, Copy)]
pub struct Pose {
    /// How far each finger of the claw is turned outward.
    claw_opening: f32,
    /// From 0 at ease to 1 under a heavy load.
    strain: f32,
    cheer_ticks: u32,
}

impl Pose {
    pub const AT_EASE: Self = Self { claw_opening: 0.35, strain: 0.0, cheer_ticks: 0 };

    pub fn cheer(&mut self) {
        self.cheer_ticks = CHEER_TICKS;
    }

    pub fn tick(&mut self, miner: &Miner) {
        let opening = match miner.hook.state {
            HookState::Swinging => Self::AT_EASE.claw_opening,
            HookState::Dropping => 0.8,
            HookState::Pulling(thing) => thing.radius() / 90.0 - 0.1,
            HookState::Returning | HookState::Snapping => -0.05,
        };
        let is_heavy = miner.hook.catch().is_some_and(|it| it.kind.values().pull < HEAVY_PULL);
        self.claw_opening += EASING * (opening - self.claw_opening);
        self.strain += EASING * (f32::from(is_heavy && miner.strong_ticks == 0) - self.strain);
        self.cheer_ticks = self.cheer_ticks.saturating_sub(1);
    }
}

pub fn paint(canvas: &mut Canvas, art: &Art, miner: &Miner, pose: Pose, shirt: Color, ticks: f32) {
    let hook = &miner.hook;
    let crank = hook.length / ROPE_PER_RADIAN;
    let handle = Vec2::from_angle(crank) * HANDLE_RADIUS;
    let tremble = 0.025 * (1.3 * ticks).sin();
    let lean = 0.008 * handle.x - 0.06 + pose.strain * (0.2 + tremble);
    let breath = Vec2::Y * 0.8 * (0.06 * ticks).sin();
    let torso = Transform::at(HIPS + breath).turned(lean);
    let is_strong = miner.strong_ticks > 0;
    let arm = Arm { sleeve: shirt, radius: if is_strong { 8.0 } else { 5.0 } };

    canvas.transformed(Transform::at(hook.pivot), |canvas| {
        if is_strong {
            let pulse = 3.0 * (0.2 * ticks).sin();
            canvas.shape(Shape::disc(HIPS - Vec2::Y * 26.0, 60.0 + pulse, faded(GREEN, 0.35)));
        }
        canvas.sprite(art.at(Piece::Winch, Vec2::ZERO));
        canvas.sprite(art.at(Piece::Wheel, Vec2::ZERO).turned(crank));
        canvas.sprite(art.at(Piece::Legs, FEET));
        arm.paint(canvas, torso.apply(FAR_SHOULDER), handle);
        canvas.transformed(torso, |canvas| {
            canvas.sprite(art.at(Piece::Shirt, Vec2::ZERO).tinted(shirt));
            canvas.sprite(art.at(Piece::Overalls, Vec2::ZERO));
        });
        let shoulder = torso.apply(NEAR_SHOULDER);
        let fist = shoulder + Vec2::new(27.0, -30.0 + 5.0 * (0.4 * ticks).sin());
        let is_cheering = pose.cheer_ticks > 0 && hook.catch().is_none();
        arm.paint(canvas, shoulder, if is_cheering { fist } else { handle });

        let head = match (is_cheering, pose.strain > 0.5) {
            (true, _) => Piece::GladHead,
            (_, true) => Piece::StrainingHead,
            _ => Piece::CalmHead,
        };
        // He follows the hook with his head.
        let nod = -0.1 * hook.direction().x;
        canvas.sprite(art.at(head, torso.apply(NECK)).turned(lean + nod));
    });
    paint_hook(canvas, art, hook, pose.claw_opening, ticks);
}

struct Arm {
    sleeve: Color,
    radius: f32,
}

impl Arm {
    fn paint(&self, canvas: &mut Canvas, shoulder: Vec2, hand: Vec2) {
        let reach = hand - shoulder;
        let bend = (ARM_LENGTH.powi(2) - reach.length_squared()).max(0.0).sqrt() / 2.0;
        let sideways = reach.perp().normalize_or_zero();
        let elbow = shoulder.midpoint(hand) + sideways * bend * sideways.y.signum();
        for (grown, skin, sleeve) in [(OUTLINE, INK, INK), (0.0, SKIN, self.sleeve)] {
            canvas.shape(Shape::capsule(elbow, hand, 0.8 * self.radius + grown, skin));
            canvas.shape(Shape::disc(hand, self.radius + 1.0 + grown, skin));
            canvas.shape(Shape::capsule(shoulder, elbow, self.radius + grown, sleeve));
        }
    }
}

fn paint_hook(canvas: &mut Canvas, art: &Art, hook: &Hook, opening: f32, ticks: f32) {
    /// From the claw's hub to the middle of its grasp.
    const GRASP: f32 = 14.0;
    const TWIST: f32 = 9.0;
    let turn = -hook.angle.to_radians();
    if let Some(catch) = hook.catch() {
        things::paint(canvas, art, catch, ticks, Plight::Hooked(turn));
    }
    let stand_off = hook.catch().map_or(GRASP, |catch| GRASP / 2.0 + 0.25 * catch.radius());
    let hub = Vec2::Y * (hook.length - stand_off);
    canvas.transformed(Transform::at(hook.pivot).turned(turn), |canvas| {
        let knot = hub - Vec2::Y * 12.0;
        canvas.shape(Shape::capsule(Vec2::ZERO, knot, 3.0, INK));
        canvas.shape(Shape::capsule(Vec2::ZERO, knot, 1.6, LIGHT_WOOD));
        for twist in 1..(knot.y / TWIST) as u32 {
            let (middle, half) = (knot - Vec2::Y * TWIST * twist as f32, Vec2::splat(1.5));
            canvas.shape(Shape::line(middle - half, middle + half, 1.4, WOOD));
        }
        for side in [-1.0, 1.0] {
            let finger = art.at(Piece::ClawFinger, hub + Vec2::X * 2.0 * side);
            canvas.sprite(finger.mirrored(side < 0.0).turned(-opening * side));
        }
        canvas.sprite(art.at(Piece::ClawHub, hub));
    });
}
