//! How an ensemble routes its pitches, and how its bodies are played.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, check_count, within, within_if_given};
use crate::json::named_enum;
use crate::{Damper, Mallet, Note, Tool, limits};

/// How pitches find their bodies.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
pub struct Rules {
    /// How a pitch borrows a body when none has its note.
    pub fit: Fit,
    /// Whether every set plays each note, rather than the best one.
    pub layer: bool,
    /// What a body's shift is reckoned from.
    pub pitch_from: PitchFrom,
    /// Whether the touch is shifted with a borrowed body, which keeps its level.
    pub keep_level: bool,
    /// Pitches that no set plays.
    pub muted: Vec<Note>,
    /// Whether channel 10 is played, as pitches.
    pub drums: bool,
    /// How much a repeated note differs in strength and hardness, from 0 to 1.
    pub variation: f64,
    /// The random seed for the variations.
    #[serde(deserialize_with = "crate::json::whole_number")]
    pub seed: u32,
}

named_enum! {
    /// Which body a missing pitch borrows: the same note in another octave, the nearest note, or none.
    Fit "fit" { Octave "octave", Nearest "nearest", Exact "exact" }
}

named_enum! {
    /// A body's note, or the pitch that it is solved to have.
    PitchFrom "source of pitch" { Label "label", Measured "measured" }
}

/// How bodies are played. A member's comes before its set's, and that before the design's own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Manner {
    /// What sets them ringing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<Tool>,
    /// The mallets, or a pluck's hardness.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mallet: Option<Mallet>,
    /// What lands when a key and the sustain pedal are both up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damper: Option<Damper>,
    /// Its level in the mix. A member's adds to its set's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain_db: Option<f64>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            fit: Fit::Octave,
            layer: false,
            pitch_from: PitchFrom::Label,
            keep_level: true,
            muted: Vec::new(),
            drums: false,
            variation: 0.25,
            seed: 0,
        }
    }
}

impl Rules {
    /// Checks every field against its limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        check_count("muted", self.muted.len(), limits::LISTED)?;
        within("variation", self.variation, 0.0..=1.0)
    }
}

impl Manner {
    /// A member's manner, within its set's.
    #[must_use]
    pub fn within(self, set: Self) -> Self {
        let [min_db, max_db] = [*limits::GAIN_DB.start(), *limits::GAIN_DB.end()];
        let gains = self.gain_db.into_iter().chain(set.gain_db);
        Self { gain_db: gains.reduce(|a, b| (a + b).clamp(min_db, max_db)), ..self.or(set) }
    }

    /// The manner with whatever it lacks taken from another.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            tool: self.tool.or(other.tool),
            mallet: self.mallet.or(other.mallet),
            damper: self.damper.or(other.damper),
            gain_db: self.gain_db.or(other.gain_db),
        }
    }

    pub(super) fn validate(&self) -> Result<(), Invalid> {
        within_if_given("playing.gain_db", self.gain_db, limits::GAIN_DB)
    }
}
