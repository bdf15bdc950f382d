//! What the bars below a note say of its corrections.

use nalgebra::{DMatrix, DVector};

use super::arch::Point;
use super::corrections::Corrections;
use super::state::BeamState;

/// The most bars that a trend is fitted to. More than a parabola needs even out the solves' errors.
const MAX_IN_TREND: usize = 4;

/// Where the search for a note with some number of goals starts, and whether its corrections are well known.
pub(super) fn first_state(
    neighbours: &[BeamState],
    note_hz: f64,
    point: Point,
    goals: usize,
) -> (BeamState, bool) {
    let trend = trend(neighbours, note_hz);
    let values = expected_corrections(trend, note_hz, goals);
    let (corrections, node_offsets, mut rough_offsets) = match neighbours.last() {
        Some(last) => (
            Corrections::like(&last.corrections, values),
            last.node_offsets,
            last.rough_offsets.clone(),
        ),
        None => (Corrections::new(values), [0.0; 2], Vec::new()),
    };
    rough_offsets.resize(goals, 0.0);
    let is_known = trend.len() >= 3 && trend[0].corrections.values.len() == goals;
    (BeamState { note_hz, point, corrections, node_offsets, rough_offsets }, is_known)
}

/// The last few bars, as far back as they are close and alike.
fn trend(neighbours: &[BeamState], note_hz: f64) -> &[BeamState] {
    let is_alike = |pair: &&[BeamState]| {
        (pair[1].note_hz / pair[0].note_hz).ln() < 0.15
            && pair[0].corrections.values.len() == pair[1].corrections.values.len()
            && (pair[1].point - pair[0].point).amax() < 0.15
    };
    let is_near = matches!(neighbours, [.., before, last]
        if (note_hz / last.note_hz).ln() < 2.5 * (last.note_hz / before.note_hz).ln());
    let pairs = neighbours.windows(2).rev().take(if is_near { MAX_IN_TREND - 1 } else { 0 });
    &neighbours[neighbours.len().saturating_sub(1 + pairs.take_while(is_alike).count())..]
}

/// The corrections of a [`trend`], carried on to a note along a parabola in the logarithm of the note.
fn expected_corrections(trend: &[BeamState], note_hz: f64, count: usize) -> Vec<f64> {
    let powers = DMatrix::from_fn(trend.len(), trend.len().min(3), |bar, power| {
        (trend[bar].note_hz / note_hz).log2().powi(power as i32)
    });
    let fit = (!trend.is_empty()).then(|| powers.pseudo_inverse(1e-12).ok()).flatten();
    let at_note = |goal: usize| {
        let known =
            trend.iter().map(|bar| bar.corrections.values.get(goal).copied().unwrap_or(0.0));
        fit.as_ref().map_or(0.0, |fit| (fit * DVector::from_iterator(trend.len(), known))[0])
    };
    (0..count).map(at_note).collect()
}
