//! A copy of each function for each connected part of the material that it reaches.
//!
//! Two prongs that shared a function would be welded together by it. The copies are still continuous in the
//! material, since no two of them meet there.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::division::Division;
use super::domain::Domain;
use super::functions::{LeafFunctions, Node, functions};
use crate::error::MeshError;

/// Material that is joined to nothing is left out if it is less than this share of the whole.
const MAX_LOOSE_SHARE: f64 = 1e-5;

/// One piece of material in one leaf.
pub(super) struct Element {
    pub(super) leaf: usize,
    pub(super) piece: usize,
    /// The element's copy of each of its leaf's nodes.
    pub(super) copies: Vec<usize>,
}

/// A node's functions on one connected part of the material.
pub(super) struct NodeCopy {
    pub(super) node: usize,
    /// Whether it moves any material on the plane through the origin across each axis.
    pub(super) reaches_plane: [bool; 3],
}

pub(super) struct Space {
    pub(super) division: Division,
    pub(super) nodes: Vec<Node>,
    pub(super) of_leaves: Vec<LeafFunctions>,
    /// The elements, in the order of their leaves and pieces.
    pub(super) elements: Vec<Element>,
    pub(super) copies: Vec<NodeCopy>,
}

impl Space {
    pub(super) fn new(domain: &Domain, division: Division) -> Result<Self, MeshError> {
        let (nodes, of_leaves) = functions(&division);
        let cell = |leaf: usize| &division.leaves[leaf].cell;
        let pieces: Vec<_> = (0..of_leaves.len())
            .flat_map(|leaf| (0..cell(leaf).pieces.len()).map(move |piece| (leaf, piece)))
            .collect();
        let index_of = |place: (usize, usize)| pieces.partition_point(|&other| other < place);
        // Each piece begins with its own copy of each of its leaf's nodes.
        let mut firsts = vec![0];
        pieces.iter().for_each(|&(leaf, _)| {
            firsts.push(firsts[firsts.len() - 1] + of_leaves[leaf].nodes.len())
        });
        let mut shared = UnionFind::<usize>::new(firsts[pieces.len()]);
        let mut bodies = UnionFind::<usize>::new(pieces.len());
        for [ours, theirs] in contacts(domain, &division) {
            let [a, b] = [ours, theirs].map(index_of);
            bodies.union(a, b);
            for (place, node) in of_leaves[ours.0].nodes.iter().enumerate() {
                if let Ok(other) = of_leaves[theirs.0].nodes.binary_search(node) {
                    shared.union(firsts[a] + place, firsts[b] + other);
                }
            }
        }
        let mut volumes_m3 = nalgebra::DVector::zeros(pieces.len());
        for (index, &(leaf, piece)) in pieces.iter().enumerate() {
            volumes_m3[bodies.find_mut(index)] += cell(leaf).pieces[piece].volume_m3;
        }
        let (body, body_m3): (usize, f64) =
            (!pieces.is_empty()).then(|| volumes_m3.argmax()).ok_or(MeshError::Loose)?;
        if body_m3 < (1.0 - MAX_LOOSE_SHARE) * volumes_m3.sum() {
            return Err(MeshError::Loose);
        }
        let mut copies = Vec::new();
        let mut numbers = vec![None; firsts[pieces.len()]];
        let mut elements = Vec::new();
        for (index, &(leaf, piece)) in
            pieces.iter().enumerate().filter(|found| bodies.find(found.0) == body)
        {
            let meets_plane = [0, 1, 2].map(|axis| {
                cell(leaf).bounds[1][axis] == 0.0 && cell(leaf).faces[axis][1].is_met_by(piece)
            });
            let copy = |(place, &node): (usize, &usize)| {
                let number =
                    *numbers[shared.find_mut(firsts[index] + place)].get_or_insert(copies.len());
                if number == copies.len() {
                    copies.push(NodeCopy { node, reaches_plane: [false; 3] });
                }
                (0..3).for_each(|axis| {
                    copies[number].reaches_plane[axis] |=
                        meets_plane[axis] && nodes[node].is_on_plane[axis]
                });
                number
            };
            elements.push(Element {
                leaf,
                piece,
                copies: of_leaves[leaf].nodes.iter().enumerate().map(copy).collect(),
            });
        }
        Ok(Self { division, nodes, of_leaves, elements, copies })
    }

    /// The number of a copy's functions in one direction.
    pub(super) fn slots(&self, copy: usize) -> usize {
        self.nodes[self.copies[copy].node].surpluses.len()
    }
}

/// The pairs of pieces that meet across a face, each as its leaf and its piece there.
fn contacts(domain: &Domain, division: &Division) -> Vec<[(usize, usize); 2]> {
    let mut contacts = Vec::new();
    for (index, leaf) in division.leaves.iter().enumerate() {
        for (other, axis, side) in division.beside(index) {
            let theirs = &division.leaves[other].cell;
            let [near, far] = [&leaf.cell.faces[axis][side], &theirs.faces[axis][1 - side]];
            let across = |&(triangle, piece): &(usize, usize)| {
                let place =
                    far.crossings.binary_search_by_key(&triangle, |crossing| crossing.0).ok()?;
                Some((piece, far.crossings[place].1))
            };
            let covered = near.cover.and_then(|piece| {
                let beyond = || theirs.piece_at(&domain.mesh, leaf.cell.face_centre(axis, side));
                Some((piece, if theirs.pieces.len() == 1 { 0 } else { far.cover.or_else(beyond)? }))
            });
            let pairs =
                near.crossings.iter().filter_map(across).chain(covered).sorted_unstable().dedup();
            contacts.extend(pairs.map(|(ours, theirs)| [(index, ours), (other, theirs)]));
        }
    }
    contacts
}
