//! What this machine has and holds.

use ballstorm::UVec2;
use ballstorm::formats::FilmKind;
use ballstorm::sandbox::{BallLimit, Memory, SaveFolder, running_bytes_a_ball};
use ballstorm::sim::World;
use indicatif::DecimalBytes;
use std::sync::LazyLock;
use sysinfo::{
    CGroupLimits, CpuRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System,
};

const MEGABYTE: u64 = 1_000_000;
/// The target, the layer that circles blend in, and the copies on the way to a file.
const PICTURE_BYTES_A_PIXEL: u64 = 32;
/// A film's frame, and what its encoder makes of it.
const WAITING_BYTES_A_PIXEL: u64 = 8;
/// A driver's own share of memory was measured with a picture of the default size.
const PICTURE_BYTES_IN_DRIVERS_SHARE: u64 = 920 * 620 * PICTURE_BYTES_A_PIXEL;

/// Memory that this process may still take, in bytes.
#[derive(Clone, Copy)]
struct Free {
    /// What it may fill: the machine's, or its cgroup's.
    filled: u64,
    /// What it may map, filled or not: `ulimit -v` and `ulimit -d`.
    mapped: u64,
}

/// Read before the first ball is made and the first device is opened.
static FREE_AT_START: LazyLock<Free> = LazyLock::new(|| Free {
    filled: free_to_fill().unwrap_or(u64::MAX),
    mapped: free_to_map().unwrap_or(u64::MAX),
});

impl Free {
    /// What a graphics driver takes before it has drawn anything. These are lavapipe's figures,
    /// the largest seen: it maps LLVM, and a stack for each of its threads.
    fn of_driver() -> Self {
        const MOST_THREADS: usize = 32;
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        Self { filled: 130 * MEGABYTE, mapped: (340 + 20 * threads as u64) * MEGABYTE }
    }

    fn less(self, other: Self) -> Self {
        Self {
            filled: self.filled.saturating_sub(other.filled),
            mapped: self.mapped.saturating_sub(other.mapped),
        }
    }

    /// What this process has filled since is still its own, so only other programs lower the answer.
    fn later(self, free_to_fill: u64, resident: u64) -> Self {
        Self { filled: self.filled.min(free_to_fill.saturating_add(resident)), ..self }
    }

    /// A tenth is left for all that is not counted.
    fn usable(self) -> usize {
        (self.filled.min(self.mapped) / 10 * 9).try_into().unwrap_or(usize::MAX)
    }
}

/// `None` unless memory counts as soon as it is mapped, as under `ulimit -v`.
pub fn free_to_map() -> Option<u64> {
    let free = |(limit, used_kibibytes)| {
        let limit = number_in("/proc/self/limits", limit)?;
        Some(limit.saturating_sub(1024 * number_in("/proc/self/status", used_kibibytes)?))
    };
    [("Max address space", "VmSize:"), ("Max data size", "VmData:")]
        .into_iter()
        .filter_map(free)
        .min()
}

fn free_to_fill() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    // On macOS "available" includes the pages that other programs are using.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    let of_machine = system.available_memory().min(unused);
    let cgroups = [system.cgroup_limits(), this_process(Process::cgroup_limits).flatten()];
    Some(free_within(of_machine, cgroups.iter().flatten()))
}

/// The least that the machine or any of `cgroups` has left.
fn free_within<'a>(of_machine: u64, cgroups: impl IntoIterator<Item = &'a CGroupLimits>) -> u64 {
    // A cgroup's own "free" leaves out the cache of files, which is given back when asked for.
    let of_cgroups = cgroups.into_iter().map(|group| group.total_memory.saturating_sub(group.rss));
    of_cgroups.fold(of_machine, u64::min)
}

/// The number after `label` in one of Linux's tables. There is none for "unlimited".
fn number_in(table: &str, label: &str) -> Option<u64> {
    let text = std::fs::read_to_string(table).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}

fn this_process<T>(read: impl FnOnce(&Process) -> T) -> Option<T> {
    let (pid, mut system) = (sysinfo::get_current_pid().ok()?, System::new().ok()?);
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        false,
        ProcessRefreshKind::nothing().with_memory(),
    );
    system.process(pid).map(read)
}

/// Drivers crash when they run out of memory as they start, so ask this before opening one.
pub fn check_room_for_driver() -> anyhow::Result<()> {
    let lacking = Free::of_driver().less(*FREE_AT_START);
    let lacking = lacking.filled.max(lacking.mapped);
    anyhow::ensure!(
        lacking == 0,
        "there is not enough memory for a graphics driver: allow this program at least {} more",
        DecimalBytes(lacking)
    );
    Ok(())
}

/// Refuses a picture or a film that does not fit in the memory that `world` leaves.
pub fn check_room_for_picture(
    size_px: UVec2,
    film: Option<FilmKind>,
    world: Option<&World>,
) -> anyhow::Result<()> {
    let waiting_frames = film.map_or(0, FilmKind::frames_in_flight) as u64;
    let bytes_a_pixel = PICTURE_BYTES_A_PIXEL + waiting_frames * WAITING_BYTES_A_PIXEL;
    let balls = world.map_or(0, |world| world.len() * running_bytes_a_ball(world.collides()));
    let free = memory().bytes().saturating_sub(balls) as u64;
    let most_pixels = (PICTURE_BYTES_IN_DRIVERS_SHARE + free) / bytes_a_pixel;
    anyhow::ensure!(
        size_px.as_u64vec2().element_product() <= most_pixels,
        "there is not enough memory for a picture of {}x{}: {:.1} million pixels fit; lower --size or \
         --scale",
        size_px.x,
        size_px.y,
        most_pixels as f64 / 1e6
    );
    Ok(())
}

/// The memory for balls that are drawn.
pub fn memory() -> Memory {
    Memory::new(|| {
        let now = FREE_AT_START.later(free_to_fill().unwrap_or(u64::MAX), resident_bytes());
        now.less(Free::of_driver()).usable()
    })
}

/// The most balls that can be drawn.
pub fn ball_limit(collide: bool) -> usize {
    memory().ball_limit().get(collide)
}

/// The most balls in a world that is only ticked.
pub fn undrawn_limit() -> BallLimit {
    BallLimit::within(FREE_AT_START.usable(), World::bytes_per_ball)
}

/// `None` if the user has no home folder.
pub fn save_folder() -> Option<SaveFolder> {
    let folders = directories::ProjectDirs::from("", "", "ballstorm")?;
    Some(SaveFolder::new(folders.data_dir().into()))
}

pub fn cpu_name() -> String {
    let Ok(mut system) = System::new() else { return "unknown".into() };
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).into()
}

/// The memory that this process now has in use.
pub fn resident_bytes() -> u64 {
    this_process(Process::memory).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cache of files has taken all that `used` leaves.
    fn cgroup(limit: u64, used: u64) -> CGroupLimits {
        CGroupLimits { total_memory: limit, rss: used, free_memory: 0, free_swap: 9000 }
    }

    #[test]
    fn the_tightest_cgroup_counts_less_what_it_has_in_use() {
        for (of_machine, cgroups, free) in [
            (8000, vec![], 8000),
            (8000, vec![cgroup(2000, 500)], 1500),
            (8000, vec![cgroup(4000, 3900), cgroup(2000, 500)], 100),
            (700, vec![cgroup(2000, 500)], 700),
            (8000, vec![cgroup(2000, 2100)], 0),
        ] {
            assert_eq!(free_within(of_machine, &cgroups), free, "{cgroups:?}");
        }
    }

    #[test]
    fn only_other_programs_in_a_cgroup_lower_what_is_usable() {
        let at_start = Free { filled: free_within(8000, &[cgroup(2000, 500)]), mapped: u64::MAX };
        let usable = |own: u64, others: u64| {
            at_start.later(free_within(8000, &[cgroup(2000, own + others)]), own).usable()
        };
        assert_eq!([usable(0, 500), usable(900, 500), usable(900, 0)], [1350; 3]);
        assert_eq!(usable(900, 1000), 900);
    }
}
