//! A bar by 3-D elasticity, in as many symmetry classes as it allows.

use std::sync::Arc;

use super::model::{BarModel, BarPlan};
use super::resolution::Resolution;
use super::shape::BarShape;
use crate::block::Block;
use crate::eigenproblem::class::{SymmetryClass, SymmetryClasses};
use crate::eigenproblem::plan::PartTask;
use crate::fem::elasticity::Elasticity;
use crate::fem::mirror::{Mirrors, Parity};

pub(crate) fn classes(shape: &BarShape, task: &PartTask<'_>) -> SymmetryClasses {
    let PartTask { loads, oriented, request, .. } = *task;
    let block: &dyn Block = shape;
    let is_mirrored = [0, 1, 2].map(|axis| block.is_mirrored_with(loads, axis));
    let resolution = Resolution::new(shape, &oriented.elasticity, request, is_mirrored[0]);
    let plan = Arc::new(BarPlan {
        shape: shape.clone(),
        loads: loads.to_vec(),
        oriented: oriented.clone(),
        resolution,
        sides: Default::default(),
        pencils: Default::default(),
    });
    let class = |mirrors: Mirrors| {
        let plan = plan.clone();
        SymmetryClass {
            part: task.part,
            rigid_modes: block.rigid_modes(loads, mirrors),
            harmonic: None,
            shift: shift_for(shape, &oriented.elasticity),
            expected_modes: 2 + (resolution.modes / 4.0) as usize * 4 / mirrors.class_count(),
            expected_order: None,
            is_refined: true,
            stand_in_cents: None,
            discretise: Box::new(move |level| BarModel::discretise(&plan, mirrors, level)),
        }
    };
    let is_wanted = |class: &Mirrors| !request.even_across_width || class.0[1] != Some(Parity::Odd);
    SymmetryClasses::only(Mirrors::classes(is_mirrored).into_iter().filter(is_wanted).map(class))
}

/// Minus the lowest eigenvalue, roughly: that of a thin beam as thin as the bar's thinnest part.
pub(crate) fn shift_for(shape: &BarShape, material: &Elasticity) -> f64 {
    let thinnest_m = shape.min_thickness_m().min(shape.width_m).min(shape.length_m);
    let longest_m = shape.length_m.max(shape.width_m).max(shape.mean_thickness_m());
    -(6.46 * material.rod_speed_m_s() * thinnest_m / longest_m.powi(2)).powi(2)
}
