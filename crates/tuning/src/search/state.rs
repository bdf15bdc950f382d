//! What a search works from, and what it keeps as it goes.

use std::cell::RefCell;

use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::Design;
use eigentone_solver::Job;

use super::parameters;
use super::parameters::Parameter;
use crate::{Picking, Search, TunedPartial, TuningProblem};

/// Unless the user says, no gap or neck gets narrower than this, or than a quarter of the blank's narrowest.
pub(super) const DEFAULT_LEAST_MM: f64 = 0.5;

/// Is told of each design that a search steps to, and of how near that is.
pub type Watch<'a> = &'a (dyn Fn(&Design, &[TunedPartial]) + Sync);

/// What one search has met.
#[derive(Default)]
pub(super) struct SearchLog {
    pub(super) solves: usize,
    pub(super) spans_hz: Vec<[f64; 2]>,
    /// Why the last design that was refused was.
    pub(super) refusal: Option<String>,
}

impl<'a> BodySearch<'a> {
    /// A search that tunes `count` modes.
    pub(super) fn new(
        Tuner { blank, problem, job, watch }: Tuner<'a>,
        count: usize,
    ) -> Result<Self, SettingFault> {
        let &TuningProblem { part, search, .. } = problem;
        let mut picking = problem.picking.clone();
        match &mut picking {
            Picking::Numbered(numbers) => numbers.truncate(count),
            Picking::Named { choices, .. } => choices.truncate(count),
            Picking::Lowest | Picking::From(_) => {}
        }
        let parameters = parameters::of(blank, part, &problem.varied)?;
        if search == Search::Sweep && parameters.len() > 1 {
            return Err(Setting::Search
                .fault(format!("a sweep takes one figure, and this varies {}", parameters.len())));
        }

        let by_bending = blank.body.capabilities().is_tuned_by_bending;
        let is_guarded = count > 1
            && parameters.len() > count
            && problem.picking == Picking::Lowest
            && !by_bending;
        let default_mm = || super::contours::narrowest(blank, part, 4.0 * DEFAULT_LEAST_MM) / 4.0;
        Ok(Self {
            blank,
            part,
            picking,
            count: count + usize::from(is_guarded),
            parameters,
            least_mm: problem
                .least_mm
                .or(problem.cutter_mm.map(|mm| 2.0 * mm))
                .unwrap_or_else(default_mm),
            cutter_mm: problem.cutter_mm,
            floor_mm: problem.floor_mm,
            search,
            job: job.quiet(),
            record: RefCell::default(),
            watch,
        })
    }
}

/// Tunes bodies from one blank to one problem.
#[derive(Clone, Copy)]
pub struct Tuner<'a> {
    /// A validated design that has a shape.
    pub blank: &'a Design,
    /// A problem that [`Self::check`] passes.
    pub problem: &'a TuningProblem,
    /// Stops the search, and is told the progress of a range.
    pub job: Job<'a>,
    /// Is told of each step.
    pub watch: Watch<'a>,
}

/// The search for one body.
pub(super) struct BodySearch<'a> {
    pub(super) blank: &'a Design,
    pub(super) part: usize,
    pub(super) picking: Picking,
    /// How many modes are followed: the tuned ones, and any guard above them.
    pub(super) count: usize,
    pub(super) parameters: Vec<Parameter>,
    pub(super) least_mm: f64,
    pub(super) floor_mm: f64,
    pub(super) cutter_mm: Option<f64>,
    pub(super) search: Search,
    pub(super) job: Job<'a>,
    pub(super) record: RefCell<SearchLog>,
    pub(super) watch: Watch<'a>,
}
