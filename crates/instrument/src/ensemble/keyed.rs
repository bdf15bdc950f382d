//! An ensemble whose keys are followed on the audio thread itself.

use std::sync::Arc;

use eigentone_model::Ensemble;
use eigentone_music::{BodyNote, KeyedBuses, Meters, Origin};
use eigentone_synth::{Engine, EngineSettings, Pulse, Voice};
use rayon::prelude::*;

use super::key_map::KeyMap;
use super::prepared::MAX_PARTIALS;
use super::{Keys, OverLimit, PlaySettings, SolvedNotes};

/// A tail is over once it has fallen this far.
const TAIL_DB: f64 = 70.0;

/// An ensemble that is to be played by keys alone.
#[derive(Clone)]
pub struct KeyRequest {
    /// The ensemble.
    pub ensemble: Arc<Ensemble>,
    /// How the ensemble is played.
    pub settings: PlaySettings,
    /// The sample rate.
    pub rate_hz: f64,
    /// The pressure that becomes full scale.
    pub full_scale_pa: f64,
}

/// An ensemble's keys, which hold its buses.
pub struct KeyedEnsemble {
    /// The keys, with a bus for each set.
    pub keys: Keys<KeyedBuses>,
    /// The level of each voice, for drawing.
    pub meters: Meters,
    /// For each voice, a note that the voice plays.
    pub sources: Vec<BodyNote>,
    /// The time for which the longest note rings.
    pub ring_s: f64,
    /// The most modes of any one voice.
    pub max_modes: usize,
}

impl KeyedEnsemble {
    /// Gives every key of every MIDI channel its voices, from the notes that are solved.
    pub fn new(request: KeyRequest, solved: &SolvedNotes) -> Result<Self, OverLimit> {
        Self::for_origins(request, solved, KeyMap::channels())
    }

    /// Gives voices to the solved notes alone, which can then only be [auditioned](Keys::audition_body).
    pub fn without_keys(request: KeyRequest, solved: &SolvedNotes) -> Result<Self, OverLimit> {
        Self::for_origins(request, solved, std::iter::empty())
    }

    fn for_origins(
        KeyRequest { ensemble, settings, rate_hz, full_scale_pa }: KeyRequest,
        solved: &SolvedNotes,
        origins: impl Iterator<Item = Origin>,
    ) -> Result<Self, OverLimit> {
        let settings = PlaySettings { max_partials: Some(MAX_PARTIALS), ..settings };
        let mut origins = origins.peekable();
        let has_keys = origins.peek().is_some();
        let mut key_map = KeyMap::new(&ensemble, solved, &settings, origins, rate_hz)?;
        let (sets, sources) = key_map.take_voices();
        let ring_s =
            |voice: &Voice| voice.ring_s(Pulse { impulse_n_s: 1.0, duration_s: 0.0 }, TAIL_DB);
        let ring_s = sets.par_iter().flatten().map(ring_s).reduce(|| 0.0, f64::max);
        let max_modes = sets.iter().flatten().map(|voice| voice.partials.len()).max().unwrap_or(0);
        let engine = |voices: Vec<Voice>| Engine::new(&voices, EngineSettings::live(rate_hz));
        let fit_signals = || {
            if has_keys {
                key_map.fit_signals()
            }
        };
        let (engines, ()) = rayon::join(|| sets.into_par_iter().map(engine).collect(), fit_signals);
        let (buses, meters) = KeyedBuses::new(engines, full_scale_pa.recip() as f32);
        Ok(Self { keys: Keys::new(key_map, buses), meters, sources, ring_s, max_modes })
    }
}
