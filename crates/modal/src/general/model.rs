//! Any body's elements, assembled.

use std::f64::consts::TAU;
use std::sync::Arc;

use eigentone_geometry::{
    Connections, Elasticity, Elements, Function, Load, Part, Shape, Theory, Unknowns, energies,
};
use eigentone_model::{Material, OneOrThree, Thermal};
use nalgebra::{DMatrix, DVectorView, Vector3};

use crate::class::{Discretised, Model, Substance, check_size};
use crate::{Change, Error, Kind, damping};

pub(super) struct GeneralModel {
    elements: Box<dyn Elements>,
    unknowns: Unknowns,
    part: Arc<Part>,
    substance: Arc<Substance>,
    kind: Kind,
    order: usize,
}

impl GeneralModel {
    pub(super) fn discretise(
        elements: Box<dyn Elements>,
        part: &Arc<Part>,
        substance: &Arc<Substance>,
        kind: Kind,
        order: usize,
    ) -> Result<Discretised, Error> {
        let connections = Connections::new(&*elements);
        check_size(connections.entries())?;
        let unknowns =
            connections.unknowns(&eigentone_solver::elimination_order(&connections.node_graph())?);
        let bare = connections.assemble(&*elements, &unknowns, &substance.elasticity)?;
        let model = Self {
            elements,
            unknowns,
            part: part.clone(),
            substance: substance.clone(),
            kind,
            order,
        };
        let matrices = Load::add_all(&part.loads, bare, |line| {
            model.placed(model.elements.line_motions(line))
        });
        Ok((Box::new(model), matrices))
    }

    fn placed(&self, motions: Vec<(Function, Vector3<f64>)>) -> Vec<(usize, Vector3<f64>)> {
        let placed = |(function, motion)| Some((self.unknowns.place(function)?, motion));
        motions.into_iter().filter_map(placed).collect()
    }

    /// Tension stores energy without straining the material, and the loss that it meets lies in
    /// the ends and the air. The material's loss factor stands in for those.
    fn is_tensioned(&self) -> bool {
        match &self.part.shape {
            Shape::Line(line) => line.tension_n > 0.0,
            Shape::Sheet(sheet) => matches!(sheet.theory, Theory::Membrane { .. }),
            _ => false,
        }
    }
}

impl Model for GeneralModel {
    fn unknowns(&self) -> &Unknowns {
        &self.unknowns
    }

    fn terms(&self) -> usize {
        self.order
    }

    /// Curves move with the order, and a plate's mixed element can converge from either side.
    fn is_nested(&self) -> bool {
        matches!(self.part.shape, Shape::Line(_) | Shape::Solid(_))
    }

    fn edges(&self) -> Vec<[Vector3<f64>; 2]> {
        self.elements.edges()
    }

    fn hidden_cents(&self) -> f64 {
        self.elements.hidden_cents()
    }

    fn kind(&self, _: DVectorView<'_, f64>) -> (Kind, bool) {
        (self.kind, false)
    }

    /// Loss is an imaginary part of each modulus, so a mode's loss factor is the relative rise of
    /// its strain energy when each modulus rises by its own loss factor.
    fn loss_factors(&self, vectors: &DMatrix<f64>) -> Result<Vec<f64>, Error> {
        const STEP: f64 = 1e-3;
        let Substance { material, grain, elasticity } = &*self.substance;
        let losses @ [along, across, shear] = material.loss_factor.each();
        let most = along.max(across).max(shear);
        if self.is_tensioned() || material.shear_gpa.is_none() || losses == [along; 3] {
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
            energies(&*self.elements, &self.unknowns, elasticity, vectors)
        };
        let ([before, _], [after, _]) =
            (strained(elasticity)?, strained(&Elasticity::new(&stiffer).turned(*grain))?);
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
    ) -> Result<Vec<f64>, Error> {
        const STEP: f64 = -0.003;
        let material = &self.substance.material;
        let path_m = match &self.part.shape {
            Shape::Line(line) => line.heat_path_m(),
            Shape::Sheet(sheet) => sheet.theory.bending_thickness_m().unwrap_or(0.0),
            shape => shape.surface().breadth_m()[1],
        };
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
        let [after, _] =
            energies(&*self.elements, &self.unknowns, &Elasticity::new(&isothermal), vectors)?;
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
        let (mut material, mut moved) = (self.substance.elasticity.clone(), None);
        match change {
            Some(Change::Material(own)) => {
                material = Elasticity::new(own).turned(self.substance.grain)
            }
            Some(Change::Stretch(axis, by)) => material = material.stretched(axis, by),
            Some(Change::Shape(morph)) => match self.elements.moved(morph) {
                None => return Ok(None),
                elements => moved = elements,
            },
            None => {}
        }
        let elements = moved.as_ref().unwrap_or(&self.elements);
        Ok(Some(energies(&**elements, &self.unknowns, &material, vectors)?))
    }

    fn motions(&self, point_m: Vector3<f64>) -> Vec<(usize, Vector3<f64>)> {
        self.placed(self.elements.motions(point_m))
    }
}
