//! What `--out` may replace.

use crate::Folder;
use crate::common::fails;

const REFUSAL: &str = "an input of this run";
const TABLE: &str = "x,y,mass\n50,50,1\n90,70,2\n";

#[test]
#[cfg(unix)]
fn no_input_is_replaced_by_any_path_or_link() {
    use std::{fs, os::unix::fs::symlink};
    let folder = Folder::new();
    folder.write("in.csv", TABLE);
    folder.write("scene.toml", "version = 1\n[[balls]]\n");
    fs::write(folder.path("save"), include_bytes!("../fixtures/save-v1.ballstorm")).unwrap();
    fs::create_dir(folder.path("frames")).unwrap();
    for (link, target) in [
        ("here", "."),
        ("soft.csv", "in.csv"),
        ("soft.png", "in.csv"),
        ("scene.gif", "scene.toml"),
        ("save.png", "save"),
        ("frames/1.png", "../in.csv"),
    ] {
        symlink(target, folder.path(link)).unwrap();
    }
    fs::hard_link(folder.path("in.csv"), folder.path("hard.csv")).unwrap();
    let names = folder.names();
    for call in [
        "render --from in.csv --out in.csv",
        "render --from in.csv --out frames/../here/in.csv",
        "render --from in.csv --out soft.csv",
        "render --from soft.csv --out in.csv",
        "render --from in.csv --out hard.csv",
        "render --from in*.csv --out in.csv",
        "render --from in.csv --out frames/%d.png",
        "render --scene scene.toml --out scene.gif",
        "render --load save --out save.png",
        "bench --from in.csv --out soft.png",
        "bench --load save --out save.png",
        "view in.csv --out soft.png",
        "view in*.csv --out frames/%d.png",
        "view in.csv --font save --out save.png",
    ] {
        fails(&mut folder.command(call), 2, REFUSAL);
    }
    for call in [
        "render --from /dev/stdin --out in.csv",
        "render --from - --out in.csv",
        "view - --out soft.png",
    ] {
        let table = fs::File::open(folder.path("in.csv")).unwrap();
        fails(folder.command(call).stdin(table), 2, REFUSAL);
    }
    assert_eq!((folder.bytes("in.csv"), folder.names()), (TABLE.into(), names));
}

#[test]
fn only_our_own_table_is_advanced_in_place_and_only_if_nothing_would_go() {
    let folder = Folder::new();
    let in_place = "render --from a.csv --ticks 3 --out a.csv";
    folder.run("render --ticks 3 --out later.csv");
    folder.run("render --out a.csv");
    folder.run(in_place);
    assert_eq!(folder.bytes("a.csv"), folder.bytes("later.csv"));
    folder.write("a.csv", "\u{feff}\"y\",\"x\",r,vx,vy,color\r\n50,60,1,0,0,red\r\n\r\n");
    folder.run(in_place);

    let (header, row) = ("x,y,r,vx,vy,color", "1,1,1,0,0,red");
    for richer in [
        TABLE,
        "x,y\n1,1\n",
        &format!("frame,{header}\n0,{row}\n1,{row}\n"),
        &format!(",{header}\n0,{row}\n"),
        &format!("{header}\n{row},7\n"),
        &format!("# measured by hand\n{header}\n{row}\n"),
        &format!("{header}\n{row}\n# the next, doubtful\n{row}\n"),
        &format!("{header}\n{row}\n\n{row}\n"),
        &format!("{header}\n{row}\n{header}\n{row}\n"),
    ] {
        folder.write("a.csv", richer);
        fails(&mut folder.command(in_place), 2, REFUSAL);
        assert_eq!(folder.bytes("a.csv"), richer.as_bytes());
    }
}

#[test]
fn a_whole_film_will_not_end_in_an_older_runs_frames() {
    let folder = Folder::new();
    let film = |frames| format!("render --size 32x32 --fps 1 --seconds {frames} --out f%02d.png");
    folder.write("f7.png", "not one of the pattern's names");
    folder.run(&film(3));
    folder.run(&film(4));
    folder.write("f00.png", "earlier");
    fails(&mut folder.command(&film(2)), 2, "f02.png on (2 in all)");
    folder.write("two.csv", "frame,x,y\n0,1,1\n1,2,2\n");
    fails(&mut folder.command("view two.csv --out f%02d.png"), 2, "older run's frames");
    assert_eq!(folder.bytes("f00.png"), b"earlier");
    // Other machines may be writing the other parts.
    folder.run(&format!("{} --range 0..1", film(4)));
}

#[test]
fn a_percent_sign_before_a_word_names_one_picture() {
    let folder = Folder::new();
    folder.run("render --size 32x32 --out 100%dense.png");
    assert!(folder.path("100%dense.png").is_file());
}
