//! What the air, and any resonator or bridge, make of solved modes. This is the pitch of the real piece, for
//! the tuner, calibration, advice and the cut list alike.

use std::f64::consts::TAU;
use std::sync::Arc;

use eigentone_geometry::Part;
use eigentone_modal::{Error, Mode, Request, Solved, Wanted};
use eigentone_model::{Design, Resonator};
use eigentone_solver::Job;
use serde::Serialize;

use crate::voicing::{
    self, AUDIBLE_HZ, Couplings, Effort, MAX_PANELS, Radiation, RadiationDetail, Vibration,
};

/// The modes of one part whose air is solved. Higher ones have lobes as fine as the facets.
const MAX_SOLVED: usize = 40;
/// The panels on which the air is estimated, for each mode. A few modes need few, since most are solved.
const PANELS_A_MODE: f64 = 20.0;

/// One mode in air.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct AirReport {
    /// The frequency with the air's mass, and the pull of any resonator or bridge.
    pub hz_in_air: f64,
    /// The error bar of the air's mass, which is independent of the solve's.
    pub air_error_cents: f64,
    /// The time to fall by 60 dB, with the loss by radiation.
    pub t60_in_air_s: f64,
    /// `solved`, or `estimated`.
    pub radiation: &'static str,
}

impl AirReport {
    /// Whether the air was solved, and not estimated.
    pub fn is_solved(self) -> bool {
        self.radiation == "solved"
    }
}

/// Each of a solve's modes as it is heard in the open air, with an error bar that includes the air's.
pub fn heard(
    design: &Design,
    parts: &[Part],
    solved: &Arc<Solved>,
    job: Job<'_>,
) -> Result<Vec<Mode>, Error> {
    let reports = reports_without_tubes(design, parts, solved.clone(), job)?;
    let heard = |(mode, air): (&Mode, AirReport)| Mode {
        hz: air.hz_in_air,
        error_cents: mode.error_cents.hypot(air.air_error_cents),
        t60_s: air.t60_in_air_s,
        ..*mode
    };
    Ok(solved.modes().iter().zip(reports).map(heard).collect())
}

/// [`reports`] for a body before it is put over its tubes or boxes. Those are sized for the note afterward,
/// and then pull it neither way.
pub fn reports_without_tubes(
    design: &Design,
    parts: &[Part],
    solved: Arc<Solved>,
    job: Job<'_>,
) -> Result<Vec<AirReport>, Error> {
    let mut bare = design.clone();
    bare.resonators.retain(Resonator::is_sealed);
    reports(&bare, parts, solved, job)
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
    let all = vibration.modes.len();
    let mut indices =
        vibration.drum.as_ref().map_or((0..all).collect(), |drum| drum.mixed_indices(all));
    indices.truncate(count);
    // Tubes, boxes and bridges join each mode to all the rest. A cavity is in the modes already.
    let is_coupled = design.bridge.is_some() || !design.resonators.iter().all(Resonator::is_sealed);
    let needed = if is_coupled { all } else { indices.iter().max().map_or(0, |last| last + 1) };
    let radiation_detail = RadiationDetail {
        modes: Some(MAX_SOLVED.min(needed)),
        effort: if is_coupled { Effort::Fields } else { Effort::Loads },
        moves_pitch: !design.has_air_in_moduli(),
        cache_key: None,
    };
    let panels =
        if is_coupled { MAX_PANELS } else { MAX_PANELS.min(PANELS_A_MODE * needed as f64) };
    let mut reports = vec![None; all];
    for part in 0..if vibration.drum.is_some() { 1 } else { parts.len() } {
        let radiation = Radiation::estimated(&vibration, part, panels).solved(
            &vibration,
            design.solid_material(),
            radiation_detail,
            job,
        )?;
        let mut modes = radiation.modes.clone();
        if is_coupled {
            let coupling = voicing::resonator_coupling(design, &vibration, &radiation, part);
            for (mode, coupled) in modes.iter_mut().zip(coupling.modes) {
                *mode = Mode { hz: coupled.pole.im / TAU, ..mode.decaying(-coupled.pole.re) };
            }
            let board = voicing::board(design, job)?;
            Couplings::new(design, &vibration, &radiation, board, 0, None, job)?.carry(&mut modes);
        }
        for (rank, (&index, mode)) in radiation.indices.iter().zip(modes).enumerate() {
            reports[index] = Some(AirReport {
                hz_in_air: mode.hz,
                air_error_cents: radiation.air_error_cents[rank],
                t60_in_air_s: mode.t60_s,
                radiation: if rank < radiation.solved_count() { "solved" } else { "estimated" },
            });
        }
    }
    Ok(indices.into_iter().filter_map(|mode| reports[mode]).collect())
}
