//! A body given by its modes alone.

use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, at_most, within};
use crate::limits;

/// Measured or typed modes. Nothing about them is solved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// In any order.
    pub modes: Vec<TableMode>,
}

/// One decaying partial.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mode")]
pub struct TableMode {
    /// Its frequency.
    pub hz: f64,
    /// The time that it takes to fall by 60 dB.
    pub t60_s: f64,
    /// Its amplitude per newton-second of impulse.
    pub gain: f64,
}

impl Table {
    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        if self.modes.is_empty() {
            return Err(Invalid::new("modes", "is empty"));
        }
        at_most("modes", self.modes.len(), limits::TABLE_MODES)?;
        for (index, mode) in self.modes.iter().enumerate() {
            within("hz", mode.hz, limits::FREQUENCY_HZ)
                .and_then(|()| within("t60_s", mode.t60_s, limits::T60_S))
                .and_then(|()| within("gain", mode.gain, limits::GAIN))
                .map_err(|fault| fault.under(&format!("modes[{index}]")))?;
        }
        Ok(())
    }
}
