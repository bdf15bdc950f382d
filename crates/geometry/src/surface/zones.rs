//! The places from which a maker can take material.

use eigentone_outline::{Point, midpoints};
use nalgebra::Vector3;

/// The strips that a length is divided into.
const STRIPS: f64 = 40.0;

/// A strip across the underside of a bar or beam, a square of a plate, or a ring of a revolved body.
#[derive(Debug, Clone)]
pub struct Zone {
    /// The zone's middle: along a bar, on a plate, or on a profile.
    pub at_m: Point,
    /// The zone's extent along the body.
    pub size_m: f64,
    /// The thickness of the material there; for a revolved body, the mean.
    pub thickness_m: f64,
    /// How the strain there follows from the motion.
    pub kinematics: Kinematics,
    /// The points that stand for the zone.
    pub spots: Vec<Spot>,
}

impl Zone {
    /// The volume that goes for each metre that the zone is thinned.
    pub fn area_m2(&self) -> f64 {
        self.spots.iter().map(|spot| spot.area_m2).sum()
    }
}

/// A point of a free surface.
#[derive(Debug, Clone, Copy)]
pub struct Spot {
    /// The spot's position.
    pub position_m: Vector3<f64>,
    /// Two perpendicular directions in the surface, of unit length.
    pub tangents: [Vector3<f64>; 2],
    /// The volume that goes for each metre that its zone is thinned.
    pub area_m2: f64,
}

impl Spot {
    /// The unit normal, which points out of a body whose zones are all over it.
    pub fn normal(&self) -> Vector3<f64> {
        self.tangents[0].cross(&self.tangents[1])
    }
}

/// Zones across the underside of a body that lies along x.
pub(crate) fn strips(
    kinematics: Kinematics,
    length_m: f64,
    width_m: f64,
    thickness_m: impl Fn(f64) -> f64,
) -> Vec<Zone> {
    let strip = |(share, size_m): (f64, f64)| {
        let places = midpoints(4.0, 1.0).flat_map(|x| midpoints(4.0, 1.0).map(move |y| [x.0, y.0]));
        let spot = |[along, across]: [f64; 2]| {
            let x = share * length_m + (along - 0.5) * size_m;
            let step_m = size_m / 100.0;
            let rise_m = thickness_m(x - step_m) - thickness_m(x + step_m);
            Spot {
                position_m: Vector3::new(x, (across - 0.5) * width_m, -thickness_m(x)),
                tangents: [Vector3::new(2.0 * step_m, 0.0, rise_m).normalize(), Vector3::y()],
                area_m2: size_m * width_m / 16.0,
            }
        };
        let spots: Vec<_> = places.map(spot).collect();
        let thickness_m = spots.iter().map(|spot| -spot.position_m.z).fold(f64::MAX, f64::min);
        Zone { at_m: Point::x() * share * length_m, size_m, thickness_m, kinematics, spots }
    };
    midpoints(length_m, 1.000_001 * length_m / STRIPS).map(strip).collect()
}

/// How the strain on a free surface follows from a formulation's motion.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kinematics {
    /// The strain is the gradient of the displacement.
    Continuum,
    /// The strain is that of the mid-surface, and `lever_m` times the change of its curvature.
    PlaneBending {
        /// The distance of the material under the mid-surface, or its root mean square.
        lever_m: f64,
    },
    /// The strain is `lever_m` times the curvature along x, and the only stress is along x.
    LineBending {
        /// The distance of the material from the axis, or its root mean square.
        lever_m: f64,
    },
}
