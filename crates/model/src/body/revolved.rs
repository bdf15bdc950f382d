//! A body of revolution.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::{Capabilities, Grain};
use crate::{Contour, Invalid};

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
        Capabilities { grain: Grain::Forbidden, ..Capabilities::solved("3-D elasticity") }
    }
}
