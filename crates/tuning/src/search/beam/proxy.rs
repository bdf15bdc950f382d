//! Searching on the cheap model: beam theory, times what 3-D last made of it.

use std::sync::atomic::AtomicBool;

use eigentone_geometry::{BarShape, Elasticity};
use eigentone_modal::{BeamEstimate, Error};
use nalgebra::{DMatrix, DVector};

use super::corrections::Corrections;
use super::cut::{Cut, LENGTH, Point, USUAL_SPAN};
use super::descent::{Descent, Linearised};
use crate::brief::Aim;

/// A miss of 1 % in an overtone weighs as much as a blemish of this many hundredths.
const OVERTONE_WEIGHT: f64 = 60.0;
const NOTE_WEIGHT: f64 = 2.0 * OVERTONE_WEIGHT;
/// A hundredth of a cent, as a logarithm.
const CLOSE: f64 = 6e-6;

/// A length that a design should stay near.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Preference {
    pub(crate) length_mm: f64,
    /// Against a blemish of the same relative size.
    pub(crate) weight: f64,
}

/// The cheap model of one note's bar.
#[derive(Clone, Copy)]
pub(crate) struct Proxy<'a> {
    pub(crate) cut: &'a Cut,
    pub(crate) material: &'a Elasticity,
    pub(crate) aims: &'a [Aim],
    pub(crate) corrections: &'a Corrections,
    pub(crate) cancel: &'a AtomicBool,
}

impl Proxy<'_> {
    /// The comeliest bar that meets the aims, or else the one that comes closest.
    pub(crate) fn design(&self, start: Point, preference: Preference) -> Result<Point, Error> {
        let descent =
            Descent { bounds: self.cut.bounds, reluctance: Point::repeat(3.0), least_gain: 1e-6 };
        let blemishes = |point: &Point| {
            let mut blemishes = self.cut.blemishes(point);
            blemishes.push(preference.weight * (point[LENGTH] - preference.length_mm.ln()));
            blemishes
        };
        // Unusual ratios may lie in another valley, with a much narrower or wider arch.
        let others = [0.9, 0.3, USUAL_SPAN].map(|span| self.cut.start(preference.length_mm, span));
        let mut best = (start, f64::INFINITY);
        for start in
            std::iter::once(start).chain(others.into_iter().filter(|&other| other != start))
        {
            let (comely, _) = descent.run(start, |point| self.linearise(point, blemishes))?;
            let found = self.close_in(comely)?;
            best = if found.1 < 0.99 * best.1 { found } else { best };
            if is_on_aim(best.1) {
                break;
            }
        }
        self.put_note_first(best)
    }

    /// The nearest bar to `start` that meets the aims, or else the one that comes closest.
    pub(crate) fn trim(&self, start: Point) -> Result<Point, Error> {
        self.put_note_first(self.close_in(start)?)
    }

    fn close_in(&self, start: Point) -> Result<(Point, f64), Error> {
        // The length moves last, so that a keyboard stays evenly graded.
        let reluctance = Point::from_fn(|index, _| if index == LENGTH { 10.0 } else { 0.5 });
        let descent = Descent {
            bounds: self.cut.bounds,
            reluctance,
            least_gain: (OVERTONE_WEIGHT * CLOSE).powi(2),
        };
        descent.run(start, |point| self.linearise(point, |_| Vec::new()))
    }

    /// Where not every aim can be met, the first still is.
    fn put_note_first(&self, (point, cost): (Point, f64)) -> Result<Point, Error> {
        if is_on_aim(cost) {
            return Ok(point);
        }
        Ok(Proxy { aims: &self.aims[..1], ..*self }.close_in(point)?.0)
    }

    /// Each aim's frequency by uncorrected beam theory.
    pub(crate) fn beam_hz(&self, point: &Point) -> Result<Vec<f64>, Error> {
        let estimate = self.estimate(point)?;
        Ok(self.aims.iter().map(|aim| estimate.hz(aim.mode)).collect())
    }

    fn estimate(&self, point: &Point) -> Result<BeamEstimate, Error> {
        let modes = self.aims[self.aims.len() - 1].mode + 1;
        BeamEstimate::solve(&BarShape::new(&self.cut.bar(point)), self.material, modes, self.cancel)
    }

    /// The weighted misses and then the blemishes, with their derivatives, from one beam solve.
    fn linearise(
        &self,
        point: &Point,
        blemishes: impl Fn(&Point) -> Vec<f64>,
    ) -> Result<Linearised, Error> {
        const NUDGE: f64 = 1e-6;
        let estimate = self.estimate(point)?;
        let residuals_at = |point: &Point| {
            let shape = BarShape::new(&self.cut.bar(point));
            let miss = |(index, aim): (usize, &Aim)| {
                let weight = if index == 0 { NOTE_WEIGHT } else { OVERTONE_WEIGHT };
                weight
                    * ((estimate.hz_when_changed(aim.mode, &shape) / aim.hz).ln()
                        + self.corrections.at(index, point))
            };
            let steepness =
                self.cut.steepness(point).into_iter().map(|excess| OVERTONE_WEIGHT * excess);
            DVector::from_vec(
                self.aims
                    .iter()
                    .enumerate()
                    .map(miss)
                    .chain(steepness)
                    .chain(blemishes(point))
                    .collect(),
            )
        };
        let residuals = residuals_at(point);
        let mut jacobian = DMatrix::zeros(residuals.len(), point.len());
        for index in
            (0..point.len()).filter(|&index| self.cut.bounds[0][index] < self.cut.bounds[1][index])
        {
            let nudged = point + Point::ith(index, NUDGE);
            jacobian.set_column(index, &((residuals_at(&nudged) - &residuals) / NUDGE));
        }
        Ok(Linearised { residuals, jacobian })
    }
}

fn is_on_aim(cost: f64) -> bool {
    cost.sqrt() < 10.0 * OVERTONE_WEIGHT * CLOSE
}
