//! Only what changed is sent.

use crate::{Easel, scatter};
use ballstorm::render::{Circles, Method, Update, View};
use ballstorm::{Circle, Color, Columns, UVec2, Vec2};

const SIZE: UVec2 = UVec2::new(200, 150);
const COUNT: usize = 300_000;

fn crowd() -> Vec<Circle> {
    scatter(1, COUNT, Vec2::ZERO, SIZE.as_vec2() * 30.0, 2.0..=6.0)
}

fn shifted(circles: &[Circle], by: f32) -> Vec<Circle> {
    circles.iter().map(|&circle| Circle { position: circle.position + by, ..circle }).collect()
}

#[test]
fn each_kind_of_update_sends_only_its_part() {
    let (mut easel, mut view) = (Easel::new(), View::new(SIZE, 1.0));
    let (before, after) = (crowd(), shifted(&crowd(), 16.0));
    let first = easel.frame(&view, Update::Replaced((&before).into()));
    assert_eq!(easel.renderer.stats().uploaded_bytes, 16 * COUNT);
    assert!(easel.frame(&view, Update::Unchanged) == first);
    assert_eq!(easel.renderer.stats().uploaded_bytes, 0);

    let moved = easel.frame(&view, Update::Moved((&after).into()));
    assert_eq!(easel.renderer.stats().uploaded_bytes, 8 * COUNT);
    assert!(moved != first && moved == Easel::new().draw(SIZE, &after, Method::Fastest));

    view.camera.center += 16.0;
    let followed = easel.frame(&view, Update::Unchanged);
    assert_eq!(easel.renderer.stats().uploaded_bytes, 0);
    assert!(followed.pixels.iter().zip(&first.pixels).all(|(a, b)| a.g.abs_diff(b.g) <= 1));
}

#[test]
fn a_move_with_another_count_sends_everything() {
    let (mut easel, view, circles) = (Easel::new(), View::new(SIZE, 1.0), crowd());
    for count in [10, COUNT, 0, 5000] {
        let part = &circles[COUNT - count..];
        assert!(
            easel.frame(&view, Update::Moved(part.into()))
                == Easel::new().draw(SIZE, part, Method::Fastest)
        );
    }
}

#[test]
fn columns_draw_like_records() {
    let circles = crowd();
    let column = |field: fn(&Circle) -> f32| circles.iter().map(field).collect::<Vec<_>>();
    let (x, y, radius) = (column(|c| c.position.x), column(|c| c.position.y), column(|c| c.radius));
    let color: Vec<Color> = circles.iter().map(|circle| circle.color).collect();
    let columns = Columns { x: &x, y: &y, radius: &radius, color: &color };
    let picture = Easel::new().frame(&View::new(SIZE, 1.0), Update::Replaced(columns.into()));
    assert!(picture == Easel::new().draw(SIZE, &circles, Method::Fastest));
}

#[test]
fn blending_shows_a_step_part_way_and_a_jump_whole() {
    let at = |x, y| Circle::new(x, y, 10.0, Color::WHITE);
    let (now, earlier) =
        ([at(60.0, 40.0), at(180.0, 100.0)], [Vec2::new(20.0, 40.0), Vec2::new(10.0, 100.0)]);
    let blended = Circles::from(&now[..]).blended(&earlier, 0.25, 50.0);
    let picture = Easel::new().frame(&View::new(SIZE, 1.0), Update::Replaced(blended));
    assert!(picture == Easel::new().draw(SIZE, &[at(30.0, 40.0), now[1]], Method::Fastest));
}
