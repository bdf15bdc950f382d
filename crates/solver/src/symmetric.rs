//! Operations on symmetric matrices stored as their lower triangle.

use faer::{Mat, MatRef};
use nalgebra_sparse::CscMatrix;

use crate::threads::in_groups;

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
const LANES: usize = 8;

/// The product of the whole matrix with a block of columns.
pub(crate) fn multiply(lower: &CscMatrix<f64>, block: MatRef<'_, f64>) -> Mat<f64> {
    let mut product = block.to_owned();
    in_groups(product.as_mut(), LANES, lower.nnz(), |mut group| {
        let mut input = vec![[0.0; LANES]; group.nrows()];
        for (lane, column) in group.as_ref().col_iter().enumerate() {
            input.iter_mut().zip(column.iter()).for_each(|(lanes, &entry)| lanes[lane] = entry);
        }
        let output = pulp::Arch::new().dispatch(Lanes { lower, input: &input });
        for (lane, column) in group.as_mut().col_iter_mut().enumerate() {
            column.iter_mut().zip(&output).for_each(|(entry, lanes)| *entry = lanes[lane]);
        }
    });
    product
}

/// A closure would not be inlined where the wider instructions are enabled.
struct Lanes<'a> {
    lower: &'a CscMatrix<f64>,
    input: &'a [[f64; LANES]],
}

impl pulp::WithSimd for Lanes<'_> {
    type Output = Vec<[f64; LANES]>;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> Self::Output {
        let ((offsets, rows, values), input) = (self.lower.csc_data(), self.input);
        let mut output = vec![[0.0; LANES]; input.len()];
        for (column, span) in offsets.windows(2).enumerate() {
            let (along, mut across) = (input[column], output[column]);
            for (&row, &value) in rows[span[0]..span[1]].iter().zip(&values[span[0]..span[1]]) {
                let (given, mut sum) = (input[row], output[row]);
                for lane in 0..LANES {
                    across[lane] += value * given[lane];
                    sum[lane] += value * along[lane];
                }
                output[row] = sum;
            }
            // This overwrites the diagonal's second contribution.
            output[column] = across;
        }
        output
    }
}
