//! Any body's elements, assembled.

use std::f64::consts::TAU;
use std::sync::Arc;

use eigentone_model::{Material, OneOrThree, Thermal};
use eigentone_solver::{self as solver, Eigensolver, Job, MAX_FACTOR_ENTRIES};
use nalgebra::{DMatrix, DMatrixView, DVectorView, Vector3};

use super::adaptive::{Adaptive, energy_shares};
use super::class::{Model, check_size};
use super::kind::Kind;
use super::material::{Change, OrientedMaterial};
use crate::eigenproblem::damping;
use crate::error::SolveError;
use crate::fem::assembly::{Connectivity, energies};
use crate::fem::dense::add_scaled;
use crate::fem::elasticity::Elasticity;
use crate::fem::elements::{AdaptiveElements, BasisFunction, Elements, LocalErrors};
use crate::fem::loads::Load;
use crate::fem::unknowns::Unknowns;

/// The memory that each entry of K takes, with its share of M.
const BYTES_AN_ENTRY: usize = 14;
/// The least and the most that one refinement multiplies the matrices by. Less is not worth its solve.
const GROWTH: [f64; 2] = [1.3, 12.0];
/// The memory goes as about this power of the matrices' entries.
const FILL_POWER: f64 = 1.25;

/// What the model of a part needs to know besides its elements.
pub(crate) struct Physics {
    pub(crate) oriented: Arc<OrientedMaterial>,
    pub(crate) loads: Vec<Load>,
    /// Whether each order's space holds the last one's. Curved edges move with the order, and a
    /// mixed element can converge from either side.
    pub(crate) is_nested: bool,
    /// Whether tension stores the energy, without straining the material. Its loss lies in the ends
    /// and the air, and the material's loss factor stands in for those.
    pub(crate) is_tensioned: bool,
    /// The distance that heat crosses as the part bends.
    pub(crate) heat_path_m: f64,
}

/// A [`Model`] that is assembled from [`Elements`].
pub(super) struct ElementModel {
    elements: Box<dyn Elements>,
    connectivity: Connectivity,
    unknowns: Unknowns,
    physics: Arc<Physics>,
    kind: Kind,
    order: usize,
    /// Roughly the memory of the matrices and of any large factor.
    bytes: usize,
}

impl ElementModel {
    pub(super) fn discretise(
        elements: Box<dyn Elements>,
        physics: &Arc<Physics>,
        kind: Kind,
        order: usize,
    ) -> Result<Box<dyn Model>, SolveError> {
        Ok(Box::new(Self::new(elements, physics, kind, order)?))
    }

    fn new(
        elements: Box<dyn Elements>,
        physics: &Arc<Physics>,
        kind: Kind,
        order: usize,
    ) -> Result<Self, SolveError> {
        let connectivity = Connectivity::new(&*elements);
        check_size(connectivity.entries())?;
        let (nodes, factor_entries) = Self::elimination_order(&*elements, &connectivity)?;
        let unknowns = connectivity.unknowns(&nodes);
        let order = elements.as_adaptive().map_or(order, AdaptiveElements::max_order);
        let bytes = BYTES_AN_ENTRY * connectivity.entries() + size_of::<f64>() * factor_entries;

        Ok(Self { elements, connectivity, unknowns, physics: physics.clone(), kind, order, bytes })
    }

    /// Whichever gives the smaller factor, so long as that is within the limit, and the entries of that factor.
    fn elimination_order(
        elements: &dyn Elements,
        connectivity: &Connectivity,
    ) -> Result<(Vec<usize>, usize), SolveError> {
        let graph = connectivity.node_graph();
        let sizes = connectivity.sizes();
        let mut orders = vec![solver::elimination_order(&graph)?];
        orders.extend(elements.dissection());
        // Even a dense factor of so few would fit.
        if orders.len() == 1 && sizes.iter().sum::<usize>().saturating_pow(2) < MAX_FACTOR_ENTRIES {
            return Ok((orders.remove(0), 0));
        }
        let measured = |mut order: Vec<usize>| {
            order.retain(|&node| node < sizes.len());
            (solver::factor_entries(&graph, &order, &sizes), order)
        };
        let best =
            orders.into_iter().map(measured).min().filter(|best| best.0 < MAX_FACTOR_ENTRIES);
        let (entries, order) = best.ok_or(solver::Error::TooLarge)?;
        Ok((order, entries))
    }

    fn adaptive_elements(&self) -> &dyn AdaptiveElements {
        self.elements.as_adaptive().expect("only a model of adaptive elements is adaptive")
    }

    fn placed(&self, motions: Vec<(BasisFunction, Vector3<f64>)>) -> Vec<(usize, Vector3<f64>)> {
        let placed = |(function, motion)| Some((self.unknowns.place(function)?, motion));
        motions.into_iter().filter_map(placed).collect()
    }
}

impl Model for ElementModel {
    fn unknowns(&self) -> &Unknowns {
        &self.unknowns
    }

    fn eigensolver(&self, job: Job<'_>) -> Result<Eigensolver, SolveError> {
        let Self { elements, connectivity, unknowns, physics, .. } = self;
        let bare =
            connectivity.assemble(&**elements, unknowns, &physics.oriented.elasticity, job)?;
        let motions = |line: &[_]| self.placed(elements.line_motions(line));
        let [stiffness, mass] = Load::add_all(&self.physics.loads, bare, motions, job)?;
        Ok(Eigensolver::new(stiffness, mass)?)
    }

    fn as_adaptive(&self) -> Option<&dyn Adaptive> {
        self.elements.as_adaptive().and(Some(self))
    }

    fn terms(&self) -> usize {
        self.order
    }

    fn is_nested(&self) -> bool {
        self.physics.is_nested
    }

    fn edges(&self) -> Vec<[Vector3<f64>; 2]> {
        self.elements.edges()
    }

    fn axis_m(&self) -> Vector3<f64> {
        self.elements.axis_m()
    }

    fn falls_by_turns(&self) -> bool {
        self.elements.falls_by_turns()
    }

    fn hidden_cents(&self) -> f64 {
        self.elements.hidden_cents()
    }

    fn kind(&self, vector: DVectorView<'_, f64>) -> (Kind, bool) {
        let coefficient = |function| self.unknowns.place(function).map_or(0.0, |at| vector[at]);
        (self.elements.other_kind(&coefficient).unwrap_or(self.kind), false)
    }

    /// Loss is an imaginary part of each modulus, so a mode's loss factor is the relative rise of
    /// its strain energy when each modulus rises by its own loss factor.
    fn loss_factors(&self, vectors: &DMatrix<f64>, job: Job<'_>) -> Result<Vec<f64>, SolveError> {
        const STEP: f64 = 1e-3;
        let OrientedMaterial { material, grain_rad, elasticity } = &*self.physics.oriented;
        let losses @ [along, across, shear] = material.loss_factor.each();
        let max_loss = along.max(across).max(shear);
        if self.physics.is_tensioned || !material.has_grain() || losses == [along; 3] {
            return Ok(vec![along; vectors.ncols()]);
        }
        let raised = |modulus: f64, loss: f64| modulus * (1.0 + STEP * loss / max_loss);
        let [x, y, z] = material.young_gpa.each();
        let stiffer = Material {
            young_gpa: OneOrThree::Three([raised(x, along), raised(y, across), raised(z, across)]),
            shear_gpa: Some(material.shear_moduli_gpa().map(|modulus| raised(modulus, shear))),
            ..material.clone()
        };
        let strained = |elasticity: &Elasticity| {
            energies(&*self.elements, &self.unknowns, elasticity, vectors, job)
        };
        let [before] = strained(elasticity)?;
        let [after] = strained(&Elasticity::new(&stiffer).turned(*grain_rad))?;
        let loss = |(before, after): (f64, f64)| {
            ((after / before - 1.0) * max_loss / STEP).clamp(along.min(across).min(shear), max_loss)
        };
        Ok(before.into_iter().zip(after).map(loss).collect())
    }

    /// Only a change of volume makes heat. Its share is the relative change of strain energy when
    /// Young's modulus changes and the shear modulus does not.
    fn heat_losses(
        &self,
        thermal: Thermal,
        vectors: &DMatrix<f64>,
        hz: &[f64],
        job: Job<'_>,
    ) -> Result<Vec<f64>, SolveError> {
        const STEP: f64 = -0.003;
        let material = &self.physics.oriented.material;
        let path_m = self.physics.heat_path_m;
        let bending = hz.iter().map(|&hz| damping::thermoelastic(thermal, path_m, hz));
        // Where it is this small, its share is not worth an integration.
        if bending.clone().all(|loss| loss < 0.01 * material.loss_factor.each()[0]) {
            return Ok(bending.collect());
        }
        let isothermal = Material {
            young_gpa: OneOrThree::One(material.young_gpa.each()[0] * (1.0 + STEP)),
            poisson: OneOrThree::One((1.0 + material.poisson.each()[0]) * (1.0 + STEP) - 1.0),
            ..material.clone()
        };
        let isothermal = Elasticity::new(&isothermal);
        let [after] = energies(&*self.elements, &self.unknowns, &isothermal, vectors, job)?;
        let share = |(after, hz): (f64, &f64)| {
            (((TAU * hz).powi(2) / after - 1.0) * (1.0 + STEP) / -STEP).max(0.0)
        };
        Ok(after
            .into_iter()
            .zip(hz)
            .map(share)
            .zip(bending)
            .map(|(share, loss)| share * loss)
            .collect())
    }

    fn energies(
        &self,
        vectors: &DMatrix<f64>,
        change: Option<Change<'_>>,
    ) -> Result<Option<[Vec<f64>; 2]>, SolveError> {
        let material = self.physics.oriented.under(change);
        let mut moved = None;
        if let Some(Change::Shape(morph)) = change {
            let Some(elements) = self.elements.moved(morph) else { return Ok(None) };
            moved = Some(elements);
        }
        let elements = moved.as_ref().unwrap_or(&self.elements);
        Ok(Some(energies(&**elements, &self.unknowns, &material, vectors, Job::default())?))
    }

    fn displacements(&self, vectors: &DMatrix<f64>, points_m: &[Vector3<f64>]) -> DMatrix<f64> {
        let count = vectors.nrows();
        let mut all = Vec::with_capacity(3 * count * points_m.len());
        // Points round one circle share their amplitudes.
        for alike in points_m.chunk_by(|a, b| (a - b).norm() <= 1e-12) {
            let first = all.len();
            all.resize(first + 3 * count, 0.0);
            for (place, motion) in self.placed(self.elements.motions(alike[0])) {
                let weights = &vectors.as_slice()[place * count..][..count];
                for axis in (0..3).filter(|&axis| motion[axis] != 0.0) {
                    add_scaled(&mut all[first + axis * count..], motion[axis], weights);
                }
            }
            alike[1..].iter().for_each(|_| all.extend_from_within(first..first + 3 * count));
        }
        DMatrix::from_vec(3 * count, points_m.len(), all)
    }
}

impl Adaptive for ElementModel {
    fn errors(
        &self,
        solver: &Eigensolver,
        pairs: (&[f64], DMatrixView<'_, f64>),
        shift: f64,
        job: Job<'_>,
    ) -> Result<LocalErrors, SolveError> {
        let material = &self.physics.oriented.elasticity;
        let shares =
            energy_shares(&*self.elements, (&self.unknowns, material), solver, pairs, shift, job)?;
        Ok(self.adaptive_elements().errors(shares))
    }

    fn refined(
        &self,
        errors: &LocalErrors,
        goals_cents: &[f64],
        job: Job<'_>,
    ) -> Result<Option<Box<dyn Model>>, SolveError> {
        let elements = self.adaptive_elements();
        let room = elements.max_bytes() as f64 / self.bytes as f64;
        let mut growth = room.powf(FILL_POWER.recip()).min(GROWTH[1]);
        while growth >= GROWTH[0] {
            job.check_cancelled()?;
            match Self::new(
                elements.refined(errors, goals_cents, growth)?,
                &self.physics,
                self.kind,
                self.order,
            ) {
                Ok(model) if model.bytes <= elements.max_bytes() => {
                    return Ok(Some(Box::new(model)));
                }
                _ => growth = growth.powf(0.6),
            }
        }
        Ok(None)
    }

    fn division(&self) -> Vec<u8> {
        self.adaptive_elements().division()
    }

    fn with_division(&self, division: &[u8]) -> Result<Box<dyn Model>, SolveError> {
        Self::discretise(
            self.adaptive_elements().with_division(division)?,
            &self.physics,
            self.kind,
            self.order,
        )
    }
}
