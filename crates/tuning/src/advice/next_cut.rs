//! A cautious cut toward some targets, on the linear effects of thinning each zone.

use nalgebra::{DMatrix, DVector};

/// One cut closes this share of a sharp partial's gap, and is shrunk until it closes no more than this.
const AIMED: f64 = 0.67;
const MOST: f64 = 0.8;
/// A partial this near its target is in tune, and may end this much flatter than it was.
const SLACK_CENTS: f64 = 1.0;
const DRIFT_CENTS: f64 = 0.3;
/// How much a deep cut costs beside a miss. It spreads the cut smoothly.
const SPREAD: f64 = 0.05;
/// The share by which the deepest cut's effect may be out.
const NONLINEAR: f64 = 0.1;
const STEP_MM: f64 = 0.01;

/// What to take off.
#[derive(Debug, Clone, PartialEq)]
pub struct NextCut {
    /// The depth of the cut in each zone, in steps of 0.01 mm.
    pub depths_mm: Vec<f64>,
    /// How sharp each partial should be after the cut.
    pub after_cents: Vec<f64>,
    /// Whether each is so flat that the deepest cut, in every zone that raises it, would not save it.
    pub is_too_flat: Vec<bool>,
}

impl NextCut {
    /// `effects` has a row for each partial, in cents a millimetre. The partials are `sharp_cents`
    /// over their targets, and no zone gives more than its `max_mm`.
    pub fn new(effects: &DMatrix<f64>, sharp_cents: &[f64], max_mm: &[f64]) -> Self {
        let gaps = DVector::from_row_slice(sharp_cents);
        let best_rise = |row: usize| {
            effects
                .row(row)
                .iter()
                .zip(max_mm)
                .map(|(effect, mm)| effect.max(0.0) * mm)
                .sum::<f64>()
        };
        let is_too_flat: Vec<_> =
            (0..gaps.len()).map(|row| gaps[row] + best_rise(row) < -SLACK_CENTS).collect();
        // Each miss counts against its own gap, which protects a partial that is in tune. One that
        // is past saving is only kept from getting worse.
        let wanted =
            gaps.map_with_location(|row, _, gap| if is_too_flat[row] { 0.0 } else { -AIMED * gap });
        let weights = wanted.map(|cents| (cents.abs() + SLACK_CENTS).powi(-2));

        let depths = least_squares(effects, &wanted, &weights, max_mm);
        let lowest = gaps.map(|gap| ((1.0 - MOST) * gap).min(gap - DRIFT_CENTS));
        // A deep cut does a little more than its linear effect, most of all where effects cancel.
        let is_safe = |after: &DVector<f64>, depths: &DVector<f64>| {
            let squares =
                depths.map_with_location(|zone, _, mm| mm * mm / max_mm[zone].max(STEP_MM));
            let worst = after - effects.abs() * squares * NONLINEAR;
            *after >= lowest && worst >= gaps.map(|gap| gap.min(0.0) - SLACK_CENTS)
        };
        // A shallow cut may round to nothing, so each way of rounding is tried at each depth.
        let rounded = |share: f64| {
            let with = |lift: f64| {
                depths.map(|mm| (share * mm / STEP_MM + lift).floor() / STEP_MM.recip())
            };
            [0.3, 0.5, 0.7, 0.8, 0.9, 0.95].map(with)
        };
        let cuts = (0..60).map(|shrinking| 0.95_f64.powi(shrinking)).chain([0.0]).flat_map(rounded);
        let safe = cuts
            .map(|depths| (&gaps + effects * &depths, depths))
            .filter(|(after, depths)| is_safe(&after, &depths));
        let miss = |after: &DVector<f64>| {
            (after - &gaps - &wanted).map(|cents| cents * cents).dot(&weights)
        };
        let (after, depths) =
            safe.min_by(|a, b| miss(&a.0).total_cmp(&miss(&b.0))).expect("cutting nothing is safe");
        Self { depths_mm: depths.data.into(), after_cents: after.data.into(), is_too_flat }
    }
}

/// The bounded depths whose weighted misses and own costs are least.
///
/// Given a price for each partial, each depth is its effects' worth over its cost. So Newton's method
/// need only find the few prices.
fn least_squares(
    effects: &DMatrix<f64>,
    wanted: &DVector<f64>,
    weights: &DVector<f64>,
    max_mm: &[f64],
) -> DVector<f64> {
    let ease = |zone: usize| max_mm.len() as f64 * max_mm[zone].powi(2) / SPREAD;
    let unbounded = |prices: &DVector<f64>| {
        effects.tr_mul(prices).map_with_location(|zone, _, worth| worth * ease(zone))
    };
    let depths = |prices: &DVector<f64>| {
        unbounded(prices).map_with_location(|zone, _, mm| mm.clamp(0.0, max_mm[zone]))
    };
    let excess =
        |prices: &DVector<f64>| prices.component_div(weights) + effects * depths(prices) - wanted;
    let mut prices = DVector::zeros(wanted.len());
    for _ in 0..100 {
        let free = unbounded(&prices).map_with_location(|zone, _, mm| {
            ease(zone) * f64::from((0.0..=max_mm[zone]).contains(&mm))
        });
        let eased = effects.map_with_location(|_, zone, effect| effect * free[zone]);
        let slopes = eased * effects.transpose() + DMatrix::from_diagonal(&weights.map(f64::recip));
        let Some(step) = slopes.cholesky().map(|factor| -factor.solve(&excess(&prices))) else {
            break;
        };
        let mut steps = std::iter::successors(Some(step), |step| Some(step / 2.0)).take(50);
        let Some(step) = steps.find(|step| excess(&(&prices + step)).dot(step) <= 0.0) else {
            break;
        };
        prices += step;
    }
    depths(&prices)
}
