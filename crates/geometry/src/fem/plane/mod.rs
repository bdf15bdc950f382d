//! Curved triangles of high order on a region, and the formulations that live on them.
//!
//! The boundary is cut into spans, spade fills it with triangles, and each span bends its triangle.
//! Those triangles are then cut into cells towards corners and edges, in their own coordinates, so
//! that even the thinnest cell follows its curve.

pub(crate) mod boundary;
pub(crate) mod cells;
pub(crate) mod elements;
pub(crate) mod formulation;
pub(crate) mod frame;
pub(crate) mod grading;
pub(crate) mod layered_elements;
pub(crate) mod reference;
pub(crate) mod triangles;
