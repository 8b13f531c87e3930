//! The folder of saves. The newest is `quick.save`, and those before it are `earlier/N.save`, where
//! N rises. They have a folder of their own so that no copy that a user made is ever removed.

use crate::formats::{self, WriteError};
use crate::sim::World;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

/// The newest included.
const SAVES_KEPT: usize = 10;

#[derive(Clone, Debug)]
pub struct SaveFolder(PathBuf);

/// A file in the folder.
pub struct Save {
    pub path: PathBuf,
    pub bytes: u64,
    pub age: Duration,
}

impl Save {
    fn at(path: PathBuf) -> Option<Self> {
        let file = fs::metadata(&path).ok()?;
        let age = file.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
        Some(Self { path, bytes: file.len(), age })
    }
}

impl SaveFolder {
    pub fn new(path: PathBuf) -> Self {
        Self(path)
    }

    /// Newest first.
    pub fn list(&self) -> Vec<Save> {
        let earlier = self.earlier_numbers().into_iter().map(|number| self.earlier(number));
        let earlier = earlier.filter(|path| !self.is_newest(path));
        [self.newest()].into_iter().chain(earlier).filter_map(Save::at).collect()
    }

    /// Makes `world` the newest save, and returns its path. If that fails, all saves stay.
    pub fn save(&self, world: &World) -> Result<PathBuf, WriteError> {
        self.clear_drafts();
        fs::create_dir_all(&self.0).map_err(|cause| WriteError::new(&self.0, cause))?;
        self.keep_newest().map_err(|cause| WriteError::new(&self.earlier_folder(), cause))?;
        crate::scene::save_world(self.newest(), world)?;
        for number in self.earlier_numbers().into_iter().skip(SAVES_KEPT - 1) {
            // One that will not go now is tried again after the next save.
            _ = fs::remove_file(self.earlier(number));
        }
        Ok(self.newest())
    }

    /// Gives the newest save a second name among the earlier ones. A rename would leave no newest
    /// save if the next one failed.
    fn keep_newest(&self) -> io::Result<()> {
        let last_number = self.earlier_numbers().first().copied().unwrap_or(0);
        if !self.newest().is_file() || self.is_newest(&self.earlier(last_number)) {
            return Ok(());
        }
        fs::create_dir_all(self.earlier_folder())?;
        let file = fs::canonicalize(self.newest())?;
        let name = self.earlier(last_number.saturating_add(1));
        // Not every file system has hard links.
        fs::hard_link(&file, &name).or_else(|_| {
            let copied = fs::copy(&file, &name).map(drop);
            copied.inspect_err(|_| _ = fs::remove_file(&name))
        })
    }

    /// Whether `path` is the second name that a save which failed has left.
    fn is_newest(&self, path: &Path) -> bool {
        same_file::is_same_file(self.newest(), path).unwrap_or(false)
    }

    /// Removes what a kill during a save has left.
    pub fn clear_drafts(&self) {
        formats::clear_stale_drafts(&self.0);
    }

    fn newest(&self) -> PathBuf {
        self.0.join("quick.save")
    }

    fn earlier_folder(&self) -> PathBuf {
        self.0.join("earlier")
    }

    fn earlier(&self, number: u64) -> PathBuf {
        self.earlier_folder().join(format!("{number}.save"))
    }

    /// Newest first.
    fn earlier_numbers(&self) -> Vec<u64> {
        let entries = fs::read_dir(self.earlier_folder()).into_iter().flatten().flatten();
        let mut numbers: Vec<u64> = entries
            .filter_map(|entry| entry.file_name().to_str()?.strip_suffix(".save")?.parse().ok())
            .collect();
        numbers.sort_by_key(|&number| Reverse(number));
        numbers
    }
}
