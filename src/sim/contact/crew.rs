//! The threads that a crowd is shared among.
//!
//! A tick is many short phases. Threads that a phase has no work for are still woken, and pull the
//! balls out of the others' caches: `hourglass` took half as long again on 16 threads as on 4. So a
//! small crowd runs on a pool of its own, of the size that it can use.

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZero;
use std::sync::LazyLock;

const BALLS_PER_THREAD: usize = 1500;

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(usize::MAX, NonZero::get));

/// Whether so many balls are worth a second thread.
pub(super) fn is_shared(balls: usize) -> bool {
    balls >= 2 * BALLS_PER_THREAD
}

fn threads_for(balls: usize, available: usize) -> usize {
    // Powers of two, so that a growing crowd seldom needs a new pool.
    let useful = 1 << (balls / BALLS_PER_THREAD).max(1).ilog2();
    available.min(useful)
}

#[derive(Default)]
pub(super) struct Crew {
    own_pool: Option<ThreadPool>,
}

impl Crew {
    /// Runs `work` on a worker if `balls` are worth sharing. From outside the pool, each of its
    /// phases would put the caller to sleep and wake it again.
    pub fn run(&mut self, balls: usize, work: impl FnOnce() + Send) {
        if !is_shared(balls) {
            return work();
        }
        let offered = rayon::current_num_threads();
        let threads = threads_for(balls, offered.min(*CORES));
        self.own_pool.take_if(|pool| threads == offered || pool.current_num_threads() != threads);
        if threads < offered && self.own_pool.is_none() {
            self.own_pool = ThreadPoolBuilder::new().num_threads(threads).build().ok();
        }
        match &self.own_pool {
            Some(pool) => pool.install(work),
            None => rayon::scope(|_| work()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::threads_for;

    #[test]
    fn a_crowd_gets_only_the_threads_that_it_can_use() {
        let on_sixteen = [3000, 6000, 16_000, 100_000].map(|balls| threads_for(balls, 16));
        assert_eq!(on_sixteen, [2, 4, 8, 16]);
        assert_eq!(threads_for(1_000_000, 3), 3);
    }
}
