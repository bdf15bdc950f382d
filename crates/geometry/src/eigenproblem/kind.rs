//! The ways in which a mode can move.

use std::fmt;

/// The motion that holds most of a mode's kinetic energy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    /// Bending up and down.
    Vertical,
    /// Twisting about the length.
    Torsion,
    /// Bending from side to side.
    Lateral,
    /// Stretching along the length.
    Axial,
    /// Across a string, beam, membrane, plate or shell.
    Transverse,
    /// Within the plane of a plate or a planar body.
    InPlane,
    /// Motion with this many waves round a revolved body.
    Harmonic(usize),
    /// A block's, in any direction.
    Solid,
    /// Mostly that of the air in a cavity.
    Air,
    /// A row of a table, whose motion is unknown.
    Typed,
    /// A standing wave in a waveguide.
    Wave,
    /// Bending of a tube's wall, which leaves its axis straight.
    Oval,
    /// Bending of a flat beam across its width.
    Cross,
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Vertical => "vertical",
            Self::Torsion => "torsion",
            Self::Lateral => "lateral",
            Self::Axial => "axial",
            Self::Transverse => "transverse",
            Self::InPlane => "in-plane",
            Self::Harmonic(waves) => return write!(out, "n={waves}"),
            Self::Solid => "solid",
            Self::Air => "air",
            Self::Typed => "typed",
            Self::Wave => "wave",
            Self::Oval => "oval",
            Self::Cross => "cross",
        })
    }
}
