//! A stiff string.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::{Bridging, Capabilities};
use crate::invalid::{Invalid, within};
use crate::limits;

/// A round, stiff string with pinned ends.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Wire")]
pub struct StiffString {
    /// Between its ends.
    pub length_mm: f64,
    /// Of its solid section.
    pub diameter_mm: f64,
    /// The pull along it.
    pub tension_n: f64,
}

impl StiffString {
    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        within("length_mm", self.length_mm, limits::SIZE_MM)?;
        within("diameter_mm", self.diameter_mm, *limits::THICKNESS_MM.start()..=self.length_mm)?;
        within("tension_n", self.tension_n, limits::TENSION)
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        Capabilities {
            can_stretch: true,
            bridging: Some(Bridging::FarEnd),
            line_length_mm: Some(self.length_mm),
            ..Capabilities::solved("a stiff string")
        }
    }
}
