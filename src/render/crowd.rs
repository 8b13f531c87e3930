//! Estimates of how deep and how costly a crowd is, from a fixed sample of it.
//!
//! The estimates depend only on the frame's own circles and view, never on earlier frames or on
//! timings, so the same input always takes the same path and gives the same pixels. Circles in the
//! caller's GPU buffers are the exception: their sample arrives a frame or two late.

use super::tiles::TILE;
use super::{Circles, style::SceneUniform};
use crate::Circle;
use glam::{DVec2, Vec2};

pub(super) const SAMPLES: usize = 1024;
/// The cells along each side of the crowd, in which depth is summed.
const GRID: usize = 16;
/// A quad with a shorter side than this is mostly edge.
const SMALL_QUAD_PX: f32 = 12.0;
/// A crowd is ordered if the front eighth of it lies in less than this share of its area.
const ORDERED_SHARE: f32 = 0.35;
/// That front has at least this many samples, as a few may lie close together by chance.
const FEWEST_IN_FRONT: usize = 32;

#[derive(Default)]
pub(super) struct Sample {
    circles: Vec<Circle>,
    /// How many circles each sampled one stands for.
    weight: f32,
}

/// All figures are for the circles on screen.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Crowd {
    pub on_screen: f32,
    /// The summed area of their quads.
    pub fragments: f32,
    /// The area of the box around them.
    pub area_px: f32,
    /// The mean of their centres.
    pub middle_px: Vec2,
    /// The 4x4 tiles that they touch, summed.
    pub tile_entries: f32,
    /// The longest side of a sampled quad.
    pub widest_px: f32,
    /// How many opaque bodies lie over a point, averaged over all fragments.
    pub body_depth: f32,
    /// How many quads lie over the most crowded place.
    pub peak_layers: f32,
    /// Whether place follows paint order, so that the front circles hide only their neighbours.
    pub ordered: bool,
    /// Whether any sampled circle is translucent.
    pub translucent: bool,
}

/// A sampled circle's quad, cut to the screen.
struct Quad {
    min: Vec2,
    max: Vec2,
    center: Vec2,
    /// The share of it that hides what is behind.
    opacity: f32,
}

impl Crowd {
    /// Whether its balls are mostly edge.
    pub fn is_small(&self) -> bool {
        self.quad_side() < SMALL_QUAD_PX
    }

    /// Whether it is little wider than its widest ball.
    pub fn is_on_one_spot(&self) -> bool {
        self.area_px.sqrt() < 2.0 * self.widest_px
    }

    /// How many of all `count` balls it takes to lay bodies this deep.
    pub fn front_balls(&self, count: usize, depth: f32) -> usize {
        (depth / self.body_depth * count as f32) as usize
    }

    /// The side of a typical quad.
    pub fn quad_side(&self) -> f32 {
        (self.fragments / self.on_screen.max(1.0)).sqrt()
    }
}

impl Sample {
    pub fn standing_for(count: usize, circles: Vec<Circle>) -> Self {
        Self { weight: count as f32 / circles.len().max(1) as f32, circles }
    }

    pub fn take(&mut self, circles: &Circles) {
        let (len, count) = (circles.len(), circles.len().min(SAMPLES));
        self.weight = len as f32 / count.max(1) as f32;
        self.circles.clear();
        self.circles.extend((0..count).map(|nth| {
            // An uneven step within each stretch avoids lining up with a lattice's rows.
            let [nth, len, count] = [nth, len, count].map(|number| number as u64);
            let (first, end) = (nth * len / count, (nth + 1) * len / count);
            let scrambled = (nth * 2_654_435_761) >> 8;
            circles.get((first + scrambled % (end - first)) as usize)
        }));
    }

    fn quads(&self, scene: &SceneUniform) -> impl DoubleEndedIterator<Item = Quad> {
        self.circles.iter().filter_map(|&circle| {
            let body = scene.project(circle)?;
            let reach = scene.reach_px(body.radius);
            let min = (body.position - reach).max(Vec2::ZERO);
            let max = (body.position + reach).min(scene.target_px);
            let filled = std::f32::consts::FRAC_PI_4 * (body.radius / reach).powi(2);
            let opacity = filled * f32::from(body.color.a) / 255.0;
            min.cmplt(max).all().then_some(Quad { min, max, center: body.position, opacity })
        })
    }

    pub fn measure(&self, scene: &SceneUniform) -> Crowd {
        let count = self.quads(scene).count();
        let Some(bounds) = Bounds::around(self.quads(scene)) else { return Crowd::default() };
        let cell_size = bounds.size() / GRID as f32;
        let mut cells = [Cell::default(); GRID * GRID];
        let mut crowd = Crowd { on_screen: count as f32 * self.weight, ..Crowd::default() };
        crowd.area_px = bounds.area();
        let centers = self.quads(scene).map(|quad| quad.center.as_dvec2());
        crowd.middle_px = (centers.sum::<DVec2>() / count as f64).as_vec2();
        let mut opaque_area = 0.0;
        for quad in self.quads(scene) {
            let size = quad.max - quad.min;
            let middle = quad.min.midpoint(quad.max) - bounds.min;
            let [column, row] =
                (middle / cell_size).to_array().map(|at| (at as usize).min(GRID - 1));
            let cell = &mut cells[row * GRID + column];
            let layers = (size / cell_size).min(Vec2::ONE).element_product() * self.weight;
            let fragments = size.element_product() * self.weight;
            cell.layers += layers;
            cell.body_depth += layers * quad.opacity;
            cell.fragments += fragments;
            opaque_area += fragments * quad.opacity;
            let tiles_touched = (size - 1.0) / TILE as f32 + 1.0;
            crowd.tile_entries += tiles_touched.element_product() * self.weight;
            crowd.widest_px = crowd.widest_px.max(size.max_element());
        }
        crowd.fragments = cells.iter().map(|cell| cell.fragments).sum();
        // Large quads are deep by their number, small ones by gathering in few cells.
        let spread_evenly = opaque_area / bounds.area();
        let gathered = cells.iter().map(|cell| cell.body_depth * cell.fragments).sum::<f32>();
        crowd.body_depth = spread_evenly.max(gathered / crowd.fragments);
        let mean_layers = crowd.fragments / bounds.area();
        crowd.peak_layers = cells.iter().map(|cell| cell.layers).fold(mean_layers, f32::max);
        crowd.translucent = self.circles.iter().any(|circle| circle.color.a < 255);
        let front = Bounds::around(self.quads(scene).rev().take((count / 8).max(FEWEST_IN_FRONT)));
        crowd.ordered = front.is_some_and(|front| front.area() < ORDERED_SHARE * bounds.area());
        crowd
    }
}

#[derive(Clone, Copy, Default)]
struct Cell {
    layers: f32,
    body_depth: f32,
    fragments: f32,
}

#[derive(Clone, Copy)]
struct Bounds {
    min: Vec2,
    max: Vec2,
}

impl Bounds {
    fn around(quads: impl Iterator<Item = Quad>) -> Option<Self> {
        let boxes = quads.map(|Quad { min, max, .. }| Self { min, max });
        boxes.reduce(|a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    fn size(&self) -> Vec2 {
        self.max - self.min
    }

    fn area(&self) -> f32 {
        self.size().element_product()
    }
}
