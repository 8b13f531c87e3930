//! The look of one ball on the CPU, in physical pixels. ball.wgsl has the same formulas and explains
//! them. The tests hold both to one reference.

use super::Blending;
use super::style::SceneUniform;
use crate::Circle;
use fearless_simd::{f32x16, prelude::*};
use glam::Vec2;

pub(super) const SMALLEST_DISC: f32 = 0.8;
/// A pixel that passes less light than this hides what is behind: it is half an 8-bit step.
pub(super) const OPAQUE_BELOW: f32 = 0.002;

/// Each edge is the distance from the centre at which that disc's cover has faded to zero.
#[derive(Clone, Copy)]
pub(super) struct Profile {
    body_edge: f32,
    glow_edge: f32,
    half_outline: f32,
    body_alpha: f32,
    glow_alpha: f32,
    outline_alpha: f32,
}

/// Unlike `f32::max`, this is one instruction. It gives `floor` for a NaN.
#[inline(always)]
pub(super) fn at_least(value: f32, floor: f32) -> f32 {
    if value > floor { value } else { floor }
}

#[inline(always)]
pub(super) fn at_most(value: f32, ceiling: f32) -> f32 {
    if value < ceiling { value } else { ceiling }
}

#[inline(always)]
fn ink_gain(radius: f32) -> f32 {
    if radius >= 2.0 {
        return 1.0;
    }
    let drawn = at_least(radius, SMALLEST_DISC);
    radius * radius / (drawn * drawn + at_most(2.0 - radius, 1.0) * (1.0 / 12.0))
}

impl SceneUniform {
    /// A circle's body in physical pixels, or `None` if the shaders would not draw it.
    #[inline(always)]
    pub fn project(&self, circle: Circle) -> Option<Circle> {
        let position = self.position_px(circle.position);
        let radius = self.radius_px(circle.radius);
        let valid = circle.radius.is_finite() && circle.radius.is_sign_positive();
        let drawn = valid && position.is_finite() && radius > 0.0;
        drawn.then_some(Circle { position, radius, ..circle })
    }

    #[inline(always)]
    pub fn position_px(&self, position: Vec2) -> Vec2 {
        (position - self.eye) * self.px_per_unit + self.eye_px
    }

    #[inline(always)]
    pub fn radius_px(&self, radius: f32) -> f32 {
        at_least(radius * self.px_per_radius, self.min_radius_px)
    }

    /// The share of their full widths that glow and outline have.
    #[inline(always)]
    fn detail(&self, radius_px: f32) -> f32 {
        at_most(at_least((radius_px - self.plain_below_px) * self.detail_per_px, 0.0), 1.0)
    }

    /// How far from its centre a body of this radius inks.
    #[inline(always)]
    pub fn reach_px(&self, radius_px: f32) -> f32 {
        let detail = self.detail(radius_px);
        let outline = at_least(radius_px, SMALLEST_DISC) + 0.5 * self.outline_px * detail;
        at_least(radius_px + self.glow_px * detail, outline) + 0.5
    }

    #[inline(always)]
    pub fn profile(&self, radius_px: f32, alpha: f32) -> Profile {
        let detail = self.detail(radius_px);
        let glow_fade = if self.blending == Blending::Coverage as u32 { detail } else { 1.0 };
        let (body, glow) = (at_least(radius_px, SMALLEST_DISC), radius_px + self.glow_px * detail);
        Profile {
            body_edge: body + 0.5,
            glow_edge: at_least(glow, SMALLEST_DISC) + 0.5,
            half_outline: 0.5 * self.outline_px * detail,
            body_alpha: alpha * ink_gain(radius_px),
            glow_alpha: alpha * ink_gain(glow) * self.glow_alpha * glow_fade,
            outline_alpha: alpha * self.outline_color[3] * at_most(radius_px / SMALLEST_DISC, 1.0),
        }
    }
}

#[inline(always)]
fn saturate<S: Simd>(values: f32x16<S>) -> f32x16<S> {
    values.max(0.0).min(1.0)
}

impl Profile {
    /// How much of the ball's colour, and of the outline's, pixels at these distances take.
    #[inline(always)]
    pub fn ink<S: Simd>(&self, distances: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
        let inside = self.body_edge - distances;
        let body = saturate(inside) * self.body_alpha;
        if self.glow_alpha == 0.0 && self.half_outline == 0.0 {
            return (body, f32x16::splat(body.simd, 0.0));
        }
        let glow = saturate(self.glow_edge - distances) * self.glow_alpha;
        let ring = saturate(inside + self.half_outline) - saturate(inside - self.half_outline);
        let outline = ring * self.outline_alpha;
        (glow.mul_add(1.0 - body, body) * (1.0 - outline), outline)
    }
}
