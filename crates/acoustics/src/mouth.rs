//! Resonators that breathe through a mouth: stopped tubes and Helmholtz boxes.

use std::f64::consts::{PI, TAU};

use nalgebra::Vector3;
use num_complex::Complex64;

use crate::{AIR_DENSITY_KG_M3, SOUND_SPEED_M_S, wall_decay, wavenumber};

/// The air that moves beyond a mouth, in radii. In the open it is 0.61; this fits tubes as they are
/// built under bars, whose lengths are in the `resonators` test.
const OUTER_END: f64 = 0.8;
/// The air that moves inside a box beyond its neck, in radii. The box's wall is a flange.
const INNER_END: f64 = 0.82;
/// A tube's modes are plane waves up to this many radians across its radius.
const PLANE_WAVES: f64 = 1.84;
const MAX_MODES: usize = 8;

/// A resonator that opens upward.
#[derive(Debug, Clone)]
pub struct Mouth {
    /// The middle of its opening.
    pub centre_m: Vector3<f64>,
    /// The radius of the opening.
    pub radius_m: f64,
    /// The modes of the resonator's air, in rising order.
    pub modes: Vec<AirMode>,
}

/// One mass-normalised mode of a resonator's air.
#[derive(Debug, Clone, Copy)]
pub struct AirMode {
    /// −σ + iω.
    pub pole: Complex64,
    /// The flow out of the mouth, for each unit of its velocity.
    pub outflow: f64,
}

impl Mouth {
    /// The length of a stopped tube that sounds a frequency. It is negative if the tube is too wide.
    pub fn tube_length_m(radius_m: f64, hz: f64) -> f64 {
        SOUND_SPEED_M_S / (4.0 * hz) - OUTER_END * radius_m
    }

    /// The volume of a box that sounds a frequency.
    pub fn box_volume_m3(radius_m: f64, neck_m: f64, hz: f64) -> f64 {
        PI * radius_m * radius_m / (plug_m(radius_m, neck_m) * wavenumber(hz).powi(2))
    }

    /// A stopped tube, with its odd harmonics.
    pub fn tube(centre_m: Vector3<f64>, radius_m: f64, length_m: f64) -> Self {
        let column_m = length_m + OUTER_END * radius_m;
        let hz =
            (0..MAX_MODES).map(|index| (2 * index + 1) as f64 * SOUND_SPEED_M_S / (4.0 * column_m));
        let plane = hz
            .enumerate()
            .filter(|&(index, hz)| index == 0 || wavenumber(hz) * radius_m < PLANE_WAVES);
        // Its speed falls as a cosine, so half of it counts.
        Self {
            centre_m,
            radius_m,
            modes: plane.map(|(_, hz)| mode(hz, radius_m, column_m / 2.0)).collect(),
        }
    }

    /// A box that is small beside the wavelength, with a neck.
    pub fn helmholtz(centre_m: Vector3<f64>, radius_m: f64, neck_m: f64, volume_m3: f64) -> Self {
        let hz = (Self::box_volume_m3(radius_m, neck_m, 1.0) / volume_m3).sqrt();
        Self { centre_m, radius_m, modes: vec![mode(hz, radius_m, plug_m(radius_m, neck_m))] }
    }

    /// Points whose mean is that over the opening, to the fifth degree round it.
    pub fn points_m(&self) -> [Vector3<f64>; 6] {
        std::array::from_fn(|index| {
            let (sin, cos) = (TAU * index as f64 / 6.0).sin_cos();
            self.centre_m + Vector3::new(cos, sin, 0.0) * (self.radius_m / 2_f64.sqrt())
        })
    }

    /// The potential at a point, for each unit of flow at a frequency.
    pub fn potential(&self, point_m: Vector3<f64>, hz: f64) -> Complex64 {
        let range_m = (point_m - self.centre_m).norm().max(self.radius_m);
        Complex64::cis(-wavenumber(hz) * range_m) / (4.0 * PI * range_m)
    }
}

fn plug_m(radius_m: f64, neck_m: f64) -> f64 {
    neck_m + (OUTER_END + INNER_END) * radius_m
}

/// An air mode whose mass is that of a plug of air in the mouth.
fn mode(hz: f64, radius_m: f64, plug_m: f64) -> AirMode {
    let outflow = (PI * radius_m * radius_m / (AIR_DENSITY_KG_M3 * plug_m)).sqrt();
    // A point source's resistance, which levels off at that of a plane wave.
    let across = (wavenumber(hz) * radius_m / 2.0).powi(2);
    let radiated = SOUND_SPEED_M_S / (2.0 * plug_m) * across / (1.0 + across);
    AirMode { pole: Complex64::new(-radiated - wall_decay(hz, 2.0 / radius_m), TAU * hz), outflow }
}
