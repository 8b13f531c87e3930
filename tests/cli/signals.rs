//! Signals during a write.
#![cfg(target_os = "linux")]

use crate::Folder;
use crate::common::desktop::{Owned, eventually};
use crate::common::{fails, succeeds, through_shell};
use std::process::{Command, Stdio};

fn signal(name: &str, process: &Owned) {
    succeeds(Command::new("sh").args(["-c", &format!("kill -{name} {}", process.0.id())]));
}

/// Starts `call` through `env` with `signal_option`, and waits until it has begun to write.
fn writing(folder: &Folder, signal_option: &str, call: &str) -> Owned {
    let mut command = through_shell(&format!("exec env {signal_option}"), &folder.command(call));
    let process = Owned(command.stderr(Stdio::piped()).spawn().unwrap());
    eventually("a draft grows", || {
        let draft = folder.names().into_iter().find(|name| name.ends_with(".part"))?;
        (folder.path(&draft).metadata().ok()?.len() > 0).then_some(())
    });
    process
}

#[test]
fn a_signal_stops_any_write_and_leaves_only_the_earlier_file() {
    let film = "--size 64x64 --seconds 99999";
    for (options, name, signals) in [
        ("--balls 8M --threads 1", "a.csv", &["INT", "TERM", "HUP"][..]),
        (film, "a.gif", &["INT", "HUP"]),
        (film, "a.mp4", &["TERM"]),
        (film, "a.webm", &["HUP"]),
    ] {
        for &sent in signals {
            let folder = Folder::new();
            folder.write(name, "earlier");
            let call = format!("render {options} --out {name}");
            let mut process = writing(&folder, "--default-signal", &call);
            signal(sent, &process);
            let message = std::io::read_to_string(process.0.stderr.take().unwrap()).unwrap();
            assert_eq!(message.matches("ballstorm: interrupted").count(), 1, "{call}: {message}");
            assert_eq!(process.0.wait().unwrap().code(), Some(1), "{sent} during {call}");
            assert_eq!(folder.names(), [name], "{sent} during {call}");
            assert!(folder.bytes(name) == b"earlier", "{sent} during {call}");
        }
    }
}

#[test]
fn signals_that_were_ignored_at_the_start_stay_ignored() {
    let folder = Folder::new();
    let call = "render --size 64x64 --seconds 20 --out film.gif";
    let mut process = writing(&folder, "--ignore-signal=HUP,INT", call);
    signal("HUP", &process);
    signal("INT", &process);
    assert!(process.0.wait().unwrap().success());
    assert!(folder.bytes("film.gif").starts_with(b"GIF"));
}

#[test]
fn a_file_past_the_size_limit_fails_like_a_full_disk() {
    let folder = Folder::new();
    folder.write("a.csv", "earlier");
    let table = folder.command("render --balls 100k --out a.csv");
    fails(&mut through_shell("ulimit -f 100; exec", &table), 1, "cannot write a.csv");
    assert_eq!((folder.bytes("a.csv"), folder.names().len()), (b"earlier".to_vec(), 1));
}
