//! A brick's functions.

use crate::fem::brick::{Product, degree, triples};

/// The products of line functions whose degrees sum to at most an order, each with its slot at its node.
pub(super) fn products(order: usize) -> (Vec<Product>, Vec<usize>) {
    let mut all: Vec<_> =
        triples([order + 1; 3]).filter(|&product| degree(product) <= order).collect();
    // Slots count them by degree, so that they last as the order rises.
    all.sort_by_key(|&product| degree(product));
    let slot = |place: usize| {
        all[..place]
            .iter()
            .filter(|earlier| earlier.map(half_steps) == all[place].map(half_steps))
            .count()
    };
    let slots = (0..all.len()).map(slot).collect();
    (all, slots)
}

/// Where along a brick a line function's node lies: at its start, in its middle or at its end.
pub(super) fn half_steps(index: usize) -> usize {
    if index < 2 { 2 * index } else { 1 }
}
