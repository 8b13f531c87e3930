//! Files in and out, through the library. These tests need ffmpeg and no GPU.

mod arrays;
mod dumps;
mod films;
mod long;
mod names;
mod series;
mod start;
mod tables;
mod tools;
mod writing;

use ballstorm::Color;
use ballstorm::formats::{Paint, ReadError, ReadOptions, Trajectory};
use std::{
    fs,
    path::{Path, PathBuf},
};
use tempfile::TempDir;

/// The names in `folder`, sorted.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// One of the files that `fixtures/make.py` had LAMMPS, NumPy or pandas write.
fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/fixtures").join(name)
}

fn open_fixture(name: &str, options: &ReadOptions) -> Trajectory {
    Trajectory::open(&[fixture(name)], options).unwrap()
}

/// A file that lasts as long as this value.
struct Scratch {
    path: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    fn new(content: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("data");
        fs::write(&path, content).unwrap();
        Self { path, _folder: folder }
    }

    fn open(&self, options: &ReadOptions) -> Result<Trajectory, ReadError> {
        Trajectory::open(&[&self.path], options)
    }
}

fn read_with(content: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Trajectory, ReadError> {
    Scratch::new(content).open(options)
}

fn read(content: impl AsRef<[u8]>) -> Trajectory {
    read_with(content, &ReadOptions::default()).unwrap()
}

/// x, y and radius of each ball of each frame, in the file's units and to four decimals.
fn balls(data: &Trajectory) -> Vec<Vec<[f64; 3]>> {
    let frame = |frame| {
        let circles = data.frame(frame).unwrap().circles.into_iter();
        circles
            .map(|circle| {
                let at = data.data_from_world(circle.position.as_dvec2());
                [at.x, at.y, data.data_length(circle.radius.into())]
                    .map(|it| (it * 1e4).round() / 1e4)
            })
            .collect()
    };
    (0..data.frame_count()).map(frame).collect()
}

/// x and y of each ball of the first frame.
fn places(data: &Trajectory) -> Vec<[f64; 2]> {
    balls(data)[0].iter().map(|&[x, y, _]| [x, y]).collect()
}

fn frame_sizes(data: &Trajectory) -> Vec<usize> {
    (0..data.frame_count()).map(|frame| data.ball_count(frame)).collect()
}

fn colors(data: &Trajectory, frame: usize) -> Vec<Color> {
    data.frame(frame).unwrap().circles.iter().map(|circle| circle.color).collect()
}

fn by(column: &str) -> ReadOptions {
    ReadOptions { paint: Some(Paint::By(column.into())), ..Default::default() }
}

/// Names the columns of x and y, of which an empty one is not given.
fn choosing(x: &str, y: &str) -> ReadOptions {
    let coordinates = [x, y, ""].map(|it| (!it.is_empty()).then(|| it.into()));
    ReadOptions { coordinates, ..Default::default() }
}

/// The message for content that must be refused.
#[track_caller]
fn refusal(content: impl AsRef<[u8]>, options: &ReadOptions) -> String {
    read_with(content, options).err().expect("it is refused").problem
}

/// One step of a dump, with `rows` under the columns' `names`.
fn dump_step(timestep: u32, names: &str, rows: &[&str]) -> String {
    let count = rows.len();
    let rows: String = rows.iter().map(|row| format!("{row}\n")).collect();
    format!(
        "ITEM: TIMESTEP\n{timestep}\nITEM: NUMBER OF ATOMS\n{count}\nITEM: BOX BOUNDS pp pp pp\n\
         0 10\n0 10\n0 10\nITEM: ATOMS {names}\n{rows}"
    )
}

/// What the `frames` fixtures hold.
fn three_frames() -> Vec<Vec<[f64; 3]>> {
    let ball = |t: f64, n: f64| [10.0 * n + t, 3.0 * n - t, 1.0 + n / 2.0];
    (0..3).map(|t| (0..4).map(|n| ball(t.into(), n.into())).collect()).collect()
}
