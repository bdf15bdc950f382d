//! 3-D elasticity on a body of revolution, one Fourier harmonic n at a time.
//!
//! The displacement is u cos nφ along r, v sin nφ round the axis, and w cos nφ along z.
//!
//! ```text
//! uᵀKu = ∫ εᵀCε 2πr dr dz        uᵀMu = ∫ ρ (u² + v² + w²) 2πr dr dz
//! ε = (∂u/∂r, (u + nv)/r, ∂w/∂z, ∂v/∂r − (nu + v)/r, ∂u/∂z + ∂w/∂r, ∂v/∂z − nw/r)
//! ```
//!
//! C is the material's stiffness and ρ its density. The three fields move (u, v, w) along (1, 1, 0),
//! (1, −1, 0) and (0, 0, 1). Smoothness on the axis then asks only that some fields be zero there.

use eigentone_outline::Point;
use nalgebra::{DMatrix, Vector3};

use crate::fem::elasticity::Elasticity;

/// R such that RᵀR = C.
pub(super) fn stiffness_root(material: &Elasticity) -> DMatrix<f64> {
    material.stiffness_root(&[0, 1, 2, 3, 4, 5])
}

/// Whether a field must be zero on the axis.
pub(super) fn is_held_on_axis(harmonic: usize, field: usize) -> bool {
    [true, harmonic != 1, harmonic != 0][field]
}

/// ε for a motion along `direction`, whose size is `over_r` times r and has this gradient.
pub(super) fn strains(
    harmonic: usize,
    direction: Vector3<f64>,
    over_r: f64,
    slope: Point,
) -> [f64; 6] {
    let [u, v, w]: [f64; 3] = direction.into();
    let n = harmonic as f64;
    [
        u * slope.x,
        (u + n * v) * over_r,
        w * slope.y,
        v * slope.x - (n * u + v) * over_r,
        u * slope.y + w * slope.x,
        v * slope.y - n * w * over_r,
    ]
}
