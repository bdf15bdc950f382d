//! Why a drawing gives no part, and the ways on. Each front end words the ways on for itself.

use super::{Colour, Target};
use crate::{Point, in_mm};

/// A drawing that cannot be read, or that could mean more than one thing.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{cause}")]
pub struct DrawingFault {
    /// What is wrong, in words that name no option.
    pub cause: String,
    /// The places of the fault, in the drawing's own millimetres, with y upward.
    pub places_mm: Vec<[f64; 2]>,
    /// What the user can do, the likeliest first.
    pub remedies: Vec<Remedy>,
}

/// One way on from a fault or a caveat.
#[derive(Debug, Clone, PartialEq)]
pub enum Remedy {
    /// Say what the drawing's unit is.
    Unit,
    /// Give the width of a cut.
    Kerf,
    /// Say where the axis of a profile is.
    Axis,
    /// Take only some of these layers.
    Layers(Vec<String>),
    /// Take only some of these colours.
    Colours(Vec<Colour>),
    /// Leave something out.
    LeaveOut(Target),
    /// Take something that is left out by default.
    Keep(Target),
    /// Change the drawing, as these words say.
    Edit(&'static str),
}

impl DrawingFault {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), places_mm: Vec::new(), remedies: Vec::new() }
    }

    pub(super) fn at(mut self, place_mm: Point) -> Self {
        self.places_mm.push(place_mm.into());
        self
    }

    pub(super) fn or(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    pub(super) fn or_edit(self, words: &'static str) -> Self {
        self.or(Remedy::Edit(words))
    }

    /// The line that passes through a place can be left out.
    pub(super) fn or_leave_out(self, place_mm: Point) -> Self {
        self.or(Remedy::LeaveOut(Target::LineAt(place_mm.into())))
    }
}

impl From<String> for DrawingFault {
    fn from(cause: String) -> Self {
        Self::new(cause)
    }
}

/// A place as users write it.
pub(super) fn place(point_mm: Point) -> String {
    in_mm(point_mm / 1e3)
}
