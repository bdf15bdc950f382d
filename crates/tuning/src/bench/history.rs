//! How a piece's cuts went, and what that says of the hand that made them.

use eigentone_model::{CutRecord, Member, Plan, Set};
use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use super::needles::round_cents;

/// A cut that did less than this share of what was expected has not been made yet.
pub(super) const UNMADE_SHARE: f64 = 0.15;
/// A cut that should move no partial by this much says more of the taps' doubt than of the hand.
const MIN_TELLING_CENTS: f64 = 3.0;
/// The standard deviation of one place's share of its amount, and that of a reading in cents.
const SHARE_DEVIATION: f64 = 0.25;
const READING_DEVIATION: f64 = 0.7;
/// A light hand is allowed for only this far, since its next cut may be a full one.
const HEAVINESS: [f64; 2] = [0.75, 2.5];

/// One round of a piece, as a maker reads it.
#[derive(Debug, Clone, Serialize)]
pub struct RoundReport {
    /// How many taps were made.
    pub taps: usize,
    /// The temperature of the last tap.
    pub temperature_c: Option<f64>,
    /// How sharp each partial was, if it was heard.
    pub cents: Vec<Option<f64>>,
    /// The cut that was then advised.
    pub cut: Vec<CutRecord>,
    /// What that cut did, over what the drawing predicted, once later taps have shown it.
    pub outcome: Option<f64>,
    /// The same for each of its places.
    #[serde(skip)]
    pub(super) shares: Vec<f64>,
}

/// Every round of a member's piece, the earliest first.
pub fn history(member: &Member, plan: &Plan) -> Vec<RoundReport> {
    let rounds = member.rounds();
    let cents: Vec<_> =
        rounds.iter().map(|round| round_cents(&member.design, plan, round)).collect();
    let report = |index: usize| {
        let round = &rounds[index];
        let cut = round.cut.clone().unwrap_or_default();
        let after =
            rounds.get(index + 1).filter(|next| next.template.is_none()).map(|_| &cents[index + 1]);
        let done = after.and_then(|after| outcome(&cut, &cents[index], after));
        RoundReport {
            taps: round.taps.len(),
            temperature_c: round.taps.last().map(|tap| tap.temperature_c),
            cents: cents[index].clone(),
            outcome: done.as_ref().map(|done| done.0),
            shares: done.map_or(vec![1.0; cut.len()], |done| done.1),
            cut,
        }
    };
    (0..rounds.len()).map(report).collect()
}

/// The share of a whole cut that explains a change best, and then that of each place.
fn outcome(
    cut: &[CutRecord],
    before: &[Option<f64>],
    after: &[Option<f64>],
) -> Option<(f64, Vec<f64>)> {
    let changes: Vec<_> = before
        .iter()
        .zip(after)
        .enumerate()
        .filter_map(|(partial, (before, after))| Some((partial, (*after)? - (*before)?)))
        .collect();
    let observed = DVector::from_iterator(changes.len(), changes.iter().map(|change| change.1));
    let expected = DMatrix::from_fn(changes.len(), cut.len(), |row, place| {
        cut[place].expected_cents.get(changes[row].0).copied().unwrap_or(0.0)
    });
    let total = expected.column_sum();
    if total.norm() < READING_DEVIATION {
        return None;
    }
    let whole = total.dot(&observed) / total.norm_squared();
    let ridge = ((READING_DEVIATION + 0.03 * total.amax()) / SHARE_DEVIATION).powi(2);
    let normal = expected.tr_mul(&expected) + DMatrix::identity(cut.len(), cut.len()) * ridge;
    let departures = normal.cholesky()?.solve(&expected.tr_mul(&(observed - total * whole)));
    Some((whole, departures.iter().map(|departure| (whole + departure).clamp(0.0, 3.0)).collect()))
}

/// How much the next cut on a member should do, over what its drawing predicts. Its own latest cuts count most, and
/// then those on the rest of its set.
pub fn heaviness(set: &Set, member: usize) -> f64 {
    let plan = set.plan.clone().unwrap_or_default();
    let outcomes = |member: &Member| -> Vec<f64> {
        let is_telling = |round: &RoundReport| {
            round
                .cut
                .iter()
                .flat_map(|place| &place.expected_cents)
                .any(|cents| cents.abs() > MIN_TELLING_CENTS)
        };
        let each =
            history(member, &plan).into_iter().filter(is_telling).filter_map(|round| round.outcome);
        each.filter(|&outcome| outcome > UNMADE_SHARE)
            .map(|outcome| outcome.min(HEAVINESS[1]))
            .collect()
    };
    let others: Vec<_> = set
        .members
        .iter()
        .enumerate()
        .filter(|&(index, _)| index != member)
        .flat_map(|(_, other)| outcomes(other))
        .collect();
    let other_weight = 2.0 / (others.len() as f64 + 4.0);
    let latest_first = outcomes(&set.members[member])
        .into_iter()
        .rev()
        .zip(std::iter::successors(Some(1.0), |weight| Some(0.7 * weight)));
    let weighted: Vec<_> = latest_first
        .chain(others.into_iter().map(|outcome| (outcome, other_weight)))
        .chain([(1.0, 0.5)])
        .collect();
    let weight: f64 = weighted.iter().map(|pair| pair.1).sum();
    let mean = weighted.iter().map(|(outcome, weight)| outcome * weight).sum::<f64>() / weight;
    // A hand is taken to be light only by what chance cannot explain.
    let cautious =
        if mean < 1.0 { (mean + SHARE_DEVIATION / weight.sqrt()).min(1.0) } else { mean };
    cautious.clamp(HEAVINESS[0], HEAVINESS[1])
}
