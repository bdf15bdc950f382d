//! A body's outside as flat facets, for boundary elements: one piece of it, and the symmetry that
//! repeats that piece.

use std::f64::consts::TAU;

use nalgebra::{Matrix3, Rotation3, Vector3};

/// A flat piece of surface with four corners, of which two may coincide.
#[derive(Debug, Clone, Copy)]
pub struct Facet {
    /// The corners, anticlockwise as seen from the air.
    pub corners_m: [Vector3<f64>; 4],
    /// The facet's centroid.
    pub centre_m: Vector3<f64>,
    /// The unit normal, pointing into the air.
    pub normal: Vector3<f64>,
    /// The facet's area.
    pub area_m2: f64,
    /// The point of the body that moves it; none if it is still.
    pub moved_by_m: Option<Vector3<f64>>,
}

/// How a piece is repeated.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Symmetry {
    /// Mirrors across x and y, each at this coordinate if there is one.
    Mirrors([Option<f64>; 2]),
    /// An even number of equal turns about an axis.
    Turns {
        /// The index of the axis, which passes through the origin.
        axis: usize,
        /// The number of turns in the whole circle.
        count: usize,
    },
}

/// The surface that the air meets.
#[derive(Debug, Clone)]
pub struct Hull {
    /// The facets of one piece.
    pub facets: Vec<Facet>,
    /// The symmetry that repeats the piece to make the whole hull.
    pub symmetry: Symmetry,
    /// Whether the hull has no inside, and air on both sides of each facet.
    pub is_thin: bool,
    /// Scattered points inside the piece.
    pub within_m: Vec<Vector3<f64>>,
    /// No ball wider than this fits inside.
    pub girth_m: f64,
}

impl Facet {
    /// A facet that is moved by its own centre. Corners that are not quite in one plane are brought
    /// into one.
    pub fn new(corners_m @ [a, b, c, d]: [Vector3<f64>; 4]) -> Self {
        let halves = [[a, b, c], [a, c, d]]
            .map(|[a, b, c]| ((b - a).cross(&(c - a)).norm(), (a + b + c) / 3.0));
        let centre_m =
            (halves[0].1 * halves[0].0 + halves[1].1 * halves[1].0) / (halves[0].0 + halves[1].0);
        let area = (c - a).cross(&(d - b)) / 2.0;
        let normal = area.normalize();
        Self {
            corners_m: corners_m.map(|corner| corner - normal * normal.dot(&(corner - centre_m))),
            centre_m,
            normal,
            area_m2: area.norm(),
            moved_by_m: Some(centre_m),
        }
    }

    /// The length of the facet's longest side.
    pub fn size_m(&self) -> f64 {
        (0..4)
            .map(|side| (self.corners_m[side] - self.corners_m[(side + 1) % 4]).norm())
            .fold(0.0, f64::max)
    }
}

impl Symmetry {
    /// How many times the piece occurs.
    pub fn count(self) -> usize {
        match self {
            Self::Mirrors(planes) => 1 << planes.iter().flatten().count(),
            Self::Turns { count, .. } => count,
        }
    }

    /// One of the [`Self::count`] images of a facet. The bits of a mirror's index say which planes
    /// act.
    pub fn image(self, facet: &Facet, index: usize) -> Facet {
        let mut linear = Matrix3::identity();
        let mut shift_m = Vector3::zeros();
        match self {
            Self::Mirrors(planes) => {
                let present = (0..2).filter_map(|axis| Some((axis, planes[axis]?)));
                for (_, (axis, at_m)) in
                    present.enumerate().filter(|plane| index >> plane.0 & 1 == 1)
                {
                    linear[(axis, axis)] = -1.0;
                    shift_m[axis] = 2.0 * at_m;
                }
            }
            Self::Turns { axis, count } => {
                linear = Rotation3::new(Vector3::ith(axis, TAU * index as f64 / count as f64))
                    .into_inner();
            }
        }
        let moved = |point_m: Vector3<f64>| linear * point_m + shift_m;
        let mut corners_m = facet.corners_m.map(moved);
        if linear.determinant() < 0.0 {
            corners_m.reverse();
        }
        Facet {
            corners_m,
            centre_m: moved(facet.centre_m),
            normal: linear * facet.normal,
            area_m2: facet.area_m2,
            moved_by_m: facet.moved_by_m.map(moved),
        }
    }
}

impl Hull {
    /// Every facet: all images of the piece's first, and then of the next.
    pub fn whole(&self) -> Vec<Facet> {
        let images =
            |facet| (0..self.symmetry.count()).map(move |index| self.symmetry.image(facet, index));
        self.facets.iter().flat_map(images).collect()
    }
}

/// The `index`th of some evenly scattered points in a unit cube.
pub(crate) fn scattered(index: usize) -> [f64; 3] {
    [0.819_172_5, 0.671_043_6, 0.549_700_5].map(|step: f64| (0.5 + step * index as f64).fract())
}
