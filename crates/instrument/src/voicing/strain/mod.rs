//! How a part's modes stretch it, when its design is nonlinear.

use std::f64::consts::TAU;

use eigentone_geometry::{Elasticity, MidSurface, Nonlinearity, stress_patterns};
use eigentone_modal::{Error, Kind};
use eigentone_model::Design;
use eigentone_solver::Job;
use eigentone_synth::{Cascade, Strain, Stresses, Voice};
use nalgebra::{DMatrix, Vector3};

use super::{Radiation, Vibration};
use crate::cache::{CacheKey, cached};

/// The modes that are coupled, unless the design says otherwise.
pub(crate) const COUPLED_MODES: usize = 48;

/// How a part's modes stretch it, or `None` if it is linear. At most `max_modes` of a plate or a shell are
/// coupled. `cache_key` is the solve's.
pub(super) fn of_part(
    design: &Design,
    vibration: &Vibration,
    radiation: &Radiation,
    max_modes: usize,
    cache_key: Option<CacheKey>,
    job: Job<'_>,
) -> Result<Option<Strain>, Error> {
    let Some(material) = design.material.as_ref().filter(|_| design.nonlinear) else {
        return Ok(None);
    };
    let material = Elasticity::new(material);
    let (factor, slope) = match vibration.parts[radiation.part].shape.nonlinearity(&material) {
        Some(Nonlinearity::Uniform { factor, slope }) => (factor, slope),
        Some(Nonlinearity::VonKarman(sheet)) => {
            return bending(design, vibration, radiation, sheet, max_modes, cache_key, job);
        }
        None => return Ok(None),
    };
    let mut rates = vec![0.0; vibration.modes.len()];
    for (rank, (&index, mode)) in radiation.indices.iter().zip(&radiation.modes).enumerate() {
        let scale = radiation.shape_scales[rank];
        rates[index] = factor * slope(mode.hz, &|| vibration.bare_square_hz(index) * scale.powi(2));
    }
    Ok(Some(Strain::Uniform(rates)))
}

/// The cascade of a voice whose strain is a sheet's. `sources` gives the mode that each of the body's partials
/// moves by, and its share of that.
pub(super) fn cascade(
    design: &Design,
    vibration: &Vibration,
    part: usize,
    voice: &Voice,
    sources: &[(usize, f64)],
) -> Option<Cascade> {
    let Some(strain @ Strain::Sheet(_)) = &voice.strain else { return None };
    let coupled = strain.partials();
    let shape = &vibration.parts[part].shape;
    let bends = |&index: &usize| {
        let (mode, share) = sources[index];
        share > 0.0 && !matches!(vibration.modes[mode].kind, Kind::InPlane | Kind::Air)
    };
    // The partials between the modes and the statistical ones are those of resonators.
    let above =
        (coupled.last()? + 1..vibration.modes.len()).chain(voice.solved_count..sources.len());
    let mass_kg = design.material.as_ref()?.density_kg_m3 * shape.volume_m3();
    let gyration_m2 = shape.plan()?.thickness_m.powi(2) / 12.0;
    Some(Cascade {
        receivers: above.filter(bends).collect(),
        energy_scale_j: mass_kg * gyration_m2 * voice.partials[coupled[0]].pole.im.powi(2),
    })
}

fn bending(
    design: &Design,
    vibration: &Vibration,
    radiation: &Radiation,
    sheet: MidSurface<'_>,
    max_modes: usize,
    cache_key: Option<CacheKey>,
    job: Job<'_>,
) -> Result<Option<Strain>, Error> {
    // Motion in the plane does not stretch the sheet by its slopes.
    let bending =
        (0..radiation.modes.len()).filter(|&rank| radiation.modes[rank].kind != Kind::InPlane);
    // A state is its mode's amplitude times the angular frequency.
    let per_state = |rank: usize| radiation.shape_scales[rank] / (TAU * radiation.modes[rank].hz);
    let (indices, factors): (Vec<usize>, Vec<f64>) = bending
        .map(|rank| (radiation.indices[rank], per_state(rank)))
        .take(design.coupled_modes.unwrap_or(COUPLED_MODES).min(max_modes))
        .unzip();
    let count = indices.len();
    if count == 0 {
        return Ok(None);
    }
    let deflections = |points_m: &[Vector3<f64>]| {
        let motions = vibration.displacements(radiation.part, points_m);
        DMatrix::from_fn(points_m.len(), count, |point, rank| {
            motions[point][indices[rank]].z * factors[rank]
        })
    };
    let cache_key =
        cache_key.and_then(|cache_key| cache_key.then(&("stresses", radiation.part, &factors)));
    let patterns = cached(cache_key, job, || {
        stress_patterns(design, sheet, count, (3 * count / 2).max(36), deflections, job)
    })?;
    Ok(Some(Strain::Sheet(Stresses::new(indices, &patterns).into())))
}

#[cfg(test)]
mod tests;
