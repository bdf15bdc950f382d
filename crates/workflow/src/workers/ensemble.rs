//! Keeping an ensemble solved and ready to play while it is being changed.

use std::time::Duration;

use eigentone_instrument::ensemble::{
    OverLimit, PlayRequest, PlaySettings, PreparedEnsemble, RoutedScore, SolvedNotes, bodies,
    reference_notes,
};
use eigentone_music::BodyNote;

use super::{Reply, Worker};
use crate::Host;

/// While bodies are still being solved, the solved ones are prepared for playing this often, and after each of the
/// first few batches.
const PREPARE_INTERVAL: Duration = Duration::from_millis(400);
const OPENING_BATCHES: std::ops::RangeInclusive<usize> = 1..=3;

/// How far the solving of the latest request has come.
pub struct SolveUpdate {
    /// The notes that are solved.
    pub solved: SolvedNotes,
    /// How many bodies are still to be solved.
    pub waiting: usize,
    /// The ensemble ready to play, or the limit that it is over. `None` leaves the last one playing.
    pub prepared: Option<Result<PreparedEnsemble, OverLimit>>,
}

struct Task {
    request: PlayRequest,
    settings: PlaySettings,
    host: Host,
}

/// Solves only the bodies that have changed, on a thread of its own. A later request cancels an earlier
/// one.
pub struct EnsembleWorker(Worker<Task, SolveUpdate>);

impl EnsembleWorker {
    /// Starts the thread. `notify` is called, from there, whenever an update is ready.
    pub fn new(host: &Host, notify: impl Fn() + Send + Sync + 'static) -> Self {
        let mut solved = SolvedNotes::default();
        Self(Worker::new(host, notify, move |task, reply| prepare(&task, &mut solved, reply)))
    }

    /// Starts on an ensemble, which must be valid or empty. `left_out` names a set and a member that is played elsewhere.
    pub fn submit(&mut self, request: PlayRequest, left_out: Option<[usize; 2]>, host: &Host) {
        let settings = PlaySettings { left_out, ..PlaySettings::default() };
        self.0.replace(Task { request, settings, host: host.clone() });
    }

    /// The updates on the latest request, since the last call.
    pub fn updates(&mut self) -> impl Iterator<Item = SolveUpdate> {
        self.0.answers()
    }
}

/// Solves a request's bodies, and sends updates. The bodies that set the level come first, and then the
/// score's, in the order in which it plays them.
fn prepare(
    Task { request, settings, host }: &Task,
    solved: &mut SolvedNotes,
    reply: &Reply<SolveUpdate>,
) {
    let job = host.job(reply.cancel());
    let PlayRequest { ensemble, score, .. } = request;
    *solved = solved.kept_for(ensemble);
    let routed = RoutedScore::new(score, ensemble, settings, None);
    let reference_notes = (0..ensemble.sets.len()).flat_map(|set| reference_notes(ensemble, set));
    let wanted = reference_notes
        .chain(routed.sources().map(|(_, source)| source))
        .chain(BodyNote::all_of(ensemble));
    let waiting = bodies(ensemble, wanted.filter(|&source| solved.last(source).is_none()));
    let mut waiting = &waiting[..];
    let mut prepared_at = host.threads.now();
    for batch in (0..).take_while(|_| job.check_cancelled().is_ok()) {
        let is_due = waiting.is_empty()
            || OPENING_BATCHES.contains(&batch)
            || host.threads.now() - prepared_at > PREPARE_INTERVAL;
        let prepared = is_due.then(|| PreparedEnsemble::new(request, solved, settings.clone()));
        prepared_at = if is_due { host.threads.now() } else { prepared_at };
        reply.send(SolveUpdate { solved: solved.clone(), waiting: waiting.len(), prepared });
        let Some(next) = waiting.chunks(2 * rayon::current_num_threads()).next() else { return };
        solved.add(ensemble, next, job);
        waiting = &waiting[next.len()..];
    }
}
