//! The game's window on a private display. It is followed by its title, which names the screen.

// The tests and the benchmark each use their own part of this.
#![allow(dead_code)]

#[path = "../../../../tests/common/desktop.rs"]
pub mod desktop;

use std::path::{Path, PathBuf};
use std::process::Command;

use desktop::{Desktop, Window, eventually};
use gold_miner::rules::{Difficulty, Game, Run, Stage};
use gold_miner::store::{Player, Save, Store};

/// The program, keeping its data in `folder`.
pub fn program(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gold-miner"));
    command.args(arguments.split_whitespace()).current_dir(folder);
    command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command.env("GOLD_MINER_DATA", data_folder(folder)).env("XDG_RUNTIME_DIR", folder);
    // With no configuration ALSA finds no device, so a developer's speakers stay quiet.
    command.env("ALSA_CONFIG_PATH", "/dev/null");
    command
}

pub fn data_folder(folder: &Path) -> PathBuf {
    folder.join("data")
}

#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let output = command.output().expect("the program starts");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn store(desktop: &Desktop) -> Store {
    Store::open(&data_folder(desktop.folder())).unwrap()
}

/// Gives the guest a saved run that stands in `game`.
pub fn save_for_guest(desktop: &Desktop, game: Game) {
    let mut run = Run::new(Difficulty::Hard, 1);
    run.stage = Stage::Level(game);
    store(desktop).save(&Player::Guest, &mut Save::new(run)).unwrap();
}

/// The name of the screen that is shown.
pub fn screen(window: &Window) -> String {
    let title = window.send("getwindowname WINDOW");
    title.trim().split_once(" - ").map_or("", |(_, screen)| screen).into()
}

/// Sends input, and waits for the screen of this name.
#[track_caller]
pub fn reach(window: &Window, input: &str, name: &str) {
    if !input.is_empty() {
        window.send(input);
    }
    eventually(&format!("`{input}` leads to {name}"), || (screen(window) == name).then_some(()));
}

/// Clicks the first screen's guest button.
#[track_caller]
pub fn enter_as_guest(window: &Window) {
    reach(window, "", "登录");
    reach(window, &click(750, 484), "主菜单");
}

pub fn click(x: u32, y: u32) -> String {
    format!("mousemove --window WINDOW {x} {y} click 1")
}
