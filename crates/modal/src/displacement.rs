//! The motion of points of a body, from the eigenvectors of one symmetry class.

use std::f64::consts::{FRAC_PI_2, SQRT_2};

use eigentone_geometry::Model;
use nalgebra::{DMatrix, Rotation3, Vector3};

/// For each point and each row of `vectors`, the displacement of the mode and of its twin, if any.
pub(crate) fn displacements(
    model: &dyn Model,
    harmonic: Option<usize>,
    vectors: &DMatrix<f64>,
    points_m: &[Vector3<f64>],
) -> Vec<Vec<[Vector3<f64>; 2]>> {
    let mut last_m = Vector3::repeat(f64::INFINITY);
    // Each mode's motion along x, then along y, and then along z.
    let count = vectors.nrows();
    let mut amplitudes = vec![0.0; 3 * count];
    let at_point = |point_m: &Vector3<f64>| {
        let point_m = point_m - model.axis_m();
        let model_point_m =
            harmonic.map_or(point_m, |_| Vector3::new(point_m.xy().norm(), point_m.z, 0.0));
        // Points round one circle share their amplitudes.
        if (model_point_m - last_m).norm() > 1e-12 {
            last_m = model_point_m;
            amplitudes.fill(0.0);
            for (place, motion) in model.motions(model_point_m) {
                let weights = &vectors.as_slice()[place * count..][..count];
                for axis in (0..3).filter(|&axis| motion[axis] != 0.0) {
                    let sums = amplitudes[axis * count..].iter_mut().zip(weights);
                    sums.for_each(|(sum, weight)| *sum += motion[axis] * weight);
                }
            }
        }
        let each =
            (0..count).map(|mode| Vector3::from_fn(|axis, _| amplitudes[axis * count + mode]));
        let Some(waves) = harmonic else {
            return each.map(|amplitude| [amplitude, Vector3::zeros()]).collect();
        };
        let angle = point_m.y.atan2(point_m.x);
        let turn = Rotation3::from_axis_angle(&Vector3::z_axis(), angle);
        let factors = match waves {
            0 => [Vector3::repeat(1.0), Vector3::zeros()],
            _ => [0.0, FRAC_PI_2]
                .map(|lag| (waves as f64 * angle - lag).sin_cos())
                .map(|(sin, cos)| Vector3::new(cos, sin, cos) * SQRT_2),
        };
        each.map(|amplitude| factors.map(|factor| turn * factor.component_mul(&amplitude)))
            .collect()
    };
    points_m.iter().map(at_point).collect()
}
