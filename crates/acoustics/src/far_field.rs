//! The sound of some point sources, far away.

use nalgebra::Vector3;
use num_complex::{Complex32, Complex64};
use pulp::{Arch, Simd, WithSimd};

use crate::wave::{LANES, phasor};

/// Facets that each have a flow and a dipole along their normal.
pub(crate) struct FarField {
    batches: Vec<Batch>,
}

#[derive(Default)]
struct Batch {
    centres_m: [[f32; LANES]; 3],
    normals: [[f32; LANES]; 3],
    flows: [f32; LANES],
    /// The real and the imaginary parts.
    dipoles: [[f32; LANES]; 2],
}

impl FarField {
    /// Takes each facet's centre, normal, flow and dipole.
    pub(crate) fn new(
        facets: impl Iterator<Item = (Vector3<f64>, Vector3<f64>, f64, Complex64)>,
    ) -> Self {
        let mut batches = Vec::<Batch>::new();
        for (index, (centre_m, normal, flow, dipole)) in facets.enumerate() {
            batches.resize_with(index / LANES + 1, Batch::default);
            let (batch, lane) = (&mut batches[index / LANES], index % LANES);
            for axis in 0..3 {
                batch.centres_m[axis][lane] = centre_m[axis] as f32;
                batch.normals[axis][lane] = normal[axis] as f32;
            }
            batch.flows[lane] = flow as f32;
            (batch.dipoles[0][lane], batch.dipoles[1][lane]) = (dipole.re as f32, dipole.im as f32);
        }
        Self { batches }
    }

    /// Σ (flow + i·κ·n·dipole)·e^(iκ·x), for a wave vector κ.
    pub(crate) fn towards(&self, wave: Vector3<f64>) -> Complex64 {
        Arch::new().dispatch(Sum { batches: &self.batches, wave: wave.cast().into() })
    }
}

struct Sum<'a> {
    batches: &'a [Batch],
    wave: [f32; 3],
}

impl WithSimd for Sum<'_> {
    type Output = Complex64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Complex64 {
        let [x, y, z] = self.wave;
        let [mut re, mut im] = [[0.0; LANES]; 2];
        for Batch { centres_m, normals, flows, dipoles } in self.batches {
            for lane in 0..LANES {
                let along = |all: &[[f32; LANES]; 3]| {
                    x * all[0][lane] + y * all[1][lane] + z * all[2][lane]
                };
                let facing = along(normals);
                let strength = Complex32::new(
                    flows[lane] - facing * dipoles[1][lane],
                    facing * dipoles[0][lane],
                );
                let term = strength * phasor(along(centres_m));
                re[lane] += term.re;
                im[lane] += term.im;
            }
        }
        Complex64::new(re.iter().sum::<f32>().into(), im.iter().sum::<f32>().into())
    }
}
