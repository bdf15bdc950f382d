//! The sparse LDLᵀ factorisation of K − σM, panel by panel, with faer's dense products.
//!
//! faer's own sparse factorisation cannot be cancelled, and solves for a few columns far more slowly.

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::elimination::{eliminate, invert};
use crate::layout::{PIECE, Panel};
use crate::{Error, Job, SymmetricMatrix};

/// The factor at one shift.
pub(crate) struct Factor<'a> {
    pub(crate) shift: f64,
    pub(crate) panels: &'a [Panel],
    /// For each panel, the inverse of its square of L, and then its rows of −L.
    pub(crate) values: Vec<f64>,
    /// The diagonal D of LDLᵀ.
    pub(crate) pivots: Vec<f64>,
    /// The last rows of K, which are forces.
    springs: usize,
}

/// What a factor is made for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Solving,
    /// Only its pivots are of use.
    Counting,
}

impl<'a> Factor<'a> {
    pub(crate) fn new(
        panels: &'a [Panel],
        [stiffness, mass]: [&SymmetricMatrix; 2],
        shift: f64,
        purpose: Purpose,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let size = stiffness.size();
        let entries = panels.last().map_or(0, |panel| panel.entries().end);
        let mut values = Vec::with_capacity(entries);
        let mut pivots = Vec::with_capacity(size);
        let mut places = vec![0; size];
        let mut scratch = Vec::new();
        for panel in panels {
            job.report_fraction(panel.offset as f64 / entries as f64);
            values.resize(panel.entries().end, 0.0);
            let (done, panel_values) = values.split_at_mut(panel.offset);
            let width = panel.columns.len();
            let rows = panel.columns.clone().chain(panel.rows.iter().map(|&row| row as usize));
            rows.enumerate().for_each(|(place, row)| places[row] = place);
            for (matrix, factor) in [(stiffness, 1.0), (mass, -shift)] {
                for column in panel.columns.start..panel.columns.end.min(matrix.size()) {
                    let (rows, values) = matrix.column(column);
                    let sums = &mut panel_values[column - panel.columns.start..];
                    for (&row, value) in rows.iter().zip(values) {
                        sums[places[row as usize] * width] += factor * value;
                    }
                }
            }

            let sources = Sources { panels, done, pivots: &pivots, places: &places, job };
            if panel_values.len() <= PIECE * width {
                sources.subtract(panel, 0, panel_values, &mut scratch)?;
            } else {
                panel_values.par_chunks_mut(PIECE * width).enumerate().try_for_each(
                    |(index, piece)| sources.subtract(panel, index * PIECE, piece, &mut Vec::new()),
                )?;
            }
            pivots.extend(eliminate(panel_values, width)?);
            if purpose == Purpose::Solving {
                invert(panel_values, width);
            }
        }
        Ok(Self { shift, panels, values, pivots, springs: size - mass.size() })
    }

    /// The eigenvalues below the shift. Each gives D a negative entry, as does each spring.
    pub(crate) fn values_below(&self) -> Result<usize, Error> {
        let negative = self.pivots.iter().filter(|&&pivot| pivot < 0.0).count();
        negative.checked_sub(self.springs).ok_or(Error::Singular)
    }
}

/// The finished part of a factor.
struct Sources<'a> {
    panels: &'a [Panel],
    done: &'a [f64],
    pivots: &'a [f64],
    /// The place of each row in the panel that is being made.
    places: &'a [usize],
    job: Job<'a>,
}

impl Sources<'_> {
    /// Takes L·D·Lᵀ from a `piece` of a panel, which starts at its `first` row.
    fn subtract(
        &self,
        panel: &Panel,
        first: usize,
        piece: &mut [f64],
        scratch: &mut Vec<f64>,
    ) -> Result<(), Error> {
        let width = panel.columns.len();
        for (source, among) in &panel.sources {
            self.job.check_cancelled()?;
            let source = &self.panels[*source];
            let depth = source.columns.len();
            let rows = &source.rows[among.start..];
            let [start, end] = [first, first + piece.len() / width]
                .map(|place| rows.partition_point(|&row| self.places[row as usize] < place));
            let columns = &rows[..among.len()];
            let rows = &rows[start..end];
            if rows.is_empty() {
                continue;
            }

            let entries = &self.done[source.offset + (depth + among.start) * depth..];
            let [scaled, product] =
                carve(scratch, [columns.len() * depth, columns.len() * rows.len()]);
            for (scaled, row) in scaled.chunks_mut(depth).zip(entries.chunks(depth)) {
                let terms = row.iter().zip(&self.pivots[source.columns.clone()]);
                scaled.iter_mut().zip(terms).for_each(|(scaled, (l, d))| *scaled = l * d);
            }
            let below = &entries[start * depth..end * depth];
            multiply([scaled, below], depth, start == 0, product);

            let left = columns[0] as usize - panel.columns.start;
            let is_unbroken = (columns[columns.len() - 1] - columns[0]) as usize == among.len() - 1;
            for (index, (&row, terms)) in rows.iter().zip(product.chunks(among.len())).enumerate() {
                let terms = &terms[..among.len().min(start + index + 1)];
                let sums = &mut piece[(self.places[row as usize] - first) * width + left..];
                if is_unbroken {
                    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum -= term);
                } else {
                    let each = columns.iter().zip(terms);
                    each.for_each(|(column, term)| sums[(column - columns[0]) as usize] -= term);
                }
            }
        }
        Ok(())
    }
}

/// BAᵀ, with all three stored by rows. If it starts with a symmetric square, only that square's lower
/// triangle is made.
fn multiply(factors: [&[f64]; 2], depth: usize, has_square: bool, product: &mut [f64]) {
    use BlockStructure::{Rectangular as Full, TriangularUpper as Upper};
    let [a, b] = factors.map(|rows| MatRef::from_row_major_slice(rows, rows.len() / depth, depth));
    let square = if has_square { a.nrows() } else { 0 };
    // faer is quickest on columns, so it makes the transpose.
    let product = MatMut::from_column_major_slice_mut(product, a.nrows(), b.nrows());
    let (head, tail) = product.split_at_col_mut(square);
    let (near, far) = b.transpose().split_at_col(square);
    if has_square {
        triangular::matmul(head, Upper, Accum::Replace, a, Full, near, Full, 1.0, Par::Seq);
    }
    matmul(tail, Accum::Replace, a, far, 1.0, Par::Seq);
}

/// Slices of these lengths, which hold anything.
fn carve<const N: usize>(scratch: &mut Vec<f64>, lengths: [usize; N]) -> [&mut [f64]; N] {
    scratch.resize(scratch.len().max(lengths.iter().sum()), 0.0);
    let mut rest = scratch.as_mut_slice();
    lengths.map(|length| rest.split_off_mut(..length).expect("it is long enough"))
}
