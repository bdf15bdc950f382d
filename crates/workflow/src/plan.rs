//! Designing a whole instrument, as a project to make.

use std::path::Path;

use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{DEFAULT_A4_HZ, Design, Document, Ensemble, Fit, Plan, Set, State, limits};
use eigentone_shop::{CordReport, Selection, ShopOptions, ShopReport};
use eigentone_tuning::{BuildReport, NoteReport, PlanOptions, SetPlanning};
use serde::Serialize;

use crate::output::{Kind, PendingFile};
use crate::{Error, Host, InFile, Job, TuneRequest, file_names, source};

/// An instrument to plan.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PlanRequest {
    /// Its notes, and what is asked of each piece.
    pub tuning: TuneRequest,
    /// What is asked of the whole.
    pub options: PlanOptions,
    /// If given, a second set is planned this many hertz higher, and the two play together.
    pub partner_hz: Option<f64>,
}

/// A plan, as it was written.
#[derive(Debug, Clone, Serialize)]
pub struct PlanReport {
    /// Each piece, set by set.
    #[serde(flatten)]
    pub build: BuildReport,
    /// The name of each set. All have the same number of pieces.
    pub sets: Vec<String>,
    /// How well the straight cords fit each row.
    pub cords: Vec<CordReport>,
}

impl PlanReport {
    /// Each set's name and pieces.
    pub fn by_set(&self) -> impl Iterator<Item = (&str, &[NoteReport])> {
        let count = (self.build.notes.len() / self.sets.len()).max(1);
        self.sets.iter().map(String::as_str).zip(self.build.notes.chunks(count))
    }
}

impl PlanRequest {
    /// Designs a project with a name, from a blank.
    pub fn plan(
        &self,
        name: &str,
        blank: &Design,
        host: &Host,
        job: Job<'_>,
    ) -> Result<(Ensemble, PlanReport), Error> {
        self.run(name, self.plannings(blank, host, job)?, job)
    }

    /// Designs a project from the design at `source`, and writes it.
    pub fn plan_file(
        &self,
        source: &Path,
        output: &Path,
        host: &Host,
        job: Job<'_>,
    ) -> Result<PlanReport, Error> {
        let blank = source::design(source, host, job)?;
        let mut pending = PendingFile::create(output, Kind::Ensemble, &[], host)?;
        if host.are_same(source, output) {
            pending.keep_existing("is the file that the blank was taken from");
        }
        let plannings = self.plannings(&blank, host, job).in_file(source)?;
        pending.check()?;
        let (ensemble, report) =
            self.run(&file_names::stem(output), plannings, job).in_file(source)?;
        pending.save(Document::Ensemble(ensemble.into()))?;
        Ok(report)
    }

    /// The settings that each set keeps.
    fn kept_plan(&self) -> Plan {
        Plan {
            a4_hz: self.tuning.temperament.a4_hz.unwrap_or(DEFAULT_A4_HZ),
            floor_mm: self.tuning.options.floor_mm,
            cutter_mm: self.tuning.options.cutter_mm,
            has_mounting_holes: self.options.mounting_holes_mm.is_some(),
            ..self.options.plan.clone()
        }
    }

    fn plannings<'a>(
        &self,
        blank: &Design,
        host: &Host,
        job: Job<'a>,
    ) -> Result<Vec<SetPlanning<'a>>, Error> {
        Setting::PartnerHz.check(self.partner_hz, limits::BEAT_HZ)?;
        let first = self.tuning.temperament.load(host)?;
        self.kept_plan().validate().map_err(|fault| SettingFault::of_field(fault, Setting::A4))?;
        let partner = self.partner_hz.map(|hz| {
            let mut temperament = first.clone().unwrap_or_default();
            temperament.beat_hz += hz;
            Some(temperament)
        });
        let planning = |temperament| {
            SetPlanning::new(
                blank.clone(),
                &self.tuning.pitches,
                &self.tuning.options,
                &self.options,
                temperament,
                job,
            )
        };
        Ok([first].into_iter().chain(partner).map(planning).collect::<Result<_, _>>()?)
    }

    fn run(
        &self,
        name: &str,
        plannings: Vec<SetPlanning<'_>>,
        job: Job<'_>,
    ) -> Result<(Ensemble, PlanReport), Error> {
        let mut ensemble = Ensemble::default();
        ensemble.name = Some(name.into());
        let mut build =
            BuildReport { reached: true, notes: Vec::new(), warnings: Default::default() };
        let names = if self.partner_hz.is_some() { ["lower", "upper"] } else { [name; 2] };
        let names = if self.partner_hz < Some(0.0) { [names[1], names[0]] } else { names };
        for (planning, name) in plannings.into_iter().zip(names) {
            let (mut members, report) = planning.run()?;
            members
                .iter_mut()
                .filter(|_| self.options.is_made)
                .for_each(|member| member.piece_mut().state = State::Measured);
            ensemble
                .sets
                .push(Set { plan: Some(self.kept_plan()), ..Set::new(name.into(), members) });
            build.reached &= report.reached;
            build.notes.extend(report.notes);
            build.warnings.extend(report.warnings);
        }
        if self.partner_hz.is_some() {
            // A borrowed note would beat at the wrong rate.
            ensemble.rules.layer = true;
            ensemble.rules.fit = Fit::Exact;
        }
        let selection = Selection { name: name.into(), ensemble, is_design: false };
        let mut shop = ShopReport::default();
        eigentone_shop::fit_cords(&selection, &ShopOptions::default(), &mut shop, job)?;
        build.warnings.extend(shop.warnings);
        build.warnings.dedup();
        let sets = selection.ensemble.sets.iter().map(|set| set.name.clone()).collect();
        Ok((selection.ensemble, PlanReport { build, sets, cords: shop.cords }))
    }
}
