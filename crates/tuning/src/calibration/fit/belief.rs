//! A Gaussian belief about some logarithms, which linear measurements narrow.

use nalgebra::{DMatrix, DVector};

/// A mean and a covariance.
#[derive(Debug, Clone)]
pub(super) struct Belief {
    /// The likeliest values.
    pub(super) mean: DVector<f64>,
    covariance: DMatrix<f64>,
}

impl Belief {
    /// About zero. Each departs by the first of `spreads` with all the others, by the second with those
    /// of its own family, and by the third alone.
    pub(super) fn new(families: &[usize], spreads: [f64; 3]) -> Self {
        let [all, kin, single] = spreads.map(|spread| spread * spread);
        let entry = |i: usize, j: usize| {
            all + kin * f64::from(families[i] == families[j]) + single * f64::from(i == j)
        };
        Self {
            mean: DVector::zeros(families.len()),
            covariance: DMatrix::from_fn(families.len(), families.len(), entry),
        }
    }

    /// This belief, with a further independent spread on the last constant.
    pub(super) fn unsure_of_last(mut self, spread: f64) -> Self {
        let last = self.mean.len() - 1;
        self.covariance[(last, last)] += spread * spread;
        self
    }

    /// Whether some value, of which both are sure, is far apart in the two.
    pub(super) fn differs_from(&self, other: &Self) -> bool {
        let doubts = (self.covariance.diagonal() + other.covariance.diagonal())
            .map(|variance| variance.max(0.0).sqrt());
        (&self.mean - &other.mean)
            .iter()
            .zip(&doubts)
            .any(|(apart, doubt)| apart.abs() > 0.02 + 3.0 * doubt)
    }

    /// The standard deviation of one value.
    pub(super) fn deviation(&self, index: usize) -> f64 {
        self.covariance[(index, index)].max(0.0).sqrt()
    }

    /// The standard deviation of a weighted sum.
    pub(super) fn doubt(&self, weights: &DVector<f64>) -> f64 {
        let columns = self.covariance.column_iter().zip(weights);
        columns.map(|(column, weight)| weight * column.dot(weights)).sum::<f64>().max(0.0).sqrt()
    }

    /// Takes in a weighted sum that was measured with some error. Returns by how many standard
    /// deviations it was a surprise, and their size.
    pub(super) fn learn(
        &mut self,
        weights: &DVector<f64>,
        measured: f64,
        error: f64,
    ) -> (f64, f64) {
        let shared = &self.covariance * weights;
        let spread = self.doubt(weights).hypot(error);
        let surprise = (measured - weights.dot(&self.mean)) / spread;
        self.mean.axpy(surprise / spread, &shared, 1.0);
        self.covariance.ger(-spread.powi(-2), &shared, &shared, 1.0);
        (surprise, spread)
    }
}
