//! The dense part of a factorisation: one panel's LDLᵀ, a band of [`LANES`] rows at a time.
//!
//! faer's triangular kernels recurse down to tiny products, and take half as long again at these sizes.

use std::array::from_fn;

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::Error;
use crate::block::{LANES, Row, gather};
use crate::layout::PIECE;

/// Turns a panel that has had all its sources subtracted into −L. Returns its pivots.
pub(crate) fn eliminate(panel: &mut [f64], width: usize) -> Result<Vec<f64>, Error> {
    let (square, below) = panel.split_at_mut(width * width);
    let [pivots, scales] = Arch::new().dispatch(Square { square, width })?;
    // The inverse would be quicker here too, but its rounding would act as an error in K.
    below.par_chunks_mut(PIECE * width).for_each(|rows| {
        Arch::new().dispatch(Below { square, scales: &scales, rows });
    });
    Ok(pivots)
}

/// Turns an eliminated panel's square into the inverse of L, which only a solve needs.
pub(crate) fn invert(panel: &mut [f64], width: usize) {
    Arch::new().dispatch(Inverse { square: &mut panel[..width * width], width });
}

/// Solves L x = b in place, given the rows of −L, which lie `width` apart.
#[inline(always)]
fn forward<S: Simd>(simd: S, lower: &[f64], width: usize, block: &mut [Row]) {
    for top in (0..block.len()).step_by(4) {
        let (known, rest) = block.split_at_mut(top);
        let last = rest.len() - 1;
        let lines: [_; 4] = from_fn(|row| &lower[(top + row.min(last)) * width..]);
        let mut sums = gather(simd, from_fn(|row| rest[row.min(last)]), lines, known);
        for column in 0..=last.min(3) {
            rest[column] = sums[column];
            for row in column + 1..4 {
                sums[row].add(simd, lines[row][top + column], &rest[column]);
            }
        }
    }
}

/// Puts each row of a band in a lane.
#[inline(always)]
fn load(band: &[f64], width: usize, block: &mut [Row]) {
    let last = band.len() / width - 1;
    let lines: [_; LANES] = from_fn(|lane| &band[lane.min(last) * width..][..block.len()]);
    for (column, row) in block.iter_mut().enumerate() {
        *row = Row(lines.map(|line| line[column]));
    }
}

/// Puts each lane back in a row of a band, with each column scaled.
#[inline(always)]
fn store(block: &[Row], scales: &[f64], band: &mut [f64], width: usize) {
    for (lane, line) in band.chunks_mut(width).enumerate() {
        let terms = line.iter_mut().zip(block.iter().zip(scales));
        terms.for_each(|(entry, (row, scale))| *entry = row.0[lane] * scale);
    }
}

/// The kernel that takes the lower triangle of a matrix to that of −L.
struct Square<'a> {
    square: &'a mut [f64],
    width: usize,
}

impl WithSimd for Square<'_> {
    /// D, and −1/D.
    type Output = Result<[Vec<f64>; 2], Error>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { square, width } = self;
        let mut pivots = Vec::with_capacity(width);
        let mut scales = Vec::with_capacity(width);
        let mut block = vec![Row::default(); width];
        for top in (0..width).step_by(LANES) {
            let end = width.min(top + LANES);
            let (done, band) = square[..end * width].split_at_mut(top * width);
            load(band, width, &mut block[..end]);
            let (known, diagonal) = block[..end].split_at_mut(top);
            forward(simd, done, width, known);
            store(known, &scales, band, width);

            let last = diagonal.len() - 1;
            for (sums, first) in diagonal.chunks_mut(4).zip((0..).step_by(4)) {
                let lines: [_; 4] = from_fn(|row| &band[last.min(first + row) * width..]);
                let all = gather(simd, from_fn(|row| sums[row % sums.len()]), lines, known);
                sums.copy_from_slice(&all[..sums.len()]);
            }
            for column in 0..diagonal.len() {
                let found = diagonal[column];
                let pivot = diagonal[column].0[column];
                if pivot == 0.0 || !pivot.is_finite() {
                    return Err(Error::Singular);
                }
                let scale = -pivot.recip();
                for row in column + 1..diagonal.len() {
                    band[row * width + top + column] = found.0[row] * scale;
                    diagonal[row].add(simd, found.0[row] * scale, &found);
                }
                pivots.push(pivot);
                scales.push(scale);
            }
        }
        Ok([pivots, scales])
    }
}

/// The kernel that takes some rows under a finished square to those of −L.
struct Below<'a> {
    square: &'a [f64],
    /// −1/D, for the pivots D.
    scales: &'a [f64],
    rows: &'a mut [f64],
}

impl WithSimd for Below<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let width = self.scales.len();
        let mut block = vec![Row::default(); width];
        for band in self.rows.chunks_mut(LANES * width) {
            load(band, width, &mut block);
            forward(simd, self.square, width, &mut block);
            store(&block, self.scales, band, width);
        }
    }
}

/// The kernel that takes the lower triangle of −L to the whole of L⁻¹.
struct Inverse<'a> {
    square: &'a mut [f64],
    width: usize,
}

impl WithSimd for Inverse<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { square, width } = self;
        let mut block = vec![Row::default(); width];
        for left in (0..width).step_by(LANES) {
            let columns = left..width.min(left + LANES);
            block.fill(Row::default());
            columns.clone().for_each(|column| block[column].0[column - left] = 1.0);
            forward(simd, &square[left * (width + 1)..], width, &mut block[left..]);
            for (line, row) in square.chunks_mut(width).zip(&block) {
                line[columns.clone()]
                    .iter_mut()
                    .zip(row.0)
                    .for_each(|(entry, value)| *entry = value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};

    use super::*;

    #[test]
    fn a_panel_of_any_size_gives_back_the_factors_that_it_was_made_from() {
        let mut random = fastrand::Rng::with_seed(1);
        for (width, below) in
            (1..=21).flat_map(|width| [0, 5, PIECE + 9].map(|below| (width, below)))
        {
            let lower = DMatrix::from_fn(width + below, width, |row, column| {
                if row > column { random.f64() - 0.5 } else { f64::from(row == column) }
            });
            let pivots = DVector::from_fn(width, |_, _| [-2.0, 0.5, 3.0][random.usize(..3)]);
            let square = lower.rows(0, width);
            let mut panel = &lower * DMatrix::from_diagonal(&pivots) * square.transpose();
            panel.fill_upper_triangle(f64::NAN, 1);
            let mut expected = -&lower;
            expected.rows_mut(0, width).copy_from(&square.try_inverse().unwrap());

            let mut by_rows = panel.transpose();
            let found = eliminate(by_rows.as_mut_slice(), width).unwrap();
            invert(by_rows.as_mut_slice(), width);
            assert!((DVector::from(found) - pivots).norm() < 1e-10);
            assert!((by_rows.transpose() - expected).norm() < 1e-9, "{width} and {below}");
        }
    }

    #[test]
    fn a_zero_pivot_is_refused() {
        assert_eq!(eliminate(&mut [1.0, 0.0, 2.0, 4.0], 2), Err(Error::Singular));
    }
}
