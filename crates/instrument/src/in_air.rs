//! What the air, and any resonator or bridge, make of solved modes.

use std::f64::consts::TAU;
use std::sync::Arc;

use eigentone_geometry::Part;
use eigentone_modal::{Error, Mode, Request, Solved, Wanted};
use eigentone_model::Design;
use eigentone_solver::Job;
use serde::Serialize;

use crate::voicing::{
    self, AUDIBLE_HZ, Couplings, MAX_PANELS, Radiation, RadiationDetail, Vibration,
};

/// The modes of one part that are solved by boundary elements. Higher ones have lobes as fine as the facets.
const MAX_SOLVED: usize = 40;

/// One mode in air.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct AirReport {
    /// The frequency with the air's mass, and the pull of any resonator or bridge. It has no error bar.
    pub hz_in_air: f64,
    /// The time to fall by 60 dB, with the loss by radiation.
    pub t60_in_air_s: f64,
    /// `solved` by boundary elements, or `estimated`.
    pub radiation: &'static str,
}

/// The pitch and the decay in air of each of a solve's modes.
pub fn reports(
    design: &Design,
    parts: &[Part],
    mut solved: Arc<Solved>,
    job: Job<'_>,
) -> Result<Vec<AirReport>, Error> {
    let count = solved.modes().len();
    if design.is_loaded() {
        // A cavity or a bridge mixes each mode with far higher ones, so it takes those that a sound would.
        let (request, max_modes) = voicing::request(parts, &[None], None);
        let top_hz = solved.modes().last().map_or(0.0, |mode| 1.01 * mode.hz).max(AUDIBLE_HZ);
        let wanted = match design.bridge {
            Some(_) => Wanted::Below { hz: top_hz, max_count: max_modes.max(count) },
            None => Wanted::Lowest(max_modes.max(count)),
        };
        solved =
            Solved::new(design, parts, &Request { wanted, part: None, ..request }, job)?.into();
    }
    let vibration = Vibration::new(design, parts, vec![solved], job)?;
    let radiation_detail =
        RadiationDetail { modes: Some(MAX_SOLVED), moves_pitch: true, cache_key: None };
    let mut reports = vec![None; vibration.modes.len()];
    for part in 0..if vibration.drum.is_some() { 1 } else { parts.len() } {
        let radiation = Radiation::estimated(&vibration, part, MAX_PANELS).solved(
            &vibration,
            radiation_detail,
            job,
        )?;
        let resonator_coupling = voicing::resonator_coupling(design, &vibration, &radiation, part);
        let mut modes = radiation.modes.clone();
        for (mode, coupled) in modes.iter_mut().zip(resonator_coupling.modes) {
            *mode = Mode { hz: coupled.pole.im / TAU, ..mode.decaying(-coupled.pole.re) };
        }
        Couplings::new(design, &vibration, &radiation, voicing::board(design, job)?, 0, None, job)?
            .carry(&mut modes);
        for (rank, (&index, mode)) in radiation.indices.iter().zip(modes).enumerate() {
            reports[index] = Some(AirReport {
                hz_in_air: mode.hz,
                t60_in_air_s: mode.t60_s,
                radiation: if rank < radiation.solved_count() { "solved" } else { "estimated" },
            });
        }
    }
    let mixed_indices = vibration
        .drum
        .map_or((0..reports.len()).collect(), |drum| drum.mixed_indices(reports.len()));
    Ok(mixed_indices.into_iter().take(count).filter_map(|mode| reports[mode]).collect())
}
