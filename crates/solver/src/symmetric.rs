//! Operations on symmetric matrices stored as their lower triangle.

use std::array::from_fn;

use faer::{Mat, MatRef};
use nalgebra_sparse::CscMatrix;
use rayon::prelude::*;

/// The entries of K − σM, on K's pattern.
pub(crate) fn shifted_values(
    stiffness: &CscMatrix<f64>,
    mass: &CscMatrix<f64>,
    shift: f64,
) -> Vec<f64> {
    let mut values = stiffness.values().to_vec();
    for (index, column) in mass.col_iter().enumerate() {
        let first = stiffness.col_offsets()[index];
        let mut places = stiffness.pattern().lane(index).iter().enumerate();
        for (row, value) in column.row_indices().iter().zip(column.values()) {
            let (place, _) =
                places.find(|place| place.1 == row).expect("M's pattern lies inside K's");
            values[first + place] -= shift * value;
        }
    }
    values
}

/// Columns go through side by side, so that each entry of the matrix is read once for several.
const LANES: usize = 4;

/// The product of the whole matrix with a block of columns.
pub(crate) fn multiply(lower: &CscMatrix<f64>, block: MatRef<'_, f64>) -> Mat<f64> {
    let of_group = |group: usize| {
        let column = |lane: usize| (group * LANES + lane).min(block.ncols() - 1);
        let input: Vec<_> =
            (0..block.nrows()).map(|row| from_fn(|lane| block[(row, column(lane))])).collect();
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || multiply_lanes(lower, &input),
        )
    };
    let groups = 0..block.ncols().div_ceil(LANES);
    // Waking another thread costs more than a small product does.
    let outputs: Vec<_> = if lower.nnz() < 50_000 {
        groups.map(of_group).collect()
    } else {
        groups.into_par_iter().map(of_group).collect()
    };
    Mat::from_fn(block.nrows(), block.ncols(), |row, column| {
        outputs[column / LANES][row][column % LANES]
    })
}

#[inline(always)]
fn multiply_lanes(lower: &CscMatrix<f64>, input: &[[f64; LANES]]) -> Vec<[f64; LANES]> {
    let (offsets, rows, values) = lower.csc_data();
    let mut output = vec![[0.0; LANES]; input.len()];
    for (column, span) in offsets.windows(2).enumerate() {
        let (along, mut across) = (input[column], output[column]);
        for (&row, &value) in rows[span[0]..span[1]].iter().zip(&values[span[0]..span[1]]) {
            across = from_fn(|lane| across[lane] + value * input[row][lane]);
            output[row] = from_fn(|lane| output[row][lane] + value * along[lane]);
        }
        // This overwrites the diagonal's second contribution.
        output[column] = across;
    }
    output
}
