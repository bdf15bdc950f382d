//! Convolution over a lattice, by the FFT of a box twice its size.

use std::sync::Arc;

use num_complex::Complex64;
use rustfft::{Fft, FftPlanner};

/// The transforms of one lattice. A spectrum holds each wave along x with all of its waves along y.
pub(super) struct Convolution {
    /// The columns and rows of the lattice.
    counts: [usize; 2],
    /// The columns and rows of the box.
    pub(super) sizes: [usize; 2],
    forward: [Arc<dyn Fft<f64>>; 2],
    inverse: [Arc<dyn Fft<f64>>; 2],
}

impl Convolution {
    pub(super) fn new(counts: [usize; 2]) -> Self {
        // A small multiple of a power of two is quick to transform.
        let sizes =
            counts.map(|count| (2 * count).next_multiple_of(count.next_power_of_two().div_ceil(4)));
        let mut planner = FftPlanner::new();
        Self {
            counts,
            sizes,
            forward: sizes.map(|size| planner.plan_fft_forward(size)),
            inverse: sizes.map(|size| planner.plan_fft_inverse(size)),
        }
    }

    /// The spectrum of a kernel that is even along both axes, and is given for each offset.
    pub(super) fn spectrum(&self, kernel: impl Fn([usize; 2]) -> Complex64) -> Vec<Complex64> {
        let [columns, rows] = self.sizes;
        let mut values = vec![Complex64::ZERO; columns * rows];
        for row in 0..=rows / 2 {
            for column in 0..=columns / 2 {
                let value = kernel([column, row]);
                for row in [row, (rows - row) % rows] {
                    values[row * columns + column] = value;
                    values[row * columns + (columns - column) % columns] = value;
                }
            }
        }
        self.transformed(values)
    }

    /// Convolves the values of some cells, and gives the result at the same cells.
    pub(super) fn apply(
        &self,
        spectrum: &[Complex64],
        cells: impl Iterator<Item = [usize; 2]> + Clone,
        values: impl Iterator<Item = Complex64>,
    ) -> Vec<Complex64> {
        let [columns, rows] = self.sizes;
        let mut used_rows = vec![Complex64::ZERO; columns * self.counts[1]];
        cells.clone().zip(values).for_each(|([x, y], value)| used_rows[y * columns + x] = value);
        let mut waves = self.transformed(used_rows.clone());
        waves.iter_mut().zip(spectrum).for_each(|(wave, factor)| *wave *= factor);
        self.inverse[1].process(&mut waves);
        for (y, row) in used_rows.chunks_mut(columns).enumerate() {
            row.iter_mut().zip(waves.chunks(rows)).for_each(|(value, column)| *value = column[y]);
        }
        self.inverse[0].process(&mut used_rows);
        let scale = ((columns * rows) as f64).recip();
        cells.map(|[x, y]| used_rows[y * columns + x] * scale).collect()
    }

    /// The spectrum of the first rows of the box, with zeros in the rest.
    fn transformed(&self, mut first_rows: Vec<Complex64>) -> Vec<Complex64> {
        let [columns, rows] = self.sizes;
        self.forward[0].process(&mut first_rows);
        let mut waves = vec![Complex64::ZERO; columns * rows];
        for (x, column) in waves.chunks_mut(rows).enumerate() {
            column
                .iter_mut()
                .zip(first_rows.chunks(columns))
                .for_each(|(wave, row)| *wave = row[x]);
        }
        self.forward[1].process(&mut waves);
        waves
    }
}
