//! A block with tunnels.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::{Capabilities, Grain, Layout};
use crate::contour::check_place;
use crate::invalid::{Invalid, check_count, within};
use crate::{Parameter, Parametric, Tunnel, limits};

/// A block with one corner at the origin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Solid {
    /// Along x, y and z.
    pub size_mm: [f64; 3],
    /// Round holes right through it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tunnels: Vec<Tunnel>,
}

impl Solid {
    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        let largest_mm = self.size_mm.into_iter().fold(0.0, f64::max);
        let min_mm = (largest_mm / limits::SOLID_SLENDERNESS).max(*limits::SIZE_MM.start());
        self.size_mm.iter().try_for_each(|&mm| within("size_mm", mm, limits::SIZE_MM))?;
        within(
            "size_mm (the least)",
            self.size_mm.into_iter().fold(largest_mm, f64::min),
            min_mm..=largest_mm,
        )?;
        check_count("tunnels", self.tunnels.len(), limits::TUNNELS)?;
        Invalid::among("tunnels", &self.tunnels, |tunnel| {
            check_place("center_mm", &tunnel.center_mm)?;
            within("radius_mm", tunnel.radius_mm, min_mm / 2.0..=largest_mm)?;
            self.check_place_of(tunnel)
        })
    }

    fn check_place_of(&self, tunnel: &Tunnel) -> Result<(), Invalid> {
        let Tunnel { axis, center_mm: [u, v], radius_mm } = *tunnel;
        let sizes = self.size_mm;
        let to_faces = [u, v, sizes[axis.others()[0]] - u, sizes[axis.others()[1]] - v];
        let overlaps = |other: &Tunnel| {
            let apart_mm = (other.center_mm[0] - u).hypot(other.center_mm[1] - v);
            !std::ptr::eq(other, tunnel)
                && other.axis == axis
                && apart_mm <= radius_mm + other.radius_mm
        };
        let cause = if to_faces.iter().any(|&mm| mm <= -radius_mm) {
            "lies outside the block".into()
        } else if to_faces.iter().filter(|&&mm| mm < radius_mm).count() > 1 {
            "breaks through more than one side, which could cut the block apart".into()
        } else if let Some(index) = self.tunnels.iter().position(overlaps) {
            format!("overlaps tunnels[{index}], which runs the same way")
        } else {
            return Ok(());
        };
        Err(Invalid::new("", cause))
    }

    pub(super) fn example() -> Self {
        Self { size_mm: [300.0, 60.0, 40.0], tunnels: Vec::new() }
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        Capabilities {
            grain: Grain::Turnable,
            ..Capabilities::solved("3-D elasticity", Layout::Box(self.size_mm))
        }
    }
}

impl Parametric for Solid {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        Parameter::extents(&mut self.size_mm)
    }

    fn tunnels(&self) -> Option<&[Tunnel]> {
        Some(&self.tunnels)
    }

    fn tunnels_mut(&mut self) -> Option<&mut Vec<Tunnel>> {
        Some(&mut self.tunnels)
    }
}
