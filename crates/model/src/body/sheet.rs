//! Bodies that are cut from a sheet: membranes, planar bodies, plates and shells.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capabilities::{Capabilities, Grain, Layout, Stiffness};
use crate::invalid::{Invalid, check_count, within, within_if_given};
use crate::{Contour, Theory, limits};

/// An outline with holes, or several.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sheet {
    /// The sheet's thickness. Required, unless every part has its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thickness_mm: Option<f64>,
    /// A plate's alone: thin is Kirchhoff's, and thick, the default, is Mindlin's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theory: Option<Theory>,
    /// The tension of a membrane. A membrane needs it, and no other body may have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tension_n_m: Option<f64>,
    /// The dome of a shell. A shell needs it, and no other body may have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dome: Option<Dome>,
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

/// Which of the four bodies a sheet is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SheetKind {
    Membrane,
    Planar,
    Plate,
    Shell,
}

impl SheetKind {
    fn name(self) -> &'static str {
        match self {
            Self::Membrane => "membrane",
            Self::Planar => "planar",
            Self::Plate => "plate",
            Self::Shell => "shell",
        }
    }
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

    /// Checks the sheet as a body of the type `kind`.
    pub(super) fn validate(&self, kind: SheetKind) -> Result<(), Invalid> {
        let particular = [
            ("theory", SheetKind::Plate, self.theory.is_some(), false),
            ("tension_n_m", SheetKind::Membrane, self.tension_n_m.is_some(), true),
            ("dome", SheetKind::Shell, self.dome.is_some(), true),
        ];
        for (field, owner, is_given, is_required) in particular {
            if is_given && kind != owner {
                return Err(Invalid::new(
                    field,
                    format!("belongs to a {}, not a {}", owner.name(), kind.name()),
                ));
            } else if !is_given && is_required && kind == owner {
                return Err(Invalid::new(field, "is missing"));
            }
        }
        within_if_given("thickness_mm", self.thickness_mm, limits::THICKNESS_MM)?;
        within_if_given("tension_n_m", self.tension_n_m, limits::TENSION)?;
        if let Some(Dome { radius_mm }) = self.dome {
            within("dome.radius_mm", radius_mm, limits::DOME_MM)?;
        }

        if self.outline.is_none() && self.parts.is_empty() {
            return Err(Invalid::new("outline", "is missing"));
        } else if !self.parts.is_empty() && (self.outline.is_some() || !self.holes.is_empty()) {
            return Err(Invalid::new("parts", "replace outline and holes; give one or the other"));
        }
        check_count("parts", self.parts.len(), limits::PARTS)?;
        let mut parts = self.each_part().into_iter().enumerate();
        parts.try_for_each(|(index, part)| {
            part.validate().map_err(|fault| self.fault_in_part(index, fault))
        })
    }

    pub(super) fn capabilities(&self, kind: SheetKind) -> Capabilities {
        let theory = match kind {
            SheetKind::Membrane => "a membrane",
            SheetKind::Planar => "plane stress",
            SheetKind::Plate if self.theory == Some(Theory::Thin) => "a Kirchhoff plate",
            SheetKind::Plate => "a Mindlin plate",
            SheetKind::Shell => "a shear-deformable shell",
        };
        let deflects = kind != SheetKind::Planar;
        Capabilities {
            stiffness: if kind == SheetKind::Membrane {
                Stiffness::Tension
            } else {
                Stiffness::Elastic
            },
            can_stretch: deflects,
            can_seal_cavity: deflects,
            grain: Grain::Turnable,
            ..Capabilities::solved(theory, Layout::Plan)
        }
    }
}

impl Part {
    fn validate(&self) -> Result<(), Invalid> {
        let thickness_mm = self.thickness_mm.ok_or(Invalid::new("thickness_mm", "is missing"))?;
        within("thickness_mm", thickness_mm, limits::THICKNESS_MM)?;
        self.outline.validate().map_err(|fault| fault.under("outline"))?;
        check_count("holes", self.holes.len(), limits::HOLES)?;
        Invalid::among("holes", &self.holes, Contour::validate)
    }
}
