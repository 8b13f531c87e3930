//! Films, decoded again by ffmpeg.

use crate::names_in;
use ballstorm::{Color, Picture, UVec2, formats::*};
use std::{fs, path::Path, process::Command};
use tempfile::tempdir;

const SIZE: UVec2 = UVec2::new(97, 65);
const ORANGE: Color = Color::rgb(240, 120, 30);

/// A square crosses the background, above a ramp of more colours than a GIF has.
fn frame(number: usize) -> Picture {
    let left = 2 * number as u32;
    let pixel = |x: u32, y: u32| match y {
        8..32 if (left..left + 24).contains(&x) => ORANGE,
        40.. => Color::rgb(60 + 2 * x as u8, 2 * y as u8, 100 + number as u8),
        _ => Color::NIGHT,
    };
    let pixels = (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| pixel(x, y))).collect();
    Picture { size: SIZE, pixels }
}

fn film_of(path: &Path, fps: f64, frames: std::ops::Range<usize>) -> Film {
    let settings = FilmSettings { size: SIZE, fps, first_frame: frames.start };
    let mut film = Film::create(path, settings).unwrap();
    frames.for_each(|number| film.push(frame(number)).unwrap());
    film
}

fn decode(path: &Path, size: UVec2) -> Vec<Picture> {
    let output = Command::new("ffmpeg")
        .args(["-v", "error", "-i"])
        .arg(path)
        .args("-fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int".split(' '))
        .args("-f rawvideo -pix_fmt rgba -".split(' '))
        .output()
        .expect("these tests need ffmpeg");
    let pixels: Vec<Color> = bytemuck::pod_collect_to_vec(&output.stdout);
    let frames = pixels.chunks(size.element_product() as usize);
    frames.map(|pixels| Picture { size, pixels: pixels.into() }).collect()
}

/// The matrix, the transfer curve and the primaries.
fn color_tags(path: &Path) -> String {
    let output = Command::new("ffprobe")
        .args("-v error -of csv=p=0 -show_entries".split(' '))
        .arg("stream=color_space,color_transfer,color_primaries")
        .arg(path)
        .output()
        .expect("these tests need ffprobe");
    String::from_utf8(output.stdout).unwrap().trim().into()
}

fn difference(a: Color, b: Color) -> u8 {
    a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b))
}

#[test]
fn a_gif_keeps_flat_colours_exact_and_the_rest_close() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.gif");
    film_of(&path, 50.0, 0..12).finish().unwrap();
    let frames = decode(&path, SIZE);
    assert_eq!(frames.len(), 12);
    for (number, decoded) in frames.iter().enumerate() {
        for (&got, wanted) in decoded.pixels.iter().zip(frame(number).pixels) {
            let allowed = if [ORANGE, Color::NIGHT].contains(&wanted) { 0 } else { 8 };
            assert!(difference(got, wanted) <= allowed, "frame {number}: {got} for {wanted}");
        }
    }
}

#[test]
fn a_gif_lasts_as_long_as_its_frames_even_when_nothing_moves() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let mut film = film_of(&path, 30.0, 0..1);
    (1..30).for_each(|_| film.push(frame(0)).unwrap());
    film.finish().unwrap();
    let mut decoder = gif::Decoder::new(fs::File::open(path).unwrap()).unwrap();
    let delays: Vec<u16> =
        std::iter::from_fn(|| decoder.read_next_frame().unwrap().map(|it| it.delay)).collect();
    assert_eq!((delays.len(), delays.iter().sum()), (30, 100_u16));
}

#[test]
fn videos_keep_their_colours_and_only_mp4_is_padded() {
    let folder = tempdir().unwrap();
    for (name, size) in [("-y a.mp4", SIZE + 1), ("-i %d.webm", SIZE)] {
        let path = folder.path().join(name);
        film_of(&path, 24.0, 0..6).finish().unwrap();
        let frames = decode(&path, size);
        assert_eq!(frames.len(), 6, "{name}");
        assert_eq!(frames[5].pixels.len() as u32, size.element_product());
        assert_eq!(color_tags(&path), "bt709,iec61966-2-1,bt709", "{name}");
        assert!(difference(frames[5].pixel(22, 20), ORANGE) <= 5, "{name}");
        assert!(difference(frames[5].pixel(size.x - 1, 4), Color::NIGHT) <= 5, "{name}");
    }
    assert_eq!(names_in(folder.path()), ["-i %d.webm", "-y a.mp4"]);
}

#[test]
fn numbered_pictures_carry_their_place_in_the_whole_film() {
    let folder = tempdir().unwrap();
    let frames = folder.path().join("frames");
    film_of(&frames.join("f%03d.png"), 60.0, 9..12).finish().unwrap();
    assert_eq!(names_in(&frames), ["f009.png", "f010.png", "f011.png"]);
    assert_eq!(read_png(&frames.join("f010.png")).unwrap(), frame(10));
}

#[test]
fn an_unfinished_film_leaves_the_earlier_file() {
    for name in ["a.gif", "a.mp4", "a.webm"] {
        let folder = tempdir().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, "earlier").unwrap();
        drop(film_of(&path, 25.0, 0..10));
        assert_eq!(fs::read(path).unwrap(), b"earlier");
        assert_eq!(names_in(folder.path()), [name]);
    }
}

#[test]
fn a_finished_film_that_cannot_take_its_name_is_kept_under_another() {
    for ending in ["gif", "mp4", "webm"] {
        let folder = tempdir().unwrap();
        let [path, taken, kept] =
            ["a", "a-1", "a-2"].map(|stem| folder.path().join(stem).with_extension(ending));
        fs::write(&taken, "another").unwrap();
        let film = film_of(&path, 25.0, 0..4);
        // No system renames a file over a folder.
        fs::create_dir(&path).unwrap();
        let message = film.finish().unwrap_err().to_string();
        assert!(message.ends_with(&format!("kept as {}", kept.display())), "{message}");
        assert_eq!(decode(&kept, if ending == "mp4" { SIZE + 1 } else { SIZE }).len(), 4);
        assert_eq!(fs::read(taken).unwrap(), b"another");
        assert_eq!(names_in(folder.path()).len(), 3);
    }
}

#[test]
fn new_films_that_run_side_by_side_each_get_a_free_name() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("take-001.gif"), "earlier").unwrap();
    let settings = FilmSettings { size: SIZE, fps: 25.0, first_frame: 0 };
    let films = [1, 2].map(|frames| {
        let mut film = Film::create_new(folder.path(), "take", "gif", settings).unwrap();
        (0..frames).for_each(|number| film.push(frame(number)).unwrap());
        film
    });
    let paths = films.map(|film| film.finish_with_path().unwrap());
    assert_eq!(paths.map(|path| decode(&path, SIZE).len()), [1, 2]);
    assert_eq!(names_in(folder.path()), ["take-001.gif", "take-002.gif", "take-003.gif"]);
}

#[test]
fn settings_that_a_film_cannot_keep_are_refused() {
    let folder = tempdir().unwrap();
    for (name, size, fps) in [
        ("a.gif", SIZE, 60.0),
        ("a.mp4", SIZE, f64::NAN),
        ("a.gif", UVec2::new(70_000, 1), 10.0),
        ("a.png", SIZE, 10.0),
    ] {
        let settings = FilmSettings { size, fps, first_frame: 0 };
        let refusal = Film::create(&folder.path().join(name), settings).err();
        assert!(matches!(refusal, Some(FilmError::Unsuitable(_))), "{name} {size} {fps}");
    }
    assert!(film_of(&folder.path().join("a.gif"), 10.0, 0..0).finish().is_err());
    assert!(names_in(folder.path()).is_empty());
}
