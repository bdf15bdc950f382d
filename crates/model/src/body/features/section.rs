//! The cross-section of a body that lies along a line.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::invalid::{Invalid, within};
use crate::json::Entries;
use crate::limits;

/// A beam's cross-section.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "shape", rename_all = "lowercase")]
pub enum Section {
    /// A solid rectangle.
    Rectangle(Flat),
    /// Round; a wall of half the diameter makes a rod.
    Tube(Tube),
    /// Square and hollow, with sharp corners.
    #[serde(rename = "square-tube")]
    SquareTube(SquareTube),
}

/// A rectangular section.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Flat {
    /// Along y.
    pub width_mm: f64,
    /// Along z.
    pub thickness_mm: f64,
}

/// A round, hollow section.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tube {
    /// The tube's outer diameter.
    pub outer_diameter_mm: f64,
    /// The wall's thickness.
    pub wall_mm: f64,
}

/// A square, hollow section.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SquareTube {
    /// Each side, measured outside.
    pub width_mm: f64,
    /// The wall's thickness.
    pub wall_mm: f64,
}

impl Section {
    /// The section's extent along y and along z.
    pub fn across_mm(self) -> [f64; 2] {
        match self {
            Self::Rectangle(flat) => [flat.width_mm, flat.thickness_mm],
            Self::Tube(tube) => [tube.outer_diameter_mm; 2],
            Self::SquareTube(tube) => [tube.width_mm; 2],
        }
    }

    /// The wall of a round or a square tube.
    pub fn wall_mm(self) -> Option<f64> {
        match self {
            Self::Rectangle(_) => None,
            Self::Tube(Tube { wall_mm, .. }) | Self::SquareTube(SquareTube { wall_mm, .. }) => {
                Some(wall_mm)
            }
        }
    }

    pub(crate) fn validate(self) -> Result<(), Invalid> {
        match self {
            Self::Rectangle(Flat { width_mm, thickness_mm }) => {
                within("width_mm", width_mm, limits::SIZE_MM)?;
                within("thickness_mm", thickness_mm, limits::THICKNESS_MM)
            }
            Self::Tube(Tube { outer_diameter_mm, wall_mm }) => {
                within("outer_diameter_mm", outer_diameter_mm, limits::SIZE_MM)?;
                let walls_mm = *limits::THICKNESS_MM.start()..=outer_diameter_mm / 2.0;
                within("wall_mm", wall_mm, walls_mm)
            }
            Self::SquareTube(SquareTube { width_mm, wall_mm }) => {
                within("width_mm", width_mm, limits::SIZE_MM)?;
                within("wall_mm", wall_mm, width_mm / 200.0..=0.45 * width_mm)
            }
        }
    }
}

impl<'de> Deserialize<'de> for Section {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Entries::deserialize(source)?.read_as(
            "shape",
            &[
                ("rectangle", |entries| entries.read().map(Self::Rectangle)),
                ("tube", |entries| entries.read().map(Self::Tube)),
                ("square-tube", |entries| entries.read().map(Self::SquareTube)),
            ],
        )
    }
}
