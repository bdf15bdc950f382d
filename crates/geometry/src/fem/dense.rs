//! The rows and columns of the small dense matrices of one element.

pub(crate) use eigentone_solver::small::{gram, inverse_gram, product, product_from};
use nalgebra::DMatrix;

/// Adds some terms, times a factor, to as many of the first sums.
pub(crate) fn add_scaled(sums: &mut [f64], factor: f64, terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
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
