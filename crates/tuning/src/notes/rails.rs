//! Straight rails for a keyboard, and the length of each bar on them.
//!
//! Half the distance between the cords is a straight line along the keyboard, and the nodes' share of a bar's length
//! changes slowly. Together those give lengths that fall smoothly. The line keeps nearest to the bars that have least
//! choice of length.

use eigentone_model::ExtremeByValue;

use crate::search::KeyDraft;

/// How much longer and shorter than its draft a bar can easily be, as logarithms: with overtones to tune, and without.
const ROOM_WITH_OVERTONES: [f64; 2] = [0.1, 0.11];
const ROOM_WITHOUT: [f64; 2] = [0.25, 0.3];
/// A bar is kept under this share of its uncut length, which leaves room for a margin and for a soft blank.
const LONGEST_SHARE: f64 = 0.86;
/// A draft with three tuned partials is about as long as its ratios allow. A margin or a soft blank thickens the arch,
/// which loses the ratios unless the bar is shorter, by this share in wood and in metal. `benches/run accuracy finishing`
/// set the first.
const RESERVE_SHARE: [f64; 2] = [0.06, 0.02];
/// The line is sought on a grid of this many steps each way, out to this factor from the drafts at each end.
const GRID_STEPS: i32 = 60;
const GRID_REACH: f64 = 2.0;

/// One bar on its rails.
#[derive(Debug, Clone, Copy)]
pub(super) struct RailedBar {
    pub(super) length_mm: f64,
    pub(super) half_span_mm: f64,
}

/// The bars that lie at some rising places along a keyboard.
pub(super) fn fit(drafts: &[KeyDraft], across_mm: &[f64], is_wood: bool) -> Vec<RailedBar> {
    let last = drafts.len() - 1;
    let along: Vec<_> = across_mm
        .iter()
        .map(|mm| (mm - across_mm[0]) / (across_mm[last] - across_mm[0]).max(1e-9))
        .collect();
    let weight = |draft: &KeyDraft| (draft.tuned_partials as f64).powi(2);
    let mean = |of: &dyn Fn(f64, &KeyDraft) -> f64| {
        drafts.iter().zip(&along).map(|(draft, &at)| weight(draft) * of(at, draft)).sum::<f64>()
            / drafts.iter().map(weight).sum::<f64>()
    };
    let middle = mean(&|at, _| at);
    let slope = mean(&|at, draft| (at - middle) * draft.half_span)
        / mean(&|at, _| (at - middle).powi(2)).max(1e-9);
    let mean_share = mean(&|_, draft| draft.half_span);
    let bars = |[first_mm, last_mm]: [f64; 2]| {
        along.iter().map(move |at| {
            let half_span_mm = first_mm + (last_mm - first_mm) * at;
            RailedBar {
                length_mm: half_span_mm / (mean_share + slope * (at - middle)),
                half_span_mm,
            }
        })
    };
    let strain = |(bar, draft): (RailedBar, &KeyDraft)| {
        let [longer, shorter] =
            if draft.tuned_partials > 1 { ROOM_WITH_OVERTONES } else { ROOM_WITHOUT };
        let stretch = (bar.length_mm / draft.length_mm).ln();
        let reserved_mm = if draft.tuned_partials > 2 {
            (1.0 - RESERVE_SHARE[usize::from(!is_wood)]) * draft.length_mm
        } else {
            f64::MAX
        };
        let longest_mm = (LONGEST_SHARE * draft.uncut_mm).min(draft.bounds_mm[1]);
        let excess = (bar.length_mm / longest_mm)
            .ln()
            .max((draft.bounds_mm[0] / bar.length_mm).ln())
            .max(0.0);
        (stretch / if stretch > 0.0 { longer } else { shorter }).powi(4)
            + (excess / 0.02).powi(2)
            + ((bar.length_mm / reserved_mm).ln().max(0.0) / 0.03).powi(2)
    };
    let spans_mm = |end: usize| {
        let drafted_mm = drafts[end].length_mm * drafts[end].half_span;
        (-GRID_STEPS..=GRID_STEPS)
            .map(move |step| drafted_mm * GRID_REACH.powf(f64::from(step) / f64::from(GRID_STEPS)))
    };
    let lines =
        spans_mm(0).flat_map(|first_mm| spans_mm(last).map(move |last_mm| [first_mm, last_mm]));
    let best = lines.min_by_value(|&line| bars(line).zip(drafts).map(strain).sum::<f64>());
    bars(best.expect("the grid is not empty")).collect()
}
