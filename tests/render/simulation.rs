//! A user's own simulation in the shell.

use crate::GPU;
use ballstorm::app::{Button, Event, Headless, Key, Options};
use ballstorm::{Circle, Color, Simulation, UVec2, Vec2};
use std::sync::mpsc;

fn headless() -> Headless {
    Headless::on(GPU.clone(), &Options { size: UVec2::new(200, 100), ..Options::default() })
        .unwrap()
}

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
#[cfg(feature = "formats")]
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
