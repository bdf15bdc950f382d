//! A bar by 3-D elasticity, in as many symmetry classes as it allows.

mod model;
mod resolution;

use std::sync::{Arc, OnceLock};

use eigentone_geometry::{BarShape, Elasticity, MOST_ORDER, Mirrors, Parity, Part};

use crate::class::{Class, MESHES, Substance};
use crate::{Error, Request};
use model::{BarModel, Side};
use resolution::Resolution;

type SharedSide = Result<Arc<Side>, Error>;

/// What a bar's classes share.
struct Plan {
    shape: BarShape,
    part: Arc<Part>,
    substance: Arc<Substance>,
    resolution: Resolution,
    /// By mesh and order.
    sides: [[OnceLock<SharedSide>; MOST_ORDER + 1]; MESHES],
}

pub(crate) fn classes(
    shape: &BarShape,
    part: &Arc<Part>,
    substance: &Arc<Substance>,
    request: &Request,
) -> Vec<Class> {
    let is_mirrored = [0, 1, 2].map(|axis| part.is_mirrored(axis));
    let resolution = Resolution::new(shape, &substance.elasticity, request, is_mirrored[0]);
    let plan = Arc::new(Plan {
        shape: shape.clone(),
        part: part.clone(),
        substance: substance.clone(),
        resolution,
        sides: Default::default(),
    });
    let class = |mirrors: Mirrors| {
        let plan = plan.clone();
        Class {
            part: 0,
            rigid_modes: part.rigid_modes(&mirrors.rigid_ways()),
            harmonic: None,
            shift: shift_for(shape, &substance.elasticity),
            expected_modes: 2 + (resolution.modes / 4.0) as usize * 4 / mirrors.class_count(),
            expected_order: None,
            discretise: Box::new(move |level| BarModel::discretise(&plan, mirrors, level)),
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
