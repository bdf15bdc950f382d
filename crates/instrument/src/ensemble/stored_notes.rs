//! Solved notes as bytes, so that a DAW's project sounds with no solve. All that is only drawn is left out.

use std::borrow::Cow;
use std::sync::Arc;

use eigentone_model::{Ensemble, Note, limits};
use eigentone_music::BodyNote;
use eigentone_synth::{Mechanism, Voice};
use serde::{Deserialize, Serialize};

use super::{SolvedNote, SolvedNotes, TuningStatus};

/// One note. Postcard keeps no names, so the order and the types of these fields are the format.
#[derive(Serialize, Deserialize)]
struct StoredNote<'a> {
    set: usize,
    member: usize,
    key: u8,
    hz: f64,
    cents: f64,
    is_in_tune: bool,
    warning: Option<String>,
    is_round: bool,
    is_region: bool,
    capped_at_hz: Option<f64>,
    voice: Cow<'a, Voice>,
}

impl SolvedNotes {
    /// The notes' voices and pitches.
    pub fn to_bytes(&self) -> Vec<u8> {
        let stored = self.iter().map(|(source, solved_note)| StoredNote {
            set: source.set,
            member: source.member,
            key: source.note.number(),
            hz: solved_note.hz,
            cents: solved_note.cents,
            is_in_tune: solved_note.status == TuningStatus::InTune,
            warning: solved_note.warning.clone(),
            is_round: solved_note.is_round,
            is_region: solved_note.is_region,
            capped_at_hz: solved_note.capped_at_hz,
            voice: Cow::Borrowed(&solved_note.voice),
        });
        postcard::to_allocvec(&stored.collect::<Vec<_>>()).expect("every list has a known length")
    }

    /// Reads what [`Self::to_bytes`] gave for the same ensemble, or `None` for any other bytes. The notes have
    /// no modes and no view.
    pub fn from_bytes(bytes: &[u8], ensemble: &Ensemble) -> Option<Self> {
        let (stored, []) = postcard::take_from_bytes::<Vec<StoredNote<'_>>>(bytes).ok()? else {
            return None;
        };
        let solved_note = |stored: StoredNote<'_>| {
            let note = Note::new(stored.key.into())?;
            let source = BodyNote { set: stored.set, member: stored.member, note };
            let design = source.playable_in(ensemble)?.design;
            // A waveguide's pitch decides how much memory it takes.
            if let Some(Mechanism::Waveguide(waveguide)) = stored.voice.mechanism
                && !limits::FREQUENCY_HZ.contains(&waveguide.hz)
            {
                return None;
            }
            let solved_note = SolvedNote {
                hz: stored.hz,
                cents: stored.cents,
                status: if stored.is_in_tune { TuningStatus::InTune } else { TuningStatus::Off },
                warning: stored.warning,
                modes: Vec::new(),
                strike: None,
                view: None,
                is_round: stored.is_round,
                voice: stored.voice.into_owned(),
                capped_at_hz: stored.capped_at_hz,
                design: Arc::new(design.clone()),
                is_region: stored.is_region,
            };
            Some((source, Arc::new(solved_note)))
        };
        Some(Self {
            by_source: stored.into_iter().map(solved_note).collect::<Option<_>>()?,
            ..Self::default()
        })
    }
}
