//! A body as one closed surface that is true to size, for printing or milling.

use std::collections::HashSet;

use eigentone_outline::{Point, fill_within};
use nalgebra::Vector3;

/// Triangles that wind anticlockwise, seen from outside. Neighbours have equal corners.
pub type Triangles = Vec<[Vector3<f64>; 3]>;

/// A figure, swept from 0 to 1 by a map that keeps its handedness.
pub(crate) fn cast_prism(
    rings: &[Vec<Point>],
    size_m: f64,
    map: impl Fn(Point, f64) -> Vector3<f64>,
) -> Triangles {
    let (points, faces) = fill_within(rings, size_m);
    let sides = || faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let all: HashSet<_> = sides().collect();
    let ends = faces
        .iter()
        .flat_map(|&[a, b, c]| [[(a, 1.0), (b, 1.0), (c, 1.0)], [(c, 0.0), (b, 0.0), (a, 0.0)]]);
    let walls = sides()
        .filter(|&[a, b]| !all.contains(&[b, a]))
        .flat_map(|[a, b]| [[(a, 0.0), (b, 0.0), (b, 1.0)], [(a, 0.0), (b, 1.0), (a, 1.0)]]);
    ends.chain(walls).map(|triangle| triangle.map(|(at, share)| map(points[at], share))).collect()
}
