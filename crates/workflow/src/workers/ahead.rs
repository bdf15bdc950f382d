//! Solving a score's bodies in the order in which it plays them, while it is being played.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use eigentone_instrument::ensemble::{RoutedScore, SolvedNotes, bodies, reference_notes};
use eigentone_instrument::{Error, Technique, guarded};
use eigentone_model::Ensemble;

use super::Worker;
use crate::{Host, Job};

/// The bodies in a batch. It does not depend on the threads, so that the sound does not.
const BATCH: usize = 4;
/// The sound starts only once this much of the score is solved, so that it does not stop at once.
const OPENING_S: f64 = 0.5;
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Solves batches of bodies on a thread of its own.
pub(crate) struct AheadSolver<'a> {
    worker: Worker<(), Result<SolvedNotes, Error>>,
    /// The time of the first note of each batch that has not been taken.
    due_s: VecDeque<f64>,
    host: &'a Host,
}

impl<'a> AheadSolver<'a> {
    /// Starts the thread. The first batch holds the middle note of the first set to play, which sets the level.
    pub(crate) fn new(
        routed: &RoutedScore<'_>,
        ensemble: &Ensemble,
        technique: Technique,
        host: &'a Host,
    ) -> Self {
        let mut first_s = BTreeMap::new();
        routed.sources().for_each(|(time_s, source)| _ = first_s.entry(source).or_insert(time_s));
        let sources = || routed.sources().map(|(_, source)| source);
        let for_level = sources().take(1).filter_map(|source| {
            let notes = reference_notes(ensemble, source.set);
            notes.get(notes.len() / 2).copied()
        });
        let batches: Vec<_> =
            bodies(ensemble, for_level.chain(sources())).chunks(BATCH).map(<[_]>::concat).collect();
        let due_s = |batch: &Vec<_>| {
            batch
                .iter()
                .filter_map(|source| first_s.get(source).copied())
                .fold(f64::INFINITY, f64::min)
        };
        let due_s = batches.iter().map(due_s).collect();
        let (ensemble, machine) = (ensemble.clone(), host.clone());
        let mut worker = Worker::new(
            host,
            || {},
            move |(), reply| {
                let job = machine.job(reply.cancel());
                for batch in &batches {
                    reply.send(guarded(|| {
                        SolvedNotes::of(&ensemble, batch.iter().copied(), technique, job)
                    }));
                }
            },
        );
        worker.queue(());
        Self { worker, due_s, host }
    }

    /// How many batches have not been taken.
    pub(crate) fn remaining(&self) -> usize {
        self.due_s.len()
    }

    /// The next batch, if it is solved. It waits while any batch has a note up to some time.
    pub(crate) fn next_batch(
        &mut self,
        time_s: f64,
        job: Job<'_>,
    ) -> Result<Option<SolvedNotes>, Error> {
        loop {
            if let Some(batch) = self.worker.next_answer() {
                self.due_s.pop_front();
                return batch.map(Some);
            } else if self.due_s.iter().all(|&due_s| due_s > time_s.max(OPENING_S)) {
                return Ok(None);
            }
            job.check_cancelled()?;
            self.host.threads.sleep(POLL_INTERVAL);
        }
    }
}
