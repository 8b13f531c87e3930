//! `ballstorm view`, run as users run it.

#[path = "../common/mod.rs"]
mod common;
mod films;
mod pictures;
#[cfg(target_os = "linux")]
mod window;

use ballstorm::{Color, Picture, Vec2, formats::read_png};
use common::{program, succeeds};
use std::{fs, process::Command};
use tempfile::TempDir;

const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);
const BLUE: Color = Color::rgb(0, 0, 255);

/// A folder to run the program in, with `pour.dump` from LAMMPS in it.
struct Folder(TempDir);

impl Folder {
    fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        let pour = include_bytes!("../formats/fixtures/pour.dump");
        fs::write(folder.path().join("pour.dump"), pour).unwrap();
        fs::write(folder.path().join(name), content).unwrap();
        Self(folder)
    }

    fn run(&self, arguments: &str) -> Command {
        program(self.0.path(), arguments)
    }

    fn picture(&self, name: &str) -> Picture {
        read_png(&self.0.path().join(name)).unwrap()
    }

    /// The picture that `view` writes with these arguments.
    #[track_caller]
    fn view(&self, arguments: &str) -> Picture {
        succeeds(&mut self.run(&format!("view {arguments} --out view.png")));
        self.picture("view.png")
    }
}

/// The centre and radius of the disc of exactly this colour, if there is one.
fn disc(picture: &Picture, color: Color) -> Option<(Vec2, f32)> {
    let width = picture.size.x as usize;
    let pixels = picture.pixels.iter().enumerate().filter(|(_, pixel)| **pixel == color);
    let centers: Vec<Vec2> =
        pixels.map(|(at, _)| Vec2::new((at % width) as f32, (at / width) as f32) + 0.5).collect();
    let area = centers.len() as f32;
    // The outer half pixel is not of the full colour.
    let radius = (area / std::f32::consts::PI).sqrt() + 0.5;
    (area > 0.0).then(|| (centers.iter().sum::<Vec2>() / area, radius))
}
