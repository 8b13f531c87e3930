//! Only what changed is sent.

use crate::paths::Path;
use crate::reference::Reference;
use crate::{Easel, classic, scatter};
use ballstorm::render::{Circles, Method, Moment, Style, Update, View};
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
    [Path::Cpu, Path::Hardware].into_iter().for_each(sends_only_its_part);
}

fn sends_only_its_part(path: Path) {
    let (mut easel, mut view) = (path.easel(), View::new(SIZE, 1.0));
    let (before, after) = (crowd(), shifted(&crowd(), 16.0));
    let first = easel.frame(&view, Update::Replaced((&before).into()));
    assert_eq!(easel.renderer.stats().uploaded_bytes, 16 * COUNT);
    assert!(easel.frame(&view, Update::Unchanged) == first);
    assert_eq!(easel.renderer.stats().uploaded_bytes, 0);

    let moved = easel.frame(&view, Update::Moved((&after).into()));
    assert_eq!(easel.renderer.stats().uploaded_bytes, 8 * COUNT);
    assert!(moved != first && moved == path.easel().draw(SIZE, &after, Method::Fastest));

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

/// A deep crowd after this many ticks. Each circle has a step of its own, and some steps are jumps.
fn gliding(ticks: f32) -> Vec<Circle> {
    let mut circles = classic(2, 20_000, SIZE, 60);
    for (nth, circle) in circles.iter_mut().enumerate() {
        let (direction, jumps) = (Vec2::from_angle(nth as f32), nth % 5 == 0);
        circle.position += direction * if jumps { 70.0 * ticks.ceil() } else { 12.0 * ticks };
    }
    circles
}

fn moment(tick: u64, progress: f32) -> Moment {
    Moment { tick, progress, longest_step: 30.0 }
}

#[test]
fn ticks_blend_from_the_positions_that_the_renderer_holds() {
    let view = View::new(SIZE, 1.0);
    let [first, second, fourth] = [0.0, 1.0, 3.0].map(gliding);
    let count = first.len();
    // What each frame is given, the time that it must show, and the bytes that it may send a ball.
    let frames = [
        (Update::Replaced(Circles::from(&first).at(moment(0, 0.5))), 0.0, 16),
        (Update::Moved(Circles::from(&second).at(moment(1, 0.25))), 0.25, 8),
        (Update::Progressed(0.5), 0.5, 0),
        (Update::Replaced(Circles::from(&second).at(moment(1, 0.75))), 0.75, 16),
        (Update::Moved(Circles::from(&fourth).at(moment(3, 0.5))), 2.5, 8),
        (Update::Moved((&second).into()), 1.0, 8),
        (Update::Progressed(0.5), 1.0, 0),
    ];
    let mut easels = [Path::Cpu, Path::Quads, Path::Hardware, Path::HardwarePlain].map(Path::easel);
    for (update, time, bytes) in frames {
        let reference = Reference::blank(SIZE).paint(&gliding(time), 1.0);
        for easel in &mut easels {
            reference.assert_matches(&easel.frame(&view, update), &format!("time {time}"));
            assert_eq!(easel.renderer.stats().uploaded_bytes, bytes * count);
        }
    }
}

#[test]
fn a_sieved_update_is_exact_between_ticks_and_keeps_its_picture_whole() {
    let (mut easel, view) = (Path::Sieved.easel(), View::new(SIZE, 1.0));
    let (earlier, now) = (gliding(0.0), gliding(1.0));
    let earlier: Vec<_> = earlier.iter().map(|circle| circle.position).collect();
    let circles = Circles::from(&now).blended(&earlier, 0.4, 30.0);
    let picture = easel.frame(&view, Update::InView(circles));
    Reference::blank(SIZE).paint(&gliding(0.4), 1.0).assert_matches(&picture, "sieved");
    let stats = easel.renderer.stats();
    assert!(
        stats.uploaded_bytes == 0 && stats.circles == now.len() && stats.drawn < 2_000,
        "{stats:?}"
    );

    let mut zoomed = view;
    zoomed.camera.zoom = 0.5;
    assert!(easel.frame(&zoomed, Update::Unchanged) == picture);
    // Nothing is held that a move could apply to.
    let moved = easel.frame(&zoomed, Update::Moved((&now).into()));
    Reference::blank(SIZE).paint_in(&now, &zoomed, &Style::CLASSIC).assert_matches(&moved, "moved");
}

#[test]
fn held_circles_can_be_drawn_by_another_method() {
    let (view, circles) = (View::new(SIZE, 1.0), gliding(0.0));
    let reference = Reference::blank(SIZE).paint(&circles, 1.0);
    for [first, second] in [[Method::Fastest, Method::Plain], [Method::Plain, Method::Fastest]] {
        let mut easel = Path::Cpu.easel();
        easel.draw(SIZE, &circles, first);
        easel.renderer.set_method(second);
        reference.assert_matches(&easel.frame(&view, Update::Unchanged), &format!("{second:?}"));
        assert_eq!(easel.renderer.stats().drawn == circles.len(), second == Method::Plain);
    }
}
