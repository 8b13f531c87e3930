//! Ending on a signal, with every earlier file whole and no draft left.
//!
//! A thread waits for the signal, so the end comes at once whatever the rest is doing.

use crate::failure::end_now;
use ballstorm::formats;
use signal_hook::flag;
use std::io;

pub const INTERRUPTED: &str = "interrupted: an output that was not finished is gone, and any earlier file of its name is whole";

/// With `has_output`, a signal is a failure even between writes. Otherwise it then ends the program
/// as it would any other.
#[cfg(unix)]
pub fn watch(has_output: bool) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let heeded: Vec<_> = heeded.collect();
    let mut signals = signal_hook::iterator::Signals::new(&heeded)?;
    for signal in heeded {
        // The thread may wake too late to keep a file from being replaced.
        flag::register(signal, formats::stop_flag())?;
    }
    // Caught, a write past `ulimit -f` fails like one to a full disk.
    flag::register(SIGXFSZ, std::sync::Arc::default())?;
    std::thread::Builder::new().spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        let was_writing = formats::abandon_drafts();
        if !was_writing && !has_output {
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        end_now(INTERRUPTED)
    })?;
    Ok(())
}

/// Windows has only Ctrl+C, and no way to wait for it here but to look.
#[cfg(not(unix))]
pub fn watch(_has_output: bool) -> io::Result<()> {
    const PAUSE: std::time::Duration = std::time::Duration::from_millis(100);
    flag::register(signal_hook::consts::SIGINT, formats::stop_flag())?;
    std::thread::Builder::new().spawn(|| {
        while !has_come() {
            std::thread::sleep(PAUSE);
        }
        end_now(INTERRUPTED)
    })?;
    Ok(())
}

pub fn has_come() -> bool {
    formats::stop_flag().load(std::sync::atomic::Ordering::SeqCst)
}

/// As `nohup` has it for a hang-up. No safe call reads this.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`. With no new action, the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
