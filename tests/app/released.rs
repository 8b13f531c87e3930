//! An app written for release 0.1.0, whose layers had a fixed order, still looks as it did there.

use crate::{drawing, headless_of, worst_difference};
use ballstorm::app::{Event, Language};
use ballstorm::render::{Style, Update};
use ballstorm::{Circle, Color, Vec2};

#[test]
fn grid_circles_crosshair_and_status_look_the_same_in_any_order_of_calls() {
    let circles = [
        Circle::new(60.0, 120.0, 24.0, Color::rgb(255, 80, 80)),
        Circle::new(80.0, 130.0, 18.0, Color::rgb(80, 160, 255)),
        Circle::new(120.0, 30.0, 20.0, Color::WHITE),
    ];
    let mut app = drawing(|canvas| {
        canvas.background(Color::NIGHT);
        canvas.crosshair();
        canvas.status("球数 3    重力 1    左键加球 · 右键清空 · 滚轮调重力");
        canvas.circles(&Style::CLASSIC, Update::Replaced(circles.as_slice().into()));
        canvas.grid(Vec2::new(400.0, 240.0));
    });
    let mut headless = headless_of(400, 240, 1.0);
    (headless.shell.hud, headless.shell.language) = (true, Language::Chinese);
    headless.send(&mut app, Event::Pointer(Some(Vec2::new(200.0, 120.0))));
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/canvas-0.1.0.png");
    let released = ballstorm::formats::read_png(fixture.as_ref()).unwrap();
    let difference = worst_difference(&headless.picture(&mut app).unwrap(), &released);
    assert!(difference <= 3, "{difference}");
}
