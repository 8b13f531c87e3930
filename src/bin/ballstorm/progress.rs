//! Long work: a bar on a terminal, and a clean stop on Ctrl+C.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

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

/// From now on, Ctrl+C or a request to end makes [`check_interrupt`] fail, so that unfinished files
/// are removed. A second one ends the program at once. Hang-ups are left alone, for `nohup`.
pub fn catch_interrupts() -> anyhow::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, 1, Arc::clone(&INTERRUPTED))?;
        flag::register(signal, Arc::clone(&INTERRUPTED))?;
    }
    Ok(())
}

pub fn check_interrupt() -> anyhow::Result<()> {
    anyhow::ensure!(
        !INTERRUPTED.load(Ordering::Relaxed),
        "interrupted: the output was not finished, and any earlier file of that name is whole"
    );
    Ok(())
}
