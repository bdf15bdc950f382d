//! 3-D elasticity in a flat plate, with Legendre's polynomials through the thickness.
//!
//! ```text
//! uᵀKu = ∫∫ εᵀCε dz dA        uᵀMu = ∫∫ ρ |u|² dz dA        uₐ = Σₖ uₐₖ(x, y) Pₖ(2z/h)
//! ```
//!
//! C is the material's stiffness, ρ its density and h the thickness. Each uₐₖ is one field. The
//! mid-plane is a mirror, so the fields of bending never couple with those of motion in the plane.
//!
//! A field's order in the plane falls as its degree k rises, as in Szabó's trunk space. Each step of
//! refinement then adds a degree through the thickness too, so its error bar is against 3-D elasticity.

use nalgebra::Matrix3;

use crate::fem::elasticity::{Elasticity, VOIGT};
use crate::fem::mirror::Parity;

/// The motion along one axis, times one polynomial through the thickness.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Field {
    pub(crate) axis: usize,
    pub(crate) degree: usize,
    /// The order of its triangles.
    pub(crate) order: usize,
}

impl Field {
    /// The fields at one order that are odd in the mid-plane, which bend the plate, or even.
    pub(crate) fn all(parity: Parity, order: usize) -> Vec<Self> {
        // A deflection of one order more than the rotations can bend without shear.
        let top = order + usize::from(parity == Parity::Odd);
        let of_degree = |degree: usize| {
            let is_along_z = degree.is_multiple_of(2) == (parity == Parity::Odd);
            let order = top - degree;
            (if is_along_z { 2..3 } else { 0..2 }).map(move |axis| Self { axis, degree, order })
        };
        (0..top).flat_map(of_degree).collect()
    }

    /// ∫ Pₖ² dz.
    pub(crate) fn depth_m(self, thickness_m: f64) -> f64 {
        thickness_m / (2 * self.degree + 1) as f64
    }

    /// The stiffness between this field's slope along x, slope along y and value (rows), and those of
    /// another (columns). A value strains the plate through its polynomial's slope along z.
    pub(crate) fn stiffness(
        self,
        other: Self,
        thickness_m: f64,
        material: &Elasticity,
    ) -> Matrix3<f64> {
        let [k, l] = [self.degree, other.degree];
        let is_odd = (k + l) % 2 == 1;
        Matrix3::from_fn(|row, column| {
            let integral = match (row == 2, column == 2) {
                (false, false) if k == l => self.depth_m(thickness_m),
                (true, false) if is_odd && k > l => 2.0,
                (false, true) if is_odd && l > k => 2.0,
                (true, true) if !is_odd => (2 * k.min(l) * (k.min(l) + 1)) as f64 / thickness_m,
                _ => 0.0,
            };
            integral * material.stiffness_pa[(VOIGT[self.axis][row], VOIGT[other.axis][column])]
        })
    }
}
