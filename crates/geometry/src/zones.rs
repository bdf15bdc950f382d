//! The places from which a maker can take material.

use std::f64::consts::TAU;

use eigentone_outline::{Point, midpoints};
use nalgebra::Vector3;

use crate::curved::theory::Theory;
use crate::shape::Shape;
use crate::shape::solid::{Bore, SolidShape};
use crate::shape::surface::{Surface, along_sides, turned};

/// Along a bar or a beam, across a plate, and round a profile.
const STRIPS: f64 = 40.0;
const SQUARES: f64 = 30.0;
const RINGS: f64 = 60.0;

/// A strip across the underside of a bar or beam, a square of a plate, or a ring of a revolved body.
#[derive(Debug, Clone)]
pub struct Zone {
    /// Its middle: along a bar, on a plate, or on a profile.
    pub at_m: Point,
    /// Its extent along the body.
    pub size_m: f64,
    /// Of the material there; for a revolved body, the mean.
    pub thickness_m: f64,
    /// Points that stand for it.
    pub spots: Vec<Spot>,
}

/// A point of a free surface.
#[derive(Debug, Clone, Copy)]
pub struct Spot {
    /// Where it is.
    pub position_m: Vector3<f64>,
    /// Two perpendicular directions in the surface, of unit length.
    pub tangents: [Vector3<f64>; 2],
    /// The volume that goes for each metre that its zone is thinned.
    pub area_m2: f64,
}

impl Zone {
    /// Those of a bar, a flat beam, a plate or a revolved body; any other has none. A square keeps
    /// a third of its size from any edge.
    pub fn all_of(shape: &Shape) -> Vec<Self> {
        match shape {
            Shape::Bar(bar) => strips(bar.length_m, bar.width_m, |x| bar.thickness_m_at(x)),
            Shape::Line(line) if line.hollow.is_none() => {
                strips(line.length_m, line.across_m[0], |_| line.across_m[1])
            }
            Shape::Sheet(sheet) if matches!(sheet.theory, Theory::Plate { .. }) => {
                let [low, high] = sheet.region.bounds();
                let size_m = ((high - low).max() / SQUARES).min(sheet.breadth_m()[0] / 2.0);
                let size_m = size_m.max((high - low).max() / (4.0 * SQUARES));
                let counts = (high - low).map(|extent_m| (extent_m / size_m + 1e-6).floor());
                let first = (low + high - counts.add_scalar(-1.0) * size_m) / 2.0;
                let square = |index: usize| {
                    let (row, column) = (index / counts.x as usize, index % counts.x as usize);
                    let at_m = first + Point::new(column as f64, row as f64) * size_m;
                    let clear_m = (sheet.region.nearest_boundary(at_m).0 - at_m).norm();
                    let spots = vec![Spot {
                        position_m: at_m.push(0.0),
                        tangents: [Vector3::x(), Vector3::y()],
                        area_m2: size_m * size_m,
                    }];
                    (sheet.region.contains(at_m) && clear_m > size_m / 3.0).then_some(Self {
                        at_m,
                        size_m,
                        thickness_m: sheet.thickness_m,
                        spots,
                    })
                };
                (0..counts.product() as usize).filter_map(square).collect()
            }
            Shape::Revolved(body) => {
                let places = along_sides(&body.sides(), body.region.perimeter_m() / RINGS / 6.0);
                let ring = |places: &[(Point, Point, f64)]| Self {
                    at_m: places[places.len() / 2].0,
                    size_m: places.iter().map(|place| place.2).sum(),
                    thickness_m: body.wall_m(),
                    spots: places.iter().flat_map(round_the_axis).collect(),
                };
                places.chunks(6).map(ring).collect()
            }
            _ => Vec::new(),
        }
    }

    /// For each of a block's tunnels, strips along its wall. Each is at its direction from the axis.
    pub fn round_tunnels(solid: &SolidShape) -> Vec<Vec<Self>> {
        let strip = |bore: &Bore, (share, size_m): (f64, f64)| {
            let ([a, b], (sin, cos)) = (bore.across, (TAU * share).sin_cos());
            let (axis, at_m) = (3 - a - b, Point::new(cos, sin));
            let placed = |across: Point| Vector3::ith(a, across.x) + Vector3::ith(b, across.y);
            let wall_m = placed(Point::from(bore.centre_m) + at_m * bore.radius_m);
            let spot = |(along, length_m): (f64, f64)| Spot {
                position_m: wall_m + Vector3::ith(axis, along * solid.size_m[axis]),
                tangents: [Vector3::ith(axis, 1.0), placed(Point::new(-sin, cos))],
                area_m2: size_m * length_m,
            };
            let spots = midpoints(solid.size_m[axis], solid.size_m[axis] / 11.9).map(spot);
            let spots = spots.filter(|spot| solid.contains(spot.position_m)).collect();
            Self { at_m, size_m, thickness_m: bore.radius_m, spots }
        };
        let wall = |bore: &Bore| {
            let round_m = TAU * bore.radius_m;
            midpoints(round_m, round_m / 15.9).map(|place| strip(bore, place)).collect()
        };
        solid.bores.iter().map(wall).collect()
    }
}

fn strips(length_m: f64, width_m: f64, thickness_m: impl Fn(f64) -> f64) -> Vec<Zone> {
    let strip = |(share, size_m): (f64, f64)| {
        let places = midpoints(4.0, 1.0).flat_map(|x| midpoints(4.0, 1.0).map(move |y| [x.0, y.0]));
        let spot = |[along, across]: [f64; 2]| {
            let (x, step_m) = (share * length_m + (along - 0.5) * size_m, size_m / 100.0);
            let rise_m = thickness_m(x - step_m) - thickness_m(x + step_m);
            Spot {
                position_m: Vector3::new(x, (across - 0.5) * width_m, -thickness_m(x)),
                tangents: [Vector3::new(2.0 * step_m, 0.0, rise_m).normalize(), Vector3::y()],
                area_m2: size_m * width_m / 16.0,
            }
        };
        let spots: Vec<_> = places.map(spot).collect();
        let thickness_m = spots.iter().map(|spot| -spot.position_m.z).fold(f64::MAX, f64::min);
        Zone { at_m: Point::x() * share * length_m, size_m, thickness_m, spots }
    };
    midpoints(length_m, 1.000_001 * length_m / STRIPS).map(strip).collect()
}

/// Of a place on a profile, with its normal and its length.
fn round_the_axis(&(at_m, normal, length_m): &(Point, Point, f64)) -> impl Iterator<Item = Spot> {
    // A prime averages the square of any harmonic below it.
    const ANGLES: u32 = 23;
    (0..ANGLES).map(move |step| {
        let angle = TAU * f64::from(step) / f64::from(ANGLES);
        let round = Vector3::new(-angle.sin(), angle.cos(), 0.0);
        Spot {
            position_m: turned(at_m, angle),
            tangents: [turned(normal, angle).cross(&round), round],
            area_m2: length_m * TAU * at_m.x / f64::from(ANGLES),
        }
    })
}
