//! Wrong calls and failures end with their cause, never with a panic.

use crate::Folder;
use crate::common::fails;
use std::process::Stdio;

#[test]
fn wrong_values_are_refused_by_name() {
    let folder = Folder::new();
    let cases = [
        ("--balls -5", "--balls"),
        ("--balls nan", "--balls"),
        ("--balls 1e15", "the limit on this machine is"),
        ("--radius 24..9", "--radius"),
        ("--radius -1..3", "--radius"),
        ("--radius nan..3", "--radius"),
        ("--gravity -1", "--gravity"),
        ("--gravity inf", "--gravity"),
        ("--restitution 1.5", "--restitution"),
        ("--friction nan", "--friction"),
        ("--size 0x10", "--size"),
        ("--size 60000x10", "limit"),
        ("--size 9000x10 --scale 8", "limit"),
        ("--world -5x5", "--world"),
        ("--scale 0", "--scale"),
        ("--threads 0", "--threads"),
        ("--ticks -1", "--ticks"),
        ("--lang fr", "--lang"),
        ("--scene nowhere", "sandbox"),
        ("--adapter nonesuch", "choose one of"),
        ("--balls 100k --collide --world 300x300", "do not fit"),
    ];
    for (options, cause) in cases {
        fails(&mut folder.command(&format!("render --out a.png {options}")), 2, cause);
    }
    fails(&mut folder.command("render --out a.bmp"), 2, ".png");
    fails(&mut folder.command("render --out a.png --seconds 3"), 2, "films");
    fails(
        &mut folder.command("render --out a.gif --seconds 1 --range 70..80"),
        2,
        "only 50 frames",
    );
    fails(&mut folder.command("bench --balls 1 --frames 0"), 2, "--frames");
    fails(&mut folder.command("--balls 5 bench"), 2, "after the command");
    fails(&mut folder.command("scenes nowhere"), 2, "lists them");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0, "nothing was written");
}

#[test]
fn missing_files_and_adapters_are_named() {
    let folder = Folder::new();
    fails(&mut folder.command("render --out no/such/folder.png"), 1, "folder.png");
    fails(&mut folder.command("bench --balls 1 --out no/such/folder.png"), 1, "folder.png");
    fails(&mut folder.command("render --from absent.csv --out a.png"), 1, "absent.csv");
    for command in ["bench --balls 1", "adapters"] {
        fails(folder.command(command).env("WGPU_BACKEND", "none"), 1, "WGPU_BACKEND=none");
    }
}

#[test]
fn a_closed_stdout_is_reported() {
    let folder = Folder::new();
    for command in ["scenes", "bench --balls 1 --frames 1", "bench --balls 1 --frames 1 --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        fails(folder.command(command).stdout(writer).stdin(Stdio::null()), 1, "stdout");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_prints_commands_that_work() {
    let folder = Folder::new();
    std::fs::write(folder.path("my $balls.csv"), "x,y\n50,50\n").unwrap();
    let message = fails(
        folder.command("--no-vsync --size 200x200 --from").arg("my $balls.csv"),
        1,
        "no display",
    );
    let lines: Vec<_> = message.lines().filter(|line| line.starts_with("  ")).collect();
    assert_eq!(lines.len(), 2, "{message}");
    for (line, extra) in lines.into_iter().zip(["--frames 1", ""]) {
        let mut shell = std::process::Command::new("sh");
        crate::common::succeeds(
            shell.arg("-c").arg(format!("{line} {extra}")).current_dir(folder.path("")),
        );
    }
    assert_eq!(folder.picture("ballstorm.png").size.x, 200);
}
