//! Quadrature over the patch that a mass or a support acts on.

use std::f64::consts::TAU;

use eigentone_model::Patch;
use eigentone_outline::Point;
use nalgebra::Vector3;

use crate::fem::basis::line;

/// Points of a body, each with a weight in proportion to the material that it stands for.
pub type WeightedPoints = Vec<(Vector3<f64>, f64)>;

/// The points mirror each other across x and y, so that they keep a body's symmetries.
pub(crate) fn disc(patch: Patch, rings: usize, spokes: u32) -> impl Iterator<Item = (Point, f64)> {
    gauss([0.0, 1.0], rings).flat_map(move |(square, weight)| {
        (0..spokes).map(move |spoke| {
            let (sin, cos) = (TAU * (f64::from(spoke) + 0.5) / f64::from(spokes)).sin_cos();
            let out_mm = Point::new(cos, sin) * patch.radius_mm * square.sqrt();
            ((Point::from(patch.centre_mm) + out_mm) / 1e3, weight)
        })
    })
}

pub(crate) fn gauss([low, high]: [f64; 2], count: usize) -> impl Iterator<Item = (f64, f64)> {
    let middle = f64::midpoint(low, high);
    let half = (high - low) / 2.0;
    line::gauss(count).into_iter().map(move |(s, weight)| (middle + half * s, half * weight))
}

/// A patch's points on a surface. `place` lifts a point of the plan onto the body, if it is on it.
pub(crate) fn on_surface(
    patch: Patch,
    place: impl Fn(Point) -> Option<Vector3<f64>>,
) -> WeightedPoints {
    disc(patch, 16, 48).filter_map(|(point, weight)| Some((place(point)?, weight))).collect()
}
