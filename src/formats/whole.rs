//! Files written whole or not at all: a draft beside the target is synced, then renamed over it.

use super::drafts::{self, Helper, Listing};
use std::{
    fmt,
    fs::{self, File},
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};
use tempfile::{NamedTempFile, PathPersistError, TempPath};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A file could not be written. An earlier file of that name is untouched.
#[derive(Debug, thiserror::Error)]
pub struct WriteError {
    /// The file that was to be written.
    pub path: PathBuf,
    /// What the system said.
    #[source]
    pub cause: io::Error,
    /// Where the new file is, if it was finished and only could not take its name.
    pub kept_as: Option<PathBuf>,
}

impl WriteError {
    /// A failure that left no new file.
    pub fn new(path: &Path, cause: io::Error) -> Self {
        Self { path: path.into(), cause, kept_as: None }
    }

    pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::new(path, cause)
    }
}

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot write {}: {}", self.path.display(), self.cause)?;
        match &self.kept_as {
            Some(kept) => write!(f, "; the finished file is kept as {}", kept.display()),
            None => f.write_str(fix_for(&self.cause)),
        }
    }
}

fn fix_for(cause: &io::Error) -> &'static str {
    match cause.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => "; create its folder or choose another",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem | ErrorKind::IsADirectory => {
            "; choose another place"
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "; free some space",
        _ => "",
    }
}

/// Writes a file so that `path` holds either all of it or what it held before.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), WriteError> {
    let draft = Draft::beside(path)?;
    // Tells `clear_stale_drafts` that it is in use. Where locks fail, that removes nothing.
    _ = draft.file.as_file().try_lock();
    draft.fill(write)?;
    draft.commit().map(drop)
}

/// Fails now if [`write_whole`] could not create `path`, so that no long work is lost.
pub fn check_writable(path: &Path) -> Result<(), WriteError> {
    Draft::beside(path).map(drop)
}

/// A file that takes its name only when committed, and vanishes if dropped.
pub(super) struct Draft {
    file: NamedTempFile,
    listing: Listing,
    /// As the caller gave it.
    path: PathBuf,
    /// With links followed, so that a link stays a link.
    target: PathBuf,
    /// If set, the draft replaces nothing, and takes the first of these names that is free.
    series: Option<Series>,
}

/// The names `STEM-001.EXTENSION`, `STEM-002.EXTENSION` and so on, in one folder.
pub(super) struct Series {
    pub folder: PathBuf,
    pub stem: String,
    pub extension: String,
}

impl Series {
    fn name(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{}-{number:03}.{}", self.stem, self.extension))
    }

    pub fn first_free(&self) -> PathBuf {
        let is_free = |&number: &u64| self.name(number).symlink_metadata().is_err();
        self.name((1..).find(is_free).unwrap_or(1))
    }
}

/// The file that `path` leads to, whether or not it exists.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut target = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&target) else { return Ok(target) };
        target.pop();
        target.push(next);
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// The permissions of the file at `path`, if there is one. Fails if it must not be replaced.
fn permissions_to_keep(path: &Path) -> io::Result<Option<fs::Permissions>> {
    match fs::metadata(path) {
        Ok(earlier) if earlier.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(earlier) if !earlier.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(earlier) if earlier.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
        }
        Ok(earlier) => Ok(Some(earlier.permissions())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Waits until the disk has `file`, where the file system can tell. On macOS, network shares cannot.
fn sync(file: &File) -> io::Result<()> {
    let is_unsupported = |error: &io::Error| {
        #[cfg(unix)]
        if let Some(libc::ENOTSUP | libc::ENOTTY) = error.raw_os_error() {
            return true;
        }
        matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
    };
    file.sync_all().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Gives `draft` the first of `name(1)`, `name(2)`, ... that no file has.
fn take_free_name(
    mut draft: TempPath,
    name: impl Fn(u64) -> PathBuf,
) -> Result<PathBuf, PathPersistError> {
    let mut number = 1;
    loop {
        match draft.persist_noclobber(name(number)) {
            Ok(()) => return Ok(name(number)),
            Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => draft = failed.path,
            Err(failed) => return Err(failed),
        }
        number += 1;
    }
}

/// Keeps a finished draft as `film-1.mp4` beside `film.mp4`, or else under its own name.
fn keep_beside(draft: TempPath, target: &Path) -> Option<PathBuf> {
    let numbered = |number: u64| {
        let mut name = target.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        target.with_file_name(name).with_added_extension(target.extension().unwrap_or_default())
    };
    let kept = take_free_name(draft, numbered).or_else(|failed| failed.path.keep());
    kept.ok().filter(|kept| kept.exists())
}

impl Draft {
    pub fn beside(path: &Path) -> Result<Self, WriteError> {
        let create = || {
            let target = follow_links(path)?;
            let permissions = permissions_to_keep(path)?;
            let (file, listing) = drafts::create_in(target.parent().unwrap_or(&target))?;
            if let Some(permissions) = permissions {
                // Some file systems have no permissions to set.
                _ = file.as_file().set_permissions(permissions);
            }
            Ok(Self { file, listing, path: path.into(), target, series: None })
        };
        create().map_err(WriteError::at(path))
    }

    pub fn next_in(series: Series) -> Result<Self, WriteError> {
        let draft = Self::beside(&series.first_free())?;
        Ok(Self { series: Some(series), ..draft })
    }

    /// The name that the draft is to take.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Names the program that writes the draft, which must end before the draft is abandoned.
    pub fn set_writer(&self, writer: &Helper) {
        self.listing.set_writer(writer);
    }

    /// Where the draft is until it is committed.
    pub fn location(&self) -> &Path {
        self.file.path()
    }

    /// Appends what `write` writes.
    pub fn fill(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        let mut writer = BufWriter::with_capacity(1 << 16, self.file.as_file());
        write(&mut writer).and_then(|()| writer.flush()).map_err(WriteError::at(&self.path))
    }

    /// Gives the draft its name, and returns that. If it is refused, as on Windows while another
    /// program holds the earlier file, the draft is kept under another.
    pub fn commit(self) -> Result<PathBuf, WriteError> {
        sync(self.file.as_file()).map_err(WriteError::at(&self.path))?;
        self.rename_if(Ok(()))
    }

    /// The same for a file that took long to make. It is kept even if the disk reports a fault.
    pub fn commit_or_keep(self) -> Result<PathBuf, WriteError> {
        let synced = sync(self.file.as_file());
        self.rename_if(synced)
    }

    fn rename_if(self, synced: io::Result<()>) -> Result<PathBuf, WriteError> {
        drafts::check_not_stopped().map_err(WriteError::at(&self.path))?;
        // The open file holds the lock that marks the draft as in use.
        let (_open, draft) = self.file.into_parts();
        let renamed = match (synced, &self.series) {
            (Err(error), _) => Err(PathPersistError { error, path: draft }),
            (Ok(()), Some(series)) => take_free_name(draft, |number| series.name(number)),
            (Ok(()), None) => draft.persist(&self.target).map(|()| self.path.clone()),
        };
        renamed.map_err(|PathPersistError { error, path: draft }| WriteError {
            path: self.path,
            cause: error,
            kept_as: keep_beside(draft, &self.target),
        })
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_synced_is_no_failure() {
        let file = File::options().write(true).open("/dev/null").unwrap();
        assert!(file.sync_all().is_err());
        sync(&file).unwrap();
    }
}
