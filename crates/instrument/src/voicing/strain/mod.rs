//! How a part's modes stretch it, when its design is nonlinear.

use std::f64::consts::TAU;

use eigentone_geometry::stress_patterns;
use eigentone_geometry::{Elasticity, Formulation, LineShape, Shape, SheetShape};
use eigentone_modal::Error;
use eigentone_model::Design;
use eigentone_solver::Job;
use eigentone_synth::{Strain, Stresses};
use nalgebra::{DMatrix, Vector3};

use super::{Radiation, Vibration};
use crate::cache::{CacheKey, cached};

/// The modes that are coupled, unless the design says otherwise.
pub(crate) const COUPLED_MODES: usize = 48;

/// `entry` is the solve's place in the cache. A plate or a shell has at most some modes coupled.
pub(super) fn of_part(
    design: &Design,
    vibration: &Vibration,
    radiation: &Radiation,
    max_modes: usize,
    entry: Option<CacheKey>,
    job: Job<'_>,
) -> Result<Option<Strain>, Error> {
    let Some(material) = design.material.as_ref().filter(|_| design.nonlinear) else {
        return Ok(None);
    };
    let material = Elasticity::new(material);
    // For each mode, ∫|∇w|² over ω²; and what makes ½(factor × that integral)² its energy.
    let (slopes, factor): (Vec<_>, _) = match &vibration.parts[radiation.part].shape {
        Shape::Line(line) => (
            radiation
                .modes
                .iter()
                .map(|mode| string_slope(line, &material, TAU * mode.hz))
                .collect(),
            (material.young_pa[0] * line.area_m2 / line.length_m).sqrt() / 2.0,
        ),
        Shape::Sheet(SheetShape {
            formulation: Formulation::Membrane { thickness_m, tension_n_m },
            region,
            ..
        }) => {
            // Berger's: the mean strain, on the mean stiffness.
            let stiffness_n_m = material.mean_plane_modulus_pa() * thickness_m;
            let each = radiation.own.iter().zip(&radiation.modes);
            let slope = |(&index, mode): (_, &eigentone_modal::Mode)| {
                vibration.bare_square_hz(index) / (mode.hz.powi(2) * tension_n_m)
            };
            (each.map(slope).collect(), (stiffness_n_m / region.area_m2()).sqrt() / 2.0)
        }
        Shape::Sheet(sheet) => {
            return bending(design, vibration, radiation, sheet, max_modes, entry, job);
        }
        _ => return Ok(None),
    };
    let mut rates = vec![0.0; vibration.modes.len()];
    radiation.own.iter().zip(slopes).for_each(|(&index, slope)| rates[index] = factor * slope);
    Ok(Some(Strain::Uniform(rates.into())))
}

/// A string's ∫|∇w|² over ω², which is k²/μ over ω², where μω² = T·k² + EI·k⁴.
fn string_slope(line: &LineShape, material: &Elasticity, rate: f64) -> f64 {
    let bending =
        material.young_pa[0] * line.second_moment_m4 * material.density_kg_m3 * line.area_m2;
    2.0 / (line.tension_n + (line.tension_n.powi(2) + 4.0 * bending * rate * rate).sqrt())
}

fn bending(
    design: &Design,
    vibration: &Vibration,
    radiation: &Radiation,
    sheet: &SheetShape,
    max_modes: usize,
    entry: Option<CacheKey>,
    job: Job<'_>,
) -> Result<Option<Strain>, Error> {
    let count =
        design.coupled_modes.unwrap_or(COUPLED_MODES).min(max_modes).min(radiation.own.len());
    if count == 0 {
        return Ok(None);
    }
    let deflections = |points_m: &[Vector3<f64>]| {
        let motions = vibration.displacements(radiation.part, points_m);
        DMatrix::from_fn(points_m.len(), count, |point, rank| {
            motions[point][radiation.own[rank]].z / (TAU * radiation.modes[rank].hz)
        })
    };
    let entry = entry.and_then(|entry| entry.then(&("stresses", radiation.part, count)));
    let patterns = cached(entry, job, || {
        stress_patterns(design, sheet, count, (3 * count / 2).max(36), deflections, job)
    })?;
    Ok(Some(Strain::Sheet(Stresses::new(radiation.own[..count].into(), &patterns).into())))
}

#[cfg(test)]
mod tests;
