//! The frequency of each key, in any tuning.

use crate::{DEFAULT_A4_HZ, Invalid, Keymap, Note, Pitch, Scale, limits, within};

/// A tuning.
#[derive(Debug, Clone, PartialEq)]
pub struct Temperament {
    /// The reference pitch. A keymap has its own.
    pub a4_hz: f64,
    /// Twelve equal steps when absent.
    pub scale: Option<Scale>,
    /// When absent, C4 is degree 0 at its own pitch, and each key is the next degree.
    pub keymap: Option<Keymap>,
    /// By how much each octave from A4 is widened.
    pub stretch_cents: f64,
    /// Added to every note, so that it beats at this rate with a partner that lacks it.
    pub beat_hz: f64,
}

impl Default for Temperament {
    fn default() -> Self {
        Self { a4_hz: DEFAULT_A4_HZ, scale: None, keymap: None, stretch_cents: 0.0, beat_hz: 0.0 }
    }
}

impl Temperament {
    /// Checks the tuning's numbers, which are named as on the command line.
    pub fn validate(&self) -> Result<(), Invalid> {
        within("a4", self.a4_hz, limits::A4_HZ)?;
        within("stretch-cents", self.stretch_cents, limits::STRETCH_CENTS)?;
        within("beat-hz", self.beat_hz, limits::BEAT_HZ)
    }

    /// The key that plays a pitch, and its frequency; none if the keymap leaves it silent. A typed
    /// frequency takes the beat alone.
    pub fn place(&self, pitch: Pitch) -> Option<(Note, f64)> {
        let Pitch::Key(note) = pitch else {
            return Some((pitch.note(self.a4_hz), pitch.hz(self.a4_hz) + self.beat_hz));
        };
        let hz = match (&self.scale, &self.keymap) {
            (None, None) => note.hz(self.a4_hz),
            (scale, keymap) => keymap
                .as_ref()
                .unwrap_or(&Keymap::linear(self.a4_hz))
                .hz(scale.as_ref().unwrap_or(&Scale::twelve_equal()), note)?,
        };
        Some((note, hz * (hz / self.a4_hz).powf(self.stretch_cents / 1200.0) + self.beat_hz))
    }
}
