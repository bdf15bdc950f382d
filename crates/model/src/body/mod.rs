//! The table of bodies. Each has a file here, and no other code in this crate names one.

pub(crate) mod bar;
pub(crate) mod beam;
pub(crate) mod capabilities;
pub(crate) mod pipe;
pub(crate) mod revolved;
pub(crate) mod sheet;
pub(crate) mod solid;
pub(crate) mod string;
pub(crate) mod table;
pub(crate) mod wire;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::json::{Entries, named_enum};
use crate::{
    Bar, Beam, Capabilities, Contour, Invalid, Pipe, Revolved, Sheet, Solid, StiffString, Table,
    WireGuide, within,
};
use sheet::SheetKind;

/// Defines [`Body`] and [`BodyKind`]. Each line gives a variant, its document type with any argument
/// for that type's `validate` and `capabilities`, and its `type` in a file.
macro_rules! bodies {
    ($($(#[$doc:meta])* $variant:ident($type:ty $(, $argument:expr)?) $name:literal,)+) => {
        /// A shape, and with it the theory that solves it.
        #[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
        #[serde(tag = "type", rename_all = "lowercase")]
        pub enum Body { $($(#[$doc])* $variant($type)),+ }

        named_enum! {
            /// A body's `type`.
            BodyKind "type" { $($variant $name),+ }
        }

        impl Body {
            /// The body's `type`.
            pub fn kind(&self) -> BodyKind {
                match self { $(Self::$variant(_) => BodyKind::$variant),+ }
            }

            /// What the body can do.
            pub fn capabilities(&self) -> Capabilities {
                match self { $(Self::$variant(body) => body.capabilities($($argument)?)),+ }
            }

            pub(crate) fn validate(&self) -> Result<(), Invalid> {
                match self { $(Self::$variant(body) => body.validate($($argument)?)),+ }
            }
        }

        impl<'de> Deserialize<'de> for Body {
            fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                Entries::deserialize(source)?
                    .read_as("type", &[$(($name, |entries| entries.read().map(Self::$variant))),+])
            }
        }
    };
}

bodies! {
    /// Tension and bending stiffness.
    String(StiffString) "string",
    /// Bending in one plane.
    Beam(Beam) "beam",
    /// A bar with a flat top, by 3-D elasticity.
    Bar(Bar) "bar",
    /// Tension alone.
    Membrane(Sheet, SheetKind::Membrane) "membrane",
    /// Motion in its own plane, by plane stress.
    Planar(Sheet, SheetKind::Planar) "planar",
    /// Bending out of its plane.
    Plate(Sheet, SheetKind::Plate) "plate",
    /// A spherical dome that bends, stretches and shears.
    Shell(Sheet, SheetKind::Shell) "shell",
    /// A bell, tube or bowl, by 3-D elasticity.
    Revolved(Revolved) "revolved",
    /// A block with tunnels, by 3-D elasticity.
    Solid(Solid) "solid",
    /// Measured or typed modes.
    Table(Table) "table",
    /// A plucked loop of delay.
    Wire(WireGuide) "wire",
    /// A blown one.
    Pipe(Pipe) "pipe",
}

impl Body {
    /// The theory that solves the body, in words.
    pub fn theory(&self) -> &'static str {
        self.capabilities().theory
    }

    /// Whether the body is solved, and not given by its sound.
    pub fn has_shape(&self) -> bool {
        self.capabilities().has_shape
    }

    /// Whether the body has a nonlinear theory.
    pub fn can_stretch(&self) -> bool {
        self.capabilities().can_stretch
    }

    /// A wire's or a pipe's pitch.
    pub fn guide_hz(&self) -> Option<f64> {
        match *self {
            Self::Wire(WireGuide { hz, .. }) | Self::Pipe(Pipe { hz, .. }) => Some(hz),
            _ => None,
        }
    }

    /// Changes a wire's or a pipe's pitch, and leaves any other body as it is.
    pub fn set_guide_hz(&mut self, new_hz: f64) {
        if let Self::Wire(WireGuide { hz, .. }) | Self::Pipe(Pipe { hz, .. }) = self {
            *hz = new_hz;
        }
    }

    /// The sheet that the body is cut from, if it is.
    pub fn sheet(&self) -> Option<&Sheet> {
        match self {
            Self::Membrane(sheet)
            | Self::Planar(sheet)
            | Self::Plate(sheet)
            | Self::Shell(sheet) => Some(sheet),
            _ => None,
        }
    }

    /// The sheet that the body is cut from, if it is, to change.
    pub fn sheet_mut(&mut self) -> Option<&mut Sheet> {
        match self {
            Self::Membrane(sheet)
            | Self::Planar(sheet)
            | Self::Plate(sheet)
            | Self::Shell(sheet) => Some(sheet),
            _ => None,
        }
    }

    /// A profile, or one part's outline and then its holes. Other bodies have none.
    pub fn contours(&self, part: usize) -> Vec<Contour> {
        match (self, self.sheet().and_then(|sheet| sheet.part(part))) {
            (Self::Revolved(body), _) => vec![body.profile.clone()],
            (_, Some(piece)) => [vec![piece.outline], piece.holes].concat(),
            _ => Vec::new(),
        }
    }

    /// The number of the body's separate pieces.
    pub fn part_count(&self) -> usize {
        self.sheet().map_or(1, |sheet| sheet.parts.len().max(1))
    }

    pub(crate) fn check_part(&self, part: Option<usize>) -> Result<(), Invalid> {
        within("part", part.unwrap_or(0) as f64, 0.0..=(self.part_count() - 1) as f64)
    }
}
