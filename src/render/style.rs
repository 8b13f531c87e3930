//! How circles look, and the uniform that tells the shaders.

use super::View;
use crate::{Circle, Color};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2};

/// A ball under this radius, in logical pixels, looks like a scaled-down one of this radius.
const FULL_LOOK_RADIUS: f32 = 9.0;

/// What a circle's radius is measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RadiusUnit {
    /// Circles grow as the camera zooms in.
    #[default]
    World,
    /// Logical pixels, at every zoom.
    Pixels,
}

/// A flat, faint disc of the circle's colour behind its body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glow {
    /// How far it reaches past the body, in logical pixels.
    pub width: f32,
    /// Its opacity.
    pub alpha: u8,
}

/// A ring centred on the body's edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    /// In logical pixels.
    pub width: f32,
    /// Its colour and opacity.
    pub color: Color,
}

/// The look of all circles in a draw. A circle's own alpha fades its body, glow and outline alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// What radii are measured in.
    pub radius_unit: RadiusUnit,
    /// The smallest radius on screen, in logical pixels.
    pub min_radius: f32,
    /// The glow, if any.
    pub glow: Option<Glow>,
    /// The outline, if any.
    pub outline: Option<Outline>,
}

impl Style {
    /// Bodies only.
    pub const FLAT: Self =
        Self { radius_unit: RadiusUnit::World, min_radius: 0.0, glow: None, outline: None };

    /// The sandbox's look, and the default.
    pub const CLASSIC: Self = Self {
        glow: Some(Glow { width: 5.0, alpha: 36 }),
        outline: Some(Outline { width: 1.0, color: Color::WHITE.with_alpha(70) }),
        ..Self::FLAT
    };
}

impl Default for Style {
    fn default() -> Self {
        Self::CLASSIC
    }
}

/// `Scene` in ball.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(super) struct SceneUniform {
    pub target_px: Vec2,
    pub eye: Vec2,
    pub px_per_unit: Vec2,
    pub eye_px: Vec2,
    pub outline_color: [f32; 4],
    pub px_per_radius: f32,
    pub min_radius_px: f32,
    pub shrink_per_px: f32,
    pub glow_px: f32,
    pub glow_alpha: f32,
    pub outline_px: f32,
    padding: [f32; 2],
}

impl SceneUniform {
    pub fn new(view: &View, style: &Style, origin: DVec2) -> Self {
        let scale = view.scale_factor;
        let px_per_unit = view.camera.axes() * f64::from(scale);
        let exact_eye = view.camera.center - origin;
        let eye = exact_eye.as_vec2();
        let eye_px = view.size_px.as_dvec2() / 2.0 + (eye.as_dvec2() - exact_eye) * px_per_unit;
        let glow = style.glow.unwrap_or(Glow { width: 0.0, alpha: 0 });
        let outline = style.outline.unwrap_or(Outline { width: 0.0, color: Color::default() });
        Self {
            target_px: view.size_px.as_vec2(),
            eye,
            px_per_unit: px_per_unit.as_vec2(),
            eye_px: eye_px.as_vec2(),
            outline_color: outline.color.to_unit().into(),
            px_per_radius: match style.radius_unit {
                RadiusUnit::World => px_per_unit.x as f32,
                RadiusUnit::Pixels => scale,
            },
            min_radius_px: style.min_radius.max(0.0) * scale,
            shrink_per_px: 1.0 / (FULL_LOOK_RADIUS * scale),
            glow_px: glow.width.max(0.0) * scale,
            glow_alpha: f32::from(glow.alpha) / 255.0,
            outline_px: outline.width.max(0.0) * scale,
            padding: [0.0; 2],
        }
    }

    /// A circle's body in physical pixels, or `None` if the shaders would not draw it.
    pub fn project(&self, circle: Circle) -> Option<Circle> {
        let position = (circle.position - self.eye) * self.px_per_unit + self.eye_px;
        let radius = (circle.radius * self.px_per_radius).max(self.min_radius_px);
        let valid = circle.radius.is_finite() && circle.radius.is_sign_positive();
        (valid && position.is_finite() && radius > 0.0).then_some(Circle {
            position,
            radius,
            ..circle
        })
    }

    /// About how far a body of this radius inks, for estimates of cost.
    pub fn reach_px(&self, radius_px: f32) -> f32 {
        (radius_px + self.glow_px * (radius_px * self.shrink_per_px).min(1.0)).max(0.8) + 0.5
    }
}
