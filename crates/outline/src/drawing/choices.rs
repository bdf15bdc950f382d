//! What a user may say of a drawing.

use std::fmt::{self, Display};
use std::str::FromStr;

/// What a drawing does not say, or says wrongly. The default takes the drawing as it shows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Choices {
    /// The length of the drawing's unit, whatever it declares.
    pub unit_mm: Option<f64>,
    /// The width to scale the material to.
    pub width_mm: Option<f64>,
    /// The only layers to read, in any letter case; when empty, all but a shop drawing's notes.
    pub layers: Vec<String>,
    /// The only colours to read, by name or as `#rrggbb`; when empty, all.
    pub colours: Vec<String>,
    /// The width of a cut along each open line within the material, and each shared line.
    pub kerf_mm: Option<f64>,
    /// The exceptions to what is taken by default. Of two that name the same line, the later holds.
    pub picks: Vec<Pick>,
    /// If the drawing is the profile of a revolved body, where its axis is.
    pub axis: Option<AxisChoice>,
}

/// An exception to what is taken by default.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pick {
    /// Takes the target.
    Keep(Target),
    /// Leaves the target out.
    LeaveOut(Target),
}

/// Some of a drawing's lines.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Target {
    /// The contour or open line nearest to a place, in the drawing's own millimetres with y upward.
    LineAt([f64; 2]),
    /// A rectangle that matches the page.
    Border,
    /// Dashed lines, and layers that are not plotted.
    Guides,
    /// Invisible shapes, and layers that are off or frozen.
    Hidden,
    /// Lines that are part of no contour.
    OpenLines,
    /// Regions, solids and other entities that cannot be read.
    Unreadable,
}

/// Where the axis of a profile lies. Only one that the drawing shows can be horizontal.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AxisChoice {
    /// The axis is where the drawing shows it to be.
    AsDrawn,
    /// The axis is at the profile's left edge.
    Left,
    /// The axis is at the profile's right edge.
    Right,
    /// The axis is at this x, in the drawing's own millimetres.
    AtX(f64),
}

const NAMES: [(&str, Target); 5] = [
    ("border", Target::Border),
    ("guides", Target::Guides),
    ("hidden", Target::Hidden),
    ("open", Target::OpenLines),
    ("unreadable", Target::Unreadable),
];

impl Choices {
    /// Chooses a unit, and moves the places that were picked with the lines that they name.
    /// `declared_mm` is the length of the drawing's own unit.
    pub fn change_unit(&mut self, unit_mm: Option<f64>, declared_mm: f64) {
        let scale = unit_mm.unwrap_or(declared_mm) / self.unit_mm.unwrap_or(declared_mm);
        self.unit_mm = unit_mm;
        for Pick::Keep(target) | Pick::LeaveOut(target) in &mut self.picks {
            if let Target::LineAt(place_mm) = target {
                *place_mm = place_mm.map(|mm| mm * scale);
            }
        }
        if let Some(AxisChoice::AtX(x_mm)) = &mut self.axis {
            *x_mm *= scale;
        }
    }

    /// Whether the last pick of a target keeps it, if any pick names it.
    pub fn keeps(&self, target: Target) -> Option<bool> {
        self.picks.iter().rev().find(|pick| pick.target() == target).map(Pick::is_kept)
    }
}

impl Pick {
    /// The lines that the pick names.
    pub fn target(&self) -> Target {
        let (Self::Keep(target) | Self::LeaveOut(target)) = *self;
        target
    }

    pub(super) fn is_kept(&self) -> bool {
        matches!(self, Self::Keep(_))
    }
}

fn finite(typed: &str) -> Option<f64> {
    typed.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

impl FromStr for Target {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let named = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed.trim()));
        let place = || {
            let (x, y) = typed.trim().trim_matches(['(', ')']).split_once(',')?;
            Some(Self::LineAt([finite(x)?, finite(y)?]))
        };
        named
            .map(|&(_, target)| target)
            .or_else(place)
            .ok_or("is no place and no kind of line".into())
    }
}

impl Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::LineAt(place_mm) = self {
            let [x, y] = place_mm.map(|mm| (mm * 100.0).round() / 100.0 + 0.0);
            return write!(out, "{x},{y}");
        }
        out.write_str(NAMES.iter().find(|(_, target)| target == self).map_or("", |(name, _)| name))
    }
}

impl FromStr for AxisChoice {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        match typed.trim().to_lowercase().as_str() {
            "left" => Ok(Self::Left),
            "right" => Ok(Self::Right),
            x => finite(x).map(Self::AtX).ok_or("needs left, right, or an x in mm".into()),
        }
    }
}
