//! The outlines and holes of a body that is cut from a sheet.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Contour, Form, Invalid, Theory};

/// An outline with holes, or several.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sheet {
    /// The sheet's thickness. Required, unless every part has its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thickness_mm: Option<f64>,
    /// A plate's alone: thin is Kirchhoff's, thick is Mindlin's, and 3d, the default, is 3-D elasticity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theory: Option<Theory>,
    /// The tension of a membrane. A membrane needs it, and no other body may have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tension_n_m: Option<f64>,
    /// The dome of a shell. A shell needs it, and no other body may have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dome: Option<Dome>,
    /// The heights and thicknesses of a formed sheet. A formed sheet needs it, and no other body may have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<Form>,
    /// The rim. Required, unless there are parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outline: Option<Contour>,
    /// The holes, which must lie inside the outline and clear of each other.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<Contour>,
    /// Separate pieces, in place of one outline and its holes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
}

/// One piece of a sheet, which rings on its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a part")]
pub struct Part {
    /// The part's thickness; the body's when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thickness_mm: Option<f64>,
    /// The rim.
    pub outline: Contour,
    /// The holes, which must lie inside the outline and clear of each other.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<Contour>,
}

/// A sphere whose top lies over the outline's centroid.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a dome")]
pub struct Dome {
    /// The radius of the dome's mid-surface.
    pub radius_mm: f64,
}

impl Sheet {
    /// The sheet's parts, or its one outline as a part, each with any thickness that it inherits.
    pub fn each_part(&self) -> Vec<Part> {
        (0..).map_while(|index| self.part(index)).collect()
    }

    /// One of [`Self::each_part`], by its index.
    pub fn part(&self, index: usize) -> Option<Part> {
        let part = match (&self.outline, index) {
            (Some(outline), 0) => {
                Part { thickness_mm: None, outline: outline.clone(), holes: self.holes.clone() }
            }
            _ => self.parts.get(index)?.clone(),
        };
        Some(Part { thickness_mm: part.thickness_mm.or(self.thickness_mm), ..part })
    }

    /// The holes of one part.
    pub fn holes_of(&self, part: usize) -> &[Contour] {
        self.parts.get(part).map_or(&self.holes, |part| &part.holes)
    }

    /// A fault in one of [`Self::each_part`], as seen from the body.
    pub fn fault_in_part(&self, index: usize, fault: Invalid) -> Invalid {
        if self.parts.is_empty() { fault } else { fault.under(&format!("parts[{index}]")) }
    }
}
