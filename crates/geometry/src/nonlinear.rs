//! How a large motion stretches a body, and von Kármán's coupling between the solved modes
//! of a plate or a shallow shell.
//!
//! A deflection w strains the mid-surface by ½∇w⊗∇w and, on a dome z, by ∇z⊗∇w. Motion in the plane
//! is far quicker than these modes, so it relaxes at once: a static solve of plane stress takes away
//! all of that strain that it can. What is left by each pair of modes is a pattern of stress. A pivoted
//! Cholesky factorisation picks the patterns that hold the most energy, and is exact for those pairs.

use std::f64::consts::PI;
use std::sync::Arc;

use eigentone_model::Design;
use eigentone_outline::Region;
use eigentone_solver::{Eigensolver, Job, elimination_order};
use nalgebra::{DMatrix, DVector, Matrix3, Vector3};
use rayon::prelude::*;

use crate::eigenproblem::class::check_size;
use crate::eigenproblem::material::OrientedMaterial;
use crate::error::SolveError;
use crate::fem::assembly::Connectivity;
use crate::fem::elements::Elements;
use crate::fem::plane::elements::{PlaneElements, Samples};
use crate::fem::plane::formulation::Formulation;
use crate::fem::plane::frame::Dome;
use crate::fem::plane::grading::PlaneMeshing;

const ORDER: usize = 5;
/// The pairs that are solved together.
const BATCH: usize = 32;
/// A pattern with less than this share of the first's energy is rounding.
const MIN_ENERGY_SHARE: f64 = 1e-9;

/// One pattern has the size Σ H·xᵢ·xⱼ + Σ a·xᵢ, and half the square of that is its energy. This is its
/// H, for the pairs (0, 0), (0, 1), (1, 1), (0, 2) and so on, and its a.
pub type Pattern = [Vec<f64>; 2];

/// How a large motion stretches a body.
pub enum Nonlinearity<'a> {
    /// The tension rises alike all over, with the energy ½(`factor` × ∫|∇w|²)².
    Uniform {
        /// The factor on the integral.
        factor: f64,
        /// A mode's ∫|∇w|² over ω², from its frequency in Hz and a function that gives the square of
        /// that frequency with no air on the body.
        slope: Box<Slope<'a>>,
    },
    /// The stress varies over a mid-surface, in the [`stress_patterns`].
    VonKarman(MidSurface<'a>),
}

type Slope<'a> = dyn Fn(f64, &dyn Fn() -> f64) -> f64 + 'a;

/// A region in plan, lifted onto a plane or a dome, with a thickness.
#[derive(Debug, Clone, Copy)]
pub struct MidSurface<'a> {
    /// The plan, less any clamped discs.
    pub region: &'a Region,
    /// The sheet's thickness.
    pub thickness_m: f64,
    pub(crate) formulation: Formulation,
}

impl MidSurface<'_> {
    /// The sphere that the plan is lifted onto, unless it is flat.
    pub fn dome(self) -> Option<Dome> {
        self.formulation.dome()
    }
}

/// Finds the strongest stress patterns of a sheet, up to a number of `patterns`. `deflections`
/// gives, for some points, the rise of each point under a unit of each of `count` coordinates x.
pub fn stress_patterns(
    design: &Design,
    sheet: MidSurface<'_>,
    count: usize,
    patterns: usize,
    deflections: impl Fn(&[Vector3<f64>]) -> DMatrix<f64> + Sync,
    job: Job<'_>,
) -> Result<Vec<Pattern>, SolveError> {
    let material = OrientedMaterial::of(design).elasticity;
    // By Weyl's law, this is half the highest mode's wavelength.
    let largest_m = (PI * sheet.region.area_m2() / (4 * count.max(16)) as f64).sqrt();
    let mesh =
        PlaneMeshing { largest_m, corner_cents: 30.0, ..Default::default() }.mesh(sheet.region)?;
    let elements = PlaneElements::new(
        Arc::new(mesh),
        Formulation::PlaneStress { thickness_m: sheet.thickness_m },
        ORDER,
    );
    let connectivity = Connectivity::new(&elements);
    check_size(connectivity.entries())?;
    let unknowns = connectivity.unknowns(&elimination_order(&connectivity.node_graph())?);
    let [stiffness, mass] = connectivity.assemble(&elements, &unknowns, &material, job.quiet())?;
    let solver = Eigensolver::new(stiffness, mass)?;
    // No strain pushes a free sheet along, so the least of springs holds it.
    let relax = solver.static_solver(
        -1e-6 * (material.rod_speed_m_s() / sheet.region.size_m()).powi(2),
        job.quiet(),
    )?;

    let cell = |index: usize| {
        let samples = elements.samples(index, &material);
        let points_m: Vec<_> =
            samples.points.iter().map(|&point| sheet.formulation.mid_surface(point)).collect();
        let mut rises = deflections(&points_m).insert_column(count, 0.0);
        rises
            .column_mut(count)
            .iter_mut()
            .zip(&points_m)
            .for_each(|(rise, point_m)| *rise = point_m.z);
        let places = elements
            .functions(index)
            .into_iter()
            .map(|function| unknowns.place(function))
            .collect();
        Cell {
            slopes: samples.differentiation.each_ref().map(|difference| difference * &rises),
            places,
            samples,
        }
    };
    let plane = InPlaneProblem {
        cells: (0..elements.count()).into_par_iter().map(cell).collect(),
        unknowns: unknowns.count(),
    };

    let pairs: Vec<_> = (0..count).flat_map(|j| (0..=j).map(move |i| [i, j])).collect();
    let energies = |pairs: &[[usize; 2]]| {
        let (forces, whole) = plane.forces(pairs);
        let relaxed = relax(&forces)?.component_mul(&forces).row_sum_tr();
        Ok::<_, SolveError>(Vec::from((whole - relaxed).data))
    };
    let mut left = pairs.par_chunks(BATCH).map(energies).collect::<Result<Vec<_>, _>>()?.concat();
    let first = left.iter().copied().fold(0.0, f64::max);
    let mut found = Vec::<DVector<f64>>::new();
    while found.len() < patterns {
        let pivot = (0..left.len()).max_by(|&a, &b| left[a].total_cmp(&left[b])).unwrap_or(0);
        if left[pivot] <= MIN_ENERGY_SHARE * first {
            break;
        }
        let works = plane.works(pairs[pivot], &relax(&plane.forces(&pairs[pivot..=pivot]).0)?);
        let domed = (0..count).map(|i| [i, count]);
        let each = pairs
            .iter()
            .copied()
            .chain(domed)
            .map(|[i, j]| works[(i, j)] * if i == j { 0.5 } else { 1.0 });
        let mut pattern = DVector::from_iterator(pairs.len() + count, each);
        found.iter().for_each(|earlier| pattern.axpy(-earlier[pivot], earlier, 1.0));
        pattern /= left[pivot].sqrt();
        left.iter_mut().zip(&pattern).for_each(|(left, taken)| *left -= taken * taken);
        found.push(pattern);
    }
    let split = |pattern: &DVector<f64>| {
        <[_; 2]>::from(pattern.as_slice().split_at(pairs.len())).map(Vec::from)
    };
    Ok(found.iter().map(split).collect())
}

/// Strains here are weighted, so that their energy is half the sum of their squares.
struct InPlaneProblem {
    cells: Vec<Cell>,
    unknowns: usize,
}

struct Cell {
    samples: Samples,
    /// The slopes along x and y: a row for each sample, and a column for each coordinate and then
    /// the dome.
    slopes: [DMatrix<f64>; 2],
    places: Vec<Option<usize>>,
}

impl Cell {
    /// A column for each pair.
    fn strains(&self, pairs: &[[usize; 2]]) -> DMatrix<f64> {
        let Samples { root, weights, .. } = &self.samples;
        let [x, y] = &self.slopes;
        let mut strains = Vec::with_capacity(3 * weights.len() * pairs.len());
        for &[i, j] in pairs {
            let root: Matrix3<f64> = root * if i == j { 0.5 } else { 1.0 };
            for (at, weight) in weights.iter().enumerate() {
                let [xi, xj] = [x[(at, i)], x[(at, j)]];
                let [yi, yj] = [y[(at, i)], y[(at, j)]];
                strains.extend_from_slice(
                    (root * Vector3::new(xi * xj, yi * yj, xi * yj + xj * yi) * *weight).as_slice(),
                );
            }
        }
        DMatrix::from_vec(3 * weights.len(), pairs.len(), strains)
    }
}

impl InPlaneProblem {
    /// For each pair, the forces that would hold its strain, and twice the energy of that.
    fn forces(&self, pairs: &[[usize; 2]]) -> (DMatrix<f64>, DVector<f64>) {
        let mut forces = DMatrix::zeros(self.unknowns, pairs.len());
        let mut whole = DVector::zeros(pairs.len());
        for cell in &self.cells {
            let strains = cell.strains(pairs);
            let cell_forces = cell.samples.strains.transpose() * &strains;
            for (pair, cell_forces) in cell_forces.column_iter().enumerate() {
                whole[pair] += strains.column(pair).norm_squared();
                let placed = cell
                    .places
                    .iter()
                    .zip(&cell_forces)
                    .filter_map(|(place, force)| Some(((*place)?, force)));
                placed.for_each(|(place, force)| forces[(place, pair)] += force);
            }
        }
        (forces, whole)
    }

    /// ∫∇wᵢ·σ·∇wⱼ, for the stress that is left of one pair's strain after a motion in the plane.
    fn works(&self, pair: [usize; 2], motion: &DMatrix<f64>) -> DMatrix<f64> {
        let of_cell = |cell @ Cell { samples, slopes: [x, y], places }: &Cell| {
            let cell_motion = places.iter().map(|place| place.map_or(0.0, |place| motion[place]));
            let left = cell.strains(&[pair])
                - &samples.strains * DVector::from_iterator(places.len(), cell_motion);
            let mut stresses =
                samples.root.transpose() * DMatrix::from_vec(3, x.nrows(), left.data.into());
            stresses
                .column_iter_mut()
                .zip(&samples.weights)
                .for_each(|(mut stress, weight)| stress *= *weight);
            let pulled = |[along, across]: [usize; 2]| {
                x.map_with_location(|at, i, x| {
                    stresses[(along, at)] * x + stresses[(across, at)] * y[(at, i)]
                })
            };
            x.transpose() * pulled([0, 2]) + y.transpose() * pulled([2, 1])
        };
        // In order, so that the sum does not depend on the number of threads.
        let each = self.cells.par_chunks(BATCH).map(|cells| cells.iter().map(of_cell).sum());
        each.collect::<Vec<DMatrix<f64>>>().into_iter().sum()
    }
}
