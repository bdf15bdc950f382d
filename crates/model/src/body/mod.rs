//! The table of bodies. Each has a file here, and no code outside this folder in this crate names one.

pub(crate) mod bar;
pub(crate) mod beam;
pub(crate) mod capabilities;
mod constructors;
pub(crate) mod features;
mod mesh;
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
    Bar, Beam, Capabilities, Contour, Facets, Form, Invalid, Layout, Parameter, Parametric, Pipe,
    Revolved, Role, Sheet, Solid, StiffString, Table, WireGuide, within,
};

/// Defines [`Body`] and [`BodyKind`]. Each line gives a variant, its document type with any argument
/// for that type's `validate`, `example` and `capabilities`, its `type` in a file, and its place in the
/// studio's menu, if it has one.
macro_rules! bodies {
    ($($(#[$doc:meta])* $variant:ident($type:ty $(, $argument:expr)?) $name:literal => $menu:expr,)+) => {
        /// A shape, and with it the theory that solves it.
        #[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
        #[serde(tag = "type", rename_all = "lowercase")]
        pub enum Body { $($(#[$doc])* $variant($type)),+ }

        named_enum! {
            /// A body's `type`.
            BodyKind "type" { $($variant $name),+ }
        }

        impl BodyKind {
            /// Every type, in the order of the table.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// A plain, valid body of this type.
            pub fn example(self) -> Body {
                match self { $(Self::$variant => Body::$variant(<$type>::example($($argument)?))),+ }
            }

            /// How the type is offered to someone who starts a design, if it is.
            pub fn menu_entry(self) -> Option<MenuEntry> {
                match self { $(Self::$variant => $menu),+ }
            }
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
    String(StiffString) "string"
        => menu(7, "A stretched string, solved from its dimensions"),
    /// A beam that bends in one plane.
    Beam(Beam) "beam" => menu(6, "A tine, rod or tube"),
    /// A bar with a flat top, by 3-D elasticity.
    Bar(Bar) "bar" => menu(5, "A keyboard bar, with an undercut"),
    /// A membrane, with tension and no stiffness.
    Membrane(Sheet, SheetKind::Membrane) "membrane"
        => menu(3, "A stretched skin"),
    /// A sheet that moves in its own plane, by plane stress.
    Planar(Sheet, SheetKind::Planar) "planar"
        => menu(4, "A sheet that moves in its own plane"),
    /// A plate that bends out of its plane.
    Plate(Sheet, SheetKind::Plate) "plate"
        => menu(1, "A flat sheet that bends"),
    /// A spherical dome that bends, stretches and shears.
    Shell(Sheet, SheetKind::Shell) "shell"
        => menu(2, "A shallow dome, such as a gong"),
    /// A sheet whose height and thickness vary, by 3-D elasticity.
    Formed(Sheet, SheetKind::Formed) "formed" => menu(2, "A spun, hammered or carved sheet, such as a cymbal, a handpan or a violin's top"),
    /// A bell, tube or bowl, by 3-D elasticity.
    Revolved(Revolved) "revolved"
        => menu(8, "A bell or bowl, turned from its profile"),
    /// A block with tunnels, by 3-D elasticity.
    Solid(Solid) "solid" => menu(9, "A block with tunnels"),
    /// Any shape, as triangles from CAD or a scanner, by 3-D elasticity.
    Mesh(Facets) "mesh" => None,
    /// Measured or typed modes.
    Table(Table) "table" => None,
    /// A plucked wire, modelled as a waveguide.
    Wire(WireGuide) "wire" => menu(10, "A plucked waveguide, given by its sound"),
    /// A blown pipe, modelled as a waveguide.
    Pipe(Pipe) "pipe" => menu(11, "A blown waveguide, given by its sound"),
}

/// How a type of body is offered to someone who starts a design.
#[derive(Debug, Clone, Copy)]
pub struct MenuEntry {
    /// The entry's place in the menu, lowest first. Equal ranks keep the order of the table.
    pub rank: u8,
    /// What the type is for, in a few words.
    pub purpose: &'static str,
}

fn menu(rank: u8, purpose: &'static str) -> Option<MenuEntry> {
    Some(MenuEntry { rank, purpose })
}

impl BodyKind {
    /// The types that have a [menu entry](Self::menu_entry), in the menu's order.
    pub fn offered() -> Vec<Self> {
        let rank = |kind: &Self| kind.menu_entry().map(|entry| entry.rank);
        let mut kinds: Vec<_> =
            Self::ALL.iter().copied().filter(|kind| rank(kind).is_some()).collect();
        kinds.sort_by_key(rank);
        kinds
    }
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

    /// The heights and thicknesses of a formed sheet.
    pub fn form(&self) -> Option<&Form> {
        self.sheet()?.form.as_ref()
    }

    /// The heights and thicknesses of a formed sheet, to change.
    pub fn form_mut(&mut self) -> Option<&mut Form> {
        self.sheet_mut()?.form.as_mut()
    }

    /// The number of the body's separate pieces.
    pub fn part_count(&self) -> usize {
        let of_sheet = self.sheet().map(|sheet| sheet.parts.len());
        of_sheet.or(self.facets().map(|facets| facets.parts.len())).unwrap_or(1).max(1)
    }

    pub(crate) fn check_part(&self, part: Option<usize>) -> Result<(), Invalid> {
        within("part", part.unwrap_or(0) as f64, 0.0..=(self.part_count() - 1) as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_is_valid_and_has_the_features_that_its_layout_needs() {
        for kind in BodyKind::ALL {
            let mut body = kind.example();
            assert!(body.validate().is_ok(), "{kind}");
            let is_complete = match body.layout() {
                Layout::Unshaped => body.guide().is_some() || body.typed_modes().is_some(),
                Layout::Line { .. } => body.parameter(Role::Extent(0)).is_some(),
                Layout::Box(_) => (0..3).all(|axis| body.parameter(Role::Extent(axis)).is_some()),
                Layout::Plan => body.sheet().is_some() && body.sheet_mut().is_some(),
                Layout::Profile => body.profile().is_some() && body.profile_mut().is_some(),
            };
            assert!(is_complete, "{kind}");
            assert_eq!(body.section().is_some(), body.section_mut().is_some(), "{kind}");
            assert_eq!(body.tunnels().is_some(), body.tunnels_mut().is_some(), "{kind}");
            let tension = body.parameter(Role::Tension).map(|tension| tension.value());
            assert_eq!(body.tension(), tension, "{kind}");
        }
    }

    #[test]
    fn every_parameter_reads_what_was_set() {
        for kind in BodyKind::ALL {
            let mut body = kind.example();
            for mut parameter in body.parameters() {
                assert!(parameter.bounds.contains(&parameter.value()), "{}", parameter.name);
                parameter.set(*parameter.bounds.end());
            }
            for parameter in body.parameters() {
                assert_eq!(parameter.value(), *parameter.bounds.end(), "{}", parameter.name);
            }
        }
    }
}
