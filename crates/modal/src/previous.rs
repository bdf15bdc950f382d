//! What a full solve teaches of the next, on a shape that has changed a little.
//!
//! The last order is most of a solve, and moves each frequency by a fraction of a cent. That step is
//! all but the same on a like mesh, so the new shape is solved one order lower and given the old step.
//!
//! The limits and uncertainties are empirical. The property test in `tests/bodies/again.rs` holds
//! them, against a finer solve.

use eigentone_geometry::Level;
use eigentone_model::cents;

use crate::mode::Step;
use crate::ranked::RankedMode;

/// A change that moves any mode further is not small.
const MAX_CENTS: f64 = 100.0;
/// The share by which a step is taken to differ from the last solve's, at the least.
const MIN_STEP_UNCERTAINTY: f64 = 0.1;
/// The further share for each cent that the modes have moved.
const STEP_UNCERTAINTY_PER_CENT: f64 = 0.01;
/// Another mesh whose unknowns differ by up to this share may change the whole of the step.
const MAX_UNKNOWNS_SHARE: f64 = 0.05;

/// The last step of each class of a solve.
#[derive(Debug, Clone)]
pub struct PreviousRefinement(pub(crate) Vec<Option<LastStep>>);

/// The last step of refinement of one class.
#[derive(Debug, Clone)]
pub(crate) struct LastStep {
    /// The level before the last.
    pub(crate) level: Level,
    /// For each rank, its step there and the final mode.
    pub(crate) modes: Vec<(Step, RankedMode)>,
}

impl LastStep {
    /// The last step of those modes that were known at both orders.
    pub(crate) fn of(last: Level, modes: &[RankedMode]) -> Option<Self> {
        let level = Level { order: last.order - 1, ..last };
        let known = |mode: &RankedMode| {
            let is_before = |step: &&Step| (step.mesh, step.order) == (level.mesh + 1, level.order);
            Some((*mode.steps.iter().find(is_before)?, mode.clone()))
        };
        let modes: Vec<_> = modes.iter().map_while(known).collect();
        (!modes.is_empty()).then_some(Self { level, modes })
    }

    /// Whether a model with so many unknowns is like the one that the step was taken from.
    pub(crate) fn is_like(&self, unknowns: usize) -> bool {
        (unknowns as f64 / self.modes[0].0.unknowns as f64 - 1.0).abs() <= MAX_UNKNOWNS_SHARE
    }

    /// Takes modes that were solved at its level one step on, and says whether it could.
    pub(crate) fn extrapolate(&self, modes: &mut [RankedMode], hidden_cents: f64) -> bool {
        let pairs = || modes.iter().zip(&self.modes);
        let moved = pairs().map(|(new, old)| cents(new.hz, old.0.hz).abs()).fold(0.0, f64::max);
        if moved > MAX_CENTS {
            return false;
        }
        let is_same_mesh = pairs().all(|(new, old)| new.steps[0].unknowns == old.0.unknowns);
        let uncertainty = if is_same_mesh {
            (MIN_STEP_UNCERTAINTY + STEP_UNCERTAINTY_PER_CENT * moved).min(1.0)
        } else {
            1.0
        };
        let fall = |old: &(Step, RankedMode)| cents(old.0.hz, old.1.hz);
        for (mode, old) in modes.iter_mut().zip(&self.modes) {
            // Modes that are nearer than they have moved may have traded places, or mixed.
            let near =
                self.modes.iter().filter(|other| cents(other.0.hz, old.0.hz).abs() <= 2.0 * moved);
            let bound = |other: &(Step, RankedMode)| {
                other.1.error_cents
                    + uncertainty * fall(other).abs()
                    + (fall(other) - fall(old)).abs()
            };
            mode.error_cents = near.map(bound).fold(hidden_cents + mode.rounding_cents, f64::max);
            mode.hz *= old.1.hz / old.0.hz;
        }
        // That can put twins out of order by a hair.
        (1..modes.len()).for_each(|rank| modes[rank].hz = modes[rank].hz.max(modes[rank - 1].hz));
        true
    }
}
