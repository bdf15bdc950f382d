//! An estimate of radiation that needs no solve of the air.
//!
//! Each panel pushes on the air with a pressure that follows from its own velocity v alone,
//! p = ρc·v·ika/(1 + ika): a layer of air of depth a at low frequency, and a plane wave at high.
//! Each such force is a dipole. This gives the cancellation between faces and between lobes, but
//! no shadows and no edge waves, so it is a guide to balance and not a measurement.

use std::f64::consts::{PI, TAU};

use eigentone_geometry::Panel;
use nalgebra::Vector3;
use num_complex::{Complex32, Complex64};
use pulp::{Arch, Simd, WithSimd};

use crate::wave::phasor;
use crate::{AIR_DENSITY_KG_M3, SOUND_SPEED_M_S, Source, wavenumber};

/// A body's surface, and how each mode moves it.
#[derive(Debug, Clone)]
pub struct MovingSurface {
    /// A closed surface.
    pub panels: Vec<Panel>,
    /// For each panel, each mode's outward displacement.
    pub outward: Vec<Vec<f32>>,
    /// Each mode's frequency.
    pub hz: Vec<f64>,
}

/// The estimate for one body.
#[derive(Debug, Clone)]
pub struct DipoleEstimate {
    surface: MovingSurface,
    /// The depth of air that each face carries along.
    layer_m: f64,
    /// ∫φ² dA, for each mode's outward displacement φ.
    squares: Vec<f64>,
}

impl DipoleEstimate {
    /// The estimate for a body as broad as a strip. Its added mass is ρπw²/4 a metre, shared by two
    /// faces, and the air that the bar displaces radiates in step with it.
    pub fn new(surface: MovingSurface, [width_m, thickness_m]: [f64; 2]) -> Self {
        let mut squares = vec![f64::MIN_POSITIVE; surface.hz.len()];
        for (panel, outward) in surface.panels.iter().zip(&surface.outward) {
            let each = squares.iter_mut().zip(outward);
            each.for_each(|(sum, &motion)| *sum += panel.area_m2 * f64::from(motion).powi(2));
        }

        Self { surface, layer_m: PI * width_m / 8.0 + thickness_m / 2.0, squares }
    }

    /// The potential at a point, for each mode from the `first`.
    pub fn potentials(&self, point_m: Vector3<f64>, first: usize) -> Vec<Complex64> {
        let wavenumbers = self.surface.hz[first..].iter().map(|&hz| wavenumber(hz));
        let single: Vec<_> = wavenumbers.clone().map(|k| k as f32).collect();
        let [re, im] =
            Arch::new().dispatch(Dipoles { surface: &self.surface, wavenumbers: &single, point_m });
        let sums = re.into_iter().zip(im).map(|(re, im)| Complex64::new(re.into(), im.into()));
        sums.zip(wavenumbers).map(|(sum, k)| sum * self.on_surface(k)).collect()
    }

    /// The point sources that make one mode's sound.
    pub fn sources(&self, mode: usize) -> impl Iterator<Item = Source> {
        let potential = self.on_surface(wavenumber(self.surface.hz[mode]));
        self.surface.panels.iter().zip(&self.surface.outward).map(move |(panel, outward)| Source {
            position_m: panel.centre.position_m,
            flow: Complex64::ZERO,
            dipole: panel
                .centre
                .normal
                .map(|part| potential * (part * f64::from(outward[mode]) * panel.area_m2)),
        })
    }

    /// The decay rate that a mode would have if all its surface sent out plane waves.
    pub fn plane_wave_decay(&self, mode: usize) -> f64 {
        AIR_DENSITY_KG_M3 * SOUND_SPEED_M_S * self.squares[mode] / 2.0
    }

    /// The frequency at which a mode radiates half as well as a plane wave, if its efficiency e has
    /// e/(1 − e) in step with the square of the frequency. It follows the last few of the `known` decays of
    /// the lowest modes, or with none of those, the body's breadth.
    pub fn corner_hz(&self, known: &[f64]) -> f64 {
        let corner_hz = |mode: usize| {
            let efficiency = (known[mode] / self.plane_wave_decay(mode)).min(0.9);
            self.surface.hz[mode] * (efficiency.recip() - 1.0).sqrt()
        };
        late_median(known.len(), corner_hz).unwrap_or(SOUND_SPEED_M_S / (TAU * self.layer_m))
    }

    /// The volume of air that the body carries as it moves along a direction, and the depth of that layer.
    pub fn carried_air(&self, direction: Vector3<f64>) -> (f64, f64) {
        let facing = |panel: &Panel| panel.area_m2 * panel.centre.normal.dot(&direction).powi(2);
        (self.layer_m * self.surface.panels.iter().map(facing).sum::<f64>(), self.layer_m)
    }

    /// Each mode's added mass, given those of the lowest. The rest have a layer of air that thins
    /// as the pitch rises.
    pub fn added_masses(&self, known: &[f64]) -> Vec<f64> {
        let hz = &self.surface.hz;
        let layer = |mode: usize| {
            AIR_DENSITY_KG_M3 * self.squares[mode] * self.on_surface(wavenumber(hz[mode])).re
        };
        let share = late_median(known.len(), |mode| (known[mode] / layer(mode)).clamp(0.0, 1.0))
            .unwrap_or(1.0);
        known
            .iter()
            .copied()
            .chain((known.len()..hz.len()).map(|mode| share * layer(mode)))
            .collect()
    }

    /// The potential on a panel that moves at unit speed.
    fn on_surface(&self, k: f64) -> Complex64 {
        self.layer_m / Complex64::new(1.0, k * self.layer_m)
    }
}

/// The kernel that sums the panels' dipoles at a point, for the highest modes.
struct Dipoles<'a> {
    surface: &'a MovingSurface,
    wavenumbers: &'a [f32],
    point_m: Vector3<f64>,
}

impl WithSimd for Dipoles<'_> {
    /// The real and the imaginary parts.
    type Output = [Vec<f32>; 2];

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Self::Output {
        let Self { surface, wavenumbers, point_m } = self;
        let [mut re, mut im] = [(); 2].map(|()| vec![0.0; wavenumbers.len()]);
        for (panel, outward) in surface.panels.iter().zip(&surface.outward) {
            let offset_m = point_m - panel.centre.position_m;
            // Nearer than its own size, a panel is no longer a point.
            let range_m = offset_m.norm().max(0.5 * panel.area_m2.sqrt());
            let spread =
                panel.area_m2 * panel.centre.normal.dot(&offset_m) / (4.0 * PI * range_m * range_m);
            let [range_m, spread] = [range_m as f32, spread as f32];
            let motions = &outward[outward.len() - wavenumbers.len()..];
            for ((re, im), (&k, motion)) in
                re.iter_mut().zip(&mut im).zip(wavenumbers.iter().zip(motions))
            {
                // A force F gives F·cos θ·(ik + 1/r)·e^(−ikr)/(4πr).
                let term =
                    Complex32::new(range_m.recip(), k) * (phasor(-k * range_m) * (spread * motion));
                *re += term.re;
                *im += term.im;
            }
        }
        [re, im]
    }
}

/// The median over the last third of some modes.
fn late_median(count: usize, figure: impl Fn(usize) -> f64) -> Option<f64> {
    let mut figures: Vec<_> = (2 * count / 3..count).map(figure).collect();
    figures.sort_by(f64::total_cmp);
    figures.get(figures.len() / 2).copied()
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
        let outward = panels.iter().map(|panel| vec![panel.centre.normal.z as f32]).collect();
        let estimate =
            DipoleEstimate::new(MovingSurface { panels, outward, hz: vec![hz] }, [0.02, 0.001]);
        ears_m.map(|ear_m| estimate.potentials(ear_m, 0)[0])
    }

    #[test]
    fn a_compact_strip_is_the_dipole_of_its_added_and_displaced_mass() {
        let volume_m3 = 0.2 * (PI * 0.02 * 0.02 / 4.0 + 0.02 * 0.001);
        for (hz, range_m) in [(20.0, 2.0), (100.0, 2.0), (100.0, 50.0)] {
            let k = wavenumber(hz);
            let exact = volume_m3 * Complex64::new(1.0 / range_m, k) * Complex64::cis(-k * range_m)
                / (4.0 * PI * range_m);
            let [above, beside] =
                heard(hz, [Vector3::new(0.1, 0.0, range_m), Vector3::new(0.1, range_m, -0.0005)]);
            assert!((above / exact - 1.0).norm() < 0.03, "{above} at {hz} Hz, not {exact}");
            assert!(beside.norm() < f64::from(f32::EPSILON) * above.norm());
        }
    }
}
