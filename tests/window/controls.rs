//! The mouse and the keys.

use crate::common::desktop::{Desktop, eventually};
use crate::common::{mean_difference, succeeds};
use crate::{after, paused, save_path};
use ballstorm::formats::load_world;
use ballstorm::sim::World;
use ballstorm::{Color, Vec2};
use std::os::unix::fs::MetadataExt;

fn mean_speed(world: &World) -> f32 {
    let velocity = world.velocity();
    velocity.x.iter().zip(velocity.y).map(|(x, y)| x.hypot(*y)).sum::<f32>() / world.len() as f32
}

#[test]
fn click_hold_clear_undo_and_escape() {
    let desktop = Desktop::new(1000, 700);
    let window = paused(&desktop, "");
    assert_eq!(window.send("getwindowname WINDOW").trim(), "Ballstorm — 弹跳小球");
    let clicked = after(&window, "mousemove 300 200 click 1");
    assert_eq!((clicked.len(), clicked.balls().circle(9).position), (10, Vec2::new(300.0, 200.0)));
    let held = after(
        &window,
        "key space mousedown 1 sleep 0.4 mousemove 400 250 sleep 0.2 mouseup 1 key space",
    );
    assert!(held.len() == 11 && held.ticks() > 0);

    let before = after(&window, "");
    assert_eq!(after(&window, "click 3").len(), 0);
    assert_eq!(after(&window, "key ctrl+z").balls().x, before.balls().x);
    assert_eq!(after(&window, "click 3 key super+z").len(), 11);
    assert_eq!(window.quit().code(), Some(0));
}

#[test]
fn the_title_follows_the_language() {
    let desktop = Desktop::new(1000, 700);
    let window = paused(&desktop, "");
    window.send("key l");
    let is_english = || window.send("getwindowname WINDOW").trim() == "Ballstorm — bouncing balls";
    eventually("the title changes", || is_english().then_some(()));
}

#[test]
fn the_number_row_needs_no_shift_on_azerty() {
    let desktop = Desktop::new(1000, 700);
    desktop.set_layout("fr");
    let window = paused(&desktop, "");
    // These are the keys of 2 and 3.
    for (key, scene) in [("eacute", 1), ("quotedbl", 2)] {
        assert_eq!(
            after(&window, &format!("key {key}")).name(),
            ballstorm::scene::BUILT_IN[scene].name
        );
    }
}

#[test]
fn the_wheel_sets_gravity_within_its_range() {
    let desktop = Desktop::new(1000, 700);
    let window = paused(&desktop, "");
    // X11 reports a simulated notch twice: on its press and on its release.
    assert_eq!(after(&window, "mousemove 300 300 click 5").gravity(), 3.0);
    assert_eq!(after(&window, "click --repeat 6 --delay 1 5").gravity(), 8.0);
    assert_eq!(after(&window, "click --repeat 9 --delay 1 4").gravity(), 0.0);
    assert_eq!(after(&window, "keydown ctrl click 5 keyup ctrl").gravity(), 0.0);
}

#[test]
fn keys_step_multiply_throw_and_switch() {
    let desktop = Desktop::new(1000, 700);
    let window = paused(&desktop, "");
    window.send("key period period");
    eventually("two single ticks run", || (after(&window, "").ticks() == 2).then_some(()));
    let many = after(&window, "key Up Up");
    assert_eq!((many.len(), many.ticks()), (900, 2));
    assert_eq!(after(&window, "key Down").len(), 90);
    assert_eq!(after(&window, "key ctrl+z").len(), 900);
    assert!(mean_speed(&after(&window, "key k")) > 1.3 * mean_speed(&many));
    assert!(many.auto_throw() && !after(&window, "key a").auto_throw());
    assert!(after(&window, "key c").collides());
    for (key, scene) in (1..).zip(ballstorm::scene::BUILT_IN) {
        assert_eq!(after(&window, &format!("key {key}")).name(), scene.name);
    }
}

#[test]
fn tools_pour_grab_and_blast() {
    let desktop = Desktop::new(1000, 700);
    let window = paused(&desktop, "--balls 0 --gravity 0");
    window.send("key space mousemove 300 300 keydown shift mousedown 1 keyup shift");
    eventually("balls pour", || (after(&window, "").len() > 20).then_some(()));
    let poured = after(&window, "mouseup 1 key space");
    let blasted = after(&window, "key b");
    assert!(blasted.len() == poured.len() && mean_speed(&blasted) > mean_speed(&poured));

    // A held ball follows the hand.
    window.send("click 3 mousemove 200 300 click 1 keydown ctrl mousedown 1 keyup ctrl key space");
    for x in (200..=320).step_by(30) {
        window.send(&format!("mousemove {x} 300"));
        let near = |world: World| {
            (world.balls().circle(0).position.distance(Vec2::new(x as f32, 300.0)) < 70.0)
                .then_some(())
        };
        eventually("the ball follows", || near(after(&window, "sleep 0.1")));
    }
}

#[test]
fn clicks_land_where_the_camera_shows() {
    let desktop = Desktop::new(1000, 700);
    let window = paused(&desktop, "--balls 0");
    let click_at = |camera: &str| {
        let world = after(&window, &format!("{camera} mousemove 500 300 click 1"));
        world.balls().circle(world.len() - 1).position.round()
    };
    assert_eq!(click_at("mousemove 400 300 key plus"), Vec2::new(480.0, 300.0));
    assert_eq!(
        click_at("key Home mousemove 400 300 mousedown 2 mousemove 450 320 mouseup 2"),
        Vec2::new(450.0, 280.0)
    );
    assert_eq!(
        click_at(
            "key 0 mousemove 400 300 keydown alt mousedown 1 mousemove 380 300 mouseup 1 keyup alt"
        ),
        Vec2::new(520.0, 300.0)
    );
    assert_eq!(after(&window, "").len(), 3);
}

#[test]
fn panels_language_and_colours_change_the_picture_and_screenshots_overwrite_nothing() {
    let desktop = Desktop::new(1000, 700);
    let window = paused(&desktop, "--balls 300");
    let below_notices = |mut picture: ballstorm::Picture| {
        picture.pixels[60 * 920..110 * 920].fill(Color::BLACK);
        picture
    };
    let plain = below_notices(window.screenshot());
    for key in ["h", "F3", "i", "l", "v"] {
        window.send(&format!("key {key}"));
        assert!(mean_difference(&below_notices(window.screenshot()), &plain) > 0.1, "{key}");
        window.send(&format!("key {key}"));
        assert!(below_notices(window.screenshot()) == plain, "{key} again");
    }
    let screen = desktop.screen();
    assert!((110..620).all(|y| (0..920).all(|x| screen.pixel(x, y) == plain.pixel(x, y))));
}

#[test]
fn a_save_resumes_bit_for_bit_and_a_damaged_one_changes_nothing() {
    let desktop = Desktop::new(1000, 700);
    let window = paused(&desktop, "--balls 300 --collide");
    window.send("key space sleep 0.3 key space");
    let saved = after(&window, "sleep 0.2");
    let good = std::fs::read(save_path(&desktop)).unwrap();
    let open = |bytes: &[u8]| {
        let path = save_path(&desktop);
        std::fs::write(&path, bytes).unwrap();
        let identity = || std::fs::metadata(&path).unwrap().ino();
        let before = identity();
        window.send("key 1 Down F9 F5");
        eventually("the state is saved again", || (identity() != before).then_some(()));
        load_world(&path, usize::MAX).unwrap()
    };
    assert_eq!(open(&good).state_hash(), saved.state_hash());
    assert_eq!(open(&good[..good.len() / 2]).len(), 30);

    std::fs::write(desktop.folder().join("kept.save"), good).unwrap();
    let mut later = saved;
    (0..12).for_each(|_| later.tick());
    let report = succeeds(&mut desktop.program("bench --load kept.save --ticks 10 --frames 2"));
    assert!(report.contains(&format!("{:016x}", later.state_hash())), "{report}");
}

#[test]
fn a_save_just_before_quitting_is_finished() {
    let desktop = Desktop::new(1000, 700);
    let mut window = desktop.open(&mut desktop.program("--balls 200k --collide"));
    window.send("key --delay 0 F5 Escape");
    assert!(eventually("the program ends", || window.process.0.try_wait().unwrap()).success());
    assert_eq!(load_world(save_path(&desktop), usize::MAX).unwrap().len(), 200_000);
}
