//! Bodies that are a loop of delay. They are given by their sound, and nothing about them is solved.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, within, within_if_given};
use crate::limits;

/// A plucked wire.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WireGuide {
    /// Its first partial, with its ends held.
    pub hz: f64,
    /// The time in which that falls by 60 dB.
    pub t60_s: f64,
    /// Where a partial dies twice as fast as the lowest can; 1500 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub halving_hz: Option<f64>,
    /// B, which puts partial n at n·√(1 + B·n²); 0 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stiffness: Option<f64>,
    /// √(tension × mass per length), which a mallet and a load feel; 0.5 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impedance_n_s_m: Option<f64>,
}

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
    /// How often it does; 5 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vibrato_hz: Option<f64>,
}

impl WireGuide {
    /// Its `halving_hz`, stiffness and impedance, given or usual.
    pub fn voicing(&self) -> [f64; 3] {
        [
            self.halving_hz.unwrap_or(1500.0),
            self.stiffness.unwrap_or(0.0),
            self.impedance_n_s_m.unwrap_or(0.5),
        ]
    }

    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        within("hz", self.hz, limits::GUIDE_HZ)?;
        within("t60_s", self.t60_s, limits::GUIDE_T60_S)?;
        within_if_given("halving_hz", self.halving_hz, limits::HALVING_HZ)?;
        within_if_given("stiffness", self.stiffness, limits::GUIDE_STIFFNESS)?;
        within_if_given("impedance_n_s_m", self.impedance_n_s_m, limits::IMPEDANCE_N_S_M)
    }
}

impl Pipe {
    /// Its speaking pressure, noise, vibrato and the rate of that, given or usual.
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
}
