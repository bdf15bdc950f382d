//! The geometry of a flat or domed surface at one point of a cell.

use eigentone_outline::Point;
use nalgebra::{Matrix2, Matrix3x2, Vector3};

/// The tangents and normal at a point.
#[derive(Clone)]
pub(crate) struct Frame {
    /// The point in plan.
    pub(crate) point: Point,
    /// The derivatives of the position along the cell's two coordinates.
    pub(crate) tangents: Matrix3x2<f64>,
    /// The upward normal, of unit length.
    pub(crate) normal: Vector3<f64>,
    /// Two perpendicular unit tangents, the first above x. The material's axes follow them.
    axes: Matrix3x2<f64>,
    /// The tangents in those axes.
    pub(crate) jacobian: Matrix2<f64>,
    /// J⁻ᵀ, which takes slopes along the cell's coordinates to slopes along the frame's axes.
    pub(crate) inverse_jacobian_t: Matrix2<f64>,
    /// |det J|: the area for each unit of the reference triangle's.
    pub(crate) det_j: f64,
}

impl Frame {
    /// The frame above a point, where `plan` is the Jacobian of the map from the cell to the plan.
    pub(crate) fn new(point: Point, plan: Matrix2<f64>, dome: Option<Dome>) -> Self {
        let normal = dome.map_or(Vector3::z(), |dome| dome.normal(point));
        let rises = -normal.xy().transpose() * plan / normal.z;
        let tangents = Matrix3x2::from_rows(&[plan.row(0).into(), plan.row(1).into(), rises]);
        let first = Vector3::y().cross(&normal).normalize();
        let axes = Matrix3x2::from_columns(&[first, normal.cross(&first)]);
        let jacobian = axes.transpose() * tangents;
        let inverse_jacobian_t = jacobian.try_inverse().unwrap_or_default().transpose();
        Self {
            point,
            tangents,
            normal,
            axes,
            jacobian,
            inverse_jacobian_t,
            det_j: jacobian.determinant().abs(),
        }
    }

    /// Christoffel's symbols Γᶜ_ab, from the plan's second derivatives along a and b.
    pub(crate) fn christoffel_symbols(
        &self,
        [a, b]: [usize; 2],
        bend: Point,
        dome: Option<Dome>,
    ) -> Point {
        // On a sphere, n·∂a∂b X is minus the metric over the radius, which fixes the height's part.
        let sag = dome.map_or(0.0, |dome| {
            self.tangents.column(a).dot(&self.tangents.column(b)) / dome.radius_m
        });
        let rise = -(sag + self.normal.xy().dot(&bend)) / self.normal.z;
        self.inverse_jacobian_t.transpose() * (self.axes.transpose() * bend.push(rise))
    }
}

/// A sphere, which a shell's outline is the plan of.
#[derive(Debug, Clone, Copy)]
pub struct Dome {
    /// The plan of its top, where z is zero.
    pub top: Point,
    /// The radius of the mid-surface.
    pub radius_m: f64,
}

impl Dome {
    pub(crate) fn normal(self, point: Point) -> Vector3<f64> {
        let lean = (point - self.top) / self.radius_m;
        lean.push((1.0 - lean.norm_squared()).max(1e-6).sqrt())
    }
}
