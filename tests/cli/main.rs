//! The program without a display.

mod bench;
#[path = "../common/mod.rs"]
mod common;
mod faults;
mod memory;
mod output;
mod render;
mod signals;

use std::path::PathBuf;
use std::process::Command;

/// A folder for the program to work in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        common::program(self.0.path(), arguments)
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        common::succeeds(&mut self.command(arguments))
    }

    #[track_caller]
    fn picture(&self, name: &str) -> ballstorm::Picture {
        ballstorm::formats::read_png(&self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: &str) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Sorted.
    #[cfg(unix)]
    fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[track_caller]
    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }
}
