//! A closed curve in a plane.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::invalid::{Invalid, check_count, within};
use crate::json::Entries;
use crate::limits;

/// An outline, a hole or a profile. It may wind either way.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "shape", rename_all = "lowercase")]
pub enum Contour {
    /// A rectangle, with its sides along the axes.
    Rectangle(Rectangle),
    /// A circle.
    Circle(Circle),
    /// A polygon.
    Polygon(Polygon),
    /// Lines, arcs and cubic curves.
    Path(Path),
}

/// A rectangle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rectangle {
    /// Along x.
    pub width_mm: f64,
    /// Along y.
    pub height_mm: f64,
    /// Its lower left corner.
    #[serde(default)]
    pub origin_mm: [f64; 2],
}

/// A circle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Circle {
    /// Its radius.
    pub radius_mm: f64,
    /// Its centre.
    #[serde(default)]
    pub center_mm: [f64; 2],
}

/// A polygon.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Polygon {
    /// Its corners. They may repeat or lie in line.
    pub points_mm: Vec<[f64; 2]>,
}

/// A run of segments. A straight line closes it, if it does not end at its start.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Path {
    /// Where it starts.
    pub start_mm: [f64; 2],
    /// Each starts where the last one ends.
    pub segments: Vec<Segment>,
}

/// A line, an arc or a cubic curve.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a segment")]
pub struct Segment {
    /// Where it ends.
    pub to_mm: [f64; 2],
    /// For an arc, the tangent of a quarter of its angle; positive if it turns anticlockwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bulge: Option<f64>,
    /// For a cubic Bézier curve, its two control points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub controls_mm: Option<[[f64; 2]; 2]>,
}

impl Segment {
    /// A straight line.
    pub fn line(to_mm: [f64; 2]) -> Self {
        Self { to_mm, bulge: None, controls_mm: None }
    }

    fn validate(&self) -> Result<(), Invalid> {
        check_place("to_mm", &self.to_mm)?;
        match (self.bulge, self.controls_mm) {
            (Some(_), Some(_)) => Err(Invalid::new("", "has both a bulge and controls_mm")),
            (Some(bulge), _) => within("bulge", bulge, limits::BULGE),
            (_, Some(controls)) => check_place("controls_mm", controls.as_flattened()),
            _ => Ok(()),
        }
    }
}

impl Contour {
    /// The contour as a path.
    pub fn to_path(&self) -> Path {
        let through = |points: &[[f64; 2]], bulge: Option<f64>| Path {
            start_mm: points.last().copied().unwrap_or_default(),
            segments: points.iter().map(|&to| Segment { bulge, ..Segment::line(to) }).collect(),
        };
        match *self {
            Self::Rectangle(Rectangle { width_mm, height_mm, origin_mm: [x, y] }) => {
                let right = x + width_mm;
                let top = y + height_mm;
                through(&[[right, y], [right, top], [x, top], [x, y]], None)
            }
            Self::Circle(Circle { radius_mm, center_mm: [x, y] }) => {
                through(&[[x - radius_mm, y], [x + radius_mm, y]], Some(1.0))
            }
            Self::Polygon(ref polygon) => through(&polygon.points_mm, None),
            Self::Path(ref path) => path.clone(),
        }
    }

    /// Checks the contour's numbers. Whether it crosses itself is a matter for geometry.
    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        match self {
            Self::Rectangle(rectangle) => {
                within("width_mm", rectangle.width_mm, limits::SIZE_MM)?;
                within("height_mm", rectangle.height_mm, limits::SIZE_MM)?;
                check_place("origin_mm", &rectangle.origin_mm)
            }
            Self::Circle(circle) => {
                within("radius_mm", circle.radius_mm, limits::SIZE_MM)?;
                check_place("center_mm", &circle.center_mm)
            }
            Self::Polygon(Polygon { points_mm }) => {
                check_count("points_mm", points_mm.len(), limits::CONTOUR_POINTS)?;
                check_place("points_mm", points_mm.as_flattened())
            }
            Self::Path(Path { start_mm, segments }) => {
                check_count("segments", segments.len(), limits::CONTOUR_POINTS)?;
                check_place("start_mm", start_mm)?;
                Invalid::among("segments", segments, Segment::validate)
            }
        }
    }
}

pub(crate) fn check_place(field: &str, coordinates_mm: &[f64]) -> Result<(), Invalid> {
    coordinates_mm.iter().try_for_each(|&mm| within(field, mm, limits::PLACE_MM))
}

impl<'de> Deserialize<'de> for Contour {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Entries::deserialize(source)?.read_as(
            "shape",
            &[
                ("rectangle", |entries| entries.read().map(Self::Rectangle)),
                ("circle", |entries| entries.read().map(Self::Circle)),
                ("polygon", |entries| entries.read().map(Self::Polygon)),
                ("path", |entries| entries.read().map(Self::Path)),
            ],
        )
    }
}
