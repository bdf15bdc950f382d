//! Work on tall blocks of columns, shared among threads.
//!
//! The pieces depend on the sizes alone, so no result depends on the number of threads.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rayon::prelude::*;

/// Waking another thread costs more than a pass over fewer entries does.
const LEAST_ENTRIES: usize = 50_000;
/// The rows in one piece of a product.
const ROWS: usize = 1024;

/// Works on each group of `width` columns. Each call reads about `entries` numbers.
pub(crate) fn in_groups(
    mut columns: MatMut<'_, f64>,
    width: usize,
    entries: usize,
    work: impl Fn(MatMut<'_, f64>) + Sync + Send,
) {
    let mut groups = Vec::new();
    while columns.ncols() > 0 {
        let taken = width.min(columns.ncols());
        let (group, rest) = columns.split_at_col_mut(taken);
        groups.push(group);
        columns = rest;
    }
    let together = if entries < LEAST_ENTRIES { usize::MAX } else { 1 };
    groups.into_par_iter().with_min_len(together).for_each(work);
}

/// AᵀB.
pub(crate) fn inner(a: MatRef<'_, f64>, b: MatRef<'_, f64>) -> Mat<f64> {
    let piece = |index: usize| {
        let (first, rows) = (index * ROWS, ROWS.min(a.nrows() - index * ROWS));
        a.subrows(first, rows).transpose() * b.subrows(first, rows)
    };
    let pieces = (0..a.nrows().div_ceil(ROWS)).into_par_iter().with_min_len(together(a));
    let sums: Vec<_> = pieces.map(piece).collect();
    sums.into_iter().fold(Mat::zeros(a.ncols(), b.ncols()), |total, sum| total + sum)
}

/// Adds `factor`·A·`weights` to `sum`.
pub(crate) fn add_product(
    mut sum: MatMut<'_, f64>,
    factor: f64,
    a: MatRef<'_, f64>,
    weights: MatRef<'_, f64>,
) {
    let mut pieces = Vec::new();
    for first in (0..a.nrows()).step_by(ROWS) {
        let rows = ROWS.min(sum.nrows());
        let (piece, rest) = sum.split_at_row_mut(rows);
        pieces.push((piece, a.subrows(first, rows)));
        sum = rest;
    }
    pieces
        .into_par_iter()
        .with_min_len(together(a))
        .for_each(|(sum, a)| matmul(sum, Accum::Add, a, weights, factor, Par::Seq));
}

/// A·`weights`.
pub(crate) fn product(a: MatRef<'_, f64>, weights: MatRef<'_, f64>) -> Mat<f64> {
    let mut sum = Mat::zeros(a.nrows(), weights.ncols());
    add_product(sum.as_mut(), 1.0, a, weights);
    sum
}

/// The pieces of a product with A that are worth a thread.
fn together(a: MatRef<'_, f64>) -> usize {
    LEAST_ENTRIES.div_ceil(ROWS * a.ncols().max(1))
}
