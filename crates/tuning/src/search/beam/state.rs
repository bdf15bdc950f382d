//! What the beam's search aims at, and where it ended.

use super::arch::Point;
use super::corrections::{Corrections, worst_cents};

/// Where the search for one bar stands. The search for the next starts from where it ended.
#[derive(Debug, Clone)]
pub(crate) struct BeamState {
    pub(super) note_hz: f64,
    pub(super) point: Point,
    pub(super) corrections: Corrections,
    /// How far the bar's outermost nodes lay beyond the beam's, as fractions of the length.
    pub(super) node_offsets: [f64; 2],
    /// For each goal, the logarithm of a refined solve's frequency over a rough one's.
    pub(super) rough_offsets: Vec<f64>,
}

impl BeamState {
    /// Where the bar's outermost nodes should be, given the beam's.
    pub(super) fn expected_nodes(&self, beam_nodes: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|end| beam_nodes[end] + self.node_offsets[end])
    }

    /// Takes in the first refined solve after rough ones, and returns the worst surprise in cents. That
    /// says nothing of the corrections' slopes.
    pub(super) fn learn_offsets(&mut self, measured: Vec<f64>) -> f64 {
        let surprises = self.corrections.rebase(&self.point, measured);
        self.rough_offsets.iter_mut().zip(&surprises).for_each(|(offset, more)| *offset += more);
        worst_cents(&surprises)
    }
}

/// A frequency for one mode.
#[derive(Debug, Clone, Copy)]
pub(super) struct Goal {
    /// The mode's index among those that bend the bar lengthwise.
    pub(super) mode: usize,
    pub(super) hz: f64,
}
