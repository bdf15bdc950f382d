//! The level and the pan of a score's tracks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, within};
use crate::json::is_default;
use crate::limits;

/// How one track of a score is heard, on top of the score's own volume and pan.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a track's mix")]
pub struct TrackMix {
    /// The track's number, from 1.
    pub track: u16,
    /// Whether the track is left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mute: bool,
    /// Whether the track is heard alone, with any others that have this.
    #[serde(default, skip_serializing_if = "is_default")]
    pub solo: bool,
    /// The track's level.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gain_db: f64,
    /// The track's pan, from −1 (left) to 1 (right).
    #[serde(default, skip_serializing_if = "is_default")]
    pub pan: f64,
}

impl TrackMix {
    /// The mix that leaves a track as it is.
    pub fn plain(track: u16) -> Self {
        Self { track, ..Self::default() }
    }

    /// The gain at each ear, at constant power.
    pub fn gains(&self) -> [f64; 2] {
        let gain = 10_f64.powf(self.gain_db / 20.0);
        [1.0 - self.pan, 1.0 + self.pan].map(|power| gain * power.sqrt())
    }

    pub(super) fn validate(&self) -> Result<(), Invalid> {
        within("track", self.track.into(), limits::TRACK)?;
        within("gain_db", self.gain_db, limits::GAIN_DB)?;
        within("pan", self.pan, -1.0..=1.0)
    }
}
