//! The real window, driven as a user would. The state is read through F5's save.
#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;
mod controls;
mod keeping;
mod own_apps;
mod recording;
mod sizes;
mod upkeep;
mod wayland;

use ballstorm::formats::load_world;
use ballstorm::sim::World;
use common::desktop::{Desktop, Window, eventually};
use std::path::PathBuf;

fn save_path(desktop: &Desktop) -> PathBuf {
    desktop.folder().join("ballstorm/quick.save")
}

/// The world after some input.
#[track_caller]
fn after(window: &Window, input: &str) -> World {
    let path = save_path(window.desktop);
    let _ = std::fs::remove_file(&path);
    window.send(&format!("{input} key F5"));
    eventually("the state is saved", || load_world(&path, usize::MAX).ok())
}

/// A paused sandbox at its first tick.
fn paused<'a>(desktop: &'a Desktop, options: &str) -> Window<'a> {
    let window = desktop.open(&mut desktop.program(&format!("--seed 1 {options}")));
    assert_eq!(after(&window, "key space r").ticks(), 0);
    window
}
