//! A design that can be tuned, with what is asked of it, and the search that suits that.

use crate::{
    Brief, Commission, Dimension, Failure, Partial, Picking, Search, Shaped, Shaper, Tuned,
    TunedPartial, Tuner, Varied, Vary, Watch, usual_dimensions,
};
use eigentone_geometry::Part;
use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{Bar, Body, Design, Material, limits};

use super::inherited::Inherited;
use super::{Key, TuneOptions, choosing};
use eigentone_instrument::Error;
use eigentone_solver::Job;

pub(super) struct TuningRun<'a> {
    pub(super) design: Design,
    pub(super) blank_parts: Vec<Part>,
    pub(super) options: TuneOptions,
    pub(super) job: Job<'a>,
    pub(super) watch: Watch<'a>,
    pub(super) commission: Commission,
    /// Its partials and their limit hold for every body, and the rest of it for a bar.
    pub(super) brief: Brief,
    /// A warning, if the overtones that it was last tuned to are given up.
    pub(super) dropped_overtones: Option<String>,
}

/// The result of either search.
pub(super) enum SearchResult {
    Bar(Tuned),
    Shape(Box<Shaped>),
}

impl<'a> TuningRun<'a> {
    /// For some rising keys, of which each body is to play some number of `notes`.
    pub(super) fn new(
        design: Design,
        keys: &[Key],
        notes: usize,
        options: TuneOptions,
        job: Job<'a>,
    ) -> Result<Self, Error> {
        if matches!(design.body, Body::Table(_)) {
            return Err(Error::in_body("a table has no shape to tune"));
        } else if design.has_shared_cavity() {
            return Err(Error::in_document("parts that share a cavity cannot be tuned"));
        }
        let blank_parts = Part::validated(&design).map_err(Error::Document)?;
        let part = options.part_of(&design);
        Setting::Part.check(part as f64, 0.0..=(design.body.part_count() - 1) as f64)?;
        if options.avoids_clashes && !matches!(design.body, Body::Bar(_)) {
            return Err(Setting::AvoidClashes.fault("is for a bar, whose width it changes").into());
        }
        Setting::CutterMm.check(options.cutter_mm, limits::SIZE_MM)?;
        Setting::LeastMm.check(options.least_mm, limits::THICKNESS_MM)?;

        let inherited =
            if notes == 1 { Inherited::of(&design, part, &options, job)? } else { None };
        let (picking, partials) =
            choosing::partials(&design, part, notes, inherited.as_ref(), &options, job)?;
        let registers = choosing::registers(&partials, keys, &options)?;
        let most = registers.iter().map(|own| own.1.len()).fold(partials.len(), usize::max);
        let usual = || match &inherited {
            Some(earlier) if earlier.partials.len() == most => earlier.varied.clone(),
            _ => {
                usual_dimensions(&design, part, notes, most).into_iter().map(Varied::from).collect()
            }
        };
        let varied: Vec<_> = options.vary.clone().unwrap_or_else(usual);
        let varies = |dimension: Dimension| varied.iter().any(|own| own.dimension == dimension);
        let bar = if let Body::Bar(bar) = &design.body { Some(bar) } else { None };
        let usual_limit_hz = bar.map_or(*limits::FREQUENCY_HZ.end(), |_| Brief::OVERTONE_LIMIT_HZ);
        let brief = Brief {
            partials,
            registers,
            vary: Vary { length: varies(Dimension::Length), undercut: varies(Dimension::Undercut) },
            floor_mm: options
                .floor_mm
                .or(bar.map(|bar| Brief::FLOOR_SHARE * bar.thickness_mm))
                .unwrap_or(0.0),
            overtone_limit_hz: options
                .overtone_limit_hz
                .or(inherited.as_ref().and_then(|earlier| earlier.overtone_limit_hz))
                .unwrap_or(usual_limit_hz),
        };
        brief.validate(bar)?;
        let thinnest_mm = bar.filter(|_| !brief.vary.undercut).map(Bar::least_thickness_mm);
        if let Some(mm) =
            thinnest_mm.filter(|&mm| options.floor_mm.is_some() && brief.floor_mm > mm)
        {
            let cause = format!(
                "the blank is already {mm} mm at its thinnest, and its undercut is not varied"
            );
            return Err(Setting::FloorMm.fault(cause).into());
        }
        let TuneOptions { least_mm, floor_mm, cutter_mm, search, .. } = options;
        let commission =
            Commission { part, picking, varied, least_mm, floor_mm, cutter_mm, search };
        let dropped_overtones = inherited.and_then(|earlier| earlier.dropped_overtones);
        Ok(Self {
            design,
            blank_parts,
            options,
            job,
            watch: &|_, _| {},
            commission,
            brief,
            dropped_overtones,
        })
    }

    /// Finds any fault of the request that would otherwise end the search.
    pub(super) fn check(&self, keys: &[Key]) -> Result<(), SettingFault> {
        if self.free_bar().is_none() {
            Shaper::new(&self.design, &self.commission, 1, self.job.quiet())?;
        }
        keys.iter().try_for_each(|key| {
            let ratio = self.brief.split(key.hz).0[0].ratio;
            Setting::Ratios.check_aspect(
                "the first, times the note",
                ratio * key.hz,
                limits::FREQUENCY_HZ,
            )
        })
    }

    /// One for each tuned partial of a note, or for each of several notes.
    pub(super) fn targets_hz(&self, keys: &[Key]) -> Vec<f64> {
        let of_key =
            |&Key { hz, .. }: &Key| self.brief.split(hz).0.iter().map(move |own| own.ratio * hz);
        keys.iter().flat_map(of_key).collect()
    }

    pub(super) fn tune(&self, keys: &[Key]) -> Result<SearchResult, Error> {
        match (self.free_bar(), keys) {
            (Some((bar, material)), &[Key { hz, .. }]) => {
                let watch = |tuned: &Tuned| (self.watch)(&self.with_bar(tuned), &tuned.partials);
                let tuned = Tuner::new(bar, material, &self.brief, self.job.quiet())
                    .watched(&watch)
                    .tune(hz);
                tuned.map(SearchResult::Bar).map_err(Error::from)
            }
            _ => Ok(SearchResult::Shape(
                self.shape(&self.design, &self.targets_hz(keys), None)?.into(),
            )),
        }
    }

    /// A body for each of some rising keys.
    pub(super) fn build(&self, keys: &[Key]) -> Result<Vec<SearchResult>, Error> {
        let progress = |done: usize| self.job.report("Tuning", done as u64, keys.len() as u64);
        progress(0);
        if let Some((bar, material)) = self.free_bar() {
            let notes_hz: Vec<_> = keys.iter().map(|key| key.hz).collect();
            let bars =
                Tuner::new(bar, material, &self.brief, self.job.quiet()).build(&notes_hz, progress);
            return Ok(bars?.into_iter().map(SearchResult::Bar).collect());
        }
        let mut bodies: Vec<Shaped> = Vec::new();
        for key in keys {
            let targets_hz = self.targets_hz(&[*key]);
            let is_alike =
                |own: &&Shaped| own.obstacles.is_empty() && own.partials.len() == targets_hz.len();
            bodies.push(self.shape(&self.design, &targets_hz, bodies.iter().rfind(is_alike))?);
            progress(bodies.len());
        }
        Ok(bodies.into_iter().map(|shaped| SearchResult::Shape(shaped.into())).collect())
    }

    /// The general search from some `blank`, or from a body that it has made of that blank before.
    pub(super) fn shape(
        &self,
        blank: &Design,
        targets_hz: &[f64],
        like: Option<&Shaped>,
    ) -> Result<Shaped, Error> {
        self.shape_to(self.commission.clone(), blank, targets_hz, like)
    }

    /// The same for a bar that the arch cutter has made, which stays within the blank if it can.
    pub(super) fn reshape(&self, cut: &Design, targets_hz: &[f64]) -> Result<Shaped, Error> {
        let free = self.shape(cut, targets_hz, None)?;
        let [Body::Bar(blank), Body::Bar(before), Body::Bar(after)] =
            [&self.design.body, &cut.body, &free.design.body]
        else {
            return Ok(free);
        };
        if before.length_mm > blank.length_mm || after.length_mm <= blank.length_mm {
            return Ok(free);
        }
        let mut commission = self.commission.clone();
        for own in commission.varied.iter_mut().filter(|own| own.dimension == Dimension::Length) {
            own.bounds.get_or_insert([before.length_mm / 2.0, before.length_mm]);
        }
        let fitting = self.shape_to(commission, cut, targets_hz, None)?;
        let solves = free.solves + fitting.solves;
        let mut kept =
            if fitting.partials.iter().all(TunedPartial::reached) { fitting } else { free };
        kept.solves = solves;
        Ok(kept)
    }

    fn shape_to(
        &self,
        mut commission: Commission,
        blank: &Design,
        targets_hz: &[f64],
        like: Option<&Shaped>,
    ) -> Result<Shaped, Error> {
        if let Picking::Numbered(numbers) = &mut commission.picking {
            numbers.truncate(targets_hz.len());
        }
        let shaper = Shaper::new(blank, &commission, targets_hz.len(), self.job.quiet())?;
        shaper.watched(self.watch).tune(targets_hz, like).map_err(|failure| match failure {
            Failure::Solving(error) => error.into(),
            Failure::Impossible(cause) => {
                Error::in_document(format!("the search cannot start from it: {cause}"))
            }
        })
    }

    /// A bar that the arch cutter can take, which is quicker and makes a fairer arch.
    fn free_bar(&self) -> Option<(&Bar, &Material)> {
        let Design { body: Body::Bar(bar), material: Some(material), supports, masses, .. } =
            &self.design
        else {
            return None;
        };
        let is_plain = |own: &Varied| {
            matches!(own.dimension, Dimension::Length | Dimension::Undercut) && own.bounds.is_none()
        };
        let is_usual =
            self.commission.search == Search::Auto && self.commission.varied.iter().all(is_plain);
        (supports.is_empty() && masses.is_empty() && is_usual).then_some((bar, material))
    }

    pub(super) fn with_bar(&self, tuned: &Tuned) -> Design {
        let mut design = self.design.clone();
        design.body = Body::Bar(tuned.bar.clone());
        design
    }

    /// The partials that are left free on a note.
    pub(super) fn free(&self, hz: f64) -> &[Partial] {
        self.brief.split(hz).1
    }
}
