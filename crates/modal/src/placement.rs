//! Where a solved model lies in a body that was scaled from it.

use nalgebra::Vector3;

/// Where a model lies in the body that it stands for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Placement {
    pub(crate) size: f64,
    pub(crate) shift_m: Vector3<f64>,
}

impl Placement {
    pub(crate) const IDENTITY: Self = Self { size: 1.0, shift_m: Vector3::new(0.0, 0.0, 0.0) };

    pub(crate) fn in_body(self, point_m: Vector3<f64>) -> Vector3<f64> {
        point_m * self.size + self.shift_m
    }

    pub(crate) fn in_model(self, point_m: Vector3<f64>) -> Vector3<f64> {
        (point_m - self.shift_m) / self.size
    }
}
