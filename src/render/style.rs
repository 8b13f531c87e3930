//! How circles look, and the uniform that tells the shaders.

use super::View;
use crate::Color;
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2, Vec2};

/// A ball under this radius, in logical pixels, looks like a scaled-down one of this radius.
const FULL_LOOK_RADIUS: f32 = 9.0;

/// With [`Blending::Coverage`], a ball under this radius has no glow or outline.
const PLAIN_RADIUS: f32 = 4.0;

/// How circles that share a pixel make its colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blending {
    /// Later circles are painted over earlier ones. Edges that share a pixel are taken to overlap
    /// at random.
    #[default]
    Over,
    /// Coverage adds up, in any order, so circles that do not overlap keep their true brightness
    /// however small they are. Where it passes the whole pixel, colours are averaged by their
    /// shares. Glow and outline would add to that area, so they fade away from radius 9 to 4.
    Coverage,
    /// Colours add up like light, in any order, on top of the background. Nothing is hidden.
    Light,
}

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
    /// How circles mix.
    pub blending: Blending,
}

impl Style {
    /// Bodies only.
    pub const FLAT: Self = Self {
        radius_unit: RadiusUnit::World,
        min_radius: 0.0,
        glow: None,
        outline: None,
        blending: Blending::Over,
    };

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
    pub plain_below_px: f32,
    pub detail_per_px: f32,
    pub glow_px: f32,
    pub glow_alpha: f32,
    pub outline_px: f32,
    pub blending: u32,
    pub progress: f32,
    pub longest_step: f32,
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
        let plain_radius = if style.blending == Blending::Coverage { PLAIN_RADIUS } else { 0.0 };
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
            plain_below_px: plain_radius * scale,
            detail_per_px: 1.0 / ((FULL_LOOK_RADIUS - plain_radius) * scale),
            glow_px: glow.width.max(0.0) * scale,
            glow_alpha: f32::from(glow.alpha) / 255.0,
            outline_px: outline.width.max(0.0) * scale,
            blending: style.blending as u32,
            progress: 1.0,
            longest_step: 0.0,
            padding: [0.0; 2],
        }
    }

    #[inline(always)]
    pub fn blending(&self) -> Blending {
        [Blending::Over, Blending::Coverage, Blending::Light][self.blending as usize]
    }

    pub fn size_px(&self) -> UVec2 {
        self.target_px.as_uvec2()
    }
}
