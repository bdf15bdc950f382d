//! One family of hierarchical polynomials, on the line and on the triangle, with their quadrature.

mod jet;
pub(crate) mod line;
pub(crate) mod triangle;

pub(crate) use jet::Jet;
