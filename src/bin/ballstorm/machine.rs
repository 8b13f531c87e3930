//! What this machine has and holds.

use ballstorm::sim::World;
use std::sync::LazyLock;
use sysinfo::{CpuRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The renderer's buffers and staging memory, and the positions kept for blending.
const DRAWING_BYTES_A_BALL: usize = 76;

/// Read once, as the balls themselves soon use it up.
static FREE_BYTES: LazyLock<u64> = LazyLock::new(|| {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let allowed = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    system.available_memory().min(allowed)
});

/// The most balls that fit in memory, to three figures.
pub fn ball_limit(collide: bool) -> usize {
    let fitting =
        (*FREE_BYTES / 10 * 9) as usize / (World::bytes_per_ball(collide) + DRAWING_BYTES_A_BALL);
    let unit = 10usize.pow(fitting.max(100).ilog10() - 2);
    fitting / unit * unit
}

pub fn cpu_name() -> String {
    let Ok(mut system) = System::new() else { return "unknown".into() };
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).into()
}

/// The memory that this process now has in use.
pub fn resident_bytes() -> u64 {
    let (Ok(pid), Ok(mut system)) = (sysinfo::get_current_pid(), System::new()) else { return 0 };
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        false,
        ProcessRefreshKind::nothing().with_memory(),
    );
    system.process(pid).map_or(0, sysinfo::Process::memory)
}
