//! A blown pipe: a loop of delay that is given by its sound, and is not solved.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::Capabilities;
use crate::invalid::{Invalid, within, within_if_given};
use crate::{Breath, Guide, Parameter, Parametric, Role, Tool, limits};

/// The nominal pressure of a pipe's sound.
const GAIN_PA: f64 = 0.2;
/// The loss of a bore's first partial on each trip, in nepers.
const BORE_LOSS: f64 = 0.1;
/// The multiple of its pitch at which a bore's loss is twice [`BORE_LOSS`].
const BORE_HALVING: f64 = 2.5;
/// What a mallet feels of a pipe.
const BORE_KG: f64 = 0.01;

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
    fn breath(&self) -> Breath {
        Breath {
            speaking: self.speaking.unwrap_or(0.1),
            noise: self.noise.unwrap_or(0.15),
            vibrato: self.vibrato.unwrap_or(0.0),
            vibrato_hz: self.vibrato_hz.unwrap_or(5.0),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        within("hz", self.hz, limits::GUIDE_HZ)?;
        within_if_given("speaking", self.speaking, limits::SPEAKING)?;
        within_if_given("noise", self.noise, 0.0..=1.0)?;
        within_if_given("vibrato", self.vibrato, limits::VIBRATO)?;
        within_if_given("vibrato_hz", self.vibrato_hz, limits::VIBRATO_HZ)
    }

    pub(super) fn example() -> Self {
        Self { hz: 440.0, speaking: None, noise: None, vibrato: None, vibrato_hz: None }
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        Capabilities::unsolved("a waveguide, not solved", Tool::Blow)
    }
}

impl Parametric for Pipe {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let breath = self.breath();
        let Self { hz, speaking, noise, vibrato, vibrato_hz } = self;
        vec![
            Parameter::new("Pitch", hz, limits::GUIDE_HZ, "Hz").with_role(Role::Pitch),
            Parameter::optional("Speaks at", speaking, breath.speaking, limits::SPEAKING, ""),
            Parameter::optional("Noise", noise, breath.noise, 0.0..=1.0, ""),
            Parameter::optional("Vibrato", vibrato, breath.vibrato, limits::VIBRATO, ""),
            Parameter::optional(
                "Its rate",
                vibrato_hz,
                breath.vibrato_hz,
                limits::VIBRATO_HZ,
                "Hz",
            ),
        ]
    }

    fn guide(&self) -> Option<Guide> {
        Some(Guide {
            hz: self.hz,
            t60_s: 1000_f64.ln() / (BORE_LOSS * self.hz),
            halving_hz: BORE_HALVING * self.hz,
            stiffness: 0.0,
            mass_kg: BORE_KG,
            gain_pa: GAIN_PA,
            impedance_n_s_m: None,
            breath: Some(self.breath()),
        })
    }

    fn steady_sound(&mut self) {
        self.noise = Some(0.0);
        self.vibrato = None;
    }
}
