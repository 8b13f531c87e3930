//! Finding the circle under a point.

use super::{Circles, Style, View, style::SceneUniform};
use glam::Vec2;
use rayon::prelude::*;

/// The index of the top circle whose body covers `screen`, a position in logical pixels.
///
/// A circle smaller than a pixel can be picked from a pixel away.
pub fn pick(circles: Circles, view: &View, style: &Style, screen: Vec2) -> Option<usize> {
    const BATCH: usize = 1 << 16;
    let scene = SceneUniform::new(view, style, circles.origin);
    let pixel = screen * view.scale_factor;
    let covers = |&index: &usize| {
        scene.project(circles.get(index)).is_some_and(|body| {
            body.color.a > 0
                && body.position.distance_squared(pixel) <= body.radius.max(1.0).powi(2)
        })
    };
    (0..circles.len().div_ceil(BATCH)).into_par_iter().rev().find_map_first(|batch| {
        (batch * BATCH..circles.len().min((batch + 1) * BATCH)).rfind(covers)
    })
}
