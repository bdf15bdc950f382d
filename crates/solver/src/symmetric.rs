//! A sparse symmetric matrix, stored as its lower triangle.

use std::ops::Range;

use nalgebra::DMatrix;
use nalgebra_sparse::CscMatrix;

/// A sparse symmetric matrix, as columns from the diagonal down. Those of one node share one list
/// of rows, which halves the memory that compressed columns would take.
#[derive(Debug, Clone, Default)]
pub struct SymmetricMatrix {
    /// Where each one's rows start, and its values.
    columns: Vec<(usize, Range<usize>)>,
    rows: Vec<u32>,
    values: Vec<f64>,
}

impl SymmetricMatrix {
    /// No columns yet, and room for some entries.
    pub fn with_capacity(entries: usize) -> Self {
        Self { values: Vec::with_capacity(entries), ..Self::default() }
    }

    /// The number of columns.
    pub fn size(&self) -> usize {
        self.columns.len()
    }

    /// Appends `width` columns of zeros. The first has these rising rows, and each next one loses one.
    pub fn push_node(&mut self, width: usize, rows: impl IntoIterator<Item = usize>) {
        let first = self.rows.len();
        self.rows.extend(rows.into_iter().map(|row| row as u32));
        for start in first..first + width {
            let values = self.values.len()..self.values.len() + self.rows.len() - start;
            self.values.resize(values.end, 0.0);
            self.columns.push((start, values));
        }
    }

    /// Appends one column, from its rising rows and their values.
    pub fn push(&mut self, entries: impl IntoIterator<Item = (u32, f64)>) {
        let rows = self.rows.len();
        let values = self.values.len();
        for (row, value) in entries {
            self.rows.push(row);
            self.values.push(value);
        }
        self.columns.push((rows, values..self.values.len()));
    }

    /// One column's rows and values.
    #[inline]
    pub fn column(&self, index: usize) -> (&[u32], &[f64]) {
        let (rows, values) = &self.columns[index];
        (&self.rows[*rows..][..values.len()], &self.values[values.clone()])
    }

    /// One column's rows, and its values to change.
    #[inline]
    pub fn column_mut(&mut self, index: usize) -> (&[u32], &mut [f64]) {
        let (rows, values) = &self.columns[index];
        (&self.rows[*rows..][..values.len()], &mut self.values[values.clone()])
    }

    /// Whether a column is known to have the rows of the one before, but for the first.
    #[inline]
    pub fn continues(&self, index: usize) -> bool {
        let end = |index: usize| self.columns[index].0 + self.columns[index].1.len();
        index > 0
            && self.columns[index - 1].0 + 1 == self.columns[index].0
            && end(index - 1) == end(index)
    }

    /// Adds another lower triangle, which may be larger. Only the columns that it meets are rewritten.
    pub fn add(&mut self, other: &CscMatrix<f64>) {
        self.columns.resize(self.size().max(other.ncols()), (0, 0..0));
        for (index, column) in other.col_iter().enumerate().filter(|column| column.1.nnz() > 0) {
            let (rows, values) = self.column(index);
            let more = column.row_indices().iter().map(|&row| row as u32).zip(column.values());
            let mut all: Vec<_> = rows
                .iter()
                .copied()
                .zip(values)
                .chain(more)
                .map(|(row, &value)| (row, value))
                .collect();
            all.sort_by_key(|entry| entry.0);
            let runs = all.chunk_by(|a, b| a.0 == b.0);
            self.push(runs.map(|run| (run[0].0, run.iter().map(|entry| entry.1).sum())));
            self.columns.swap_remove(index);
        }
    }

    /// The rows and columns that have a place, each at that place. The places must rise.
    pub(crate) fn restricted(&self, places: &[Option<u32>]) -> Self {
        let mut kept = Self::default();
        // Which entries of a node's columns are kept, counted from their common end.
        let mut from_ends = Vec::new();
        let mut first_row = 0;
        let mut skipped = 0;
        for (index, place) in places.iter().enumerate().take(self.size()) {
            let (rows, values) = self.column(index);
            if !self.continues(index) {
                (first_row, skipped) = (kept.rows.len(), 0);
                from_ends.clear();
                for (at, place) in rows
                    .iter()
                    .enumerate()
                    .filter_map(|(at, &row)| Some((at, places[row as usize]?)))
                {
                    kept.rows.push(place);
                    from_ends.push(rows.len() - at);
                }
            }
            if place.is_some() {
                let start = kept.values.len();
                kept.values.extend(
                    from_ends[skipped..].iter().map(|from_end| values[values.len() - from_end]),
                );
                kept.columns.push((first_row + skipped, start..kept.values.len()));
            }
            skipped += usize::from(from_ends.get(skipped) == Some(&rows.len()));
        }
        kept
    }

    /// The lower triangle as a dense matrix, with zeros above.
    pub fn to_dense(&self) -> DMatrix<f64> {
        let mut dense = DMatrix::zeros(self.size(), self.size());
        for column in 0..self.size() {
            let (rows, values) = self.column(column);
            rows.iter()
                .zip(values)
                .for_each(|(&row, &value)| dense[(row as usize, column)] = value);
        }
        dense
    }
}

impl From<CscMatrix<f64>> for SymmetricMatrix {
    fn from(lower: CscMatrix<f64>) -> Self {
        let (offsets, rows, values) = lower.disassemble();
        Self {
            columns: offsets.windows(2).map(|ends| (ends[0], ends[0]..ends[1])).collect(),
            rows: rows.into_iter().map(|row| row as u32).collect(),
            values,
        }
    }
}
