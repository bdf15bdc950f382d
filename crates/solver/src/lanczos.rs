//! Thick-restart block Lanczos on T = (K − σM)⁻¹M, with full reorthogonalisation.
//!
//! T is self-adjoint in the inner product of M, and its largest eigenvalues θ = 1/(λ − σ) are the
//! lowest λ. Each step extends the basis V by a block Q so that T V = V H + Q R Eᵀ, where E picks
//! the newest block of V. For an eigenpair (θ, y) of H, the residual of V y is then |R Eᵀ y|.

use std::sync::atomic::{AtomicBool, Ordering};

use faer::{Mat, MatRef};
use nalgebra::DMatrix;
use nalgebra_sparse::CscMatrix;

use crate::factor::Factor;
use crate::subspace::{Block, falling_eigenpairs, with_random_columns};
use crate::{Eigenpairs, Error, Search, symmetric};

const MOST_STEPS: usize = 500;
/// The basis restarts at this many blocks beyond the wanted pairs.
const BLOCKS_BEFORE_RESTART: usize = 8;

pub(crate) fn run(
    factor: &Factor<'_>,
    mass: &CscMatrix<f64>,
    search: Search<'_>,
    cancel: &AtomicBool,
) -> Result<Eigenpairs, Error> {
    let size = mass.nrows();
    let count = search.count.min(size);
    if count == 0 {
        return Ok(Eigenpairs {
            values: Vec::new(),
            residuals: Vec::new(),
            vectors: DMatrix::zeros(size, 0),
        });
    }
    let apply = |weighted: Mat<f64>| {
        let mut columns = weighted;
        factor.solve(columns.as_mut());
        columns
    };
    // Starting from the range of T keeps the null space of M out of the basis.
    let smoothed = |columns: &DMatrix<f64>| {
        let columns = MatRef::from_column_major_slice(columns.as_slice(), size, columns.ncols());
        apply(symmetric::multiply(mass, columns))
    };
    let nothing = DMatrix::zeros(size, 0);
    let known = search.start.unwrap_or(&nothing);
    let unknown = count.saturating_sub(known.ncols());
    let random = unknown.min(2 + unknown / 6);

    let mut basis = Block::empty(size);
    let mut projected = Mat::<f64>::zeros(0, 0);
    let mut next = basis.complement(smoothed(&with_random_columns(known, random, 0)), mass)?;
    let capacity = (count + BLOCKS_BEFORE_RESTART * next.len())
        .min(4 * count + 16)
        .max(count + 2 * next.len());

    for step in 0..MOST_STEPS {
        if cancel.load(Ordering::Relaxed) {
            return Err(Error::Cancelled);
        }
        let (old, newest) = (basis.len(), next.len());
        basis.append(&next);
        let image = apply(next.weighted);
        let column = basis.coordinates(image.as_ref());
        projected.resize_with(old + newest, old + newest, |i, j| {
            if j >= old { column[(i, j - old)] } else { 0.0 }
        });
        next = basis.complement(image.clone(), mass)?;
        if basis.len() < count && next.len() == 0 {
            // An invariant subspace: only fresh directions can leave it.
            next = basis
                .complement(smoothed(&with_random_columns(&nothing, 2, step as u64 + 100)), mass)?;
        }
        if basis.len() < count && next.len() > 0 {
            continue;
        }

        let (thetas, axes) = falling_eigenpairs(projected.as_ref())?;
        let found = count.min(basis.len());
        let residuals = next.coordinates(image.as_ref()) * axes.submatrix(old, 0, newest, found);
        let relative: Vec<_> =
            (0..found).map(|i| residuals.col(i).norm_l2() / thetas[i].abs()).collect();
        if relative.iter().all(|&residual| residual <= search.residual) {
            // T V y / θ, which is one more inverse iteration at no cost.
            let (ritz, correction) =
                (&basis.vectors * axes.subcols(0, found), &next.vectors * &residuals);
            return Ok(Eigenpairs {
                values: thetas[..found].iter().map(|theta| search.shift + theta.recip()).collect(),
                residuals: relative,
                vectors: DMatrix::from_fn(size, found, |i, j| {
                    ritz[(i, j)] + correction[(i, j)] / thetas[j]
                }),
            });
        }
        if basis.len() + next.len() > capacity {
            let kept = (count + (capacity - count) / 3).min(basis.len());
            basis = basis.combined(axes.subcols(0, kept));
            projected = Mat::from_fn(kept, kept, |i, j| if i == j { thetas[i] } else { 0.0 });
        }
    }
    Err(Error::NotConverged)
}
