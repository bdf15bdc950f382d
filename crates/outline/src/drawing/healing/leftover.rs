//! The lines that healing leaves over.

use crate::Point;
use crate::drawing::stroke::Stroke;

/// A line that is part of no contour.
pub(crate) struct Leftover {
    pub(crate) stroke: Stroke,
    /// The stroke as a polyline.
    pub(crate) points: Vec<Point>,
    pub(crate) kind: LeftoverKind,
    /// Whether the line's start and its end meet no other line.
    pub(crate) has_loose_ends: [bool; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LeftoverKind {
    /// The line divides no area from another.
    Open,
    /// The line is open, and divides an area in two.
    Dividing,
    /// The line divides an area in two, and belongs to a closed contour on at least one side.
    Shared,
    /// The line is a stretch of a closed contour that runs inside another one which it crosses.
    Crossing,
}
