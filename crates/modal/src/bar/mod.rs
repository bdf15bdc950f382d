//! A free bar by 3-D elasticity.

mod class;
mod refinement;
mod resolution;

use std::f64::consts::TAU;
use std::sync::atomic::AtomicBool;

use eigentone_geometry::{BarShape, Elasticity};
use eigentone_model::{Bar, Material};
use nalgebra::Vector3;

use crate::{Error, Mode, Request, damping};
use refinement::Refined;

/// A bar's modes, with their shapes.
#[derive(Debug, Clone)]
pub struct SolvedBar {
    shape: BarShape,
    material: Elasticity,
    loss_factor: [f64; 3],
    refined: Refined,
}

impl SolvedBar {
    /// Refines until the request is met, or the model reaches its limit of size.
    pub fn solve(
        bar: &Bar,
        material: &Material,
        request: &Request,
        cancel: &AtomicBool,
    ) -> Result<Self, Error> {
        let (shape, elasticity) = (BarShape::new(bar), Elasticity::new(material));
        let refined = refinement::refine(&shape, &elasticity, request, cancel)?;
        Ok(Self { shape, material: elasticity, loss_factor: material.loss_factor.each(), refined })
    }

    /// The shape that was solved.
    pub fn shape(&self) -> &BarShape {
        &self.shape
    }

    /// The unknowns of the finest model, over all its symmetry classes.
    pub fn unknowns(&self) -> usize {
        self.refined.classes.iter().map(|class| class.unknowns).sum()
    }

    /// The modes in rising order.
    pub fn modes(&self) -> Vec<Mode> {
        let Refined { classes, integrals, chosen, .. } = &self.refined;
        let energies: Vec<_> =
            classes.iter().map(|class| class.sweep.stiffness_by_strain(&self.material)).collect();
        let describe = |&(class, index): &(usize, usize)| {
            let solved = &classes[class].modes[index];
            let moments = integrals.moments(&solved.motion);
            let loss_factor = damping::loss_factor(
                self.loss_factor,
                energies[class].each_ref().map(|form| form.of(&moments)),
            );
            Mode {
                hz: solved.hz(),
                error_cents: solved.error_cents,
                t60_s: damping::t60_s(solved.hz(), loss_factor),
                kind: solved.kind,
                bends_lengthwise: solved.bends_lengthwise,
            }
        };
        chosen.iter().map(describe).collect()
    }

    /// Each mode's mass-normalised displacement at a point of the bar, in 1/√kg.
    pub fn displacements(&self, point_m: Vector3<f64>) -> Vec<Vector3<f64>> {
        let Refined { classes, space, chosen, .. } = &self.refined;
        let by_class: Vec<_> =
            classes.iter().map(|class| class.displacements(&self.shape, space, point_m)).collect();
        chosen.iter().map(|&(class, index)| by_class[class][index]).collect()
    }
}

pub(crate) fn hz_of(eigenvalue: f64) -> f64 {
    eigenvalue.sqrt() / TAU
}

/// Minus the lowest eigenvalue, roughly: that of a thin beam as thin as the bar's thinnest part.
pub(crate) fn shift_for(shape: &BarShape, material: &Elasticity) -> f64 {
    let thinnest_m = shape.least_thickness_m().min(shape.width_m).min(shape.length_m);
    let longest_m = shape.length_m.max(shape.width_m).max(shape.mean_thickness_m());
    -(6.46 * material.rod_speed_m_s() * thinnest_m / longest_m.powi(2)).powi(2)
}
