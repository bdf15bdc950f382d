//! One share of the work done, from classes that are worked on side by side.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use eigentone_geometry::SolveError;
use eigentone_solver::{Job, Progress};
use rayon::prelude::*;

/// The stretches of one step of refinement.
pub(crate) const ASSEMBLING: Range<f64> = 0.0..0.15;
pub(crate) const SOLVING: Range<f64> = 0.15..0.8;
pub(crate) const ESTIMATING_LOWER_ORDERS: Range<f64> = 0.8..0.9;
pub(crate) const PROVING: Range<f64> = 0.9..1.0;

/// The name under which a step of refinement reports its progress.
pub(crate) fn stage_of_order(order: usize) -> &'static str {
    match order {
        ..=2 => "Solving order 2",
        3 => "Solving order 3",
        4 => "Solving order 4",
        5 => "Solving order 5",
        6 => "Solving order 6",
        7 => "Solving order 7",
        8.. => "Solving order 8",
    }
}

/// Works on some items in parallel, and reports their mean progress as a `stretch` of the whole.
pub(crate) fn map_with_progress<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    job: Job<'_>,
    stretch: Range<f64>,
    work: impl Fn(T, Job<'_>) -> Result<U, SolveError> + Sync,
) -> Result<Vec<U>, SolveError> {
    let items = Vec::from_iter(items);
    let total = AtomicUsize::new(0);
    let whole = 100.0 * items.len() as f64;
    job.within(stretch, |job| {
        let one = |item: T| {
            let item_per_cent = AtomicUsize::new(0);
            let tell = |fraction: f64| {
                let per_cent = (100.0 * fraction) as usize;
                let more = per_cent.saturating_sub(item_per_cent.fetch_max(per_cent, Relaxed));
                if more > 0 {
                    job.report_fraction((total.fetch_add(more, Relaxed) + more) as f64 / whole);
                }
            };
            let report = |progress: Progress| tell(progress.fraction.unwrap_or(0.0));
            work(item, Job { progress: job.progress.and(Some(&report)), ..job })
                .inspect(|_| tell(1.0))
        };
        items.into_par_iter().with_max_len(1).map(one).collect()
    })
}
