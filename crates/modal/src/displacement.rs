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
    let mut amplitudes = Vec::new();
    let at_point = |point_m: &Vector3<f64>| {
        let point_m = point_m - model.axis_m();
        let model_point_m =
            harmonic.map_or(point_m, |_| Vector3::new(point_m.xy().norm(), point_m.z, 0.0));
        // Points round one circle share their amplitudes.
        if (model_point_m - last_m).norm() > 1e-12 {
            last_m = model_point_m;
            amplitudes = vec![Vector3::zeros(); vectors.nrows()];
            for (place, motion) in model.motions(model_point_m) {
                amplitudes
                    .iter_mut()
                    .zip(&vectors.column(place))
                    .for_each(|(sum, weight)| *sum += motion * *weight);
            }
        }
        let angle = point_m.y.atan2(point_m.x);
        let turn = Rotation3::from_axis_angle(
            &Vector3::z_axis(),
            if harmonic.is_some() { angle } else { 0.0 },
        );
        let factors = match harmonic {
            None | Some(0) => [Vector3::repeat(1.0), Vector3::zeros()],
            Some(waves) => [0.0, FRAC_PI_2]
                .map(|lag| (waves as f64 * angle - lag).sin_cos())
                .map(|(sin, cos)| Vector3::new(cos, sin, cos) * SQRT_2),
        };
        amplitudes
            .iter()
            .map(|amplitude| factors.map(|factor| turn * factor.component_mul(amplitude)))
            .collect()
    };
    points_m.iter().map(at_point).collect()
}
