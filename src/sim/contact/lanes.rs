//! Sixteen balls or pairs side by side in vectors.

use bytemuck::Pod;
use fearless_simd::{f32x4, f32x16, mask32x16, prelude::*};
use glam::Vec2;
use std::ops::{Add, Mul, Sub};

/// The same on every processor, so that the vector width cannot change a result.
pub(super) const LANES: usize = 16;
/// Stands in for a divisor of zero.
pub(super) const TINY: f32 = 1e-20;

/// A [`Vec2`] in each lane.
#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: Vec2) -> Self {
        Self { x: f32x16::splat(simd, value.x), y: f32x16::splat(simd, value.y) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x16<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn length_squared(self) -> f32x16<S> {
        self.dot(self)
    }

    /// Turned by a right angle.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    #[inline(always)]
    pub fn clamp(self, low: Vec2, high: Vec2) -> Self {
        Self { x: self.x.max(low.x).min(high.x), y: self.y.max(low.y).min(high.y) }
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd, Factor: Copy> Mul<Factor> for Vectors<S>
where
    f32x16<S>: Mul<Factor, Output = f32x16<S>>,
{
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Factor) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

/// One bit for each lane.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct LaneSet(u16);

impl LaneSet {
    #[inline(always)]
    pub fn of<S: Simd>(mask: mask32x16<S>) -> Self {
        Self(mask.to_bitmask() as u16)
    }

    #[inline(always)]
    pub fn mask<S: Simd>(self, simd: S) -> mask32x16<S> {
        mask32x16::from_bitmask(simd, self.0.into())
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Those of the lanes that are among the first `count`.
    #[inline(always)]
    pub fn within(self, count: usize) -> Self {
        Self(self.0 & ((1u32 << count) - 1) as u16)
    }

    #[inline(always)]
    pub fn lanes(self) -> impl Iterator<Item = usize> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let lane = (left != 0).then(|| left.trailing_zeros() as usize);
            left &= left.wrapping_sub(1);
            lane
        })
    }
}

/// The records of four numbers at `indices`, as their first two and their last two.
#[inline(always)]
pub(super) fn gather<S: Simd, Record: Pod>(
    simd: S,
    records: &[Record],
    indices: &[u32; LANES],
) -> [Vectors<S>; 2] {
    #[inline(always)]
    fn four<S: Simd, Record: Pod>(simd: S, records: &[Record], indices: &[u32]) -> f32x16<S> {
        let a = f32x4::load_array_ref(simd, bytemuck::cast_ref(&records[indices[0] as usize]));
        let b = f32x4::load_array_ref(simd, bytemuck::cast_ref(&records[indices[1] as usize]));
        let c = f32x4::load_array_ref(simd, bytemuck::cast_ref(&records[indices[2] as usize]));
        let d = f32x4::load_array_ref(simd, bytemuck::cast_ref(&records[indices[3] as usize]));
        a.combine(b).combine(c.combine(d))
    }
    let (a, b) =
        four(simd, records, &indices[..4]).deinterleave(four(simd, records, &indices[4..8]));
    let (c, d) =
        four(simd, records, &indices[8..12]).deinterleave(four(simd, records, &indices[12..]));
    let ((first, third), (second, fourth)) = (a.deinterleave(c), b.deinterleave(d));
    [Vectors { x: first, y: second }, Vectors { x: third, y: fourth }]
}

/// The points at `indices`.
#[inline(always)]
pub(super) fn gather_points<S: Simd>(
    simd: S,
    points: &[Vec2],
    indices: &[u32; LANES],
) -> Vectors<S> {
    let mut picked = [Vec2::ZERO; LANES];
    for (point, &index) in picked.iter_mut().zip(indices) {
        *point = points[index as usize];
    }
    let [front, back]: &[[f32; LANES]; 2] = bytemuck::cast_ref(&picked);
    let (x, y) =
        f32x16::load_array_ref(simd, front).deinterleave(f32x16::load_array_ref(simd, back));
    Vectors { x, y }
}

/// The reverse of [`gather`].
#[inline(always)]
pub(super) fn scatter_back<S: Simd, Record: Pod>(
    records: &mut [Record],
    indices: &[u32; LANES],
    [front, back]: [Vectors<S>; 2],
) {
    #[inline(always)]
    fn four<S: Simd, Record: Pod>(records: &mut [Record], indices: &[u32], values: f32x16<S>) {
        let (low, high) = values.split();
        let ((a, b), (c, d)) = (low.split(), high.split());
        a.store_array(bytemuck::cast_mut(&mut records[indices[0] as usize]));
        b.store_array(bytemuck::cast_mut(&mut records[indices[1] as usize]));
        c.store_array(bytemuck::cast_mut(&mut records[indices[2] as usize]));
        d.store_array(bytemuck::cast_mut(&mut records[indices[3] as usize]));
    }
    let ((a, c), (b, d)) = (front.x.interleave(back.x), front.y.interleave(back.y));
    let ((one, two), (three, last)) = (a.interleave(b), c.interleave(d));
    four(records, &indices[..4], one);
    four(records, &indices[4..8], two);
    four(records, &indices[8..12], three);
    four(records, &indices[12..], last);
}

/// The first 16 of `values`, filled up with zeros.
#[inline(always)]
pub(super) fn padded<T: Copy + Default>(values: &[T]) -> [T; LANES] {
    match values.first_chunk() {
        Some(&whole) => whole,
        None => std::array::from_fn(|lane| values.get(lane).copied().unwrap_or_default()),
    }
}
