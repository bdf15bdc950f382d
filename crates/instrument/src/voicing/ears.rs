//! Where a body is heard from.

use std::f64::consts::PI;

use eigentone_acoustics::{AIR_DENSITY_KG_M3, SOUND_SPEED_M_S};
use eigentone_geometry::Shape;
use eigentone_modal::Force;
use nalgebra::Vector3;

use super::Vibration;

/// The default ears, from the centre of a bar's top. They are where a player who leans over the bar's near end
/// has them, half a metre away.
const EARS_M: [[f64; 3]; 2] = [[-0.2, 0.09, 0.45], [-0.2, -0.09, 0.45]];
/// A player stands at that range from a body between these sizes, and otherwise at one in proportion to its size.
const USUAL_SIZE_M: [f64; 2] = [0.4, 1.0];
/// A small body is held no nearer than this share of that range.
const NEAREST_SHARE: f64 = 0.5;

/// Two ears, and the part that they hear.
pub(super) struct Listener {
    /// The places of the left and the right ear.
    pub(super) ears_m: [Vector3<f64>; 2],
    /// The middle of the part's bounding box.
    pub(super) centre_m: Vector3<f64>,
    /// The diagonal of that box.
    pub(super) size_m: f64,
    area_m2: f64,
}

impl Listener {
    /// A listener to the part that a force strikes. `given_mm` is from the middle of the design, and `None`
    /// takes the default.
    pub(super) fn new(
        vibration: &Vibration,
        given_mm: Option<[[f64; 3]; 2]>,
        force: Force,
    ) -> Self {
        let shape = &vibration.parts[force.part].shape;
        let [low, high] = vibration.bounds_m();
        let ears_m = match given_mm {
            Some(ears_mm) => ears_mm.map(|ear_mm| (low + high) / 2.0 + Vector3::from(ear_mm) / 1e3),
            None => default_m(shape, force),
        };
        let [low, high] = shape.bounds_m();
        Self {
            ears_m,
            centre_m: (low + high) / 2.0,
            size_m: shape.size_m(),
            area_m2: shape.area_m2(),
        }
    }

    /// Each ear's root-mean-square gain for a mode that loses energy to sound at a decay rate σ. The power
    /// σ·|z|² crosses a surface S round the part and through the ear, so the gain is √(2·ρ·c·σ/S).
    pub(super) fn diffuse_gains(&self, radiated_decay: f64) -> [f64; 2] {
        self.ears_m.map(|ear_m| {
            let surface_m2 = 4.0 * PI * (ear_m - self.centre_m).norm_squared() + self.area_m2;
            (2.0 * AIR_DENSITY_KG_M3 * SOUND_SPEED_M_S * radiated_decay / surface_m2).sqrt()
        })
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
    let [small_m, large_m] = USUAL_SIZE_M;
    let scale = (shape.size_m() / shape.size_m().clamp(small_m, large_m)).max(NEAREST_SHARE);
    let across = away.cross(&Vector3::x()).try_normalize(1e-3).unwrap_or(Vector3::y());
    // A little askew, so that no mirror plane of the body silences one ear or makes both the same.
    [1.3, -0.7].map(|side| nearest_m + (away * range_m + across * (side * half_m)) * scale)
}
