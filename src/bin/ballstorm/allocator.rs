//! The last resort when memory runs out: a message and status 1, where Rust would abort and leave
//! drafts behind. What can be counted is refused long before, by [`machine`](crate::machine), and
//! what the library can do without stays an error of the library's.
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
    if memory.is_null() && !ballstorm::allocation_is_refusable() {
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

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use crate::machine::free_to_map;
    use ballstorm::scene::{self, Overrides, Scene};
    use ballstorm::sim::{Command, SimError};

    /// Runs the calling test again, alone in a process under `ulimit -v`.
    fn run_under_a_limit() {
        let output = std::process::Command::new("sh")
            .args(["-c", r#"ulimit -v 1000000; exec "$@""#, "sh"])
            .arg(std::env::current_exe().unwrap())
            .args(["--exact", std::thread::current().name().unwrap()])
            .envs([("RAYON_NUM_THREADS", "1"), ("MALLOC_ARENA_MAX", "1")])
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    }

    #[test]
    fn balls_and_saves_that_do_not_fit_are_refused_and_the_world_runs_on() {
        const BALLS: usize = 1_000_000;
        const BYTES_LEFT: u64 = 8 << 20;
        if free_to_map().is_none() {
            return run_under_a_limit();
        }
        super::map_sparingly();
        let overrides = Overrides { balls: Some(BALLS), ..Overrides::default() };
        let mut world = Scene::find("sandbox").unwrap().build(&overrides).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let save = folder.path().join("a.save");
        scene::save_world(&save, &world).unwrap();
        let ballast = Vec::<u8>::with_capacity((free_to_map().unwrap() - BYTES_LEFT) as usize);
        std::hint::black_box(&ballast);

        for command in [Command::More, Command::Restart] {
            assert!(matches!(world.apply(command), Err(SimError::OutOfMemory { .. })));
        }
        let refusal = scene::load_world(&save, usize::MAX).err().unwrap();
        assert!(refusal.to_string().contains("out of memory"), "{refusal}");
        world.tick();
        assert_eq!(world.len(), BALLS);
    }
}
