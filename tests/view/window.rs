//! The viewer's window, under Xvfb.

use crate::common::desktop::{Desktop, Window, eventually};
use crate::*;
use std::{thread, time::Duration};

const FRAMES: u8 = 30;

/// One ball, whose green says which frame it is in.
fn open<'a>(desktop: &'a Desktop, options: &str) -> Window<'a> {
    let rows: String =
        (0..FRAMES).map(|frame| format!("{frame},0,0,1,#ff{frame:02x}00\n")).collect();
    fs::write(desktop.folder().join("a.csv"), format!("frame,x,y,r,color\n{rows}")).unwrap();
    desktop.open(&mut desktop.program(&format!("view a.csv --size 640x400 {options}")))
}

#[track_caller]
fn reaches(desktop: &Desktop, frame: u8) {
    let shown = || (desktop.screen().pixel(320, 230) == Color::rgb(255, frame, 0)).then_some(());
    eventually(&format!("frame {frame} shows"), shown);
}

#[test]
fn frames_step_scrub_play_and_pause() {
    let desktop = Desktop::new(640, 400);
    let window = open(&desktop, "--frame 3");
    reaches(&desktop, 3);
    for (commands, frame) in [
        ("key Right Right period", 6),
        ("key Left", 5),
        ("key shift+Right", 15),
        ("key End", FRAMES - 1),
        ("key Prior", FRAMES - 4),
        ("key r", 0),
        ("mousemove 229 376 mousedown 1", 10),
        ("mousemove 431 200", 20),
        ("mouseup 1 mousemove 30 376 key Left", 19),
        // Playing goes past the end and starts again.
        ("key space", 2),
    ] {
        window.send(commands);
        reaches(&desktop, frame);
    }
    // R leaves the viewer playing if it was. Playing, it would pass several frames in the time
    // that this watches: the rate is six a second.
    window.send("key space r");
    reaches(&desktop, 0);
    for _ in 0..10 {
        thread::sleep(Duration::from_millis(100));
        assert_eq!(window.screenshot().pixel(320, 230), RED, "it stays paused");
    }
    assert!(window.quit().success());
}

#[test]
fn shift_with_period_or_comma_steps_ten_on_any_layout() {
    for layout in ["us", "de"] {
        let desktop = Desktop::new(640, 400);
        desktop.set_layout(layout);
        let window = open(&desktop, "--frame 3");
        for (keys, frame) in [("shift+period shift+period", 23), ("shift+comma", 13)] {
            window.send(&format!("key {keys}"));
            reaches(&desktop, frame);
        }
    }
}

#[test]
fn pointing_at_a_ball_shows_its_values() {
    let desktop = Desktop::new(640, 400);
    let text = "x,y,r,color,name\n0,0,1,red,a\n4,0,1,lime,a far longer name than that\n";
    fs::write(desktop.folder().join("a.csv"), text).unwrap();
    let window = desktop.open(&mut desktop.program("view a.csv --size 640x400"));
    let balls = || [RED, GREEN].map(|color| disc(&window.screenshot(), color).unwrap());
    window.send("mousemove 320 390");
    let [red, green] = balls();
    let covered = |(center, radius): (Vec2, f32), ball: usize| {
        window.send(&format!(
            "mousemove {:.0} {:.0}",
            center.x + 30.0 - 60.0 * (1 - ball) as f32,
            center.y - 70.0
        ));
        radius - balls()[ball].1
    };
    assert!(covered(red, 0) > 5.0 && covered(green, 1) > 5.0, "a panel lies over the ball");
    window.send("mousemove 320 390");
    assert_eq!(balls(), [red, green]);
    assert!(window.quit().success());
}
