//! Round holes across a bar's width.
//!
//! A hole is meshed as a polygon inside its circle. The triangle on each side of that is wide enough to
//! hold the circular segment beyond the side, and its integrals leave the segment out. The hole is then
//! exact while every element stays a polynomial in x and z, so rigid motion has no strain.

use std::f64::consts::{PI, TAU};

use eigentone_model::{CordHoles, Invalid};
use eigentone_outline::{Point, distance_to};

use super::shape::{BarShape, WELD_TOLERANCE};
use crate::fem::patches::gauss;

/// The least material round a hole, over its radius.
const MIN_WALL: f64 = 0.05;
/// The furthest that the triangles round a hole reach, over its radius.
const MAX_REACH: f64 = 3.0;

/// A hole, seen from the side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Hole {
    /// The centre, in (x, z).
    pub(crate) centre_m: Point,
    pub(crate) radius_m: f64,
    /// The distance from the centre to the outline, or half way to another hole if that is less.
    room_m: f64,
}

/// The part of a hole that lies beyond one side of its polygon.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Segment {
    hole: Hole,
    /// The angles of the side's ends, from x.
    angles: [f64; 2],
}

impl BarShape {
    /// Drills the bar, if each hole fits in it.
    pub(super) fn add_holes(&mut self, holes: &CordHoles) -> Result<(), Invalid> {
        let centre = |fraction: &f64| {
            let x = fraction * self.length_m;
            Point::new(x, -self.thickness_m_at(x) / 2.0)
        };
        let mut centres_m: Vec<_> = holes.drilled().iter().map(centre).collect();
        centres_m.sort_by(|a, b| a.x.total_cmp(&b.x));
        let radius_m = holes.diameter_mm / 2e3;
        let faces = self.faces();
        for (index, &centre_m) in centres_m.iter().enumerate() {
            let to_faces = faces.iter().map(|face| distance_to(face.map(Point::from), centre_m));
            let others = centres_m.iter().enumerate().filter(|&(other, _)| other != index);
            let to_others = others.map(|(_, other)| (other - centre_m).norm() / 2.0);
            let room_m = to_faces.chain(to_others).fold(f64::MAX, f64::min);
            if room_m < (1.0 + MIN_WALL) * radius_m {
                let cause = format!(
                    "is too wide for the hole at {:.1} mm along the bar, which has room for {:.1} mm",
                    1e3 * centre_m.x,
                    (2e4 * room_m / (1.0 + MIN_WALL)).floor() / 10.0
                );
                return Err(Invalid::new("diameter_mm", cause));
            }
            self.holes.push(Hole { centre_m, radius_m, room_m });
        }
        Ok(())
    }

    /// Whether the holes are in pairs that mirror each other, with none across the middle.
    pub(super) fn has_mirrored_holes(&self) -> bool {
        let mirror = |(a, b): (&Hole, &Hole)| {
            (a.centre_m.x + b.centre_m.x - self.length_m).abs() <= WELD_TOLERANCE * a.radius_m
        };
        self.holes.len().is_multiple_of(2)
            && self.holes.iter().zip(self.holes.iter().rev()).all(mirror)
    }
}

impl Hole {
    /// The distance from the centre to the far corner of each triangle on the polygon.
    pub(super) fn reach_m(self) -> f64 {
        (self.radius_m + 0.7 * (self.room_m - self.radius_m)).min(MAX_REACH * self.radius_m)
    }

    /// The polygon's segments, anticlockwise. They are as few as leave each inside its triangle, whose far
    /// corner must lie beyond the point where the tangents at the side's ends meet.
    pub(super) fn segments(self) -> impl Iterator<Item = Segment> {
        let half_angle = (self.radius_m / self.reach_m()).acos();
        let count = 4 * (PI / (4.0 * half_angle)).ceil() as u32;
        let angle = move |corner: u32| TAU * f64::from(corner) / f64::from(count);
        (0..count).map(move |side| Segment { hole: self, angles: [side, side + 1].map(angle) })
    }

    /// For a point within the hole, the points of the rim above and below it, each with its weight in a
    /// straight line between them.
    pub(super) fn rim_around(self, point_m: Point) -> Option<[(Point, f64); 2]> {
        let offset_m = point_m - self.centre_m;
        (offset_m.norm() < self.radius_m).then(|| {
            let height_m = (self.radius_m.powi(2) - offset_m.x.powi(2)).sqrt();
            [-1.0, 1.0].map(|side| {
                let rim_m = self.centre_m + Point::new(offset_m.x, side * height_m);
                (rim_m, (1.0 + side * offset_m.y / height_m) / 2.0)
            })
        })
    }

    /// A polygon of the hole's area, clockwise.
    pub(super) fn ring_m(self, corners: usize) -> Vec<Point> {
        let radius_m = self.radius_m * crate::surface::panels::equal_area_factor(corners);
        (0..corners).map(|at| self.point_m(-TAU * at as f64 / corners as f64, radius_m)).collect()
    }

    fn point_m(self, angle: f64, distance_m: f64) -> Point {
        self.centre_m + Point::new(angle.cos(), angle.sin()) * distance_m
    }
}

impl Segment {
    /// The side's first end.
    pub(super) fn start_m(self) -> Point {
        self.hole.point_m(self.angles[0], self.hole.radius_m)
    }

    /// The far corner of the triangle that holds the segment.
    pub(super) fn apex_m(self) -> Point {
        self.hole.point_m(self.middle_angle(), self.hole.reach_m())
    }

    /// Points and their areas, which integrate a product of two polynomials of an order.
    pub(super) fn quadrature(self, order: usize) -> impl Iterator<Item = (Point, f64)> {
        let radius_m = self.hole.radius_m;
        let to_side_m = radius_m * (self.angles[1] - self.middle_angle()).cos();
        gauss(self.angles, 2 * order + 4).flat_map(move |(angle, turn)| {
            let from_m = to_side_m / (angle - self.middle_angle()).cos();
            gauss([from_m, radius_m], order + 1).map(move |(out_m, step_m)| {
                (self.hole.point_m(angle, out_m), out_m * step_m * turn)
            })
        })
    }

    fn middle_angle(self) -> f64 {
        f64::midpoint(self.angles[0], self.angles[1])
    }
}
