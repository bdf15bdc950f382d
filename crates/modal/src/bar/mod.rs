//! A bar by 3-D elasticity, in as many symmetry classes as it allows.

mod model;
mod resolution;

use std::sync::Arc;

use eigentone_geometry::{BarShape, Elasticity, Mirrors, Parity, Part};

use crate::Request;
use crate::class::{Class, Substance};
use model::BarModel;
use resolution::Resolution;

pub(crate) fn classes(
    shape: &BarShape,
    part: &Arc<Part>,
    substance: &Arc<Substance>,
    request: &Request,
) -> Vec<Class> {
    let is_mirrored = [0, 1, 2].map(|axis| part.is_mirrored(axis));
    let resolution = Resolution::new(shape, &substance.elasticity, request, is_mirrored[0]);
    let class = |mirrors: Mirrors| {
        let (shape, part, substance) = (shape.clone(), part.clone(), substance.clone());
        Class {
            part: 0,
            rigid_modes: part.rigid_modes(&mirrors.rigid_ways()),
            harmonic: None,
            shift: shift_for(&shape, &substance.elasticity),
            expected_modes: 2 + (resolution.modes / 4.0) as usize * 4 / mirrors.class_count(),
            discretise: Box::new(move |level| {
                BarModel::discretise(
                    &shape,
                    &part.loads,
                    &substance,
                    mirrors,
                    resolution.at(level),
                    level.order,
                )
            }),
        }
    };
    let is_wanted = |class: &Mirrors| !request.even_across_width || class.0[1] != Some(Parity::Odd);
    Mirrors::classes(is_mirrored).into_iter().filter(is_wanted).map(class).collect()
}

/// Minus the lowest eigenvalue, roughly: that of a thin beam as thin as the bar's thinnest part.
pub(crate) fn shift_for(shape: &BarShape, material: &Elasticity) -> f64 {
    let thinnest_m = shape.least_thickness_m().min(shape.width_m).min(shape.length_m);
    let longest_m = shape.length_m.max(shape.width_m).max(shape.mean_thickness_m());
    -(6.46 * material.rod_speed_m_s() * thinnest_m / longest_m.powi(2)).powi(2)
}
