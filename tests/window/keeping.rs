//! Earlier saves, undo of whole worlds, signals and memory.

use crate::common::desktop::{Desktop, Window, eventually};
use crate::common::{ball_limit, succeeds, through_shell, under_ulimit};
use crate::{after, paused, save_path};
use ballstorm::formats::load_world;
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;

fn listed_saves(desktop: &Desktop) -> Vec<PathBuf> {
    let listing = succeeds(&mut desktop.program("saves"));
    listing.lines().map(|line| line[line.find('/').unwrap()..].into()).collect()
}

fn drafts(desktop: &Desktop) -> usize {
    let entries = fs::read_dir(desktop.folder().join("ballstorm")).into_iter().flatten();
    entries
        .filter(|entry| entry.as_ref().unwrap().path().extension() == Some("part".as_ref()))
        .count()
}

/// Opens the last save, which has auto throw on, and waits until the load is done.
fn reload(window: &Window) {
    window.send("key F9 sleep 0.3 key a F5");
    eventually("the loaded world is saved", || {
        load_world(save_path(window.desktop), usize::MAX).ok().filter(|world| !world.auto_throw())
    });
}

#[test]
fn a_released_save_opens_and_outlives_a_stray_save() {
    let desktop = Desktop::new(1000, 700);
    fs::create_dir(desktop.folder().join("ballstorm")).unwrap();
    fs::write(save_path(&desktop), include_bytes!("../fixtures/save-v1.ballstorm")).unwrap();
    let released = load_world(save_path(&desktop), usize::MAX).unwrap();
    let window = desktop.open(&mut desktop.program(""));
    // Saves the released world again, and then the one that the undo brings back.
    window.send("key space F9 s ctrl+z s");
    let saves = eventually("three saves are listed", || {
        Some(listed_saves(&desktop)).filter(|saves| saves.len() == 3)
    });
    let counts: Vec<_> = saves.iter().map(|save| load_world(save, 99).unwrap().len()).collect();
    assert_eq!(counts, [9, released.len(), released.len()]);
    window.send("key shift+F9 s");
    eventually("the earlier save is back", || {
        (load_world(save_path(&desktop), 99).ok()?.len() == released.len()).then_some(())
    });
}

#[test]
fn a_change_of_scene_is_undone_and_done_again() {
    let desktop = Desktop::new(1000, 700);
    let window = paused(&desktop, "");
    let before = after(&window, "key Up").state_hash();
    assert_eq!(after(&window, "key 3 ctrl+z").state_hash(), before);
    assert_eq!(after(&window, "key ctrl+y").name(), "pair");
    assert_eq!(after(&window, "key ctrl+z ctrl+shift+z").name(), "pair");
}

#[test]
fn a_save_that_a_signal_cuts_short_harms_nothing_and_its_draft_goes() {
    let desktop = Desktop::new(1000, 700);
    fs::create_dir(desktop.folder().join("ballstorm")).unwrap();
    for sent in ["TERM", "KILL"] {
        let program = desktop.program("--balls 3M");
        let mut window = desktop.open(&mut through_shell("exec env --default-signal", &program));
        window.send("key space");
        // Stopping it first makes sure that the signal finds it in the middle of the save.
        let earlier = eventually("a save is caught under way", || {
            window.send("key --delay 0 F5");
            window.process.signal("STOP");
            let earlier = fs::read(save_path(&desktop)).ok().filter(|_| drafts(&desktop) == 1);
            if earlier.is_some() {
                window.process.signal(sent);
            }
            window.process.signal("CONT");
            earlier
        });
        let status = window.process.0.wait().unwrap();
        assert!(status.code() == Some(1) || status.signal().is_some(), "{status}");
        assert!(fs::read(save_path(&desktop)).unwrap() == earlier);
        assert_eq!(drafts(&desktop), usize::from(sent == "KILL"));
    }
    let _window = desktop.open(&mut desktop.program(""));
    assert_eq!(drafts(&desktop), 0);
}

#[test]
fn at_the_limit_of_memory_every_key_leaves_the_world_running() {
    let desktop = Desktop::new(1000, 700);
    let limited = |options: &str| under_ulimit("-v 900000", &desktop.program(options));
    let most = ball_limit(&mut limited("--balls 50M"));
    let window = desktop.open(&mut limited(&format!("--balls {}", most * 98 / 100)));
    let balls = after(&window, "key v").len();
    reload(&window);
    for keys in ["r", "r", "1", "Up", "c", "Down Up", "Down ctrl+z", "3 1"] {
        let world = after(&window, &format!("key {keys} sleep 0.3"));
        assert!(world.len().abs_diff(balls) < 10 && !world.collides(), "{keys}: {}", world.len());
    }
    assert_eq!(window.quit().code(), Some(0));
}

#[test]
fn a_ball_takes_no_more_memory_than_the_manual_says() {
    const BALLS: usize = 4_000_000;
    /// What the limit counts, and one more step of undo while there is memory to spare.
    const MOST_BYTES_A_BALL: usize = 124 + 24;
    let peak_bytes = |balls: usize| {
        let desktop = Desktop::new(1000, 700);
        let window = desktop.open(&mut desktop.program(&format!("--balls {balls}")));
        for keys in ["v", "r", "r"] {
            assert_eq!(after(&window, &format!("key {keys} sleep 0.3")).len(), balls);
        }
        reload(&window);
        let status = fs::read_to_string(format!("/proc/{}/status", window.process.0.id())).unwrap();
        let (_, peak) = status.split_once("VmHWM:").unwrap();
        1024 * peak.split_whitespace().next().unwrap().parse::<usize>().unwrap()
    };
    let bytes_a_ball = (peak_bytes(BALLS) - peak_bytes(BALLS / 2)) / (BALLS / 2);
    println!("bytes a ball: {bytes_a_ball}");
    assert!(bytes_a_ball <= MOST_BYTES_A_BALL, "{bytes_a_ball}");
}
