//! A slight change of shape, which a mesh can follow with the same unknowns.

use std::any::Any;

use eigentone_outline::{Point, nearest_share};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};

/// How one part moves when its design changes slightly and its contours keep their segments.
pub struct Morph {
    /// The changed part's [`crate::Geometry::element_parameters`].
    pub(crate) element_parameters: Box<dyn Any + Send + Sync>,
    /// Each chord of the old boundary, with how far its ends move.
    pub(crate) chords: RTree<GeomWithData<Line<[f64; 2]>, [Point; 2]>>,
}

impl Morph {
    /// A point of a sheet or a profile moves as the nearest of the boundary does.
    pub(crate) fn shift_m(&self, point_m: Point) -> Point {
        self.chords.nearest_neighbor(point_m.into()).map_or(Point::zeros(), |chord| {
            let ends = [chord.geom().from, chord.geom().to].map(Point::from);
            chord.data[0].lerp(&chord.data[1], nearest_share(ends, point_m))
        })
    }
}
