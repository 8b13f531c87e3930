//! winit's event loop. A process can make only one, so windows take it in turn.

use super::WindowError;
use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use winit::error::EventLoopError;
use winit::event_loop::{EventLoop, EventLoopProxy};

thread_local! {
    /// Never dropped: as a process ends, the libraries under it may be gone already.
    static IDLE: RefCell<Option<ManuallyDrop<EventLoop<()>>>> = const { RefCell::new(None) };
}

pub(super) fn take() -> Result<EventLoop<()>, WindowError> {
    if let Some(idle) = IDLE.take() {
        return Ok(ManuallyDrop::into_inner(idle));
    }
    check_keyboard_libraries()?;
    let mut builder = EventLoop::builder();
    // This covers Wayland too.
    #[cfg(target_os = "linux")]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    builder.build().map_err(|error| match error {
        EventLoopError::Os(cause) => WindowError::NoDisplay(without_location(&cause)),
        EventLoopError::RecreationAttempt => WindowError::System(
            "a process has one window at a time, always on the same thread, and none after its \
             display has failed"
                .into(),
        ),
        other => WindowError::System(other.to_string()),
    })
}

#[cfg(not(target_family = "wasm"))]
pub(super) fn give_back(event_loop: EventLoop<()>) {
    IDLE.set(Some(ManuallyDrop::new(event_loop)));
}

/// Wakes the loop from any thread. Many wakes in a row count as one.
pub(super) struct Alarm {
    proxy: Mutex<EventLoopProxy<()>>,
    is_ringing: AtomicBool,
}

impl Alarm {
    pub fn new(event_loop: &EventLoop<()>) -> Arc<Self> {
        let proxy = Mutex::new(event_loop.create_proxy());
        Arc::new(Self { proxy, is_ringing: AtomicBool::new(false) })
    }

    /// Turns it off, and returns whether it was ringing.
    pub fn silence(&self) -> bool {
        self.is_ringing.swap(false, Ordering::AcqRel)
    }
}

impl std::task::Wake for Alarm {
    fn wake(self: Arc<Self>) {
        if !self.is_ringing.swap(true, Ordering::AcqRel) {
            // This fails only if the loop is gone, and then there is nobody to wake.
            _ = self.proxy.lock().unwrap_or_else(PoisonError::into_inner).send_event(());
        }
    }
}

/// winit starts its messages with a place in its own source, which tells a user nothing.
pub(super) fn without_location(error: &winit::error::OsError) -> String {
    let message = error.to_string();
    message
        .split_once(": ")
        .map_or(message.as_str(), |(_, cause)| cause)
        .trim_end_matches('.')
        .into()
}

/// winit panics when these are missing.
fn check_keyboard_libraries() -> Result<(), WindowError> {
    #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
    {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
        let x11 = !wayland && is_set("DISPLAY");
        if (wayland || x11) && xkbcommon_dl::xkbcommon_option().is_none() {
            return Err(WindowError::MissingLibrary {
                library: "libxkbcommon",
                package: "libxkbcommon0",
            });
        }
        if x11 && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
            return Err(WindowError::MissingLibrary {
                library: "libxkbcommon-x11",
                package: "libxkbcommon-x11-0",
            });
        }
    }
    Ok(())
}
