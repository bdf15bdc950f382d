//! A body given by its modes alone.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::Capabilities;
use crate::invalid::{Invalid, check_count, within};
use crate::{Tool, limits};

/// Measured or typed modes. Nothing about them is solved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// The modes, in any order.
    pub modes: Vec<TableMode>,
}

/// One decaying partial.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// The table's rows in order of frequency.
    pub fn rising(&self) -> Vec<TableMode> {
        let mut modes = self.modes.clone();
        modes.sort_by(|a, b| a.hz.total_cmp(&b.hz));
        modes
    }

    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        if self.modes.is_empty() {
            return Err(Invalid::new("modes", "is empty"));
        }
        check_count("modes", self.modes.len(), limits::TABLE_MODES)?;
        Invalid::among("modes", &self.modes, |mode| {
            within("hz", mode.hz, limits::FREQUENCY_HZ)?;
            within("t60_s", mode.t60_s, limits::T60_S)?;
            within("gain", mode.gain, limits::GAIN)
        })
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        Capabilities {
            has_places: false,
            ..Capabilities::unsolved("typed or measured modes, not solved", Tool::Strike)
        }
    }
}
