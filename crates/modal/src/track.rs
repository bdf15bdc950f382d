//! One class, followed from level to level.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};

use eigentone_geometry::MOST_ORDER;
use eigentone_solver::{Eigenpairs, Eigensolver, Means, Search};
use nalgebra::DMatrix;

use crate::class::{Class, Level, MESHES, Model, hz_of};
use crate::solved::displacements;
use crate::{Error, Kind, Request, Step, convergence};

/// The orders tried on one mesh before a finer mesh is.
const ORDERS: RangeInclusive<usize> = 2..=MOST_ORDER;
/// The eigensolver's residual at a tolerance of a cent. It costs at most 0.09 cent between two
/// modes that all but coincide, and under 0.001 otherwise.
const RESIDUAL: f64 = 1e-4;

/// One elastic mode of a class.
#[derive(Debug, Clone)]
pub(crate) struct Ranked {
    /// The mode of this rank at each step so far.
    pub(crate) steps: Vec<Step>,
    pub(crate) hz: f64,
    pub(crate) error_cents: f64,
    /// The part of its error bar that refinement can only widen.
    pub(crate) rounding_cents: f64,
    pub(crate) kind: Kind,
    pub(crate) bends_lengthwise: bool,
}

/// A class at one level, with what has been found there.
pub(crate) struct State {
    pub(crate) level: Level,
    pub(crate) model: Box<dyn Model>,
    solver: Eigensolver,
    /// The rigid modes and then the elastic ones, or a guess at them from the order before.
    pub(crate) pairs: Eigenpairs,
    /// Empty until it has been solved.
    pub(crate) modes: Vec<Ranked>,
    /// Each rank's steps before this one.
    earlier: Vec<Vec<Step>>,
    /// Whether an inertia count has shown that no mode was skipped.
    pub(crate) is_proven: bool,
}

/// A class being refined.
pub(crate) struct Track {
    pub(crate) class: Class,
    pub(crate) now: State,
    /// The elastic modes to find.
    pub(crate) count: usize,
    /// Whether no finer level is left to try.
    pub(crate) is_final: bool,
    /// The end of the last mesh, and its worst error bar over the tolerance.
    best: Option<(State, f64)>,
}

impl State {
    fn new(class: &Class, level: Level, before: Option<&Self>) -> Result<Self, Error> {
        let (model, [stiffness, mass]) = (class.discretise)(level)?;
        let vectors = match before.filter(|before| before.level.mesh == level.mesh) {
            Some(before) => model.unknowns().raised(before.model.unknowns(), &before.pairs.vectors),
            None => DMatrix::zeros(model.unknowns().count(), 0),
        };
        Ok(Self {
            level,
            model,
            solver: Eigensolver::new(stiffness, mass)?,
            pairs: Eigenpairs::unsolved(vectors),
            modes: Vec::new(),
            earlier: before
                .iter()
                .flat_map(|before| &before.modes)
                .map(|mode| mode.steps.clone())
                .collect(),
            is_proven: false,
        })
    }
}

impl Track {
    pub(crate) fn new(class: Class) -> Result<Self, Error> {
        let now = State::new(&class, Level { mesh: 0, order: *ORDERS.start() }, None)?;
        Ok(Self { now, count: class.expected_modes, is_final: false, best: None, class })
    }

    /// Whether the model has no more modes than those found.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.now.pairs.values.len() >= self.now.solver.unknowns()
    }

    /// Finds its count of modes, starting from the best known so far.
    pub(crate) fn solve(&mut self, request: &Request, means: Means<'_>) -> Result<(), Error> {
        if self.now.modes.len() >= self.count || self.is_exhausted() {
            return Ok(());
        }
        let (search, known) = (self.search(request, self.count), &self.now.pairs.vectors);
        let start = known.columns(0, known.ncols().min(search.count)).into_owned();
        let pairs = self.now.solver.lowest(Search { start: Some(&start), ..search }, means)?;
        if pairs.values.len() < search.count.min(self.now.solver.unknowns()) {
            // A plate's slopes have no mass, so a few held elements can have too few modes.
            let level = Level { order: self.now.level.order + 1, ..self.now.level };
            if !ORDERS.contains(&level.order) {
                return Err(eigentone_solver::Error::NotConverged.into());
            }
            self.now = State::new(&self.class, level, Some(&self.now))?;
            return self.solve(request, means);
        }
        self.keep(pairs, request, false);
        Ok(())
    }

    /// Proves that no mode below those found was skipped, or finds it.
    pub(crate) fn prove(&mut self, request: &Request, cancel: &AtomicBool) -> Result<(), Error> {
        let search = self.search(request, self.now.modes.len());
        let pairs = self.now.solver.complete(self.now.pairs.clone(), search, cancel)?;
        self.keep(pairs, request, true);
        Ok(())
    }

    /// Moves to the next level or, if there is none, settles on the best. `excess` is its worst
    /// error bar over the tolerance.
    pub(crate) fn refine(&mut self, excess: f64, cancel: &AtomicBool) -> Result<(), Error> {
        if cancel.load(Ordering::Relaxed) {
            return Err(eigentone_solver::Error::Cancelled.into());
        }
        let Level { mesh, order } = self.now.level;
        let has_gained = self.best.as_ref().is_none_or(|best| excess < best.1);
        let next = if order < *ORDERS.end() {
            Some(Level { mesh, order: order + 1 })
        } else {
            (has_gained && mesh + 1 < MESHES)
                .then_some(Level { mesh: mesh + 1, order: *ORDERS.start() })
        };
        match next.map(|level| State::new(&self.class, level, Some(&self.now))) {
            Some(Ok(state)) => {
                let last = std::mem::replace(&mut self.now, state);
                if last.level.mesh != self.now.level.mesh {
                    self.best = Some((last, excess));
                }
                return Ok(());
            }
            // An error bar takes two orders at least.
            Some(Err(error)) if mesh == 0 && order == *ORDERS.start() => return Err(error),
            _ => self.is_final = true,
        }
        if let Some((best, _)) = self.best.take().filter(|_| !has_gained) {
            self.now = best;
        }
        Ok(())
    }

    fn search(&self, request: &Request, elastic: usize) -> Search<'static> {
        let residual = RESIDUAL * request.cents.min(10.0);
        Search {
            count: self.class.rigid_modes + elastic,
            shift: self.class.shift,
            residual,
            start: None,
        }
    }

    fn keep(&mut self, pairs: Eigenpairs, request: &Request, is_proven: bool) {
        let State { level: Level { mesh, order }, ref model, ref solver, ref earlier, .. } =
            self.now;
        let probed = request.probe.filter(|probe| probe.part == self.class.part).map(|probe| {
            let motions = displacements(
                &**model,
                self.class.harmonic,
                &pairs.vectors.transpose(),
                &[probe.position_m],
            );
            let square = |copies: &[nalgebra::Vector3<f64>; 2]| {
                copies.iter().map(|motion| motion.dot(&probe.direction).powi(2)).sum::<f64>()
            };
            // Modes of one frequency may be turned any way, so only their joint weight means anything.
            let joint = |own: &f64| {
                let alike = pairs
                    .values
                    .iter()
                    .zip(&motions[0])
                    .filter(|other| (other.0 / own - 1.0).abs() < 1e-3);
                alike.map(|other| square(other.1)).sum::<f64>().sqrt()
            };
            pairs.values.iter().map(joint).collect::<Vec<_>>()
        });
        let ranked = |(rank, index): (usize, usize)| {
            let (hz, mut steps) =
                (hz_of(pairs.values[index]), earlier.get(rank).cloned().unwrap_or_default());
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
            let rounding = solver.rounding(pairs.vectors.column(index)) / (TAU * hz).powi(2);
            let rounding_cents = convergence::rounding_cents(rounding);
            let error_cents =
                convergence::error_cents(&history_hz, model.terms(), model.is_nested())
                    .max(model.hidden_cents())
                    + rounding_cents;
            Ranked { steps, hz, error_cents, rounding_cents, kind, bends_lengthwise }
        };
        let modes = (self.class.rigid_modes..pairs.values.len()).enumerate().map(ranked).collect();
        (self.now.modes, self.now.pairs, self.now.is_proven) = (modes, pairs, is_proven);
    }
}
