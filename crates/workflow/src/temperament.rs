//! From the tuning that a user names to the frequency of each key.

use std::path::PathBuf;

use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{Keymap, Scale, Temperament};

use crate::{Error, Host};

/// A tuning, as it was given. What is absent is as in twelve equal steps from A4 = 440 Hz.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize)]
pub struct TemperamentOptions {
    /// The reference pitch.
    pub a4_hz: Option<f64>,
    /// A Scala .scl file.
    pub scale: Option<PathBuf>,
    /// A Scala .kbm file.
    pub keymap: Option<PathBuf>,
    /// By how much each octave from A4 is widened.
    pub stretch_cents: Option<f64>,
    /// A frequency that is added to every note.
    pub beat_hz: Option<f64>,
}

impl TemperamentOptions {
    /// Reads any Scala files. `None` means that no tuning was given.
    pub fn load(&self, host: &Host) -> Result<Option<Temperament>, Error> {
        if *self == Self::default() {
            return Ok(None);
        }
        let defaults = Temperament::default();
        let temperament = Temperament {
            a4_hz: self.a4_hz.unwrap_or(defaults.a4_hz),
            scale: self
                .scale
                .as_deref()
                .map(|path| host.parse(path, Scale::MAX_BYTES, Scale::parse))
                .transpose()?,
            keymap: self
                .keymap
                .as_deref()
                .map(|path| host.parse(path, Scale::MAX_BYTES, Keymap::parse))
                .transpose()?,
            stretch_cents: self.stretch_cents.unwrap_or_default(),
            beat_hz: self.beat_hz.unwrap_or_default(),
        };
        temperament.validate().map_err(|fault| SettingFault::of_field(fault, Setting::A4))?;
        Ok(Some(temperament))
    }
}
