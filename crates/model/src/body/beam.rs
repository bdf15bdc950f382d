//! A uniform beam.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::{Bridging, Capabilities, Layout};
use crate::invalid::{Invalid, within};
use crate::{Flat, Parameter, Parametric, Section, Theory, limits};

/// A uniform beam along x.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Beam {
    /// Along x.
    pub length_mm: f64,
    /// The cross-section, which is the same all along the beam.
    pub section: Section,
    /// Thin is Euler and Bernoulli's, thick is Timoshenko's, and 3d, the default, is 3-D elasticity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theory: Option<Theory>,
}

impl Beam {
    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        within("length_mm", self.length_mm, limits::SIZE_MM)?;
        self.section.validate().map_err(|fault| fault.under("section"))
    }

    pub(super) fn example() -> Self {
        let section = Section::Rectangle(Flat { width_mm: 30.0, thickness_mm: 8.0 });
        Self { length_mm: 250.0, section, theory: None }
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        let theory = match self.theory {
            Some(Theory::Thin) => "an Euler-Bernoulli beam",
            Some(Theory::Thick) => "a Timoshenko beam",
            Some(Theory::Elasticity) | None => "a beam in 3-D elasticity",
        };
        let [_, depth_mm] = self.section.across_mm();
        Capabilities {
            finds_nodes: true,
            bridging: Some(Bridging::Supports),
            can_be_thin: true,
            ..Capabilities::solved(theory, Layout::Line { length_mm: self.length_mm, depth_mm })
        }
    }
}

impl Parametric for Beam {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        Parameter::extents([&mut self.length_mm])
    }

    fn section(&self) -> Option<Section> {
        Some(self.section)
    }

    fn section_mut(&mut self) -> Option<&mut Section> {
        Some(&mut self.section)
    }

    fn named_theory(&self) -> Option<Theory> {
        self.theory
    }

    fn theory_mut(&mut self) -> Option<&mut Option<Theory>> {
        Some(&mut self.theory)
    }
}
