//! The kinds of body.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::json::{Entries, named_enum};
use crate::{Bar, Beam, Contour, Invalid, Pipe, Sheet, Solid, StiffString, Table, WireGuide};

/// A shape, and with it the theory that solves it.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Body {
    /// Tension and bending stiffness.
    String(StiffString),
    /// Bending in one plane.
    Beam(Beam),
    /// A bar with a flat top, by 3-D elasticity.
    Bar(Bar),
    /// Tension alone.
    Membrane(Sheet),
    /// Motion in its own plane, by plane stress.
    Planar(Sheet),
    /// Bending out of its plane.
    Plate(Sheet),
    /// A spherical dome that bends, stretches and shears.
    Shell(Sheet),
    /// A bell, tube or bowl, by 3-D elasticity.
    Revolved(Revolved),
    /// A block with tunnels, by 3-D elasticity.
    Solid(Solid),
    /// Measured or typed modes.
    Table(Table),
    /// A plucked loop of delay.
    Wire(WireGuide),
    /// A blown one.
    Pipe(Pipe),
}

/// A body of revolution about z.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Revolved {
    /// The section of its wall in (r, z). It may touch the axis.
    pub profile: Contour,
}

named_enum! {
    /// A body's `type`.
    BodyKind "type" {
        String "string", Beam "beam", Bar "bar", Membrane "membrane", Planar "planar", Plate "plate",
        Shell "shell", Revolved "revolved", Solid "solid", Table "table", Wire "wire", Pipe "pipe"
    }
}

named_enum! {
    /// Whether shear and rotary inertia count.
    Theory "theory" { Thin "thin", Thick "thick" }
}

impl Body {
    /// Its `type`.
    pub fn kind(&self) -> BodyKind {
        match self {
            Self::String(_) => BodyKind::String,
            Self::Beam(_) => BodyKind::Beam,
            Self::Bar(_) => BodyKind::Bar,
            Self::Membrane(_) => BodyKind::Membrane,
            Self::Planar(_) => BodyKind::Planar,
            Self::Plate(_) => BodyKind::Plate,
            Self::Shell(_) => BodyKind::Shell,
            Self::Revolved(_) => BodyKind::Revolved,
            Self::Solid(_) => BodyKind::Solid,
            Self::Table(_) => BodyKind::Table,
            Self::Wire(_) => BodyKind::Wire,
            Self::Pipe(_) => BodyKind::Pipe,
        }
    }

    /// The theory that solves it, in words.
    pub fn theory(&self) -> &'static str {
        match self {
            Self::String(_) => "a stiff string",
            Self::Beam(Beam { theory: Some(Theory::Thin), .. }) => "an Euler-Bernoulli beam",
            Self::Beam(_) => "a Timoshenko beam",
            Self::Membrane(_) => "a membrane",
            Self::Planar(_) => "plane stress",
            Self::Plate(Sheet { theory: Some(Theory::Thin), .. }) => "a Kirchhoff plate",
            Self::Plate(_) => "a Mindlin plate",
            Self::Shell(_) => "a shear-deformable shell",
            Self::Bar(_) | Self::Revolved(_) | Self::Solid(_) => "3-D elasticity",
            Self::Table(_) => "typed or measured modes, not solved",
            Self::Wire(_) | Self::Pipe(_) => "a waveguide, not solved",
        }
    }

    /// Whether it is solved, and not given by its sound.
    pub fn has_shape(&self) -> bool {
        !matches!(self, Self::Table(_) | Self::Wire(_) | Self::Pipe(_))
    }

    /// Whether it has a nonlinear theory.
    pub fn can_stretch(&self) -> bool {
        matches!(self, Self::String(_) | Self::Membrane(_) | Self::Plate(_) | Self::Shell(_))
    }

    /// A wire's or a pipe's pitch.
    pub fn guide_hz(&self) -> Option<f64> {
        match *self {
            Self::Wire(WireGuide { hz, .. }) | Self::Pipe(Pipe { hz, .. }) => Some(hz),
            _ => None,
        }
    }

    /// Changes that, if it has one.
    pub fn set_guide_hz(&mut self, new_hz: f64) {
        if let Self::Wire(WireGuide { hz, .. }) | Self::Pipe(Pipe { hz, .. }) = self {
            *hz = new_hz;
        }
    }

    /// The sheet that it is cut from, if it is.
    pub fn sheet(&self) -> Option<&Sheet> {
        match self {
            Self::Membrane(sheet)
            | Self::Planar(sheet)
            | Self::Plate(sheet)
            | Self::Shell(sheet) => Some(sheet),
            _ => None,
        }
    }

    /// The same, to change.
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
            (_, Some(own)) => [vec![own.outline], own.holes].concat(),
            _ => Vec::new(),
        }
    }

    /// Its separate pieces.
    pub fn part_count(&self) -> usize {
        self.sheet().map_or(1, |sheet| sheet.parts.len().max(1))
    }

    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        match self {
            Self::String(wire) => wire.validate(),
            Self::Beam(beam) => beam.validate(),
            Self::Bar(bar) => bar.validate(),
            Self::Membrane(sheet)
            | Self::Planar(sheet)
            | Self::Plate(sheet)
            | Self::Shell(sheet) => sheet.validate(self.kind()),
            Self::Revolved(body) => body.profile.validate().map_err(|fault| fault.under("profile")),
            Self::Solid(solid) => solid.validate(),
            Self::Table(table) => table.validate(),
            Self::Wire(wire) => wire.validate(),
            Self::Pipe(pipe) => pipe.validate(),
        }
    }
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Entries::deserialize(source)?.read_as(
            "type",
            &[
                ("string", |entries| entries.read().map(Self::String)),
                ("beam", |entries| entries.read().map(Self::Beam)),
                ("bar", |entries| entries.read().map(Self::Bar)),
                ("membrane", |entries| entries.read().map(Self::Membrane)),
                ("planar", |entries| entries.read().map(Self::Planar)),
                ("plate", |entries| entries.read().map(Self::Plate)),
                ("shell", |entries| entries.read().map(Self::Shell)),
                ("revolved", |entries| entries.read().map(Self::Revolved)),
                ("solid", |entries| entries.read().map(Self::Solid)),
                ("table", |entries| entries.read().map(Self::Table)),
                ("wire", |entries| entries.read().map(Self::Wire)),
                ("pipe", |entries| entries.read().map(Self::Pipe)),
            ],
        )
    }
}
