//! A stiff string.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::{Bridging, Capabilities, Layout, Stiffness};
use crate::invalid::{Invalid, within};
use crate::{Parameter, Parametric, Role, limits};

/// A round, stiff string with pinned ends.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Wire")]
pub struct StiffString {
    /// The length between the string's ends.
    pub length_mm: f64,
    /// The diameter of the string, which is solid.
    pub diameter_mm: f64,
    /// The string's tension.
    pub tension_n: f64,
}

impl StiffString {
    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        within("length_mm", self.length_mm, limits::SIZE_MM)?;
        within("diameter_mm", self.diameter_mm, *limits::THICKNESS_MM.start()..=self.length_mm)?;
        within("tension_n", self.tension_n, limits::TENSION)
    }

    pub(super) fn example() -> Self {
        Self { length_mm: 600.0, diameter_mm: 0.5, tension_n: 100.0 }
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        let layout = Layout::Line { length_mm: self.length_mm, depth_mm: self.diameter_mm };
        Capabilities {
            can_stretch: true,
            bridging: Some(Bridging::FarEnd),
            stiffness: Stiffness::TensionAndBending,
            ..Capabilities::solved("a stiff string", layout)
        }
    }
}

impl Parametric for StiffString {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let Self { length_mm, diameter_mm, tension_n } = self;
        let mut parameters = Parameter::extents([length_mm]);
        parameters.extend([
            Parameter::new("Diameter", diameter_mm, limits::THICKNESS_MM, "mm")
                .with_role(Role::Thickness),
            Parameter::new("Tension", tension_n, limits::TENSION, "N").with_role(Role::Tension),
        ]);
        parameters
    }

    fn tension(&self) -> Option<f64> {
        Some(self.tension_n)
    }
}
