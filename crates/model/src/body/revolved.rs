//! A body of revolution.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::{Capabilities, Grain, Layout};
use crate::{Contour, Invalid, Parameter, Parametric};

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
