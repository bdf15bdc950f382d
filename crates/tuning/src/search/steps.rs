//! Damped steps of least size, from one trial toward the targets.

use eigentone_instrument::Error;
use nalgebra::{DMatrix, DVector};

use super::BodySearch;
use super::least_squares::Linearised;
use super::trial::Trial;
use crate::CENT;

/// Coarse solves steer until they are this close, which is about their own error.
pub(super) const NEAR_CENTS: f64 = 15.0;
/// The solves of one descent, coarse and refined.
const MAX_COARSE_STEPS: usize = 40;
const MAX_REFINED_STEPS: usize = 12;
/// How far a guard keeps above the highest target, in a coarse solve and in a refined one.
const COARSE_GUARD_CENTS: f64 = 100.0;
const REFINED_GUARD_CENTS: f64 = 30.0;
/// The longest step at first, with one parameter and with several.
const SINGLE_REACH: f64 = 1.5;
const JOINT_REACH: f64 = 0.3;

/// Where the modes should be. A guard, which is one more mode than there are targets, should stay
/// above the highest. Otherwise it would take that one's place and stall its rise.
pub(super) struct Goal {
    pub(super) targets_hz: Vec<f64>,
    /// How much each miss counts beside the first.
    pub(super) others_weight: f64,
}

impl Goal {
    pub(super) fn new(targets_hz: &[f64]) -> Self {
        Self { targets_hz: targets_hz.to_vec(), others_weight: 1.0 }
    }

    fn weight(&self, row: usize) -> f64 {
        if row == 0 { 1.0 } else { self.others_weight }
    }

    /// Weighted, in ln f.
    pub(super) fn misses(&self, trial: &Trial) -> DVector<f64> {
        let top_hz = self.targets_hz[self.targets_hz.len() - 1];
        let guard_cents = if trial.is_refined { REFINED_GUARD_CENTS } else { COARSE_GUARD_CENTS };
        let clear = top_hz.ln() + guard_cents * CENT;
        trial.log_hz().map_with_location(|row, _, log_hz| {
            let miss =
                self.targets_hz.get(row).map_or((log_hz - clear).min(0.0), |hz| log_hz - hz.ln());
            self.weight(row) * miss
        })
    }

    /// Those of the misses. A guard that is clear has none.
    fn slopes(&self, trial: &Trial, of_modes: &DMatrix<f64>) -> DMatrix<f64> {
        let misses = self.misses(trial);
        let counts = |row: usize| row < self.targets_hz.len() || misses[row] < 0.0;
        of_modes
            .map_with_location(|row, _, slope| slope * self.weight(row) * f64::from(counts(row)))
    }

    pub(super) fn cost(&self, trial: &Trial) -> f64 {
        self.misses(trial).norm()
    }

    /// Whether a search may stop. Finite cells that have run out of room do no better on another shape, and each
    /// further solve would take a minute.
    pub(super) fn is_done(&self, trial: &Trial) -> bool {
        let is_settled =
            || trial.partials(&self.targets_hz).iter().all(crate::TunedPartial::is_settled);
        self.is_met(trial) || trial.is_refined && trial.has_cells() && is_settled()
    }

    /// As near as a trial of its fineness needs to be.
    pub(super) fn is_met(&self, trial: &Trial) -> bool {
        if trial.is_refined {
            trial.partials(&self.targets_hz).iter().all(crate::TunedPartial::reached)
        } else {
            self.misses(trial).amax() < NEAR_CENTS * CENT
        }
    }
}

impl BodySearch<'_> {
    /// The best trial on the way, as coarse or as refined as the first.
    pub(super) fn descend(&self, mut best: Trial, goal: &Goal) -> Result<Trial, Error> {
        let mut reach = if self.parameters.len() > 1 { JOINT_REACH } else { SINGLE_REACH };
        let mut slopes = None;
        let mut stalls = 0;
        for _ in 0..if best.is_refined { MAX_REFINED_STEPS } else { MAX_COARSE_STEPS } {
            (self.watch)(&best.design, &best.partials(&goal.targets_hz));
            if goal.is_done(&best) || stalls == 4 {
                break;
            }
            let known = match slopes.take() {
                Some(known) => known,
                None => goal.slopes(&best, &self.slopes(&best)?),
            };
            let misses = goal.misses(&best);
            let cost = goal.cost(&best);
            let step = self.step(&best.settings, &known, &misses, reach);
            let hoped = cost - (&misses + &known * &step).norm();
            if hoped < if best.is_refined { 0.02 * CENT } else { (0.5 * CENT).max(0.002 * cost) } {
                break;
            }
            let next = self.try_settings(&best.settings + &step, best.is_refined, Some(&best))?;
            let gain = next.as_ref().map_or(0.0, |next| cost - goal.cost(next));
            stalls = if gain > 0.02 * cost { 0 } else { stalls + 1 };
            reach =
                if gain > 0.5 * hoped { reach.max(1.5 * step.amax()) } else { step.amax() / 2.2 };
            match next.filter(|_| gain > 0.0) {
                // With one parameter a secant is as good as a new slope, and costs nothing.
                Some(next) if step.len() == 1 && gain > 0.8 * cost => {
                    slopes =
                        Some(DMatrix::from_columns(&[(goal.misses(&next) - misses) / step[0]]));
                    best = next;
                }
                Some(next) if gain > 0.8 * cost => (best, slopes) = (next, Some(known)),
                Some(next) => best = next,
                None => slopes = Some(known),
            }
        }
        Ok(best)
    }

    /// The least step that would cancel the misses, damped until it is within reach. A parameter that it
    /// takes past a bound stops there, and the others make up for it.
    fn step(
        &self,
        settings: &DVector<f64>,
        slopes: &DMatrix<f64>,
        misses: &DVector<f64>,
        reach: f64,
    ) -> DVector<f64> {
        let linearised = Linearised { residuals: misses.clone(), jacobian: slopes.clone() };
        let room = [0, 1].map(|end| {
            let each = self.parameters.iter().zip(settings);
            Vec::from_iter(each.map(|(parameter, setting)| parameter.bounds[end] - setting))
        });
        let damped = |damping: f64| {
            linearised
                .bounded_step(&vec![damping; settings.len()], room.each_ref().map(Vec::as_slice))
        };
        let dampings = std::iter::successors(Some(1e-10), |damping| Some(damping * 1.5)).take(120);
        let step = dampings.map(damped).find(|step| step.amax() <= reach);
        step.map_or(DVector::zeros(settings.len()), |step| self.bounded(settings + step) - settings)
    }

    pub(super) fn bounded(&self, settings: DVector<f64>) -> DVector<f64> {
        settings.map_with_location(|parameter, _, setting| {
            setting
                .clamp(self.parameters[parameter].bounds[0], self.parameters[parameter].bounds[1])
        })
    }
}
