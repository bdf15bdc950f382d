//! The axes that a grid of cells follows.

use std::collections::HashMap;

use eigentone_mesh::{TriangleMesh, Vector};
use nalgebra::{Matrix3, Rotation3};

/// Principal moments within this share of each other leave their two axes undecided.
const ALIKE: f64 = 0.01;
/// The most sides of a regular body whose mirrors are sought.
const MAX_SIDES: i32 = 9;
/// The cosine above which a face is square to an axis.
const SQUARE: f64 = 1.0 - 1e-9;

/// Axes through a body's centroid.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) origin_m: Vector,
    /// A rotation, whose columns are the axes.
    pub(crate) axes: Matrix3<f64>,
}

impl Frame {
    pub(crate) fn to_local(self, point_m: Vector) -> Vector {
        self.axes.tr_mul(&(point_m - self.origin_m))
    }

    pub(crate) fn to_body(self, point_m: Vector) -> Vector {
        self.axes * point_m + self.origin_m
    }

    /// The frames that a closed mesh may be symmetric in, or have flat faces square to: its principal axes, those of
    /// its largest flats, its file's own, and those of each regular polygon that it resembles.
    pub(super) fn candidates(mesh: &TriangleMesh) -> Vec<Self> {
        let (origin_m, spread) = centroid_and_spread(mesh);
        let eigen = spread.symmetric_eigen();
        let [first, second] = [0, 1].map(|axis| Vector::from(eigen.eigenvectors.column(axis)));
        let principal = spanned(first, second);
        let mut all = vec![principal];
        all.extend(of_flats(mesh));
        all.push(Matrix3::identity());
        for axis in 0..3 {
            let [u, v] = [1, 2].map(|step| (axis + step) % 3);
            if (eigen.eigenvalues[u] / eigen.eigenvalues[v] - 1.0).abs() < ALIKE {
                let frame = Self { origin_m, axes: principal };
                let samples: Vec<_> = (0..mesh.triangles.len())
                    .map(|triangle| {
                        (frame.to_local(mesh.centre(triangle)), mesh.area_vector(triangle).norm())
                    })
                    .collect();
                for sides in 2..=MAX_SIDES {
                    let harmonic = |(point, area): &(Vector, f64)| {
                        nalgebra::Complex::new(point[u], point[v]).powi(sides) * area
                    };
                    let sum: nalgebra::Complex<f64> = samples.iter().map(harmonic).sum();
                    all.push(
                        principal
                            * Rotation3::new(Vector::ith(
                                axis,
                                sum.im.atan2(sum.re) / f64::from(sides),
                            )),
                    );
                }
            }
        }
        all.into_iter().map(|axes| Self { origin_m, axes }).collect()
    }

    /// The share of a mesh's area that is square to an axis.
    pub(super) fn square_share(self, mesh: &TriangleMesh) -> f64 {
        let areas =
            (0..mesh.triangles.len()).map(|triangle| self.axes.tr_mul(&mesh.area_vector(triangle)));
        areas.filter(|area| area.amax() > SQUARE * area.norm()).map(|area| area.norm()).sum::<f64>()
            / mesh.area()
    }
}

/// The rotation whose first axis is one direction, and whose second leans toward another.
fn spanned(first: Vector, second: Vector) -> Matrix3<f64> {
    let third = first.cross(&second).normalize();
    Matrix3::from_columns(&[first.normalize(), third.cross(&first).normalize(), third])
}

/// The centroid of a closed mesh's volume, and the second moments about that.
fn centroid_and_spread(mesh: &TriangleMesh) -> (Vector, Matrix3<f64>) {
    let [low, high] = mesh.bounds();
    let apex = (low + high) / 2.0;
    let (mut volume, mut moment, mut squares) = (0.0, Vector::zeros(), Matrix3::zeros());
    for corners in mesh.all_corners() {
        let [a, b, c] = corners.map(|corner| corner - apex);
        let cone = a.dot(&b.cross(&c)) / 6.0;
        volume += cone;
        moment += (a + b + c) * (cone / 4.0);
        squares +=
            [a, b, c, a + b + c].map(|arm| arm * arm.transpose()).iter().sum::<Matrix3<f64>>()
                * (cone / 20.0);
    }
    (apex + moment / volume, squares - moment * moment.transpose() / volume)
}

/// The axes of the direction that most of a mesh's area faces, and of the like one at right angles to that.
fn of_flats(mesh: &TriangleMesh) -> Option<Matrix3<f64>> {
    let mut flats = HashMap::<[i32; 3], Vector>::new();
    for area in (0..mesh.triangles.len()).map(|triangle| mesh.area_vector(triangle)) {
        let area = area * area.dot(&Vector::new(0.71, 0.57, 0.41)).signum();
        *flats
            .entry(area.normalize().map(|part| (2e3 * part).round() as i32).into())
            .or_default() += area;
    }
    let mut flats: Vec<_> = flats.into_iter().collect();
    flats.sort_by(|a, b| b.1.norm().total_cmp(&a.1.norm()).then(a.0.cmp(&b.0)));
    let first = flats.first()?.1;
    let second =
        flats.iter().find(|flat| flat.1.normalize().dot(&first.normalize()).abs() < 0.5)?.1;
    Some(spanned(first, second))
}
