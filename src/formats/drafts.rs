//! The drafts that this process is writing, so that a signal can remove them at once, and those
//! that a killed process has left.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;
use tempfile::NamedTempFile;

const PREFIX: &str = ".ballstorm-";
const SUFFIX: &str = ".part";

static OPEN_DRAFTS: Mutex<Vec<OpenDraft>> = Mutex::new(Vec::new());
static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

struct OpenDraft {
    location: PathBuf,
    /// If it lived on, it could make the file again.
    writer: Option<Helper>,
}

/// A program that writes a draft for us.
#[derive(Clone)]
pub(super) struct Helper(Arc<Mutex<Child>>);

impl Helper {
    pub fn new(child: Child) -> Self {
        Self(Arc::new(Mutex::new(child)))
    }

    pub fn process(&self) -> MutexGuard<'_, Child> {
        lock(&self.0)
    }

    pub fn end(&self) {
        let mut process = self.process();
        _ = process.kill();
        _ = process.wait();
    }
}

/// A draft's place among the open ones. Drop it after the draft.
pub(super) struct Listing(PathBuf);

impl Listing {
    pub fn set_writer(&self, writer: &Helper) {
        if let Some(draft) = lock(&OPEN_DRAFTS).iter_mut().find(|draft| draft.location == self.0) {
            draft.writer = Some(writer.clone());
        }
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        lock(&OPEN_DRAFTS).retain(|draft| draft.location != self.0);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn create_in(folder: &Path) -> io::Result<(NamedTempFile, Listing)> {
    // Held throughout, so that no draft exists without being listed.
    let mut open = lock(&OPEN_DRAFTS);
    check_not_stopped()?;
    // The builder's own files are private to the user; `create_new` follows the umask.
    let file = tempfile::Builder::new()
        .prefix(PREFIX)
        .suffix(SUFFIX)
        .make_in(folder, |name| File::create_new(name))?;
    let location = file.path().to_owned();
    open.push(OpenDraft { location: location.clone(), writer: None });
    Ok((file, Listing(location)))
}

pub(super) fn check_not_stopped() -> io::Result<()> {
    if STOP.load(Ordering::SeqCst) { Err(io::Error::other("writing was stopped")) } else { Ok(()) }
}

/// Once this flag is set, no file is begun and none replaces another. A signal handler may set it.
pub fn stop_flag() -> Arc<AtomicBool> {
    Arc::clone(&STOP)
}

/// For a process that is about to end: sets the [`stop_flag`], and removes every unfinished file.
/// Returns whether there were any.
pub fn abandon_drafts() -> bool {
    const PAUSE: Duration = Duration::from_millis(1);
    const TRIES: usize = 2000;
    STOP.store(true, Ordering::SeqCst);
    // The wait is bounded, as the caller may have run out of memory while it held the list.
    for _ in 0..TRIES {
        let open = match OPEN_DRAFTS.try_lock() {
            Ok(open) => open,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => {
                std::thread::sleep(PAUSE);
                continue;
            }
        };
        for OpenDraft { location, writer } in open.iter() {
            writer.iter().for_each(Helper::end);
            _ = fs::remove_file(location);
        }
        return !open.is_empty();
    }
    true
}

/// Removes the drafts in `folder` that a killed process has left. One that is still being written
/// is locked, and stays.
pub fn clear_stale_drafts(folder: &Path) {
    let is_draft = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for draft in entries.filter(|entry| entry.file_name().to_str().is_some_and(is_draft)) {
        let opened = File::options().write(true).open(draft.path());
        if opened.is_ok_and(|file| file.try_lock().is_ok()) {
            _ = fs::remove_file(draft.path());
        }
    }
}
