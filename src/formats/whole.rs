//! Files written whole or not at all: a draft beside the target is synced, then renamed over it.

use std::{
    fs::{self, File},
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;

/// A file could not be written. An earlier file of that name is untouched.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}{}", path.display(), fix_for(cause))]
pub struct WriteError {
    /// The file that was to be written.
    pub path: PathBuf,
    /// What the system said.
    pub cause: io::Error,
}

impl WriteError {
    pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self { path: path.into(), cause }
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
    draft.fill(write)?;
    draft.commit()
}

/// Fails now if [`write_whole`] could not create `path`, so that no long work is lost.
pub fn check_writable(path: &Path) -> Result<(), WriteError> {
    Draft::beside(path).map(drop)
}

/// A file that takes its name only when committed, and vanishes if dropped.
pub(super) struct Draft {
    file: NamedTempFile,
    /// As the caller gave it.
    path: PathBuf,
    /// With links followed, so that a link stays a link.
    target: PathBuf,
}

impl Draft {
    pub fn beside(path: &Path) -> Result<Self, WriteError> {
        let create = || {
            let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let earlier = match fs::metadata(&target) {
                Ok(earlier) if earlier.is_dir() => return Err(ErrorKind::IsADirectory.into()),
                Ok(earlier) if !earlier.is_file() => {
                    return Err(io::Error::other("it is not a regular file"));
                }
                Ok(earlier) if earlier.permissions().readonly() => {
                    return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
                }
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                earlier => earlier.ok(),
            };
            // The builder's own files are private to the user; `create_new` follows the umask.
            let file = tempfile::Builder::new()
                .prefix(".ballstorm-")
                .suffix(".part")
                .make_in(target.parent().unwrap_or(&target), |name| File::create_new(name))?;
            if let Some(earlier) = earlier {
                // Some file systems have no permissions to set.
                _ = file.as_file().set_permissions(earlier.permissions());
            }
            Ok(Self { file, path: path.into(), target })
        };
        create().map_err(WriteError::at(path))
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

    pub fn commit(self) -> Result<(), WriteError> {
        let Self { file, path, target } = self;
        file.as_file().sync_all().map_err(WriteError::at(&path))?;
        file.persist(target).map(drop).map_err(|failed| WriteError::at(&path)(failed.error))
    }

    /// Commits under the first of `name(1)`, `name(2)`, ... that no file has.
    pub fn commit_as_new(self, name: impl Fn(u64) -> PathBuf) -> Result<PathBuf, WriteError> {
        let mut file = self.file;
        file.as_file().sync_all().map_err(WriteError::at(&self.path))?;
        let mut number = 1;
        loop {
            let path = name(number);
            match file.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => {
                    file = failed.file;
                }
                Err(failed) => return Err(WriteError::at(&path)(failed.error)),
            }
            number += 1;
        }
    }
}
