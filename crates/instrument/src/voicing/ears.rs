//! Where a body is heard from.

use eigentone_geometry::Shape;
use eigentone_modal::Force;
use nalgebra::Vector3;

use super::Vibration;

/// The usual ears, from the centre of a bar's top. They are as close as recording microphones, since a
/// low bar with no resonator throws little of its fundamental further, and off-centre, where its
/// second partial does not cancel.
const EARS_M: [[f64; 3]; 2] = [[-0.05, 0.05, 0.11], [-0.05, -0.05, 0.11]];

/// The left and the right: where they are given, from the middle of the design, or else the usual.
pub(super) fn places_m(
    vibration: &Vibration,
    given_mm: Option<[[f64; 3]; 2]>,
    force: Force,
) -> [Vector3<f64>; 2] {
    let [low, high] = vibration.bounds_m();
    match given_mm {
        Some(ears_mm) => ears_mm.map(|ear_mm| (low + high) / 2.0 + Vector3::from(ear_mm) / 1e3),
        None => default_m(&vibration.parts[force.part].shape, force),
    }
}

/// Above a bar's middle. Other bodies' lobes cancel there, so they are heard from beyond the place
/// that is struck or, if they are revolved, from outside the wall at that height.
fn default_m(shape: &Shape, Force { position_m, direction, .. }: Force) -> [Vector3<f64>; 2] {
    let [_, half_m, range_m] = EARS_M[0];
    let (nearest_m, away) = match shape {
        Shape::Bar(bar) => {
            return EARS_M.map(|ear| Vector3::from(ear) + Vector3::x() * bar.length_m / 2.0);
        }
        Shape::Revolved(body) => (
            Vector3::new(body.region.bounds()[1].x, 0.0, position_m.z),
            Vector3::new(0.8, 0.0, 0.6),
        ),
        Shape::Line(_) | Shape::Solid(_) => (position_m, Vector3::z() - direction * 0.5),
        Shape::Sheet(_) => (position_m, Vector3::z() * 0.5_f64.copysign(-direction.z) - direction),
    };
    let away = away.normalize();
    let scale = (shape.size_m() / 0.4).max(1.0);
    let across = away.cross(&Vector3::x()).try_normalize(1e-3).unwrap_or(Vector3::y());
    // A little askew, so that no mirror plane of the body silences one ear or makes both the same.
    [1.3, -0.7].map(|side| nearest_m + (away * range_m + across * (side * half_m)) * scale)
}
