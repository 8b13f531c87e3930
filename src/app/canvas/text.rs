//! Text on the canvas. Upright text goes to glyphon, and any other is drawn as an image.

use super::Canvas;
use crate::Color;
use crate::render::ink::sprite::Footprint;
use crate::render::text::{Placed, Shaped};
use crate::render::{TextStyle, Transform};
use glam::Vec2;
use std::fmt::Display;
use std::sync::Arc;

/// Text that is sized in a small world's units is laid out at this size, and then scaled.
const STAND_IN_SIZE: f32 = 32.0;
/// Text under this many pixels leaves no ink worth drawing.
const SMALLEST_PX: f32 = 0.5;
/// Zooming in must not fill the glyph atlas, so larger text is an image of this size, stretched.
const LARGEST_PX: f32 = 256.0;
const LONGEST_IMAGE_PX: f32 = 4096.0;

/// A text as laid out.
struct Layout {
    shaped: Arc<Shaped>,
    font_size: f32,
    /// The canvas's units for each of the layout's.
    unit: f32,
}

impl Canvas<'_> {
    /// Draws text, and returns the size that it takes. It stays upright in a world whose y points up.
    pub fn text(&mut self, text: impl Display, top_left: Vec2, style: TextStyle) -> Vec2 {
        let layout = self.lay_out(text, style);
        let size = layout.shaped.extent * layout.unit;
        let to_screen =
            self.upright(self.to_screen() * Transform::at(top_left)).scaled(layout.unit);
        let size_px = layout.font_size * to_screen.scale() * self.shell.scale_factor;
        if size_px < SMALLEST_PX || !size_px.is_finite() {
            return size;
        }
        let is_upright = to_screen.direction() == Vec2::X && !to_screen.is_mirrored();
        let is_zoomed = to_screen.scale() != 1.0;
        if is_upright && (size_px <= LARGEST_PX || !is_zoomed) {
            let run = self.painters.list.add_text(self.pen.layer, self.pen.clip);
            let (top_left, scale) = (to_screen.apply(Vec2::ZERO), to_screen.scale());
            let placed = Placed { shaped: layout.shaped, top_left, scale, color: style.color };
            self.painters.text.place(run, placed);
        } else {
            self.text_as_image(&layout, to_screen, style.color);
        }
        size
    }

    /// The size that text would take.
    pub fn measure(&mut self, text: impl Display, style: TextStyle) -> Vec2 {
        let layout = self.lay_out(text, style);
        layout.shaped.extent * layout.unit
    }

    fn lay_out(&mut self, text: impl Display, style: TextStyle) -> Layout {
        let is_tiny = style.size > 0.0 && style.size < 1.0;
        let (size, unit) =
            if is_tiny { (STAND_IN_SIZE, style.size / STAND_IN_SIZE) } else { (style.size, 1.0) };
        let style = TextStyle { size, max_width: style.max_width / unit, ..style };
        Layout { shaped: self.painters.text.shape(text, style), font_size: size, unit }
    }

    fn text_as_image(&mut self, layout: &Layout, to_screen: Transform, color: Color) {
        let to_px = Transform::IDENTITY.scaled(self.shell.scale_factor) * to_screen;
        let finest = f32::min(
            LARGEST_PX / layout.font_size,
            LONGEST_IMAGE_PX / layout.shaped.extent.max_element(),
        );
        let scale = to_px.scale().min(finest);
        let Some(lettering) = self.painters.text.lettering(&layout.shaped, scale) else { return };
        // On whole pixels, a quarter turn is as sharp as upright text.
        let origin = to_px.apply(Vec2::ZERO);
        let image_to_px = (Transform::at(origin.round() - origin) * to_px).scaled(1.0 / scale);
        let size = lettering.image.size().as_vec2();
        self.image(
            &lettering.image,
            &Footprint::new(&image_to_px, lettering.top_left, size, color),
        );
    }
}
