//! What is fixed to a body: supports and added masses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::contour::check_place;
use crate::invalid::{Invalid, within, within_if_given};
use crate::json::named_enum;
use crate::{Body, limits};

/// A true point would never converge, so a point is a patch of this radius unless it says otherwise.
const PATCH_RADIUS_MM: f64 = 3.0;

/// A place that is held. It has one of `edge`, `hole`, `from_mm` with `to_mm`, and `at_mm`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a support")]
pub struct Support {
    /// A pinned place may turn, and a clamped one may not.
    #[serde(rename = "type")]
    pub grip: Grip,
    /// Which part, from 0; the first when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<usize>,
    /// The whole rim.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edge: Option<Edge>,
    /// The rim of one hole, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hole: Option<usize>,
    /// One end of a straight stretch of boundary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_mm: Option<[f64; 2]>,
    /// The other end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_mm: Option<[f64; 2]>,
    /// A place along a string or beam, or the centre of a patch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_mm: Option<Place>,
    /// The radius of the patch; 3 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius_mm: Option<f64>,
}

/// A weight that moves with the body, and adds no stiffness.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a mass")]
pub struct Mass {
    /// The mass, which is spread evenly over its patch.
    pub mass_g: f64,
    /// Which part, from 0; the first when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<usize>,
    /// A place along a string or beam, or the centre of a patch.
    pub at_mm: Place,
    /// The radius of the patch; 3 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius_mm: Option<f64>,
}

/// A place on a body.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a distance along a beam, or a point [x, y]")]
pub enum Place {
    /// From the start of a string or beam.
    Along(f64),
    /// (x, y) on a sheet or on the top of a bar or block, or (r, z) on a profile.
    Point([f64; 2]),
}

named_enum! {
    /// How firmly a place is held.
    Grip "support" { Pinned "pinned", Clamped "clamped" }
}

named_enum! {
    /// A whole boundary.
    Edge "edge" { Outer "outer" }
}

/// A disc on a body, or a point on a line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Patch {
    /// The patch's centre; on a line, `[x, 0]`.
    pub centre_mm: [f64; 2],
    /// The patch's radius.
    pub radius_mm: f64,
}

impl Place {
    /// The place's image under a map of the plan, in which a place along a line is `[x, 0]`.
    #[must_use]
    pub fn moved(self, map: impl Fn([f64; 2]) -> [f64; 2]) -> Self {
        match self {
            Self::Along(x) => Self::Along(map([x, 0.0])[0]),
            Self::Point(point) => Self::Point(map(point)),
        }
    }
}

impl Patch {
    /// The patch's centre, in metres.
    pub fn centre_m(self) -> [f64; 2] {
        self.centre_mm.map(|mm| mm / 1e3)
    }

    /// The patch's radius, in metres.
    pub fn radius_m(self) -> f64 {
        self.radius_mm / 1e3
    }

    fn new(place: Place, radius_mm: Option<f64>) -> Self {
        let centre_mm = match place {
            Place::Along(x) => [x, 0.0],
            Place::Point(point) => point,
        };
        Self { centre_mm, radius_mm: radius_mm.unwrap_or(PATCH_RADIUS_MM) }
    }
}

impl Support {
    /// The support's patch, if it is at one.
    pub fn patch(&self) -> Option<Patch> {
        self.at_mm.map(|place| Patch::new(place, self.radius_mm))
    }

    pub(crate) fn validate(&self, body: &Body) -> Result<(), Invalid> {
        body.check_part(self.part)?;
        let places = [
            self.edge.is_some(),
            self.hole.is_some(),
            self.from_mm.is_some(),
            self.at_mm.is_some(),
        ];
        if places.iter().filter(|&&is_given| is_given).count() != 1
            || self.from_mm.is_some() != self.to_mm.is_some()
        {
            return Err(Invalid::new("", "needs one of edge, hole, from_mm with to_mm, and at_mm"));
        }
        if let Some(place) = self.at_mm {
            return validate_patch(place, self.radius_mm, body);
        } else if self.radius_mm.is_some() {
            return Err(Invalid::new("radius_mm", "belongs to a patch, which needs at_mm"));
        } else if body.layout().line_length_mm().is_some() {
            return Err(Invalid::new(
                "at_mm",
                format!("is missing; a {} is held at a place along it", body.kind()),
            ));
        }
        for (field, end) in [("from_mm", self.from_mm), ("to_mm", self.to_mm)] {
            check_place(field, &end.unwrap_or_default())?;
        }
        let holes = body.sheet().map_or(0, |sheet| sheet.holes_of(self.part.unwrap_or(0)).len());
        match self.hole.filter(|&hole| hole >= holes) {
            Some(hole) => Err(Invalid::new(
                "hole",
                format!("there is no hole {hole}; there are {holes}, counted from 0"),
            )),
            None => Ok(()),
        }
    }
}

impl Mass {
    /// The patch that the mass sits on.
    pub fn patch(&self) -> Patch {
        Patch::new(self.at_mm, self.radius_mm)
    }

    pub(crate) fn validate(&self, body: &Body) -> Result<(), Invalid> {
        body.check_part(self.part)?;
        within("mass_g", self.mass_g, limits::MASS_G)?;
        validate_patch(self.at_mm, self.radius_mm, body)
    }
}

fn validate_patch(place: Place, radius_mm: Option<f64>, body: &Body) -> Result<(), Invalid> {
    within_if_given("radius_mm", radius_mm, limits::SIZE_MM)?;
    match (place, body.layout().line_length_mm()) {
        (Place::Along(x), Some(length_mm)) => within("at_mm", x, 0.0..=length_mm),
        (Place::Point(point), None) => check_place("at_mm", &point),
        (_, Some(_)) => {
            Err(Invalid::new("at_mm", format!("must be one distance along the {}", body.kind())))
        }
        (_, None) => Err(Invalid::new("at_mm", "must be a point, such as [40, 25]")),
    }
}
