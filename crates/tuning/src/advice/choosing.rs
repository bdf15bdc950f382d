//! The few places, and the amounts there, that bring a piece nearest to its targets and cannot spoil it.
//!
//! Every set of up to three places is tried. A set's amounts make this least:
//!
//! ```text
//! Σᵢ ((afterᵢ − aimᵢ)² + Σⱼ (σ·Eᵢⱼ·aⱼ)²) / scaleᵢ²
//! ```
//!
//! Eᵢⱼ is the effect of place j on partial i, aⱼ its amount, and σ the share by which a hand errs. The amounts are
//! then made smaller until the worst errors would pass no target. `benches/run accuracy finishing` holds the constants.

use eigentone_model::SortByValue;
use itertools::Itertools;
use nalgebra::{DVector, Matrix3, Vector3};

use super::places::Place;

/// A hand's usual error, and its worst together with the map's, as shares of an amount.
const USUAL_ERROR: f64 = 0.2;
const WORST_ERROR: f64 = 0.42;
/// The worst errors may take a partial past its target by this share of its tolerance.
const ALLOWED_SHARE: f64 = 0.7;
/// No cut lowers one partial alone, so each is kept at least this share as sharp as the sharpest will be.
const RESERVE: f64 = 0.6;
/// What each further place must gain, and what a place costs at its greatest amount, as shares of the whole miss.
const PLACE_COST: f64 = 0.002;
const DEPTH_COST: f64 = 0.002;
/// What a place must gain if there are more places than partials, when it only spreads a hand's error.
const SPARE_PLACE_COST: f64 = 0.025;
/// The map may be out by this share of its strongest place, which counts against the weak ones.
const MAP_ERROR: f64 = 0.04;
/// Only this many of the strongest places are tried.
const MAX_PLACES: usize = 110;

/// One partial's distance from its target.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Gap {
    /// How sharp the partial is.
    pub(crate) cents: f64,
    pub(crate) tolerance_cents: f64,
    /// Whether it is a note, and not an overtone.
    pub(crate) is_note: bool,
    /// Whether it was heard. If not, no cut is made for it, and it is spared.
    pub(crate) is_heard: bool,
}

/// Some places, by their indices, and the amount at each.
#[derive(Debug, Clone, Default)]
pub(super) struct Choice {
    pub(super) amounts: Vec<(usize, f64)>,
    /// The share of the miss that is removed.
    pub(super) gain: f64,
}

/// What is asked of one partial.
struct Aim {
    change_cents: f64,
    weight: f64,
    /// The most that the partial may fall, and rise.
    room_cents: [f64; 2],
}

fn aims(gaps: &[Gap]) -> Vec<Aim> {
    let safe_aim = |gap: &Gap| {
        let left = (WORST_ERROR * gap.cents.abs() - ALLOWED_SHARE * gap.tolerance_cents)
            / (1.0 + WORST_ERROR);
        left.max(0.0).copysign(gap.cents)
    };
    let sharpest = gaps.iter().filter(|gap| gap.is_heard).map(safe_aim).fold(0.0, f64::max);
    let shares_places = gaps.iter().any(|gap| !gap.is_note);
    let aim = |gap: &Gap| {
        let allowed = ALLOWED_SHARE * gap.tolerance_cents;
        let aim_cents = match gap.cents {
            _ if !gap.is_heard => gap.cents,
            0.0.. if shares_places => safe_aim(gap).max(RESERVE * sharpest).min(gap.cents),
            _ => safe_aim(gap),
        };
        let fall = (gap.cents + allowed).max(0.15 * gap.tolerance_cents);
        let rise = if gap.is_note && gap.cents < 0.0 { allowed - gap.cents } else { f64::INFINITY };
        let scale = gap.tolerance_cents + 0.3 * gap.cents.abs() + 0.3 * sharpest;
        Aim {
            change_cents: aim_cents - gap.cents,
            weight: scale.powi(-2),
            room_cents: [fall, rise],
        }
    };
    gaps.iter().map(aim).collect()
}

/// The best choice among the places that are allowed.
pub(super) fn choose(
    places: &[Place],
    gaps: &[Gap],
    is_allowed: impl Fn(&Place) -> bool,
) -> Choice {
    let aims = aims(gaps);
    let roots = DVector::from_iterator(aims.len(), aims.iter().map(|aim| aim.weight.sqrt()));
    let wanted = DVector::from_iterator(aims.len(), aims.iter().map(|aim| aim.change_cents))
        .component_mul(&roots);
    let miss = wanted.norm_squared();
    let mut tried: Vec<_> =
        (0..places.len()).filter(|&index| is_allowed(&places[index]) && miss > 0.0).collect();
    tried.sort_falling(|&index| {
        places[index].effects.component_mul(&roots).norm() * places[index].max_amount
    });
    tried.truncate(MAX_PLACES);
    let weighted: Vec<_> =
        tried.iter().map(|&index| places[index].effects.component_mul(&roots)).collect();

    let map_variance = |&index: &usize| {
        let alike = tried
            .iter()
            .zip(&weighted)
            .filter(|&(&other, _)| places[other].action == places[index].action);
        places[index].doubts.component_mul(&roots).norm_squared() / 2.0
            + MAP_ERROR.powi(2)
                * alike.map(|(_, effects)| effects.norm_squared()).fold(0.0, f64::max)
    };
    let map_variances: Vec<_> = tried.iter().map(map_variance).collect();
    let of_set = |set: &[usize]| {
        let place = |slot: usize| &places[tried[set[slot]]];
        if (0..set.len()).array_combinations().any(|[a, b]| place(a).conflicts(place(b))) {
            return None;
        }
        let normal = Matrix3::from_fn(|a, b| match (set.get(a), set.get(b)) {
            (Some(&first), Some(_)) if a == b => {
                (1.0 + USUAL_ERROR.powi(2)) * weighted[first].norm_squared()
                    + map_variances[first]
                    + DEPTH_COST * miss / place(a).max_amount.powi(2)
            }
            (Some(&first), Some(&second)) => weighted[first].dot(&weighted[second]),
            _ => f64::from(a == b),
        });
        let pull = Vector3::from_fn(|slot, _| {
            set.get(slot).map_or(0.0, |&index| weighted[index].dot(&wanted))
        });
        let mut amounts = normal.cholesky()?.solve(&pull);
        (0..set.len())
            .for_each(|slot| amounts[slot] = amounts[slot].min(1.5 * place(slot).max_amount));
        let each = || (0..set.len()).map(|slot| (place(slot), amounts[slot]));
        let share = each()
            .map(|(place, amount)| place.max_amount / amount.abs())
            .fold(safe_share(each(), &aims), f64::min);
        if each().any(|(place, amount)| share * amount < place.resolution) {
            return None;
        }
        amounts *= share;
        let coarseness: f64 = (0..set.len())
            .map(|slot| weighted[set[slot]].norm_squared() * (0.3 * place(slot).resolution).powi(2))
            .sum();
        let gain =
            (2.0 * pull.dot(&amounts) - amounts.dot(&(normal * amounts)) - coarseness) / miss;
        let spare = set.len().saturating_sub(gaps.len());
        Some((gain - PLACE_COST * set.len() as f64 - SPARE_PLACE_COST * spare as f64, amounts))
    };
    let mut best = Choice::default();
    let mut consider = |set: &[usize]| {
        if let Some((gain, amounts)) = of_set(set).filter(|&(gain, _)| gain > best.gain) {
            best = Choice {
                amounts: set
                    .iter()
                    .map(|&index| tried[index])
                    .zip(amounts.iter().copied())
                    .collect(),
                gain,
            };
        }
    };
    (0..tried.len()).for_each(|a| consider(&[a]));
    (0..tried.len()).array_combinations().for_each(|set: [usize; 2]| consider(&set));
    (0..tried.len()).array_combinations().for_each(|set: [usize; 3]| consider(&set));
    best
}

/// The share of some amounts, up to all, that leaves every partial within its room under the worst errors.
fn safe_share<'a>(amounts: impl Iterator<Item = (&'a Place, f64)> + Clone, aims: &[Aim]) -> f64 {
    let of_partial = |(partial, aim): (usize, &Aim)| {
        let effects = amounts.clone().map(|(place, amount)| place.effects[partial] * amount);
        let change: f64 = effects.sum();
        let doubts = amounts.clone().map(|(place, amount)| place.doubts[partial] * amount.abs());
        // The deeper a hollow is, the less surely its effect follows the map.
        let worst = |(place, amount): (&Place, f64)| {
            (WORST_ERROR + amount.abs() / place.bending_mm)
                * (place.effects[partial] * amount).abs()
        };
        let error = amounts.clone().map(worst).sum::<f64>().hypot(doubts.sum());
        let [fall, rise] =
            [error - change, error + change].map(|cents| cents.max(f64::MIN_POSITIVE));
        (aim.room_cents[0] / fall).min(aim.room_cents[1] / rise)
    };
    aims.iter().enumerate().map(of_partial).fold(1.0, f64::min)
}
