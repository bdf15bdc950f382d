//! Continuous functions on leaves of unlike sizes and orders, as if each leaf were full.
//!
//! Each corner, edge and face belongs to the largest leaf that holds it, and among equals to that of highest order.
//! There it is a node with functions of its own. Every other leaf takes its coefficients there from that leaf's
//! polynomial, so a small leaf beside a large one has no functions of its own on their face. Of any two leaves that
//! share an edge, one must be no larger than the other along every axis.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use eigentone_mesh::Vector;
use itertools::Itertools;
use nalgebra::DMatrix;

use super::division::{Division, Leaf};
use super::fragment::Bounds;
use crate::fem::basis::line;
use crate::fem::brick::{Product, degree, line_functions, triples};
use crate::fem::elements::BasisFunction;

/// In place of a side, 0 or 1: the whole of a leaf along an axis.
const WHOLE: usize = 2;
/// A smaller weight is a zero, but for rounding.
const NEGLIGIBLE: f64 = 1e-13;

/// A corner, an edge, a face or a leaf, with functions of its own.
pub(super) struct Node {
    /// For each slot, how many orders the node could lose and still have that function.
    pub(super) surpluses: Vec<usize>,
    /// Whether the node lies on the plane through the origin across each axis.
    pub(super) is_on_plane: [bool; 3],
}

/// The functions that reach one leaf.
pub(super) struct LeafFunctions {
    /// The leaf's own polynomials.
    pub(super) products: Vec<Product>,
    /// The least order that has them all.
    pub(super) order: usize,
    /// The nodes, in rising order. Each brings all its slots.
    pub(super) nodes: Vec<usize>,
    /// A column for each function, as a sum of the products. With none, the functions are the products.
    pub(super) weights: Option<DMatrix<f64>>,
}

/// Each of a leaf's products, with the functions whose coefficients sum to its own.
type Rows = Vec<(Product, Vec<(BasisFunction, f64)>)>;

pub(super) fn functions(division: &Division) -> (Vec<Node>, Vec<LeafFunctions>) {
    let leaves = &division.leaves;
    let rank = |&leaf: &usize| (leaves[leaf].cell.levels.sum(), Reverse(leaves[leaf].order), leaf);
    let mut nodes = Vec::new();
    let mut all = vec![Rows::new(); leaves.len()];
    let mut orders = vec![0; leaves.len()];
    for index in (0..leaves.len()).sorted_by_key(rank) {
        let Leaf { cell, order } = &leaves[index];
        let around: Vec<_> = division.touching(cell.bounds).sorted_by_key(rank).collect();
        let mut restrictions = BTreeMap::new();
        let mut rows = Rows::new();
        for sides in triples([3; 3]) {
            let [low, high] = [0, 1].map(|end| {
                Vector::from_fn(|axis, _| {
                    cell.bounds[if sides[axis] == WHOLE { end } else { sides[axis] }][axis]
                })
            });
            let holds = |&&other: &&usize| {
                leaves[other].cell.bounds[0] <= low && high <= leaves[other].cell.bounds[1]
            };
            let owner = *around.iter().find(holds).unwrap_or(&index);
            if owner != index {
                let along = restrictions.entry(owner).or_insert_with(|| {
                    restriction(leaves[owner].cell.bounds, cell.bounds, orders[owner])
                });
                rows.extend(restricted(&all[owner], along, sides));
                continue;
            }
            let products = products_at(sides, *order);
            if !products.is_empty() {
                rows.extend(
                    products
                        .iter()
                        .enumerate()
                        .map(|(slot, &product)| (product, vec![((nodes.len(), slot), 1.0)])),
                );
                nodes.push(Node {
                    surpluses: products.iter().map(|&product| order - degree(product)).collect(),
                    is_on_plane: [0, 1, 2].map(|axis| low[axis] == 0.0 && high[axis] == 0.0),
                });
            }
        }
        orders[index] = rows.iter().map(|row| degree(row.0)).fold(1, usize::max);
        all[index] = rows;
    }
    let of_leaves =
        all.into_iter().zip(orders).map(|(rows, order)| gathered(rows, order, &nodes)).collect();
    (nodes, of_leaves)
}

/// The products of one corner, edge or face, or of the inside, by rising degree.
fn products_at(sides: [usize; 3], order: usize) -> Vec<Product> {
    let counts = sides.map(|side| if side == WHOLE { order - 1 } else { 1 });
    let products = triples(counts).map(|steps| [0, 1, 2].map(|axis| sides[axis] + steps[axis]));
    products
        .filter(|&product| degree(product) <= order)
        .sorted_by_key(|&product| degree(product))
        .collect()
}

/// Along each axis, a column for each line function of an `outer` box, as a sum of those of an `inner` one. Where
/// the boxes only touch, the row of the end that they share alone means anything.
fn restriction(outer: Bounds, inner: Bounds, order: usize) -> [DMatrix<f64>; 3] {
    [0, 1, 2].map(|axis| {
        let [from, to] = inner.map(|corner| {
            2.0 * (corner[axis] - outer[0][axis]) / (outer[1][axis] - outer[0][axis]) - 1.0
        });
        let mut weights = DMatrix::zeros(order + 1, order + 1);
        if [from, to] == [-1.0, 1.0] {
            weights.fill_with_identity();
            return weights;
        }
        for (end, s) in [from, to].into_iter().enumerate() {
            line_functions(order, s)
                .iter()
                .enumerate()
                .for_each(|(column, function)| weights[(end, column)] = function[0]);
        }
        // The bubbles' slopes are orthonormal.
        for (t, weight) in line::gauss(order).into_iter().filter(|_| from < 1.0 && to > -1.0) {
            let [ours, theirs] =
                [t, from + (to - from) * (t + 1.0) / 2.0].map(|at| line_functions(order, at));
            for (row, column) in
                (2..=order).flat_map(|row| (row..=order).map(move |column| (row, column)))
            {
                weights[(row, column)] +=
                    weight * ours[row][1] * theirs[column][1] * (to - from) / 2.0;
            }
        }
        weights
    })
}

/// The rows of one corner, edge or face of a leaf, from those of the leaf that it belongs to.
fn restricted(outer: &Rows, along: &[DMatrix<f64>; 3], sides: [usize; 3]) -> Rows {
    let mut terms = Vec::new();
    for (product, functions) in outer {
        let shares = |axis: usize| {
            let rows = if sides[axis] == WHOLE {
                2..product[axis] + 1
            } else {
                sides[axis]..sides[axis] + 1
            };
            rows.map(move |row| (row, along[axis][(row, product[axis])]))
                .filter(|share| share.1.abs() > NEGLIGIBLE)
        };
        for (i, x) in shares(0) {
            for (j, y) in shares(1) {
                for (k, z) in shares(2) {
                    terms.extend(
                        functions
                            .iter()
                            .map(|&(function, weight)| ([i, j, k], function, weight * x * y * z)),
                    );
                }
            }
        }
    }
    terms.sort_by_key(|term| (term.0, term.1));
    let row = |terms: &[(Product, BasisFunction, f64)]| {
        let sums = terms
            .chunk_by(|a, b| a.1 == b.1)
            .map(|alike| (alike[0].1, alike.iter().map(|term| term.2).sum()));
        (terms[0].0, sums.collect())
    };
    terms.chunk_by(|a, b| a.0 == b.0).map(row).collect()
}

fn gathered(mut rows: Rows, order: usize, all_nodes: &[Node]) -> LeafFunctions {
    rows.sort_by_key(|row| row.1[0].0);
    let nodes: Vec<_> =
        rows.iter().flat_map(|row| &row.1).map(|term| term.0.0).sorted_unstable().dedup().collect();
    let functions: Vec<_> = nodes
        .iter()
        .flat_map(|&node| (0..all_nodes[node].surpluses.len()).map(move |slot| (node, slot)))
        .collect();
    let is_plain = rows.len() == functions.len()
        && rows.iter().zip(&functions).all(|(row, &function)| row.1 == [(function, 1.0)]);
    let weights = (!is_plain).then(|| {
        let mut weights = DMatrix::zeros(rows.len(), functions.len());
        for (index, row) in rows.iter().enumerate() {
            for &(function, weight) in &row.1 {
                weights[(index, functions.partition_point(|&other| other < function))] = weight;
            }
        }
        weights
    });
    LeafFunctions { products: rows.into_iter().map(|row| row.0).collect(), order, nodes, weights }
}
