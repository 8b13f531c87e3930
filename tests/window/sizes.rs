//! Resizing, scale factors, full screen and minimising.

use crate::common::desktop::{Desktop, Owned, Window, eventually};
use crate::{after, paused};
use ballstorm::sim::World;
use ballstorm::{Color, UVec2, Vec2};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

pub fn when_sized(window: &Window, size: Vec2) -> World {
    eventually("the walls follow", || Some(after(window, "")).filter(|world| world.size() == size))
}

#[test]
fn the_walls_follow_a_resize_to_any_size() {
    let desktop = Desktop::new(3840, 2160);
    let window = paused(&desktop, "--balls 3000");
    for size in [[500, 300], [1, 1], [3840, 2160], [921, 619]].map(UVec2::from) {
        window.send(&format!("windowsize WINDOW {} {}", size.x, size.y));
        let world = when_sized(&window, size.as_vec2());
        let inside = |index| world.balls().circle(index).position.cmple(size.as_vec2()).all();
        assert!(world.len() == 3000 && (0..3000).all(inside), "{size}");
        window.send("key period");
        assert_eq!(window.screenshot().size, size);
    }
    assert_eq!(window.quit().code(), Some(0));
}

#[test]
fn lengths_are_logical_at_every_scale_factor() {
    for (scale, option) in [(1.25, ""), (2.0, ""), (2.0, "--scale 2")] {
        let desktop = Desktop::new(1900, 1300);
        let mut program = desktop.program(&format!("--balls 0 {option}"));
        program
            .env("WINIT_X11_SCALE_FACTOR", if option.is_empty() { scale } else { 1.0 }.to_string());
        let window = desktop.open(&mut program);
        let world = after(&window, "key space mousemove 500 400 click 1 mousemove 900 700");
        let ball = world.balls().circle(0);
        assert_eq!(
            (world.size(), ball.position),
            (Vec2::new(920.0, 620.0), Vec2::new(500.0, 400.0) / scale)
        );

        let picture = window.screenshot();
        assert_eq!(picture.size.as_vec2(), world.size() * scale);
        let body =
            (0..picture.size.x).filter(|&x| picture.pixel(x, 400) == ball.color).count() as f32;
        assert!((body / scale - 2.0 * ball.radius).abs() < 3.0, "{body} pixels for {ball:?}");
        let panel_end = (0..picture.size.x / 8 * 6)
            .rfind(|&x| picture.pixel(x, (34.0 * scale) as u32).b < Color::NIGHT.b);
        assert!((panel_end.unwrap() as f32 / scale - 634.0).abs() <= 1.0, "{panel_end:?}");
    }
}

#[test]
fn a_window_that_cannot_change_size_still_follows_a_new_scale_factor() {
    let desktop = Desktop::new(1200, 800).with_window_manager();
    let set_dpi = |dpi: u32| {
        std::fs::write(desktop.folder().join("settings"), format!("Xft/DPI {}\n", dpi * 1024))
            .unwrap();
    };
    set_dpi(96);
    let mut daemon = Command::new("xsettingsd");
    desktop.host(&mut daemon).args(["--config", "settings"]).stderr(Stdio::piped());
    let mut daemon = Owned(daemon.spawn().expect("xsettingsd is needed: run scripts/test"));
    let mut log = BufReader::new(daemon.0.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("Took ownership")));

    let window = desktop.open(desktop.program("").env_remove("WINIT_X11_SCALE_FACTOR"));
    window.send("key F11");
    when_sized(&window, Vec2::new(1200.0, 800.0));
    set_dpi(192);
    daemon.signal("HUP");
    when_sized(&window, Vec2::new(600.0, 400.0));
}

#[test]
fn full_screen_fills_the_display_and_minimising_stops_time() {
    let desktop = Desktop::new(1200, 800).with_window_manager();
    let window = paused(&desktop, "");
    window.send("key F11");
    when_sized(&window, Vec2::new(1200.0, 800.0));
    window.send("key f");
    let before = when_sized(&window, Vec2::new(920.0, 620.0));
    window.send("windowminimize --sync WINDOW sleep 0.3");
    window.restore();
    assert_eq!(after(&window, "").state_hash(), before.state_hash());

    window.send("key space windowminimize --sync WINDOW");
    crate::upkeep::comes_to_rest(&window);
    window.restore();
    let resumed = after(&window, "").ticks();
    eventually("time runs again", || (after(&window, "").ticks() > resumed).then_some(()));

    let mut window = window;
    window.send("key alt+F4");
    assert_eq!(
        eventually("the program ends", || window.process.0.try_wait().unwrap()).code(),
        Some(0)
    );
}
