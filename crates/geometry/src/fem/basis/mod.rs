//! One family of hierarchical polynomials, on the line and on the triangle, with their quadrature.

pub(crate) mod jet;
pub(crate) mod line;
pub(crate) mod triangle;

/// The highest order of an element, and of its edges' curves.
pub const MAX_ORDER: usize = 8;
