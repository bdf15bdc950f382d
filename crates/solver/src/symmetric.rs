//! Operations on symmetric matrices stored as their lower triangle.

use std::array::from_fn;

use faer::{Mat, MatRef};
use nalgebra_sparse::CscMatrix;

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

/// The product of the whole matrix with a block of columns.
pub(crate) fn multiply(lower: &CscMatrix<f64>, block: MatRef<'_, f64>) -> Mat<f64> {
    // Columns go through side by side, so that each entry of the matrix is read once for several.
    const LANES: usize = 4;
    let (offsets, rows, values) = lower.csc_data();
    let mut product = Mat::zeros(block.nrows(), block.ncols());
    for first in (0..block.ncols()).step_by(LANES) {
        let last = (first + LANES).min(block.ncols()) - 1;
        let input: Vec<[f64; LANES]> = (0..block.nrows())
            .map(|row| from_fn(|lane| block[(row, last.min(first + lane))]))
            .collect();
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
        for column in first..=last {
            product
                .col_as_slice_mut(column)
                .iter_mut()
                .zip(&output)
                .for_each(|(entry, lanes)| *entry = lanes[column - first]);
        }
    }
    product
}
