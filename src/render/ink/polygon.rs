//! Filled polygons: triangles inside, and a strip one pixel wide in which the edge fades.

use super::{Kind, Quad};
use crate::Color;
use glam::Vec2;
use lyon_tessellation::geometry_builder::{Positions, VertexBuffers};
use lyon_tessellation::math::{Point, point};
use lyon_tessellation::path::Polygon;
use lyon_tessellation::{BuffersBuilder, FillOptions, FillTessellator};

/// At a sharp corner the strip's two sides would meet far away. They stop here.
const LONGEST_MITRE_PX: f32 = 1.5;

#[derive(Default)]
pub(crate) struct Polygons {
    tessellator: FillTessellator,
    triangles: VertexBuffers<Point, u32>,
}

impl Polygons {
    /// The quads that fill a polygon. One with no area, or a corner that is not finite, has none.
    pub fn quads(&mut self, mut corners_px: Vec<Vec2>, color: Color) -> Vec<Quad> {
        corners_px.dedup();
        if corners_px.first() == corners_px.last() {
            corners_px.pop();
        }
        if corners_px.len() < 3 || !corners_px.iter().all(|corner| corner.is_finite()) {
            return Vec::new();
        }
        let (inner, outer) = edge_strip(&corners_px);
        let facet =
            |corners_px, measures| Quad { corners_px, measures, color, kind: Kind::Facet as u32 };

        let points: Vec<Point> = inner.iter().map(|corner| point(corner.x, corner.y)).collect();
        self.triangles.clear();
        let filled = self.tessellator.tessellate_polygon(
            Polygon { points: &points, closed: true },
            &FillOptions::non_zero(),
            &mut BuffersBuilder::new(&mut self.triangles, Positions),
        );
        if filled.is_err() {
            return Vec::new();
        }
        let VertexBuffers { vertices, indices } = &self.triangles;
        let inside = indices.as_chunks::<3>().0.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|index| Vec2::from(vertices[index as usize].to_array()));
            facet([a, b, c, c], [1.0; 4])
        });
        let edges = (0..inner.len()).map(|from| {
            let to = (from + 1) % inner.len();
            facet([inner[from], inner[to], outer[from], outer[to]], [1.0, 1.0, 0.0, 0.0])
        });
        inside.chain(edges).collect()
    }
}

/// The corners moved half a pixel inward, and half a pixel outward.
fn edge_strip(corners: &[Vec2]) -> (Vec<Vec2>, Vec<Vec2>) {
    let corner = |index: usize| corners[index % corners.len()];
    let from_first = |index: usize| corner(index) - corners[0];
    let twice_area: f32 =
        (0..corners.len()).map(|n| from_first(n).perp_dot(from_first(n + 1))).sum();
    let outward = |from: usize| {
        (corner(from) - corner(from + 1)).normalize_or_zero().perp() * twice_area.signum()
    };
    let moved = |index: usize| {
        let between = outward(index + corners.len() - 1).midpoint(outward(index));
        let length = (0.5 / between.length()).min(LONGEST_MITRE_PX);
        let mitre = between.normalize_or_zero() * length;
        (corners[index] - mitre, corners[index] + mitre)
    };
    (0..corners.len()).map(moved).unzip()
}
