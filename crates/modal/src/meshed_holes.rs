//! The pitches of a drilled, flat beam for which the first order in its holes is not good enough.
//!
//! Such a beam is a bar with no undercut, and a bar's holes are meshed. The modes keep their shapes and decays.

use eigentone_geometry::{Kind, Part, Request, SolveError};
use eigentone_model::{Body, Design, Flat, Section, Theory};
use eigentone_solver::Job;

use crate::mode::Mode;
use crate::solved::Solved;
use crate::stand_in::wanted_again;

/// Only this many of the lowest modes are solved again.
const LOWEST_MODES: usize = 12;

impl Solved {
    /// The solve with a bar's frequencies for those low modes whose error bars are too wide.
    pub(crate) fn with_meshed_holes(
        mut self,
        design: &Design,
        parts: &[Part],
        request: &Request,
        job: Job<'_>,
    ) -> Result<Self, SolveError> {
        let Some(bar) = as_bar(design, &parts[0]).filter(|_| !request.is_preview) else {
            return Ok(self);
        };
        let is_unfit = |&place: &usize| {
            let Mode { hz, error_cents, .. } = self.modes[place];
            error_cents > request.cents_at(hz, false)
        };
        let unfit: Vec<_> = (0..self.modes.len().min(LOWEST_MODES)).filter(is_unfit).collect();
        let (Some(&top), Ok(bar_parts)) = (unfit.last(), Part::validated(&bar)) else {
            return Ok(self);
        };
        let lowest = Request {
            wanted: wanted_again(self.modes[top].hz),
            loosens_above_hz: request.loosens_above_hz,
            even_across_width: unfit
                .iter()
                .all(|&place| self.modes[place].kind == Kind::Transverse),
            ..Request::lowest(1, request.other_cents)
        };
        let meshed = Self::new(&bar, &bar_parts, &lowest, job)?.modes;
        for place in unfit {
            let kind = self.modes[place].kind;
            let rank = self.modes[..place].iter().filter(|mode| mode.kind == kind).count();
            let is_alike = |mode: &&Mode| match kind {
                Kind::Transverse => mode.bends_lengthwise,
                _ => mode.kind == kind,
            };
            if let Some(exact) = meshed.iter().filter(is_alike).nth(rank) {
                let mode = &mut self.modes[place];
                (mode.hz, mode.error_cents) = (exact.hz, exact.error_cents);
            }
        }
        Ok(self.sorted())
    }
}

/// The same piece as a bar, if it is a flat beam in 3-D that has holes and carries nothing.
fn as_bar(design: &Design, part: &Part) -> Option<Design> {
    let Section::Rectangle(Flat { width_mm, thickness_mm }) = design.body.section()? else {
        return None;
    };
    let is_plain =
        design.is_drilled() && design.theory() == Some(Theory::Elasticity) && part.loads.is_empty();
    let length_mm = 1e3 * part.shape.bounds_m()[1].x;
    let body = Body::bar([length_mm, width_mm, thickness_mm]);
    let mut bar = Design::new(body, design.material.clone());
    bar.cord_holes.clone_from(&design.cord_holes);
    is_plain.then_some(bar)
}
