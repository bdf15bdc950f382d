//! Algebra on the small dense matrices of one element, by the kernels that factors use.
//!
//! nalgebra's own take two to five times as long at these sizes.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use nalgebra::DMatrix;

use crate::elimination::eliminate;

/// The matrix product AB.
pub fn product(left: &DMatrix<f64>, right: &DMatrix<f64>) -> DMatrix<f64> {
    product_from(left, 0, right)
}

/// The product of B with as many of A's columns as it needs, from the `first`.
pub fn product_from(left: &DMatrix<f64>, first: usize, right: &DMatrix<f64>) -> DMatrix<f64> {
    multiplied(borrowed(left).subcols(first, right.nrows()), borrowed(right))
}

/// The Gram matrix BᵀB.
pub fn gram(rows: &DMatrix<f64>) -> DMatrix<f64> {
    multiplied(borrowed(&rows.transpose()), borrowed(rows))
}

/// FᵀA⁻¹F, given the upper triangle of A, or `None` unless A is positive definite.
pub fn inverse_gram(upper: DMatrix<f64>, columns: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let width = upper.nrows();
    let mut panel = Vec::from(upper.data);
    panel.extend_from_slice(columns.as_slice());
    // With A = LDLᵀ, the columns become −D⁻¹L⁻¹F.
    let pivots = eliminate(&mut panel, width).ok()?;
    let roots: Vec<_> =
        pivots.iter().map(|&pivot| (pivot > 0.0).then(|| pivot.sqrt())).collect::<Option<_>>()?;
    let mut solved = panel.split_off(width * width);
    for column in solved.chunks_mut(width) {
        column.iter_mut().zip(&roots).for_each(|(entry, root)| *entry *= root);
    }
    Some(gram(&DMatrix::from_vec(width, columns.ncols(), solved)))
}

fn borrowed(matrix: &DMatrix<f64>) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(matrix.as_slice(), matrix.nrows(), matrix.ncols())
}

fn multiplied(left: MatRef<'_, f64>, right: MatRef<'_, f64>) -> DMatrix<f64> {
    let (rows, columns) = (left.nrows(), right.ncols());
    let mut entries = vec![0.0; rows * columns];
    let product = MatMut::from_column_major_slice_mut(&mut entries, rows, columns);
    matmul(product, Accum::Replace, left, right, 1.0, Par::Seq);
    DMatrix::from_vec(rows, columns, entries)
}
