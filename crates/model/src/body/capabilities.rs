//! What a body can do, which is all that the rest of a design asks of it.

use crate::Tool;
use crate::json::named_enum;

named_enum! {
    /// Whether shear and rotary inertia count.
    Theory "theory" { Thin "thin", Thick "thick" }
}

/// What one body can do.
#[derive(Debug, Clone, Copy)]
pub struct Capabilities {
    /// The theory that solves the body, in words.
    pub theory: &'static str,
    /// Whether the body is solved, and not given by its sound.
    pub has_shape: bool,
    /// Whether the body has a nonlinear theory.
    pub can_stretch: bool,
    /// Whether the body can be the lid of a cavity.
    pub can_seal_cavity: bool,
    /// Whether a mount with no place can be put across the nodes of the body's first mode.
    pub finds_nodes: bool,
    /// The grain that the body's material may have.
    pub grain: Grain,
    /// How the body stands on a bridge, if it can.
    pub bridging: Option<Bridging>,
    /// The body's length, if a place on it is one distance along it and not a point.
    pub line_length_mm: Option<f64>,
    /// The tool that plays the body unless its design asks for another.
    pub default_tool: Tool,
    /// The fractions of its top at which the body is struck unless its design says otherwise. With
    /// none, its modes decide.
    pub default_strike: Option<[f64; 2]>,
}

/// The grain that a body's material may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grain {
    /// The material must be the same every way.
    Forbidden,
    /// Any grain runs along x.
    AlongX,
    /// Any grain may be turned about z.
    Turnable,
}

/// How a body stands on a bridge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bridging {
    /// The far end stands on a load or a board.
    FarEnd,
    /// All the supports stand on a load or a board.
    Supports,
    /// The far end stands on a load, with no sympathetic strings.
    LoadOnly,
}

impl Capabilities {
    /// A body that is solved and struck, and can do nothing more.
    pub(super) fn solved(theory: &'static str) -> Self {
        Self {
            theory,
            has_shape: true,
            can_stretch: false,
            can_seal_cavity: false,
            finds_nodes: false,
            grain: Grain::AlongX,
            bridging: None,
            line_length_mm: None,
            default_tool: Tool::Strike,
            default_strike: None,
        }
    }

    /// A body that is given by its sound.
    pub(super) fn unsolved(theory: &'static str, default_tool: Tool) -> Self {
        Self { has_shape: false, default_tool, ..Self::solved(theory) }
    }
}
