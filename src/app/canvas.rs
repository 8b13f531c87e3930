//! What an app draws on.

use super::Shell;
use super::frame::Painters;
use crate::Color;
use crate::render::{RenderError, Shape, Style, TextStyle, Update, View};
use glam::{DVec2, Vec2};
use std::fmt::Display;
use std::time::Instant;

const GRID_STEP: f64 = 60.0;
const GRID_COLOR: Color = Color::WHITE.with_alpha(12);
const CROSSHAIR_COLOR: Color = Color::rgba(255, 220, 90, 170);

/// One frame. Whatever the order of calls, it is painted as background, shapes below, circles,
/// shapes above, and text. Positions are logical pixels from the top left.
pub struct Canvas<'a> {
    /// The shell, for its camera, pointer and language.
    pub shell: &'a mut Shell,
    pub(super) painters: &'a mut Painters,
    pub(super) encoder: &'a mut wgpu::CommandEncoder,
    pub(super) circles: Option<Result<(), RenderError>>,
    /// The bottom right corner of the status panel.
    pub(super) status_end: Vec2,
}

impl Canvas<'_> {
    /// The picture's size and the camera.
    pub fn view(&self) -> View {
        View { backdrop: self.painters.background, ..self.shell.view() }
    }

    /// Sets the background of this frame and later ones. Call it before drawing circles.
    pub fn background(&mut self, color: Color) {
        self.painters.background = color.with_alpha(255);
    }

    /// Draws the circles through the camera as it stands now. A frame has one set: further calls
    /// are ignored.
    pub fn circles(&mut self, style: &Style, update: Update) {
        let (view, started) = (self.view(), Instant::now());
        let Painters { gpu, circles, .. } = &mut *self.painters;
        self.circles.get_or_insert_with(|| {
            circles.prepare(&gpu.device, &gpu.queue, self.encoder, &view, style, update)
        });
        self.shell.timings.phases.upload = started.elapsed();
    }

    /// Whether this frame's circles did not fit in the GPU's memory. Asking takes charge of that:
    /// the frame goes on without them, where it would otherwise end in an error.
    pub fn ran_out_of_memory(&mut self) -> bool {
        self.circles
            .take_if(|outcome| matches!(outcome, Err(RenderError::OutOfMemory(_))))
            .is_some()
    }

    /// Draws a shape over the circles.
    pub fn shape(&mut self, shape: Shape) {
        self.painters.above.shapes.push(shape);
    }

    /// Draws a shape under the circles.
    pub fn shape_below(&mut self, shape: Shape) {
        self.painters.below.shapes.push(shape);
    }

    /// Draws text, and returns the size that it takes.
    pub fn text(&mut self, text: impl Display, top_left: Vec2, style: TextStyle) -> Vec2 {
        self.painters.text.add(text, top_left, style)
    }

    /// The size that text would take.
    pub fn measure(&mut self, text: impl Display, style: TextStyle) -> Vec2 {
        self.painters.text.measure(text, style)
    }

    /// Draws the classic grid over the world from the origin to `extent`: a line every 60 units,
    /// thinned out when the camera is far away.
    pub fn grid(&mut self, extent: Vec2) {
        let view = self.view();
        let doublings = (30.0 / (GRID_STEP * view.camera.zoom)).log2().ceil().max(0.0);
        let step = GRID_STEP * doublings.exp2();
        let [a, b] = [Vec2::splat(-1.0), view.size() + 1.0].map(|corner| view.to_world(corner));
        let (min, max) = (a.min(b).max(DVec2::ZERO), a.max(b).min(extent.as_dvec2()));
        if !min.cmple(max).all() {
            return;
        }
        for axis in 0..2 {
            for nth in (min[axis] / step).ceil() as i64..=(max[axis] / step).floor() as i64 {
                let [from, to] = [min, max].map(|mut end| {
                    end[axis] = nth as f64 * step;
                    view.to_screen(end)
                });
                self.shape_below(Shape::line(from, to, 1.0, GRID_COLOR));
            }
        }
    }

    /// Draws the classic crosshair at the pointer, if the HUD is on.
    pub fn crosshair(&mut self) {
        let Some(at) = self.shell.input.pointer.filter(|_| self.shell.hud) else { return };
        self.shape(Shape::ring(at, 16.0, 1.0, CROSSHAIR_COLOR));
        for side in [Vec2::NEG_X, Vec2::X] {
            self.shape(Shape::line(at + side * 6.0, at + side * 26.0, 1.0, CROSSHAIR_COLOR));
        }
    }
}
