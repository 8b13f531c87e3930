//! `view --out` to a film.

use crate::*;

const POUR: &str = "view pour.dump --color-by vy --size 201x151";

fn names_in(folder: &Folder, inner: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.0.path().join(inner)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn parts_of_a_film_have_the_frames_of_the_whole() {
    let folder = Folder::with("unused", "");
    succeeds(&mut folder.run(&format!("{POUR} --out whole/%02d.png")));
    succeeds(&mut folder.run(&format!("{POUR} --range 3..5 --threads 1 --out part/%02d.png")));
    succeeds(&mut folder.run(&format!("{POUR} --every 4 --out few/%d.png")));
    assert_eq!(names_in(&folder, "whole").len(), 6);
    assert_eq!(names_in(&folder, "part"), ["03.png", "04.png"]);
    assert_eq!(names_in(&folder, "few"), ["0.png", "1.png"]);
    let fourth = folder.view("pour.dump --color-by vy --size 201x151 --frame 4");
    for name in ["whole/04.png", "part/04.png", "few/1.png"] {
        assert!(folder.picture(name) == fourth, "{name}");
    }
    assert!(folder.picture("whole/03.png") != fourth);
}

#[test]
fn films_have_every_frame_at_the_chosen_rate_whatever_their_name() {
    let folder = Folder::with("unused", "");
    for (name, size) in [("-y.mp4", "202,152"), ("-i.webm", "201,151"), ("a.gif", "201,151")] {
        succeeds(&mut folder.run(&format!("{POUR} --fps 10 --out={name}")));
        let mut probe = Command::new("ffprobe");
        probe.args("-v error -count_frames -of csv=p=0 -show_entries".split(' '));
        probe
            .arg("stream=width,height,r_frame_rate,nb_read_frames")
            .arg(folder.0.path().join(name));
        assert_eq!(succeeds(&mut probe).trim(), format!("{size},10/1,6"));
    }
}

#[cfg(unix)]
#[test]
fn a_missing_or_failing_ffmpeg_leaves_the_earlier_film() {
    let folder = Folder::with("a.mp4", "earlier");
    let programs = folder.0.path().join("bin");
    let view = || {
        let mut view = folder.run(&format!("{POUR} --out a.mp4"));
        view.env("PATH", &programs);
        view
    };
    common::fails(&mut view(), 1, "cannot run ffmpeg");
    fs::create_dir(&programs).unwrap();
    for (script, cause) in
        [("echo no such codec >&2; exit 1", "no such codec"), ("", "ffmpeg failed")]
    {
        // Written by another process: a file that this one has open cannot be run by its children.
        let write = "printf '#!/bin/sh\\n%s\\n' \"$0\" > ffmpeg && chmod +x ffmpeg";
        succeeds(Command::new("sh").args(["-c", write, script]).current_dir(&programs));
        common::fails(&mut view(), 1, cause);
    }
    assert_eq!(fs::read(folder.0.path().join("a.mp4")).unwrap(), b"earlier");
    assert_eq!(names_in(&folder, "."), ["a.mp4", "bin", "pour.dump"]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_film_says_so_and_leaves_the_earlier_one() {
    use common::desktop::eventually;
    let rows: String = (0..100_000).map(|frame| format!("{frame},{},0\n", frame % 7)).collect();
    for name in ["a.gif", "a.mp4"] {
        let folder = Folder::with("long.csv", format!("frame,x,y\n{rows}"));
        fs::write(folder.0.path().join(name), "earlier").unwrap();
        let view = folder.run(&format!("view long.csv --size 64x64 --out {name}"));
        // Tests that run in the background inherit an ignored SIGINT, which the program respects.
        let mut view = common::through_shell("exec env --default-signal", &view);
        let view = view.stderr(std::process::Stdio::piped()).spawn().unwrap();
        eventually("the draft grows", || {
            let draft = names_in(&folder, ".").into_iter().find(|it| it.ends_with(".part"))?;
            (folder.0.path().join(draft).metadata().ok()?.len() > 0).then_some(())
        });
        succeeds(Command::new("sh").args(["-c", &format!("kill -INT {}", view.id())]));
        let output = view.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted"));
        assert_eq!(fs::read(folder.0.path().join(name)).unwrap(), b"earlier");
        assert_eq!(names_in(&folder, "."), [name, "long.csv", "pour.dump"]);
    }
}
