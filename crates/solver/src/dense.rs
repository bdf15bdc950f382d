//! Small problems on a dense solver, which may be on another device.
//!
//! It is given M x = μ (K − σM) x. The largest μ = 1/(λ − σ) are the lowest λ, and a dense solver's
//! error is a share of its largest value, so these are the accurate ones. M may be singular.

use std::sync::atomic::AtomicBool;

use nalgebra::DMatrix;

use crate::block::{self, LANES, Weights};
use crate::factor::Factor;
use crate::{DenseSolver, Eigenpairs, Pencil, Search, SymmetricMatrix};

/// Up to `search.count` pairs. `factor` is that of K − σM, and serves only to measure their residuals.
pub(crate) fn lowest(
    dense: &dyn DenseSolver,
    factor: &Factor<'_>,
    held: &[usize],
    search: Search<'_>,
) -> Result<Eigenpairs, String> {
    let Pencil { stiffness, mass, .. } = factor.pencil;
    let size = mass.size();
    let mut whole_mass = mass.to_dense();
    let mut shifted = without_springs(stiffness, size) - &whole_mass * search.shift;
    for &unknown in held {
        for matrix in [&mut whole_mass, &mut shifted] {
            matrix.fill_row(unknown, 0.0);
            matrix.fill_column(unknown, 0.0);
        }
        shifted[(unknown, unknown)] = 1.0;
    }
    let (mus, columns) = dense.solve(whole_mass, shifted)?;
    if !mus.iter().chain(&columns).all(|number| number.is_finite()) {
        return Err("its answer holds a number that is not finite".into());
    }

    // Below this a value is rounding, and its vector has no mass.
    let min_mu = mus.last().map_or(0.0, |largest| largest * size as f64 * f64::EPSILON);
    let mus: Vec<_> = mus.into_iter().rev().take(search.count).filter(|&mu| mu > min_mu).collect();
    // xᵀMx = μ.
    let vectors =
        DMatrix::from_fn(size, mus.len(), |i, j| columns[(i, size - 1 - j)] / mus[j].sqrt());

    let mut residuals = Vec::new();
    for (found, mus) in block::split(vectors.as_view()).into_iter().zip(mus.chunks(LANES)) {
        let image = factor.solve(block::multiply(mass, &found), (&AtomicBool::new(false)).into());
        let inverses =
            Weights::from_partial_diagonal(&Vec::from_iter(mus.iter().map(|mu| 1.0 / mu)));
        let terms = [image.map_err(|error| error.to_string())?, found];
        let residual_vectors = block::products(&terms, &[inverses, -Weights::identity()]);
        let squares =
            block::inner(&[block::multiply(mass, &residual_vectors)], &residual_vectors)[0];
        residuals.extend((0..mus.len()).map(|lane| squares[(lane, lane)].abs().sqrt()));
    }
    Ok(Eigenpairs {
        values: mus.iter().map(|mu| search.shift + mu.recip()).collect(),
        residuals,
        vectors,
        is_dense: true,
    })
}

/// The lower triangle of K, with each spring's row replaced by its k·c·cᵀ.
fn without_springs(stiffness: &SymmetricMatrix, size: usize) -> DMatrix<f64> {
    let bordered = stiffness.to_dense();
    let mut plain = bordered.view((0, 0), (size, size)).into_owned();
    for spring in size..stiffness.size() {
        let stretch = bordered.row(spring).columns(0, size).transpose();
        plain.syger(-bordered[(spring, spring)].recip(), &stretch, &stretch, 1.0);
    }
    plain
}
