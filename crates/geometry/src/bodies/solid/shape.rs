//! The shape of a block with tunnels.

use eigentone_model::{Patch, Solid, Tunnel};
use nalgebra::Vector3;

use crate::fem::faces::Faces;

/// A tunnel through a block, in metres.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bore {
    /// The two axes that the tunnel does not follow.
    pub(crate) across: [usize; 2],
    pub(crate) centre_m: [f64; 2],
    pub(crate) radius_m: f64,
}

impl Bore {
    /// The tunnel that would lie under a patch on the top, to mark where the grid must be fine.
    pub(crate) fn under(Patch { centre_mm, radius_mm }: Patch) -> Self {
        Self { across: [0, 1], centre_m: centre_mm.map(|mm| mm / 1e3), radius_m: radius_mm / 1e3 }
    }

    /// The stretch of `axis` that lies inside it, at one place on another axis that it crosses.
    pub(crate) fn chord(&self, axis: usize, other: usize, at: f64) -> Option<[f64; 2]> {
        let place = [[axis, other], [other, axis]].iter().position(|&axes| axes == self.across)?;
        let half = (self.radius_m.powi(2) - (at - self.centre_m[1 - place]).powi(2)).sqrt();
        (half > 0.0).then(|| [self.centre_m[place] - half, self.centre_m[place] + half])
    }

    /// The vector from the tunnel's centre line to a point.
    pub(super) fn offset(&self, point: Vector3<f64>) -> Vector3<f64> {
        (0..2)
            .map(|place| {
                Vector3::ith(self.across[place], point[self.across[place]] - self.centre_m[place])
            })
            .sum()
    }
}

/// A block with one corner at the origin.
#[derive(Debug, Clone)]
pub struct SolidShape {
    /// The block's size along x, y and z.
    pub size_m: [f64; 3],
    pub(crate) bores: Vec<Bore>,
    pub(crate) faces: Faces,
}

impl SolidShape {
    pub(crate) fn new(solid: &Solid) -> Self {
        let bore = |&Tunnel { axis, center_mm, radius_mm }: &Tunnel| Bore {
            across: axis.others(),
            ..Bore::under(Patch { centre_mm: center_mm, radius_mm })
        };
        Self {
            size_m: solid.size_mm.map(|mm| mm / 1e3),
            bores: solid.tunnels.iter().map(bore).collect(),
            faces: Faces::FREE,
        }
    }

    pub(crate) fn contains(&self, point: Vector3<f64>) -> bool {
        (0..3).all(|axis| (0.0..=self.size_m[axis]).contains(&point[axis]))
            && self
                .bores
                .iter()
                .all(|bore| bore.offset(point).norm() >= bore.radius_m * (1.0 - 1e-9))
    }
}
