//! Thick-restart block Lanczos on T = (K − σM)⁻¹M, with full reorthogonalisation.
//!
//! T is self-adjoint in the inner product of M, and its largest eigenvalues θ = 1/(λ − σ) are the
//! lowest λ. Each step extends the basis V by a block Q so that T V = V H + Q R Eᵀ, where E picks
//! the newest block of V. For an eigenpair (θ, y) of H, the residual of V y is then |R Eᵀ y|.

use std::sync::atomic::{AtomicBool, Ordering};

use faer::{Mat, MatMut, MatRef};
use nalgebra::DMatrix;
use nalgebra_sparse::CscMatrix;

use crate::factor::Factor;
use crate::subspace::{Block, falling_eigenpairs, with_random_columns};
use crate::threads::add_product;
use crate::{Eigenpairs, Error, Search, symmetric};

const MOST_STEPS: usize = 500;
/// The basis restarts at this many blocks beyond the wanted pairs.
const BLOCKS_BEFORE_RESTART: usize = 8;
/// A start of more than twice this many columns is folded into this many. Each block costs the square
/// of its width to orthogonalise, and a narrow one reaches many pairs with fewer columns in all.
const NARROW: usize = 16;

/// With `may_fold`, a value that repeats more than [`NARROW`] times may be skipped.
pub(crate) fn run(
    factor: &Factor<'_>,
    mass: &CscMatrix<f64>,
    search: Search<'_>,
    may_fold: bool,
    cancel: &AtomicBool,
) -> Result<Eigenpairs, Error> {
    let size = mass.nrows();
    let count = search.count.min(size);
    if count == 0 {
        return Ok(Eigenpairs::unsolved(DMatrix::zeros(size, 0)));
    }
    // Starting from the range of T keeps the null space of M out of the basis.
    let smoothed = |columns: &DMatrix<f64>| {
        let columns = MatRef::from_column_major_slice(columns.as_slice(), size, columns.ncols());
        factor.solve(symmetric::multiply(mass, columns))
    };
    let nothing = DMatrix::zeros(size, 0);
    let known = search.start.unwrap_or(&nothing);
    let unknown = count.saturating_sub(known.ncols());
    let random = unknown.min(2 + unknown / 6);
    let mut start = with_random_columns(known, random, 0);
    let is_folded = may_fold && start.ncols() > 2 * NARROW;
    if is_folded {
        start = &start * with_random_columns(&DMatrix::zeros(start.ncols(), 0), NARROW, 1);
    }

    let mut basis = Block::empty(size);
    let mut projected = Mat::<f64>::zeros(0, 0);
    let mut next = basis.complement(smoothed(&start), 0, mass)?.0;
    let capacity = if is_folded {
        2 * count + 2 * BLOCKS_BEFORE_RESTART * NARROW
    } else {
        (count + BLOCKS_BEFORE_RESTART * next.len()).min(4 * count + 16).max(count + 2 * next.len())
    };
    basis.reserve(capacity);
    // T maps the newest block into the columns from `recent` on, and the next block.
    let (mut recent, mut next_check) = (0, if is_folded { 2 * count } else { count });

    for step in 0..MOST_STEPS {
        if cancel.load(Ordering::Relaxed) {
            return Err(Error::Cancelled);
        }
        let (old, newest) = (basis.len(), next.len());
        basis.append(&next);
        let image = factor.solve(next.weighted);
        let column;
        (next, column) = basis.complement(image.clone(), recent, mass)?;
        recent = old;
        projected.resize_with(old + newest, old + newest, |i, j| {
            if j >= old { column[(i, j - old)] } else { 0.0 }
        });
        if basis.len() < count && next.len() == 0 {
            // An invariant subspace: only fresh directions can leave it.
            let fresh = smoothed(&with_random_columns(&nothing, 2, step as u64 + 100));
            next = basis.complement(fresh, 0, mass)?.0;
        }
        let is_full = basis.len() + next.len() > capacity;
        if basis.len() < next_check && next.len() > 0 && !is_full {
            continue;
        }

        let (thetas, axes) = falling_eigenpairs(projected.as_ref())?;
        let found = count.min(basis.len());
        let residuals = next.coordinates(image.as_ref()) * axes.submatrix(old, 0, newest, found);
        let relative: Vec<_> =
            (0..found).map(|i| residuals.col(i).norm_l2() / thetas[i].abs()).collect();
        let open = found - relative.iter().filter(|&&residual| residual <= search.residual).count();
        if open == 0 {
            // T V y / θ, which is one more inverse iteration at no cost.
            let mut vectors = DMatrix::zeros(size, found);
            let mut sum = MatMut::from_column_major_slice_mut(vectors.as_mut_slice(), size, found);
            let correction = Mat::from_fn(next.len(), found, |i, j| residuals[(i, j)] / thetas[j]);
            add_product(sum.as_mut(), 1.0, basis.vectors.as_ref(), axes.subcols(0, found));
            add_product(sum, 1.0, next.vectors.as_ref(), correction.as_ref());
            return Ok(Eigenpairs {
                values: thetas[..found].iter().map(|theta| search.shift + theta.recip()).collect(),
                residuals: relative,
                vectors,
                is_dense: false,
            });
        }
        if is_full {
            let kept = (count + (capacity - count) / 3).min(basis.len());
            basis = basis.combined(axes.subcols(0, kept));
            basis.reserve(capacity);
            projected = Mat::from_fn(kept, kept, |i, j| if i == j { thetas[i] } else { 0.0 });
            recent = 0;
        }
        // A check costs the cube of the basis, and no column brings in more than one pair.
        next_check = basis.len() + if is_folded { open + open / 2 } else { 0 };
    }
    Err(Error::NotConverged)
}
