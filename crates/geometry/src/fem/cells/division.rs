//! A choice of cells that cover the material, each with its order.

use std::sync::Arc;

use eigentone_mesh::Vector;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::cell::{ALL_AXES, Axes, Cell};
use super::domain::Domain;
use super::fragment::Bounds;

/// In a division's code, this plus some [`Axes`] is a cell that is split across those. A lower number is a leaf's order.
pub(super) const SPLIT: u8 = 16;

/// A cell that carries functions.
#[derive(Clone)]
pub(super) struct Leaf {
    pub(super) cell: Arc<Cell>,
    pub(super) order: usize,
}

pub(super) struct Division {
    /// What is done with each cell of the tree, depth first.
    pub(super) code: Vec<u8>,
    /// Those cells.
    pub(super) cells: Vec<Arc<Cell>>,
    /// The leaves, in the same order.
    pub(super) leaves: Vec<Leaf>,
    tree: RTree<GeomWithData<Rectangle<[f64; 3]>, usize>>,
}

impl Division {
    /// The division in which `choose` gives each cell its number in the code.
    pub(super) fn new(domain: &Domain, mut choose: impl FnMut(&Arc<Cell>) -> u8) -> Self {
        let mut code = Vec::new();
        let mut leaves = Vec::new();
        let mut cells = Vec::new();
        let mut pending: Vec<_> = domain.roots.iter().rev().collect();
        while let Some(cell) = pending.pop() {
            code.push(choose(cell));
            cells.push(cell.clone());
            match code[code.len() - 1] {
                split @ SPLIT.. => {
                    let axes: Axes = (split - SPLIT) & ALL_AXES;
                    pending.extend(domain.children(cell, axes).iter().rev())
                }
                order => leaves.push(Leaf { cell: cell.clone(), order: order.into() }),
            }
        }
        let located = |(index, leaf): (usize, &Leaf)| {
            GeomWithData::new(
                Rectangle::from_corners(leaf.cell.bounds[0].into(), leaf.cell.bounds[1].into()),
                index,
            )
        };
        let tree = RTree::bulk_load(leaves.iter().enumerate().map(located).collect());
        Self { code, cells, leaves, tree }
    }

    /// The leaves that meet a box, if only at a corner.
    pub(super) fn touching(&self, [low, high]: Bounds) -> impl Iterator<Item = usize> {
        self.tree
            .locate_in_envelope_intersecting(AABB::from_corners(low.into(), high.into()))
            .map(|found| found.data)
    }

    /// The leaf that holds a point, or is nearest to it.
    pub(super) fn leaf_near(&self, point_m: Vector) -> usize {
        self.tree.nearest_neighbor(point_m.into()).map_or(0, |found| found.data)
    }

    /// The leaves that share a face with one, and are no smaller. Each has the axis across that face, and its side.
    pub(super) fn beside(&self, leaf: usize) -> impl Iterator<Item = (usize, usize, usize)> {
        let cell = &self.leaves[leaf].cell;
        self.touching(cell.bounds).filter_map(move |other| {
            let theirs = &self.leaves[other].cell;
            let shared_m =
                cell.bounds[1].inf(&theirs.bounds[1]) - cell.bounds[0].sup(&theirs.bounds[0]);
            let axis = shared_m.imin();
            let is_face = shared_m.iter().filter(|&&length_m| length_m > 0.0).count() == 2;
            (is_face && theirs.levels <= cell.levels)
                .then(|| (other, axis, usize::from(theirs.bounds[0][axis] > cell.bounds[0][axis])))
        })
    }
}
