//! A fill-reducing order, and the size of the factor that it leads to.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;
use nalgebra_sparse::pattern::SparsityPattern;

use crate::Error;

/// The vertices of a graph, given as a lower triangle, in a good order for elimination.
///
/// Order a mesh's nodes with this, and number the unknowns to match. That graph is far smaller
/// than the matrix, and the matrix never needs permuting.
pub fn elimination_order(lower: &SparsityPattern) -> Result<Vec<usize>, Error> {
    let size = lower.major_dim();
    let offsets = lower.major_offsets();
    let rows = lower.minor_indices();
    let mut order = vec![0; size];
    let mut inverse = vec![0; size];
    let mut scratch = MemBuffer::new(amd::order_scratch::<usize>(size, lower.nnz()));
    amd::order(
        &mut order,
        &mut inverse,
        SymbolicSparseColMatRef::new_checked(size, size, offsets, None, rows),
        amd::Control::default(),
        MemStack::new(&mut scratch),
    )
    .map_err(|_| Error::TooLarge)?;
    Ok(order)
}

/// The entries of the factor, if each vertex has `sizes` unknowns and they go in `order`. It is known
/// from the graph alone, before any matrix is made.
pub fn factor_entries(lower: &SparsityPattern, order: &[usize], sizes: &[usize]) -> usize {
    let mut ranks = vec![0; order.len()];
    let mut earlier = vec![Vec::new(); order.len()];
    order.iter().enumerate().for_each(|(rank, &vertex)| ranks[vertex] = rank);
    for [a, b] in lower.entries().map(|(a, b)| [ranks[a], ranks[b]]) {
        earlier[a.max(b)].push(a.min(b));
    }
    // A row of the factor meets each column on the way up the elimination tree from its own entries.
    let mut parents = vec![usize::MAX; order.len()];
    let mut met_by = vec![usize::MAX; order.len()];
    let mut entries = 0_usize;
    for (row, columns) in earlier.into_iter().enumerate() {
        let size = sizes[order[row]];
        let mut before = 0;
        met_by[row] = row;
        for mut column in columns {
            while std::mem::replace(&mut met_by[column], row) != row {
                before += sizes[order[column]];
                parents[column] = parents[column].min(row);
                column = parents[column];
            }
        }
        entries = entries.saturating_add(size * before + size * (size + 1) / 2);
    }
    entries
}
