//! The one search, for any body by any of its dimensions.
//!
//! It climbs a ladder of models, each dearer and truer than the last: a cheap proxy if the body has one
//! ([`beam`], for a free body with an undercut) or else coarse solves; refined solves; and the air. Every model past the
//! proxy solves the piece as it will be made, with its cutter's corners ([`trial`]) and its [`holes`].
//!
//! Damped steps come first. Where they stall, one parameter is swept and several are explored.

mod air;
mod beam;
pub(crate) mod contours;
mod dimension;
mod fillets;
mod holes;
mod least_squares;
mod parameters;
mod slits;
mod slopes;
mod state;
mod steps;
mod surrogate;
mod sweep;
mod trial;
mod tuned;
mod variation;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use beam::BeamSearch;
pub(crate) use beam::KeyDraft;
pub use dimension::{Dimension, Varied};
use eigentone_instrument::{Error, SettingFault};
use nalgebra::DVector;
use parameters::Parameter;
pub use parameters::{default_dimensions, possible_dimensions};
use rayon::prelude::*;
use state::{BodySearch, SearchLog};
pub use state::{Tuner, Watch};
use steps::{Goal, NEAR_CENTS};
use trial::Trial;
pub use tuned::{PartFigure, Tuned};

use crate::{CENT, Obstacle, Picking, Search};

/// The first note of each group of this many starts from that of the group below. The rest start from
/// their group's first, side by side.
const NOTES_IN_GROUP: usize = 6;

impl Tuner<'_> {
    /// Finds any fault of the problem that would otherwise end the search.
    pub fn check(self) -> Result<(), SettingFault> {
        BodySearch::new(self, 1).map(drop)
    }

    /// One body, with its partials on one note or with its lowest modes on several.
    pub fn tune(self, notes_hz: &[f64]) -> Result<Tuned, Error> {
        if let (Some(beam), &[note_hz]) = (BeamSearch::new(self), notes_hz)
            && let Some(tuned) = beam.tune(note_hz)?
        {
            return Ok(tuned);
        }
        self.tune_without_proxy(notes_hz)
    }

    /// The same as [`Self::tune`], for a blank that is an `earlier` result with a small change.
    pub fn trim(self, notes_hz: &[f64], earlier: &Tuned) -> Result<Tuned, Error> {
        let trimmed = match BeamSearch::new(self).zip(earlier.beam.as_ref()) {
            Some((beam, state)) => beam.trim(state)?,
            None => None,
        };
        let tuned = trimmed.map_or_else(|| self.tune_without_proxy(notes_hz), Ok)?;
        Ok(Tuned { solves: earlier.solves + tuned.solves, ..tuned })
    }

    /// A note's bar by beam theory alone, if the blank is a free bar whose length and arch both vary.
    pub(crate) fn key_draft(self, note_hz: f64) -> Result<Option<KeyDraft>, Error> {
        BeamSearch::new(self).map_or(Ok(None), |beam| beam.key_draft(note_hz))
    }

    /// A body for each of some rising notes, each of which learns from one below it.
    pub fn build(self, notes_hz: &[f64]) -> Result<Vec<Tuned>, Error> {
        self.build_each(notes_hz, |_, tuned| Ok(tuned))
    }

    /// Builds a range, and hands each body to `finish` with its index as soon as it is found.
    pub(crate) fn build_each<T: Send>(
        self,
        notes_hz: &[f64],
        finish: impl Fn(usize, Tuned) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let progress = |done: usize| self.job.report("Tuning", done as u64, notes_hz.len() as u64);
        progress(0);
        if let Some(beam) = BeamSearch::new(self) {
            let bars = beam.build(notes_hz, &finish, progress)?.into_par_iter().enumerate();
            let without_proxy =
                |note: usize| finish(note, self.tune_without_proxy(&[notes_hz[note]])?);
            return bars.map(|(note, bar)| bar.map_or_else(|| without_proxy(note), Ok)).collect();
        }
        let blank = &self.drilled_blank()?;
        let drilled = Tuner { blank, ..self };
        let done = AtomicUsize::new(0);
        let after = |earlier: &[Tuned], note_hz: f64| {
            let targets_hz = self.problem.targets_hz(note_hz);
            let is_alike = |body: &&Tuned| {
                body.obstacles.is_empty() && body.partials.len() == targets_hz.len()
            };
            let body = drilled.in_vacuum(&targets_hz, earlier.iter().rfind(is_alike));
            body.inspect(|_| progress(done.fetch_add(1, Relaxed) + 1))
        };
        let mut leaders = Vec::new();
        for group in notes_hz.chunks(NOTES_IN_GROUP) {
            leaders.push(after(&leaders, group[0])?);
        }
        let made = |(note, &note_hz): (usize, &f64)| {
            let leaders = &leaders[..=note / NOTES_IN_GROUP];
            let tuned = drilled.as_made(match note % NOTES_IN_GROUP {
                0 => leaders[leaders.len() - 1].clone(),
                _ => after(leaders, note_hz)?,
            });
            finish(note, tuned?)
        };
        notes_hz.par_iter().enumerate().with_max_len(1).map(made).collect()
    }

    fn tune_without_proxy(self, notes_hz: &[f64]) -> Result<Tuned, Error> {
        let targets_hz: Vec<_> =
            notes_hz.iter().flat_map(|&hz| self.problem.targets_hz(hz)).collect();
        let drilled = Tuner { blank: &self.drilled_blank()?, ..self };
        drilled.as_made(drilled.in_vacuum(&targets_hz, None)?)
    }

    fn in_vacuum(self, targets_hz: &[f64], neighbour: Option<&Tuned>) -> Result<Tuned, Error> {
        BodySearch::new(self, targets_hz.len())?.tune(targets_hz, neighbour)
    }
}

impl<'a> BodySearch<'a> {
    /// One body. It starts from a `neighbour` of its own making if it has one, and else from the blank.
    fn tune(&self, targets_hz: &[f64], neighbour: Option<&Tuned>) -> Result<Tuned, Error> {
        let goal = Goal::new(targets_hz);
        // A neighbour that is very near only needs trimming.
        if let Some(near) = neighbour.filter(|tuned| {
            goal.misses(&tuned.trial).amax() < NEAR_CENTS * CENT
                && tuned.design.cord_holes == self.blank.cord_holes
        }) {
            let trimmed = self.descend(near.trial.clone(), &goal)?;
            if goal.is_met(&trimmed) {
                return self.tuned(trimmed, &goal);
            }
        }
        let start = self.start(neighbour)?;
        let mut kept: Option<Trial> = None;
        let mut nearest = start.clone();
        // Refines a coarse trial that is near enough, and says whether that tunes it.
        let mut finish = |coarse: Trial| {
            if goal.cost(&coarse) < goal.cost(&nearest) {
                nearest = coarse.clone();
            }
            if goal.misses(&coarse).amax() < 3.0 * NEAR_CENTS * CENT {
                self.refine(&coarse, &goal, &mut kept)?;
            }
            Ok::<_, Error>(kept.as_ref().is_some_and(|kept| goal.is_done(kept)))
        };

        let steps = matches!(self.search, Search::Auto | Search::Steps);
        if !(steps && finish(self.descend(start.clone(), &goal)?)?) && self.search != Search::Steps
        {
            if self.parameters.len() > 1 || self.search == Search::Bayes {
                self.explore(&start, &goal, &mut finish)?;
            } else {
                for found in self.sweep(&start, &goal)? {
                    if finish(self.descend(found, &goal)?)? {
                        break;
                    }
                }
            }
        }
        // When not all can be had, the note comes first.
        if kept
            .as_ref()
            .is_none_or(|kept| !goal.is_done(kept) && !kept.partials(targets_hz)[0].reached())
        {
            let [mostly, only] =
                [0.002, 0.0].map(|others_weight| Goal { others_weight, ..Goal::new(targets_hz) });
            self.refine(&self.descend(nearest, &mostly)?, &only, &mut kept)?;
        }
        if kept.is_none() {
            self.refine(&start, &goal, &mut kept)?;
        }
        self.tuned(kept.ok_or_else(|| self.impossible())?, &goal)
    }

    /// A coarse trial. Modes that are picked by number are picked in a refined solve of the blank.
    fn start(&self, neighbour: Option<&Tuned>) -> Result<Trial, Error> {
        let settings = self.bounded(DVector::zeros(self.parameters.len()));
        let like = match neighbour {
            Some(neighbour) => Some(neighbour.trial.clone()),
            None if self.picking == Picking::Lowest
                || self.blank.body.capabilities().is_tuned_by_bending =>
            {
                None
            }
            None => self.try_settings(settings.clone(), true, None)?,
        };
        let settings = like.as_ref().map_or(settings, |like| like.settings.clone());
        self.try_settings(settings, false, like.as_ref())?.ok_or_else(|| self.impossible())
    }

    fn impossible(&self) -> Error {
        let cause = self.record.borrow().refusal.clone().unwrap_or_default();
        Error::in_document(format!("the search cannot start from it: {cause}"))
    }

    /// Solves a coarse trial finely, descends from there, and keeps the result if it is the best yet.
    fn refine(&self, coarse: &Trial, goal: &Goal, kept: &mut Option<Trial>) -> Result<(), Error> {
        let Some(refined) = self.try_settings(coarse.settings.clone(), true, Some(coarse))? else {
            return Ok(());
        };
        let found = self.descend(refined, goal)?;
        let even = Goal::new(&goal.targets_hz);
        let badness = |trial: &Trial| {
            (!even.is_met(trial), crate::outcome::badness(&trial.partials(&goal.targets_hz)))
        };
        if kept.as_ref().is_none_or(|kept| badness(&found) < badness(kept)) {
            *kept = Some(found);
        }
        Ok(())
    }

    fn tuned(&self, trial: Trial, goal: &Goal) -> Result<Tuned, Error> {
        let part_figures = self.part_figures(&trial, goal.targets_hz.len())?;
        let record = self.record.take();
        let partials = trial.partials(&goal.targets_hz);
        let each = || self.parameters.iter().zip(&trial.settings);
        let is_alone = |parameter: &Parameter| {
            self.parameters.iter().filter(|other| other.dimension == parameter.dimension).count()
                == 1
        };
        let figure = |(parameter, setting): (&Parameter, &f64)| {
            let (blank_value, unit) = parameter.figure.unwrap_or((1.0, "times"));
            is_alone(parameter).then(|| (parameter.dimension, blank_value * setting.exp(), unit))
        };
        let stop = |(parameter, setting): (&Parameter, &f64)| {
            let end = parameter.bounds.iter().position(|bound| (bound - setting).abs() < 1e-3)?;
            Some([Obstacle::LowerBound, Obstacle::UpperBound][end](parameter.dimension))
        };
        let mut obstacles: Vec<_> = each().filter_map(stop).collect();
        obstacles.dedup();
        if self.parameters.len() < partials.len() {
            obstacles.push(Obstacle::TooFewParameters {
                targets: partials.len(),
                parameters: self.parameters.len(),
            });
        }
        if partials.iter().any(|partial| partial.error_cents > 1.0) {
            obstacles.push(Obstacle::WideErrorBars);
        }
        obstacles.extend(record.refusal.filter(|_| obstacles.is_empty()).map(Obstacle::Unmakeable));
        Ok(Tuned {
            figures: each().filter_map(figure).collect(),
            each: part_figures,
            obstacles: if goal.is_met(&trial) { Vec::new() } else { obstacles },
            spans_hz: record.spans_hz,
            solves: record.solves,
            ..Tuned::new(trial, &goal.targets_hz)
        })
    }

    fn part_figures(&self, trial: &Trial, partials: usize) -> Result<Vec<PartFigure>, Error> {
        let figures =
            self.parameters.iter().map(|parameter| parameter.part_figure(&trial.design, self.part));
        let figures: Vec<_> =
            (0..).zip(figures).filter_map(|(index, figure)| Some((index, figure?))).collect();
        let slopes =
            (partials > 1 && !figures.is_empty()).then(|| self.slopes(trial)).transpose()?;
        let max_moved = |parameter: usize| {
            slopes.as_ref().map_or(0, |slopes| slopes.column(parameter).rows(0, partials).iamax())
        };
        let part_figure = |(parameter, (name, value, unit))| PartFigure {
            name,
            value,
            unit,
            partial: max_moved(parameter),
        };
        Ok(figures.into_iter().map(part_figure).collect())
    }
}
