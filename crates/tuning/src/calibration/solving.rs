//! Solving a piece's modes, as they would be heard, for each material that a fit tries.

use std::sync::Arc;

use eigentone_geometry::Part;
use eigentone_instrument::{Error, Setting, in_air};
use eigentone_modal::{Mode, Request, Solved};
use eigentone_model::{Design, Invalid, Medium};
use eigentone_solver::Job;

use crate::calibration::fit::{Measured, Solution, Solver, Unsolved};

/// The design's modes are solved up to this many times the highest partial, since the piece may be
/// much less stiff. Wood differs more than metal does.
const WOOD_REACH: f64 = 2.0;
const METAL_REACH: f64 = 1.4;
const MIN_MODES: usize = 5;
/// The tolerance of a solve that is only to find pairings.
const SEARCH_CENTS: f64 = 3.0;

pub(super) struct PieceSolver<'a> {
    job: Job<'a>,
    final_request: Request,
    /// The lowest mode of the design as it was given.
    pub(super) lowest_hz: f64,
}

impl<'a> PieceSolver<'a> {
    /// A solver for one of a design's parts, with enough modes for its rising partials.
    pub(super) fn new(
        design: &Design,
        parts: &[Part],
        part: usize,
        partials: &[Measured],
        job: Job<'a>,
    ) -> Result<Self, Error> {
        let preview = Request { part: Some(part), ..Request::preview(MAX_MODES) };
        let coarse = Solved::new(design, parts, &preview, job.quiet());
        let coarse = coarse?;
        let reach = if design.has_grain() { WOOD_REACH } else { METAL_REACH };
        let reach_hz = reach * partials[partials.len() - 1].hz;
        let reached = coarse.modes().partition_point(|mode| mode.hz < reach_hz);
        let named = partials.iter().filter_map(|partial| Some(partial.mode? + 1));
        let count = named.fold((reached + 1).clamp(MIN_MODES, MAX_MODES), usize::max);
        let final_request = Request {
            part: Some(part),
            other_cents: if design.body.capabilities().is_tuned_by_bending { 3.0 } else { 0.5 },
            loosens_above_hz: coarse.modes().get(5).map_or(f64::INFINITY, |mode| mode.hz),
            ..Request::lowest(count, 0.5)
        };
        let lowest_hz = coarse.modes().first().map_or(0.0, |mode| mode.hz);
        Ok(Self { job, final_request, lowest_hz })
    }

    /// A solution's modes with the air's load and its damping.
    pub(super) fn in_air(&self, solution: &Solution) -> Result<Vec<Mode>, Error> {
        let Solution { design, solved, heard } = solution;
        if is_in_air(design) {
            return Ok(heard.clone());
        }
        self.aired(design, &Part::validated(design).map_err(|fault| self.unfit(&fault))?, solved)
    }

    fn aired(
        &self,
        design: &Design,
        parts: &[Part],
        solved: &Arc<Solved>,
    ) -> Result<Vec<Mode>, Error> {
        let reports = in_air::reports(design, parts, solved.clone(), self.job.quiet());
        let each = solved.modes().iter().zip(reports.map_err(|error| self.failure(error))?);
        Ok(each
            .map(|(mode, air)| Mode { hz: air.hz_in_air, t60_s: air.t60_in_air_s, ..*mode })
            .collect())
    }

    fn unfit(&self, fault: &Invalid) -> Error {
        Setting::Hz
            .fault(format!("fits no possible material; check the dimensions ({fault})"))
            .into()
    }
}

impl Solver for PieceSolver<'_> {
    type Error = Error;

    fn solve(&self, design: Design, is_final: bool) -> Result<Solution, Unsolved<Error>> {
        self.job.begin("Fitting");
        self.job.check_cancelled().map_err(|cancelled| Unsolved::Failed(cancelled.into()))?;
        let parts =
            Part::validated(&design).map_err(|fault| Unsolved::Impossible(self.unfit(&fault)))?;
        let request = match is_final {
            true => self.final_request,
            false => {
                Request { cents: SEARCH_CENTS, other_cents: SEARCH_CENTS, ..self.final_request }
            }
        };
        let solved = Solved::new(&design, &parts, &request, self.job.quiet());
        let solved = Arc::new(solved.map_err(|error| Unsolved::Failed(self.failure(error)))?);
        let heard = match is_in_air(&design) {
            true => self.aired(&design, &parts, &solved).map_err(Unsolved::Failed)?,
            false => solved.modes().to_vec(),
        };
        Ok(Solution { design, solved, heard })
    }

    fn failure(&self, error: eigentone_modal::Error) -> Error {
        error.into()
    }
}

pub(super) const MAX_MODES: usize = 30;

/// Whether the air is solved and taken out of the constants that are being fitted.
pub(super) fn is_in_air(design: &Design) -> bool {
    design.material.as_ref().is_some_and(|material| material.calibrated_in == Some(Medium::Air))
}
