//! One solve, with each mode's ln f as a linear function of the constants' logarithms.

use std::sync::Arc;

use eigentone_modal::{Change, Error, Kind, Mode, Solved};
use eigentone_model::{Body, Design, Stiffness};
use nalgebra::{DMatrix, DVector};

use super::{Belief, Constant, Fit, constants};

/// Two modes that are nearer than this in ln f are heard as one.
const TWINS: f64 = 0.002;
/// The air's load on a membrane moves its ln f by up to about this for each unit of ln tension.
const AIR_CURVATURE: f64 = 0.01;

/// A design's modes, as they were solved and as they would be heard.
#[derive(Clone)]
pub struct Solution {
    /// The design, with some values of the constants.
    pub design: Design,
    /// The design's modes in vacuum.
    pub solved: Arc<Solved>,
    /// The modes as they are fitted: in air for a sheet, and otherwise in vacuum.
    pub heard: Vec<Mode>,
}

/// A mode, as the constants would move it.
#[derive(Debug, Clone)]
pub(super) struct Expected {
    /// The mode's ln f, were the constants the design's own.
    given_log_hz: f64,
    /// The slope of ln f with each constant's logarithm: half of that constant's share of the strain
    /// energy.
    pub(super) slopes: DVector<f64>,
    /// The chance that the mode is heard, if a higher mode is.
    pub(super) chance: f64,
}

pub(super) struct Linearisation {
    pub(super) solution: Solution,
    /// The constants that were solved.
    logs: DVector<f64>,
    pub(super) modes: Vec<Expected>,
    tension: Option<usize>,
}

impl Expected {
    pub(super) fn log_hz(&self, logs: &DVector<f64>) -> f64 {
        self.given_log_hz + self.slopes.dot(logs)
    }

    pub(super) fn teach(&self, belief: &mut Belief, hz: f64, error: f64) -> (f64, f64) {
        belief.learn(&self.slopes, hz.ln() - self.given_log_hz, error)
    }
}

impl Linearisation {
    /// `solution` is that of the constants `logs`.
    pub(super) fn new(
        fit: &Fit<'_>,
        logs: &DVector<f64>,
        solution: Solution,
    ) -> Result<Self, Error> {
        let tension = fit.constants.iter().position(|&constant| constant == Constant::Tension);
        let slopes = slopes(fit, logs, tension, &solution.solved)?;
        let is_recorded = fit.partials.iter().any(|partial| partial.level_db.is_some());
        let expected = |(index, mode): (usize, &Mode)| {
            let slopes = slopes.row(index).transpose();
            let chance = chance(&fit.given.body, is_recorded, &solution.heard[..index], mode);
            Expected { given_log_hz: mode.hz.ln() - slopes.dot(logs), slopes, chance }
        };
        let modes = solution.heard.iter().enumerate().map(expected).collect();
        let tension =
            tension.filter(|_| fit.given.body.capabilities().stiffness == Stiffness::Tension);
        Ok(Self { solution, logs: logs.clone(), modes, tension })
    }

    /// About how far a mode's true ln f is from the linear one, at other constants. By Rayleigh's
    /// quotient that is a quarter of the variance of their changes, weighted by their shares of energy.
    pub(super) fn mode_error(&self, mode: usize, logs: &DVector<f64>) -> f64 {
        let changes = logs.iter().zip(&self.logs).map(|(to, from)| to - from);
        let shares = self.modes[mode].slopes.iter().map(|slope| slope.max(0.0));
        let [total, sum, squares] =
            shares.zip(changes).fold([1e-12, 0.0, 0.0], |sums, (share, change)| {
                [sums[0] + share, sums[1] + share * change, sums[2] + share * change * change]
            });
        let in_air =
            self.tension.map_or(0.0, |at| AIR_CURVATURE * (logs[at] - self.logs[at]).abs());
        (squares / total - (sum / total).powi(2)) / 4.0 + in_air
    }

    /// The most of that for the modes that would lie below a frequency.
    pub(super) fn error(&self, logs: &DVector<f64>, top_hz: f64) -> f64 {
        let below =
            (0..self.modes.len()).filter(|&mode| self.modes[mode].log_hz(logs) < top_hz.ln());
        below.map(|mode| self.mode_error(mode, logs)).fold(0.0, f64::max)
    }

    /// Whether a mode would have an index, in rising order, at other constants.
    pub(super) fn would_rank(&self, mode: usize, index: usize, logs: &DVector<f64>) -> bool {
        let log_hz = self.modes[mode].log_hz(logs);
        let below = |margin: f64| {
            self.modes.iter().filter(|other| other.log_hz(logs) < log_hz + margin).count()
        };
        (below(-TWINS)..below(TWINS)).contains(&index)
    }
}

/// How each mode's ln f (rows) follows each constant. Tension holds whatever energy the moduli do not.
fn slopes(
    fit: &Fit<'_>,
    logs: &DVector<f64>,
    tension: Option<usize>,
    solved: &Solved,
) -> Result<DMatrix<f64>, Error> {
    const STEP: f64 = 1e-3;
    let nudged = |constant: usize| {
        let mut logs = logs.clone();
        logs[constant] += STEP * f64::from(Some(constant) != tension);
        constants::applied(fit.given, &fit.constants, &logs, |value| value).material
    };
    let materials: Vec<_> = (0..fit.constants.len()).filter_map(nudged).collect();
    let modes: Vec<_> = (0..solved.modes().len()).collect();
    let changes: Vec<_> = materials.iter().map(Change::Material).collect();
    let mut slopes =
        solved.frequency_shifts(&modes, &changes)?.expect("any mesh takes a material") / STEP;
    if let Some(tension) = tension {
        slopes.column_mut(tension).fill(0.0);
        slopes.set_column(tension, &slopes.column_sum().map(|sum| 0.5 - sum));
    }
    Ok(slopes)
}

/// How likely a tap is to sound a mode, after those `below` it. A bar is tapped on its face, and
/// someone who reads its partials off a tuner is after those that bend it.
fn chance(body: &Body, is_recorded: bool, below: &[Mode], mode: &Mode) -> f64 {
    let is_alike = |other: &&Mode| other.bends_lengthwise == mode.bends_lengthwise;
    let rank = below.iter().filter(is_alike).count() as f64;
    let is_twin = below.last().is_some_and(|last| (mode.hz / last.hz).ln().abs() < TWINS);
    let first = match (body.capabilities().is_tuned_by_bending, mode.kind) {
        (_, Kind::Axial | Kind::InPlane) => 0.05,
        (true, _) if mode.bends_lengthwise => 0.97,
        (true, Kind::Torsion) if is_recorded => 0.5,
        (true, _) | (_, Kind::Lateral | Kind::Torsion | Kind::Oval | Kind::Cross) => 0.15,
        _ if is_twin => 0.15,
        _ => 0.85,
    };
    first / (1.0 + 0.07 * rank)
}
