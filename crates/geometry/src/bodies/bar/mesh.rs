//! The straight triangles of a bar's side view, and their grading into corners.

use super::holes::{Hole, Segment};
use std::collections::{HashMap, HashSet};

use spade::{
    AngleLimit, ConstrainedDelaunayTriangulation, Point2, RefinementParameters, Triangulation,
};

use crate::error::MeshError;
use crate::fem::corners::{GRADING_RATIO, rising};

/// Conforming, straight-sided triangles in a plane.
#[derive(Debug, Clone)]
pub struct Mesh {
    pub(crate) points: Vec<[f64; 2]>,
    /// Corners in rising order, whichever way that winds.
    pub(crate) triangles: Vec<[usize; 3]>,
    /// Each segment of a hole, after the index of the triangle that it is taken from.
    pub(crate) segments: Vec<(usize, Segment)>,
}

impl Mesh {
    /// Joins a closed outline and some points inside it, keeping their numbering, round some holes.
    ///
    /// The mesh is Delaunay once x is divided by `stretch`, which suits a material that is
    /// stiffer along x.
    pub(crate) fn triangulate(
        outline: &[[f64; 2]],
        inside: &[[f64; 2]],
        holes: &[Hole],
        stretch: f64,
    ) -> Result<Self, MeshError> {
        let mut points = [outline, inside].concat();
        let mut sides: Vec<_> =
            (0..outline.len()).map(|at| [at, (at + 1) % outline.len()]).collect();
        let mut segments = Vec::new();
        for hole in holes {
            let first = points.len();
            let count = 2 * hole.segments().count();
            for (index, segment) in hole.segments().enumerate() {
                points.extend([segment.start_m(), segment.apex_m()].map(<[f64; 2]>::from));
                let [start, apex, end] = [0, 1, 2].map(|step| first + (2 * index + step) % count);
                sides.extend([[start, apex], [apex, end]]);
                segments.push((rising([start, apex, end]), segment));
            }
        }
        let mut plane = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
        let insert = |&[x, y]: &[f64; 2]| {
            plane.insert(spade::mitigate_underflow(Point2::new(x / stretch, y)))
        };
        let vertices: Vec<_> = points
            .iter()
            .map(insert)
            .collect::<Result<_, _>>()
            .map_err(|_| MeshError::Degenerate)?;
        if plane.num_vertices() < points.len() {
            return Err(MeshError::Degenerate);
        }
        for [from, to] in sides {
            if plane.try_add_constraint(vertices[from], vertices[to]).is_empty() {
                return Err(MeshError::Degenerate);
            }
        }

        // A refinement that may add nothing still finds the faces outside the outline, and those within the
        // star of triangles round each hole.
        let classify = RefinementParameters::new()
            .exclude_outer_faces(true)
            .keep_constraint_edges()
            .with_angle_limit(AngleLimit::from_deg(0.0))
            .with_max_additional_vertices(0);
        let outside: HashSet<_> = plane.refine(classify).excluded_faces.into_iter().collect();
        let faces = plane.inner_faces().filter(|face| !outside.contains(&face.fix()));
        let mut triangles: Vec<_> =
            faces.map(|face| rising(face.vertices().map(|vertex| vertex.index()))).collect();
        if triangles.is_empty() {
            return Err(MeshError::Degenerate);
        }
        let (round_holes, segments): (Vec<_>, Vec<_>) = segments.into_iter().unzip();
        let segments = (triangles.len()..).zip(segments).collect();
        triangles.extend(round_holes);
        Ok(Self { points, triangles, segments })
    }

    /// Adds one layer of smaller triangles around a point, by cutting every edge that meets it.
    pub(crate) fn grade(&mut self, corner: usize) {
        let mut cuts = HashMap::new();
        for index in 0..self.triangles.len() {
            let Some(mut far) = opposite(self.triangles[index], corner) else { continue };
            far.sort_by(|&a, &b| self.distance(corner, a).total_cmp(&self.distance(corner, b)));
            let near = far.map(|end| {
                *cuts.entry(end).or_insert_with(|| self.add_between(corner, end, GRADING_RATIO))
            });
            // What is left is a trapezium, split along its shorter diagonal.
            self.triangles[index] = rising([corner, near[0], near[1]]);
            self.triangles.push(rising([near[0], near[1], far[0]]));
            self.triangles.push(rising([near[1], far[0], far[1]]));
        }
    }

    /// The number of triangles.
    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    fn add_between(&mut self, from: usize, to: usize, share: f64) -> usize {
        self.points.push(between(self.points[from], self.points[to], share));
        self.points.len() - 1
    }

    fn distance(&self, a: usize, b: usize) -> f64 {
        let [ax, ay] = self.points[a];
        let [bx, by] = self.points[b];
        (ax - bx).hypot(ay - by)
    }

    /// A triangle's area, and ∂(u, v)/∂(x, y) for its reference coordinates u and v.
    pub(crate) fn frame(&self, triangle: usize) -> (f64, [[f64; 2]; 2]) {
        let [origin, a, b] = self.triangles[triangle].map(|point| self.points[point]);
        let [[ax, ay], [bx, by]] = [a, b].map(|[x, y]| [x - origin[0], y - origin[1]]);
        let twice = ax * by - ay * bx;
        (twice.abs() / 2.0, [[by / twice, -bx / twice], [-ay / twice, ax / twice]])
    }

    /// A point's reference coordinates (u, v) in a triangle.
    pub(crate) fn coordinates(&self, triangle: usize, [x, y]: [f64; 2]) -> [f64; 2] {
        let origin = self.points[self.triangles[triangle][0]];
        self.frame(triangle).1.map(|[dx, dy]| dx * (x - origin[0]) + dy * (y - origin[1]))
    }

    /// The triangle that holds a point, or comes closest to, and the point's (u, v) in it.
    pub(crate) fn locate(&self, point: [f64; 2]) -> (usize, [f64; 2]) {
        let coordinates = |triangle: usize| (triangle, self.coordinates(triangle, point));
        let depth = |[u, v]: [f64; 2]| u.min(v).min(1.0 - u - v);
        let spans_x = |&triangle: &usize| {
            let [a, b, c] = self.triangles[triangle].map(|corner| self.points[corner][0]);
            (a.min(b).min(c)..=a.max(b).max(c)).contains(&point[0])
        };
        let deepest = |triangles: &mut dyn Iterator<Item = usize>| {
            triangles.map(coordinates).max_by(|a, b| depth(a.1).total_cmp(&depth(b.1)))
        };
        // A point on the outline may lie outside by rounding.
        let holder = deepest(&mut (0..self.triangles.len()).filter(spans_x));
        let holder = holder.filter(|holder| depth(holder.1) > -1e-9);
        holder.or_else(|| deepest(&mut (0..self.triangles.len()))).expect("a mesh has triangles")
    }
}

/// A triangle's other two corners, if it has this one.
fn opposite(triangle: [usize; 3], corner: usize) -> Option<[usize; 2]> {
    let place = triangle.iter().position(|&point| point == corner)?;
    Some([1, 2].map(|step| triangle[(place + step) % 3]))
}

/// The point a share of the way from one point to another.
pub(crate) fn between(from: [f64; 2], to: [f64; 2], share: f64) -> [f64; 2] {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}
