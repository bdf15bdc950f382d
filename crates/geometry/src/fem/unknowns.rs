//! The numbering of a matrix's rows.

use std::ops::Range;

use nalgebra::{DMatrix, DVectorView};

use super::dense::columns;
use super::elements::BasisFunction;

/// Which functions are free to move, and their places in a vector.
///
/// Each node's unknowns lie together, so that a matrix is made of dense blocks.
#[derive(Debug, Clone)]
pub struct Unknowns {
    /// The nodes in the order of their unknowns. A node's place here is its rank.
    order: Vec<usize>,
    ranks: Vec<usize>,
    /// The first unknown at each rank, and then the number of unknowns.
    starts: Vec<usize>,
    /// Each unknown's slot.
    slots: Vec<usize>,
}

impl Unknowns {
    /// Numbers each node's free slots, which must rise, taking the nodes in `order`.
    pub fn of_slots<Slots: Iterator<Item = usize>>(
        order: &[usize],
        free: impl Fn(usize) -> Slots,
    ) -> Self {
        let mut ranks = vec![0; order.len()];
        let mut starts = vec![0];
        let mut slots = Vec::new();
        for (rank, &node) in order.iter().enumerate() {
            ranks[node] = rank;
            slots.extend(free(node));
            starts.push(slots.len());
        }
        Self { order: order.to_vec(), ranks, starts, slots }
    }

    /// The number of unknowns.
    pub fn count(&self) -> usize {
        self.slots.len()
    }

    /// A function's place, if it is free.
    pub fn place(&self, (node, slot): BasisFunction) -> Option<usize> {
        let (places, slots) = self.at_rank(*self.ranks.get(node)?);
        Some(places.start + slots.binary_search(&slot).ok()?)
    }

    /// A vector as coefficients, slots × nodes.
    pub fn coefficients(&self, slots: usize, vector: DVectorView<'_, f64>) -> DMatrix<f64> {
        let mut coefficients = DMatrix::zeros(slots, self.order.len());
        self.functions()
            .zip(vector)
            .for_each(|((node, slot), &value)| coefficients[(slot, node)] = value);
        coefficients
    }

    /// For each of these unknowns, its place among those of another order on the same mesh.
    pub fn places_in(&self, other: &Self) -> Vec<Option<usize>> {
        self.functions().map(|function| other.place(function)).collect()
    }

    /// The columns of `vectors`, which come from a lower order on the same mesh, in these unknowns.
    pub fn raised(&self, lower: &Self, vectors: &DMatrix<f64>) -> DMatrix<f64> {
        let sources = self.places_in(lower);
        let mut entries = Vec::with_capacity(self.count() * vectors.ncols());
        for column in columns(vectors) {
            entries
                .extend(sources.iter().map(|source| source.map_or(0.0, |source| column[source])));
        }
        entries.resize(self.count() * vectors.ncols(), 0.0);
        DMatrix::from_vec(self.count(), vectors.ncols(), entries)
    }

    /// The function of each unknown.
    pub(crate) fn functions(&self) -> impl Iterator<Item = BasisFunction> {
        let nodes = self.order.iter().enumerate();
        nodes.flat_map(|(rank, &node)| self.at_rank(rank).1.iter().map(move |&slot| (node, slot)))
    }

    pub(crate) fn order(&self) -> &[usize] {
        &self.order
    }

    pub(crate) fn ranks(&self) -> &[usize] {
        &self.ranks
    }

    pub(crate) fn places(&self, node: usize) -> Range<usize> {
        self.at_rank(self.ranks[node]).0
    }

    /// The places of one node's unknowns, and their slots in rising order.
    pub(crate) fn at_rank(&self, rank: usize) -> (Range<usize>, &[usize]) {
        let places = self.starts[rank]..self.starts[rank + 1];
        (places.clone(), &self.slots[places])
    }
}
