//! One job at a time, beside the frames.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::Duration;

type Job = Box<dyn FnOnce() + Send>;

/// A thread that runs jobs in the order given, and hands their results back in that order.
///
/// Where there are no threads, as in a browser, a job runs within [`start`](Self::start). Dropping
/// a worker waits for nothing.
pub struct Worker<T> {
    /// Absent if there is no thread.
    jobs: Option<Sender<Job>>,
    reply_to: Sender<thread::Result<T>>,
    results: Receiver<thread::Result<T>>,
    unfinished: usize,
}

impl<T: Send + 'static> Default for Worker<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Send + 'static> Worker<T> {
    /// Starts the thread.
    pub fn new() -> Self {
        let (jobs, queue) = channel::<Job>();
        let thread = thread::Builder::new().spawn(move || queue.into_iter().for_each(|job| job()));
        Self { jobs: thread.is_ok().then_some(jobs), ..Self::without_thread() }
    }

    pub(crate) fn without_thread() -> Self {
        let (reply_to, results) = channel();
        Self { jobs: None, reply_to, results, unfinished: 0 }
    }

    /// Starts `job`, once the earlier ones have ended.
    pub fn start(&mut self, job: impl FnOnce() -> T + Send + 'static) {
        let reply_to = self.reply_to.clone();
        // A failure to send means that the worker was dropped, and nobody wants the result.
        let job = move || _ = reply_to.send(catch_unwind(AssertUnwindSafe(job)));
        self.unfinished += 1;
        match &self.jobs {
            Some(jobs) => jobs.send(Box::new(job)).expect("the thread outlives its worker"),
            None => job(),
        }
    }

    /// Whether there is a job whose result has not been collected.
    pub fn is_busy(&self) -> bool {
        self.unfinished > 0
    }

    /// The oldest job's result, if it comes within `patience`.
    ///
    /// # Panics
    /// If the job did.
    pub fn collect(&mut self, patience: Duration) -> Option<T> {
        let result = match self.results.try_recv() {
            Ok(result) => result,
            Err(_) if self.is_busy() => self.results.recv_timeout(patience).ok()?,
            Err(_) => return None,
        };
        self.unfinished -= 1;
        Some(result.unwrap_or_else(|panic| resume_unwind(panic)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_with_a_thread_or_without() {
        for mut worker in [Worker::new(), Worker::without_thread()] {
            (0..3).for_each(|number| worker.start(move || number));
            let results: Vec<_> = std::iter::from_fn(|| worker.collect(Duration::MAX)).collect();
            assert_eq!((results, worker.is_busy()), (vec![0, 1, 2], false));
        }
    }

    #[test]
    fn a_running_job_is_not_waited_for() {
        let (mut worker, (release, gate)) = (Worker::new(), channel());
        worker.start(move || gate.recv());
        assert!(worker.collect(Duration::ZERO).is_none() && worker.is_busy());
        release.send(7).unwrap();
        assert_eq!(worker.collect(Duration::MAX), Some(Ok(7)));
    }
}
