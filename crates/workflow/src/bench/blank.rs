//! Measuring a blank, and designing pieces from what was measured.

use std::path::Path;

use eigentone_instrument::{Setting, Warnings, message};
use eigentone_model::{Blank, Design, Ensemble, Material, Member, State, in_figures, limits};
use eigentone_tuning::bench::{self, BlankSizes, Redesigned};
use eigentone_tuning::calibration::CalibrateReport;
use eigentone_tuning::{BuildReport, NoteReport};
use serde::Serialize;

use super::{PieceId, PieceRow};
use crate::calibrate::{Conditions, GuideReport, Prompter, guide};
use crate::{CalibrateRequest, Error, Host, Job};

/// One blank of a set.
#[derive(Debug, Clone, Default)]
pub struct BlankRequest {
    /// The index of the set.
    pub set: usize,
    /// The index of the member that the blank is for. When absent, it is matched to the one that it suits best.
    pub member: Option<usize>,
    /// Whether it is a sample of the stock, whose material is given to every piece that has not been begun.
    pub is_sample: bool,
    /// What its maker wrote on it.
    pub name: Option<String>,
    /// Its sizes.
    pub size_mm: BlankSizes,
    /// Its temperature; the plan's when absent.
    pub temperature_c: Option<f64>,
    /// How sharp its piece is left for finishing; what suits the piece when absent.
    pub margin_cents: Option<f64>,
}

/// A blank that was measured.
#[derive(Debug, Clone, Serialize)]
pub struct BlankReport {
    /// What its taps showed.
    pub calibration: CalibrateReport,
    /// The piece that it was given to, unless it is a sample or its calibration is only a guess.
    pub piece: Option<PieceRow>,
    /// The length, width and thickness to which the blank is to be cut and planed.
    pub piece_mm: Option<[f64; 3]>,
    /// Each piece that was designed again.
    pub notes: Vec<NoteReport>,
    /// What the user should know.
    pub warnings: Warnings,
}

impl BlankRequest {
    /// The uncut blank as a design, and its sizes.
    pub fn design(&self, ensemble: &Ensemble) -> Result<(Design, [f64; 3]), Error> {
        let members = &ensemble.sets[self.set].members;
        if self.member.is_none() && members.len() > 1 && self.size_mm[0].is_none() {
            return Err(Setting::Length
                .fault("is needed, unless the blank is for one note")
                .into());
        }
        let like = members[self.member.unwrap_or(members.len() / 2)].planned();
        let (design, size_mm) = bench::blank_design(like, self.size_mm)?;
        for (setting, axis) in [(Setting::Width, 1), (Setting::Thickness, 2)] {
            let differs = |member: &Member| {
                bench::blank_design(member.planned(), self.size_mm)
                    .is_ok_and(|(_, other_mm)| other_mm[axis] != size_mm[axis])
            };
            if self.member.is_none() && members.iter().any(differs) {
                return Err(setting.fault("is needed, since it differs from note to note").into());
            }
        }
        Ok((design, size_mm))
    }

    /// Where to hold and strike the blank, with a picture of that at any `plot`.
    pub fn guide(
        &self,
        ensemble: &Ensemble,
        plot: Option<&Path>,
        inches: bool,
        host: &Host,
        job: Job<'_>,
    ) -> Result<GuideReport, Error> {
        guide(&self.design(ensemble)?.0, "Tapping the blank", plot, inches, host, job)
    }

    /// Calibrates the blank, and designs its piece from it. A calibration that is only a guess changes nothing.
    pub fn measure(
        &self,
        ensemble: &mut Ensemble,
        calibration: &CalibrateRequest,
        prompt: Prompter<'_>,
        host: &Host,
        job: Job<'_>,
    ) -> Result<BlankReport, Error> {
        Setting::TemperatureC.check(self.temperature_c, limits::TEMPERATURE_C)?;
        Setting::MarginCents.check(self.margin_cents, limits::MARGIN_CENTS)?;
        let set = &ensemble.sets[self.set];
        let plan = set.plan.clone().unwrap_or_default();
        if self
            .member
            .or((set.members.len() == 1).then_some(0))
            .and_then(|member| set.members[member].piece.as_ref())
            .is_some_and(|piece| {
                !self.is_sample && (piece.blank.is_some() || !piece.rounds.is_empty())
            })
        {
            return Err(Error::Unsuited("that piece already has a blank or taps; take those back before it gets another blank".into()));
        }
        let (design, size_mm) = self.design(ensemble)?;
        let warming_cents =
            bench::warming_cents(&design, &plan, self.temperature_c.unwrap_or(plan.temperature_c));
        let (fitted, calibration_report) = calibration.calibrate_in(
            Conditions { a4_hz: plan.a4_hz, warming_cents },
            design,
            prompt,
            host,
            job,
        )?;
        let mut report = BlankReport {
            warnings: calibration_report.warnings.clone(),
            calibration: calibration_report,
            piece: None,
            piece_mm: None,
            notes: Vec::new(),
        };
        if report.calibration.is_ambiguous {
            return Ok(report);
        }
        let blank = Blank {
            name: self.name.clone(),
            size_mm,
            mass_g: calibration.options.mass_g,
            partials_hz: report
                .calibration
                .partials
                .iter()
                .map(|partial| in_figures(partial.measured_hz, 6))
                .collect(),
            material: fitted.solid_material().clone(),
        };
        // Taps that were made live are nowhere else, so an error must not lose them.
        let partials: Vec<_> = blank.partials_hz.iter().map(f64::to_string).collect();
        self.give(ensemble, blank, &mut report, job).map_err(|error| match error {
            Error::Cancelled => error,
            error => Error::Unsuited(message![
                error.message(),
                format!(". The blank's partials were {} Hz", partials.join(","))
            ]),
        })?;
        Ok(report)
    }

    fn give(
        &self,
        ensemble: &mut Ensemble,
        blank: Blank,
        report: &mut BlankReport,
        job: Job<'_>,
    ) -> Result<(), Error> {
        let set = &ensemble.sets[self.set];
        if self.is_sample {
            let has_one_section = set.members.iter().all(|member| {
                member.planned().body.section() == set.members[0].planned().body.section()
            });
            // Tube and strip are used as they come, so the pieces have the sample's own section.
            let section_mm = (has_one_section && set.members[0].design.body.section().is_some())
                .then_some([f64::INFINITY, blank.size_mm[1], blank.size_mm[2]]);
            let build = redesign_unbegun(
                ensemble,
                self.set,
                &blank.material,
                section_mm,
                self.margin_cents,
                job,
            )?;
            report.notes = build.notes;
            return Ok(());
        }
        let plan = set.plan.clone().unwrap_or_default();
        let (member, Redesigned { design, report: note, size_mm, .. }) = match self.member.or((set
            .members
            .len()
            == 1)
            .then_some(0))
        {
            Some(member) => {
                let redesign = |margin_cents| {
                    bench::redesign(
                        set.members[member].planned(),
                        &blank.material,
                        Some(blank.size_mm),
                        margin_cents,
                        &plan,
                        job,
                    )
                };
                // A blank that was sawn to the plan has no length to spare for a margin.
                let piece = match redesign(self.margin_cents)? {
                    piece if piece.report.longer_than_blank => redesign(Some(0.0))?,
                    piece => piece,
                };
                if piece.report.longer_than_blank {
                    return Err(Error::Unsuited(format!("the blank is too short, since {} needs {:.1} mm of it; keep it for a higher note", piece.report.note, piece.size_mm[0]).into()));
                }
                (member, piece)
            }
            None => {
                bench::match_blank(set, &blank.material, blank.size_mm, self.margin_cents, job)?
            }
        };
        let id = PieceId { set: self.set, member };
        adopt(id.member_mut(ensemble), design);
        id.member_mut(ensemble).piece_mut().blank = Some(blank);
        report.piece = Some(PieceRow::of(ensemble, id));
        report.notes.push(note);
        report.piece_mm = Some(size_mm);
        Ok(())
    }
}

fn adopt(member: &mut Member, design: Design) {
    member.piece_mut().state = State::Measured;
    member.design = design;
}

/// Designs again, in the material of one piece, every piece of its set that has no blank and no taps.
pub fn share_material(
    ensemble: &mut Ensemble,
    id: PieceId,
    margin_cents: Option<f64>,
    job: Job<'_>,
) -> Result<BuildReport, Error> {
    let member = &ensemble.sets[id.set].members[id.member];
    if member.state() == State::Planned {
        return Err(Error::Unsuited(
            "that piece has not been measured, so it has no material to share".into(),
        ));
    }
    let material = member.design.solid_material().clone();
    redesign_unbegun(ensemble, id.set, &material, None, margin_cents, job)
}

fn redesign_unbegun(
    ensemble: &mut Ensemble,
    set: usize,
    material: &Material,
    blank_mm: Option<[f64; 3]>,
    margin_cents: Option<f64>,
    job: Job<'_>,
) -> Result<BuildReport, Error> {
    let set = &mut ensemble.sets[set];
    let plan = set.plan.clone().unwrap_or_default();
    let unbegun: Vec<_> =
        (0..set.members.len()).filter(|&index| set.members[index].is_unbegun()).collect();
    let redesign = |&index: &usize| {
        bench::redesign(
            set.members[index].planned(),
            material,
            blank_mm,
            margin_cents,
            &plan,
            job.quiet(),
        )
    };
    let mut notes = Vec::new();
    for (Redesigned { design, report, .. }, index) in
        job.map_parallel("Tuning", &unbegun, redesign)?.into_iter().zip(&unbegun)
    {
        adopt(&mut set.members[*index], design);
        notes.push(report);
    }
    Ok(BuildReport {
        reached: notes.iter().all(|note| note.reached),
        notes,
        warnings: Warnings::default(),
    })
}
