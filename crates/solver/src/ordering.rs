//! A fill-reducing order.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::linalg::amd;
use nalgebra_sparse::pattern::SparsityPattern;

use crate::Error;
use crate::factor::faer_pattern;

/// The vertices of a graph, given as a lower triangle, in a good order for elimination.
///
/// Order a mesh's nodes with this, and number the unknowns to match. That graph is far smaller
/// than the matrix, and the matrix never needs permuting.
pub fn elimination_order(lower: &SparsityPattern) -> Result<Vec<usize>, Error> {
    let size = lower.major_dim();
    let (mut order, mut inverse) = (vec![0; size], vec![0; size]);
    let mut scratch = MemBuffer::new(amd::order_scratch::<usize>(size, lower.nnz()));
    amd::order(
        &mut order,
        &mut inverse,
        faer_pattern(lower),
        amd::Control::default(),
        MemStack::new(&mut scratch),
    )
    .map_err(|_| Error::TooLarge)?;
    Ok(order)
}
