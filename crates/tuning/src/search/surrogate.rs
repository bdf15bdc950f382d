//! A Bayesian search of several parameters, for where steps have stalled.
//!
//! Each partial's miss is a Gaussian process over the parameters: a plane, which holds the scaling laws,
//! and a smooth departure from it. The next trial is where all the misses could plausibly be least.

use eigentone_instrument::Error;
use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::BodySearch;
use super::steps::Goal;
use super::trial::Trial;

/// Each round solves some proposals, and descends from the best.
const ROUNDS: usize = 10;
const PROPOSALS: usize = 6;
/// The settings that are scored for each proposal.
const GUESSES: usize = 300;
/// In ln f: the departure from a plane, and a coarse solve's own error.
const DEPARTURE: f64 = 0.2;
const NOISE: f64 = 0.01;
/// The standard deviations that a proposal may hope for.
const HOPE: f64 = 1.5;

struct Surrogate {
    settings: Vec<DVector<f64>>,
    factor: Cholesky<f64, Dyn>,
    /// One column for each partial.
    weights: DMatrix<f64>,
}

fn covariance(a: &DVector<f64>, b: &DVector<f64>) -> f64 {
    // Distances grow as the root of the number of parameters.
    let apart = (a - b).norm_squared() / (0.15 * a.len() as f64);
    4.0 * (1.0 + a.dot(b)) + DEPARTURE.powi(2) * (-apart / 2.0).exp()
}

impl Surrogate {
    fn new(trials: &[Trial], goal: &Goal) -> Self {
        let settings: Vec<_> = trials.iter().map(|trial| trial.settings.clone()).collect();
        let entry = |i: usize, j: usize| {
            covariance(&settings[i], &settings[j]) + f64::from(i == j) * NOISE.powi(2)
        };
        let factor = DMatrix::from_fn(trials.len(), trials.len(), entry)
            .cholesky()
            .expect("noise makes it definite");
        let misses: Vec<_> = trials.iter().map(|trial| goal.misses(trial).transpose()).collect();
        Self { weights: factor.solve(&DMatrix::from_rows(&misses)), settings, factor }
    }

    /// A lower confidence bound on the size of the misses.
    fn hope(&self, at: &DVector<f64>) -> f64 {
        let shared = DVector::from_iterator(
            self.settings.len(),
            self.settings.iter().map(|tried| covariance(tried, at)),
        );
        let doubt = (covariance(at, at) - shared.dot(&self.factor.solve(&shared))).max(0.0).sqrt();
        self.weights.tr_mul(&shared).norm() - HOPE * doubt.min(DEPARTURE)
    }
}

impl BodySearch<'_> {
    /// Hands each promising coarse trial to `is_done`, until that holds.
    pub(super) fn explore(
        &self,
        start: &Trial,
        goal: &Goal,
        mut is_done: impl FnMut(Trial) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut trials = vec![start.clone()];
        let mut refused: Vec<DVector<f64>> = Vec::new();
        for round in 0..ROUNDS {
            let known = trials.len();
            for _ in 0..PROPOSALS {
                // The reach widens, so that a shape near the blank's is found first.
                let surrogate = Surrogate::new(&trials, goal);
                let spread = 0.5 + 0.1 * round as f64;
                let mut guess = || {
                    let centre = &trials[random.usize(..trials.len())].settings;
                    let spread = spread * random.f64() * (3.0 / centre.len() as f64).sqrt();
                    self.bounded(
                        centre.map(|setting| setting + spread * (2.0 * random.f64() - 1.0) * 1.7),
                    )
                };
                let is_open =
                    |at: &DVector<f64>| refused.iter().all(|point| (point - at).amax() > 0.15);
                let guesses = (0..GUESSES)
                    .map(|_| guess())
                    .filter(is_open)
                    .map(|at| (surrogate.hope(&at), at));
                let Some((_, settings)) = guesses.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
                let apart = |trial: &&Trial| (&trial.settings - &settings).norm();
                let like = trials.iter().min_by(|a, b| apart(a).total_cmp(&apart(b)));
                match self.try_settings(settings.clone(), false, like)? {
                    Some(trial) => trials.push(trial),
                    None => refused.push(settings),
                }
            }
            let best = trials[known..].iter().min_by(|a, b| goal.cost(a).total_cmp(&goal.cost(b)));
            if let Some(best) = best.cloned() {
                trials.push(self.descend(best, goal)?);
                if is_done(trials[trials.len() - 1].clone())? {
                    break;
                }
            }
        }
        Ok(())
    }
}
