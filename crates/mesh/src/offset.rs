//! Moving a surface along its normals, with its creases mitred.

use itertools::Itertools;
use nalgebra::Matrix3;

use crate::{TriangleMesh, Vector};

/// Triangles whose normals have a greater cosine than this belong to one smooth face at a point that they share.
const SAME_FACE: f64 = 0.85;
/// Keeps a mitre at a knife edge from growing without bound.
const REGULARISATION: f64 = 1e-3;

impl TriangleMesh {
    /// How each point must move for each triangle to move by its `distance` along its normal.
    pub fn offsets(&self, distance: impl Fn(usize) -> f64) -> Vec<Vector> {
        // For each point, each smooth face's area vector and swept volume.
        let mut faces = vec![Vec::<(Vector, f64)>::new(); self.points.len()];
        for (triangle, corners) in self.triangles.iter().enumerate() {
            let area = self.area_vector(triangle);
            let volume = area.norm() * distance(triangle);
            for &point in corners.iter().filter(|_| area != Vector::zeros()) {
                let faces = &mut faces[point as usize];
                match faces
                    .iter_mut()
                    .find(|face| face.0.dot(&area) > SAME_FACE * face.0.norm() * area.norm())
                {
                    Some(face) => *face = (face.0 + area, face.1 + volume),
                    None => faces.push((area, volume)),
                }
            }
        }
        let offset = |faces: &Vec<(Vector, f64)>| {
            let mut squares = Matrix3::zeros();
            let mut pull = Vector::zeros();
            for (area, volume) in faces {
                squares += area * area.transpose() / area.norm_squared();
                pull += area * (volume / area.norm_squared());
            }
            let inverse =
                (squares + Matrix3::identity() * REGULARISATION).try_inverse().unwrap_or_default();
            // A second step takes out nearly all that the regularisation held back.
            let first = inverse * pull;
            first + inverse * (pull - squares * first)
        };
        faces.iter().map(offset).collect()
    }

    /// The mesh with each triangle moved by its `distance` along its normal.
    #[must_use]
    pub fn offset(&self, distance: impl Fn(usize) -> f64) -> Self {
        let moved = self.points.iter().zip(self.offsets(distance)).map(|(point, by)| point + by);
        Self { points: moved.collect(), triangles: self.triangles.clone() }
    }

    /// The closed mesh of a wall that has this one as its middle. `faces` has each point's place on the front and
    /// on the back.
    ///
    /// The front's triangles come first, then the back's, and then two for each of [`Self::open_edges`].
    #[must_use]
    pub fn between(&self, faces: [Vec<Vector>; 2]) -> Self {
        let back = self.points.len() as u32;
        let mut triangles = self.triangles.clone();
        triangles.extend(self.triangles.iter().map(|&[a, b, c]| [a + back, c + back, b + back]));
        triangles.extend(
            self.open_edges()
                .into_iter()
                .flat_map(|[a, b]| [[b, a, a + back], [b, a + back, b + back]]),
        );
        Self { points: faces.concat(), triangles }
    }

    /// The share of a `given` mesh's area that faces the other way in this offset of it, or in this wall round it.
    pub fn folded_share(&self, given: &Self) -> f64 {
        let count = given.triangles.len();
        let faces = if self.triangles.len() > count { &[1.0, -1.0][..] } else { &[1.0] };
        let is_folded = |&triangle: &usize| {
            faces.iter().zip([triangle, triangle + count]).any(|(side, moved)| {
                side * self.area_vector(moved).dot(&given.area_vector(triangle)) < 0.0
            })
        };
        (0..count).filter(is_folded).map(|triangle| given.area_vector(triangle).norm()).sum::<f64>()
            / given.area()
    }

    /// For each rim of this mesh, the longest first, its triangles in the mesh [`Self::between`] two faces.
    pub fn rims(&self) -> Vec<Vec<usize>> {
        let open = self.open_edges();
        let places: std::collections::HashMap<_, _> =
            open.iter().copied().zip(self.triangles.len()..).collect();
        let mut rims = crate::edges::loops(open);
        let sides = |rim: &[u32]| {
            rim.iter().copied().circular_tuple_windows().map(|(a, b)| [a, b]).collect::<Vec<_>>()
        };
        let length = |rim: &Vec<u32>| {
            sides(rim)
                .iter()
                .map(|&[a, b]| (self.points[a as usize] - self.points[b as usize]).norm())
                .sum::<f64>()
        };
        rims.sort_by(|a, b| length(b).total_cmp(&length(a)));
        rims.iter()
            .map(|rim| {
                sides(rim)
                    .iter()
                    .flat_map(|side| [2 * places[side], 2 * places[side] + 1])
                    .collect()
            })
            .collect()
    }

    /// The closed mesh of a wall of even thickness that has this one as its middle.
    #[must_use]
    pub fn thickened(&self, thickness: f64) -> Self {
        let offsets = self.offsets(|_| thickness / 2.0);
        let face = |side: f64| {
            self.points.iter().zip(&offsets).map(|(point, by)| point + by * side).collect()
        };
        self.between([face(1.0), face(-1.0)])
    }
}
