//! What every command with `--out` shares: the film options, and care for the run's own inputs.

use crate::failure::wrong_call;
use crate::{progress, values};
use ballstorm::Picture;
use ballstorm::UVec2;
use ballstorm::formats::{self, FilmError, FilmKind, FilmPlan, Output};
use same_file::Handle;
use std::collections::HashMap;
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Films")]
pub struct FilmOptions {
    /// Frames a second [default: 60, or 50 for GIF]
    #[arg(long, value_name = "R", allow_negative_numbers = true, value_parser = values::within(0.01f64, 1000.0))]
    pub fps: Option<f64>,

    /// Write only frames FIRST..END, counted from 0 and without END; either may be left out
    #[arg(long, value_name = "FIRST..END", allow_hyphen_values = true, value_parser = frame_range)]
    pub range: Option<FrameRange>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameRange {
    first: usize,
    end: Option<usize>,
}

fn frame_range(text: &str) -> Result<FrameRange, String> {
    let bound = |text: &str| if text.is_empty() { Some(None) } else { text.parse().ok().map(Some) };
    let parse = || {
        let (first, end) = text.split_once("..")?;
        Some(FrameRange { first: bound(first)?.unwrap_or(0), end: bound(end)? })
    };
    let range = parse().filter(|range| range.end.is_none_or(|end| range.first < end));
    range.ok_or_else(|| "expected FIRST..END with FIRST below END, such as 0..300".into())
}

impl FilmOptions {
    pub fn fps_for(&self, kind: FilmKind) -> f64 {
        self.fps.unwrap_or(kind.default_fps())
    }

    /// Writes the chosen part of a film of `length` frames. `picture` gets rising frame numbers.
    pub fn write(
        &self,
        path: &Path,
        kind: FilmKind,
        size_px: UVec2,
        length: usize,
        mut picture: impl FnMut(usize) -> anyhow::Result<Picture>,
    ) -> anyhow::Result<()> {
        let part = self.range.map(|FrameRange { first, end }| first..end.unwrap_or(usize::MAX));
        let plan = FilmPlan { size: size_px, fps: self.fps_for(kind), length, part };
        let bar = progress::bar("frames", plan.frames().len() as u64);
        let written = plan.write(path, |frame| picture(frame).inspect(|_| bar.inc(1)));
        written.map_err(|error| match error.downcast_ref() {
            Some(FilmError::PartPastEnd { .. }) => wrong_call(format!("--range: {error}")),
            _ => error,
        })
    }
}

/// Refuses an `--out` that would replace one of `inputs`, by whatever path, pattern or link.
pub fn spare_inputs(
    out: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> anyhow::Result<()> {
    // Both lists can be thousands long, so only files that look alike are compared.
    let mut at_stake: HashMap<_, Vec<PathBuf>> = HashMap::new();
    for file in Output::files_at_stake(out) {
        if let Some(look) = size_and_date(file.metadata()) {
            at_stake.entry(look).or_default().push(file);
        }
    }
    // A pattern that matches nothing is reported when it is read.
    let files_of = |input| formats::list_files(&[input]).unwrap_or_default();
    for input in inputs.into_iter().flat_map(files_of) {
        let Some(opened) = open_input(&input) else { continue };
        let alike = size_and_date(opened.as_file().metadata()).and_then(|look| at_stake.get(&look));
        let is_input = |file: &PathBuf| Handle::from_path(file).is_ok_and(|file| file == opened);
        if alike.is_some_and(|files| files.iter().any(is_input)) {
            return Err(wrong_call(format!(
                "--out {} would replace {}, an input of this run, and lose what it holds: choose \
                 another name",
                out.display(),
                input.display()
            )));
        }
    }
    Ok(())
}

/// `-` may be a file too, as in `< in.csv`. Opening a named pipe would disturb its writer.
fn open_input(path: &Path) -> Option<Handle> {
    if path == Path::new("-") {
        return Handle::stdin().ok();
    }
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// `None` for all but regular files.
fn size_and_date(file: io::Result<Metadata>) -> Option<(u64, Option<SystemTime>)> {
    let file = file.ok().filter(Metadata::is_file)?;
    Some((file.len(), file.modified().ok()))
}
