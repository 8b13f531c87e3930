//! The key that records a film.

use crate::common::desktop::{Desktop, eventually};
use crate::common::succeeds;
use crate::paused;
use ballstorm::formats::read_png;
use ballstorm::{Color, Picture};
use std::process::Command;

fn first_frame(desktop: &Desktop, film: &str) -> Picture {
    eventually("the film is saved", || desktop.folder().join(film).exists().then_some(()));
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-y", "-i", film, "-frames:v", "1", "frame.png"]);
    succeeds(ffmpeg.current_dir(desktop.folder()));
    read_png(&desktop.folder().join("frame.png")).unwrap()
}

/// Waits until the notice row shows the red of a recording.
fn wait_until_recording(desktop: &Desktop) {
    let is_red = |pixel: &Color| pixel.r > 200 && pixel.g < 120 && pixel.b < 120;
    eventually("the HUD says so", || {
        desktop.screen().pixels[62 * 1000..82 * 1000].iter().any(is_red).then_some(())
    });
}

#[test]
fn a_film_has_the_balls_and_no_hud_and_overwrites_nothing() {
    let desktop = Desktop::new(1000, 700);
    std::fs::write(desktop.folder().join("ballstorm-001.mp4"), "older").unwrap();
    let window = paused(&desktop, "--balls 0");
    window.send("mousemove 400 300 click 1 mousemove 700 500 key F8");
    wait_until_recording(&desktop);
    window.send("key ctrl+r");
    let frame = first_frame(&desktop, "ballstorm-002.mp4");
    let bright = (0..).zip(&frame.pixels).filter(|(_, pixel)| pixel.g > 80);
    let places: Vec<(u32, u32)> = bright.map(|(index, _)| (index % 920, index / 920)).collect();
    assert!(
        places.len() > 200 && places.iter().all(|(x, y)| x.abs_diff(400).max(y.abs_diff(300)) < 30)
    );
    assert_eq!(std::fs::read(desktop.folder().join("ballstorm-001.mp4")).unwrap(), b"older");
}

#[test]
fn without_ffmpeg_it_is_a_gif_and_quitting_finishes_it() {
    let desktop = Desktop::new(1000, 700);
    let window = desktop.open(desktop.program("--balls 0").env("PATH", desktop.folder()));
    window.send("key F8");
    wait_until_recording(&desktop);
    assert!(window.quit().success());
    assert_eq!(first_frame(&desktop, "ballstorm-001.gif").size.to_array(), [920, 620]);
}
