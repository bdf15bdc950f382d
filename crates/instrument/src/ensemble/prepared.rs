//! An ensemble and its score, ready for the audio thread.

use std::sync::Arc;

use eigentone_model::Ensemble;
use eigentone_music::{Band, BodyNote, Meters, Onset, Score, Transport};

use super::keys::KeyMap;
use super::{Keys, PlaySettings, RoutedScore, SolvedEnsemble, SolvedNotes, levels};

/// Those of each voice that are played live.
const MOST_PARTIALS: usize = 2000;
/// A firm note of the loudest set peaks near this share of full scale.
const PEAK: f64 = 0.22;

/// What is to be played.
#[derive(Clone)]
pub struct PlayRequest {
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
pub struct PreparedEnsemble {
    /// For the audio thread.
    pub band: Band,
    /// Plays it note by note.
    pub keys: Keys,
    /// How its voices move.
    pub meters: Meters,
    /// For each of those, a note that it plays.
    pub sources: Vec<BodyNote>,
}

impl PreparedEnsemble {
    /// Of the notes that are solved.
    pub fn new(
        request: &PlayRequest,
        solved: &SolvedNotes,
        settings: PlaySettings,
    ) -> Result<Self, String> {
        let PlayRequest { ensemble, score, transport, rate_hz } = request.clone();
        let settings = PlaySettings { most_partials: Some(MOST_PARTIALS), ..settings };
        let solved_ensemble = SolvedEnsemble { ensemble: &ensemble, solved, settings: &settings };
        let parts = RoutedScore::new(&score, &ensemble, &settings, None);
        parts.check()?;
        let arrangement = parts.arranged(solved_ensemble, None, rate_hz)?;
        let origins: std::collections::BTreeSet<_> =
            score.onsets.iter().map(Onset::origin).collect();
        let mut key_map = KeyMap::new(&ensemble, solved, &settings, origins.into_iter(), rate_hz)?;
        let (mut buses, mut sources) = key_map.take_buses(rate_hz);
        buses.extend(arrangement.buses);
        sources.extend(arrangement.sources);

        let sets = (0..ensemble.sets.len()).filter(|&set| !ensemble.sets[set].disabled);
        let loudest_pa = sets
            .filter_map(|set| levels::loudness(solved_ensemble, set))
            .map(|own| own.peak_pa)
            .reduce(f64::max);
        let gain = loudest_pa.map_or(1.0, |pa| PEAK / pa) as f32;
        let (band, sender, meters) = Band::new(buses, rate_hz, gain, transport, score.length_s());
        Ok(Self { band, keys: Keys::new(key_map, sender), meters, sources })
    }
}
