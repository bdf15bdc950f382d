//! Keeping an ensemble solved and ready to play while it is being changed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use eigentone_model::Ensemble;
use eigentone_music::{Band, Meters, Onset, Route, Score, Source, Transport};

use super::keys::Manuals;
use super::roster::bodies;
use super::{Direction, Keys, Parts, Roster, levels};
use crate::Job;
use crate::backend::Compute;
use crate::latest::Latest;

/// Those of each voice that are played live.
const MOST_PARTIALS: usize = 2000;
/// A firm note of the loudest set peaks near this share of full scale.
const PEAK: f64 = 0.22;
/// While bodies are still being solved, those that are ready begin to play this often.
const PATIENCE: Duration = Duration::from_millis(1500);

/// What is to be played.
#[derive(Clone)]
pub struct Programme {
    /// It may have no sets.
    pub ensemble: Arc<Ensemble>,
    /// It may have no notes.
    pub score: Arc<Score>,
    /// Where that is being played.
    pub transport: Arc<Transport>,
    /// The player's.
    pub rate_hz: f64,
}

/// All that is needed to play it.
pub struct Lineup {
    /// For the audio thread.
    pub band: Band,
    /// Plays it note by note.
    pub keys: Keys,
    /// How its voices move.
    pub meters: Meters,
    /// For each of those, a note that it plays.
    pub sources: Vec<Source>,
}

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
pub struct Bandstand {
    worker: Latest<(u64, Programme, Arc<Compute>, Arc<AtomicBool>)>,
    bulletins: mpsc::Receiver<(u64, Bulletin)>,
    cancel: Arc<AtomicBool>,
    given: u64,
}

impl Bandstand {
    /// `wake` is called when there is a bulletin.
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let ((sender, bulletins), mut roster) = (mpsc::channel(), Roster::default());
        let worker =
            Latest::new(move |(number, programme, compute, cancel): (_, _, Arc<_>, Arc<_>)| {
                let job = Job::unwatched(&cancel, &compute);
                prepare(&programme, &mut roster, job, |bulletin| {
                    sender.send((number, bulletin)).map_or((), |()| wake())
                });
            });
        Self { worker, bulletins, cancel: Arc::default(), given: 0 }
    }

    /// Takes up a valid ensemble, or an empty one.
    pub fn give(&mut self, programme: Programme, compute: Arc<Compute>) {
        std::mem::take(&mut self.cancel).store(true, Ordering::Relaxed);
        self.given += 1;
        self.worker.give((self.given, programme, compute, self.cancel.clone()));
    }

    /// Those of the latest programme, since the last call.
    pub fn bulletins(&self) -> impl Iterator<Item = Bulletin> {
        self.bulletins.try_iter().filter(|own| own.0 == self.given).map(|own| own.1)
    }
}

impl Drop for Bandstand {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

/// The bodies that set the level come first, and then the score's.
fn prepare(programme: &Programme, roster: &mut Roster, job: Job<'_>, tell: impl Fn(Bulletin)) {
    let (Programme { ensemble, score, .. }, direction) = (programme, Direction::default());
    *roster = roster.kept_for(ensemble);
    let parts = Parts::new(score, (ensemble, &direction), None);
    let samples = (0..ensemble.sets.len()).flat_map(|set| levels::samples(ensemble, set));
    let wanted = samples
        .chain(parts.routes().map(|Route { source, .. }| source))
        .chain(Source::all_of(ensemble));
    let waiting = bodies(ensemble, wanted.filter(|&source| roster.last(source).is_none()));
    let (mut waiting, mut played) = (&waiting[..], Instant::now());
    while job.go_on().is_ok() {
        let is_due = waiting.is_empty() || played.elapsed() > PATIENCE;
        let lineup = is_due.then(|| Lineup::new(programme, roster, direction.clone()));
        played = if is_due { Instant::now() } else { played };
        tell(Bulletin { roster: roster.clone(), waiting: waiting.len(), lineup });
        let Some(next) = waiting.chunks(2 * rayon::current_num_threads()).next() else { return };
        roster.add(ensemble, next, job);
        waiting = &waiting[next.len()..];
    }
}

impl Lineup {
    /// Of the notes that are solved.
    pub(super) fn new(
        programme: &Programme,
        roster: &Roster,
        direction: Direction,
    ) -> Result<Self, String> {
        let Programme { ensemble, score, transport, rate_hz } = programme.clone();
        let direction = Direction { most_partials: Some(MOST_PARTIALS), ..direction };
        let players = (&*ensemble, roster, &direction);
        let parts = Parts::new(&score, (&ensemble, &direction), None);
        parts.check()?;
        let arrangement = parts.arranged(players, None, rate_hz)?;
        let origins: std::collections::BTreeSet<_> =
            score.onsets.iter().map(Onset::origin).collect();
        let mut manuals =
            Manuals::new((&ensemble, roster, &direction), origins.into_iter(), rate_hz)?;
        let (mut buses, mut sources) = manuals.take_buses(rate_hz);
        buses.extend(arrangement.buses);
        sources.extend(arrangement.sources);

        let sets = (0..ensemble.sets.len()).filter(|&set| !ensemble.sets[set].disabled);
        let loudest_pa = sets
            .filter_map(|set| levels::loudness(players, set))
            .map(|own| own.peak_pa)
            .reduce(f64::max);
        let gain = loudest_pa.map_or(1.0, |pa| PEAK / pa) as f32;
        let (band, baton, meters) =
            Band::new(buses, (rate_hz, gain), (transport, score.length_s()));
        Ok(Self { band, keys: Keys::new(manuals, baton), meters, sources })
    }
}
