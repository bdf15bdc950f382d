//! A design's material as it lies in the body, and the slight changes whose energies can be asked for.

use eigentone_model::{Design, Material};

use crate::fem::elasticity::Elasticity;
use crate::fem::morph::Morph;

/// A design's material as it lies in the body.
pub struct OrientedMaterial {
    pub(crate) material: Material,
    pub(crate) grain_rad: f64,
    /// Hooke's law along x, y and z, with the grain turned.
    pub elasticity: Elasticity,
}

impl OrientedMaterial {
    /// The material of a validated design that has a shape.
    pub fn of(design: &Design) -> Self {
        let material = design.material.clone().expect("a validated shape has a material");
        let grain_rad = design.grain_deg.unwrap_or(0.0).to_radians();
        Self { elasticity: Elasticity::new(&material).turned(grain_rad), material, grain_rad }
    }

    /// After a change, unless that is one of shape.
    pub(crate) fn under(&self, change: Option<Change<'_>>) -> Elasticity {
        match change {
            Some(Change::Material(material)) => Elasticity::new(material).turned(self.grain_rad),
            Some(Change::Stretch(axis, by)) => self.elasticity.clone().stretched(axis, by),
            _ => self.elasticity.clone(),
        }
    }
}

/// Something slight that is done to a body.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    /// A change to other moduli.
    Material(&'a Material),
    /// The stiffness that stands for a bar or a block made longer along an axis, by a factor.
    Stretch(usize, f64),
    /// Another shape or tension.
    Shape(&'a Morph),
}
