//! One share of the work done, from classes that are worked on side by side.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use eigentone_solver::Job;
use rayon::prelude::*;

use crate::Error;

/// The stretches of one step of refinement.
pub(crate) const ASSEMBLING: Range<f64> = 0.0..0.15;
pub(crate) const SOLVING: Range<f64> = 0.15..0.8;
pub(crate) const LOOKING_BACK: Range<f64> = 0.8..0.9;
pub(crate) const PROVING: Range<f64> = 0.9..1.0;

/// Works on some items in parallel, and reports their mean progress as a `stretch` of the whole.
pub(crate) fn each<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    (job, stretch): (Job<'_>, Range<f64>),
    work: impl Fn(T, Job<'_>) -> Result<U, Error> + Sync,
) -> Result<Vec<U>, Error> {
    let (items, total) = (Vec::from_iter(items), AtomicUsize::new(0));
    let whole = 100.0 * items.len() as f64;
    job.within(stretch, |job| {
        let one = |item: T| {
            let own = AtomicUsize::new(0);
            let tell = |_, share: f64| {
                let per_cent = (100.0 * share) as usize;
                let more = per_cent.saturating_sub(own.fetch_max(per_cent, Relaxed));
                if more > 0 {
                    job.report_fraction((total.fetch_add(more, Relaxed) + more) as f64 / whole);
                }
            };
            work(item, Job { progress: job.progress.and(Some(&tell)), ..job })
                .inspect(|_| tell(0, 1.0))
        };
        items.into_par_iter().with_max_len(1).map(one).collect()
    })
}
