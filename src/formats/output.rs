//! What a file name asks to have written.

use super::{FilmKind, film::numbered::Pattern};
use std::path::{Path, PathBuf};

/// The kinds of file that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// One picture.
    Png,
    /// The balls as a table.
    Csv,
    /// Many frames.
    Film(FilmKind),
}

/// A file name that stands for no [`Output`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "cannot tell what to write from the name {}: end it in .png, .csv, .gif, .mp4 or .webm, or \
     number pictures as in frames/%04d.png",
    .0.display()
)]
pub struct UnknownOutput(PathBuf);

impl Output {
    /// Goes by the extension, in any letter case. A `.png` with `%d` or `%04d` in it is a film,
    /// unless the `d` begins a word, as in `100%dense.png`.
    pub fn from_path(path: &Path) -> Result<Self, UnknownOutput> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") if Pattern::of(path).is_some() => Ok(Self::Film(FilmKind::NumberedPngs)),
            Some("png") => Ok(Self::Png),
            Some("csv") => Ok(Self::Csv),
            Some("gif") => Ok(Self::Film(FilmKind::Gif)),
            Some("mp4") => Ok(Self::Film(FilmKind::Mp4)),
            Some("webm") => Ok(Self::Film(FilmKind::WebM)),
            _ => Err(UnknownOutput(path.into())),
        }
    }

    /// The files that writing to `path` may replace: itself, or the numbered pictures that it names.
    pub fn files_at_stake(path: &Path) -> Vec<PathBuf> {
        match Pattern::of(path) {
            Some(pattern) => pattern.existing().map(|number| pattern.path(number)).collect(),
            None => vec![path.into()],
        }
    }
}
