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
const STEP_MM: f64 = 0.01;

/// What to take off.
#[derive(Debug, Clone, PartialEq)]
pub struct NextCut {
    /// For each zone, in steps of 0.01 mm.
    pub depths_mm: Vec<f64>,
    /// How sharp each partial should then be.
    pub after_cents: Vec<f64>,
    /// Whether each is so flat that the deepest cut, in every zone that raises it, would not save it.
    pub is_too_flat: Vec<bool>,
}

impl NextCut {
    /// `effects` has a row for each partial, in cents a millimetre. The partials are `sharp_cents`
    /// over their targets, and no zone gives more than its `most_mm`.
    pub fn new(effects: &DMatrix<f64>, sharp_cents: &[f64], most_mm: &[f64]) -> Self {
        let gaps = DVector::from_row_slice(sharp_cents);
        let best_rise = |row: usize| {
            effects
                .row(row)
                .iter()
                .zip(most_mm)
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

        let (mut depths, mut left) = (DVector::<f64>::zeros(most_mm.len()), wanted);
        for _ in 0..5000 {
            for (zone, &most) in most_mm.iter().enumerate().filter(|own| *own.1 > 0.0) {
                let (effect, cost) =
                    (effects.column(zone), SPREAD / (most_mm.len() as f64 * most * most));
                let weighted = effect.component_mul(&weights);
                let step =
                    (weighted.dot(&left) - cost * depths[zone]) / (weighted.dot(&effect) + cost);
                let step = (depths[zone] + step).clamp(0.0, most) - depths[zone];
                depths[zone] += step;
                left -= effect * step;
            }
        }

        let lowest = gaps.map(|gap| ((1.0 - MOST) * gap).min(gap - DRIFT_CENTS));
        let shares = std::iter::successors(Some(1.0), |share| Some(share * 0.95));
        let rounded = shares
            .map(|share| depths.map(|mm| (share * mm / STEP_MM + 0.3).floor() / STEP_MM.recip()));
        let mut safe = rounded
            .map(|depths| (&gaps + effects * &depths, depths))
            .filter(|own| own.0 >= lowest || own.1.max() == 0.0);
        let (after, depths) = safe.next().expect("a cut shrinks to nothing");
        Self { depths_mm: depths.data.into(), after_cents: after.data.into(), is_too_flat }
    }
}
