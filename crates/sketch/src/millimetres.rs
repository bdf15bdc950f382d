//! Points and lengths in millimetres, and how they are rounded for a file.

/// A place in a plan, in millimetres.
pub type Mm = nalgebra::Vector2<f64>;

/// A length as it is stored: to a tenth of a micron, so that files stay readable.
pub fn rounded(mm: f64) -> f64 {
    (mm * 1e4).round() / 1e4 + 0.0
}

/// A point as it is stored in a design.
pub(crate) fn stored(point: Mm) -> [f64; 2] {
    point.map(rounded).into()
}

/// A point's mirror image in the upright line at `axis_x`.
pub(crate) fn reflected(point: Mm, axis_x: f64) -> Mm {
    Mm::new(2.0 * axis_x - point.x, point.y)
}
