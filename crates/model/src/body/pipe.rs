//! A blown pipe: a loop of delay that is given by its sound, and is not solved.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::Capabilities;
use crate::invalid::{Invalid, within, within_if_given};
use crate::{Tool, limits};

/// An open bore, and a jet of air across its mouth.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pipe {
    /// The bore's first resonance.
    pub hz: f64,
    /// The share of full breath below which it is silent; 0.1 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speaking: Option<f64>,
    /// The jet's turbulence, from 0 to 1; 0.15 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub noise: Option<f64>,
    /// The share by which the breath swings; 0 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vibrato: Option<f64>,
    /// The rate of the vibrato; 5 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vibrato_hz: Option<f64>,
}

impl Pipe {
    /// The pipe's speaking pressure, noise, vibrato and rate of vibrato, each given or by default.
    pub fn voicing(&self) -> [f64; 4] {
        let Self { speaking, noise, vibrato, vibrato_hz, .. } = *self;
        [
            speaking.unwrap_or(0.1),
            noise.unwrap_or(0.15),
            vibrato.unwrap_or(0.0),
            vibrato_hz.unwrap_or(5.0),
        ]
    }

    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        within("hz", self.hz, limits::GUIDE_HZ)?;
        within_if_given("speaking", self.speaking, limits::SPEAKING)?;
        within_if_given("noise", self.noise, 0.0..=1.0)?;
        within_if_given("vibrato", self.vibrato, limits::VIBRATO)?;
        within_if_given("vibrato_hz", self.vibrato_hz, limits::VIBRATO_HZ)
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        Capabilities::unsolved("a waveguide, not solved", Tool::Blow)
    }
}
