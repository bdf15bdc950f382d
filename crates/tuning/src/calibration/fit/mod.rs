//! Learning a real piece's stiffness and loss from its partials.
//!
//! The design's own constants are a prior belief, which each matched partial narrows. So a constant
//! that the partials cannot tell stays near the handbook's, and keeps its doubt.

mod belief;
mod constants;
mod doubt;
mod linearisation;
mod losses;
mod matching;
mod search;

use std::rc::Rc;

use eigentone_model::{Design, in_figures};
use nalgebra::DVector;

use crate::CENT;
use belief::Belief;
pub use constants::Constant;
use linearisation::Linearisation;
pub use linearisation::Solution;
use matching::Estimate;
pub use search::{Solver, Unsolved};

/// Two modes are of one shape if their slopes, which sum to a half, differ by less than this in all.
const ALIKE_SLOPES: f64 = 0.15;
/// Another pairing is a rival if it has this probability, and moves a constant's logarithm by this.
const RIVAL_PROBABILITY: f64 = 0.03;
const RIVAL_SHIFT: f64 = 0.02;
/// A rival pairing gives a mode another pitch if it moves the mode by this much.
const RIVAL_CENTS: f64 = 20.0;

/// A partial of the real piece.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measured {
    /// The partial's frequency.
    pub hz: f64,
    /// Against the strongest, if it was recorded.
    pub level_db: Option<f64>,
    /// The time to fall by 60 dB, if the partial was recorded.
    pub t60_s: Option<f64>,
    /// The index of its mode, if the user has said.
    pub mode: Option<usize>,
}

/// A design, and the partials that its constants are to explain.
pub struct Fit<'a> {
    given: &'a Design,
    partials: &'a [Measured],
    /// The constants that are fitted.
    pub constants: Vec<Constant>,
    prior: Belief,
}

/// One way to pair the partials with modes, and the constants that this gives.
#[derive(Clone)]
pub struct Pairing {
    /// For each partial, the index of its mode in the [solution](Self::solution).
    pub modes: Vec<Option<usize>>,
    /// Among all that were found.
    pub probability: f64,
    estimate: Estimate,
    about: Rc<Linearisation>,
}

/// Pairings that agree on the constants.
pub struct Alternative {
    /// The likeliest first.
    pub pairings: Vec<Pairing>,
}

impl<'a> Fit<'a> {
    /// Takes a validated design that has a shape, and rising partials. A weighing has multiplied the
    /// design's density by `density_ratio`.
    pub fn new(given: &'a Design, partials: &'a [Measured], density_ratio: f64) -> Self {
        let constants = Constant::all_of(given);
        let prior = Constant::prior(&constants, density_ratio);
        Self { given, partials, constants, prior }
    }

    /// A constant's value by one pairing.
    pub fn value(&self, pairing: &Pairing, constant: usize) -> f64 {
        self.constants[constant].value(&self.design(pairing.logs()))
    }

    /// How far a constant's logarithm may be from a settled pairing's. The truth lies within that by 19
    /// chances in 20 among some alternatives, and so does each of those that is a rival.
    pub fn doubt(&self, chosen: &Pairing, alternatives: &[Alternative], constant: usize) -> f64 {
        let centre = chosen.logs()[constant];
        let all = alternatives.iter().flat_map(|alternative| &alternative.pairings);
        let rivals = alternatives.iter().filter(|alternative| alternative.is_likely());
        let each = rivals.map(|rival| doubt::reach(rival.pairings.iter(), constant, centre));
        each.fold(doubt::reach(all, constant, centre), f64::max)
    }

    /// The uncertainty of a constant's logarithm before any tap.
    pub fn prior_doubt(&self, constant: usize) -> f64 {
        doubt::COVERING_DEVIATIONS * self.prior.deviation(constant)
    }

    /// The most that a pairing moves a constant, in standard deviations of the prior.
    pub fn strangeness(&self, pairing: &Pairing) -> f64 {
        let moved = pairing.logs() - &self.prior.mean;
        let each = moved.iter().enumerate();
        each.map(|(constant, log)| log.abs() / self.prior.deviation(constant)).fold(0.0, f64::max)
    }

    /// The design with some values of the constants, which may not be valid.
    fn design(&self, logs: &DVector<f64>) -> Design {
        constants::applied(self.given, &self.constants, logs, |value| in_figures(value, 6))
    }

    /// How sure it is beforehand that the piece is uniform. Wood is less so than metal.
    fn evenness(&self) -> f64 {
        if self.given.has_grain() { 1.0 } else { 1.5 }
    }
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

    /// Whether it moves a constant by more than another's doubt of that allows. A smaller move counts if
    /// it is most of what puts one of the other's paired modes at another pitch.
    pub fn disputes(&self, other: &Self, constant: usize) -> bool {
        let shifts = self.logs() - other.logs();
        let moves_pitch = |&mode: &usize| {
            let slopes = &other.about.modes[mode].slopes;
            let allowed = RIVAL_CENTS * CENT
                + 3.0 * other.belief().doubt(slopes)
                + 2.0 * other.about.mode_error(mode, self.logs());
            slopes.component_mul(&shifts).iamax() == constant && slopes.dot(&shifts).abs() > allowed
        };
        let shift = shifts[constant].abs();
        shift > RIVAL_SHIFT
            && (other.modes.iter().flatten().any(moves_pitch)
                || shift > doubt::reach(std::iter::once(other), constant, other.logs()[constant]))
    }

    fn belief(&self) -> &Belief {
        &self.estimate.beliefs[0].1
    }

    fn logs(&self) -> &DVector<f64> {
        &self.belief().mean
    }

    /// Whether another, from any solve, gives each partial a mode of the same shape.
    fn is_same(&self, other: &Self) -> bool {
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
