//! Points, and the triangles between them.

use std::collections::HashMap;

use eigentone_model::MeshPart;
use nalgebra::Vector3;

/// A point or a direction.
pub type Vector = Vector3<f64>;

/// A surface. If it is closed, its triangles wind anticlockwise as seen from outside.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TriangleMesh {
    /// The corners of the triangles.
    pub points: Vec<Vector>,
    /// Each triangle's corners, as indices of points.
    pub triangles: Vec<[u32; 3]>,
}

impl TriangleMesh {
    /// The mesh of some separate triangles, whose equal corners become one point.
    pub fn of_corners(triangles: impl IntoIterator<Item = [Vector; 3]>) -> Self {
        let mut points = Vec::new();
        let mut indices = HashMap::<[u64; 3], u32>::new();
        let mut index = |point: Vector| {
            // Adding zero takes the sign off a negative zero.
            *indices.entry(point.map(|at| (at + 0.0).to_bits()).into()).or_insert_with(|| {
                points.push(point);
                points.len() as u32 - 1
            })
        };
        let triangles = triangles.into_iter().map(|corners| corners.map(&mut index)).collect();
        Self { points, triangles }
    }

    /// One triangle's corners.
    pub fn corners(&self, triangle: usize) -> [Vector; 3] {
        self.triangles[triangle].map(|point| self.points[point as usize])
    }

    /// Every triangle's corners.
    pub fn all_corners(&self) -> impl Iterator<Item = [Vector; 3]> + Clone {
        (0..self.triangles.len()).map(|triangle| self.corners(triangle))
    }

    /// A triangle's centroid.
    pub fn centre(&self, triangle: usize) -> Vector {
        self.corners(triangle).iter().sum::<Vector>() / 3.0
    }

    /// A triangle's normal, as long as its area.
    pub fn area_vector(&self, triangle: usize) -> Vector {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(&(c - a)) / 2.0
    }

    /// A triangle's unit normal, or zero if it has no area.
    pub fn normal(&self, triangle: usize) -> Vector {
        self.area_vector(triangle).try_normalize(0.0).unwrap_or_default()
    }

    /// The weights of a triangle's corners that give a point in its plane.
    pub fn shares(&self, triangle: usize, point: Vector) -> [f64; 3] {
        let [a, b, c] = self.corners(triangle).map(|corner| corner - point);
        let area = self.area_vector(triangle);
        let shares = [b.cross(&c), c.cross(&a), a.cross(&b)]
            .map(|part| part.dot(&area).max(0.0) + f64::MIN_POSITIVE);
        shares.map(|share| share / shares.iter().sum::<f64>())
    }

    /// The area of all the triangles.
    pub fn area(&self) -> f64 {
        (0..self.triangles.len()).map(|triangle| self.area_vector(triangle).norm()).sum()
    }

    /// The volume within a closed mesh, which is negative if that is inside out.
    pub fn volume(&self) -> f64 {
        let origin = self.points.first().copied().unwrap_or_default();
        let cone = |triangle| self.area_vector(triangle).dot(&(self.centre(triangle) - origin));
        (0..self.triangles.len()).map(cone).sum::<f64>() / 3.0
    }

    /// Twice a closed mesh's volume over its area, which is the thickness of a thin wall.
    pub fn mean_thickness(&self) -> f64 {
        2.0 * self.volume() / self.area()
    }

    /// The low and the high corner of the bounding box.
    pub fn bounds(&self) -> [Vector; 2] {
        let first = self.points.first().copied().unwrap_or_default();
        self.points.iter().fold([first; 2], |[low, high], point| [low.inf(point), high.sup(point)])
    }

    /// The bounding box's size along each axis.
    pub fn extent(&self) -> Vector {
        let [low, high] = self.bounds();
        high - low
    }

    /// The mesh with each point moved.
    #[must_use]
    pub fn mapped(&self, map: impl Fn(Vector) -> Vector) -> Self {
        Self {
            points: self.points.iter().copied().map(map).collect(),
            triangles: self.triangles.clone(),
        }
    }

    /// Turns the mesh inside out.
    pub fn reverse(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }

    /// Adds another mesh's points and triangles.
    pub fn append(&mut self, other: &Self) {
        let first = self.points.len() as u32;
        self.points.extend(&other.points);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|at| at + first)));
    }

    /// Some of the triangles, with only their points.
    #[must_use]
    pub fn subset(&self, triangles: impl IntoIterator<Item = usize>) -> Self {
        let mut points = Vec::new();
        let mut indices = HashMap::new();
        let mut index = |old: u32| {
            *indices.entry(old).or_insert_with(|| {
                points.push(self.points[old as usize]);
                points.len() as u32 - 1
            })
        };
        let triangles =
            triangles.into_iter().map(|at| self.triangles[at].map(&mut index)).collect();
        Self { points, triangles }
    }

    /// Some triangles, each of which stands for an equal share of the area. A large one comes again.
    pub fn sampled(&self, count: usize) -> Vec<(usize, Vector)> {
        let step = self.area() / count as f64;
        let mut passed = 0.0;
        let mut samples = Vec::new();
        for (triangle, [a, b, c]) in self.all_corners().enumerate() {
            passed += self.area_vector(triangle).norm();
            while (samples.len() as f64 + 0.5) * step < passed {
                // Steps by the powers of the plastic number fill a square evenly.
                let [u, v] = [0.754_877_666, 0.569_840_291]
                    .map(|by: f64| (0.3 + by * samples.len() as f64).fract());
                let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
                samples.push((triangle, a + (b - a) * u + (c - a) * v));
            }
        }
        samples
    }
}

impl From<&MeshPart> for TriangleMesh {
    fn from(part: &MeshPart) -> Self {
        Self {
            points: part.points().iter().map(|&point| point.into()).collect(),
            triangles: part.triangles().to_vec(),
        }
    }
}

impl From<TriangleMesh> for MeshPart {
    fn from(mesh: TriangleMesh) -> Self {
        Self::new(mesh.points.into_iter().map(Into::into).collect(), mesh.triangles)
    }
}
