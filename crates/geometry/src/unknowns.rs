//! The numbering of a matrix's rows.

use std::ops::Range;

use nalgebra::{DMatrix, DVectorView};

/// Which (node, field) pairs are free to move, and their places in a vector.
///
/// Each node's unknowns lie together, so that a matrix is made of dense blocks.
#[derive(Debug, Clone)]
pub struct Unknowns {
    fields: usize,
    /// The nodes in the order of their unknowns. A node's place here is its rank.
    order: Vec<usize>,
    /// The first unknown at each rank, and then the number of unknowns.
    starts: Vec<usize>,
    /// Each unknown's field.
    field_of: Vec<usize>,
}

impl Unknowns {
    /// Numbers every pair that `is_held(node, field)` leaves free, taking the nodes in `order`.
    pub fn new(order: &[usize], fields: usize, is_held: impl Fn(usize, usize) -> bool) -> Self {
        let (mut starts, mut field_of) = (vec![0], Vec::new());
        for &node in order {
            field_of.extend((0..fields).filter(|&field| !is_held(node, field)));
            starts.push(field_of.len());
        }
        Self { fields, order: order.to_vec(), starts, field_of }
    }

    /// A vector as coefficients, fields × nodes.
    pub fn coefficients(&self, vector: DVectorView<'_, f64>) -> DMatrix<f64> {
        let mut coefficients = DMatrix::zeros(self.fields, self.order.len());
        self.pairs().zip(vector).for_each(|(pair, &value)| coefficients[pair] = value);
        coefficients
    }

    /// Sets of coefficients as columns. They may come from lower orders on the same mesh.
    pub fn columns<'a>(
        &self,
        sets: impl ExactSizeIterator<Item = &'a DMatrix<f64>>,
    ) -> DMatrix<f64> {
        let count = sets.len();
        let values = sets.flat_map(|coefficients| {
            self.pairs().map(|pair| coefficients.get(pair).copied().unwrap_or(0.0))
        });
        DMatrix::from_iterator(self.field_of.len(), count, values)
    }

    /// Each unknown's field and node.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let nodes = self.order.iter().enumerate();
        nodes.flat_map(|(rank, &node)| self.at_rank(rank).1.iter().map(move |&field| (field, node)))
    }

    pub(crate) fn fields(&self) -> usize {
        self.fields
    }

    pub(crate) fn order(&self) -> &[usize] {
        &self.order
    }

    /// The places of one node's unknowns, and their fields in rising order.
    pub(crate) fn at_rank(&self, rank: usize) -> (Range<usize>, &[usize]) {
        let places = self.starts[rank]..self.starts[rank + 1];
        (places.clone(), &self.field_of[places])
    }
}
