//! An ensemble and its score, ready for the audio thread.

use std::sync::Arc;

use eigentone_model::Ensemble;
use eigentone_music::{Band, Meters, Onset, Score, Source, Transport};

use super::keys::Manuals;
use super::{Direction, Keys, Parts, Roster, SolvedEnsemble, levels};

/// Those of each voice that are played live.
const MOST_PARTIALS: usize = 2000;
/// A firm note of the loudest set peaks near this share of full scale.
const PEAK: f64 = 0.22;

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


impl Lineup {
    /// Of the notes that are solved.
    pub fn new(
        programme: &Programme,
        roster: &Roster,
        direction: Direction,
    ) -> Result<Self, String> {
        let Programme { ensemble, score, transport, rate_hz } = programme.clone();
        let direction = Direction { most_partials: Some(MOST_PARTIALS), ..direction };
        let players = SolvedEnsemble { ensemble: &ensemble, roster, direction: &direction };
        let parts = Parts::new(&score, &ensemble, &direction, None);
        parts.check()?;
        let arrangement = parts.arranged(players, None, rate_hz)?;
        let origins: std::collections::BTreeSet<_> =
            score.onsets.iter().map(Onset::origin).collect();
        let mut manuals =
            Manuals::new(&ensemble, roster, &direction, origins.into_iter(), rate_hz)?;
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
