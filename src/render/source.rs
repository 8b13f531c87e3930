//! The caller's circles, read where they lie.

use super::GpuCircles;
use super::staging::StagedPositions;
use crate::{Circle, Color, Columns};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2};
use std::ops::Range;

/// Circles to draw, in paint order: made `from` a slice of [`Circle`] or from [`Columns`].
///
/// A circle with a negative radius, or with a number that is not finite, is not drawn.
#[derive(Clone, Copy, Debug)]
pub struct Circles<'a> {
    layout: Layout<'a>,
    blend: Option<Blend<'a>>,
    pub(super) moment: Option<Moment>,
    pub(super) staged: Option<&'a StagedPositions>,
    pub(super) stamp: Option<u64>,
    pub(super) origin: DVec2,
}

#[derive(Clone, Copy, Debug)]
enum Layout<'a> {
    Records(&'a [Circle]),
    Columns(Columns<'a>),
    /// As the renderer keeps them.
    Streams(&'a [Vec2], &'a [Appearance]),
}

/// `Appearance` in page.wgsl: all of a circle but its position.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(super) struct Appearance {
    pub radius: f32,
    pub color: Color,
}

#[derive(Clone, Copy, Debug)]
struct Blend<'a> {
    earlier: &'a [Vec2],
    progress: f32,
    longest_step: f32,
}

/// When a frame is, for smooth motion between ticks. See [`Circles::at`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// The number of the tick that gave the positions.
    pub tick: u64,
    /// How far the picture is, from 0 to 1, from the tick before to this one.
    pub progress: f32,
    /// A circle that went further than this in a tick is shown where it arrived.
    pub longest_step: f32,
}

/// What changed since the last frame. Only that is sent to the GPU.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Update<'a> {
    /// Nothing did, though the view and style may have.
    Unchanged,
    /// Only the [`Moment::progress`] did. Nothing is sent.
    Progressed(f32),
    /// Only positions did. If the count differs, this acts as `Replaced`.
    Moved(Circles<'a>),
    /// Anything may have.
    Replaced(Circles<'a>),
    /// Like `Replaced`, but only what shows in this frame's view and style need be kept.
    ///
    /// Where [`CircleRenderer::sieves`](super::CircleRenderer::sieves), hidden circles are then
    /// dropped on the CPU and never copied. Send the circles again whenever the view or style
    /// changes: until then, `Unchanged` may go on showing the picture of the old ones.
    InView(Circles<'a>),
    /// The circles are in your own GPU buffers, as the encoder's earlier commands leave them.
    Buffers(GpuCircles<'a>),
}

impl Update<'_> {
    /// The number of circles, if it gives any.
    pub(super) fn count(&self) -> Option<usize> {
        match self {
            Self::Unchanged | Self::Progressed(_) => None,
            Self::Moved(circles) | Self::Replaced(circles) | Self::InView(circles) => {
                Some(circles.len())
            }
            Self::Buffers(circles) => Some(circles.count),
        }
    }
}

/// Room for the coordinates and radii of a run of circles.
pub(super) struct Run {
    x: [f32; Self::LEN],
    y: [f32; Self::LEN],
    radius: [f32; Self::LEN],
}

impl Run {
    /// Short enough to stay in the first cache.
    pub const LEN: usize = 512;
    pub const EMPTY: Self =
        Self { x: [0.0; Self::LEN], y: [0.0; Self::LEN], radius: [0.0; Self::LEN] };
}

impl<'a> Circles<'a> {
    fn new(layout: Layout<'a>) -> Self {
        Self { layout, blend: None, moment: None, staged: None, stamp: None, origin: DVec2::ZERO }
    }

    /// The slices must be equally long.
    pub(super) fn from_streams(positions: &'a [Vec2], appearances: &'a [Appearance]) -> Self {
        Self::new(Layout::Streams(positions, appearances))
    }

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

    /// Like [`blended`](Self::blended), but from the positions of an earlier tick that the renderer
    /// already holds, so you need not keep them. Frames between ticks then send only
    /// [`Update::Progressed`]. An [`Update::InView`] that is sieved ignores it.
    pub fn at(self, moment: Moment) -> Self {
        Self { moment: Some(moment), ..self }
    }

    /// Offers the same positions, already in staging memory.
    #[cfg(feature = "text")]
    pub(crate) fn with_staged(self, staged: Option<&'a StagedPositions>) -> Self {
        Self { staged: staged.filter(|_| self.blend.is_none()), ..self }
    }

    /// Promises that circles with an equal stamp are the same.
    #[cfg(feature = "text")]
    pub(crate) fn stamped(self, stamp: u64) -> Self {
        Self { stamp: Some(stamp), ..self }
    }

    /// The number of circles.
    pub fn len(&self) -> usize {
        match self.layout {
            Layout::Records(circles) => circles.len(),
            Layout::Columns(columns) => columns.len(),
            Layout::Streams(positions, _) => positions.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(super) fn get(&self, index: usize) -> Circle {
        let (mut position, mut appearance) = ([Vec2::ZERO], [Appearance::default()]);
        self.read_positions(index, &mut position);
        self.read_appearances(index, &mut appearance);
        let [Appearance { radius, color }] = appearance;
        Circle { position: position[0], radius, color }
    }

    #[inline(always)]
    pub(super) fn color(&self, index: usize) -> Color {
        match self.layout {
            Layout::Records(circles) => circles[index].color,
            Layout::Columns(columns) => columns.color[index],
            Layout::Streams(_, appearances) => appearances[index].color,
        }
    }

    /// Writes the positions from `first` on, as many as `out` holds.
    #[inline]
    pub(crate) fn read_positions(&self, first: usize, out: &mut [Vec2]) {
        match self.layout {
            Layout::Records(circles) => fill(out, circles[first..].iter().map(|c| c.position)),
            Layout::Columns(Columns { x, y, .. }) => interleave(&x[first..], &y[first..], out),
            Layout::Streams(positions, _) => fill(out, positions[first..].iter().copied()),
        }
        if let Some(blend) = self.blend {
            for (position, &earlier) in out.iter_mut().zip(&blend.earlier[first..]) {
                *position = blend.between(earlier, *position);
            }
        }
    }

    #[inline]
    pub(super) fn read_appearances(&self, first: usize, out: &mut [Appearance]) {
        let appearance = |(&radius, &color)| Appearance { radius, color };
        match self.layout {
            Layout::Records(circles) => {
                fill(out, circles[first..].iter().map(|c| appearance((&c.radius, &c.color))));
            }
            Layout::Columns(Columns { radius, color, .. }) => {
                fill(out, radius[first..].iter().zip(&color[first..]).map(appearance));
            }
            Layout::Streams(_, appearances) => fill(out, appearances[first..].iter().copied()),
        }
    }

    /// The x, y and radius of at most `Run::LEN` circles. They are copied into `room` if need be.
    #[inline(always)]
    pub(super) fn read_run<'r>(&'r self, range: Range<usize>, room: &'r mut Run) -> [&'r [f32]; 3] {
        let len = range.len();
        let (x, y, radius) = (&mut room.x[..len], &mut room.y[..len], &mut room.radius[..len]);
        match self.layout {
            Layout::Columns(columns) => {
                let given = [columns.x, columns.y, columns.radius].map(|all| &all[range.clone()]);
                if self.blend.is_none() {
                    return given;
                }
                x.copy_from_slice(given[0]);
                y.copy_from_slice(given[1]);
                radius.copy_from_slice(given[2]);
            }
            Layout::Records(circles) => {
                for (nth, circle) in circles[range.clone()].iter().enumerate().take(len) {
                    (x[nth], y[nth]) = circle.position.into();
                    radius[nth] = circle.radius;
                }
            }
            Layout::Streams(positions, appearances) => {
                for ((x, y), &position) in x.iter_mut().zip(&mut *y).zip(&positions[range.clone()])
                {
                    (*x, *y) = position.into();
                }
                fill(radius, appearances[range.clone()].iter().map(|it| it.radius));
            }
        }
        if let Some(blend) = self.blend {
            for ((x, y), &earlier) in x.iter_mut().zip(&mut *y).zip(&blend.earlier[range]) {
                (*x, *y) = blend.between(earlier, Vec2::new(*x, *y)).into();
            }
        }
        [x, y, radius]
    }
}

#[inline(always)]
fn fill<T>(out: &mut [T], values: impl Iterator<Item = T>) {
    out.iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
}

#[inline]
pub(crate) fn interleave(x: &[f32], y: &[f32], out: &mut [Vec2]) {
    fill(out, x.iter().zip(y).map(|(&x, &y)| Vec2::new(x, y)));
}

impl Blend<'_> {
    #[inline(always)]
    fn between(&self, earlier: Vec2, now: Vec2) -> Vec2 {
        let step = now - earlier;
        let glides = step.length_squared() <= self.longest_step * self.longest_step;
        if glides { earlier + step * self.progress } else { now }
    }
}

impl<'a> From<&'a [Circle]> for Circles<'a> {
    fn from(circles: &'a [Circle]) -> Self {
        Self::new(Layout::Records(circles))
    }
}

impl<'a> From<&'a Vec<Circle>> for Circles<'a> {
    fn from(circles: &'a Vec<Circle>) -> Self {
        circles.as_slice().into()
    }
}

impl<'a> From<Columns<'a>> for Circles<'a> {
    fn from(columns: Columns<'a>) -> Self {
        Self::new(Layout::Columns(columns))
    }
}
