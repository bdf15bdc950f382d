//! Loss factors, from the decays of the partials that were paired.

use std::f64::consts::PI;

use eigentone_modal::Mode;
use eigentone_model::{OneOrThree, in_figures, limits};
use nalgebra::DVector;

use super::doubt::COVERING_DEVIATIONS;
use super::{Belief, Constant, Fit, Measured, Pairing};

/// In ln η: one measured decay's error, and the spreads of a prior belief about losses.
const DECAY_ERROR: f64 = 0.12;
const LOSS_SPREADS: [f64; 3] = [1.5, 0.0, 0.4];

impl Fit<'_> {
    /// The loss factors that the matched decays tell, with the doubt of each one's logarithm. `heard`
    /// has each mode of the pairing's solve as it would ring in air.
    pub fn losses(&self, pairing: &Pairing, heard: &[Mode]) -> Option<(OneOrThree, Vec<f64>)> {
        let material = self.given.material.as_ref()?;
        let is_wood = material.has_grain() && !self.constants.contains(&Constant::Tension);
        let given =
            DVector::from_row_slice(&material.loss_factor.each()[..if is_wood { 3 } else { 1 }]);
        // Each mode's shares of energy along the grain, across it and in shear, and its own loss.
        let of_pair = |(mode, partial): (&Option<usize>, &Measured)| {
            let slopes = &pairing.about.modes[(*mode)?].slopes;
            let mode = heard[(*mode)?];
            let mut shares = DVector::repeat(1, 1.0);
            if is_wood {
                shares = DVector::from_vec(
                    [0..1, 1..3, 3..6].map(|rows| slopes.rows_range(rows).sum().max(0.0)).into(),
                );
                shares /= shares.sum();
            }
            let [whole, modelled] =
                [1000_f64.ln() / partial.t60_s?, mode.decay()].map(|decay| decay / (PI * mode.hz));
            let observed = (whole - (modelled - shares.dot(&given))).max(0.1 * whole);
            Some((shares, observed, DECAY_ERROR * whole / observed))
        };
        let pairs: Vec<_> = pairing.modes.iter().zip(self.partials).filter_map(of_pair).collect();
        let prior = Belief::new(&vec![0; given.len()], LOSS_SPREADS);
        let mut belief = prior.clone();
        for _ in 0..10 {
            let about = std::mem::replace(&mut belief, prior.clone()).mean;
            for (shares, observed, error) in &pairs {
                let terms = shares.component_mul(&given).component_mul(&about.map(f64::exp));
                let slopes = &terms / terms.sum();
                belief.learn(&slopes, (observed / terms.sum()).ln() + slopes.dot(&about), *error);
            }
        }
        let loss = |way: usize| {
            in_figures(
                (given[way] * belief.mean[way].exp())
                    .clamp(*limits::LOSS_FACTOR.start(), *limits::LOSS_FACTOR.end()),
                3,
            )
        };
        let doubt = |way: usize| COVERING_DEVIATIONS * belief.deviation(way);
        let losses =
            if is_wood { OneOrThree::Three([0, 1, 2].map(loss)) } else { OneOrThree::One(loss(0)) };
        (!pairs.is_empty()).then(|| (losses, (0..given.len()).map(doubt).collect()))
    }
}
