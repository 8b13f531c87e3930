//! Giving balls that lie on each other room, near where they are.
//!
//! The balls are halved at their median, again and again. Each cut is moved only as far as it must
//! be for both halves to have enough area, and at the end each ball steps into its own cell. This
//! takes n log n however deep the heap, where pushing pairs apart would have to diffuse through it.

use super::balls::{Balls, CHUNK};
use super::contact::{Boundary, inside_box};
use glam::Vec2;

/// A ball asks for a cell of this many times its radius squared: a fill of about 0.6.
const CELL_AREA: f32 = 5.2;

#[derive(Clone, Copy)]
struct Seat {
    position: Vec2,
    radius: f32,
    index: u32,
}

pub(super) fn spread(balls: &mut Balls, boundary: Boundary<'_>) {
    let seat = |(index, &radius): (usize, &f32)| {
        let position = inside_box(balls.position(index), radius, Vec2::ZERO, boundary.size);
        Seat { position, radius, index: index as u32 }
    };
    let mut seats: Vec<Seat> = balls.radius.iter().enumerate().map(seat).collect();
    divide(&mut seats, Vec2::ZERO, boundary.size);
    let mut targets = vec![Vec2::ZERO; seats.len()];
    seats.into_iter().for_each(|seat| targets[seat.index as usize] = seat.position);
    balls.edit_each(|index, ball| {
        ball.position = boundary.slide(ball.position, targets[index], ball.radius);
    });
}

fn area_wanted(seats: &[Seat]) -> f32 {
    CELL_AREA * seats.iter().map(|seat| f64::from(seat.radius * seat.radius)).sum::<f64>() as f32
}

/// Seats the balls in the cell from `low` to `high`.
fn divide(seats: &mut [Seat], low: Vec2, high: Vec2) {
    if seats.len() <= 1 {
        return seats.iter_mut().for_each(|seat| {
            seat.position = inside_box(seat.position, seat.radius, low, high);
        });
    }
    let wanted = area_wanted(seats);
    let (low, high) = tighten(seats, wanted, low, high);
    let size = high - low;
    let axis = usize::from(size.y > size.x);
    let (middle, is_large) = (seats.len() / 2, seats.len() > CHUNK);
    seats.select_nth_unstable_by(middle, |a, b| {
        a.position[axis].total_cmp(&b.position[axis]).then(a.index.cmp(&b.index))
    });
    let (before, after) = seats.split_at_mut(middle);

    let length_per_area = size[axis] / wanted.max(size.x * size.y);
    let earliest = low[axis] + area_wanted(before) * length_per_area;
    let latest = high[axis] - area_wanted(after) * length_per_area;
    let last_before = before.iter().map(|seat| seat.position[axis]).fold(f32::MIN, f32::max);
    let cut = last_before.midpoint(after[0].position[axis]).min(latest).max(earliest);
    let (mut before_high, mut after_low) = (high, low);
    (before_high[axis], after_low[axis]) = (cut, cut);
    if is_large {
        rayon::join(|| divide(before, low, before_high), || divide(after, after_low, high));
    } else {
        divide(before, low, before_high);
        divide(after, after_low, high);
    }
}

/// The part of a cell around the balls that has the area they want, or the whole cell. Without
/// this, a heap on one spot would be spread along the cell's edges.
fn tighten(seats: &[Seat], wanted: f32, low: Vec2, high: Vec2) -> (Vec2, Vec2) {
    let (least, most) = seats.iter().fold((Vec2::MAX, Vec2::MIN), |(least, most), seat| {
        (least.min(seat.position - seat.radius), most.max(seat.position + seat.radius))
    });
    let room = (high - low).max(Vec2::splat(f32::MIN_POSITIVE));
    let mut size = (most - least).min(room);
    if size.x * size.y < wanted {
        size.x = size.x.max(wanted.sqrt().min(wanted / size.y)).max(wanted / room.y).min(room.x);
        size.y = (wanted / size.x).min(room.y);
    }
    let corner = ((least + most - size) / 2.0).min(high - size).max(low);
    (corner, corner + size)
}
