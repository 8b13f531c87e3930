//! Films: numbered PNGs, GIF, and MP4 or WebM through ffmpeg.
//!
//! Frames are encoded on other threads while the caller renders the next. Only a few may wait, so
//! memory stays flat and `push` blocks exactly when the encoder is the slower side.

mod ffmpeg;
mod gif;
pub(super) mod numbered;
mod palette;
mod plan;

pub use plan::FilmPlan;

use super::whole::{Draft, Series};
use super::{Output, WriteError};
use crate::{Picture, worker::Worker};
use glam::UVec2;
use std::{
    collections::VecDeque,
    io,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

/// Each job holds a picture or two in memory.
const MOST_JOBS: usize = 16;

/// The ways to store a film.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilmKind {
    /// One PNG a frame, named by a pattern such as `frames/%04d.png`.
    NumberedPngs,
    /// A looping GIF. It needs no outside program.
    Gif,
    /// H.264, through ffmpeg. An odd width or height grows by one pixel.
    Mp4,
    /// VP9, through ffmpeg.
    WebM,
}

impl FilmKind {
    /// Frames a second when the user names no rate.
    pub fn default_fps(self) -> f64 {
        self.fps_range().end().min(60.0)
    }

    /// The rates that play at their true speed. Players slow down a GIF of over 50 frames a second.
    pub fn fps_range(self) -> RangeInclusive<f64> {
        0.01..=if self == Self::Gif { 50.0 } else { 1000.0 }
    }

    /// The most frames that wait for the encoder, or are in it, at one time.
    pub fn frames_in_flight(self) -> usize {
        1 + match self {
            Self::NumberedPngs | Self::Gif => jobs_at_once(),
            Self::Mp4 | Self::WebM => ffmpeg::WAITING_FRAMES,
        }
    }

    fn longest_side(self) -> u32 {
        match self {
            Self::NumberedPngs | Self::Gif => u16::MAX.into(),
            Self::Mp4 | Self::WebM => 16_384,
        }
    }
}

/// What all frames of a film share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FilmSettings {
    /// Width and height in pixels.
    pub size: UVec2,
    /// Frames a second.
    pub fps: f64,
    /// The number of the first frame pushed, when this is one part of a longer film.
    pub first_frame: usize,
}

impl FilmSettings {
    /// The kind of film that `path` names, if it can have these settings.
    fn suitable_kind(&self, path: &Path) -> Result<FilmKind, FilmError> {
        let Self { size, fps, .. } = *self;
        let unsuitable = |why| Err(FilmError::Unsuitable(format!("{}: {why}", path.display())));
        let Ok(Output::Film(kind)) = Output::from_path(path) else {
            return unsuitable("a film is a .gif, .mp4, .webm or a pattern like %04d.png".into());
        };
        if !kind.fps_range().contains(&fps) {
            let (least, most) = kind.fps_range().into_inner();
            return unsuitable(format!(
                "this kind of film plays {least} to {most} frames a second, not {fps}"
            ));
        }
        if size.min_element() == 0 || size.max_element() > kind.longest_side() {
            let most = kind.longest_side();
            return unsuitable(format!("each side of this kind of film is 1 to {most} pixels"));
        }
        Ok(kind)
    }
}

/// A film could not be made. An earlier file of that name is untouched.
#[derive(Debug, thiserror::Error)]
pub enum FilmError {
    /// The name, size or rate suits no film: the caller's mistake.
    #[error("{0}")]
    Unsuitable(String),
    /// The part that was asked for starts past the film's end.
    #[error("the part starts at frame {first}, but the film has only {length} frames")]
    PartPastEnd {
        /// The part's first frame.
        first: usize,
        /// The number of frames in the whole film.
        length: usize,
    },
    /// Numbered pictures of a longer run would be taken for this film's end.
    #[error(
        "an older run's frames would follow this film's {length}, from {} on ({count} in all): \
         remove them, or choose another name",
        first.display()
    )]
    OlderFrames {
        /// The first of them.
        first: PathBuf,
        /// How many there are.
        count: usize,
        /// The number of frames in this film.
        length: usize,
    },
    /// The file could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// ffmpeg could not be started.
    #[error(
        "cannot run ffmpeg, which MP4 and WebM need: {0}; install it and put it on the PATH, or \
         write a .gif or numbered pictures such as frames/%04d.png"
    )]
    NoFfmpeg(#[source] io::Error),
    /// ffmpeg gave up.
    #[error("ffmpeg failed, so {} was not written: {report}", path.display())]
    FfmpegFailed {
        /// The film.
        path: PathBuf,
        /// How ffmpeg ended, and its last words.
        report: String,
    },
}

/// A film being written. Dropped before [`finish`](Self::finish), it leaves an earlier file of that
/// name as it was; of numbered pictures, those already pushed stay.
pub struct Film {
    encoder: Box<dyn Encoder>,
    size: UVec2,
    first_frame: usize,
    next_frame: usize,
}

trait Encoder: Send {
    fn push(&mut self, number: usize, picture: Picture) -> Result<(), FilmError>;
    fn finish(self: Box<Self>) -> Result<PathBuf, FilmError>;
}

impl Film {
    /// Starts the kind of film that `path` names. Fails at once if it cannot be written.
    pub fn create(path: &Path, settings: FilmSettings) -> Result<Self, FilmError> {
        let kind = settings.suitable_kind(path)?;
        let Some(pattern) = numbered::Pattern::of(path) else {
            return Self::in_one_file(Draft::beside(path)?, kind, settings);
        };
        let pictures = numbered::NumberedPngs::create(pattern, settings.first_frame)?;
        Ok(Self::new(Box::new(pictures), settings))
    }

    /// Starts a film that replaces nothing: `STEM-001.EXTENSION` in `folder`, or the next number
    /// that is free when it is [finished](Self::finish_with_path).
    pub fn create_new(
        folder: &Path,
        stem: &str,
        extension: &str,
        settings: FilmSettings,
    ) -> Result<Self, FilmError> {
        let series =
            Series { folder: folder.into(), stem: stem.into(), extension: extension.into() };
        let kind = settings.suitable_kind(&series.first_free())?;
        Self::in_one_file(Draft::next_in(series)?, kind, settings)
    }

    fn in_one_file(
        draft: Draft,
        kind: FilmKind,
        settings: FilmSettings,
    ) -> Result<Self, FilmError> {
        let encoder: Box<dyn Encoder> = match kind {
            FilmKind::Gif => Box::new(gif::Gif::create(draft, settings)?),
            FilmKind::Mp4 | FilmKind::WebM => {
                Box::new(ffmpeg::Ffmpeg::start(draft, kind, settings)?)
            }
            FilmKind::NumberedPngs => {
                return Err(FilmError::Unsuitable("numbered pictures are not one file".into()));
            }
        };
        Ok(Self::new(encoder, settings))
    }

    fn new(
        encoder: Box<dyn Encoder>,
        FilmSettings { size, first_frame, .. }: FilmSettings,
    ) -> Self {
        Self { encoder, size, first_frame, next_frame: first_frame }
    }

    /// Adds the next frame. A failure may belong to a frame pushed a little earlier.
    pub fn push(&mut self, picture: Picture) -> Result<(), FilmError> {
        if picture.size != self.size
            || picture.pixels.len() as u64 != self.size.as_u64vec2().element_product()
        {
            let why = format!("a frame of {} pixels in a film of {}", picture.size, self.size);
            return Err(FilmError::Unsuitable(why));
        }
        let number = self.next_frame;
        self.next_frame += 1;
        self.encoder.push(number, picture)
    }

    /// Waits for the encoder and gives the file its name.
    pub fn finish(self) -> Result<(), FilmError> {
        self.finish_with_path().map(drop)
    }

    /// The same, and returns the name.
    pub fn finish_with_path(self) -> Result<PathBuf, FilmError> {
        if self.next_frame == self.first_frame {
            return Err(FilmError::Unsuitable("a film needs at least one frame".into()));
        }
        self.encoder.finish()
    }
}

fn jobs_at_once() -> usize {
    rayon::current_num_threads().min(MOST_JOBS)
}

/// Jobs that run side by side and end in the order that they began.
///
/// They have threads of their own: in rayon's pool a long job would hold up the caller's ticks.
struct Jobs<T: Send + 'static>(VecDeque<Worker<T>>);

impl<T: Send + 'static> Jobs<T> {
    fn new() -> Self {
        Self(VecDeque::new())
    }

    /// Starts `job`. If enough are running, waits for the oldest and returns its result.
    fn start(&mut self, job: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let mut worker = Worker::new();
        worker.start(job);
        self.0.push_back(worker);
        if self.0.len() > jobs_at_once() { self.next() } else { None }
    }
}

impl<T: Send + 'static> Iterator for Jobs<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.0.pop_front()?.collect(Duration::MAX)
    }
}

impl<T: Send + 'static> Drop for Jobs<T> {
    /// A job cut short by the process's exit would leave its draft behind.
    fn drop(&mut self) {
        // A job's own panic on top of another would abort.
        if !thread::panicking() {
            self.for_each(drop);
        }
    }
}
