//! What both kinds of mesh know of corners.

/// Each layer of grading is this much smaller than the one outside it.
pub(crate) const GRADING_RATIO: f64 = 0.25;

/// At a free, re-entrant corner that turns by this angle, displacement goes as r to this power.
///
/// It fits Williams' exponents: 1 when flat, 0.54 at a right angle.
pub(crate) fn wedge_exponent(turn: f64) -> f64 {
    (1.0 + turn / std::f64::consts::PI).powf(-1.5).max(0.5)
}

pub(crate) fn rising(mut corners: [usize; 3]) -> [usize; 3] {
    corners.sort_unstable();
    corners
}
