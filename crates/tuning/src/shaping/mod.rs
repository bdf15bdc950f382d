//! Tuning any body, by any of its dimensions.
//!
//! Coarse solves steer, and refined ones finish. Damped steps come first; where they stall, one knob
//! is swept and several are explored.

mod contours;
mod dimension;
mod fillets;
mod knobs;
mod slits;
mod slopes;
mod steps;
mod surrogate;
mod sweep;
mod trial;
mod variation;

use eigentone_instrument::{Setting, SettingFault};
use std::cell::RefCell;
use std::sync::Arc;

use eigentone_modal::{Error, Solved};
use eigentone_model::{Body, Design};
use eigentone_solver::Job;
use nalgebra::DVector;

pub use dimension::{Dimension, Varied};
pub use knobs::{possible_dimensions, usual_dimensions};

use crate::{Brief, CENT, TunedPartial};
use knobs::Knob;
use steps::{Aim, NEAR_CENTS};
use trial::Trial;

/// Unless the user says, no gap or neck gets narrower than this, or than a quarter of the blank's narrowest.
const USUAL_LEAST_MM: f64 = 0.5;

/// Which modes are tuned. They are numbered from 1 as `solve` lists those of their part; on a bar,
/// among those that bend it lengthwise. All but the lowest are then followed by their shape.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Picking {
    /// Whichever are lowest, in every shape that is tried.
    Lowest,
    /// This one of the blank's, and those next above it.
    From(usize),
    /// These of the blank's.
    Numbered(Vec<usize>),
}

/// How the knobs are searched.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Search {
    /// Steps, and then whichever of the others suits.
    #[default]
    Auto,
    /// Damped steps alone.
    Steps,
    /// One knob's whole range.
    Sweep,
    /// A Gaussian process over the knobs.
    Bayes,
}

/// What is asked of a body, whatever its note.
#[derive(Debug, Clone, PartialEq)]
pub struct Commission {
    /// The piece that is tuned.
    pub part: usize,
    /// Which of its modes.
    pub picking: Picking,
    /// What may change.
    pub varied: Vec<Varied>,
    /// The narrowest hole, gap or neck in a plan or a profile.
    pub least_mm: Option<f64>,
    /// The least thickness of an undercut.
    pub floor_mm: Option<f64>,
    /// The radius of the cutter, which rounds the hollow corners of an undercut.
    pub cutter_mm: Option<f64>,
    /// How.
    pub search: Search,
}

/// The best body that was found, whether or not it is in tune.
#[derive(Clone)]
pub struct Shaped {
    /// Exactly as it was solved.
    pub design: Design,
    /// That solve, which is refined.
    pub solved: Arc<Solved>,
    /// The tuned modes in it, as indices.
    pub modes: Vec<usize>,
    /// Those against their targets.
    pub partials: Vec<TunedPartial>,
    /// Each dimension that is one figure: what it has become, and its unit.
    pub figures: Vec<(Dimension, f64, &'static str)>,
    /// Each slit, notch and mass that was varied.
    pub each: Vec<OwnFigure>,
    /// For a miss, what was in the way.
    pub obstacles: Vec<String>,
    /// For each partial, the least and the most that any solve gave it, coarse ones included.
    pub spans_hz: Vec<[f64; 2]>,
    /// Coarse and refined.
    pub solves: usize,
    trial: Trial,
}

/// One of several slits, notches or masses.
#[derive(Debug, Clone)]
pub struct OwnFigure {
    /// With its number from 1.
    pub name: String,
    /// What it has become.
    pub value: f64,
    /// Of that.
    pub unit: &'static str,
    /// The index of the one that it moves most.
    pub partial: usize,
}

/// Tunes bodies from one blank to one commission.
pub struct Shaper<'a> {
    blank: &'a Design,
    part: usize,
    picking: Picking,
    /// Of the tuned modes, with any guard above them.
    count: usize,
    knobs: Vec<Knob>,
    least_mm: f64,
    floor_mm: f64,
    cutter_mm: Option<f64>,
    search: Search,
    job: Job<'a>,
    record: RefCell<Record>,
    watch: Watch<'a>,
}

/// Is told of each design that a search steps to, and of how near that is.
pub type Watch<'a> = &'a (dyn Fn(&Design, &[TunedPartial]) + Sync);

/// What one search has met.
#[derive(Default)]
struct Record {
    solves: usize,
    spans_hz: Vec<[f64; 2]>,
    /// Why the last design that was refused was.
    refusal: Option<String>,
}

/// Why a search found nothing at all.
#[derive(Debug)]
pub enum Failure {
    /// The blank could not be solved, or the search was stopped.
    Solving(Error),
    /// The blank, brought within its bounds, cannot be made.
    Impossible(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Solving(error)
    }
}

impl Record {
    fn note(&mut self, trial: &Trial) {
        self.spans_hz.resize(trial.modes.len(), [f64::MAX, 0.0]);
        for ([low, high], log_hz) in self.spans_hz.iter_mut().zip(&trial.log_hz()) {
            (*low, *high) = (low.min(log_hz.exp()), high.max(log_hz.exp()));
        }
    }
}

impl<'a> Shaper<'a> {
    /// For `count` modes of a validated blank that has a shape.
    pub fn new(
        blank: &'a Design,
        commission: &Commission,
        count: usize,
        job: impl Into<Job<'a>>,
    ) -> Result<Self, SettingFault> {
        let &Commission { part, search, .. } = commission;
        let knobs = knobs::of(blank, part, &commission.varied)?;
        if search == Search::Sweep && knobs.len() > 1 {
            return Err(Setting::Search
                .fault(format!("a sweep takes one figure, and this varies {}", knobs.len())));
        }
        let thickness_mm = if let Body::Bar(bar) = &blank.body { bar.thickness_mm } else { 0.0 };
        let is_bar = matches!(blank.body, Body::Bar(_));
        let is_guarded =
            count > 1 && knobs.len() > count && commission.picking == Picking::Lowest && !is_bar;
        let usual_mm = || trial::narrowest(blank, part, 4.0 * USUAL_LEAST_MM) / 4.0;
        Ok(Self {
            blank,
            part,
            picking: commission.picking.clone(),
            count: count + usize::from(is_guarded),
            knobs,
            least_mm: commission
                .least_mm
                .or(commission.cutter_mm.map(|mm| 2.0 * mm))
                .unwrap_or_else(usual_mm),
            cutter_mm: commission.cutter_mm,
            floor_mm: commission.floor_mm.unwrap_or(Brief::FLOOR_SHARE * thickness_mm),
            search,
            job: job.into(),
            record: RefCell::default(),
            watch: &|_, _| {},
        })
    }

    /// The same, telling of each step.
    #[must_use]
    pub fn watched(self, watch: Watch<'a>) -> Self {
        Self { watch, ..self }
    }

    /// One body. It starts from a `neighbour` of its own making if it has one, and else from the blank.
    pub fn tune(&self, targets_hz: &[f64], neighbour: Option<&Shaped>) -> Result<Shaped, Failure> {
        self.record.take();
        let aim = Aim::new(targets_hz);
        // A neighbour that is very near only needs trimming.
        if let Some(near) =
            neighbour.filter(|own| aim.misses(&own.trial).amax() < NEAR_CENTS * CENT)
        {
            let trimmed = self.descend(near.trial.clone(), &aim)?;
            if aim.is_met(&trimmed) {
                return Ok(self.shaped(trimmed, &aim)?);
            }
        }
        let start = self.start(neighbour)?;
        let mut kept: Option<Trial> = None;
        let mut nearest = start.clone();
        // Refines a coarse trial that is near enough, and says whether that tunes it.
        let mut finish = |coarse: Trial| {
            if aim.cost(&coarse) < aim.cost(&nearest) {
                nearest = coarse.clone();
            }
            if aim.misses(&coarse).amax() < 3.0 * NEAR_CENTS * CENT {
                self.refine(&coarse, &aim, &mut kept)?;
            }
            Ok::<_, Error>(kept.as_ref().is_some_and(|kept| aim.is_met(kept)))
        };

        let steps = matches!(self.search, Search::Auto | Search::Steps);
        if !(steps && finish(self.descend(start.clone(), &aim)?)?) && self.search != Search::Steps {
            if self.knobs.len() > 1 || self.search == Search::Bayes {
                self.explore(&start, &aim, &mut finish)?;
            } else {
                for found in self.sweep(&start, &aim)? {
                    if finish(self.descend(found, &aim)?)? {
                        break;
                    }
                }
            }
        }
        // When not all can be had, the note comes first.
        if kept.as_ref().is_none_or(|kept| !kept.partials(targets_hz)[0].reached()) {
            let [mostly, only] =
                [0.002, 0.0].map(|others_weight| Aim { others_weight, ..Aim::new(targets_hz) });
            self.refine(&self.descend(nearest, &mostly)?, &only, &mut kept)?;
        }
        if kept.is_none() {
            self.refine(&start, &aim, &mut kept)?;
        }
        Ok(self.shaped(kept.ok_or_else(|| self.impossible())?, &aim)?)
    }

    /// A coarse trial. Modes that are picked by number are picked in a refined solve of the blank.
    fn start(&self, neighbour: Option<&Shaped>) -> Result<Trial, Failure> {
        let settings = self.bounded(DVector::zeros(self.knobs.len()));
        let like = match neighbour {
            Some(neighbour) => Some(neighbour.trial.clone()),
            None if self.picking == Picking::Lowest || matches!(self.blank.body, Body::Bar(_)) => {
                None
            }
            None => self.try_out(settings.clone(), true, None)?,
        };
        let settings = like.as_ref().map_or(settings, |like| like.settings.clone());
        self.try_out(settings, false, like.as_ref())?.ok_or_else(|| self.impossible())
    }

    fn impossible(&self) -> Failure {
        Failure::Impossible(self.record.borrow().refusal.clone().unwrap_or_default())
    }

    /// Solves a coarse trial finely, descends from there, and keeps the result if it is the best yet.
    fn refine(&self, coarse: &Trial, aim: &Aim, kept: &mut Option<Trial>) -> Result<(), Error> {
        let Some(refined) = self.try_out(coarse.settings.clone(), true, Some(coarse))? else {
            return Ok(());
        };
        let (found, even) = (self.descend(refined, aim)?, Aim::new(&aim.targets_hz));
        let badness = |trial: &Trial| {
            (!even.is_met(trial), crate::outcome::badness(&trial.partials(&aim.targets_hz)))
        };
        if kept.as_ref().is_none_or(|kept| badness(&found) < badness(kept)) {
            *kept = Some(found);
        }
        Ok(())
    }

    fn shaped(&self, trial: Trial, aim: &Aim) -> Result<Shaped, Error> {
        let own_figures = self.own_figures(&trial, aim.targets_hz.len())?;
        let (record, partials) = (self.record.take(), trial.partials(&aim.targets_hz));
        let each = || self.knobs.iter().zip(&trial.settings);
        let is_alone = |knob: &Knob| {
            self.knobs.iter().filter(|own| own.dimension == knob.dimension).count() == 1
        };
        let figure = |(knob, setting): (&Knob, &f64)| {
            let (own, unit) = knob.figure.unwrap_or((1.0, "times"));
            is_alone(knob).then(|| (knob.dimension, own * setting.exp(), unit))
        };
        let stop = |(knob, setting): (&Knob, &f64)| {
            let end = knob.bounds.iter().position(|bound| (bound - setting).abs() < 1e-3)?;
            Some(format!("the {} is at its {} bound", knob.dimension, ["lower", "upper"][end]))
        };
        let mut obstacles: Vec<_> = each().filter_map(stop).collect();
        obstacles.dedup();
        if self.knobs.len() < partials.len() {
            obstacles.push(format!(
                "{} targets need as many figures to vary, and it has {}",
                partials.len(),
                self.knobs.len()
            ));
        }
        if partials.iter().any(|partial| partial.error_cents > 1.0) {
            obstacles.push("its error bars cannot be brought within a cent".into());
        }
        obstacles.extend(
            record
                .refusal
                .filter(|_| obstacles.is_empty())
                .map(|cause| format!("some shapes cannot be made ({cause})")),
        );
        Ok(Shaped {
            figures: each().filter_map(figure).collect(),
            each: own_figures,
            obstacles: if aim.is_met(&trial) { Vec::new() } else { obstacles },
            design: trial.design.clone(),
            solved: trial.solved.clone(),
            modes: trial.modes[..partials.len()].to_vec(),
            trial,
            partials,
            spans_hz: record.spans_hz,
            solves: record.solves,
        })
    }

    fn own_figures(&self, trial: &Trial, partials: usize) -> Result<Vec<OwnFigure>, Error> {
        let figures = self.knobs.iter().map(|knob| knob.own_figure(&trial.design, self.part));
        let figures: Vec<_> = (0..).zip(figures).filter_map(|own| Some((own.0, own.1?))).collect();
        let slopes =
            (partials > 1 && !figures.is_empty()).then(|| self.slopes(trial)).transpose()?;
        let most_moved = |knob: usize| {
            slopes.as_ref().map_or(0, |slopes| slopes.column(knob).rows(0, partials).iamax())
        };
        let own = |(knob, (name, value, unit))| OwnFigure {
            name,
            value,
            unit,
            partial: most_moved(knob),
        };
        Ok(figures.into_iter().map(own).collect())
    }
}
