//! The assembly of K and M from elements, which every body but the bar goes through.
//!
//! A bar's energies have constant coefficients, so [`crate::Integrals`] takes a shorter way.

use nalgebra::{DMatrix, Vector3};
use nalgebra_sparse::CscMatrix;
use nalgebra_sparse::pattern::SparsityPattern;
use rayon::prelude::*;

use crate::{Elasticity, MeshError, Morph, Unknowns};

/// A basis function: its node, which is a corner, edge, face or cell, and its slot there.
///
/// A function keeps its node and slot when the order rises.
pub type Function = (usize, usize);

/// A body, divided into elements of one order.
pub trait Elements: Send + Sync {
    /// The number of elements.
    fn count(&self) -> usize;

    /// The functions of one element, in the order of its matrices.
    fn functions(&self, element: usize) -> Vec<Function>;

    /// Whether a support keeps a function at zero.
    fn is_held(&self, function: Function) -> bool;

    /// One element's stiffness and mass.
    fn matrices(
        &self,
        element: usize,
        material: &Elasticity,
    ) -> Result<[DMatrix<f64>; 2], MeshError>;

    /// The error in frequency that raising the order would not show.
    fn hidden_cents(&self) -> f64 {
        0.0
    }

    /// The same functions on a slightly different shape, if they can follow it.
    fn moved(&self, _: &Morph) -> Option<Box<dyn Elements>> {
        None
    }

    /// How each function moves a point of the body.
    fn motions(&self, point_m: Vector3<f64>) -> Vec<(Function, Vector3<f64>)>;

    /// Straight pieces of the elements' edges, for drawing the mesh.
    fn edges(&self) -> Vec<[Vector3<f64>; 2]>;

    /// The weighted sum of the motions of points on one upright line. A function may be listed again.
    fn line_motions(&self, points_m: &[(Vector3<f64>, f64)]) -> Vec<(Function, Vector3<f64>)> {
        let weighted = |&(point_m, weight): &(Vector3<f64>, f64)| {
            self.motions(point_m)
                .into_iter()
                .map(move |(function, motion)| (function, motion * weight))
        };
        points_m.iter().flat_map(weighted).collect()
    }
}

/// Which functions are free, and which of their nodes share an element.
pub struct Connections {
    /// For each node, its free slots in rising order.
    slots: Vec<Vec<usize>>,
    /// For each node, its neighbours and itself.
    neighbours: Vec<Vec<usize>>,
}

impl Connections {
    /// Visits every element.
    pub fn new(elements: &dyn Elements) -> Self {
        let (mut slots, mut neighbours) = (Vec::<Vec<usize>>::new(), Vec::<Vec<usize>>::new());
        for element in 0..elements.count() {
            let mut functions = elements.functions(element);
            functions.retain(|&function| !elements.is_held(function));
            functions.sort_unstable();
            let runs = || functions.chunk_by(|a, b| a.0 == b.0);
            let size = functions.last().map_or(0, |last| last.0 + 1).max(slots.len());
            slots.resize(size, Vec::new());
            neighbours.resize(size, Vec::new());
            for run in runs() {
                slots[run[0].0] = run.iter().map(|function| function.1).collect();
                neighbours[run[0].0].extend(runs().map(|other| other[0].0));
            }
        }
        for met in &mut neighbours {
            met.sort_unstable();
            met.dedup();
        }
        Self { slots, neighbours }
    }

    /// The entries in the lower triangle of K.
    pub fn entries(&self) -> usize {
        let of_node = |(slots, met): (&Vec<usize>, &Vec<usize>)| {
            slots.len() * met.iter().map(|&node| self.slots[node].len()).sum::<usize>()
        };
        self.slots.iter().zip(&self.neighbours).map(of_node).sum::<usize>() / 2
    }

    /// Which nodes share an element, as a lower triangle.
    pub fn node_graph(&self) -> SparsityPattern {
        let lanes = self.neighbours.iter().enumerate();
        pattern(
            self.slots.len(),
            lanes.map(|(node, met)| met.iter().copied().filter(move |&other| other >= node)),
        )
    }

    /// Numbers the free functions, taking the nodes in `order`.
    pub fn unknowns(&self, order: &[usize]) -> Unknowns {
        Unknowns::of_slots(order, |node| self.slots[node].iter().copied())
    }

    /// The lower triangles of K and M.
    pub fn assemble(
        &self,
        elements: &dyn Elements,
        unknowns: &Unknowns,
        material: &Elasticity,
    ) -> Result<[CscMatrix<f64>; 2], MeshError> {
        let lanes = unknowns.order().iter().flat_map(|&node| {
            let mut met: Vec<_> =
                self.neighbours[node].iter().map(|&other| unknowns.places(other)).collect();
            met.sort_unstable_by_key(|places| places.start);
            let rows: Vec<_> = met.into_iter().flatten().collect();
            unknowns
                .places(node)
                .map(move |column| rows[rows.partition_point(|&row| row < column)..].to_vec())
        });
        let pattern = pattern(unknowns.count(), lanes);

        let mut values = [(); 2].map(|()| vec![0.0; pattern.nnz()]);
        integrate(elements, unknowns, material, |(places, [stiffness, mass])| {
            for (index, &(column, j)) in places.iter().enumerate() {
                let (first, rows, mut at) =
                    (pattern.major_offsets()[column], pattern.lane(column), 0);
                for &(row, i) in &places[index..] {
                    if rows[at] != row {
                        at += rows[at..].partition_point(|&other| other < row);
                    }
                    values[0][first + at] += stiffness[(i, j)];
                    values[1][first + at] += mass[(i, j)];
                    at += 1;
                }
            }
        })?;
        // Few theories couple their fields by inertia, so most of M's entries are dropped.
        let [stiffness, mut mass] = values;
        let weighty = (0..unknowns.count()).map(|column| {
            let entries = pattern.lane(column).iter().zip(&mass[pattern.major_offsets()[column]..]);
            entries.filter(|entry| *entry.1 != 0.0).map(|entry| *entry.0)
        });
        let sparser = self::pattern(unknowns.count(), weighty);
        mass.retain(|&value| value != 0.0);
        mass.shrink_to_fit();
        Ok([(pattern, stiffness), (sparser, mass)].map(|(pattern, values)| {
            CscMatrix::try_from_pattern_and_values(pattern, values).expect("one value an entry")
        }))
    }
}

/// φᵀKφ and φᵀMφ for each column φ of `vectors`, with nothing that is fixed to the body.
pub fn energies(
    elements: &dyn Elements,
    unknowns: &Unknowns,
    material: &Elasticity,
    vectors: &DMatrix<f64>,
) -> Result<[Vec<f64>; 2], MeshError> {
    let mut energies = [(); 2].map(|()| vec![0.0; vectors.ncols()]);
    integrate(elements, unknowns, material, |(places, matrices)| {
        let mut local = DMatrix::zeros(matrices[0].nrows(), vectors.ncols());
        for (place, index) in places {
            local.set_row(index, &vectors.row(place));
        }
        for (sums, matrix) in energies.iter_mut().zip(matrices) {
            let products = (matrix * &local).component_mul(&local).row_sum();
            sums.iter_mut().zip(&products).for_each(|(sum, product)| *sum += product);
        }
    })?;
    Ok(energies)
}

type Integrated = (Vec<(usize, usize)>, [DMatrix<f64>; 2]);

/// Hands on each element's [`places`] and matrices. One batch is computed in parallel while the last
/// is taken in order, so that sums do not depend on the number of threads.
fn integrate(
    elements: &dyn Elements,
    unknowns: &Unknowns,
    material: &Elasticity,
    mut take: impl FnMut(Integrated) + Send,
) -> Result<(), MeshError> {
    const BATCH: usize = 32;
    let one =
        |element| Ok((places(elements, element, unknowns), elements.matrices(element, material)?));
    let mut ready = Vec::new();
    for first in (0..elements.count() + BATCH).step_by(BATCH) {
        let batch = (first..elements.count().min(first + BATCH)).into_par_iter().map(one);
        let taking = || ready.into_iter().for_each(&mut take);
        ready = rayon::join(taking, || batch.collect::<Result<_, MeshError>>()).1?;
    }
    Ok(())
}

/// The places of an element's free functions in rising order, each with its index in the element.
fn places(elements: &dyn Elements, element: usize, unknowns: &Unknowns) -> Vec<(usize, usize)> {
    let functions = elements.functions(element).into_iter().enumerate();
    let mut places: Vec<_> = functions
        .filter_map(|(index, function)| Some((unknowns.place(function)?, index)))
        .collect();
    places.sort_unstable();
    places
}

/// A square pattern from each column's rows, which must rise.
pub(crate) fn pattern<Lane: IntoIterator<Item = usize>>(
    size: usize,
    lanes: impl Iterator<Item = Lane>,
) -> SparsityPattern {
    let (mut offsets, mut rows) = (vec![0], Vec::new());
    for lane in lanes {
        rows.extend(lane);
        offsets.push(rows.len());
    }
    SparsityPattern::try_from_offsets_and_indices(size, size, offsets, rows)
        .expect("rows rise within each column")
}

/// BᵀB.
pub(crate) fn gram(rows: &DMatrix<f64>) -> DMatrix<f64> {
    // `tr_mul` would not use the blocked kernel.
    rows.transpose() * rows
}
