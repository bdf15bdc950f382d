//! Any body's elements, assembled.

use std::f64::consts::TAU;
use std::sync::Arc;

use eigentone_model::{Material, OneOrThree, Thermal};
use eigentone_solver::{self as solver, Job, MOST_FACTOR_ENTRIES, Symmetric};
use nalgebra::{DMatrix, DVectorView, Vector3};

use super::class::{Model, check_size};
use super::kind::Kind;
use super::material::{Change, Substance};
use crate::eigenproblem::damping;
use crate::error::Error;
use crate::fem::assembly::{Connections, energies};
use crate::fem::elasticity::Elasticity;
use crate::fem::elements::{Elements, Function};
use crate::fem::loads::Load;
use crate::fem::unknowns::Unknowns;

/// What the model of a part needs to know besides its elements.
pub(crate) struct Physics {
    pub(crate) substance: Arc<Substance>,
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
pub(super) struct GeneralModel {
    elements: Box<dyn Elements>,
    connections: Connections,
    unknowns: Unknowns,
    physics: Arc<Physics>,
    kind: Kind,
    order: usize,
}

impl GeneralModel {
    pub(super) fn discretise(
        elements: Box<dyn Elements>,
        physics: &Arc<Physics>,
        kind: Kind,
        order: usize,
    ) -> Result<Box<dyn Model>, Error> {
        let connections = Connections::new(&*elements);
        check_size(connections.entries())?;
        let unknowns = connections.unknowns(&Self::elimination_order(&*elements, &connections)?);
        let physics = physics.clone();
        Ok(Box::new(Self { elements, connections, unknowns, physics, kind, order }))
    }

    /// Whichever gives the smaller factor, so long as that is within the limit.
    fn elimination_order(
        elements: &dyn Elements,
        connections: &Connections,
    ) -> Result<Vec<usize>, Error> {
        let (graph, sizes) = (connections.node_graph(), connections.sizes());
        let mut orders = vec![solver::elimination_order(&graph)?];
        orders.extend(elements.dissection());
        // Even a dense factor of so few would fit.
        if orders.len() == 1 && sizes.iter().sum::<usize>().pow(2) < MOST_FACTOR_ENTRIES {
            return Ok(orders.remove(0));
        }
        let measured = |mut order: Vec<usize>| {
            order.retain(|&node| node < sizes.len());
            (solver::factor_entries(&graph, &order, &sizes), order)
        };
        let best =
            orders.into_iter().map(measured).min().filter(|best| best.0 < MOST_FACTOR_ENTRIES);
        Ok(best.ok_or(solver::Error::TooLarge)?.1)
    }

    fn placed(&self, motions: Vec<(Function, Vector3<f64>)>) -> Vec<(usize, Vector3<f64>)> {
        let placed = |(function, motion)| Some((self.unknowns.place(function)?, motion));
        motions.into_iter().filter_map(placed).collect()
    }
}

impl Model for GeneralModel {
    fn unknowns(&self) -> &Unknowns {
        &self.unknowns
    }

    fn matrices(&self, job: Job<'_>) -> Result<[Symmetric; 2], Error> {
        let Self { elements, connections, unknowns, physics, .. } = self;
        let bare =
            connections.assemble(&**elements, unknowns, &physics.substance.elasticity, job)?;
        let motions = |line: &[_]| self.placed(elements.line_motions(line));
        Ok(Load::add_all(&self.physics.loads, bare, motions, job)?)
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

    fn hidden_cents(&self) -> f64 {
        self.elements.hidden_cents()
    }

    fn kind(&self, _: DVectorView<'_, f64>) -> (Kind, bool) {
        (self.kind, false)
    }

    /// Loss is an imaginary part of each modulus, so a mode's loss factor is the relative rise of
    /// its strain energy when each modulus rises by its own loss factor.
    fn loss_factors(&self, vectors: &DMatrix<f64>, job: Job<'_>) -> Result<Vec<f64>, Error> {
        const STEP: f64 = 1e-3;
        let Substance { material, grain_rad, elasticity } = &*self.physics.substance;
        let losses @ [along, across, shear] = material.loss_factor.each();
        let most = along.max(across).max(shear);
        if self.physics.is_tensioned || !material.has_grain() || losses == [along; 3] {
            return Ok(vec![along; vectors.ncols()]);
        }
        let raised = |modulus: f64, loss: f64| modulus * (1.0 + STEP * loss / most);
        let [x, y, z] = material.young_gpa.each();
        let stiffer = Material {
            young_gpa: OneOrThree::Three([raised(x, along), raised(y, across), raised(z, across)]),
            shear_gpa: Some(material.shear_moduli_gpa().map(|modulus| raised(modulus, shear))),
            ..material.clone()
        };
        let strained = |elasticity: &Elasticity| {
            energies(&*self.elements, &self.unknowns, elasticity, vectors, job)
        };
        let ([before, _], [after, _]) =
            (strained(elasticity)?, strained(&Elasticity::new(&stiffer).turned(*grain_rad))?);
        let loss = |(before, after): (f64, f64)| {
            ((after / before - 1.0) * most / STEP).clamp(along.min(across).min(shear), most)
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
    ) -> Result<Vec<f64>, Error> {
        const STEP: f64 = -0.003;
        let material = &self.physics.substance.material;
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
        let [after, _] = energies(&*self.elements, &self.unknowns, &isothermal, vectors, job)?;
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
    ) -> Result<Option<[Vec<f64>; 2]>, Error> {
        let (material, mut moved) = (self.physics.substance.under(change), None);
        if let Some(Change::Shape(morph)) = change {
            let Some(elements) = self.elements.moved(morph) else { return Ok(None) };
            moved = Some(elements);
        }
        let elements = moved.as_ref().unwrap_or(&self.elements);
        Ok(Some(energies(&**elements, &self.unknowns, &material, vectors, Job::default())?))
    }

    fn motions(&self, point_m: Vector3<f64>) -> Vec<(usize, Vector3<f64>)> {
        self.placed(self.elements.motions(point_m))
    }
}
