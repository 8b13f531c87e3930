//! Films of an app, with no display.

use super::{App, Headless, Simulation};
use crate::formats::{FilmError, FilmPlan};
use crate::target::GpuError;
use std::path::Path;

/// Why a film was not made.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    /// A frame could not be drawn.
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// The film could not be written.
    #[error(transparent)]
    Film(#[from] FilmError),
}

impl Headless {
    /// Films the first `seconds` of `app` at `fps` frames a second. The name's ending picks the
    /// kind of [`Film`](crate::formats::Film).
    pub fn record(
        &mut self,
        app: &mut dyn App,
        path: impl AsRef<Path>,
        seconds: f64,
        fps: f64,
    ) -> Result<(), RecordError> {
        let (size, length) = (self.shell.view().size_px, (seconds * fps).round() as usize);
        FilmPlan { size, fps, length, part: None }.write(path.as_ref(), |frame| {
            self.seek(app, frame, fps);
            Ok(self.picture(app)?)
        })
    }
}

impl Simulation {
    /// Films the first `seconds` in place of opening a window. See [`Headless::record`].
    pub fn record(
        mut self,
        path: impl AsRef<Path>,
        seconds: f64,
        fps: f64,
    ) -> Result<(), RecordError> {
        Headless::new(&self.options)?.record(&mut self, path, seconds, fps)
    }
}
