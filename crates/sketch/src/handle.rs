//! The sides from which a body is seen, and what can be picked there.

use eigentone_model::{Body, Layout};

use crate::{ContourId, FormHandle};

/// The side from which a body is seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Facing {
    /// The view along z, with x across and y up.
    Top,
    /// The view along y, with x across and z up, or a profile's r and z.
    Front,
    /// The view along x, with y across and z up.
    End,
}

impl Facing {
    /// The sides from which a body can be edited, the most useful first.
    pub fn all_for(body: &Body) -> &'static [Self] {
        match body.layout() {
            Layout::Box(_) if body.undercut().is_some() => &[Self::Front, Self::Top],
            Layout::Box(_) if body.facets().is_some() => &[Self::Top, Self::Front, Self::End],
            Layout::Box(_) => &[Self::Front, Self::Top, Self::End],
            Layout::Plan if body.form().is_some() => &[Self::Top, Self::Front],
            Layout::Line { .. } | Layout::Profile => &[Self::Front],
            Layout::Plan | Layout::Unshaped => &[Self::Top],
        }
    }

    /// The side on which a body's supports and masses are placed.
    pub fn of_fixtures(body: &Body) -> Self {
        if Self::all_for(body).contains(&Self::Top) { Self::Top } else { Self::Front }
    }

    /// The body's axes that run across and up.
    pub(crate) fn axes(self) -> [usize; 2] {
        match self {
            Self::Top => [0, 1],
            Self::Front => [0, 2],
            Self::End => [1, 2],
        }
    }
}

/// Something that can be picked and dragged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handle {
    /// The start of one piece of a contour.
    Point(ContourId, usize),
    /// One piece of a contour.
    Side(ContourId, usize),
    /// A cubic piece's first or second control point.
    Control(ContourId, usize, usize),
    /// A hole, or a part with all that is on it.
    Whole(ContourId),
    /// The body's size along x, y or z.
    Extent(usize),
    /// A point of a bar's undercut, in order of x.
    Undercut(usize),
    /// A point or a feature of a formed sheet.
    Form(FormHandle),
    /// The size of the whole drawing.
    Scale,
    /// One of the design's supports.
    Support(usize),
    /// One of the design's masses.
    Mass(usize),
}

impl Handle {
    /// The contour that the handle belongs to, if any.
    pub fn figure(self) -> Option<ContourId> {
        match self {
            Self::Point(id, _) | Self::Side(id, _) | Self::Control(id, ..) | Self::Whole(id) => {
                Some(id)
            }
            _ => None,
        }
    }
}
