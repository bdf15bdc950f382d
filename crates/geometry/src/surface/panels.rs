//! Points, panels and flat pictures of a surface, and the plane figures that they are made from.

use std::f64::consts::TAU;

use eigentone_outline::{Point, midpoints};
use nalgebra::Vector3;

/// The flats round a circle. Each strays from it by a ten-thousandth of its radius.
pub(crate) const SIDES: usize = 180;

/// A place on a body's surface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SurfacePoint {
    /// The point's position.
    pub position_m: Vector3<f64>,
    /// The unit normal, pointing out.
    pub normal: Vector3<f64>,
}

/// A small, flat piece of surface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Panel {
    /// The panel's centre and normal.
    pub centre: SurfacePoint,
    /// The panel's area.
    pub area_m2: f64,
}

/// A flat picture of a surface.
#[derive(Debug, Clone)]
pub struct View {
    /// The picture's outline and then its holes.
    pub rings: Vec<Vec<Point>>,
    /// How the body is seen, in words.
    pub caption: &'static str,
    /// The names of the three directions of [`crate::Surface::seen_at`].
    pub directions: [&'static str; 3],
}

impl View {
    pub(crate) fn from_above(rings: Vec<Vec<Point>>) -> Self {
        Self {
            rings,
            caption: "seen from above",
            directions: ["up and down", "along x", "along y"],
        }
    }
}

/// The directions of [`View::from_above`].
pub(crate) fn up_x_y() -> [Vector3<f64>; 3] {
    [Vector3::z(), Vector3::x(), Vector3::y()]
}

/// A vector of a profile's plane, turned about z.
pub(crate) fn turned(vector: Point, angle: f64) -> Vector3<f64> {
    Vector3::new(vector.x * angle.cos(), vector.x * angle.sin(), vector.y)
}

pub(crate) fn rectangle(low: Point, high: Point) -> Vec<Point> {
    vec![low, Point::new(high.x, low.y), high, Point::new(low.x, high.y)]
}

/// What a radius is multiplied by, so that its polygon has the circle's area.
pub(crate) fn equal_area_factor(sides: usize) -> f64 {
    let step = TAU / sides as f64;
    (step / step.sin()).sqrt()
}

pub(crate) fn circle(centre: Point, radius_m: f64) -> Vec<Point> {
    (0..SIDES)
        .map(|side| TAU * side as f64 / SIDES as f64)
        .map(|angle| centre + Point::new(angle.cos(), angle.sin()) * radius_m)
        .collect()
}

/// Places every `size_m` or so along some sides, each with its outward normal and its length.
pub fn along_sides(sides: &[[Point; 2]], size_m: f64) -> Vec<(Point, Point, f64)> {
    let length_m: f64 = sides.iter().map(|[a, b]| (b - a).norm()).sum();
    let mut marks = midpoints(length_m, size_m).peekable();
    let mut start_m = 0.0;
    let mut places = Vec::new();
    for [a, b] in sides {
        let side_m = (b - a).norm();
        let along = (b - a).normalize();
        while let Some((share, piece_m)) =
            marks.next_if(|mark| mark.0 * length_m < start_m + side_m)
        {
            places.push((
                a + along * (share * length_m - start_m),
                Point::new(along.y, -along.x),
                piece_m,
            ));
        }
        start_m += side_m;
    }
    places
}
