//! Where a body is heard from.

use eigentone_geometry::Shape;
use eigentone_modal::Force;
use nalgebra::Vector3;

use super::Vibration;

/// The default ears, from the centre of a bar's top. They are as close as recording microphones, since a
/// low bar with no resonator throws little of its fundamental further. They are off-centre, where its
/// second partial does not cancel.
const EARS_M: [[f64; 3]; 2] = [[-0.05, 0.05, 0.11], [-0.05, -0.05, 0.11]];

/// The places of the left and the right ear. `given_mm` is from the middle of the design, and `None` takes
/// the default.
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

/// The default ears for a force, which stand where the body asks.
fn default_m(shape: &Shape, force: Force) -> [Vector3<f64>; 2] {
    let [_, half_m, range_m] = EARS_M[0];
    let Some([nearest_m, away]) = shape.listening_line(force) else {
        let [_, high] = shape.bounds_m();
        return EARS_M.map(|ear| Vector3::from(ear) + Vector3::x() * high.x / 2.0);
    };
    let away = away.normalize();
    let scale = (shape.size_m() / 0.4).max(1.0);
    let across = away.cross(&Vector3::x()).try_normalize(1e-3).unwrap_or(Vector3::y());
    // A little askew, so that no mirror plane of the body silences one ear or makes both the same.
    [1.3, -0.7].map(|side| nearest_m + (away * range_m + across * (side * half_m)) * scale)
}
