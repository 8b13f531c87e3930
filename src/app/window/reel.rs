//! The file of a recording, which only the worker touches.

use crate::Picture;
use crate::formats::{Film, FilmError, FilmSettings};
use std::path::PathBuf;

pub(super) const FOLDER: &str = ".";
pub(super) const STEM: &str = "ballstorm";
/// A GIF keeps time in hundredths of a second, and is slow to write.
const GIF_FPS: f64 = 20.0;

#[derive(Default)]
pub(super) enum Reel {
    /// Starting ffmpeg takes a while, so it waits for the first frame.
    #[default]
    Blank,
    Rolling {
        film: Film,
        fps: f64,
        frames: u64,
    },
    Ended,
}

impl Reel {
    fn open(settings: FilmSettings) -> Result<Self, FilmError> {
        let create = |ending: &str, fps: f64| {
            let film =
                Film::create_new(FOLDER.as_ref(), STEM, ending, FilmSettings { fps, ..settings })?;
            Ok(Self::Rolling { film, fps, frames: 0 })
        };
        match create("mp4", settings.fps) {
            Err(FilmError::NoFfmpeg(_)) => create("gif", GIF_FPS),
            outcome => outcome,
        }
    }

    /// Shows `picture` until the film is `seconds` long. A failure ends the reel.
    pub fn add(&mut self, picture: Picture, seconds: f64, fps: f64) -> Result<(), FilmError> {
        let mut reel = match std::mem::replace(self, Self::Ended) {
            Self::Blank => Self::open(FilmSettings { size: picture.size, fps, first_frame: 0 })?,
            other => other,
        };
        if let Self::Rolling { film, fps, frames } = &mut reel {
            let wanted = (seconds * *fps).round().max(1.0) as u64;
            for copy in std::iter::repeat_n(picture, wanted.saturating_sub(*frames) as usize) {
                film.push(copy)?;
                *frames += 1;
            }
        }
        *self = reel;
        Ok(())
    }

    /// Returns where the film went, if there is one.
    pub fn finish(&mut self) -> Result<Option<PathBuf>, FilmError> {
        match std::mem::replace(self, Self::Ended) {
            Self::Rolling { film, .. } => film.finish_with_path().map(Some),
            Self::Blank | Self::Ended => Ok(None),
        }
    }
}
