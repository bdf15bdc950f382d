//! The formats that can be exported, and the bodies that each suits.

use std::str::FromStr;

use eigentone_model::{Body, Capabilities, Stiffness, Tool};
use itertools::Itertools;

use crate::output::Kind;

/// A kind of file that can be exported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs, reason = "`about` says what each is")]
pub enum Format {
    Dxf,
    Svg,
    Pdf,
    Stl,
    Csv,
    Sfz,
    Faust,
    Modes,
}

impl Format {
    /// Every format, with those for the workshop first.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// What the format is, in a few words.
    pub fn about(self) -> &'static str {
        match self {
            Self::Dxf => "DXF drawing, for CAD and cutting machines",
            Self::Svg => "SVG drawing, at full size",
            Self::Pdf => "PDF templates, tiled over pages",
            Self::Stl => "STL solids, for printing or milling",
            Self::Csv => "CSV cut list",
            Self::Sfz => "SFZ sample library, in a folder",
            Self::Faust => "Faust instrument",
            Self::Modes => "JSON mode table, for a game engine",
        }
    }

    /// The ending of the format's file; a folder has none.
    pub fn extension(self) -> &'static str {
        if self == Self::Sfz { "" } else { self.kind().extension() }
    }

    /// The kind of the format's main file.
    pub fn kind(self) -> Kind {
        match self {
            Self::Dxf => Kind::Dxf,
            Self::Svg => Kind::Svg,
            Self::Pdf => Kind::Pdf,
            Self::Stl => Kind::Stl,
            Self::Csv => Kind::CutList,
            Self::Sfz => Kind::Sfz,
            Self::Faust => Kind::Faust,
            Self::Modes => Kind::ModeTable,
        }
    }

    /// Whether the format shows shapes with notes on them.
    pub fn is_drawing(self) -> bool {
        matches!(self, Self::Dxf | Self::Svg | Self::Pdf)
    }

    /// Why the format makes no sense for a body, if it does not.
    pub fn objection(self, body: &Body) -> Option<String> {
        let Capabilities { default_tool, stiffness, .. } = body.capabilities();
        let cause = match self {
            Self::Sfz => return None,
            _ if default_tool == Tool::Blow => "has no shape, and needs its jet; export it as sfz",
            Self::Faust | Self::Modes => return None,
            _ if !body.has_shape() => "has no shape; export it as sfz, faust or modes",
            Self::Csv => return None,
            _ if stiffness == Stiffness::TensionAndBending => {
                "has no shape to cut; csv lists its length"
            }
            Self::Stl if stiffness == Stiffness::Tension => "is no solid; dxf, svg and pdf draw it",
            _ => return None,
        };
        Some(format!("a {} {cause}", body.kind()))
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let is_named = |format: &Self| format.to_string().eq_ignore_ascii_case(typed.trim());

        Self::ALL
            .iter()
            .copied()
            .find(is_named)
            .ok_or(format!("the formats are {}", Self::ALL.iter().join(", ")))
    }
}
