//! The loop that writes a film, for every command that can.

use crate::failure::wrong_call;
use crate::{progress, values};
use ballstorm::Picture;
use ballstorm::UVec2;
use ballstorm::formats::{Film, FilmKind, FilmSettings};
use std::path::Path;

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
        let FrameRange { first, end } = self.range.unwrap_or_default();
        let frames = first..end.unwrap_or(length).min(length);
        if frames.is_empty() {
            return Err(wrong_call(format!(
                "--range starts at frame {first}, but the film has only {length} frames"
            )));
        }
        progress::catch_interrupts()?;
        let settings = FilmSettings { size: size_px, fps: self.fps_for(kind), first_frame: first };
        let mut film = Film::create(path, settings)?;
        let bar = progress::bar("frames", frames.len() as u64);
        let written = bar.wrap_iter(frames).try_for_each(|frame| {
            progress::check_interrupt()?;
            anyhow::Ok(film.push(picture(frame)?)?)
        });
        // Ctrl+C reaches ffmpeg too, whose failure would hide the real cause.
        progress::check_interrupt()?;
        written?;
        Ok(film.finish()?)
    }
}
