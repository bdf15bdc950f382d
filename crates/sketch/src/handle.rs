//! The sides from which a body is seen, and what can be picked there.

use eigentone_model::Body;

use crate::FigureId;

/// The side from which a body is seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Facing {
    /// x and y.
    Top,
    /// x and z, or a profile's r and z.
    Front,
    /// y and z.
    End,
}

impl Facing {
    /// Those from which a body can be changed, the most useful first.
    pub fn all_for(body: &Body) -> &'static [Self] {
        match body {
            Body::Bar(_) => &[Self::Front, Self::Top],
            Body::Solid(_) => &[Self::Front, Self::Top, Self::End],
            Body::String(_) | Body::Beam(_) | Body::Revolved(_) => &[Self::Front],
            _ => &[Self::Top],
        }
    }

    /// The one in which a body's supports and masses are placed.
    pub fn of_fixtures(body: &Body) -> Self {
        if Self::all_for(body).contains(&Self::Top) { Self::Top } else { Self::Front }
    }

    /// The body's axes that run across and up.
    pub(crate) fn axes(self) -> [usize; 2] {
        [[0, 1], [0, 2], [1, 2]][self as usize]
    }
}

/// Something that can be picked and dragged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handle {
    /// The start of one piece of a contour.
    Point(FigureId, usize),
    /// One piece.
    Side(FigureId, usize),
    /// A cubic piece's first or second control point.
    Control(FigureId, usize, usize),
    /// A hole, or a part with all that is on it.
    Whole(FigureId),
    /// The body's size along x, y or z.
    Extent(usize),
    /// A point of a bar's undercut, in order of x.
    Undercut(usize),
    /// The size of the whole drawing.
    Scale,
    /// One of the design's supports.
    Support(usize),
    /// One of its masses.
    Mass(usize),
}

impl Handle {
    /// The contour that it belongs to.
    pub fn figure(self) -> Option<FigureId> {
        match self {
            Self::Point(id, _) | Self::Side(id, _) | Self::Control(id, ..) | Self::Whole(id) => {
                Some(id)
            }
            _ => None,
        }
    }
}
