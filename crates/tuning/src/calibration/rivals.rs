//! Other pairings that fit a tap, and the further tap that tells them apart.

use eigentone_geometry::Part;
use eigentone_instrument::striking;
use eigentone_model::{Strike, in_figures};
use serde::Serialize;

use crate::calibration::fit::{Alternative, Fit, Measured, Pairing};

const MAX_RIVALS: usize = 4;
/// The steps each way between the places that are tried, and the lowest partials that are.
const GRID_STEPS: u32 = 40;
const TRIED_PARTIALS: usize = 8;
/// A place is worth what one mode moves there, less this many times what the other does, each as a share
/// of its greatest motion. Under the least worth, a tap would not tell them apart.
const NODE_WEIGHT: f64 = 4.0;
const MIN_WORTH: f64 = 0.2;

/// Another pairing that fits.
#[derive(Debug, Clone, Serialize)]
pub struct RivalReport {
    /// The number by which the rival can be chosen. The pairing that was written is 1.
    pub pairing: usize,
    /// The rival's probability, among all the pairings that were found.
    pub probability: f64,
    /// The partials that the rival pairs with modes.
    pub partials: Vec<RivalMatch>,
    /// The constants to which the rival gives other values.
    pub constants: Vec<RivalConstant>,
}

/// One partial, and its mode in a rival.
#[derive(Debug, Clone, Serialize)]
pub struct RivalMatch {
    /// The partial's frequency on the real piece.
    pub measured_hz: f64,
    /// The mode's number from 1, as `solve` would list the modes with the rival's constants.
    pub mode: usize,
    /// How the mode moves.
    pub kind: String,
}

/// One constant in a rival.
#[derive(Debug, Clone, Serialize)]
pub struct RivalConstant {
    /// The constant's name, in words.
    pub name: String,
    /// The unit of the value.
    pub unit: &'static str,
    /// What the rival would write.
    pub value: f64,
}

/// A place at which a partial has a node by one pairing, and moves well by the other.
#[derive(Debug, Clone, Serialize)]
pub struct TapReport {
    /// From the least x and y of the piece or, on a revolved body, its radius and its height.
    pub at_mm: [f64; 2],
    /// The same place, as fractions of the piece.
    pub strike: Strike,
    /// The place to tap, in words.
    pub place: String,
    /// The partial to listen for.
    pub hz: f64,
    /// The pairing that is right if a tap there hardly sounds it. Otherwise the other of 1 and 2 is.
    pub silent_in_pairing: usize,
}

impl RivalReport {
    /// A line for each partial that the rival pairs, and for each constant that it disputes.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let partials = self.partials.iter().map(|RivalMatch { measured_hz, mode, kind }| {
            format!("{measured_hz:.1} Hz is mode {mode}, {kind}")
        });
        let constants = self.constants.iter().map(|RivalConstant { name, unit, value }| {
            format!("{name} is {} {unit}", in_figures(*value, 4))
        });
        partials.chain(constants)
    }
}

/// The indices of the alternatives, after the first, that the user hears of.
pub(super) fn listed(alternatives: &[Alternative]) -> impl Iterator<Item = usize> {
    let is_rival = |&index: &usize| {
        alternatives[index].is_likely()
            && alternatives[index].best().modes.iter().any(Option::is_some)
    };
    (1..alternatives.len()).filter(is_rival).take(MAX_RIVALS)
}

pub(super) fn reports(
    fit: &Fit<'_>,
    alternatives: &[Alternative],
    partials: &[Measured],
) -> Vec<RivalReport> {
    let chosen = alternatives[0].best();
    let report = |(index, number): (usize, usize)| {
        let rival = alternatives[index].best();
        let matched = |(mode, partial): (&Option<usize>, &Measured)| {
            let kind = rival.solution().heard[(*mode)?].kind.to_string();
            Some(RivalMatch { measured_hz: partial.hz, mode: rival.rank((*mode)?) + 1, kind })
        };
        let constant = |constant: usize| {
            let (name, unit) = fit.constants[constant].name(&rival.solution().design);
            RivalConstant { name, unit, value: fit.value(rival, constant) }
        };
        let disputed =
            (0..fit.constants.len()).filter(|&constant| rival.disputes(chosen, constant));
        RivalReport {
            pairing: number,
            probability: alternatives[index].probability(),
            partials: rival.modes.iter().zip(partials).filter_map(matched).collect(),
            constants: disputed.map(constant).collect(),
        }
    };
    listed(alternatives).zip(2..).map(report).collect()
}

/// The place and the partial that best tell the first alternative from the first of its rivals.
pub(super) fn next_tap(
    parts: &[Part],
    part: usize,
    alternatives: &[Alternative],
    partials: &[Measured],
) -> Option<TapReport> {
    let pairings = [alternatives[0].best(), alternatives[listed(alternatives).next()?].best()];
    // Nobody can tap the very edge.
    let is_inside = |strike: &Strike| strike.at.iter().all(|share| (0.04..0.96).contains(share));
    let strikes: Vec<_> = striking::grid(part, GRID_STEPS).filter(is_inside).collect();
    let [first, second] = pairings.map(|pairing| motions(parts, part, pairing, &strikes));
    let mut best = (MIN_WORTH, None);
    for (index, (first, second)) in first.iter().zip(&second).enumerate().take(TRIED_PARTIALS) {
        for (place, (first, second)) in first.iter().zip(second).enumerate() {
            for (silent_in_pairing, silent, loud) in [(1, first, second), (2, second, first)] {
                // A lower partial is easier to hear, and rounding must not choose among mirrored places.
                let worth = (loud - NODE_WEIGHT * silent) / (1.0 + 0.2 * index as f64);
                if worth > best.0 + 0.01 {
                    best = (worth, Some((index, place, silent_in_pairing)));
                }
            }
        }
    }
    let (index, place, silent_in_pairing) = best.1?;
    let strike = strikes[place].clone();
    let position_mm = 1e3 * striking::force(parts, &strike).position_m;
    let from_corner_mm = position_mm - 1e3 * parts[part].shape.bounds_m()[0];
    let (at_mm, place) = if pairings[0].solution().design.body.profile().is_some() {
        let [radius_mm, height_mm] = [position_mm.xy().norm(), from_corner_mm.z];
        let place =
            format!("{radius_mm:.0} mm from its axis and {height_mm:.0} mm above its lowest point");
        ([radius_mm, height_mm], place)
    } else {
        let [x_mm, y_mm] = [from_corner_mm.x, from_corner_mm.y];
        let place = format!(
            "{x_mm:.0} mm from the left end and {y_mm:.0} mm from the lower edge of its drawing"
        );
        ([x_mm, y_mm], place)
    };
    Some(TapReport { at_mm, strike, place, hz: partials[index].hz, silent_in_pairing })
}

/// For each partial and each strike, how far its mode moves there, as a share of the most that it moves
/// anywhere. A stray is as loud wherever the piece is tapped.
pub(super) fn motions(
    parts: &[Part],
    part: usize,
    pairing: &Pairing,
    strikes: &[Strike],
) -> Vec<Vec<f64>> {
    let solved = &pairing.solution().solved;
    let (forces, displacements) = striking::probed(parts, part, solved, strikes);
    let of_mode = |&mode: &Option<usize>| {
        let Some(mode) = mode else { return vec![1.0; strikes.len()] };
        // Modes of one frequency are woken together, however they happen to be turned.
        let is_twin = |&other: &usize| {
            (solved.modes()[other].hz / solved.modes()[mode].hz - 1.0).abs() < 1e-4
        };
        let twins: Vec<_> = (0..solved.modes().len()).filter(is_twin).collect();
        let sizes = displacements
            .iter()
            .map(|at| twins.iter().map(|&twin| at[twin].norm()).fold(0.0, f64::hypot));
        let most = sizes.fold(f64::MIN_POSITIVE, f64::max);
        let woken = displacements.iter().zip(&forces).map(|(at, force)| {
            twins.iter().map(|&twin| at[twin].dot(&force.direction)).fold(0.0, f64::hypot) / most
        });
        woken.collect()
    };
    pairing.modes.iter().map(of_mode).collect()
}
