//! Small problems on a dense solver, which may be on another device.
//!
//! It is given M x = μ (K − σM) x. The largest μ = 1/(λ − σ) are the lowest λ, and a dense solver's
//! error is a share of its largest value, so these are the accurate ones. M may be singular.

use faer::MatRef;
use nalgebra::DMatrix;
use nalgebra_sparse::CscMatrix;

use crate::factor::Factor;
use crate::{Eigenpairs, Search, symmetric};

/// A dense generalised eigensolver, and what to do when it falls short.
pub trait Dense: Sync {
    /// Whether it should have a problem of this size.
    fn takes(&self, unknowns: usize) -> bool;

    /// Every μ of A x = μ B x in rising order, and a column for each with xᵀBx = 1. Only the lower
    /// triangles are given, and B should be positive definite. An error is a cause in words.
    fn solve(&self, a: DMatrix<f64>, b: DMatrix<f64>) -> Result<(Vec<f64>, DMatrix<f64>), String>;

    /// It has failed. Lanczos takes over, unless this returns the error to end with.
    fn fall_back(&self, cause: String) -> Result<(), String>;

    /// Its answer was short of the residual asked for, and Lanczos goes on from it.
    fn fell_short(&self) {}
}

/// Up to `search.count` pairs. `factor` is that of K − σM, and serves only to measure their residuals.
pub(crate) fn lowest(
    dense: &dyn Dense,
    [stiffness, mass]: [&CscMatrix<f64>; 2],
    factor: &Factor<'_>,
    search: Search<'_>,
) -> Result<Eigenpairs, String> {
    let (size, whole_mass) = (mass.nrows(), DMatrix::from(mass));
    let shifted = without_springs(stiffness, size) - &whole_mass * search.shift;
    let (mus, columns) = dense.solve(whole_mass, shifted)?;
    if !mus.iter().chain(&columns).all(|number| number.is_finite()) {
        return Err("its answer holds a number that is not finite".into());
    }

    // Below this a value is rounding, and its vector has no mass.
    let least = mus.last().map_or(0.0, |largest| largest * size as f64 * f64::EPSILON);
    let mus: Vec<_> = mus.into_iter().rev().take(search.count).filter(|&mu| mu > least).collect();
    // xᵀMx = μ.
    let vectors =
        DMatrix::from_fn(size, mus.len(), |i, j| columns[(i, size - 1 - j)] / mus[j].sqrt());

    let found = MatRef::from_column_major_slice(vectors.as_slice(), size, mus.len());
    let mut misses = factor.solve(symmetric::multiply(mass, found));
    for (index, mu) in mus.iter().enumerate() {
        let pairs = misses.col_mut(index).iter_mut().zip(found.col(index).iter());
        pairs.for_each(|(image, entry)| *image = *image / mu - entry);
    }
    let weighted = symmetric::multiply(mass, misses.as_ref());
    let residual = |index| (misses.col(index).transpose() * weighted.col(index)).abs().sqrt();
    Ok(Eigenpairs {
        values: mus.iter().map(|mu| search.shift + mu.recip()).collect(),
        residuals: (0..mus.len()).map(residual).collect(),
        vectors,
        is_dense: true,
    })
}

/// The lower triangle of K, with each spring's row replaced by its k·c·cᵀ.
fn without_springs(stiffness: &CscMatrix<f64>, size: usize) -> DMatrix<f64> {
    let mut plain = DMatrix::zeros(size, size);
    let mut stretches = DMatrix::zeros(stiffness.nrows() - size, size);
    let mut compliances = vec![0.0; stretches.nrows()];
    for (row, column, &value) in stiffness.triplet_iter() {
        match row.checked_sub(size) {
            None => plain[(row, column)] = value,
            Some(spring) if column < size => stretches[(spring, column)] = value,
            Some(spring) => compliances[spring] = -value,
        }
    }
    for (stretch, compliance) in stretches.row_iter().zip(compliances) {
        let stretch = stretch.transpose();
        plain.syger(compliance.recip(), &stretch, &stretch, 1.0);
    }
    plain
}
