//! Long work: a bar on a terminal, and a clean stop on Ctrl+C.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A bar on stderr that shows only on a terminal, and goes when it is dropped.
pub fn bar(label: impl Into<String>, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {percent}% {eta} ");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    ProgressBar::new(length)
        .with_style(style)
        .with_message(label.into())
        .with_finish(ProgressFinish::AndClear)
}

/// A [`bar`] over bytes, or a count of them if their total is unknown.
pub fn bytes(label: &str, total: Option<u64>) -> ProgressBar {
    let bar = bar(label, total.unwrap_or(u64::MAX));
    match ProgressStyle::with_template("{msg} {decimal_bytes} ") {
        Ok(count) if total.is_none() => bar.with_style(count),
        _ => bar,
    }
}

/// From now on, Ctrl+C makes [`check_interrupt`] fail, so that unfinished files are removed.
/// A second one ends the program at once.
pub fn catch_interrupts() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
    })?)
}

pub fn check_interrupt() -> anyhow::Result<()> {
    anyhow::ensure!(
        !INTERRUPTED.load(Ordering::Relaxed),
        "interrupted: the output was not finished, and any earlier file of that name is whole"
    );
    Ok(())
}
