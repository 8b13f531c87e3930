//! Circles on the canvas.
//!
//! A set goes straight into the frame's pass if a camera can show it. A set that is turned or
//! leaves trails is drawn on a texture first, which is then laid on like a sprite.

use super::list::Content;
use super::{Canvas, CircleSet, Units};
use crate::Color;
use crate::app::frame::Painters;
use crate::render::ink::Kind;
use crate::render::ink::sprite::Footprint;
use crate::render::ink::trails::{Scratch, Trails};
use crate::render::{Camera, RenderError, Style, Transform, Update, View};
use glam::{UVec2, Vec2};
use web_time::Instant;

/// The share of a trail that is left when its time is up.
const FADED: f32 = 0.02;

/// An upright view of a set, and how its pixels lie on the target's.
struct Framing {
    view: View,
    turn: Option<Transform>,
}

impl Canvas<'_> {
    /// Draws circles through the camera as it stands now. They are known from frame to frame as
    /// the first, second, ... set drawn this way; if that order varies, use
    /// [`circle_set`](Self::circle_set).
    pub fn circles(&mut self, style: &Style, update: Update) {
        self.try_circles(style, update).unwrap_or_else(|error| self.fail(error));
    }

    /// As [`circles`](Self::circles), but a failure such as a full GPU is the caller's to handle:
    /// the frame goes on without these circles.
    pub fn try_circles(&mut self, style: &Style, update: Update) -> Result<(), RenderError> {
        let slot = self.painters.circles.next_unnamed(&self.painters.gpu.device);
        self.draw_slot(slot, style, update, 0.0)
    }

    /// Draws the circles of `set`, once in a frame at most. They stay on the GPU through frames
    /// that leave them out.
    pub fn circle_set(&mut self, set: &CircleSet, style: &Style, update: Update) {
        let slot = self.painters.circles.named(&self.painters.gpu.device, set);
        if self.painters.circles.slots[slot].is_drawn {
            return self.fail(RenderError::DrawnTwice("a set of circles"));
        }
        let drawn = self.draw_slot(slot, style, update, set.trail_seconds);
        drawn.unwrap_or_else(|error| self.fail(error));
    }

    /// Whether `set` was drawn in this window before. If not, `Update::Unchanged` has nothing to show.
    pub fn holds(&self, set: &CircleSet) -> bool {
        self.painters.circles.find(set).is_some()
    }

    fn draw_slot(
        &mut self,
        index: usize,
        style: &Style,
        update: Update,
        trail_seconds: f32,
    ) -> Result<(), RenderError> {
        let (Framing { view, turn }, started) = (self.framing(), Instant::now());
        let Painters { gpu, circles, ink, list, format, .. } = &mut *self.painters;
        let (device, queue, slot) = (&gpu.device, &gpu.queue, &mut circles.slots[index]);
        slot.is_drawn = true;
        slot.renderer.prepare(device, queue, self.encoder, &view, style, update)?;
        self.shell.timings.phases.upload += started.elapsed();

        let has_trails = trail_seconds > 0.0;
        let (scratch, trails) = (slot.scratch.take(), slot.trails.take());
        if turn.is_none() && !has_trails {
            list.add(self.pen.layer, self.pen.clip, Content::Circles { set: index });
            return Ok(());
        }
        let scratch = Scratch::reuse(scratch, device, &ink.binder, view.size_px, *format);
        slot.renderer.render(&mut scratch.begin_pass(self.encoder));
        let sheet = if has_trails {
            let now = self.shell.time();
            let (mut trails, before) =
                trails.unwrap_or_else(|| (Trails::new(device, ink.binder.clone()), now));
            let kept = FADED.powf((now - before).max(0.0) as f32 / trail_seconds);
            let sheet = trails.add_frame(device, queue, self.encoder, &view, &scratch, kept);
            slot.trails = Some((trails, now.max(before)));
            sheet
        } else {
            scratch.sheet.clone()
        };
        slot.scratch = Some(scratch);

        let to_px = turn.unwrap_or(Transform::IDENTITY);
        let footprint = Footprint::new(&to_px, Vec2::ZERO, view.size_px.as_vec2(), Color::WHITE);
        let quad = footprint.quad(Kind::Layer, UVec2::ZERO, view.size_px);
        list.add_quad(self.pen.layer, self.pen.clip, quad, Some(&sheet));
        Ok(())
    }

    fn framing(&self) -> Framing {
        let view = self.view();
        let to_screen = match self.pen.units {
            Units::Screen => self.pen.transform,
            // The camera's own numbers, with no rounding on the way.
            _ if self.pen.transform == Transform::IDENTITY => return Framing { view, turn: None },
            _ => Transform::from(&view) * self.pen.transform,
        };
        let centred_on = |point: Vec2| Camera {
            center: to_screen.inverse().0.transform_point2(point.into()),
            zoom: to_screen.scale().into(),
            y_up: to_screen.is_mirrored(),
        };
        if to_screen.direction() == Vec2::X {
            return Framing {
                view: View { camera: centred_on(view.size() / 2.0), ..view },
                turn: None,
            };
        }
        // A square that covers the target at any angle. Its middle lies between pixels of both, so
        // that quarter turns and mirrors lose nothing.
        let middle_px = (view.size_px / 2).as_vec2();
        let half_side_px = (middle_px + 1.0).length().ceil();
        let turn = Transform::at(middle_px).turned(to_screen.direction().to_angle())
            * Transform::at(Vec2::splat(-half_side_px));
        let size_px = UVec2::splat(2 * half_side_px as u32);
        let camera = centred_on(middle_px / view.scale_factor);
        Framing { view: View { size_px, camera, ..view }, turn: Some(turn) }
    }
}
