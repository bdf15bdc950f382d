//! A drawing's solve, and what each way of cutting it does to its tuned partials.

use std::sync::Arc;

use eigentone_geometry::{Part, Zone};
use eigentone_instrument::{Error, in_air, numbering};
use eigentone_modal::{Mode, Request, Solved};
use eigentone_model::{Design, Target};
use eigentone_solver::Job;
use nalgebra::DMatrix;

/// A rise in ln f for each metre, as cents for each millimetre.
pub(super) const TO_CENTS_PER_MM: f64 = 1e-3 / crate::CENT;

/// One part of a design, solved for some targets.
pub struct CutMap {
    pub(super) design: Design,
    pub(super) parts: Vec<Part>,
    pub(super) part: usize,
    pub(super) solved: Arc<Solved>,
    /// The solved modes as they are heard: in air, unless the design is tuned in vacuum.
    pub(crate) heard: Vec<Mode>,
    /// The index of each target's mode.
    pub(crate) modes: Vec<usize>,
    pub(super) zones: Vec<Zone>,
    /// The cents that each partial (rows) gains for a millimetre off each zone (columns).
    pub(super) effects: DMatrix<f64>,
}

impl CutMap {
    /// Solves one part of a design, up to the modes of some targets.
    pub(crate) fn new(
        design: &Design,
        part: usize,
        targets: &[Target],
        job: Job<'_>,
    ) -> Result<Self, Error> {
        if !design.body.has_shape() {
            return Err(Error::in_body(format!("a {} has no shape to cut", design.body.kind())));
        }
        let parts = Part::validated(design).map_err(Error::Document)?;
        job.begin("Solving");
        let top = targets
            .iter()
            .map(|target| target.partial.unwrap_or(0).max(target.mode))
            .max()
            .unwrap_or(1);
        // Its other modes are wanted only so that none is taken for a tuned one.
        let bending = Request {
            even_across_width: false,
            other_cents: 30.0,
            ..Request::bending(top + 1, 1.0)
        };
        let lowest =
            Request { wanted: numbering::wanted_up_to(design, top + 3), ..Request::lowest(1, 1.0) };
        let by_bending = design.body.capabilities().is_tuned_by_bending;
        let request = Request { part: Some(part), ..if by_bending { bending } else { lowest } };
        let solved = Arc::new(Solved::new(design, &parts, &request, job.quiet())?);
        let index = |target: &Target| {
            // Over a cavity, `mode` counts the air's modes too, which this solve lacks.
            let mode = target.partial.filter(|_| design.cavity().is_some()).unwrap_or(target.mode);
            numbering::target_mode(design, part, &Target { mode, ..*target }, solved.modes())
        };
        let modes: Option<Vec<_>> = targets.iter().map(index).collect();
        let modes = modes.ok_or_else(|| Error::in_body(format!("it has no mode {top} to tune")))?;
        let heard = match design.sounds_in_air() && !design.has_shared_cavity() {
            true => in_air::heard(design, &parts, &solved, job.quiet())?,
            false => solved.modes().to_vec(),
        };
        let zones = parts[part].shape.thinning_zones();
        let effects = solved.thinning_sensitivities(design, part, &modes, &zones) * TO_CENTS_PER_MM;
        Ok(Self { design: design.clone(), parts, part, solved, heard, modes, zones, effects })
    }

    /// The frequency that the drawing gives each partial.
    pub(crate) fn drawn_hz(&self) -> Vec<f64> {
        self.modes.iter().map(|&mode| self.heard[mode].hz).collect()
    }

    /// Leaves out every partial but the first.
    pub(super) fn keep_first(&mut self) {
        self.modes.truncate(1);
        self.effects = self.effects.rows(0, 1).into_owned();
    }

    /// The cents that each partial gains for a millimetre sawn off each end. A held end gives none.
    pub(super) fn end_effects(&self) -> [Vec<f64>; 2] {
        let each = self.solved.shortening_sensitivities(
            &self.design,
            &self.parts[self.part].shape,
            &self.modes,
        );
        each.map(|end| end.iter().map(|rise| rise * TO_CENTS_PER_MM).collect())
    }
}
