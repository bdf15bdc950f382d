//! A bar with a flat top and an optional undercut.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::{Capabilities, Layout};
use crate::invalid::{Invalid, check_count, within};
use crate::{Parameter, Parametric, Undercut, limits};

/// A bar along x, with its grain; y is across it and z through its thickness.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bar {
    /// Along x.
    pub length_mm: f64,
    /// Along y.
    pub width_mm: f64,
    /// Along z, before any undercut.
    pub thickness_mm: f64,
    /// `[x, remaining thickness]` from one end to the other, joined by straight lines.
    /// The bar has its full thickness outside them, and two points at one x make a step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undercut_mm: Vec<[f64; 2]>,
}

impl Bar {
    /// The default strike: just off the centre, which is clear of the nodes of the first four vertical
    /// modes.
    pub const STRIKE_AT: [f64; 2] = [0.45, 0.5];

    /// The bar's underside.
    pub fn underside(&self) -> Undercut<'_> {
        let Self { length_mm, width_mm, thickness_mm, .. } = *self;
        Undercut { length_mm, width_mm, thickness_mm, points_mm: &self.undercut_mm }
    }

    /// The least thickness anywhere along the bar.
    pub fn min_thickness_mm(&self) -> f64 {
        self.underside().min_thickness_mm()
    }

    /// Checks the dimensions, and that the undercut lies inside them.
    pub fn validate(&self) -> Result<(), Invalid> {
        within("length_mm", self.length_mm, limits::SIZE_MM)?;
        within("width_mm", self.width_mm, limits::SIZE_MM)?;
        within("thickness_mm", self.thickness_mm, limits::SIZE_MM)?;
        self.validate_undercut()?;

        let largest_mm = self.length_mm.max(self.width_mm).max(self.thickness_mm);
        let smallest_mm = self.length_mm.min(self.width_mm).min(self.min_thickness_mm());
        if largest_mm > limits::SLENDERNESS * smallest_mm {
            let limit = limits::SLENDERNESS;
            let cause = format!(
                "its largest dimension, {largest_mm} mm, is over the limit of {limit} times its \
                 smallest, {smallest_mm} mm"
            );
            return Err(Invalid::new("", cause));
        }
        Ok(())
    }

    fn validate_undercut(&self) -> Result<(), Invalid> {
        let points = &self.undercut_mm;
        check_count("undercut_mm", points.len(), limits::UNDERCUT_POINTS)?;
        for (index, &[x, remaining]) in points.iter().enumerate() {
            let field = format!("undercut_mm[{index}]");
            within(&format!("{field} (x)"), x, 0.0..=self.length_mm)?;
            let possible = *limits::SIZE_MM.start()..=self.thickness_mm;
            within(&format!("{field} (remaining thickness)"), remaining, possible)?;
            if index > 0 && (x - points[index - 1][0]) * self.underside().direction() < 0.0 {
                let cause =
                    format!("x turns back to {x}; list the points from one end to the other");
                return Err(Invalid::new(field, cause));
            }
        }
        if points.first().is_some_and(|first| first[0] == points[points.len() - 1][0]) {
            return Err(Invalid::new("undercut_mm", "has no width; it needs points at two places"));
        }
        Ok(())
    }

    pub(super) fn example() -> Self {
        Self { length_mm: 350.0, width_mm: 50.0, thickness_mm: 20.0, undercut_mm: Vec::new() }
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        let layout = Layout::Box([self.length_mm, self.width_mm, self.thickness_mm]);
        Capabilities {
            finds_nodes: true,
            is_tuned_by_bending: true,
            default_strike: Some(Self::STRIKE_AT),
            ..Capabilities::solved("3-D elasticity", layout)
        }
    }
}

impl Parametric for Bar {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        Parameter::extents([&mut self.length_mm, &mut self.width_mm, &mut self.thickness_mm])
    }

    fn undercut(&self) -> Option<Undercut<'_>> {
        Some(self.underside())
    }

    fn set_undercut(&mut self, points_mm: Vec<[f64; 2]>) {
        self.undercut_mm = points_mm;
    }
}
