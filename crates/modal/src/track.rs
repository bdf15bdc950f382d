//! One class, followed from level to level.

use std::cmp::Ordering;
use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use eigentone_geometry::{
    Level, LocalErrors, MAX_ORDER, MESHES, Model, Request, SolveError, SymmetryClass, hz_of,
};
use eigentone_solver::{Eigenpairs, Eigensolver, Job, MAX_GUESSES, Search};
use nalgebra::DMatrix;
use rayon::prelude::*;

use crate::convergence;
use crate::displacement::Displacements;
use crate::mode::Step;
use crate::previous::LastStep;
use crate::ranked::RankedMode;

/// The orders tried on one mesh before a finer mesh is.
const ORDERS: RangeInclusive<usize> = 2..=MAX_ORDER;
/// The eigensolver's residual at a tolerance of a cent. It costs at most 0.09 cent between two
/// modes that all but coincide, and under 0.001 otherwise.
const RESIDUAL: f64 = 1e-4;

/// A model of no more unknowns solves in a fraction of a second.
const QUICK_UNKNOWNS: usize = 10_000;

/// The most steps of an adaptive model.
const MAX_ADAPTIVE_STEPS: usize = 12;

/// A class at one level, with what has been found there.
pub(crate) struct State {
    pub(crate) level: Level,
    pub(crate) model: Box<dyn Model>,
    solver: Eigensolver,
    /// The rigid modes and then the elastic ones, or a guess at them from the order before.
    pub(crate) pairs: Eigenpairs,
    /// The elastic modes; empty until the level has been solved.
    pub(crate) modes: Vec<RankedMode>,
    /// Each rank's steps before this one.
    earlier: Vec<Vec<Step>>,
    /// Where an adaptive model's errors lie, once that has been found for these modes.
    errors: Option<LocalErrors>,
    /// The sums of those at the step before.
    earlier_cents: Vec<f64>,
    /// Whether an inertia count has shown that no mode was skipped.
    pub(crate) is_proven: bool,
}

/// A class being refined.
pub(crate) struct ClassRefinement {
    pub(crate) class: SymmetryClass,
    pub(crate) current: State,
    /// The elastic modes to find.
    pub(crate) count: usize,
    /// Whether no finer level is left to try.
    pub(crate) is_final: bool,
    /// The end of the last mesh, and its worst error bar over the tolerance.
    best: Option<(State, f64)>,
    /// The step of an earlier solve that the modes are given, for as long as that serves.
    pub(crate) previous: Option<LastStep>,
}

impl State {
    fn new(
        model: Box<dyn Model>,
        level: Level,
        before: Option<&Self>,
        job: Job<'_>,
    ) -> Result<Self, SolveError> {
        let solver = model.eigensolver(job)?;
        let is_useful = |before: &&Self| {
            before.level.mesh == level.mesh && before.pairs.values.len() <= 2 * MAX_GUESSES
        };
        let vectors = match before.filter(is_useful) {
            Some(before) => model.unknowns().raised(before.model.unknowns(), &before.pairs.vectors),
            None => DMatrix::zeros(model.unknowns().count(), 0),
        };
        Ok(Self {
            level,
            model,
            solver,
            pairs: Eigenpairs::unsolved(vectors),
            modes: Vec::new(),
            earlier: before
                .iter()
                .flat_map(|before| &before.modes)
                .map(|mode| mode.steps.clone())
                .collect(),
            errors: None,
            earlier_cents: before
                .and_then(|before| before.errors.as_ref())
                .map(LocalErrors::totals_cents)
                .unwrap_or_default(),
            is_proven: false,
        })
    }
}

impl ClassRefinement {
    /// Steps that are to be shown are all solved.
    pub(crate) fn first_order(class: &SymmetryClass, request: &Request) -> usize {
        let expected =
            class.expected_order.filter(|_| !request.is_preview && request.probe.is_none());
        request.first_order.or(expected).unwrap_or(*ORDERS.start())
    }

    pub(crate) fn new(
        class: SymmetryClass,
        previous: Option<LastStep>,
        request: &Request,
        job: Job<'_>,
    ) -> Result<Self, SolveError> {
        if let Some(last) = previous
            && let Ok(model) = class.model(last.level, last.modes.len())
            && last.is_like(model.unknowns().count())
        {
            let current = State::new(model, last.level, None, job)?;
            let count = last.modes.len();
            return Ok(Self {
                current,
                count,
                is_final: false,
                best: None,
                class,
                previous: Some(last),
            });
        }
        let mut level = Level { mesh: 0, order: Self::first_order(&class, request) };
        let count = class.expected_modes;
        let second = ORDERS.start() + 1;
        let mut model = class.model(level, count);
        while model.is_err() && level.order > second {
            level.order -= 1;
            model = class.model(level, count);
        }
        let model = model?;
        // An error bar takes two orders, so a job that has no room for the second is refused at once.
        if level.order < second && !request.is_preview && model.unknowns().count() > QUICK_UNKNOWNS
        {
            class.model(Level { order: second, ..level }, count)?;
        }
        if model.as_adaptive().is_some() {
            level.order = model.terms();
        }
        let current = State::new(model, level, None, job)?;
        Ok(Self { current, count, is_final: !class.is_refined, best: None, class, previous: None })
    }

    /// The class's model at a later level, assembled.
    fn next(&self, level: Level, job: Job<'_>) -> Result<State, SolveError> {
        State::new(self.class.model(level, self.count)?, level, Some(&self.current), job)
    }

    /// Whether the modes need lower orders for their error bars, since they were first solved above the lowest.
    pub(crate) fn has_skipped_orders(&self) -> bool {
        let State { level, earlier, modes, model, errors, .. } = &self.current;
        if model.as_adaptive().is_some() {
            return errors.is_none() && !modes.is_empty();
        }
        self.class.is_refined
            && level.order > *ORDERS.start()
            && earlier.is_empty()
            && !modes.is_empty()
            && self.previous.is_none()
    }

    /// Gives modes that were first solved at a high order their frequencies at the two orders
    /// below.
    pub(crate) fn estimate_lower_orders(
        &mut self,
        request: &Request,
        job: Job<'_>,
    ) -> Result<(), SolveError> {
        let State { level, ref model, ref solver, ref pairs, ref modes, .. } = self.current;
        let orders = level.order.saturating_sub(2).max(*ORDERS.start())..level.order;
        let elastic = pairs.vectors.columns(self.class.rigid_modes, modes.len());
        if let Some(adaptive) = model.as_adaptive() {
            let errors = adaptive.errors(
                solver,
                (&pairs.values[self.class.rigid_modes..], elastic),
                self.class.shift,
                job,
            )?;
            let State { modes, model, earlier_cents, .. } = &mut self.current;
            for (rank, (mode, cents)) in modes.iter_mut().zip(errors.totals_cents()).enumerate() {
                let earlier = mode.steps.iter().rev().nth(1).zip(earlier_cents.get(rank));
                let last_step =
                    earlier.map(|(step, &cents)| [eigentone_model::cents(step.hz, mode.hz), cents]);
                mode.error_cents = convergence::adaptive_cents(cents, last_step)
                    + model.hidden_cents()
                    + mode.rounding_cents;
            }
            self.current.errors = Some(errors);
            return Ok(());
        }
        let at_order = |order: usize| {
            let coarse = self.class.model(Level { order, ..level }, 0)?;
            Ok((coarse.eigensolver(job.quiet())?, coarse.unknowns().places_in(model.unknowns())))
        };
        let coarser: Vec<_> =
            orders.clone().into_par_iter().map(at_order).collect::<Result<_, SolveError>>()?;
        let values = solver.coarse_eigenvalues(&coarser, elastic, self.class.shift, job)?;
        let steps =
            |(rank, mode): (usize, &RankedMode)| {
                let step = |((order, (_, places)), values): ((usize, &(_, Vec<_>)), &Vec<f64>)| {
                    Step { order, unknowns: places.len(), hz: hz_of(values[rank]), ..mode.steps[0] }
                };
                orders.clone().zip(&coarser).zip(&values).map(step).collect()
            };
        self.current.earlier = modes.iter().enumerate().map(steps).collect();
        let pairs = self.take_pairs();
        self.keep(pairs, request);
        Ok(())
    }

    fn take_pairs(&mut self) -> Eigenpairs {
        std::mem::replace(&mut self.current.pairs, Eigenpairs::unsolved(DMatrix::zeros(0, 0)))
    }

    /// Whether the model has no more modes than those found.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.current.pairs.values.len() >= self.current.solver.unknowns()
    }

    pub(crate) fn is_solved(&self) -> bool {
        self.current.modes.len() >= self.count || self.is_exhausted()
    }

    /// Finds [`Self::count`] modes, starting from the best known so far.
    pub(crate) fn solve(&mut self, request: &Request, job: Job<'_>) -> Result<(), SolveError> {
        if self.is_solved() {
            return Ok(());
        }
        let search = self.search(request, self.count);
        let known = &self.current.pairs.vectors;
        let guesses = if search.count > MAX_GUESSES { 0 } else { known.ncols().min(search.count) };
        let start = known.columns(0, guesses).into_owned();
        let pairs = self.current.solver.lowest(Search { start: Some(&start), ..search }, job)?;
        if pairs.values.len() < search.count.min(self.current.solver.unknowns()) {
            // A plate's slopes have no mass, so a few held elements can have too few modes.
            let level = Level { order: self.current.level.order + 1, ..self.current.level };
            if !ORDERS.contains(&level.order) {
                return Err(eigentone_solver::Error::NotConverged.into());
            }
            self.current = self.next(level, job)?;
            return self.solve(request, job);
        }
        self.keep(pairs, request);
        Ok(())
    }

    /// Proves that no mode below a ceiling was skipped, or finds it.
    pub(crate) fn prove(
        &mut self,
        ceiling_hz: f64,
        request: &Request,
        job: Job<'_>,
    ) -> Result<(), SolveError> {
        let search = self.search(request, self.current.modes.len());
        let State { solver, pairs, .. } = &self.current;
        if let Some(pairs) = solver.complete(pairs, (TAU * ceiling_hz).powi(2), search, job)? {
            self.keep(pairs, request);
        }
        self.current.is_proven = true;
        Ok(())
    }

    /// Moves to the next level or, if there is none, settles on the best. `excess` is its worst
    /// error bar over the tolerance, among its `wanted` lowest modes.
    pub(crate) fn refine(
        &mut self,
        excess: f64,
        wanted: usize,
        request: &Request,
        job: Job<'_>,
    ) -> Result<(), SolveError> {
        job.check_cancelled()?;
        if self.previous.take().is_some() {
            // It is judged again, by its own steps.
            let pairs = self.take_pairs();
            self.keep(pairs, request);
            return Ok(());
        }
        if self.current.model.as_adaptive().is_some() {
            return self.adapt(wanted, request, job);
        }
        let Level { mesh, order } = self.current.level;
        let has_gained = self.best.as_ref().is_none_or(|best| excess < best.1);
        let next = if order < *ORDERS.end() {
            Some(Level { mesh, order: order + 1 })
        } else {
            (has_gained && mesh + 1 < MESHES)
                .then_some(Level { mesh: mesh + 1, order: *ORDERS.start() })
        };
        match next.map(|level| self.next(level, job)) {
            Some(Ok(state)) => {
                let last = std::mem::replace(&mut self.current, state);
                if last.level.mesh != self.current.level.mesh {
                    self.best = Some((last, excess));
                }
                return Ok(());
            }
            // An error bar takes two orders at least.
            Some(Err(error)) if error.is_cancelled() || (mesh == 0 && order == *ORDERS.start()) => {
                return Err(error);
            }
            _ => self.is_final = true,
        }
        if let Some((best, _)) = self.best.take().filter(|_| !has_gained) {
            self.current = best;
        }
        Ok(())
    }

    /// Refines an adaptive model where the errors of its `wanted` modes lie, or settles on it.
    fn adapt(&mut self, wanted: usize, request: &Request, job: Job<'_>) -> Result<(), SolveError> {
        let State { level, model, modes, errors, .. } = &self.current;
        let Some((adaptive, errors)) =
            model.as_adaptive().zip(errors.as_ref()).filter(|_| level.mesh < MAX_ADAPTIVE_STEPS)
        else {
            self.is_final = true;
            return Ok(());
        };
        let goal = |(rank, (mode, cents)): (usize, (&RankedMode, f64))| {
            let fixed_cents = model.hidden_cents() + mode.rounding_cents;
            // The next mode need only be known to stay above those that are wanted.
            let ease = match rank.cmp(&wanted) {
                Ordering::Less => 1.0,
                Ordering::Equal => 3.0,
                Ordering::Greater => f64::INFINITY,
            };
            let is_only_next = rank == wanted
                && modes[..wanted]
                    .iter()
                    .all(|mode| mode.error_cents <= request.cents_at(mode.hz, false));
            let tolerance =
                request.cents_at(mode.hz, false) * if is_only_next { 1.0 } else { ease };
            convergence::adaptive_goal_cents(
                cents,
                mode.error_cents - fixed_cents,
                (tolerance - fixed_cents).max(tolerance / 3.0),
            )
        };
        let goals_cents: Vec<_> =
            modes.iter().zip(errors.totals_cents()).enumerate().map(goal).collect();
        let next = |model: Box<dyn Model>| {
            let level = Level { mesh: level.mesh + 1, order: model.terms() };
            State::new(model, level, Some(&self.current), job)
        };
        match adaptive
            .refined(errors, &goals_cents, job)
            .and_then(|model| model.map(next).transpose())
        {
            Ok(Some(state)) => self.current = state,
            Err(error) if error.is_cancelled() => return Err(error),
            _ => self.is_final = true,
        }
        Ok(())
    }

    fn search(&self, request: &Request, elastic: usize) -> Search<'static> {
        let residual = RESIDUAL * request.cents.min(10.0);
        Search {
            loosens_above: (TAU * request.loosens_above_hz).powi(2),
            ..Search::new(self.class.rigid_modes + elastic, self.class.shift, residual)
        }
    }

    fn keep(&mut self, pairs: Eigenpairs, request: &Request) {
        let State { level: Level { mesh, order }, ref model, ref solver, ref earlier, .. } =
            self.current;
        let probed = request.probe.filter(|probe| probe.part == self.class.part).map(|probe| {
            let motions = Displacements::new(
                &**model,
                self.class.harmonic,
                &pairs.vectors.transpose(),
                [probe.position_m].into_iter(),
            );
            // Modes of one frequency may be turned any way, so only their joint weight means anything.
            let joint = |value: &f64| {
                let alike = (0..pairs.values.len())
                    .filter(|&row| (pairs.values[row] / value - 1.0).abs() < 1e-3);
                alike.map(|row| motions.square_along(row, probe.direction)).sum::<f64>().sqrt()
            };
            pairs.values.iter().map(joint).collect::<Vec<_>>()
        });
        let roundings = solver.rounding(&pairs.vectors);
        let ranked = |(rank, index): (usize, usize)| {
            let hz = hz_of(pairs.values[index]);
            let mut steps = earlier.get(rank).cloned().unwrap_or_default();
            steps.push(Step {
                mesh: mesh + 1,
                order,
                unknowns: model.unknowns().count(),
                hz,
                residual: pairs.residuals[index],
                strike_weight: probed.as_ref().map_or(0.0, |weights| weights[index]),
            });
            let history_hz: Vec<_> =
                steps.iter().filter(|step| step.mesh == mesh + 1).map(|step| step.hz).collect();
            let (kind, bends_lengthwise) = model.kind(pairs.vectors.column(index));
            let rounding = roundings[index] / (TAU * hz).powi(2);
            let rounding_cents = convergence::rounding_cents(rounding);
            let least_ratio = convergence::least_ratio(&**model, &history_hz);
            let error_cents = convergence::error_cents(&history_hz, model.terms(), least_ratio)
                .max(model.hidden_cents())
                + rounding_cents
                + self
                    .class
                    .stand_in_cents
                    .as_ref()
                    .map_or(0.0, |cents| cents(hz).min(request.stand_in_cents_at(hz)));
            RankedMode { steps, hz, error_cents, rounding_cents, kind, bends_lengthwise }
        };
        let mut modes: Vec<_> =
            (self.class.rigid_modes..pairs.values.len()).enumerate().map(ranked).collect();
        self.previous.take_if(|last| {
            last.level.order != order || !last.extrapolate(&mut modes, model.hidden_cents())
        });
        self.current.modes = modes;
        self.current.errors = None;
        self.current.pairs = pairs;
        self.current.is_proven = false;
    }
}
