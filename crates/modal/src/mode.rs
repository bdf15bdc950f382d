//! What is known of one mode.

use eigentone_model::TableMode;

/// One way in which a body rings.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mode {
    /// Undamped, and in vacuum.
    pub hz: f64,
    /// The estimated bound on its distance from the converged answer of the body's theory.
    /// It says nothing of how well the material's constants fit a real piece.
    pub error_cents: f64,
    /// The time to fall by 60 dB.
    pub t60_s: f64,
    /// How it moves.
    pub kind: Kind,
    /// A bar's vertical mode that bends it along its length, as a beam does, rather than across
    /// its width. These are the partials that a maker tunes.
    pub bends_lengthwise: bool,
}

/// The motion that holds most of a mode's kinetic energy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Bending up and down.
    Vertical,
    /// Twisting about the length.
    Torsion,
    /// Bending from side to side.
    Lateral,
    /// Stretching along the length.
    Axial,
    /// A row of a table, whose motion is unknown.
    Typed,
}

impl Kind {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vertical => "vertical",
            Self::Torsion => "torsion",
            Self::Lateral => "lateral",
            Self::Axial => "axial",
            Self::Typed => "typed",
        }
    }
}

impl From<&TableMode> for Mode {
    fn from(row: &TableMode) -> Self {
        Self {
            hz: row.hz,
            error_cents: 0.0,
            t60_s: row.t60_s,
            kind: Kind::Typed,
            bends_lengthwise: false,
        }
    }
}
