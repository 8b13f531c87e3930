//! Files in and out, through the library. These tests need ffmpeg and no GPU.

mod films;
mod writing;

use std::{fs, path::Path};

/// The names in `folder`, sorted.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
