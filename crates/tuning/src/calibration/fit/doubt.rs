//! How far a constant may be from its estimate, over every pairing and every level of trust.

use super::pairing::Alternative;
use super::problem::Fit;
use super::{Pairing, doubt};
use crate::CENT;

/// The probability that the truth lies within a doubt, and the standard deviations that have it.
const COVERED: f64 = 0.95;
pub(super) const COVERING_DEVIATIONS: f64 = 1.96;
/// The solver's tolerance, and the air round a body on which that is not solved, in ln of a constant.
const MODEL_ERROR: f64 = 0.004;

/// The distance from `centre` within which a constant's logarithm lies, by 19 chances in 20.
pub(super) fn reach<'a>(
    pairings: impl Iterator<Item = &'a Pairing>,
    constant: usize,
    centre: f64,
) -> f64 {
    struct Normal {
        weight: f64,
        offset: f64,
        deviation: f64,
    }
    let normals = pairings.flat_map(|pairing| {
        pairing.estimate.beliefs.iter().map(|(weight, belief)| Normal {
            weight: weight * pairing.probability,
            offset: belief.mean[constant] - centre,
            deviation: belief.deviation(constant).hypot(MODEL_ERROR),
        })
    });
    let normals: Vec<_> = normals.collect();
    let within = |reach: f64| {
        let share = |normal: &Normal| {
            let [low, high] =
                [-reach, reach].map(|end| below((end - normal.offset) / normal.deviation));
            normal.weight * (high - low)
        };
        normals.iter().map(share).sum::<f64>()
    };
    let wanted = COVERED * normals.iter().map(|normal| normal.weight).sum::<f64>();
    let mut short = 0.0;
    let mut long = 20.0;
    for _ in 0..30 {
        let middle = f64::midpoint(short, long);
        *if within(middle) < wanted { &mut short } else { &mut long } = middle;
    }
    long
}

/// The normal distribution's share below some standard deviations, to within 0.0002.
fn below(deviations: f64) -> f64 {
    1.0 / (1.0 + (-deviations * (1.5976 + 0.070_566 * deviations * deviations)).exp())
}

#[test]
fn the_normal_distribution_has_its_tabulated_shares() {
    for (deviations, share) in [(0.0, 0.5), (1.0, 0.841_34), (1.96, 0.975), (-3.0, 0.001_35)] {
        assert!((below(deviations) - share).abs() < 2e-4);
    }
}

impl<'a> Fit<'a> {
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
        let each = rivals.map(|rival| reach(rival.pairings.iter(), constant, centre));
        each.fold(reach(all, constant, centre), f64::max)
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
}

impl Pairing {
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
                || shift > reach(std::iter::once(other), constant, other.logs()[constant]))
    }
}

pub(super) const RIVAL_SHIFT: f64 = 0.02;

/// A rival pairing gives a mode another pitch if it moves the mode by this much.
pub(super) const RIVAL_CENTS: f64 = 20.0;
