//! A design that can be tuned, with what is asked of it.

use super::touch::Timbre;
use eigentone_geometry::Part;
use eigentone_instrument::{Error, Setting, SettingFault};
use eigentone_model::{Design, Medium, Undercut, limits};
use eigentone_solver::Job;

use super::inherited::Inherited;
use super::{Key, TuneOptions, choosing, tongues};
use crate::{Dimension, Tuner, TuningProblem, Varied, default_dimensions};

/// A blank, and the problem that a user's request makes of it.
pub(super) struct TuningRun<'a> {
    pub(super) design: Design,
    pub(super) blank_parts: Vec<Part>,
    pub(super) options: TuneOptions,
    pub(super) job: Job<'a>,

    pub(super) problem: TuningProblem,
    pub(super) timbre: Timbre,

    /// What the user should know of how the blank was taken.
    pub(super) warnings: Vec<String>,
}

impl<'a> TuningRun<'a> {
    /// For some rising keys, of which each body is to play some number of `notes`.
    pub(super) fn new(
        mut design: Design,
        keys: &[Key],
        notes: usize,
        options: TuneOptions,
        job: Job<'a>,
    ) -> Result<Self, Error> {
        if !design.body.capabilities().has_places {
            return Err(Error::in_body(format!("a {} has no shape to tune", design.body.kind())));
        } else if design.has_shared_cavity() {
            return Err(Error::in_document("parts that share a cavity cannot be tuned"));
        }
        Part::validated(&design).map_err(Error::Document)?;
        let hole_mm = super::as_made::hole_mm(&mut design, options.hole_mm)?;
        let medium = options.medium.or(design.medium).unwrap_or(Medium::Air);
        design.medium = Some(if design.is_loaded() { Medium::Air } else { medium });
        let restated_moduli = super::as_made::take_air_from_moduli(&mut design, job)?;
        let blank_parts = Part::validated(&design).map_err(Error::Document)?;
        let part = options.part_of(&design);
        Setting::Part.check(part as f64, 0.0..=(design.body.part_count() - 1) as f64)?;
        if options.avoids_clashes && design.body.undercut().is_none() {
            return Err(Setting::AvoidClashes.fault("is for a bar, whose width it changes").into());
        }
        Setting::CutterMm.check(options.cutter_mm, limits::SIZE_MM)?;
        Setting::LeastMm.check(options.least_mm, limits::THICKNESS_MM)?;

        let inherited =
            if notes == 1 { Inherited::of(&design, part, &options, job)? } else { None };
        let (picking, partials) =
            choosing::partials(&design, part, notes, inherited.as_ref(), &options, job)?;
        let on_tongues = if notes > 1 {
            tongues::picking(&design, &blank_parts, part, keys, job)?
        } else {
            None
        };
        let picking = on_tongues.unwrap_or(picking);
        let registers = choosing::registers(&partials, keys, &options)?;
        let most =
            registers.iter().map(|(_, partials)| partials.len()).fold(partials.len(), usize::max);
        let usual = || match &inherited {
            Some(earlier) if earlier.partials.len() == most => earlier.varied.clone(),
            _ => default_dimensions(&design, part, notes, most)
                .into_iter()
                .map(Varied::from)
                .collect(),
        };
        let varied: Vec<_> = options.vary.clone().unwrap_or_else(usual);

        let bar = design.body.undercut();
        let default_limit_hz =
            bar.map_or(*limits::FREQUENCY_HZ.end(), |_| TuningProblem::OVERTONE_LIMIT_HZ);
        let problem = TuningProblem {
            part,
            picking,
            varied,
            least_mm: options.least_mm,
            cutter_mm: options.cutter_mm,
            in_air: design.sounds_in_air(),
            hole_mm,
            search: options.search,
            rail: options.rail,
            partials,
            registers,

            floor_mm: options
                .floor_mm
                .or(bar.map(|bar| TuningProblem::FLOOR_SHARE * bar.thickness_mm))
                .unwrap_or(0.0),
            overtone_limit_hz: options
                .overtone_limit_hz
                .or(inherited.as_ref().and_then(|earlier| earlier.overtone_limit_hz))
                .unwrap_or(default_limit_hz),
        };
        problem.validate(bar)?;
        let thinnest_mm =
            bar.filter(|_| !problem.varies(Dimension::Undercut)).map(Undercut::min_thickness_mm);
        if let Some(mm) =
            thinnest_mm.filter(|&mm| options.floor_mm.is_some() && problem.floor_mm > mm)
        {
            let cause = format!(
                "the blank is already {mm} mm at its thinnest, and its undercut is not varied"
            );
            return Err(Setting::FloorMm.fault(cause).into());
        }
        let dropped_overtones = inherited.and_then(|earlier| earlier.dropped_overtones);
        let warnings = dropped_overtones
            .into_iter()
            .chain(restated_moduli)
            .chain(eigentone_instrument::cautions::of(&design, &blank_parts))
            .collect();
        let timbre = Timbre::new(&design, &options, problem.partials.len())?;
        if notes > 1 && !(options.levels_db.is_empty() && options.decays_s.is_empty()) {
            return Err(Setting::Note
                .fault("must be one note, when levels or decays are asked")
                .into());
        }
        Ok(Self { design, blank_parts, options, job, problem, timbre, warnings })
    }

    /// Finds any fault of the request that would otherwise end the search.
    pub(super) fn check(&self, keys: &[Key]) -> Result<(), SettingFault> {
        self.tuner().check()?;
        keys.iter().try_for_each(|key| {
            let ratio = self.problem.split(key.hz).0[0].ratio;
            Setting::Ratios.check_aspect(
                "the first, times the note",
                ratio * key.hz,
                limits::FREQUENCY_HZ,
            )
        })
    }

    /// The tuner, with nobody watching.
    pub(super) fn tuner(&self) -> Tuner<'_> {
        Tuner { blank: &self.design, problem: &self.problem, job: self.job, watch: &|_, _| {} }
    }
}
