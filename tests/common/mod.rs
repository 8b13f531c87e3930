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

/// `command`, run by a shell line that ends in `exec`, such as `ulimit -v 500000; exec`.
pub fn through_shell(line: &str, command: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"{line} "$@""#), "sh"]);
    shell.arg(command.get_program()).args(command.get_args());
    shell.current_dir(command.get_current_dir().unwrap_or(Path::new(".")));
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell
}

/// `command` under a limit such as `-v 500000`. It gets one core, as each takes memory of its own.
#[cfg(target_os = "linux")]
pub fn under_ulimit(limit: &str, command: &Command) -> Command {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let (_, cores) = status.split_once("Cpus_allowed_list:").unwrap();
    let core: String = cores.trim_start().chars().take_while(char::is_ascii_digit).collect();
    through_shell(&format!("ulimit {limit}; exec taskset -c {core}"), command)
}

/// The limit that a refusal of too many balls names.
#[track_caller]
pub fn ball_limit(asks_for_too_many: &mut Command) -> usize {
    const LEAD: &str = "the limit on this machine is ";
    let message = fails(asks_for_too_many, 2, LEAD);
    let (_, rest) = message.split_once(LEAD).unwrap();
    rest.split(';').next().unwrap().parse().unwrap()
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
