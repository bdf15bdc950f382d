//! One lattice over a sheet, and the jump in the potential on it. Lengths in the equations are in steps.

use std::f64::consts::{PI, TAU};

use eigentone_outline::{Point, Region};
use num_complex::Complex64;

use super::convolution::Convolution;
use super::edges::{
    CORRECTED_STEPS, MIN_DEPTH, Slit, edge_shift_m, edge_term, static_kernel, sum_weight,
};
use crate::wave::KernelTerms;

/// The residual at which a solve stops, over its first. The added mass has the square of that error.
const RESIDUAL: f64 = 3e-3;
const MAX_ITERATIONS: usize = 200;

/// ∫1/r over a unit square, from its centre.
const SELF_INTEGRAL: f64 = 3.525_494;

pub(super) struct Lattice {
    pub(super) step_m: f64,
    /// The cells, in rising order of their columns and rows.
    pub(super) cells: Vec<Cell>,
    thickness_m: f64,
    counts: [usize; 2],
    convolution: Convolution,
    static_spectrum: Vec<Complex64>,
}

pub(super) struct Cell {
    /// The cell's column and row.
    pub(super) at: [usize; 2],
    /// The point of the sheet that moves the cell.
    pub(super) moved_by_m: Point,
    /// What an edge or a slit adds to the cell's diagonal.
    diagonal: f64,
    /// The cell's weight in a sum of the jump over the sheet.
    weight: f64,
}

impl Lattice {
    /// The first centre is at `low`, which lies just outside the low corner of the region's box.
    pub(super) fn new(
        region: &Region,
        thickness_m: f64,
        low: Point,
        step_m: f64,
        is_allowed: impl Fn([usize; 2]) -> bool,
    ) -> Self {
        let [_, high] = region.bounds();
        let counts = [0, 1].map(|axis| ((high - low)[axis] / step_m) as usize + 2);
        let shift_m = edge_shift_m(thickness_m, step_m);
        let slit_beyond =
            |edge_m, normal| Slit::beyond(region, edge_m, normal, thickness_m, step_m);
        let cell = |at: [usize; 2]| {
            let centre_m = low + Point::from(at.map(|index| index as f64 * step_m));
            let (edge_m, normal) = region.nearest_boundary(centre_m);
            let is_inside = region.contains(centre_m);
            let distance_m = (edge_m - centre_m).norm();
            let depth = (shift_m + if is_inside { distance_m } else { -distance_m }) / step_m;
            let is_closed = depth > CORRECTED_STEPS
                || ((is_inside || distance_m < step_m) && slit_beyond(edge_m, normal).is_some());
            let (diagonal, weight) = match is_closed {
                true => (0.0, 1.0),
                false if depth > MIN_DEPTH => (edge_term(depth, normal), sum_weight(depth, normal)),
                false => return None,
            };
            Some(Cell {
                at,
                moved_by_m: if is_inside { centre_m } else { edge_m },
                diagonal,
                weight,
            })
        };
        let all = (0..counts[0]).flat_map(|x| (0..counts[1]).map(move |y| [x, y]));
        let cells = all.filter(|&at| is_allowed(at)).filter_map(cell).collect();
        let convolution = Convolution::new(counts);
        let static_spectrum = convolution
            .spectrum(|at| static_kernel(Point::from(at.map(|index| index as f64))).into());
        let mut lattice = Self { step_m, cells, thickness_m, counts, convolution, static_spectrum };

        for ring in &region.rings {
            let sides: Vec<_> = ring.sides().collect();
            for (edge_m, normal, length_m) in eigentone_geometry::along_sides(&sides, step_m / 3.0)
            {
                let Some(slit) = slit_beyond(edge_m, normal) else { continue };
                let at = ((slit.middle_m - low) / step_m).map(|steps| steps.round() as usize);
                if let Some(cell) = lattice.index_of(at.into()) {
                    // A slit is met once from each of its sides.
                    lattice.cells[cell].diagonal += length_m / (2.0 * step_m * slit.resistance);
                }
            }
        }
        lattice
    }

    pub(super) fn index_of(&self, at: [usize; 2]) -> Option<usize> {
        self.cells.binary_search_by_key(&at, |cell| cell.at).ok()
    }

    /// The volume of air that moves with some deflections at a wavenumber, unless the solve fails. Its
    /// imaginary part is what they radiate.
    pub(super) fn added_volume(&self, k: f64, deflections: &[f64]) -> Option<Complex64> {
        let phase = k * self.step_m;
        let jumps = self.jumps(phase, deflections)?;
        let each = jumps.iter().zip(deflections).zip(&self.cells);
        let thin: Complex64 = each.map(|((jump, w), cell)| jump * w * cell.weight).sum();

        let rows = self.counts[1] + 2;
        let mut bordered = vec![Complex64::ZERO; (self.counts[0] + 2) * rows];
        for (Cell { at: [x, y], .. }, &jump) in self.cells.iter().zip(&jumps) {
            bordered[(x + 1) * rows + y + 1] = jump;
        }
        let squared_differences = |apart: usize| {
            bordered.iter().zip(&bordered[apart..]).map(|(a, b)| (a - b).powi(2)).sum::<Complex64>()
        };
        let squared_jumps: Complex64 = jumps.iter().map(|jump| jump * jump).sum();
        let thick = (squared_differences(1) + squared_differences(rows)
            - phase * phase * squared_jumps)
            / 4.0
            - deflections.iter().map(|w| w * w).sum::<f64>();
        Some((thin * self.step_m + thick * self.thickness_m) * self.step_m.powi(2))
    }

    /// The jump in each cell, by conjugate gradients for a complex symmetric matrix. `phase` is the
    /// wavenumber times the step.
    fn jumps(&self, phase: f64, deflections: &[f64]) -> Option<Vec<Complex64>> {
        let places = self.cells.iter().map(|cell| cell.at);
        let mut spectrum = self.convolution.spectrum(|at| wave_kernel(phase, at));
        spectrum.iter_mut().zip(&self.static_spectrum).for_each(|(sum, term)| *sum += term);
        let inverse = self.inverse_spectrum(phase);
        // A cell with a large diagonal is solved alone, and the rest as an endless sheet would be.
        let centre = static_kernel(Point::zeros());
        let shares: Vec<_> =
            self.cells.iter().map(|cell| centre / (centre + cell.diagonal.max(0.0))).collect();
        let precondition = |residual: &[Complex64]| {
            let shared = residual.iter().zip(&shares).map(|(value, share)| value * share);
            let mut guess = self.convolution.apply(&inverse, places.clone(), shared);
            for ((guess, share), value) in guess.iter_mut().zip(&shares).zip(residual) {
                *guess = (*guess + value * (1.0 - share) / centre) * share;
            }
            guess
        };
        let dot = |a: &[Complex64], b: &[Complex64]| {
            a.iter().zip(b).map(|(a, b)| a * b).sum::<Complex64>()
        };
        let size =
            |values: &[Complex64]| values.iter().map(Complex64::norm_sqr).sum::<f64>().sqrt();

        let mut jumps = vec![Complex64::ZERO; deflections.len()];
        let mut residual: Vec<Complex64> = deflections.iter().map(Complex64::from).collect();
        let tolerance = RESIDUAL * size(&residual);
        let mut direction = jumps.clone();
        let mut last_product = Complex64::ONE;
        for _ in 0..MAX_ITERATIONS {
            if size(&residual) <= tolerance {
                return Some(jumps);
            }
            let guess = precondition(&residual);
            let product = dot(&guess, &residual);
            let kept = product / std::mem::replace(&mut last_product, product);
            direction
                .iter_mut()
                .zip(guess)
                .for_each(|(along, guess)| *along = guess + kept * *along);
            let mut image =
                self.convolution.apply(&spectrum, places.clone(), direction.iter().copied());
            for ((image, along), cell) in image.iter_mut().zip(&direction).zip(&self.cells) {
                *image += along * cell.diagonal;
            }
            let length = product / dot(&direction, &image);
            jumps.iter_mut().zip(&direction).for_each(|(jump, along)| *jump += length * along);
            residual.iter_mut().zip(image).for_each(|(value, image)| *value -= length * image);
        }
        None
    }

    /// The inverse of an endless sheet's spectrum, √(κ² − k²)/2, blurred over the waves that this sheet is
    /// too small to tell apart.
    fn inverse_spectrum(&self, phase: f64) -> Vec<Complex64> {
        let blurred = Complex64::new(phase, -PI / self.counts[0].min(self.counts[1]) as f64);
        let [along_x, along_y] = self.convolution.sizes.map(|size| {
            let square = |wave: usize| 2.0 - 2.0 * (TAU * wave as f64 / size as f64).cos();
            (0..size).map(square).collect::<Vec<_>>()
        });
        let squares = along_x.iter().flat_map(|x| along_y.iter().map(move |y| x + y));
        squares.map(|square| 2.0 * inverse_root(square - blurred * blurred)).collect()
    }
}

/// 1/√z for a z above the real axis, without the sines of its polar form.
fn inverse_root(z: Complex64) -> Complex64 {
    let modulus = z.norm_sqr().sqrt();
    let [real, imaginary] = [z.re, -z.re].map(|part| ((modulus + part).max(0.0) / 2.0).sqrt());
    Complex64::new(real, -imaginary) / modulus
}

/// What a wavenumber adds to [`static_kernel`].
fn wave_kernel(phase: f64, at: [usize; 2]) -> Complex64 {
    let distance = ((at[0].pow(2) + at[1].pow(2)) as f64).sqrt();
    let [real, imaginary] = KernelTerms::at((phase * distance) as f32).rest.map(f64::from);
    let mean_inverse_distance = if at == [0, 0] { SELF_INTEGRAL } else { distance.recip() };
    -phase * phase / (4.0 * PI) * Complex64::new(mean_inverse_distance * real, phase * imaginary)
}
