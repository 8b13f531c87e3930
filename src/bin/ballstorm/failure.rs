//! Results on stdout, messages on stderr, and the exit status.

use crate::{brief::brief, flags::with_flags, signals};
use anyhow::Context;
use ballstorm::app::WindowError;
use ballstorm::formats::{self, FilmError, Note, ReadError, UnknownOutput};
use ballstorm::render::RenderError;
use ballstorm::scene::SceneError;
use ballstorm::target::GpuError;
use std::cell::Cell;
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongCall(String);

/// An error that ends the program with status 2.
pub fn wrong_call(message: impl Display) -> anyhow::Error {
    WrongCall(message.to_string()).into()
}

fn is_wrong_call(error: &anyhow::Error) -> bool {
    let gpu = match error.downcast_ref() {
        Some(WindowError::Gpu(gpu)) => Some(gpu),
        _ => error.downcast_ref(),
    };
    error.is::<WrongCall>()
        || error.is::<UnknownOutput>()
        || error.downcast_ref().is_some_and(SceneError::is_wrong_call)
        || matches!(error.downcast_ref(), Some(ReadError { wrong_call: true, .. }))
        || matches!(
            error.downcast_ref(),
            Some(FilmError::Unsuitable(_) | FilmError::OlderFrames { .. })
        )
        || matches!(
            gpu,
            Some(GpuError::NoSuchAdapter { .. } | GpuError::Render(RenderError::TooLarge { .. }))
        )
}

pub fn report(error: &anyhow::Error) -> ExitCode {
    // A signal fails the write that it stops, and may have reached ffmpeg first.
    if signals::has_come() {
        end_now(signals::INTERRUPTED);
    }
    note(brief(&with_flags(format_args!("ballstorm: {error}"))));
    ExitCode::from(if is_wrong_call(error) { 2 } else { 1 })
}

/// Removes the drafts and ends the program with status 1, from any thread. It needs no memory.
pub fn end_now(message: &str) -> ! {
    thread_local!(static IS_ENDING: Cell<bool> = const { Cell::new(false) });
    // If memory runs out on the way, this thread comes here again.
    if !IS_ENDING.replace(true) {
        formats::abandon_drafts();
    }
    // Held to the end, so that other threads add no message of their own.
    let mut stderr = std::io::stderr().lock();
    let past_bar = if stderr.is_terminal() { "\n" } else { "" };
    _ = writeln!(stderr, "{past_bar}ballstorm: {message}");
    // `process::exit` would tear down a graphics driver that other threads are still in.
    signal_hook::low_level::exit(1)
}

/// Prints a result. Unlike `println!`, it does not panic when the reader has gone.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    let mut stdout = std::io::stdout().lock();
    let written = writeln!(stdout, "{text}").and_then(|()| stdout.flush());
    let cause = written.as_ref().err().map(ToString::to_string).unwrap_or_default();
    written.with_context(|| {
        format!(
            "cannot write to stdout ({cause}): send it to a file or to a program that reads it all"
        )
    })
}

/// Tells what was left out of a file, or is in doubt.
pub fn report_notes(notes: &[Note]) {
    notes.iter().for_each(|remark| note(brief(&with_flags(format_args!("ballstorm: {remark}")))));
}

/// Prints a message. If stderr is closed too, there is nobody left to tell.
pub fn note(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}
