//! A membrane: a deflection w against a uniform tension.
//!
//! ```text
//! uᵀKu = ∫ T |∇w|² dA        uᵀMu = ∫ ρh w² dA
//! ```
//!
//! T is the tension for each unit of length, ρ the density and h the thickness.

use eigentone_outline::Point;
use nalgebra::{DMatrix, Vector3};

/// R such that |R·∇w|² is twice the energy in a unit of volume.
pub(super) fn stiffness_root(thickness_m: f64, tension_n_m: f64) -> DMatrix<f64> {
    DMatrix::identity(2, 2) * (tension_n_m / thickness_m).sqrt()
}

/// ∇w, and then zeros, for a motion along `direction` whose size has this gradient.
pub(super) fn strains(direction: Vector3<f64>, slope: Point) -> [f64; 6] {
    [direction.z * slope.x, direction.z * slope.y, 0.0, 0.0, 0.0, 0.0]
}
