//! Error bars from a sequence of nested refinements.
//!
//! Each order's space holds the last one's, so the n-th frequency can only fall, and its error is
//! the sum of all the falls still to come. If each fall is r times the one before, that sum is the
//! last fall times r/(1 − r).
//!
//! The margins are empirical. They are held by the test below, by the `answer_key` test and by
//! `benches/run accuracy`, which compare the error bars with converged answers.

use eigentone_geometry::Model;
use eigentone_model::cents;

/// Falls shrink ever more slowly where a corner limits them, so the observed r is raised.
const RATIO_MARGIN: f64 = 1.25;
/// A corner's error goes as order^−this, and may hide beneath falls that are shrinking faster.
const HIDDEN_RATE: f64 = 3.0;
/// The slowest convergence that a corner allows at the orders in use.
const WORST_RATIO: f64 = 0.8;
/// Where frequencies may move either way, two orders can agree by chance. A step is then taken to be
/// at least this share of the one before.
const MIN_RATIO: f64 = 0.04;
/// The same share, where large and small falls come by turns. A narrow strip's twisting mode has
/// fallen by 16 cents and then by 0.4, with 1.5 still to come.
const TURNS_RATIO: f64 = 0.12;
/// Where falls come by turns, one that was nearly as large as the one before it shows a part of the error that
/// falls slowly. A fork's prong has twisted lower by 1.1, 0.82 and 0.08 cent, with 0.4 still to come. A step is
/// then taken to have at least this share of the earlier ratio.
const EARLIER_RATIO_SHARE: f64 = 0.7;
/// The most by which an adaptive model's estimate is taken to understate its error.
const MAX_UNDERSTATEMENT: f64 = 4.0;
/// A refinement aims for this share of the tolerance, since a near miss costs a whole solve.
const AIM_SHARE: f64 = 0.75;
/// One refinement aims to divide the error by no more than this, beyond which its forecasts are wasteful.
const MAX_STEP: f64 = 8.0;
/// The eigensolver's residual.
const MIN_CENTS: f64 = 0.001;
/// The margin on the solver's estimate of rounding. On plates with needle-like spikes, rounding has
/// reached 1.8 times that estimate.
const ROUNDING_MARGIN: f64 = 3.0;

/// The error bar for rounding that is estimated at this share of an eigenvalue.
///
/// It grows with the order and wanders from step to step, so the falls do not show it.
pub(crate) fn rounding_cents(share: f64) -> f64 {
    cents((1.0 + ROUNDING_MARGIN * share).sqrt(), 1.0)
}

/// The error bar from the sum of an adaptive model's local errors. `last_step` has how far the pitch fell at the
/// last refinement, and that sum before it.
///
/// A refinement splits cells as well as raising orders. If it gained more than the sums foretold, they understate
/// what is left by as much.
pub(crate) fn adaptive_cents(estimate: f64, last_step: Option<[f64; 2]>) -> f64 {
    let Some([fall, before]) = last_step else { return estimate.max(MIN_CENTS) };
    let understatement =
        (fall / (before - estimate).max(0.5 * before)).clamp(1.0, MAX_UNDERSTATEMENT);
    (estimate * understatement).max(MIN_CENTS)
}

/// The sum of local errors that the next refinement should aim for, when that sum gives an error bar of `bar`.
pub(crate) fn adaptive_goal_cents(estimate: f64, bar: f64, tolerance: f64) -> f64 {
    let needed = bar / (AIM_SHARE * tolerance);
    // The last step is the dearest, so the ones before it share out the way evenly.
    let steps = (needed.ln() / MAX_STEP.ln()).ceil().max(1.0);
    estimate / needed.powf(steps.recip())
}

/// The least share of a mode's fall before the last that its last is taken to be.
pub(crate) fn least_ratio(model: &dyn Model, history_hz: &[f64]) -> f64 {
    let earlier_ratio = match *history_hz {
        [.., first, coarse, middle, _] => {
            (cents(coarse, middle) / cents(first, coarse)).abs().min(1.0)
        }
        _ => 0.0,
    };
    match (model.falls_by_turns(), model.is_nested()) {
        (true, _) => TURNS_RATIO.max(EARLIER_RATIO_SHARE * earlier_ratio),
        (false, true) => 0.0,
        (false, false) => MIN_RATIO,
    }
}

/// The error bar of one mode at `order`, from its frequency at each order up to that.
pub(crate) fn error_cents(history_hz: &[f64], order: usize, least_ratio: f64) -> f64 {
    let (observed, fall) = match *history_hz {
        [.., coarse, middle, fine] => {
            let before = cents(coarse, middle).abs();
            let fall = cents(middle, fine).abs();
            (RATIO_MARGIN * fall / before, fall.max(least_ratio * before))
        }
        [coarse, fine] => (WORST_RATIO, cents(coarse, fine).abs()),
        _ => return f64::INFINITY,
    };
    // If the error goes as order^−k, r is (1 − 1/order)^k, and the falls go as order^−(k + 1).
    let order = order as f64;
    let rate = observed.ln() / ((order - 1.5) / (order - 0.5)).ln() - 1.0;
    let algebraic = (1.0 - order.recip()).powf(rate.min(HIDDEN_RATE));
    let ratio = observed.max(algebraic).clamp(0.5, WORST_RATIO);
    (fall * ratio / (1.0 - ratio)).max(MIN_CENTS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_covers_geometric_and_algebraic_convergence_and_their_sum() {
        let laws: [fn(f64) -> f64; 4] = [
            |order| 1e3 * 0.1_f64.powf(order),
            |order| 100.0 * 0.7_f64.powf(order),
            // A crack, the sharpest corner.
            |order| 50.0 / order.powi(2),
            |order| 1e5 * 0.02_f64.powf(order) + 50.0 / order.powi(3),
        ];
        for (law, order) in laws.iter().flat_map(|law| (4..=8).map(move |order| (law, order))) {
            let errors = [2.0, 1.0, 0.0].map(|back| law(order as f64 - back));
            let claimed =
                error_cents(&errors.map(|error| 440.0 * (error / 1200.0).exp2()), order, 0.0);
            assert!(claimed >= errors[2], "{claimed} claimed for {errors:?}");
        }
    }
}
