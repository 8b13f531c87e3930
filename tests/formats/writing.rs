//! Whole files, pictures and the sandbox's CSV.

use crate::names_in;
use ballstorm::{Color, Columns, Picture, UVec2, formats::*};
use std::{fs, io, path::Path};
use tempfile::tempdir;

#[test]
fn a_failed_write_leaves_the_earlier_file_and_no_draft() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("state");
    write_whole(&path, |writer| writer.write_all(b"first")).unwrap();
    let error = write_whole(&path, |writer| {
        writer.write_all(&[0; 100_000])?;
        Err(io::ErrorKind::StorageFull.into())
    });
    let message = error.unwrap_err().to_string();
    assert!(message.contains("state") && message.contains("free some space"), "{message}");
    assert_eq!(fs::read(&path).unwrap(), b"first");
    assert_eq!(names_in(folder.path()), ["state"]);
}

#[test]
fn places_that_cannot_be_written_are_refused_beforehand() {
    let folder = tempdir().unwrap();
    let refusal = |path: &Path| check_writable(path).unwrap_err().to_string();
    assert!(refusal(&folder.path().join("none/a.png")).contains("create its folder"));
    assert!(refusal(folder.path()).contains("is a directory"));
    check_writable(&folder.path().join("a.png")).unwrap();
    assert!(names_in(folder.path()).is_empty());
}

#[cfg(unix)]
#[test]
fn permissions_are_the_usual_ones_and_links_stay_links() {
    let folder = tempdir().unwrap();
    let [plain, whole, link] = ["plain", "whole", "link"].map(|name| folder.path().join(name));
    fs::write(&plain, "old").unwrap();
    write_whole(&whole, |_| Ok(())).unwrap();
    assert_eq!(whole.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
    std::os::unix::fs::symlink(&plain, &link).unwrap();
    write_whole(&link, |writer| writer.write_all(b"new")).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(plain).unwrap(), b"new");
}

#[cfg(unix)]
#[test]
fn dangling_links_are_followed_and_circular_ones_refused() {
    use std::os::unix::fs::symlink;
    let folder = tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("inner")).unwrap();
    symlink("inner/second", path("first")).unwrap();
    symlink("../target", path("inner/second")).unwrap();
    write_whole(&path("first"), |writer| writer.write_all(b"new")).unwrap();
    assert!(path("first").is_symlink() && path("inner/second").is_symlink());
    assert_eq!(fs::read(path("target")).unwrap(), b"new");

    symlink("circle", path("circle")).unwrap();
    symlink("none/a", path("nowhere")).unwrap();
    for name in ["circle", "nowhere"] {
        assert!(write_whole(&path(name), |_| Ok(())).is_err() && path(name).is_symlink());
    }
}

#[test]
fn only_drafts_that_nobody_writes_are_cleared() {
    let folder = tempdir().unwrap();
    for name in [".ballstorm-killed.part", "mine.part"] {
        fs::write(folder.path().join(name), "half").unwrap();
    }
    write_whole(&folder.path().join("state"), |writer| {
        clear_stale_drafts(folder.path());
        writer.write_all(b"whole")
    })
    .unwrap();
    assert_eq!(names_in(folder.path()), ["mine.part", "state"]);
}

#[test]
fn pictures_read_back_and_new_ones_overwrite_nothing() {
    let folder = tempdir().unwrap();
    let pictures = [255, 7].map(|alpha| Picture {
        size: UVec2::new(3, 5),
        pixels: (0..15).map(|n| Color::rgba(n, 2 * n, 200, alpha)).collect(),
    });
    let paths = pictures.each_ref().map(|it| write_new_png(folder.path(), "shot", it).unwrap());
    assert_eq!(names_in(folder.path()), ["shot-001.png", "shot-002.png"]);
    assert_eq!(paths.map(|path| read_png(&path).unwrap()), pictures);
}

#[test]
fn the_csv_has_short_numbers_and_hex_colours() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("balls.csv");
    let color = [Color::rgb(255, 0, 10), Color::rgba(1, 2, 3, 4)];
    let balls = Columns { x: &[1.0, 0.1], y: &[-2.5, 300.0], radius: &[9.0, 24.0], color: &color };
    write_balls_csv(&path, balls, &[0.0, -0.0], &[4.0, 1.25]).unwrap();
    assert_eq!(
        fs::read_to_string(path).unwrap(),
        "x,y,r,vx,vy,color\n1,-2.5,9,0,4,#ff000a\n0.1,300,24,-0,1.25,#01020304\n"
    );
}

#[test]
fn the_name_says_what_to_write() {
    let kind = |name: &str| Output::from_path(Path::new(name)).ok();
    assert_eq!(kind("a.PNG"), Some(Output::Png));
    assert_eq!(kind("50%dense/100% red%20dots.png"), Some(Output::Png));
    for name in ["100%dense.png", "5%3days.png", "%d/a.png"] {
        assert_eq!(kind(name), Some(Output::Png), "{name}");
    }
    for name in ["%d.png", "%04d.png", "a%3d_b.png", "%04dx.png", "第%d帧.png", "9%dense-%d.png"]
    {
        assert_eq!(kind(name), Some(Output::Film(FilmKind::NumberedPngs)), "{name}");
    }
    assert_eq!(kind("a.csv"), Some(Output::Csv));
    assert_eq!(kind("out/50%_%05d.png"), Some(Output::Film(FilmKind::NumberedPngs)));
    assert_eq!(kind("%d.webm"), Some(Output::Film(FilmKind::WebM)));
    assert_eq!([kind("a.jpg"), kind("png")], [None, None]);
}
