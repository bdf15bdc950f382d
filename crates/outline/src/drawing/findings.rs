//! What was left out of a drawing or healed in it, counted and marked for a picture.

use std::collections::BTreeMap;

use eigentone_model::ExtremeByValue;

use super::stroke::Stroke;
use super::{Pick, Remedy, Target};
use crate::Point;
use crate::point::distance_to_polyline;

/// Why something is not material.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "`words` explains each")]
pub enum Omission {
    Backdrop,
    Border,
    Invisible,
    Hidden,
    Unplotted,
    Dashed,
    Notes,
    OtherLayer,
    OtherColour,
    Picked,
    OpenLine,
    Stray,
    Speck,
    Marker,
    Text,
    Image,
    Dimension,
    Hatch,
    Construction,
    PaperSpace,
    Unreadable,
}

/// A flaw that was healed, or a line that was made a cut.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "`words` explains each")]
pub enum Repair {
    Gap,
    Unclosed,
    Doubled,
    Overlap,
    Cut,
}

/// What a mark in the picture stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A closed edge of the material.
    Edge,
    /// A line that was taken, in a drawing that gives no part.
    Line,
    /// A line that was left out.
    LeftOut(Omission),
    /// A line or a place that was healed.
    Healed(Repair),
    /// The axis of a profile.
    Axis,
    /// The line or the place that a fault names.
    Fault,
}

/// A polyline, or one place, in the drawing's own millimetres with y upward.
#[derive(Debug, Clone)]
pub struct Mark {
    /// What the mark stands for.
    pub role: Role,
    /// The mark's points; there is at least one.
    pub points_mm: Vec<Point>,
}

/// Something that was assumed, and that the user should check.
#[derive(Debug, Clone, PartialEq)]
pub struct Caveat {
    /// What was assumed, in words that name no option.
    pub words: String,
    /// The ways in which the user can say otherwise.
    pub remedies: Vec<Remedy>,
}

/// All that is said of a drawing besides its material.
#[derive(Debug, Clone, Default)]
pub struct Findings {
    /// How many things were left out for each reason.
    pub left_out: BTreeMap<Omission, usize>,
    /// How many flaws of each kind were healed.
    pub healed: BTreeMap<Repair, usize>,
    /// The assumptions that the user should check.
    pub caveats: Vec<Caveat>,
    /// The lines and places that make a picture of the reading.
    pub marks: Vec<Mark>,
}

impl Omission {
    /// The omission's name in reports, and then what one is called and what several are called.
    fn names(self) -> [&'static str; 3] {
        match self {
            Self::Backdrop => ["backdrop", "backdrop", "backdrops"],
            Self::Border => ["border", "border round the page", "lines that border the page"],
            Self::Invisible => ["invisible", "invisible shape", "invisible shapes"],
            Self::Hidden => ["hidden", "hidden or frozen line", "hidden or frozen lines"],
            Self::Unplotted => {
                ["unplotted", "line that is not plotted", "lines that are not plotted"]
            }
            Self::Dashed => ["dashed", "dashed line", "dashed lines"],
            Self::Notes => ["notes", "line on the layer NOTES", "lines on the layer NOTES"],
            Self::OtherLayer => ["other_layer", "line on another layer", "lines on other layers"],
            Self::OtherColour => {
                ["other_colour", "line of another colour", "lines of other colours"]
            }
            Self::Picked => ["picked", "line that you picked", "lines that you picked"],
            Self::OpenLine => ["open", "open line", "open lines"],
            Self::Stray => ["stray", "open line off the material", "open lines off the material"],
            Self::Speck => ["speck", "speck", "specks"],
            Self::Marker => ["marker", "kind of marker", "kinds of marker"],
            Self::Text => ["text", "piece of text", "pieces of text"],
            Self::Image => ["image", "image", "images"],
            Self::Dimension => ["dimension", "dimension or leader", "dimensions and leaders"],
            Self::Hatch => ["hatch", "hatch", "hatches"],
            Self::Construction => ["construction", "point or ray", "points and rays"],
            Self::PaperSpace => ["paper_space", "entity in paper space", "entities in paper space"],
            Self::Unreadable => ["unreadable", "unreadable entity", "unreadable entities"],
        }
    }

    /// The omission's name in reports for scripts.
    pub fn key(self) -> &'static str {
        self.names()[0]
    }

    /// A count of such omissions in words, such as `2 dashed lines`.
    pub fn words(self, count: usize) -> String {
        format!("{count} {}", self.names()[if count == 1 { 1 } else { 2 }])
    }

    /// Whether a line that was left out for this reason can be picked to be kept.
    fn can_be_kept(self) -> bool {
        !matches!(self, Self::OpenLine | Self::Stray | Self::Speck)
    }
}

impl Repair {
    fn names(self) -> [&'static str; 3] {
        match self {
            Self::Gap => ["gap", "gap joined", "gaps joined"],
            Self::Unclosed => ["unclosed", "filled path closed", "filled paths closed"],
            Self::Doubled => ["doubled", "doubled line taken once", "doubled lines taken once"],
            Self::Overlap => ["overlap", "overlap of shapes merged", "overlaps of shapes merged"],
            Self::Cut => ["cut", "line cut to the kerf", "lines cut to the kerf"],
        }
    }

    /// The repair's name in reports for scripts.
    pub fn key(self) -> &'static str {
        self.names()[0]
    }

    /// A count of such repairs in words, such as `2 gaps joined`.
    pub fn words(self, count: usize) -> String {
        format!("{count} {}", self.names()[if count == 1 { 1 } else { 2 }])
    }
}

impl Findings {
    pub(super) fn leave_out(&mut self, omission: Omission, stroke: &Stroke) {
        *self.left_out.entry(omission).or_default() += 1;
        self.mark(Role::LeftOut(omission), stroke);
    }

    pub(super) fn heal(&mut self, repair: Repair, stroke: &Stroke) {
        *self.healed.entry(repair).or_default() += 1;
        self.mark(Role::Healed(repair), stroke);
    }

    pub(super) fn caveat(&mut self, words: impl Into<String>, remedies: Vec<Remedy>) {
        self.caveats.push(Caveat { words: words.into(), remedies });
    }

    pub(super) fn mark(&mut self, role: Role, stroke: &Stroke) {
        // Under a pixel when the stroke fills a screen.
        let sag = 2e-4 * stroke.rough_length();
        self.marks.push(Mark { role, points_mm: stroke.points(sag) });
    }

    /// The pick that reverses what became of the line nearest to a place, if one is within reach.
    pub fn pick_at(&self, place_mm: Point, reach_mm: f64) -> Option<Pick> {
        let choice = |mark: &Mark| {
            let is_kept = match mark.role {
                Role::LeftOut(omission) if omission.can_be_kept() => true,
                Role::Edge | Role::Line | Role::Healed(Repair::Cut) => false,
                _ => return None,
            };
            Some((distance_to_polyline(&mark.points_mm, place_mm), is_kept))
        };
        let (distance, is_kept) =
            self.marks.iter().filter_map(choice).min_by_value(|&(distance, _)| distance)?;
        let pick = if is_kept { Pick::Keep } else { Pick::LeaveOut };
        (distance <= reach_mm).then_some(pick(Target::LineAt(place_mm.into())))
    }
}
