//! Keeping the open design's solve in the cache, so that the next run starts with it.
//!
//! Only the latest is kept, or an hour of edits would push every ensemble out of the cache.

use std::sync::Arc;
use std::time::Duration;

use eigentone_instrument::live::{KeptSolve, SolvedDesign};

use super::{Reply, Worker};
use crate::Host;

/// An answer is stored once it has been the latest for this long, since storing copies all its vectors.
const REST: Duration = Duration::from_secs(1);

/// Stores final answers in the background.
pub(super) struct SolveKeeper(Worker<FinalAnswer, ()>);

struct FinalAnswer {
    solved: Arc<SolvedDesign>,
    is_from_cache: bool,
}

impl SolveKeeper {
    pub(super) fn new(host: &Host) -> Self {
        let mut last: Option<KeptSolve> = None;
        let machine = host.clone();
        let keep = move |FinalAnswer { solved, is_from_cache }, reply: &Reply<()>| {
            let job = machine.job(reply.cancel());
            let entry = KeptSolve::of(&solved.design, job);
            if !is_from_cache {
                machine.threads.sleep(REST);
            }
            if job.check_cancelled().is_err() || entry == last {
                return;
            }
            std::mem::replace(&mut last, entry).inspect(|last| last.forget(job));
            entry.filter(|_| !is_from_cache).inspect(|entry| entry.store(&solved, job));
        };
        Self(Worker::new(host, || {}, keep))
    }

    /// Keeps a final answer in place of the last.
    pub(super) fn keep(&mut self, solved: Arc<SolvedDesign>, is_from_cache: bool) {
        self.0.replace(FinalAnswer { solved, is_from_cache });
    }
}
