//! Pairings of partials with modes, and those that agree on the constants.

use std::rc::Rc;

use nalgebra::DVector;

use super::belief::Belief;
use super::linearisation::{Linearisation, Solution};
use super::matching::Estimate;

/// Two modes are of one shape if their slopes, which sum to a half, differ by less than this in all.
pub(super) const ALIKE_SLOPES: f64 = 0.15;

/// Another pairing is a rival if it has this probability, and moves a constant's logarithm by this.
pub(super) const RIVAL_PROBABILITY: f64 = 0.03;

/// One way to pair the partials with modes, and the constants that this gives.
#[derive(Clone)]
pub struct Pairing {
    /// For each partial, the index of its mode in the [solution](Self::solution).
    pub modes: Vec<Option<usize>>,
    /// Among all that were found.
    pub probability: f64,
    pub(super) estimate: Estimate,
    pub(super) about: Rc<Linearisation>,
}

/// Pairings that agree on the constants.
pub struct Alternative {
    /// The likeliest first.
    pub pairings: Vec<Pairing>,
}

impl Pairing {
    /// The solve that its modes are those of. Once it is settled, that has its constants.
    pub fn solution(&self) -> &Solution {
        &self.about.solution
    }

    /// The index that one of that solve's modes has, in rising order, at its own constants.
    pub fn rank(&self, mode: usize) -> usize {
        let log_hz = |index: usize| self.about.modes[index].log_hz(self.logs());
        (0..self.about.modes.len())
            .filter(|&other| (log_hz(other), other) < (log_hz(mode), mode))
            .count()
    }

    pub(super) fn belief(&self) -> &Belief {
        &self.estimate.beliefs[0].1
    }

    pub(super) fn logs(&self) -> &DVector<f64> {
        &self.belief().mean
    }

    /// Whether another, from any solve, gives each partial a mode of the same shape.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        let is_alike = |pair: (&Option<usize>, &Option<usize>)| match pair {
            (&Some(a), &Some(b)) => {
                let apart = &self.about.modes[a].slopes - &other.about.modes[b].slopes;
                let [a, b] = [&self.solution().heard[a], &other.solution().heard[b]];
                a.kind == b.kind && apart.lp_norm(1) < ALIKE_SLOPES
            }
            (a, b) => a == b,
        };
        self.modes.iter().zip(&other.modes).all(is_alike)
            && !self.belief().differs_from(other.belief())
    }
}

impl Alternative {
    /// Gathers pairings that come with the likeliest first, and puts the likeliest gathering first.
    pub fn all_of(pairings: Vec<Pairing>) -> Vec<Self> {
        let mut alternatives: Vec<Self> = Vec::new();
        for pairing in pairings.into_iter().filter(|pairing| pairing.probability > 1e-4) {
            let agrees = |alternative: &&mut Self| {
                (0..pairing.logs().len())
                    .all(|constant| !pairing.disputes(alternative.best(), constant))
            };
            match alternatives.iter_mut().find(agrees) {
                Some(alternative) => alternative.pairings.push(pairing),
                None => alternatives.push(Self { pairings: vec![pairing] }),
            }
        }
        alternatives.sort_by(|a, b| b.probability().total_cmp(&a.probability()));
        alternatives
    }

    /// The likeliest of the alternative's pairings.
    pub fn best(&self) -> &Pairing {
        &self.pairings[0]
    }

    /// The probability that one of the alternative's pairings is right.
    pub fn probability(&self) -> f64 {
        self.pairings.iter().map(|pairing| pairing.probability).sum()
    }

    /// Whether the user should hear of it.
    pub fn is_likely(&self) -> bool {
        self.probability() >= RIVAL_PROBABILITY
    }
}
