//! A plucked wire: a loop of delay that is given by its sound, and is not solved.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::{Bridging, Capabilities};
use crate::invalid::{Invalid, within, within_if_given};
use crate::{Guide, Parameter, Parametric, Role, Tool, limits};

const DEFAULT_HALVING_HZ: f64 = 1500.0;
const DEFAULT_IMPEDANCE_N_S_M: f64 = 0.5;
/// The nominal pressure of each newton on a wire's end.
const PA_PER_N: f64 = 0.15;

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
    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        within("hz", self.hz, limits::GUIDE_HZ)?;
        within("t60_s", self.t60_s, limits::GUIDE_T60_S)?;
        within_if_given("halving_hz", self.halving_hz, limits::HALVING_HZ)?;
        within_if_given("stiffness", self.stiffness, limits::GUIDE_STIFFNESS)?;
        within_if_given("impedance_n_s_m", self.impedance_n_s_m, limits::IMPEDANCE_N_S_M)
    }

    pub(super) fn example() -> Self {
        Self { hz: 220.0, t60_s: 5.0, halving_hz: None, stiffness: None, impedance_n_s_m: None }
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        Capabilities {
            bridging: Some(Bridging::LoadOnly),
            ..Capabilities::unsolved("a waveguide, not solved", Tool::Pluck)
        }
    }
}

impl Parametric for WireGuide {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let Self { hz, t60_s, halving_hz, stiffness, impedance_n_s_m } = self;
        vec![
            Parameter::new("Pitch", hz, limits::GUIDE_HZ, "Hz").with_role(Role::Pitch),
            Parameter::new("T60", t60_s, limits::GUIDE_T60_S, "s"),
            Parameter::optional(
                "Halved at",
                halving_hz,
                DEFAULT_HALVING_HZ,
                limits::HALVING_HZ,
                "Hz",
            ),
            Parameter::optional("Stiffness", stiffness, 0.0, limits::GUIDE_STIFFNESS, ""),
            Parameter::optional(
                "Impedance",
                impedance_n_s_m,
                DEFAULT_IMPEDANCE_N_S_M,
                limits::IMPEDANCE_N_S_M,
                "N·s/m",
            ),
        ]
    }

    fn guide(&self) -> Option<Guide> {
        let impedance_n_s_m = self.impedance_n_s_m.unwrap_or(DEFAULT_IMPEDANCE_N_S_M);
        Some(Guide {
            hz: self.hz,
            t60_s: self.t60_s,
            halving_hz: self.halving_hz.unwrap_or(DEFAULT_HALVING_HZ),
            stiffness: self.stiffness.unwrap_or(0.0),
            mass_kg: impedance_n_s_m / (2.0 * self.hz),
            gain_pa: PA_PER_N * impedance_n_s_m,
            impedance_n_s_m: Some(impedance_n_s_m),
            breath: None,
        })
    }
}
