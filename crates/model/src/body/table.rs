//! A body given by its modes alone.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::Capabilities;
use crate::invalid::{Invalid, check_count, within};
use crate::{Parameter, Parametric, TableMode, Tool, limits};

/// Measured or typed modes. Nothing about them is solved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// The modes, in any order.
    pub modes: Vec<TableMode>,
}

impl Table {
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

    pub(super) fn example() -> Self {
        Self { modes: vec![TableMode { hz: 440.0, t60_s: 1.0, gain: 1.0 }] }
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        Capabilities {
            has_places: false,
            ..Capabilities::unsolved("typed or measured modes, not solved", Tool::Strike)
        }
    }
}

impl Parametric for Table {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        Vec::new()
    }

    fn typed_modes(&self) -> Option<&[TableMode]> {
        Some(&self.modes)
    }
}
