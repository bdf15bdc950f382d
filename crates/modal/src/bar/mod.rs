//! A bar by 3-D elasticity, in as many symmetry classes as it allows.

mod model;
mod resolution;

use std::sync::Arc;

use eigentone_geometry::{BarShape, Elasticity, Parity, Part};

use crate::Request;
use crate::class::{Class, Substance};
use model::BarModel;
use resolution::Resolution;

/// How a class's modes mirror across the width and end to end, where the bar has that symmetry.
#[derive(Debug, Clone, Copy)]
struct Symmetry {
    across: Option<Parity>,
    along: Option<Parity>,
}

pub(crate) fn classes(
    shape: &BarShape,
    part: &Arc<Part>,
    substance: &Arc<Substance>,
    request: &Request,
) -> Vec<Class> {
    let (both, is_bare) = ([Some(Parity::Even), Some(Parity::Odd)], part.loads.is_empty());
    let is_mirrored = is_bare && shape.is_mirrored();
    let across =
        if is_bare { &both[..if request.even_across_width { 1 } else { 2 }] } else { &[None] };
    let along: &[_] = if is_mirrored { &both } else { &[None] };
    let resolution = Resolution::new(shape, &substance.elasticity, request, is_mirrored);

    let class = |symmetry @ Symmetry { across, along }: Symmetry| {
        // Its share of the six ways to move without straining, and of the modes.
        let (rigid_modes, quarters) = match (across, along) {
            (None, _) => (6, 4),
            (_, None) => (3, 2),
            _ => (if along == across { 1 } else { 2 }, 1),
        };
        let (shape, part, substance) = (shape.clone(), part.clone(), substance.clone());
        Class {
            part: 0,
            rigid_modes,
            harmonic: None,
            shift: shift_for(&shape, &substance.elasticity),
            expected_modes: 2 + (resolution.modes / 4.0) as usize * quarters,
            discretise: Box::new(move |level| {
                BarModel::discretise(
                    &shape,
                    &part.loads,
                    &substance,
                    symmetry,
                    resolution.at(level),
                    level.order,
                )
            }),
        }
    };
    across
        .iter()
        .flat_map(|&across| along.iter().map(move |&along| Symmetry { across, along }))
        .map(class)
        .collect()
}

/// Minus the lowest eigenvalue, roughly: that of a thin beam as thin as the bar's thinnest part.
pub(crate) fn shift_for(shape: &BarShape, material: &Elasticity) -> f64 {
    let thinnest_m = shape.least_thickness_m().min(shape.width_m).min(shape.length_m);
    let longest_m = shape.length_m.max(shape.width_m).max(shape.mean_thickness_m());
    -(6.46 * material.rod_speed_m_s() * thinnest_m / longest_m.powi(2)).powi(2)
}
