//! A partial of a real piece.

/// A partial of the real piece.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measured {
    /// The partial's frequency.
    pub hz: f64,
    /// The distance within which the true frequency should lie.
    pub doubt_cents: f64,
    /// Against the strongest, if it was recorded.
    pub level_db: Option<f64>,
    /// The time to fall by 60 dB, if the partial was recorded.
    pub t60_s: Option<f64>,
    /// The index of its mode, if the user has said.
    pub mode: Option<usize>,
}
