//! The assembly of K and M from elements, one element at a time.

use eigentone_solver::{Job, SymmetricMatrix};
use nalgebra::DMatrix;
use nalgebra_sparse::pattern::SparsityPattern;
use rayon::prelude::*;

use super::dense::{columns, product};
use super::elasticity::Elasticity;
use super::elements::Elements;
use super::unknowns::Unknowns;
use crate::error::MeshError;

/// Which functions are free, and which of their nodes share an element.
pub struct Connectivity {
    /// For each node, its free slots in rising order.
    slots: Vec<Vec<usize>>,
    /// For each node, its neighbours and itself.
    neighbours: Vec<Vec<usize>>,
}

impl Connectivity {
    /// Visits every element.
    pub fn new(elements: &dyn Elements) -> Self {
        let mut slots = Vec::<Vec<usize>>::new();
        let mut neighbours = Vec::<Vec<usize>>::new();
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

    /// The free functions of each node.
    pub fn sizes(&self) -> Vec<usize> {
        self.slots.iter().map(Vec::len).collect()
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
        job: Job<'_>,
    ) -> Result<[SymmetricMatrix; 2], MeshError> {
        let mut stiffness = SymmetricMatrix::with_capacity(self.entries() + unknowns.count());
        let mut met = Vec::new();
        for &node in unknowns.order() {
            job.check_cancelled()?;
            let node_places = unknowns.places(node);
            met.extend(self.neighbours[node].iter().map(|&other| unknowns.places(other)));
            met.sort_unstable_by_key(|places| places.start);
            stiffness.push_node(
                node_places.len(),
                met.drain(..).filter(|places| places.start >= node_places.start).flatten(),
            );
        }

        // Few formulations couple their fields by inertia, so M holds only the entries that it needs.
        let mut masses = vec![Vec::new(); unknowns.count()];
        let mut within = Vec::new();
        integrate(elements, unknowns, material, job, |(places, matrices)| {
            for (index, &(column, j)) in places.iter().enumerate() {
                let is_next =
                    index > 0 && places[index - 1].0 + 1 == column && stiffness.continues(column);
                let (rows, sums) = stiffness.column_mut(column);
                if !is_next {
                    // Counted from the column's end, these serve the rest of the node too.
                    let mut at = 0;
                    within.clear();
                    within.extend(places[index..].iter().map(|&(row, _)| {
                        if rows[at] != row as u32 {
                            at += rows[at..].partition_point(|&other| other < row as u32);
                        }
                        at += 1;
                        rows.len() - at
                    }));
                }
                let [element_stiffness, element_mass] =
                    matrices.each_ref().map(|matrix| &matrix.as_slice()[j * matrix.nrows()..]);
                for (&(row, i), from_end) in places[index..].iter().rev().zip(within.iter().rev()) {
                    sums[rows.len() - 1 - from_end] += element_stiffness[i];
                    if element_mass[i] != 0.0 {
                        masses[column].push((row as u32, element_mass[i]));
                    }
                }
            }
        })?;

        let mut mass = SymmetricMatrix::with_capacity(masses.iter().map(Vec::len).sum());
        let mut sums = vec![0.0; unknowns.count()];
        for (column, terms) in masses.into_iter().enumerate() {
            job.check_cancelled()?;
            terms.iter().for_each(|&(row, term)| sums[row as usize] += term);
            let rows = if terms.is_empty() { &[] } else { stiffness.column(column).0 };
            let entries = rows.iter().map(|&row| (row, std::mem::take(&mut sums[row as usize])));
            mass.push(entries.filter(|entry| entry.1 != 0.0));
        }
        Ok([stiffness, mass])
    }
}

/// φᵀKφ and then, if `N` is 2, φᵀMφ for each column φ of `vectors`, with nothing that is fixed to the body.
pub fn energies<const N: usize>(
    elements: &dyn Elements,
    unknowns: &Unknowns,
    material: &Elasticity,
    vectors: &DMatrix<f64>,
    job: Job<'_>,
) -> Result<[Vec<f64>; N], MeshError> {
    let mut energies = [(); N].map(|()| vec![0.0; vectors.ncols()]);
    integrate(elements, unknowns, material, job, |(places, matrices)| {
        let size = matrices[0].nrows();
        let mut local = DMatrix::zeros(size, vectors.ncols());
        for (local, vector) in local.as_mut_slice().chunks_mut(size).zip(columns(vectors)) {
            places.iter().for_each(|&(place, index)| local[index] = vector[place]);
        }
        for (sums, matrix) in energies.iter_mut().zip(matrices) {
            let forces = product(&matrix, &local);
            let each = sums.iter_mut().zip(forces.column_iter().zip(local.column_iter()));
            each.for_each(|(sum, (forces, motions))| *sum += forces.dot(&motions));
        }
    })?;
    Ok(energies)
}

type Integrated<'a> = (&'a [(usize, usize)], [DMatrix<f64>; 2]);

/// Hands on each element's [`places`] and matrices. One batch is computed in parallel while the last
/// is taken in order, so that sums do not depend on the number of threads.
fn integrate(
    elements: &dyn Elements,
    unknowns: &Unknowns,
    material: &Elasticity,
    job: Job<'_>,
    mut take: impl FnMut(Integrated<'_>) + Send,
) -> Result<(), MeshError> {
    const BATCH: usize = 32;
    // In the order of their unknowns, they meet parts of the matrices that are still in the cache.
    let placed = |element: usize| {
        job.check_cancelled().map(|()| (places(elements, element, unknowns), element))
    };
    let mut all: Vec<_> =
        (0..elements.count()).into_par_iter().map(placed).collect::<Result<_, _>>()?;
    all.sort_unstable_by_key(|entry| (entry.0.first().copied(), entry.1));
    let one = |index: usize| {
        job.check_cancelled()?;
        job.report_fraction(index as f64 / all.len() as f64);
        Ok((all[index].0.as_slice(), elements.matrices(all[index].1, material)?))
    };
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
    let mut offsets = vec![0];
    let mut rows = Vec::new();
    for lane in lanes {
        rows.extend(lane);
        offsets.push(rows.len());
    }
    SparsityPattern::try_from_offsets_and_indices(size, size, offsets, rows)
        .expect("rows rise within each column")
}
