//! Searching on the cheap model: beam theory, times what 3-D last made of it.

use std::sync::atomic::AtomicBool;

use eigentone_geometry::{BeamEstimate, Elasticity};
use eigentone_modal::Error;
use nalgebra::{DMatrix, DVector};

use super::Goal;
use super::arch::{Arch, DEFAULT_SPAN, LENGTH, Point};
use super::corrections::Corrections;
use super::rail::KeptSlopes;
use crate::Rail;
use crate::search::least_squares::{Descent, Linearised};

/// A miss of 1 % in an overtone weighs as much as a penalty of this many hundredths.
const OVERTONE_WEIGHT: f64 = 60.0;
const NOTE_WEIGHT: f64 = 2.0 * OVERTONE_WEIGHT;
/// A hundredth of a cent, as a logarithm.
const CLOSE: f64 = 6e-6;

/// A length that a design should stay near.
#[derive(Debug, Clone, Copy)]
pub(super) struct Preference {
    pub(super) length_mm: f64,
    /// Against a penalty of the same relative size.
    pub(super) weight: f64,
}

/// The cheap model of one note's bar.
#[derive(Clone, Copy)]
pub(super) struct Proxy<'a> {
    pub(super) arch: &'a Arch<'a>,
    pub(super) material: &'a Elasticity,
    pub(super) goals: &'a [Goal],
    pub(super) corrections: &'a Corrections,
    pub(super) rail: Option<Rail>,
    pub(super) cancel: &'a AtomicBool,
}

impl Proxy<'_> {
    /// The smoothest bar that meets the goals, or else the one that comes closest.
    pub(super) fn design(&self, start: Point, preference: Preference) -> Result<Point, Error> {
        let descent =
            Descent { bounds: self.arch.bounds, move_costs: Point::repeat(3.0), min_gain: 1e-6 };
        let penalties = |point: &Point| {
            let mut penalties = self.arch.penalties(point);
            penalties.push(preference.weight * (point[LENGTH] - preference.length_mm.ln()));
            penalties
        };
        // Unusual ratios may lie in another valley, with a much narrower or wider arch.
        let others =
            [0.9, 0.3, DEFAULT_SPAN].map(|span| self.arch.start(preference.length_mm, span));
        let mut best = (start, f64::INFINITY);
        let kept = KeptSlopes::default();
        for start in
            std::iter::once(start).chain(others.into_iter().filter(|&other| other != start))
        {
            let (smooth, _) =
                descent.run(start, |point| self.linearise(point, penalties, &kept))?;
            let found = self.close_in(smooth)?;
            best = if found.1 < 0.99 * best.1 { found } else { best };
            if is_on_aim(best.1) {
                break;
            }
        }
        self.put_note_first(best)
    }

    /// A new design with a `preference` for its length, or else the nearest bar to `start` that meets the goals.
    pub(super) fn propose(
        &self,
        start: Point,
        preference: Option<Preference>,
    ) -> Result<Point, Error> {
        match preference {
            Some(preference) => self.design(start, preference),
            None => self.put_note_first(self.close_in(start)?),
        }
    }

    fn close_in(&self, start: Point) -> Result<(Point, f64), Error> {
        // The length moves last, so that a keyboard stays evenly graded.
        let move_costs = Point::from_fn(|index, _| if index == LENGTH { 10.0 } else { 0.5 });
        let descent = Descent {
            bounds: self.arch.bounds,
            move_costs,
            min_gain: (OVERTONE_WEIGHT * CLOSE).powi(2),
        };
        let kept = KeptSlopes::default();
        descent.run(start, |point| self.linearise(point, |_| Vec::new(), &kept))
    }

    /// Where not every goal can be met, the first still is.
    fn put_note_first(&self, (point, cost): (Point, f64)) -> Result<Point, Error> {
        if is_on_aim(cost) {
            return Ok(point);
        }
        Ok(Proxy { goals: &self.goals[..1], rail: None, ..*self }.close_in(point)?.0)
    }

    /// The modes by uncorrected beam theory.
    pub(super) fn estimate(&self, point: &Point) -> Result<BeamEstimate, Error> {
        let modes = self.goals[self.goals.len() - 1].mode + 1;
        BeamEstimate::solve(
            self.arch.undercut(&self.arch.cut(point)),
            self.material,
            modes,
            self.cancel,
        )
    }

    /// The weighted misses and then the penalties, with their derivatives, from one beam solve.
    fn linearise(
        &self,
        point: &Point,
        penalties: impl Fn(&Point) -> Vec<f64>,
        kept: &KeptSlopes,
    ) -> Result<Linearised, Error> {
        const DIFFERENCE_STEP: f64 = 1e-6;
        let estimate = self.estimate(point)?;
        let residuals_at = |point: &Point| {
            let cut = self.arch.cut(point);
            let changed_hz = estimate.hz_when_changed(self.arch.undercut(&cut));
            let miss = |(index, goal): (usize, &Goal)| {
                let weight = if index == 0 { NOTE_WEIGHT } else { OVERTONE_WEIGHT };
                weight
                    * ((changed_hz(goal.mode) / goal.hz).ln() + self.corrections.at(index, point))
            };
            let steepness =
                self.arch.steepness(point).into_iter().map(|excess| OVERTONE_WEIGHT * excess);
            DVector::from_vec(
                self.goals
                    .iter()
                    .enumerate()
                    .map(miss)
                    .chain(steepness)
                    .chain(penalties(point))
                    .collect(),
            )
        };
        let residuals = residuals_at(point);
        let mut jacobian = DMatrix::zeros(residuals.len(), point.len());
        for index in (0..point.len())
            .filter(|&index| self.arch.bounds[0][index] < self.arch.bounds[1][index])
        {
            let nudged = point + Point::ith(index, DIFFERENCE_STEP);
            jacobian.set_column(index, &((residuals_at(&nudged) - &residuals) / DIFFERENCE_STEP));
        }
        let (residual, slopes) = self.rail_residual(point, &estimate, kept)?;
        if residual == 0.0 {
            return Ok(Linearised { residuals, jacobian });
        }
        let last = residuals.len();
        let mut jacobian = jacobian.insert_row(last, 0.0);
        jacobian.row_mut(last).copy_from(&slopes.transpose());
        Ok(Linearised { residuals: residuals.push(residual), jacobian })
    }
}

fn is_on_aim(cost: f64) -> bool {
    cost.sqrt() < 10.0 * OVERTONE_WEIGHT * CLOSE
}
