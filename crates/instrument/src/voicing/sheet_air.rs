//! The air's load on the modes of a thin, flat sheet, which a lattice finds more cheaply and more exactly
//! than boundary elements do.

use eigentone_acoustics::{AirLoad, FlatSheet};
use eigentone_geometry::Part;
use eigentone_model::cents;
use eigentone_solver::{Error, Job};
use rayon::prelude::*;

use super::Vibration;

/// The cells of a lattice that gives a pitch.
pub(crate) const FINE_CELLS: f64 = 2000.0;
/// The cells of a lattice for a preview.
pub(crate) const COARSE_CELLS: f64 = 300.0;
/// Any of the lowest few modes whose air is in more doubt than this, as a drumhead's is, is solved again on
/// four times the cells.
const DOUBTFUL_CENTS: f64 = 0.6;
const PITCH_MODES: usize = 4;
/// A sheet is thin up to this share of its breadth.
const THIN: f64 = 0.1;
/// The share of a mode's added mass m, over m, that may be missed because the air also changes the mode's
/// shape. It is twice what a coupled solve of a drumhead's lowest mode shows.
const RESHAPING: f64 = 0.0015;

/// The loads on some of a part's rising modes, as far as the lattice reaches. It is `None` for a part that
/// is not a thin, flat sheet with air on both sides.
pub(super) fn loads(
    vibration: &Vibration,
    part: usize,
    modes: &[usize],
    cells: f64,
    job: Job<'_>,
) -> Result<Option<Vec<AirLoad>>, Error> {
    let Some(mut loads) = on_lattice(vibration, part, modes, cells, job)? else { return Ok(None) };
    let is_doubtful = |load: &AirLoad| {
        cents((1.0 + load.doubt / (1.0 + load.added_mass)).sqrt(), 1.0) > DOUBTFUL_CENTS
    };
    let last = loads.iter().take(PITCH_MODES).rposition(is_doubtful);
    if let Some(last) = last.filter(|_| cells >= FINE_CELLS) {
        let finer = on_lattice(vibration, part, &modes[..=last], 4.0 * cells, job)?;
        loads.iter_mut().zip(finer.into_iter().flatten()).for_each(|(load, finer)| *load = finer);
    }
    Ok(Some(loads))
}

fn on_lattice(
    vibration: &Vibration,
    part: usize,
    modes: &[usize],
    cells: f64,
    job: Job<'_>,
) -> Result<Option<Vec<AirLoad>>, Error> {
    let Some(sheet) = lattice(&vibration.parts[part], cells).filter(|_| vibration.drum.is_none())
    else {
        return Ok(None);
    };
    let points_m: Vec<_> = sheet.points_m().map(|point| point.push(0.0)).collect();
    let deflections = |points_m: &[_]| {
        let of_point = |motions: Vec<nalgebra::Vector3<f64>>| {
            modes.iter().map(|&mode| motions[mode].z).collect::<Vec<_>>()
        };
        vibration.displacements(part, points_m).into_iter().map(of_point)
    };
    let by_point: Vec<_> =
        points_m.par_chunks(super::radiation::BATCH).flat_map_iter(deflections).collect();
    let load = |(rank, &mode): (usize, &usize)| {
        job.check_cancelled()?;
        let deflections: Vec<_> = by_point.iter().map(|at_point| at_point[rank]).collect();
        let reshaped = |load: AirLoad| AirLoad {
            doubt: load.doubt + RESHAPING * load.added_mass.powi(2) * (1.0 + rank as f64).sqrt(),
            ..load
        };
        Ok(sheet.load(vibration.modes[mode].hz, &deflections).map(reshaped))
    };
    let loads: Vec<_> = modes.par_iter().enumerate().map(load).collect::<Result<_, Error>>()?;
    Ok(Some(loads.into_iter().map_while(|load| load).collect()))
}

fn lattice(Part { shape, .. }: &Part, cells: f64) -> Option<FlatSheet> {
    let plan = shape.plan().filter(|plan| plan.dome().is_none())?;
    let is_thin = plan.thickness_m < THIN * shape.breadth_m()[0];
    is_thin.then(|| FlatSheet::new(plan.region, plan.thickness_m, cells))?
}
