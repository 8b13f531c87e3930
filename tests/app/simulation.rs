//! A user's own simulation in the shell.

use crate::{RED, headless};
use ballstorm::app::{Button, Event, Key};
use ballstorm::render::Shape;
use ballstorm::{Circle, Color, Simulation, Vec2};
use std::sync::mpsc;

#[test]
fn the_function_gets_time_keys_and_the_pointer_in_world_units() {
    let (sender, steps) = mpsc::channel();
    let report =
        move |_: &mut Vec<Circle>, step: &ballstorm::Step| sender.send(step.clone()).unwrap();
    let mut simulation = Simulation::new(Vec::new(), report)
        .world(Vec2::ZERO, Vec2::new(2.0, 1.0))
        .ticks_per_second(50)
        .claim_keys([Key::Space]);
    let mut headless = headless();
    for event in [
        Event::Pointer(Some(Vec2::new(50.0, 25.0))),
        Event::Key(Key::Space),
        Event::Press(Button::Left),
        Event::Release(Button::Left),
    ] {
        headless.send(&mut simulation, event);
    }
    headless.tick(&mut simulation, 2);
    let [first, second] = [(); 2].map(|()| steps.recv().unwrap());
    assert_eq!((first.dt, first.time, first.pointer), (0.02, 0.0, Some(Vec2::new(0.5, 0.75))));
    assert_eq!((first.pressed, first.clicked), (vec![Key::Space], vec![Button::Left]));
    assert_eq!((second.time as f32, second.keys), (0.02, vec![Key::Space]));
    assert!(second.pressed.is_empty() && second.clicked.is_empty() && !headless.shell.paused);
}

#[test]
fn a_picture_shows_the_exact_tick_and_a_camera_move_sends_nothing() {
    let mut simulation = Simulation::new(Vec::new(), |circles, _| {
        circles.push(Circle::new(circles.len() as f32 * 30.0, 50.0, 9.0, Color::WHITE))
    });
    let mut headless = headless();
    headless.tick(&mut simulation, 1);
    headless.tick(&mut simulation, 2);
    let picture = headless.picture(&mut simulation).unwrap();
    assert_eq!([picture.pixel(60, 50), picture.pixel(90, 50)], [Color::WHITE, Color::NIGHT]);
    headless.send(&mut simulation, Event::Key(Key::Char('+')));
    assert!(headless.picture(&mut simulation).unwrap() != picture);
    assert_eq!(headless.stats().uploaded_bytes, 0);
}

#[test]
#[should_panic = "the user's own bug"]
fn a_panic_in_the_function_reaches_the_caller() {
    let (mut simulation, mut headless) =
        (Simulation::new(Vec::new(), |_, _| panic!("the user's own bug")), headless());
    headless.tick(&mut simulation, 1);
    headless.picture(&mut simulation).unwrap();
}

#[test]
#[cfg(feature = "pictures")]
fn a_recording_keeps_time() {
    let folder = tempfile::tempdir().unwrap();
    let slide =
        Simulation::new(vec![Circle::new(0.5, 50.5, 2.0, Color::WHITE)], |circles, step| {
            circles[0].position.x += 300.0 * step.dt
        });
    slide.size(200, 100).record(folder.path().join("%d.png"), 0.5, 10.0).unwrap();
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 5);
    assert_eq!(
        ballstorm::formats::read_png(&folder.path().join("4.png")).unwrap().pixel(120, 50),
        Color::WHITE
    );
}

#[test]
fn the_overlay_and_status_are_those_of_the_last_tick() {
    let mut simulation = Simulation::new(Vec::new(), |_, step| {
        let y = if step.time == 0.0 { 0.205 } else { 0.105 };
        step.line(Vec2::new(0.0, y), Vec2::new(2.0, y), RED);
        step.label("●", Vec2::new(1.5, 0.3), RED);
        step.overlay(|canvas| canvas.shape(Shape::disc(Vec2::new(20.0, 70.0), 4.0, RED)));
        step.status("");
    })
    .world(Vec2::ZERO, Vec2::new(2.0, 1.0));
    let mut headless = headless();
    headless.shell.hud = true;
    headless.tick(&mut simulation, 2);
    let picture = headless.picture(&mut simulation).unwrap();
    assert!(picture.pixel(100, 89) == RED && picture.pixel(5, 79) == Color::NIGHT);
    assert!((20..180).all(|x| picture.pixel(x, 34).g < 20), "the status line is empty");

    headless.shell.hud = false;
    let picture = headless.picture(&mut simulation).unwrap();
    assert_eq!([picture.pixel(150, 70), picture.pixel(20, 70)], [RED; 2]);
}

#[test]
fn trails_fade_follow_the_camera_and_leave_a_still_circle_alone() {
    let circles = vec![Circle::new(20.0, 50.0, 8.0, RED), Circle::new(100.0, 80.0, 9.0, RED)];
    let hop = |circles: &mut Vec<Circle>, step: &ballstorm::Step| {
        circles[0].position.x =
            if step.time < 0.6 { 20.0 + (step.time as f32 * 10.0).round() * 20.0 } else { -50.0 };
    };
    let film = |seconds, ticks| {
        let mut simulation = Simulation::new(circles.clone(), hop)
            .ticks_per_second(10)
            .background(Color::BLACK)
            .trails(seconds);
        let mut headless = headless();
        for _ in 0..ticks {
            headless.tick(&mut simulation, 1);
            headless.picture(&mut simulation).unwrap();
        }
        (headless.read().unwrap(), simulation, headless)
    };
    let (plain, ..) = film(0.0, 5);
    let (trailed, mut simulation, mut headless) = film(1.0, 5);
    // A fiftieth is left after the whole second.
    for (ticks_ago, x) in [100, 80, 60, 40, 20].into_iter().enumerate() {
        let expected = 255.0 * 0.02f32.powf(ticks_ago as f32 / 10.0);
        assert!((f32::from(trailed.pixel(x, 50).r) - expected).abs() < 2.0, "at {x}");
    }
    assert!((80..120).all(|x| trailed.pixel(x, 80).r.abs_diff(plain.pixel(x, 80).r) <= 1));

    headless.shell.pan(Vec2::new(0.0, -30.0));
    let moved = headless.picture(&mut simulation).unwrap();
    assert_eq!([moved.pixel(60, 20), moved.pixel(60, 50)], [trailed.pixel(60, 50), Color::BLACK]);
    assert_eq!(film(1.0, 25).0.pixel(60, 50), Color::BLACK);
}

#[test]
fn a_second_runner_gets_the_circles_too() {
    let mut simulation = Simulation::new(vec![Circle::new(50.0, 50.0, 9.0, RED)], |_, _| {});
    for _ in 0..2 {
        assert_eq!(headless().picture(&mut simulation).unwrap().pixel(50, 50), RED);
    }
}
