//! Reading SVG and DXF drawings into the parts of a sheet, or the profile of a revolved body.
//!
//! A file becomes a [`Drawing`]: its lines, each with its layer and paint. [`Drawing::read`] then
//! works through them under the user's [`Choices`]:
//!
//! 1. `selection` and `page` leave out what is not material: guides, backdrops and borders.
//! 2. `healing` joins the rest into closed contours and some open lines.
//! 3. `nesting` tells outlines from holes, and `open_lines` decides what each open line is.
//! 4. `kerf` cuts along those that are cuts, and `profile` finds the axis of a revolved body.
//!
//! Lengths are in millimetres at the drawing's own coordinates, where its author can look for them.

mod choices;
mod chords;
mod colour;
mod curve;
mod dxf;
mod entity;
mod fault;
mod findings;
mod groups;
mod healing;
mod kerf;
mod nesting;
mod open_lines;
mod overlay;
mod page;
mod profile;
mod reading;
mod selection;
mod stroke;
mod svg;
mod tolerances;
mod units;

use std::collections::{BTreeMap, BTreeSet};

pub use choices::{AxisChoice, Choices, Pick, Target};
pub use colour::Colour;
use eigentone_model::Part;
use entity::{Entity, Style, Unreadable};
pub use fault::{DrawingFault, Remedy};
pub use findings::{Caveat, Findings, Mark, Omission, Repair, Role};

use crate::Point;

/// The segments of one drawing, with its blocks expanded.
const MAX_SEGMENTS: usize = 500_000;
/// The limit on any coordinate, in the drawing's units. It keeps squares and areas finite.
const MAX_COORDINATE: f64 = 1e15;

/// A drawing's lines, in its own units, with y upward.
#[derive(Debug, Clone, Default)]
pub struct Drawing {
    /// The lines, in the order in which they are painted.
    entities: Vec<Entity>,
    unreadable: Vec<Unreadable>,
    /// How many things of each kind are never material, and so were not read.
    skipped: BTreeMap<Omission, usize>,
    page: Option<[Point; 2]>,
    /// Whether the drawing is from CAD, where the origin may be meant and the unit is often left
    /// unset.
    is_cad: bool,
    /// What was assumed in reading the file.
    caveats: Vec<Caveat>,
    /// The length of its unit, as it declares or as is usual for its format.
    pub unit_mm: f64,
    /// What was assumed of the drawing's unit, if it declares none.
    pub assumption: Option<&'static str>,
}

/// What a drawing gives under some choices.
#[derive(Debug, Clone)]
pub struct Reading {
    /// The material, or why there is none.
    pub cutout: Result<Cutout, DrawingFault>,
    /// What was left out and healed, as far as the reading came.
    pub findings: Findings,
}

/// The material that a drawing bounds. The lower left corner of its box is at the origin, except
/// that a profile keeps its distance from its axis, which is x = 0.
#[derive(Debug, Clone)]
pub struct Cutout {
    /// The separate parts, largest first. A profile is one part with no holes.
    pub parts: Vec<Part>,
    /// The size of the box round all the parts.
    pub size_mm: [f64; 2],
    /// The area of the material, less the holes.
    pub area_mm2: f64,
    /// A profile's greatest distance from its axis.
    pub radius_mm: Option<f64>,
}

impl Drawing {
    /// The largest file that is read.
    pub const MAX_BYTES: u64 = 64 << 20;

    /// The layers that have lines which are not hidden, in order of name.
    pub fn layers(&self) -> Vec<&str> {
        let names = self.shown_styles().flat_map(|style| style.layers.iter().map(String::as_str));
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The colours of the lines and fills that are not hidden.
    pub fn colours(&self) -> Vec<Colour> {
        self.shown_styles().flat_map(Style::colours).collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn shown_styles(&self) -> impl Iterator<Item = &Style> {
        let styles = self.entities.iter().map(|entity| &*entity.style);
        styles
            .filter(|style| !matches!(style.omission, Some(Omission::Hidden | Omission::Invisible)))
    }

    /// Drops lines of no length, and refuses coordinates that arithmetic cannot work with.
    fn checked(mut self) -> Result<Self, DrawingFault> {
        self.entities.retain(|entity| !entity.stroke.path.segments.is_empty());
        let shown =
            self.entities.iter().filter(|entity| entity.style.omission != Some(Omission::Hidden));
        if shown.map(|entity| entity.stroke.path.segments.len()).sum::<usize>() > MAX_SEGMENTS {
            return Err(too_many_segments());
        }
        let is_sound = |entity: &Entity| {
            let points = entity.stroke.points(f64::INFINITY);
            points.iter().flatten().all(|coordinate| coordinate.abs() < MAX_COORDINATE)
        };
        self.entities.retain(|entity| entity.style.omission.is_none() || is_sound(entity));
        if self.entities.iter().all(is_sound) {
            return Ok(self);
        }
        Err(format!("has a coordinate that is not a finite number under {MAX_COORDINATE:e}").into())
    }
}

fn too_many_segments() -> DrawingFault {
    format!("has more than the limit of {MAX_SEGMENTS} segments").into()
}
