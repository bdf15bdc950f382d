//! How a caller stops some work, follows its progress, and lends it a device and a cache.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use rayon::prelude::*;

use crate::DenseSolver;

/// The link between any long work and its caller. Every layer takes this one type.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// Raise this flag, from any thread, to stop the work.
    pub cancel: &'a AtomicBool,
    /// Called from any thread as the work goes on.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    /// The name under which [`Self::report_fraction`] reports.
    pub stage: &'static str,
    /// A solver that has the first offer of each eigenproblem.
    pub dense: Option<&'a dyn DenseSolver>,
    /// Where results may be kept for later work.
    pub cache: Option<&'a dyn Cache>,
}

/// How far one stage of some work has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Progress {
    /// What is being done, such as "Tuning".
    pub stage: &'static str,
    /// The share that is done, from 0 to 1, or `None` if the stage cannot be divided.
    pub fraction: Option<f64>,
}

/// A store of results that can be computed again, so it may forget any of them and never fails.
pub trait Cache: Sync {
    /// The bytes that were stored under a key, if they are still there and whole.
    fn load(&self, key: &[u8; 32]) -> Option<Vec<u8>>;

    /// Keeps some bytes under a key, which is a hash of all that they were computed from.
    fn store(&self, key: &[u8; 32], bytes: &[u8]);

    /// Says that an entry has been superseded, so that a cache with little room need not drop others first.
    fn forget(&self, _key: &[u8; 32]) {}
}

/// The caller raised a job's cancel flag.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl<'a> From<&'a AtomicBool> for Job<'a> {
    fn from(cancel: &'a AtomicBool) -> Self {
        Self { cancel, progress: None, stage: "Solving", dense: None, cache: None }
    }
}

impl Default for Job<'_> {
    /// A job on the CPU that nobody follows or stops.
    fn default() -> Self {
        static NEVER_RAISED: AtomicBool = AtomicBool::new(false);
        Self::from(&NEVER_RAISED)
    }
}

impl Job<'_> {
    /// An error, if the caller has raised the cancel flag.
    pub fn check_cancelled(&self) -> Result<(), Cancelled> {
        if self.cancel.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// Reports the start of a stage that cannot be divided.
    pub fn begin(&self, stage: &'static str) {
        self.progress.inspect(|progress| progress(Progress { stage, fraction: None }));
    }

    /// Reports that some of a stage's items are done.
    pub fn report(&self, stage: &'static str, done: u64, total: u64) {
        let fraction = (total > 1).then(|| done as f64 / total as f64);
        self.progress.inspect(|progress| progress(Progress { stage, fraction }));
    }

    /// Reports the fraction of the current [`stage`](Self::stage) that is done.
    pub fn report_fraction(&self, fraction: f64) {
        let fraction = Some(fraction.min(1.0));
        self.progress.inspect(|progress| progress(Progress { stage: self.stage, fraction }));
    }

    /// The same job with no progress reports, for a step whose caller reports for it.
    #[must_use]
    pub fn quiet(self) -> Self {
        Self { progress: None, ..self }
    }

    /// Does some work whose progress stands for a range of the current stage's.
    pub fn within<T>(self, range: Range<f64>, work: impl FnOnce(Job<'_>) -> T) -> T {
        let report = |progress: Progress| {
            let fraction = progress.fraction.unwrap_or(0.0);
            self.report_fraction(range.start + fraction * (range.end - range.start));
        };
        work(Job { progress: self.progress.and(Some(&report)), ..self })
    }

    /// Does some work on each item in parallel, as one stage.
    pub fn map_parallel<'i, Item: Sync, T: Send, E: From<Cancelled> + Send>(
        &self,
        stage: &'static str,
        items: &'i [Item],
        work: impl Fn(&'i Item) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let done = AtomicU64::new(0);
        let total = items.len() as u64;
        self.report(stage, 0, total);
        let step = |item| {
            self.check_cancelled()?;
            let outcome = work(item)?;
            self.report(stage, done.fetch_add(1, Ordering::Relaxed) + 1, total);
            Ok(outcome)
        };
        items.par_iter().map(step).collect()
    }
}
