//! Products of the small dense matrices of one element.

use nalgebra::{DMatrix, DMatrixView};

/// With no more rows than this, nalgebra leaves its blocked kernel for short sums that wait on each other.
const FEW_ROWS: usize = 5;

/// The matrix product AB.
pub(crate) fn product(left: DMatrixView<'_, f64>, right: &DMatrix<f64>) -> DMatrix<f64> {
    if left.nrows() > FEW_ROWS { left * right } else { left.transpose().tr_mul(right) }
}

/// The Gram matrix BᵀB.
pub(crate) fn gram(rows: &DMatrix<f64>) -> DMatrix<f64> {
    // `tr_mul` would not use the blocked kernel.
    rows.transpose() * rows
}

/// A matrix's first rows, each times its factor.
pub(crate) fn scaled_rows(matrix: &DMatrix<f64>, factors: &[f64]) -> DMatrix<f64> {
    let mut entries = Vec::with_capacity(factors.len() * matrix.ncols());
    for column in columns(matrix) {
        entries.extend(column.iter().zip(factors).map(|(entry, factor)| entry * factor));
    }
    DMatrix::from_vec(factors.len(), matrix.ncols(), entries)
}

/// A matrix's columns as slices, which are far quicker to walk than views.
pub(crate) fn columns(matrix: &DMatrix<f64>) -> impl Iterator<Item = &[f64]> + Clone {
    matrix.as_slice().chunks(matrix.nrows().max(1))
}
