//! What an app draws on.

mod backdrop;
mod circle_sets;
mod circles;
pub(super) mod list;
pub(super) mod parts;
mod text;

pub(super) use backdrop::Backdrop;
pub use circle_sets::CircleSet;
pub(super) use circle_sets::CircleSets;
pub use parts::{PANEL_COLOR, TEXT_COLOR};

use super::Shell;
use super::frame::Painters;
use crate::Color;
use crate::render::ink::sprite::Footprint;
use crate::render::{Image, RenderError, Shape, Sprite, Transform, View};
use glam::{DVec2, UVec2, Vec2};
use list::{Clip, Layer};

/// One frame. What is drawn later is on top.
///
/// At first, circles are placed in world units, through the camera, and all else in logical pixels
/// from the top left. Within [`in_world`](Self::in_world) or [`on_screen`](Self::on_screen),
/// everything has the same units.
pub struct Canvas<'a> {
    /// The shell, for its camera, pointer and language.
    pub shell: &'a mut Shell,
    pub(super) painters: &'a mut Painters,
    pub(super) encoder: &'a mut wgpu::CommandEncoder,
    pub(super) pen: Pen,
    /// The first failure, which ends the frame.
    pub(super) failure: Option<RenderError>,
    /// The bottom right corner of the status panel, if there is one.
    pub(super) status_end: Option<Vec2>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Units {
    WorldForCirclesOnly,
    World,
    Screen,
}

/// Where the next thing goes.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    units: Units,
    transform: Transform,
    pub clip: Clip,
    pub layer: Layer,
}

impl Pen {
    fn new(size_px: UVec2) -> Self {
        Self {
            units: Units::WorldForCirclesOnly,
            transform: Transform::IDENTITY,
            clip: Clip { min: UVec2::ZERO, max: size_px },
            layer: Layer::Main,
        }
    }
}

impl<'a> Canvas<'a> {
    pub(super) fn new(
        shell: &'a mut Shell,
        painters: &'a mut Painters,
        encoder: &'a mut wgpu::CommandEncoder,
    ) -> Self {
        let pen = Pen::new(shell.size_px);
        Self { shell, painters, encoder, pen, failure: None, status_end: None }
    }

    /// The picture's size and the camera.
    pub fn view(&self) -> View {
        View { backdrop: self.painters.background, ..self.shell.view() }
    }

    /// The device that this frame is drawn with, for work of your own. What you submit during
    /// `draw` runs before the frame.
    pub fn gpu(&self) -> &crate::target::Gpu {
        &self.painters.gpu
    }

    /// Sets the background of this frame and later ones. Call it before drawing circles.
    pub fn background(&mut self, color: Color) {
        self.painters.background = color.with_alpha(255);
    }

    /// Draws a line, ring, disc or panel.
    pub fn shape(&mut self, shape: Shape) {
        let quad = shape.quad(&self.to_px());
        self.painters.list.add_quad(self.pen.layer, self.pen.clip, quad, None);
    }

    /// Draws a shape just above the background, under all that was drawn so far.
    pub fn shape_below(&mut self, shape: Shape) {
        self.with_pen(Pen { layer: Layer::Below, ..self.pen }, |canvas| canvas.shape(shape));
    }

    /// Fills a polygon, which may be concave.
    pub fn polygon(&mut self, corners: &[Vec2], color: Color) {
        let to_px = self.to_px();
        let corners_px = corners.iter().map(|&corner| to_px.apply(corner)).collect();
        for quad in self.painters.polygons.quads(corners_px, color) {
            self.painters.list.add_quad(self.pen.layer, self.pen.clip, quad, None);
        }
    }

    /// Draws an image. It stays upright in a world whose y points up.
    pub fn sprite(&mut self, sprite: Sprite) {
        let to_px = self.to_px() * Transform::at(sprite.place).turned(sprite.angle);
        self.image(sprite.image, &sprite.footprint(self.upright(to_px)));
    }

    /// Draws in world units, through the camera. Widths and text sizes are in them too.
    pub fn in_world<R>(&mut self, draw: impl FnOnce(&mut Canvas) -> R) -> R {
        self.with_pen(Pen { units: Units::World, transform: Transform::IDENTITY, ..self.pen }, draw)
    }

    /// Draws in logical pixels from the top left, whatever the camera does.
    pub fn on_screen<R>(&mut self, draw: impl FnOnce(&mut Canvas) -> R) -> R {
        self.with_pen(
            Pen { units: Units::Screen, transform: Transform::IDENTITY, ..self.pen },
            draw,
        )
    }

    /// Draws moved, turned, scaled or mirrored. Transforms nest.
    pub fn transformed<R>(&mut self, by: Transform, draw: impl FnOnce(&mut Canvas) -> R) -> R {
        self.with_pen(Pen { transform: self.pen.transform * by, ..self.pen }, draw)
    }

    /// Draws only within a box. Clips nest. A clip is upright on screen, so under a turn it is the
    /// upright box around the turned one.
    pub fn clipped<R>(
        &mut self,
        corner: Vec2,
        size: Vec2,
        draw: impl FnOnce(&mut Canvas) -> R,
    ) -> R {
        let (to_px, outer) = (self.to_px(), self.pen.clip);
        let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|share| {
            to_px.apply(corner + share * size).round().as_uvec2().clamp(outer.min, outer.max)
        });
        let clip = Clip { min: a.min(b).min(c).min(d), max: a.max(b).max(c).max(d) };
        self.with_pen(Pen { clip, ..self.pen }, draw)
    }

    /// Draws part of the HUD, in logical pixels. The HUD is over everything else, is left out of
    /// recordings, and is drawn only while [`Shell::hud`] is on.
    pub fn hud(&mut self, draw: impl FnOnce(&mut Canvas)) {
        if self.shell.hud {
            let fresh = Pen::new(self.shell.size_px);
            self.with_pen(Pen { units: Units::Screen, layer: Layer::Hud, ..fresh }, draw);
        }
    }

    /// Makes the runner end with this error after the frame.
    pub fn fail(&mut self, error: RenderError) {
        self.failure.get_or_insert(error);
    }

    fn with_pen<R>(&mut self, pen: Pen, draw: impl FnOnce(&mut Canvas) -> R) -> R {
        let outer = std::mem::replace(&mut self.pen, pen);
        let result = draw(self);
        self.pen = outer;
        result
    }

    /// From the units of everything but circles to logical pixels.
    fn to_screen(&self) -> Transform {
        match self.pen.units {
            Units::World => Transform::from(&self.shell.view()) * self.pen.transform,
            Units::Screen | Units::WorldForCirclesOnly => self.pen.transform,
        }
    }

    fn to_px(&self) -> Transform {
        Transform::IDENTITY.scaled(self.shell.scale_factor) * self.to_screen()
    }

    /// Undoes the flip of a world whose y points up, for things that have a right way up.
    fn upright(&self, transform: Transform) -> Transform {
        let is_flipped = self.pen.units == Units::World && self.shell.view().camera.y_up;
        if is_flipped { transform.stretched(DVec2::new(1.0, -1.0)) } else { transform }
    }

    fn image(&mut self, image: &Image, footprint: &Footprint) {
        let Painters { gpu, atlas, list, .. } = &mut *self.painters;
        let (quad, sheet) = atlas.quad(&gpu.device, &gpu.queue, image, footprint);
        list.add_quad(self.pen.layer, self.pen.clip, quad, Some(sheet));
    }
}
