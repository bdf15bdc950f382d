//! An estimate of radiation that needs no solve of the air.
//!
//! Each panel pushes on the air with a pressure that follows from its own velocity v alone,
//! p = ρc·v·ika/(1 + ika): a layer of air of depth a at low frequency, and a plane wave at high.
//! Each such force is a dipole. This gives the cancellation between faces and between lobes, but
//! no shadows, no edge waves and no resonator, so it is a guide to balance and not a measurement.

use std::f64::consts::{PI, TAU};

use nalgebra::Vector3;
use num_complex::Complex64;

use crate::{AIR_DENSITY_KG_M3, MovingSurface, Radiation, SOUND_SPEED_M_S};

/// The dipole estimate for one body.
#[derive(Debug, Clone, Copy)]
pub struct DipoleEstimate {
    /// The depth of air that each face carries along.
    layer_m: f64,
}

impl DipoleEstimate {
    /// For a body as broad as a strip. Its added mass is ρπw²/4 a metre, shared by two faces, and the air that
    /// the bar displaces radiates in step with it.
    pub fn for_strip(width_m: f64, thickness_m: f64) -> Self {
        Self { layer_m: PI * width_m / 8.0 + thickness_m / 2.0 }
    }
}

impl Radiation for DipoleEstimate {
    fn ear_gains(&self, surface: &MovingSurface, ears_m: [Vector3<f64>; 2]) -> Vec<[Complex64; 2]> {
        let MovingSurface { panels, outward, hz } = surface;
        let wavenumbers: Vec<_> = hz.iter().map(|hz| TAU * hz / SOUND_SPEED_M_S).collect();
        let area_m2: f64 = panels.iter().map(|panel| panel.area_m2).sum();
        let centre_m: Vector3<f64> =
            panels.iter().map(|panel| panel.centre.position_m * (panel.area_m2 / area_m2)).sum();

        let mut gains = vec![[Complex64::ZERO; 2]; hz.len()];
        for (panel, outward) in panels.iter().zip(outward) {
            for (ear, ear_m) in ears_m.iter().enumerate() {
                let offset_m = ear_m - panel.centre.position_m;
                let (range_m, lead_m) =
                    (offset_m.norm(), (ear_m - centre_m).norm() - offset_m.norm());
                let spread = panel.area_m2 * panel.centre.normal.dot(&offset_m)
                    / (4.0 * PI * range_m * range_m);
                // A force F gives F·cos θ·(ik + 1/r)·e^(−ikr)/(4πr).
                for ((gains, &k), motion) in gains.iter_mut().zip(&wavenumbers).zip(outward) {
                    gains[ear] += Complex64::new(range_m.recip(), k)
                        * (phasor(k * lead_m) * (spread * motion));
                }
            }
        }
        let with_impedance = |(gains, k): ([Complex64; 2], f64)| {
            let ika = Complex64::new(0.0, k * self.layer_m);
            gains.map(|gain| gain * AIR_DENSITY_KG_M3 * SOUND_SPEED_M_S * ika / (1.0 + ika))
        };
        gains.into_iter().zip(wavenumbers).map(with_impedance).collect()
    }
}

/// e^(iθ) to within 10⁻⁷: the series at an eighth of the angle, squared three times. A moved strike
/// needs a million of these before it can sound, and the library's sine would make that a wait.
fn phasor(angle: f64) -> Complex64 {
    /// Adding this leaves no bits for a fraction.
    const WHOLE: f64 = 1.5 * (1_u64 << 52) as f64;
    let turns = angle * TAU.recip();
    let x = (turns - ((turns + WHOLE) - WHOLE)) * (TAU / 8.0);
    let series =
        |divisors: [f64; 4]| divisors.iter().fold(1.0, |rest, by| 1.0 - x * x * by.recip() * rest);
    let eighth =
        Complex64::new(series([56.0, 30.0, 12.0, 2.0]), x * series([72.0, 42.0, 20.0, 6.0]));
    (0..3).fold(eighth, |half, _| half * half)
}

#[cfg(test)]
mod tests {
    use eigentone_geometry::{BarShape, Surface};
    use eigentone_model::Bar;

    use super::*;

    /// A 200 × 20 × 1 mm strip that moves up and down as a whole, heard from two places.
    fn heard(hz: f64, ears_m: [Vector3<f64>; 2]) -> [Complex64; 2] {
        let panels = BarShape::new(&Bar {
            length_mm: 200.0,
            width_mm: 20.0,
            thickness_mm: 1.0,
            undercut_mm: Vec::new(),
        })
        .panels(0.005);
        let outward = panels.iter().map(|panel| vec![panel.centre.normal.z]).collect();
        DipoleEstimate::for_strip(0.02, 0.001)
            .ear_gains(&MovingSurface { panels, outward, hz: vec![hz] }, ears_m)[0]
    }

    #[test]
    fn the_phasor_is_the_exponential() {
        for angle in (-5000..5000).map(|step| 0.137 * f64::from(step)) {
            assert!((phasor(angle) - Complex64::cis(angle)).norm() < 1e-7);
        }
    }

    #[test]
    fn a_compact_strip_is_the_dipole_of_its_added_and_displaced_mass() {
        let mass_kg = AIR_DENSITY_KG_M3 * 0.2 * (PI * 0.02 * 0.02 / 4.0 + 0.02 * 0.001);
        for (hz, range_m) in [(20.0, 2.0), (100.0, 2.0), (100.0, 50.0)] {
            let (omega, k) = (TAU * hz, TAU * hz / SOUND_SPEED_M_S);
            let exact = Complex64::I * omega * mass_kg * Complex64::new(1.0 / range_m, k)
                / (4.0 * PI * range_m);
            let [above, beside] =
                heard(hz, [Vector3::new(0.1, 0.0, range_m), Vector3::new(0.1, range_m, -0.0005)]);
            assert!((above / exact - 1.0).norm() < 0.03, "{above} at {hz} Hz, not {exact}");
            assert!(beside.norm() < 1e-9 * above.norm());
        }
    }
}
