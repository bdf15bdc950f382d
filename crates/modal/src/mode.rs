//! What is known of one mode.

use std::f64::consts::PI;

use eigentone_geometry::Kind;
use eigentone_model::{ModeName, TableMode};

/// One way in which a body rings.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Mode {
    /// Undamped, and in vacuum.
    pub hz: f64,
    /// The estimated bound on the mode's distance from the converged answer of the body's theory.
    /// It says nothing of how well the material's constants fit a real piece.
    pub error_cents: f64,
    /// The time to fall by 60 dB.
    pub t60_s: f64,
    /// The way in which the mode moves.
    pub kind: Kind,
    /// What makers call the mode, if they have a name for it.
    pub name: Option<ModeName>,
    /// The piece of the design that it belongs to, from 0.
    pub part: usize,
    /// A bar's vertical mode that bends it along its length, as a beam does, rather than across
    /// its width. These are the partials that a maker tunes.
    pub bends_lengthwise: bool,
}

impl Mode {
    /// The rate at which its amplitude falls, per second.
    pub fn decay(&self) -> f64 {
        1000_f64.ln() / self.t60_s
    }

    /// The mode with another rate of decay, per second.
    #[must_use]
    pub fn decaying(self, decay: f64) -> Self {
        Self { t60_s: 1000_f64.ln() / decay, ..self }
    }
}

/// A mode at one step of refinement.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Step {
    /// The number of the mesh, counted from 1.
    pub mesh: usize,
    /// The polynomial order of the elements.
    pub order: usize,
    /// The number of unknowns in the mode's own part and symmetry class.
    pub unknowns: usize,
    /// The mode's frequency at this step.
    pub hz: f64,
    /// The eigensolver's relative residual.
    pub residual: f64,
    /// The size of its motion along the request's probe, in 1/√kg; for modes of one frequency, of all together.
    pub strike_weight: f64,
}

impl From<&TableMode> for Mode {
    fn from(row: &TableMode) -> Self {
        Self {
            hz: row.hz,
            error_cents: 0.0,
            t60_s: row.t60_s,
            kind: Kind::Typed,
            name: None,
            part: 0,
            bends_lengthwise: false,
        }
    }
}

/// The amplitude decays as exp(−π η f t), and 60 dB is a factor of 1000.
pub(crate) fn t60_s(hz: f64, loss_factor: f64) -> f64 {
    1000_f64.ln() / (PI * loss_factor * hz)
}
