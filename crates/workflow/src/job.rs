//! How a front end follows and stops an action.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use eigentone_modal::Means;
use eigentone_model::Invalid;
use rayon::prelude::*;

use crate::Error;
use crate::backend::Compute;
use crate::output::Overwrite;

/// How far one stage of an action has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// What is being done, such as "Tuning bars".
    pub stage: &'static str,
    /// Parts finished.
    pub done: u64,
    /// Parts in all; 1 when the stage cannot be divided.
    pub total: u64,
}

/// An action's link to its caller.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// Raise it, from any thread, to stop the action.
    pub cancel: &'a AtomicBool,
    /// Called from any thread as the work goes on.
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// The device to compute on.
    pub compute: &'a Compute,
    /// What its outputs may replace.
    pub overwrite: Overwrite,
}

impl<'a> Job<'a> {
    /// One whose progress nobody follows.
    pub fn unwatched(cancel: &'a AtomicBool, compute: &'a Compute) -> Self {
        Self { cancel, progress: &|_| {}, compute, overwrite: Overwrite::default() }
    }

    /// The same on the processor, and with no way to stop it.
    pub fn plain() -> Job<'static> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        static PROCESSOR: LazyLock<Compute> = LazyLock::new(Compute::default);
        Job::unwatched(&NEVER, &PROCESSOR)
    }

    /// One for a step of a stage that reports for it.
    pub(crate) fn quiet(self) -> Self {
        Self { progress: &|_| {}, ..self }
    }

    pub(crate) fn means(&self) -> Means<'a> {
        Means { dense: Some(self.compute), ..self.cancel.into() }
    }

    /// Does a solve that is the whole of a stage, and reports how far each order has come.
    pub(crate) fn solving<T>(&self, solve: impl FnOnce(Means<'_>) -> T) -> T {
        const STAGES: [&str; 7] = [
            "Solving order 2",
            "Solving order 3",
            "Solving order 4",
            "Solving order 5",
            "Solving order 6",
            "Solving order 7",
            "Solving order 8",
        ];
        let tell = |order: usize, share: f64| {
            self.report(STAGES[order.clamp(2, 8) - 2], (100.0 * share) as u64, 100);
        };
        solve(Means { progress: Some(&tell), ..self.means() })
    }

    /// Does some work on each item, side by side, as one stage.
    pub(crate) fn each<'i, Item: Sync, T: Send>(
        &self,
        stage: &'static str,
        items: &'i [Item],
        work: impl Fn(&'i Item) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let (done, total) = (AtomicU64::new(0), items.len() as u64);
        self.report(stage, 0, total);
        let step = |item| {
            self.go_on()?;
            let outcome = work(item)?;
            self.report(stage, done.fetch_add(1, Ordering::Relaxed) + 1, total);
            Ok(outcome)
        };
        items.par_iter().map(step).collect()
    }

    pub(crate) fn report(&self, stage: &'static str, done: u64, total: u64) {
        (self.progress)(Progress { stage, done, total });
    }

    pub(crate) fn go_on(&self) -> Result<(), Error> {
        if self.cancel.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// Turns a panic into an error. A bug in some work must cost that work, and not the user's own.
pub fn guarded<T, Fault: From<Invalid>>(
    work: impl FnOnce() -> Result<T, Fault>,
) -> Result<T, Fault> {
    let bug = |_| Err(Invalid::new("body", "the work on this shape failed, which is a bug").into());
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(bug)
}
