//! The motion of points of a body, from the eigenvectors of one symmetry class.

use std::f64::consts::SQRT_2;

use eigentone_geometry::Model;
use nalgebra::{DMatrix, Matrix3, Rotation3, Vector3};

/// How some modes of one class move some points.
pub(crate) struct Displacements {
    /// As [`Model::displacements`] gives them.
    amplitudes: DMatrix<f64>,
    /// For a harmonic, what takes each point's amplitudes to the motion of a mode, and of its twin.
    turns: Option<Vec<[Matrix3<f64>; 2]>>,
}

impl Displacements {
    /// The motions by each row of `vectors`.
    pub(crate) fn new(
        model: &dyn Model,
        harmonic: Option<usize>,
        vectors: &DMatrix<f64>,
        points_m: impl Iterator<Item = Vector3<f64>>,
    ) -> Self {
        let points_m: Vec<_> = points_m.map(|point_m| point_m - model.axis_m()).collect();
        let Some(waves) = harmonic else {
            return Self { amplitudes: model.displacements(vectors, &points_m), turns: None };
        };
        let on_meridian =
            |point_m: &Vector3<f64>| Vector3::new(point_m.xy().norm(), point_m.z, 0.0);
        let turns = |point_m: &Vector3<f64>| {
            let angle = point_m.y.atan2(point_m.x);
            let factors = match waves {
                0 => [Vector3::repeat(1.0), Vector3::zeros()],
                _ => {
                    let (sin, cos) = (waves as f64 * angle).sin_cos();
                    [Vector3::new(cos, sin, cos), Vector3::new(sin, -cos, sin)]
                        .map(|factors| factors * SQRT_2)
                }
            };
            let turn = Rotation3::from_axis_angle(&Vector3::z_axis(), angle);
            factors.map(|factors| turn * Matrix3::from_diagonal(&factors))
        };
        Self {
            amplitudes: model
                .displacements(vectors, &Vec::from_iter(points_m.iter().map(on_meridian))),
            turns: Some(points_m.iter().map(turns).collect()),
        }
    }

    /// A point's motion by the mode of one row, or by its twin if `copy` is 1.
    #[inline]
    pub(crate) fn at(&self, point: usize, row: usize, copy: usize) -> Vector3<f64> {
        let count = self.amplitudes.nrows() / 3;
        let amplitudes = &self.amplitudes.as_slice()[3 * count * point + row..];
        let amplitude = Vector3::new(amplitudes[0], amplitudes[count], amplitudes[2 * count]);
        self.turns.as_ref().map_or(amplitude, |turns| turns[point][copy] * amplitude)
    }

    /// The square of the first point's motion along a direction, by the mode of one row and any twin.
    pub(crate) fn square_along(&self, row: usize, direction: Vector3<f64>) -> f64 {
        let copies = if self.turns.is_some() { 2 } else { 1 };
        (0..copies).map(|copy| self.at(0, row, copy).dot(&direction).powi(2)).sum()
    }
}
