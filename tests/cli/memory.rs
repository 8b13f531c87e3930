//! Under a limit on memory, a run either works or is refused.
#![cfg(target_os = "linux")]

use crate::Folder;
use crate::common::{ball_limit, fails, succeeds, through_shell, under_ulimit};
use std::process::Command;

fn within(limit: &str, folder: &Folder, call: &str) -> Command {
    under_ulimit(limit, &folder.command(call))
}

#[test]
fn the_limit_follows_ulimit_and_as_many_balls_as_it_names_work() {
    let folder = Folder::new();
    for (limit, call) in [
        ("-v 100000", "render --ticks 1 --out a.csv"),
        ("-d 50000", "render --ticks 1 --out a.csv"),
        ("-v 100000", "render --collide --ticks 2 --out a.csv"),
        ("-v 700000", "render --ticks 1 --out a.png"),
        ("-v 700000", "bench --ticks 1 --frames 3"),
    ] {
        let most = ball_limit(&mut within(limit, &folder, &format!("{call} --balls 50M")));
        assert!((100_000..5_000_000).contains(&most), "{limit} {call}: {most}");
        succeeds(&mut within(limit, &folder, &format!("{call} --balls {most}")));
    }
}

#[test]
fn all_else_that_does_not_fit_is_refused_too() {
    let folder = Folder::new();
    folder.write("many.csv", &format!("x,y\n{}", "1,2\n".repeat(3_000_000)));
    // Nothing counts what a scene file takes to parse.
    folder.write("long.toml", &format!("version = 1\nworld = [{}]", "1,".repeat(7_000_000)));
    for (limit, call) in [
        ("-v 100000", "render --from many.csv --out a.csv"),
        ("-v 100000", "render --scene long.toml --out a.csv"),
        ("-v 100000", "render --threads 1000 --out a.csv"),
        ("-v 300000", "render --out a.png"),
        ("-v 300000", "view many.csv --out a.png"),
        ("-v 600000", "view many.csv --out a.png"),
        ("-v 700000", "render --size 6000x6000 --out a.png"),
        ("-v 700000", "render --size 16000x16000 --out a.gif"),
    ] {
        fails(&mut within(limit, &folder, call), 1, "memory");
    }
    assert_eq!(folder.names(), ["long.toml", "many.csv"]);
}

#[test]
fn an_ffmpeg_that_is_short_of_memory_ends() {
    let folder = Folder::new();
    for limit in [430_000, 470_000, 550_000] {
        let film = folder.command("render --size 320x200 --seconds 0.1 --out a.mp4");
        let mut limited = through_shell(&format!("ulimit -v {limit}; exec timeout 120"), &film);
        let ended = limited.output().unwrap();
        assert!(matches!(ended.status.code(), Some(0 | 1)), "{limit}: {ended:?}");
    }
}
