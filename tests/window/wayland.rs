//! The window on Wayland: Weston runs on the private X display, and passes xdotool's input on.

use crate::after;
use crate::common::desktop::{Desktop, Owned, Window, eventually};
use crate::sizes::when_sized;
use ballstorm::{Color, Vec2};
use std::process::{Command, Stdio};

const SOCKET: &str = "wayland-test";

/// Weston's window, which stands in for the program's, and the program inside it.
pub fn in_weston<'a>(desktop: &'a Desktop, program: &mut Command) -> (Window<'a>, Owned) {
    let mut weston = Command::new("weston");
    weston.args([
        "--backend=x11-backend.so",
        "--no-config",
        "--idle-time=0",
        "--width=1200",
        "--height=800",
    ]);
    weston.arg(format!("--socket={SOCKET}")).stderr(Stdio::null());
    let weston = desktop.open_by_class(desktop.host(&mut weston), "weston");

    program.env_remove("DISPLAY").env("WAYLAND_DISPLAY", SOCKET).stderr(Stdio::piped());
    let mut program = Owned(program.spawn().unwrap());
    eventually("a frame shows", || {
        assert_eq!(program.0.try_wait().unwrap(), None, "the program ended early");
        let night = desktop.screen().pixels.into_iter().filter(|&pixel| pixel == Color::NIGHT);
        (night.count() > 400_000).then_some(())
    });
    (weston, program)
}

#[test]
fn keys_clicks_and_resizing_work() {
    let desktop = Desktop::new(1200, 800);
    let (weston, mut program) = in_weston(&desktop, &mut desktop.program("--lang en"));
    let world = after(&weston, "key space Up");
    assert_eq!((world.len(), world.size()), (90, Vec2::new(920.0, 620.0)));

    weston.send("key F11");
    when_sized(&weston, Vec2::new(1200.0, 800.0));
    assert_eq!(weston.screenshot().size.to_array(), [1200, 800]);
    // Weston may not have seen the pointer enter. It then counts motion from its own corner.
    let clicked = after(&weston, "mousemove 0 0 mousemove 1000 700 click 1");
    assert_eq!(clicked.balls().circle(90).position, Vec2::new(1000.0, 700.0));
    weston.send("key F11");
    when_sized(&weston, Vec2::new(920.0, 620.0));

    weston.send("key Escape");
    assert!(eventually("the program ends", || program.0.try_wait().unwrap()).success());
}

#[test]
fn a_lost_compositor_is_named() {
    let desktop = Desktop::new(1200, 800);
    let (weston, mut program) = in_weston(&desktop, &mut desktop.program("--lang en"));
    drop(weston);
    let status = eventually("the program ends", || program.0.try_wait().unwrap());
    let message = std::io::read_to_string(program.0.stderr.take().unwrap()).unwrap();
    assert!(status.code() == Some(1) && message.contains("compositor"), "{status}: {message}");
}
