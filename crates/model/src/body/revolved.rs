//! A body of revolution.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::{Capabilities, Grain, Layout};
use crate::{Contour, Invalid, Parameter, Parametric, Polygon};

/// A body of revolution about z.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Revolved {
    /// The section of its wall in (r, z). It may touch the axis.
    pub profile: Contour,
}

impl Revolved {
    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        self.profile.validate().map_err(|fault| fault.under("profile"))
    }

    pub(super) fn example() -> Self {
        let bowl = [[45, 0], [80, 35], [80, 80], [77, 80], [77, 36], [44, 3], [0, 3], [0, 0]];
        let points_mm = bowl.map(|corner| corner.map(f64::from)).into();
        Self { profile: Contour::Polygon(Polygon { points_mm }) }
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        Capabilities {
            grain: Grain::Forbidden,
            ..Capabilities::solved("3-D elasticity", Layout::Profile)
        }
    }
}

impl Parametric for Revolved {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        Vec::new()
    }

    fn profile(&self) -> Option<&Contour> {
        Some(&self.profile)
    }

    fn profile_mut(&mut self) -> Option<&mut Contour> {
        Some(&mut self.profile)
    }
}
