//! An ensemble and its score, ready for the audio thread.

use std::sync::Arc;

use eigentone_model::Ensemble;
use eigentone_music::{Band, BodyNote, Bus, Meters, Onset, Performance, Score, Transport};

use super::arranging::OverLimit;
use super::key_map::KeyMap;
use super::{Keys, PlaySettings, RoutedScore, SolvedEnsemble, SolvedNotes, levels};

/// The most partials of one voice that are played live.
pub(super) const MAX_PARTIALS: usize = 2000;

/// An ensemble and a score that are to be played live.
#[derive(Clone)]
pub struct PlayRequest {
    /// The ensemble, which may have no sets.
    pub ensemble: Arc<Ensemble>,
    /// The score, which may have no notes.
    pub score: Arc<Score>,
    /// The score's position, and whether the score is playing.
    pub transport: Arc<Transport>,
    /// The sample rate of the sound device.
    pub rate_hz: f64,
}

/// An ensemble and its score, ready for the audio thread.
pub struct PreparedEnsemble {
    /// The voices and the score's events, for the audio thread.
    pub band: Band,
    /// Plays the ensemble note by note.
    pub keys: Keys,
    /// The level of each voice, for drawing.
    pub meters: Meters,
    /// For each voice, a note that the voice plays.
    pub sources: Vec<BodyNote>,
    /// The pressure that is the band's full scale.
    pub full_scale_pa: f64,
}

impl PreparedEnsemble {
    /// Prepares the notes that are solved, or says which limit the ensemble is over.
    pub fn new(
        request: &PlayRequest,
        solved: &SolvedNotes,
        settings: PlaySettings,
    ) -> Result<Self, OverLimit> {
        let PlayRequest { ensemble, score, transport, rate_hz } = request.clone();
        let settings = PlaySettings { max_partials: Some(MAX_PARTIALS), ..settings };
        let solved_ensemble = SolvedEnsemble { ensemble: &ensemble, solved, settings: &settings };
        let routed = RoutedScore::new(&score, &ensemble, &settings, None);
        routed.check()?;
        let arrangement = routed.arrange(solved_ensemble, None, rate_hz)?;
        let origins: std::collections::BTreeSet<_> =
            score.onsets.iter().map(Onset::origin).collect();
        let mut key_map =
            KeyMap::new(&ensemble, solved, &settings, KeyMap::channels().chain(origins), rate_hz)?;
        let (sets, mut sources) = key_map.take_voices();
        let bus =
            |voices| Bus::from(Performance { voices, events: Vec::new(), rate_hz, signal: None });
        let mut buses: Vec<_> = sets.into_iter().map(bus).collect();
        buses.extend(arrangement.buses);
        sources.extend(arrangement.sources);

        let full_scale_pa = levels::unturned_full_scale_pa(solved_ensemble);
        let gain = full_scale_pa.recip() as f32;
        let (band, sender, meters) = Band::new(buses, rate_hz, gain, transport, score.length_s());
        Ok(Self { band, keys: Keys::new(key_map, sender), meters, sources, full_scale_pa })
    }
}
