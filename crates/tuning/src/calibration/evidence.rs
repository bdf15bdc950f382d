//! Several taps on one piece: their partials together, and what their levels say of each pairing.
//!
//! A partial's level in a tap is taken to be a + b + 20·log₁₀(s), give or take some decibels. a belongs to the tap, b to
//! the partial, and s is how far its mode moves where that tap landed. A pairing that gives a partial the wrong mode
//! predicts the wrong changes of level from tap to tap.

use eigentone_geometry::Part;
use eigentone_instrument::striking;
use eigentone_model::{SortByValue, Strike, cents};
use nalgebra::DMatrix;

use super::fit::{Measured, Pairing};
use super::rivals::motions;

/// Partials of two taps that are this near are one.
const SAME_CENTS: f64 = 12.0;
/// A hand misses a node by enough to wake its mode by about this share, so no level is trusted further down.
const MIN_SHARE: f64 = 0.08;
/// The standard deviation of a level about the model, and the most that one level may count, in deviations.
const LEVEL_DEVIATION_DB: f64 = 5.0;
const MAX_DEVIATIONS: f64 = 2.5;
/// Only the lowest partials count, since a small miss of the place changes the higher ones.
const COUNTED_PARTIALS: usize = 6;

/// The partials of one tap.
#[derive(Debug, Clone, Default)]
pub struct PlacedTap {
    /// Where the tap landed, if it was guided.
    pub at: Option<Vec<f64>>,
    /// The partials that it sounded.
    pub partials: Vec<Measured>,
}

/// Each partial of some taps once, at its weighted mean frequency and its greatest level. One tap keeps its order.
pub(super) fn merged(taps: &[PlacedTap]) -> Vec<Measured> {
    let mut all: Vec<Measured> = taps.first().map_or(Vec::new(), |tap| tap.partials.clone());
    for tap in taps.iter().skip(1) {
        let known = all.len();
        for partial in &tap.partials {
            let Some(same) = all[..known]
                .iter_mut()
                .find(|other| cents(other.hz, partial.hz).abs() < SAME_CENTS)
            else {
                all.push(*partial);
                continue;
            };
            let [old, new] = [same.doubt_cents, partial.doubt_cents].map(|doubt| doubt.powi(-2));
            let hz = (old * same.hz + new * partial.hz) / (old + new);
            let louder = if partial.level_db > same.level_db { *partial } else { *same };
            *same = Measured { hz, doubt_cents: (old + new).recip().sqrt(), ..louder };
        }
    }
    all
}

/// Changes each pairing's probability by how well it predicts the levels of the guided taps, and sorts them again.
pub(super) fn weigh(
    pairings: &mut Vec<Pairing>,
    parts: &[Part],
    part: usize,
    partials: &[Measured],
    taps: &[PlacedTap],
) {
    let placed: Vec<_> = taps
        .iter()
        .filter_map(|tap| {
            Some((Strike { part: Some(part), ..Strike::at(tap.at.clone()?) }, &tap.partials))
        })
        .collect();
    if placed.len() < 2 {
        return;
    }
    let count = partials.len().min(COUNTED_PARTIALS);
    let floor_db = 20.0 * MIN_SHARE.log10();
    let heard_db = DMatrix::from_fn(count, placed.len(), |partial, tap| {
        let same = placed[tap]
            .1
            .iter()
            .filter(|other| cents(other.hz, partials[partial].hz).abs() < SAME_CENTS);
        same.filter_map(|other| other.level_db).fold(-90.0, f64::max)
    });
    let against_loudest = |levels_db: DMatrix<f64>| {
        levels_db
            .map_with_location(|partial, _, db| (db - levels_db.row(partial).max()).max(floor_db))
    };
    let heard_db = against_loudest(heard_db);
    // The grid shows each mode's greatest motion.
    let strikes: Vec<_> =
        placed.iter().map(|(strike, _)| strike.clone()).chain(striking::grid(part, 6)).collect();
    pairings.retain(|pairing| pairing.probability > 1e-5);
    for pairing in pairings.iter_mut() {
        let shares = motions(parts, part, pairing, &strikes);
        let predicted_db = DMatrix::from_fn(count, placed.len(), |partial, tap| {
            20.0 * shares[partial][tap].max(1e-3).log10()
        });
        let mut misses = &heard_db - against_loudest(predicted_db);
        for mut tap in misses.column_iter_mut() {
            tap.add_scalar_mut(-tap.mean());
        }
        for mut partial in misses.row_iter_mut() {
            partial.add_scalar_mut(-partial.mean());
        }
        let surprise: f64 = misses
            .iter()
            .map(|db| (db / LEVEL_DEVIATION_DB).abs().min(MAX_DEVIATIONS).powi(2))
            .sum();
        pairing.probability *= (-surprise / 2.0).exp();
    }
    let total: f64 = pairings.iter().map(|pairing| pairing.probability).sum();
    pairings.iter_mut().for_each(|pairing| pairing.probability /= total);
    pairings.sort_falling(|pairing| pairing.probability);
}
