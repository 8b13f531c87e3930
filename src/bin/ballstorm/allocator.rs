//! The last resort when memory runs out: a message and status 1, where Rust would abort and leave
//! drafts behind. What can be counted is refused long before, by [`machine`](crate::machine).
//!
//! Stable Rust has no safe hook for a failed allocation.
#![allow(unsafe_code)]

use crate::failure::end_now;
use std::alloc::{GlobalAlloc, Layout, System};

struct Refusing;

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        end_now("out of memory: use fewer balls or a smaller picture, or allow this program more");
    }
    memory
}

// SAFETY: each call goes to the system's allocator as it came, and nothing here unwinds.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

/// Keeps glibc from mapping what nothing uses, which `ulimit -v` would count: 64 MB for each thread
/// that allocates, and the holes that freed columns leave. Call it before any thread starts.
pub fn map_sparingly() {
    // SAFETY: these only set numbers that later allocations read.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        const MAPPED_ALONE_BYTES: libc::c_int = 1 << 20;
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, MAPPED_ALONE_BYTES);
    }
}
