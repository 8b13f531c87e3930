//! What the tests of the program share.

// Each test binary uses its own part of this.
#![allow(dead_code)]

#[cfg(target_os = "linux")]
pub mod desktop;
pub mod reference;

use ballstorm::Picture;
use std::path::Path;
use std::process::{Command, Output};

/// The program, with no display, working and saving in `folder`.
pub fn program(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ballstorm"));
    command.args(arguments.split_whitespace()).current_dir(folder);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command.env("XDG_DATA_HOME", folder).env("XDG_RUNTIME_DIR", folder);
    command
}

/// Runs a command that must succeed, and returns its stdout.
#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().expect("the program starts");
    assert!(
        status.success(),
        "{command:?} ended with {status}: {}",
        String::from_utf8_lossy(&stderr)
    );
    String::from_utf8(stdout).expect("stdout is text")
}

/// Runs a command that must fail with `code` and a message that holds `cause`.
#[track_caller]
pub fn fails(command: &mut Command, code: i32, cause: &str) -> String {
    let output = command.output().expect("the program starts");
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(code), "{command:?}: {message}");
    assert!(message.contains(cause) && !message.contains("panicked"), "{command:?}: {message}");
    message
}

/// The mean difference of the colour channels, in 8-bit steps.
#[track_caller]
pub fn mean_difference(a: &Picture, b: &Picture) -> f64 {
    assert_eq!(a.size, b.size);
    let gaps = a
        .pixels
        .iter()
        .zip(&b.pixels)
        .flat_map(|(a, b)| [a.r.abs_diff(b.r), a.g.abs_diff(b.g), a.b.abs_diff(b.b)]);
    gaps.map(f64::from).sum::<f64>() / (3 * a.pixels.len()) as f64
}
