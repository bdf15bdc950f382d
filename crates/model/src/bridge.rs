//! The mass, spring and damper that a bridge may be.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, within_if_given};
use crate::limits;

/// Either `mass_g`, with any spring and damper, or `hz`, `q` and `match`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a load")]
pub struct Load {
    /// The load's moving mass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass_g: Option<f64>,
    /// Its spring; none when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stiffness_n_m: Option<f64>,
    /// Its damper; none when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resistance_n_s_m: Option<f64>,
    /// Its resonance by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hz: Option<f64>,
    /// That resonance's Q.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub q: Option<f64>,
    /// The string's impedance over the load's at resonance.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub matching: Option<f64>,
}

impl Load {
    pub(crate) fn validate(self) -> Result<(), Invalid> {
        let Self { mass_g, stiffness_n_m, resistance_n_s_m, hz, q, matching } = self;
        let is_valid = match [hz, q, matching].iter().flatten().count() {
            0 => mass_g.is_some(),
            count => count == 3 && mass_g.or(stiffness_n_m).or(resistance_n_s_m).is_none(),
        };
        if !is_valid {
            let cause = "needs mass_g, with any stiffness_n_m and resistance_n_s_m; or else hz, q and match";
            return Err(Invalid::new("", cause));
        }
        within_if_given("mass_g", mass_g, limits::LOAD_G)?;
        within_if_given("stiffness_n_m", stiffness_n_m, limits::SPRING_N_M)?;
        within_if_given("resistance_n_s_m", resistance_n_s_m, limits::RESISTANCE_N_S_M)?;
        within_if_given("hz", hz, limits::LOAD_HZ)?;
        within_if_given("q", q, limits::LOAD_Q)?;
        within_if_given("match", matching, limits::MATCH)
    }
}
