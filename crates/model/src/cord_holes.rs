//! The holes that a bar, a beam or a tube hangs by.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, check_count, within};
use crate::{Design, Layout, limits};

/// Round holes that run from side to side, at half the body's depth there.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct CordHoles {
    /// The diameter of each hole. With 0 the body is never drilled.
    pub diameter_mm: f64,
    /// Each hole's place, as a fraction of the length. Tuning puts them on the nodes of the note.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub at: Vec<f64>,
}

impl CordHoles {
    /// The places of the holes that are drilled, as fractions of the length.
    pub fn drilled(&self) -> &[f64] {
        if self.diameter_mm > 0.0 { &self.at } else { &[] }
    }

    pub(crate) fn validate(&self, design: &Design) -> Result<(), Invalid> {
        let body = &design.body;
        if self.diameter_mm == 0.0 {
            return Ok(());
        } else if !body.capabilities().finds_nodes {
            return Err(Invalid::new(
                "",
                format!("are for a bar or a beam, not a {}", body.kind()),
            ));
        }
        within("diameter_mm", self.diameter_mm, limits::CORD_HOLE_MM)?;
        if let Layout::Line { depth_mm, .. } = body.layout() {
            within("diameter_mm", self.diameter_mm, 0.0..=depth_mm)?;
            if !design.supports.is_empty() {
                return Err(Invalid::new("", "are for a free beam, and this one has supports"));
            }
        }
        check_count("at", self.at.len(), limits::CORD_HOLES)?;
        self.at.iter().try_for_each(|&fraction| within("at", fraction, 0.0..=1.0))
    }
}
