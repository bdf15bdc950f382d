//! The constants that are fitted, and the partials that they are fitted to.

use eigentone_model::{Design, in_figures};
use nalgebra::DVector;

use super::belief::Belief;
use super::constants;
use super::constants::Constant;
use super::measured::Measured;

/// A design, and the partials that its constants are to explain.
pub struct Fit<'a> {
    pub(super) given: &'a Design,
    pub(super) partials: &'a [Measured],
    /// The constants that are fitted.
    pub constants: Vec<Constant>,
    pub(super) prior: Belief,
}

impl<'a> Fit<'a> {
    /// Takes a validated design that has a shape, and rising partials. A weighing has multiplied the
    /// design's density by `density_ratio`.
    pub fn new(given: &'a Design, partials: &'a [Measured], density_ratio: f64) -> Self {
        let constants = Constant::all_of(given);
        let prior = Constant::prior(&constants, density_ratio);
        Self { given, partials, constants, prior }
    }

    /// The design with some values of the constants, which may not be valid.
    pub(super) fn design(&self, logs: &DVector<f64>) -> Design {
        constants::applied(self.given, &self.constants, logs, |value| in_figures(value, 6))
    }

    /// How sure it is beforehand that the piece is uniform. Wood is less so than metal.
    pub(super) fn evenness(&self) -> f64 {
        if self.given.has_grain() { 1.0 } else { 1.5 }
    }
}
