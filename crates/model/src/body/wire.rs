//! A plucked wire: a loop of delay that is given by its sound, and is not solved.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::{Bridging, Capabilities};
use crate::invalid::{Invalid, within, within_if_given};
use crate::{Tool, limits};

/// A plucked wire.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WireGuide {
    /// Its first partial, with its ends held.
    pub hz: f64,
    /// The time in which the first partial falls by 60 dB.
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

impl WireGuide {
    /// The wire's `halving_hz`, stiffness and impedance, each given or by default.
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

    pub(super) fn capabilities(&self) -> Capabilities {
        Capabilities {
            bridging: Some(Bridging::LoadOnly),
            ..Capabilities::unsolved("a waveguide, not solved", Tool::Pluck)
        }
    }
}
