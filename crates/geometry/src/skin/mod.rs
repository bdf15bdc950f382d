//! A body's outside as flat triangles, for drawing it and for finding what a pointer is on.

pub(crate) mod casting;

use std::collections::HashMap;

use eigentone_outline::Fineness;
use nalgebra::Vector3;

use crate::shape::Shape;
use crate::shape::surface::{SurfacePoint, up_x_y};

pub(crate) mod solid;
pub(crate) mod swept;

pub use casting::Triangles;

/// Triangles that cover one piece. Faces that meet at an edge have separate vertices.
#[derive(Debug, Clone, Default)]
pub struct Skin {
    /// The corners of the triangles.
    pub vertices: Vec<Vertex>,
    /// Anticlockwise, seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// The places where motion must be known. Both faces of a sheet share theirs.
    pub samples: Vec<Sample>,
}

impl Skin {
    /// Takes in another piece's.
    pub fn append(&mut self, other: Self) {
        let (vertices, samples) = (self.vertices.len() as u32, self.samples.len());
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
    /// Where it is.
    pub position_m: Vector3<f64>,
    /// The strike that lands there.
    pub fractions: Vector3<f64>,
    /// The sample that moves it.
    pub sample: usize,
}

/// A point of the body.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    /// Where it is.
    pub position_m: Vector3<f64>,
    /// Three directions in which to measure its motion, as [`crate::Surface::seen_at`] gives them.
    pub ways: [Vector3<f64>; 3],
}

impl Sample {
    fn upright(position_m: Vector3<f64>) -> Self {
        Self { position_m, ways: up_x_y() }
    }
}

impl Shape {
    /// A skin with roughly `vertices` on its broad faces.
    pub fn skin(&self, vertices: usize) -> Skin {
        let (surface, count) = (self.surface(), vertices as f64);
        let fineness = Fineness {
            size_m: (surface.area_m2() / count).sqrt().max(2.0 * surface.size_m() / count),
            turn: (8.0 / count.sqrt()).clamp(0.08, 0.4),
        };
        let mut builder = Builder::default();
        match self {
            Self::Line(line) => swept::line(&mut builder, line, vertices),
            Self::Bar(bar) => swept::bar(&mut builder, bar, fineness),
            Self::Sheet(sheet) => swept::sheet(&mut builder, sheet, fineness),
            Self::Revolved(body) => swept::revolved(&mut builder, body, fineness),
            Self::Solid(block) => solid::block(&mut builder, block, fineness),
        }
        builder.skin
    }
}

/// A vertex that is yet to be numbered.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    point: SurfacePoint,
    fractions: Vector3<f64>,
    sample: Sample,
}

#[derive(Default)]
pub(crate) struct Builder {
    skin: Skin,
    /// Each sample's index, by the bits of its place.
    samples: HashMap<[u64; 3], usize>,
}

impl Builder {
    /// Adds one smooth face. Its triangles may wind either way.
    fn face(&mut self, corners: &[Corner], triangles: impl IntoIterator<Item = [usize; 3]>) {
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
    fn grid(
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
