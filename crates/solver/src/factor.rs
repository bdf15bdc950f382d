//! The sparse LDLᵀ factorisation of K − σM, panel by panel on faer's dense kernels.
//!
//! faer's own sparse factorisation cannot be cancelled, and solves for a few columns far more slowly.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::ldlt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::triangular_inverse::invert_unit_lower_triangular;
use faer::linalg::triangular_solve::solve_unit_lower_triangular_in_place;
use faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::layout::Panel;
use crate::{Error, Means, Symmetric};

/// The rows of a panel that one thread takes at a time.
const PIECE: usize = 384;

/// The factor at one shift.
pub(crate) struct Factor<'a> {
    pub(crate) shift: f64,
    pub(crate) panels: &'a [Panel],
    /// For each panel, the inverse of its square of L, and then its rows of −L.
    pub(crate) values: Vec<f64>,
    /// D.
    pub(crate) pivots: Vec<f64>,
    /// The last rows of K, which are forces.
    springs: usize,
}

impl<'a> Factor<'a> {
    pub(crate) fn new(
        panels: &'a [Panel],
        [stiffness, mass]: [&Symmetric; 2],
        shift: f64,
        means: Means<'_>,
    ) -> Result<Self, Error> {
        let (size, entries) = (stiffness.size(), panels.last().map_or(0, |own| own.entries().end));
        let (mut values, mut pivots) = (Vec::with_capacity(entries), Vec::with_capacity(size));
        let (mut places, mut scratch) = (vec![0; size], Vec::new());
        for panel in panels {
            means.tell(panel.offset as f64 / entries as f64);
            values.resize(panel.entries().end, 0.0);
            let ((done, own), width) = (values.split_at_mut(panel.offset), panel.columns.len());
            let rows = panel.columns.clone().chain(panel.rows.iter().map(|&row| row as usize));
            rows.enumerate().for_each(|(place, row)| places[row] = place);
            for (matrix, factor) in [(stiffness, 1.0), (mass, -shift)] {
                for column in panel.columns.start..panel.columns.end.min(matrix.size()) {
                    let ((rows, values), sums) =
                        (matrix.column(column), &mut own[column - panel.columns.start..]);
                    for (&row, value) in rows.iter().zip(values) {
                        sums[places[row as usize] * width] += factor * value;
                    }
                }
            }

            let sources = Sources { panels, done, pivots: &pivots, places: &places, means };
            if own.len() <= PIECE * width {
                sources.subtract(panel, 0, own, &mut scratch)?;
            } else {
                own.par_chunks_mut(PIECE * width).enumerate().try_for_each(|(index, piece)| {
                    sources.subtract(panel, index * PIECE, piece, &mut Vec::new())
                })?;
            }
            eliminate(own, width, &mut pivots, &mut scratch)?;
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
    /// Of each row in the panel that is being made.
    places: &'a [usize],
    means: Means<'a>,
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
            self.means.go_on()?;
            let source = &self.panels[*source];
            let (depth, rows) = (source.columns.len(), &source.rows[among.start..]);
            let [start, end] = [first, first + piece.len() / width]
                .map(|place| rows.partition_point(|&row| self.places[row as usize] < place));
            let (columns, rows) = (&rows[..among.len()], &rows[start..end]);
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
            matmul(
                MatMut::from_column_major_slice_mut(product, columns.len(), rows.len()),
                Accum::Replace,
                MatRef::from_row_major_slice(scaled, columns.len(), depth),
                MatRef::from_column_major_slice(
                    &entries[start * depth..end * depth],
                    depth,
                    rows.len(),
                ),
                1.0,
                Par::Seq,
            );

            let left = columns[0] as usize - panel.columns.start;
            let is_unbroken = (columns[columns.len() - 1] - columns[0]) as usize == among.len() - 1;
            for (&row, terms) in rows.iter().zip(product.chunks(columns.len())) {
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

/// Factorises a panel that has had all its sources subtracted.
fn eliminate(
    panel: &mut [f64],
    width: usize,
    pivots: &mut Vec<f64>,
    scratch: &mut Vec<f64>,
) -> Result<(), Error> {
    let (square, below) = panel.split_at_mut(width * width);
    let [lower] = carve(scratch, [width * width]);
    let mut lower = MatMut::from_column_major_slice_mut(lower, width, width);
    lower.copy_from(MatRef::from_row_major_slice(square, width, width));
    let needed = cholesky_in_place_scratch::<f64>(width, Par::Seq, Default::default());
    let mut memory = MemBuffer::new(needed);
    let (stack, no_regularisation) = (MemStack::new(&mut memory), Default::default());
    cholesky_in_place(lower.as_mut(), no_regularisation, Par::Seq, stack, Default::default())
        .map_err(|_| Error::Singular)?;
    let lower = lower.as_ref();
    pivots.extend(lower.diagonal().column_vector().iter());

    // The inverse would be quicker here too, but its rounding would act as an error in K.
    let inverses: Vec<_> = (0..width).map(|index| -lower[(index, index)].recip()).collect();
    below.par_chunks_mut(PIECE * width).for_each(|piece| {
        let rows = piece.len() / width;
        let columns = MatMut::from_column_major_slice_mut(piece, width, rows);
        solve_unit_lower_triangular_in_place(lower, columns, Par::Seq);
        for row in piece.chunks_mut(width) {
            row.iter_mut().zip(&inverses).for_each(|(entry, inverse)| *entry *= inverse);
        }
    });
    square.fill(0.0);
    square.iter_mut().step_by(width + 1).for_each(|entry| *entry = 1.0);
    let inverse = MatMut::from_row_major_slice_mut(square, width, width);
    invert_unit_lower_triangular(inverse, lower, Par::Seq);
    Ok(())
}

/// Slices of these lengths, which hold anything.
fn carve<const N: usize>(scratch: &mut Vec<f64>, lengths: [usize; N]) -> [&mut [f64]; N] {
    scratch.resize(scratch.len().max(lengths.iter().sum()), 0.0);
    let mut rest = scratch.as_mut_slice();
    lengths.map(|length| rest.split_off_mut(..length).expect("it is long enough"))
}
