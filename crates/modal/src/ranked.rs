//! One mode of a symmetry class, as the refinement follows it.

use eigentone_geometry::Kind;

use crate::mode::Step;

/// One elastic mode of a class.
#[derive(Debug, Clone)]
pub(crate) struct RankedMode {
    /// The mode of this rank at each step so far.
    pub(crate) steps: Vec<Step>,
    pub(crate) hz: f64,
    pub(crate) error_cents: f64,
    /// The part of its error bar that refinement can only widen.
    pub(crate) rounding_cents: f64,
    pub(crate) kind: Kind,
    pub(crate) bends_lengthwise: bool,
}
