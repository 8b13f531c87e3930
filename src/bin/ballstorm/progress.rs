//! Bars for long work.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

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
