//! Idling, limits and faults.

use crate::common::desktop::{Desktop, Window, eventually};
use crate::common::fails;
use crate::{after, paused};
use std::process::Stdio;

/// Waits for half a second in which the program uses no CPU time at all.
pub fn comes_to_rest(window: &Window) {
    let cpu_time = || {
        let stat =
            std::fs::read_to_string(format!("/proc/{}/stat", window.process.0.id())).unwrap();
        stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>()
    };
    eventually("the program rests", || {
        let before = cpu_time();
        std::thread::sleep(std::time::Duration::from_millis(500));
        (cpu_time() == before).then_some(())
    });
}

#[test]
fn a_paused_window_rests() {
    let desktop = Desktop::new(1000, 700);
    comes_to_rest(&paused(&desktop, "--balls 20000 --no-vsync"));
}

#[test]
fn up_at_the_limit_says_so_and_keeps_running() {
    let desktop = Desktop::new(1000, 700);
    let window = paused(&desktop, "--balls 100 --collide --world 920x620");
    let notice_row = || window.desktop.screen().pixels[62 * 1000..82 * 1000].to_vec();
    comes_to_rest(&window);
    let before = notice_row();
    window.send("key Up");
    eventually("a notice shows", || (notice_row() != before).then_some(()));
    assert_eq!(after(&window, "").len(), 100);
    assert_eq!(window.quit().code(), Some(0));
}

#[test]
fn escape_works_while_ticks_are_slow_and_gl_has_a_window_too() {
    let desktop = Desktop::new(1000, 700);
    assert_eq!(desktop.open(&mut desktop.program("--balls 500k --collide")).quit().code(), Some(0));
    let window = desktop.open(desktop.program("--balls 5000").env("WGPU_BACKEND", "gl"));
    assert_eq!(after(&window, "").len(), 5000);
    assert_eq!(window.quit().code(), Some(0));
}

#[test]
fn a_window_that_is_destroyed_ends_without_a_panic() {
    let desktop = Desktop::new(1000, 700);
    let mut window = desktop.open(desktop.program("--balls 1000").stderr(Stdio::piped()));
    window.send("windowclose WINDOW");
    let status = eventually("the program ends", || window.process.0.try_wait().unwrap());
    let message = std::io::read_to_string(window.process.0.stderr.take().unwrap()).unwrap();
    assert!(
        matches!(status.code(), Some(0 | 1)) && !message.contains("panicked"),
        "{status}: {message}"
    );
}

#[test]
fn what_a_window_lacks_is_named() {
    let desktop = Desktop::new(400, 400);
    fails(desktop.program("").env("WGPU_BACKEND", "none"), 1, "no graphics adapter");
    fails(&mut desktop.program("--size 20000x100"), 2, "limit");
    fails(&mut desktop.program("--size 70000x100"), 2, "limit");
    for library in ["libxkbcommon-x11", "libxkbcommon"] {
        // The loader takes the first file of that name, and fails on it.
        for ending in [".so", ".so.0"] {
            std::fs::write(desktop.folder().join(format!("{library}{ending}")), "").unwrap();
        }
        fails(
            desktop.program("").env("LD_LIBRARY_PATH", desktop.folder()),
            1,
            &format!("{library} is missing"),
        );
    }
}
