//! A body's outside as flat triangles, for drawing it and for finding what a pointer is on.

use std::collections::HashMap;

use eigentone_outline::{Point, fill_within, smooth_runs};
use nalgebra::Vector3;

use super::panels::{SurfacePoint, up_x_y};

/// Triangles that cover one piece. Faces that meet at an edge have separate vertices.
#[derive(Debug, Clone, Default)]
pub struct Skin {
    /// The corners of the triangles.
    pub vertices: Vec<Vertex>,
    /// The vertices of each triangle, anticlockwise as seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// The places where motion must be known. Both faces of a sheet share theirs.
    pub samples: Vec<Sample>,
}

impl Skin {
    /// Adds the triangles of another piece's skin.
    pub fn append(&mut self, other: Self) {
        let vertices = self.vertices.len() as u32;
        let samples = self.samples.len();
        self.triangles
            .extend(other.triangles.iter().map(|corners| corners.map(|at| at + vertices)));
        self.vertices
            .extend(other.vertices.iter().map(|&at| Vertex { sample: at.sample + samples, ..at }));
        self.samples.extend(other.samples);
    }
}

/// A corner of some triangles.
#[derive(Debug, Clone, Copy)]
pub struct Vertex {
    /// The vertex's position.
    pub position_m: Vector3<f64>,
    /// The strike that lands there.
    pub fractions: Vector3<f64>,
    /// The index of the sample that moves the vertex.
    pub sample: usize,
}

/// A point of the body.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    /// The sample's position.
    pub position_m: Vector3<f64>,
    /// Three directions in which to measure its motion, as [`crate::Surface::seen_at`] gives them.
    pub ways: [Vector3<f64>; 3],
}

impl Sample {
    pub(crate) fn upright(position_m: Vector3<f64>) -> Self {
        Self { position_m, ways: up_x_y() }
    }
}

/// A vertex that is yet to be numbered.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub(crate) point: SurfacePoint,
    pub(crate) fractions: Vector3<f64>,
    pub(crate) sample: Sample,
}

/// Collects the faces of a [`Skin`].
#[derive(Default)]
pub struct SkinBuilder {
    pub(crate) skin: Skin,
    /// Each sample's index, by the bits of its place.
    samples: HashMap<[u64; 3], usize>,
}

impl SkinBuilder {
    /// Adds one smooth face. Its triangles may wind either way.
    pub(crate) fn face(
        &mut self,
        corners: &[Corner],
        triangles: impl IntoIterator<Item = [usize; 3]>,
    ) {
        let Skin { vertices, samples, .. } = &mut self.skin;
        let first = vertices.len();
        for &Corner { point, fractions, sample } in corners {
            let key = sample.position_m.map(f64::to_bits).into();
            let sample = *self.samples.entry(key).or_insert_with(|| {
                samples.push(sample);
                samples.len() - 1
            });
            vertices.push(Vertex { position_m: point.position_m, fractions, sample });
        }
        for mut triangle in triangles {
            let [a, b, c] = triangle.map(|index| corners[index].point);
            let area = (b.position_m - a.position_m).cross(&(c.position_m - a.position_m));
            if area.dot(&(a.normal + b.normal + c.normal)) < 0.0 {
                triangle.reverse();
            }
            self.skin.triangles.push(triangle.map(|index| (first + index) as u32));
        }
    }

    /// Adds a smooth face of `rows` by `columns` corners, less the triangles whose middle is not kept.
    pub(crate) fn grid(
        &mut self,
        [rows, columns]: [usize; 2],
        corner: impl Fn(usize, usize) -> Corner,
        keeps: impl Fn(Vector3<f64>) -> bool,
    ) {
        let corners: Vec<_> =
            (0..rows * columns).map(|at| corner(at / columns, at % columns)).collect();
        let quads = (0..(rows - 1) * columns).filter(|at| at % columns + 1 < columns);
        let triangles = quads
            .flat_map(|at| [[at, at + 1, at + columns], [at + 1, at + columns + 1, at + columns]]);
        let middle = |triangle: &[usize; 3]| {
            triangle.iter().map(|&at| corners[at].point.position_m / 3.0).sum()
        };
        self.face(&corners, triangles.filter(|triangle| keeps(middle(triangle))));
    }
}

/// Adds the faces of a figure that is swept from 0 to 1 in some steps. Its rings have the material
/// on their left.
///
/// `corner` is given a place and an outward normal, each as the figure's two coordinates and the
/// sweep's.
pub(crate) fn add_prism(
    builder: &mut SkinBuilder,
    rings: &[Vec<Point>],
    size_m: f64,
    steps: usize,
    corner: impl Fn(Vector3<f64>, Vector3<f64>) -> Corner,
) {
    let (points, triangles) = fill_within(rings, size_m);
    for end in [0.0, 1.0] {
        let on_end = |point: &Point| corner(point.push(end), Vector3::z() * (2.0 * end - 1.0));
        builder.face(&points.iter().map(on_end).collect::<Vec<_>>(), triangles.iter().copied());
    }
    for run in rings.iter().flat_map(|ring| smooth_runs(ring)) {
        let on_wall = |along: usize, step: usize| {
            corner(run[along].0.push(step as f64 / steps as f64), run[along].1.push(0.0))
        };
        builder.grid([run.len(), steps + 1], on_wall, |_| true);
    }
}

pub(crate) fn share_of([low, high]: [Point; 2], point: Point) -> Point {
    (point - low).component_div(&(high - low))
}
