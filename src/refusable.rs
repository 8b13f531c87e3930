//! Requests for memory whose failure is reported as an error.
//!
//! A global allocator is not told whether its caller can do without the memory. One that ends the
//! process when there is none must ask here first.

use std::cell::Cell;
use std::collections::TryReserveError;

thread_local!(static IS_REFUSABLE: Cell<bool> = const { Cell::new(false) });

/// For a global allocator: whether this thread is asking for memory that Ballstorm can do without.
/// If so, return null on failure, and the caller gets an error. This call allocates nothing.
pub fn allocation_is_refusable() -> bool {
    IS_REFUSABLE.get()
}

/// Runs a `try_reserve` or `try_reserve_exact`.
pub(crate) fn refusable(
    reserve: impl FnOnce() -> Result<(), TryReserveError>,
) -> Result<(), TryReserveError> {
    IS_REFUSABLE.set(true);
    let outcome = reserve();
    IS_REFUSABLE.set(false);
    outcome
}
