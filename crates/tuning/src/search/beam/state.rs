//! What the beam's search aims at, and where it ended.

use super::arch::Point;

/// Where the search for one bar ended, which the search for the next starts from.
#[derive(Debug, Clone)]
pub(crate) struct BeamState {
    pub(super) note_hz: f64,
    pub(super) point: Point,
    pub(super) corrections: Vec<f64>,
    /// How far the bar's outermost nodes lay beyond the beam's, as fractions of the length.
    pub(super) node_offsets: [f64; 2],
}

/// A frequency for one mode.
#[derive(Debug, Clone, Copy)]
pub(super) struct Goal {
    /// The mode's index among those that bend the bar lengthwise.
    pub(super) mode: usize,
    pub(super) hz: f64,
}
