//! What a body can do, which is all that the rest of a design asks of it.

use crate::Tool;
use crate::json::named_enum;

named_enum! {
    /// How a plate or a beam is solved. Thick adds shear and rotary inertia to thin, and both only bend.
    Theory "theory" { Thin "thin", Thick "thick", Elasticity "3d" }
}

/// What one body can do.
#[derive(Debug, Clone, Copy)]
pub struct Capabilities {
    /// The theory that solves the body, in words.
    pub theory: &'static str,
    /// How the body's form is given, which decides how it is drawn, sized and placed on.
    pub layout: Layout,
    /// What resists the body's motion.
    pub stiffness: Stiffness,
    /// Whether the place of a touch changes the body's sound.
    pub has_places: bool,
    /// Whether a maker tunes the modes that bend the body lengthwise, and numbers those alone.
    pub is_tuned_by_bending: bool,
    /// Whether the body may be solved by a thin or a thick [`Theory`] in place of 3-D elasticity.
    pub can_be_thin: bool,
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

    /// The tool that plays the body unless its design asks for another.
    pub default_tool: Tool,
    /// The fractions of its top at which the body is struck unless its design says otherwise. With
    /// none, its modes decide.
    pub default_strike: Option<[f64; 2]>,
}

/// How a body's form is given.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    /// The body is given by its sound, and is not solved.
    Unshaped,
    /// The body lies along x, and a place on it is one distance.
    Line {
        /// The length, along x.
        length_mm: f64,
        /// The section's extent along z.
        depth_mm: f64,
    },
    /// The body is cut from a box of this size along x, y and z.
    Box([f64; 3]),
    /// The body is given by contours seen from above.
    Plan,
    /// The body is a profile in (r, z) turned about z, so its modes come in pairs.
    Profile,
}

impl Layout {
    /// The length of a line; none for any other layout.
    pub fn line_length_mm(self) -> Option<f64> {
        if let Self::Line { length_mm, .. } = self { Some(length_mm) } else { None }
    }
}

/// What resists a body's motion.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stiffness {
    /// The material's moduli alone.
    Elastic,
    /// A membrane, with tension and no stiffness.
    Tension,
    /// Tension, and Young's modulus in bending.
    TensionAndBending,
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
    pub(super) fn solved(theory: &'static str, layout: Layout) -> Self {
        Self {
            theory,
            layout,
            stiffness: Stiffness::Elastic,
            has_places: true,
            is_tuned_by_bending: false,
            can_be_thin: false,
            can_stretch: false,
            can_seal_cavity: false,
            finds_nodes: false,
            grain: Grain::AlongX,
            bridging: None,

            default_tool: Tool::Strike,
            default_strike: None,
        }
    }

    /// A body that is given by its sound.
    pub(super) fn unsolved(theory: &'static str, default_tool: Tool) -> Self {
        Self { default_tool, ..Self::solved(theory, Layout::Unshaped) }
    }
}
