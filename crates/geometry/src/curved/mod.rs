//! Curved triangles of high order on a region, and the theories that live on them.
//!
//! The boundary is cut into spans, spade fills it with triangles, and each span bends its triangle.
//! Those triangles are then cut into cells towards corners and edges, in their own coordinates, so
//! that even the thinnest cell follows its curve.

pub(crate) mod bending;
pub(crate) mod boundary;
pub(crate) mod cells;
pub(crate) mod elements;
pub(crate) mod frame;
pub(crate) mod grading;
pub(crate) mod reference;
pub(crate) mod stretching;
pub(crate) mod theory;
pub(crate) mod triangles;

pub use cells::PlaneMesh;
pub use elements::{PlaneElements, Samples};
pub use grading::PlaneMeshing;
pub use theory::{Dome, Theory};

/// The highest order of an element, and of its edges' curves.
pub const MOST_ORDER: usize = 8;
