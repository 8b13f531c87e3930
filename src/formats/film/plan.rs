//! The loop that writes a film whose length is known.

use super::{Film, FilmError, FilmSettings, numbered::Pattern};
use crate::Picture;
use glam::UVec2;
use std::{ops::Range, path::Path};

/// A film of known length, or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub struct FilmPlan {
    /// Width and height in pixels.
    pub size: UVec2,
    /// Frames a second.
    pub fps: f64,
    /// The number of frames in the whole film.
    pub length: usize,
    /// The frames to write, if not all. It may reach past the film's end.
    pub part: Option<Range<usize>>,
}

impl FilmPlan {
    /// The frames that will be written.
    pub fn frames(&self) -> Range<usize> {
        match &self.part {
            Some(part) => part.start..part.end.min(self.length),
            None => 0..self.length,
        }
    }

    /// Writes the kind of [`Film`] that `path` names. `picture` gets rising frame numbers, and none
    /// until the film is known to be writable.
    pub fn write<E: From<FilmError>>(
        &self,
        path: &Path,
        mut picture: impl FnMut(usize) -> Result<Picture, E>,
    ) -> Result<(), E> {
        let (frames, length) = (self.frames(), self.length);
        if self.part.is_some() && frames.start >= length {
            return Err(FilmError::PartPastEnd { first: frames.start, length }.into());
        }
        if frames == (0..length) {
            self.refuse_older_frames(path)?;
        }
        let settings = FilmSettings { size: self.size, fps: self.fps, first_frame: frames.start };
        let mut film = Film::create(path, settings)?;
        for frame in frames {
            film.push(picture(frame)?)?;
        }
        Ok(film.finish()?)
    }

    fn refuse_older_frames(&self, path: &Path) -> Result<(), FilmError> {
        let Some(pattern) = Pattern::of(path) else { return Ok(()) };
        let older: Vec<_> = pattern.existing().filter(|&number| number >= self.length).collect();
        match older.iter().min() {
            None => Ok(()),
            Some(&first) => Err(FilmError::OlderFrames {
                first: pattern.path(first),
                count: older.len(),
                length: self.length,
            }),
        }
    }
}
