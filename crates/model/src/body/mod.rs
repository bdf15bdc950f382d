//! The table of bodies. Each has a file here, and no other code in this crate names one.

pub(crate) mod bar;
pub(crate) mod beam;
pub(crate) mod capabilities;
pub(crate) mod features;
pub(crate) mod parametric;
pub(crate) mod pipe;
pub(crate) mod revolved;
pub(crate) mod sheet;
pub(crate) mod solid;
pub(crate) mod string;
pub(crate) mod table;
pub(crate) mod wire;

use std::ops::{Deref, DerefMut};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use sheet::SheetKind;

use crate::json::{Entries, named_enum};
use crate::{
    Bar, Beam, Capabilities, Contour, Invalid, Layout, Parameter, Parametric, Pipe, Revolved, Role,
    Sheet, Solid, StiffString, Table, WireGuide, within,
};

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

        impl Deref for Body {
            type Target = dyn Parametric;

            fn deref(&self) -> &Self::Target {
                match self { $(Self::$variant(body) => body),+ }
            }
        }

        impl DerefMut for Body {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match self { $(Self::$variant(body) => body),+ }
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
    /// A string, with tension and bending stiffness.
    String(StiffString) "string",
    /// A beam that bends in one plane.
    Beam(Beam) "beam",
    /// A bar with a flat top, by 3-D elasticity.
    Bar(Bar) "bar",
    /// A membrane, with tension and no stiffness.
    Membrane(Sheet, SheetKind::Membrane) "membrane",
    /// A sheet that moves in its own plane, by plane stress.
    Planar(Sheet, SheetKind::Planar) "planar",
    /// A plate that bends out of its plane.
    Plate(Sheet, SheetKind::Plate) "plate",
    /// A spherical dome that bends, stretches and shears.
    Shell(Sheet, SheetKind::Shell) "shell",
    /// A bell, tube or bowl, by 3-D elasticity.
    Revolved(Revolved) "revolved",
    /// A block with tunnels, by 3-D elasticity.
    Solid(Solid) "solid",
    /// Measured or typed modes.
    Table(Table) "table",
    /// A plucked wire, modelled as a waveguide.
    Wire(WireGuide) "wire",
    /// A blown pipe, modelled as a waveguide.
    Pipe(Pipe) "pipe",
}

impl Body {
    /// The theory that solves the body, in words.
    pub fn theory(&self) -> &'static str {
        self.capabilities().theory
    }

    /// Whether the body is solved, and not given by its sound.
    pub fn has_shape(&self) -> bool {
        self.layout() != Layout::Unshaped
    }

    /// How the body's form is given.
    pub fn layout(&self) -> Layout {
        self.capabilities().layout
    }

    /// Whether the body has a nonlinear theory.
    pub fn can_stretch(&self) -> bool {
        self.capabilities().can_stretch
    }

    /// The body's parameter with a role, if it has one.
    pub fn parameter(&mut self, role: Role) -> Option<Parameter<'_>> {
        self.parameters().into_iter().find(|parameter| parameter.role == Some(role))
    }

    /// Sets the body's parameter with a role, if it has one.
    pub fn set_parameter(&mut self, role: Role, value: f64) {
        if let Some(mut parameter) = self.parameter(role) {
            parameter.set(value);
        }
    }

    /// The pitch of a body that is given as a waveguide.
    pub fn guide_hz(&self) -> Option<f64> {
        self.guide().map(|guide| guide.hz)
    }

    /// A profile, or one part's outline and then its holes. Other bodies have none.
    pub fn contours(&self, part: usize) -> Vec<Contour> {
        match (self.profile(), self.sheet().and_then(|sheet| sheet.part(part))) {
            (Some(profile), _) => vec![profile.clone()],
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
