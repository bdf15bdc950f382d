//! Plane stress: a displacement (u, v) within the plane of a thin body.
//!
//! ```text
//! uᵀKu = ∫ h εᵀCε dA        uᵀMu = ∫ ρh (u² + v²) dA        ε = (∂u/∂x, ∂v/∂y, ∂u/∂y + ∂v/∂x)
//! ```
//!
//! C is the stiffness when the stresses out of the plane are zero, ρ the density and h the thickness.

use eigentone_outline::Point;
use nalgebra::{DMatrix, Vector3};

use crate::fem::elasticity::Elasticity;

/// R such that RᵀR = C.
pub(crate) fn stiffness_root(material: &Elasticity) -> DMatrix<f64> {
    material.stiffness_root(&[0, 1, 3])
}

/// ε, and then zeros, for a motion along `direction` whose size has this gradient.
pub(super) fn strains(direction: Vector3<f64>, slope: Point) -> [f64; 6] {
    [
        direction.x * slope.x,
        direction.y * slope.y,
        direction.x * slope.y + direction.y * slope.x,
        0.0,
        0.0,
        0.0,
    ]
}
