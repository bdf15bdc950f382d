//! Triangles with a finish, and the simple solids that fittings are made of.

use std::f64::consts::TAU;

use eigentone_instrument::ModeShapes;
use eigentone_model::ExtremeByValue;
use nalgebra::{Matrix3, Similarity3, UnitQuaternion, Vector2, Vector3};

use super::finish::Finish;

/// The sides of a turned solid.
const SIDES: u32 = 20;

/// A vertex, laid out as in `shaders/body.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Vertex {
    pub(crate) position: [f32; 3],
    normal: [f32; 3],
    /// The vertex's tint and the marked mode's shape there, each from −1 to 1.
    pub(crate) motion: [f32; 2],
    /// The colour, and how metallic it is.
    pub(crate) colour: [f32; 4],
    /// The place at rest along the grain and across it, in metres, and then 1 for wood.
    grain: [f32; 3],
}

/// Some solids. Their unit is the metre until they are [scaled](Self::scale).
#[derive(Debug, Clone, Default)]
pub(crate) struct Mesh {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) triangles: Vec<[u32; 3]>,
}

/// The place and the size by which metres become a picture's units.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scale {
    pub(crate) centre_m: Vector3<f64>,
    pub(crate) radius_m: f64,
}

impl Scale {
    /// The scale that gives a box a radius of 1 about the origin.
    pub(crate) fn round([low, high]: [Vector3<f64>; 2]) -> Self {
        Self { centre_m: (low + high) / 2.0, radius_m: ((high - low).norm() / 2.0).max(1e-9) }
    }

    pub(crate) fn of(self, position_m: Vector3<f64>) -> Vector3<f32> {
        ((position_m - self.centre_m) / self.radius_m).cast()
    }
}

impl Mesh {
    /// One smooth surface.
    pub(crate) fn surface(
        points_m: impl Iterator<Item = Vector3<f64>>,
        triangles: Vec<[u32; 3]>,
        finish: Finish,
    ) -> Self {
        let (sin, cos) = finish.grain_rad.unwrap_or(0.0).sin_cos();
        let [red, green, blue] = finish.colour;
        let vertex = |point_m: Vector3<f64>| {
            let position @ [x, y, z] = point_m.cast::<f32>().into();
            let grain = [
                x * cos + y * sin,
                y * cos - x * sin + 0.6 * z,
                f32::from(finish.grain_rad.is_some()),
            ];
            Vertex {
                position,
                normal: [0.0; 3],
                motion: [0.0; 2],
                colour: [red, green, blue, finish.metal],
                grain,
            }
        };
        let mut vertices: Vec<_> = points_m.map(vertex).collect();
        find_normals(&mut vertices, &triangles);
        Self { vertices, triangles }
    }

    /// A body at rest, with one vertex for each of its skin's. Round metal is figured as if it had been turned.
    pub(crate) fn skin(shapes: &ModeShapes, finish: Finish) -> Self {
        let mut mesh = Self::surface(
            shapes.skin.vertices.iter().map(|vertex| vertex.position_m),
            shapes.skin.triangles.clone(),
            finish,
        );
        if let Some([low, high]) = mesh.bounds().filter(|_| finish.grain_rad.is_none()) {
            let radius = |vertex: &Vertex| {
                (Vector3::from(vertex.position).cast() - (low + high) / 2.0).xy().norm()
            };
            if mesh.vertices.iter().all(|vertex| radius(vertex) < 0.51 * (high - low).xy().min()) {
                mesh.vertices.iter_mut().for_each(|vertex| {
                    vertex.grain[1] = radius(vertex) as f32 + vertex.position[2]
                });
            }
        }
        mesh
    }

    /// The band between two rings of as many points each.
    pub(crate) fn band(rings_m: [Vec<Vector3<f64>>; 2], finish: Finish) -> Self {
        let count = rings_m[0].len() as u32;
        let quad = |at: u32| {
            let next = (at + 1) % count;
            [[at, next, count + next], [at, count + next, count + at]]
        };
        Self::surface(rings_m.into_iter().flatten(), (0..count).flat_map(quad).collect(), finish)
    }

    /// A solid that is turned about an axis, from each radius and distance along that.
    pub(crate) fn turned(
        origin_m: Vector3<f64>,
        axis: Vector3<f64>,
        profile_m: &[[f64; 2]],
        finish: Finish,
    ) -> Self {
        let upside_down = || UnitQuaternion::from_scaled_axis(Vector3::x() * TAU / 2.0);
        let turn =
            UnitQuaternion::rotation_between(&Vector3::z(), &axis).unwrap_or_else(upside_down);
        let ring = |&[radius_m, along_m]: &[f64; 2]| {
            let angles =
                (0..SIDES).map(|side| (TAU * f64::from(side) / f64::from(SIDES)).sin_cos());
            angles
                .map(|(sin, cos)| {
                    origin_m + turn * Vector3::new(radius_m * cos, radius_m * sin, along_m)
                })
                .collect()
        };
        profile_m
            .array_windows()
            .map(|[from, to]| Self::band([ring(from), ring(to)], finish))
            .collect()
    }

    /// A closed cylinder between two points.
    pub(crate) fn rod([from_m, to_m]: [Vector3<f64>; 2], radius_m: f64, finish: Finish) -> Self {
        let length_m = (to_m - from_m).norm();
        Self::turned(
            from_m,
            to_m - from_m,
            &[[0.0, 0.0], [radius_m, 0.0], [radius_m, length_m], [0.0, length_m]],
            finish,
        )
    }

    /// A box between two corners.
    pub(crate) fn cuboid(corners_m: [Vector3<f64>; 2], finish: Finish) -> Self {
        let face = |index: usize| {
            let corner = |[u, v]: [usize; 2]| {
                Vector3::from_fn(|axis, _| {
                    corners_m[[index / 3, u, v][(axis + 3 - index % 3) % 3]][axis]
                })
            };
            Self::surface(
                [[0, 0], [1, 0], [1, 1], [0, 1]].into_iter().map(corner),
                vec![[0, 1, 2], [0, 2, 3]],
                finish,
            )
        };
        (0..6).map(face).collect()
    }

    pub(crate) fn append(&mut self, other: Self) {
        let first = self.vertices.len() as u32;
        self.triangles
            .extend(other.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        self.vertices.extend(other.vertices);
    }

    /// The mesh, turned and moved. Its grain shifts too, so that no two bars look alike.
    pub(crate) fn placed(mut self, placement: &Similarity3<f64>) -> Self {
        let placement = placement.cast::<f32>();
        let shift = Vector2::new(3.7, 1.3) * placement.isometry.translation.vector.sum();
        for Vertex { position, normal, grain, .. } in &mut self.vertices {
            *position = placement.transform_point(&(*position).into()).into();
            *normal = (placement.isometry.rotation * Vector3::from(*normal)).into();
            *grain = [grain[0] + shift.x, grain[1] + shift.y, grain[2]];
        }
        self
    }

    pub(crate) fn scale(&mut self, scale: Scale) {
        for Vertex { position, .. } in &mut self.vertices {
            *position = scale.of(Vector3::from(*position).cast()).into();
        }
    }

    /// The corners of the box round the mesh, unless it is empty.
    pub(crate) fn bounds(&self) -> Option<[Vector3<f64>; 2]> {
        let places = self.vertices.iter().map(|vertex| Vector3::from(vertex.position));
        Some([
            places.clone().reduce(|a, b| a.inf(&b))?.cast(),
            places.reduce(|a, b| a.sup(&b))?.cast(),
        ])
    }
}

impl FromIterator<Self> for Mesh {
    fn from_iter<I: IntoIterator<Item = Self>>(meshes: I) -> Self {
        let mut all = Self::default();
        meshes.into_iter().for_each(|mesh| all.append(mesh));
        all
    }
}

/// Moves a body's vertices by its samples' `moves`, and gives them those samples' `tints`.
pub(crate) fn deform(
    vertices: &mut [Vertex],
    shapes: &ModeShapes,
    moves: &[[f32; 3]],
    tints: &[f32],
) {
    for (vertex, on_skin) in vertices.iter_mut().zip(&shapes.skin.vertices) {
        let [x, y, z] = vertex.position;
        let [dx, dy, dz] = moves[on_skin.sample];
        vertex.position = [x + dx, y + dy, z + dz];
        vertex.motion[0] = tints[on_skin.sample];
    }
    find_normals(vertices, &shapes.skin.triangles);
}

/// The first of some triangles that a line meets, the weights of its corners there, and the place.
pub(crate) fn intersect(
    triangles: &[[u32; 3]],
    position: impl Fn(usize) -> Vector3<f32>,
    [from, to]: [Vector3<f32>; 2],
) -> Option<(usize, [f64; 3], Vector3<f32>)> {
    let through = |(index, corners): (usize, &[u32; 3])| {
        let [a, b, c] = corners.map(|corner| position(corner as usize).cast::<f64>());
        let axes = Matrix3::from_columns(&[b - a, c - a, (from - to).cast()]);
        let [u, v, along] = (axes.try_inverse()? * (from.cast() - a)).into();
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some((index, [1.0 - u - v, u, v], along))
    };
    let (index, weights, along) =
        triangles.iter().enumerate().filter_map(through).min_by_value(|&(.., along)| along)?;
    Some((index, weights, from.lerp(&to, along as f32)))
}

/// Gives each vertex the sum of its triangles' areas as vectors. The shader normalises that. It runs for each frame,
/// so it is written out in scalars, which are quick however little this crate is optimised.
fn find_normals(vertices: &mut [Vertex], triangles: &[[u32; 3]]) {
    vertices.iter_mut().for_each(|vertex| vertex.normal = [0.0; 3]);
    for &[first, second, third] in triangles {
        let [ax, ay, az] = vertices[first as usize].position;
        let [bx, by, bz] = vertices[second as usize].position;
        let [cx, cy, cz] = vertices[third as usize].position;
        let [ux, uy, uz] = [bx - ax, by - ay, bz - az];
        let [vx, vy, vz] = [cx - ax, cy - ay, cz - az];
        for corner in [first, second, third] {
            let [x, y, z] = &mut vertices[corner as usize].normal;
            *x += uy * vz - uz * vy;
            *y += uz * vx - ux * vz;
            *z += ux * vy - uy * vx;
        }
    }
}
