//! The caller's circles, read where they lie.

use crate::{Circle, Color, Columns};
use glam::{DVec2, Vec2};

/// Circles to draw, in paint order: made `from` a slice of [`Circle`] or from [`Columns`].
///
/// A circle with a negative radius, or with a number that is not finite, is not drawn.
#[derive(Clone, Copy, Debug)]
pub struct Circles<'a> {
    now: Layout<'a>,
    blend: Option<Blend<'a>>,
    pub(super) origin: DVec2,
}

#[derive(Clone, Copy, Debug)]
enum Layout<'a> {
    Records(&'a [Circle]),
    Columns(Columns<'a>),
}

#[derive(Clone, Copy, Debug)]
struct Blend<'a> {
    earlier: &'a [Vec2],
    progress: f32,
    longest_step: f32,
}

/// What changed since the last frame. Only that is sent to the GPU.
#[derive(Clone, Copy, Debug)]
pub enum Update<'a> {
    /// Nothing did, though the view and style may have.
    Unchanged,
    /// Only positions did. If the count differs, this acts as `Replaced`.
    Moved(Circles<'a>),
    /// Anything may have.
    Replaced(Circles<'a>),
}

impl<'a> Circles<'a> {
    /// Takes positions as offsets from `origin`, which keeps them apart far from zero.
    pub fn with_origin(self, origin: DVec2) -> Self {
        Self { origin, ..self }
    }

    /// Draws each circle `progress` (0 to 1) of the way from its `earlier` position, for smooth
    /// motion between ticks. One that went further than `longest_step` is shown where it arrived,
    /// and so are all of them if the counts differ.
    pub fn blended(self, earlier: &'a [Vec2], progress: f32, longest_step: f32) -> Self {
        let applies = earlier.len() == self.len() && progress < 1.0;
        Self { blend: applies.then_some(Blend { earlier, progress, longest_step }), ..self }
    }

    /// The number of circles.
    pub fn len(&self) -> usize {
        match self.now {
            Layout::Records(circles) => circles.len(),
            Layout::Columns(columns) => columns.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(super) fn get(&self, index: usize) -> Circle {
        let circle = match self.now {
            Layout::Records(circles) => circles[index],
            Layout::Columns(columns) => columns.circle(index),
        };
        let blend = |blend: Blend| blend.between(blend.earlier[index], circle.position);
        Circle { position: self.blend.map_or(circle.position, blend), ..circle }
    }

    /// Writes the positions from `first` on, as many as `out` holds.
    pub(crate) fn read_positions(&self, first: usize, out: &mut [Vec2]) {
        match self.now {
            Layout::Records(circles) => fill(out, circles[first..].iter().map(|c| c.position)),
            Layout::Columns(Columns { x, y, .. }) => {
                fill(out, x[first..].iter().zip(&y[first..]).map(|(&x, &y)| Vec2::new(x, y)));
            }
        }
        if let Some(blend) = self.blend {
            for (position, &earlier) in out.iter_mut().zip(&blend.earlier[first..]) {
                *position = blend.between(earlier, *position);
            }
        }
    }

    pub(super) fn read_radii(&self, first: usize, out: &mut [f32]) {
        match self.now {
            Layout::Records(circles) => fill(out, circles[first..].iter().map(|c| c.radius)),
            Layout::Columns(columns) => fill(out, columns.radius[first..].iter().copied()),
        }
    }

    pub(super) fn read_colors(&self, first: usize, out: &mut [Color]) {
        match self.now {
            Layout::Records(circles) => fill(out, circles[first..].iter().map(|c| c.color)),
            Layout::Columns(columns) => fill(out, columns.color[first..].iter().copied()),
        }
    }
}

fn fill<T>(out: &mut [T], values: impl Iterator<Item = T>) {
    out.iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
}

impl Blend<'_> {
    fn between(&self, earlier: Vec2, now: Vec2) -> Vec2 {
        let step = now - earlier;
        let smooth = step.length_squared() <= self.longest_step * self.longest_step;
        if smooth { earlier + step * self.progress } else { now }
    }
}

impl<'a> From<&'a [Circle]> for Circles<'a> {
    fn from(circles: &'a [Circle]) -> Self {
        Self { now: Layout::Records(circles), blend: None, origin: DVec2::ZERO }
    }
}

impl<'a> From<&'a Vec<Circle>> for Circles<'a> {
    fn from(circles: &'a Vec<Circle>) -> Self {
        circles.as_slice().into()
    }
}

impl<'a> From<Columns<'a>> for Circles<'a> {
    fn from(columns: Columns<'a>) -> Self {
        Self { now: Layout::Columns(columns), blend: None, origin: DVec2::ZERO }
    }
}
