//! The sparse LDLᵀ factorisation of K − σM, panel by panel, with faer's dense products.
//!
//! faer's own sparse factorisation cannot be cancelled, and solves for a few columns far more slowly.

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::elimination::{eliminate, invert};
use crate::layout::{PIECE, Panel};
use crate::{Error, Job, Pencil};

/// What multiplies the diagonal of a held unknown. Its motion is then far below rounding.
const HELD_STIFFENING: f64 = 1e40;

/// The factor at one shift.
pub(crate) struct Factor<'a> {
    pub(crate) pencil: &'a Pencil,
    pub(crate) entries: Entries,
}

/// The numbers of a factor.
#[derive(Default)]
pub(crate) struct Entries {
    pub(crate) shift: f64,
    purpose: Purpose,
    /// For each panel, the inverse of its square of L, and then its rows of −L.
    pub(crate) values: Vec<f64>,
    /// The diagonal D of LDLᵀ.
    pub(crate) pivots: Vec<f64>,
}

/// What a factor is made for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Purpose {
    #[default]
    Solving,
    /// Only its pivots are of use.
    Counting,
}

impl<'a> Factor<'a> {
    /// The factor with some rising unknowns `held` at zero.
    pub(crate) fn new(
        pencil: &'a Pencil,
        held: &[usize],
        shift: f64,
        purpose: Purpose,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let Pencil { stiffness, mass, panels, shared_panels, spare } = pencil;
        let spare = spare.lock().ok().and_then(|mut spare| spare.take()).unwrap_or_default();
        let is_alike = (spare.shift, spare.purpose) == (shift, purpose) && !spare.pivots.is_empty();
        let (known, unknown) = panels.split_at(if is_alike { *shared_panels } else { 0 });
        let Entries { mut values, mut pivots, .. } = spare;
        values.truncate(known.last().map_or(0, |panel| panel.entries().end));
        pivots.truncate(known.last().map_or(0, |panel| panel.columns.end));
        let entries = pencil.factor_entries();
        values.reserve_exact(entries - values.len());
        let mut places = vec![0; stiffness.size()];
        let mut scratch = Vec::new();
        let mut held = held.iter().peekable();
        for panel in unknown {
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

            while let Some(column) = held.next_if(|&&column| column < panel.columns.end) {
                let diagonal = &mut panel_values[(column - panel.columns.start) * (width + 1)];
                *diagonal = HELD_STIFFENING * stiffness.column(*column).1[0];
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
        Ok(Self { pencil, entries: Entries { shift, purpose, values, pivots } })
    }

    /// The eigenvalues below the shift. Each gives D a negative entry, as does each spring.
    pub(crate) fn values_below(&self) -> Result<usize, Error> {
        let negative = self.entries.pivots.iter().filter(|&&pivot| pivot < 0.0).count();
        let springs = self.pencil.stiffness.size() - self.pencil.mass.size();
        negative.checked_sub(springs).ok_or(Error::Singular)
    }
}

impl Drop for Factor<'_> {
    /// Leaves the numbers for the next problem on the pencil. Nothing waits for them, so that two
    /// threads each make a whole factor.
    fn drop(&mut self) {
        if let Some(mut spare) =
            self.pencil.spare.lock().ok().filter(|_| self.pencil.shared_panels > 0)
        {
            *spare = Some(std::mem::take(&mut self.entries));
        }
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
