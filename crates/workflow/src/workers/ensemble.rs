//! Keeping an ensemble solved and ready to play while it is being changed.

use std::time::Duration;

use eigentone_instrument::ensemble::{Direction, Lineup, Parts, Programme, Roster, bodies, samples};
use eigentone_music::{Route, Source};

use super::{Reply, Worker};
use crate::Host;

/// While bodies are still being solved, those that are ready begin to play this often.
const PATIENCE: Duration = Duration::from_millis(1500);

/// How far the latest programme has come.
pub struct Bulletin {
    /// The notes that are solved.
    pub roster: Roster,
    /// The bodies that are still to be.
    pub waiting: usize,
    /// A new one, or why there can be none.
    pub lineup: Option<Result<Lineup, String>>,
}

/// Solves only what has changed, on a thread of its own, and gives up a programme for a later one.
pub struct Bandstand(Worker<(Programme, Host), Bulletin>);

impl Bandstand {
    /// `wake` is called, from another thread, whenever an update is ready.
    pub fn new(host: &Host, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let mut roster = Roster::default();
        Self(Worker::new(host, wake, move |(programme, host), reply| prepare(&programme, &mut roster, &host, reply)))
    }

    /// Takes up a valid ensemble, or an empty one.
    pub fn give(&mut self, programme: Programme, host: &Host) {
        self.0.replace((programme, host.clone()));
    }

    /// The updates on the latest request, since the last call.
    pub fn bulletins(&mut self) -> impl Iterator<Item = Bulletin> {
        self.0.answers()
    }
}

/// The bodies that set the level are solved first, and then the score's.
fn prepare(programme: &Programme, roster: &mut Roster, host: &Host, reply: &Reply<Bulletin>) {
    let job = host.job(reply.cancel());
    let (Programme { ensemble, score, .. }, direction) = (programme, Direction::default());
    *roster = roster.kept_for(ensemble);
    let parts = Parts::new(score, ensemble, &direction, None);
    let samples = (0..ensemble.sets.len()).flat_map(|set| samples(ensemble, set));
    let wanted = samples
        .chain(parts.routes().map(|Route { source, .. }| source))
        .chain(Source::all_of(ensemble));
    let waiting = bodies(ensemble, wanted.filter(|&source| roster.last(source).is_none()));
    let (mut waiting, mut played) = (&waiting[..], host.threads.now());
    while job.check_cancelled().is_ok() {
        let is_due = waiting.is_empty() || host.threads.now() - played > PATIENCE;
        let lineup = is_due.then(|| Lineup::new(programme, roster, direction.clone()));
        played = if is_due { host.threads.now() } else { played };
        reply.send(Bulletin { roster: roster.clone(), waiting: waiting.len(), lineup });
        let Some(next) = waiting.chunks(2 * rayon::current_num_threads()).next() else { return };
        roster.add(ensemble, next, job);
        waiting = &waiting[next.len()..];
    }
}
