//! A mesh's outline, as seen along an axis.

use clipper2_rust::{FillRule, Paths64, Point64, area, simplify_paths, union_subjects_64};
use nalgebra::Vector2;

use crate::TriangleMesh;
use crate::edges::loops;

/// The steps of the integer grid across the mesh.
const STEPS: f64 = 1e6;
/// An outline may stray by this share of the mesh's size.
const TOLERANCE: f64 = 3e-4;

impl TriangleMesh {
    /// The rings round all that the mesh covers in the plane of two axes. The largest comes first.
    pub fn silhouette(&self, axes: [usize; 2]) -> Vec<Vec<Vector2<f64>>> {
        let step = self.extent().norm() / STEPS;
        let on_grid = |point: &u32| {
            let [x, y] =
                axes.map(|axis| (self.points[*point as usize][axis] / step).round() as i64);
            Point64::new(x, y)
        };
        // Once all the triangles face one way, the sides that are left over wind round all that they cover.
        let facing = self.triangles.iter().filter_map(|&[a, b, c]| {
            let [p, q, r] = [&a, &b, &c].map(on_grid);
            let turn = i128::from(q.x - p.x) * i128::from(r.y - p.y)
                - i128::from(q.y - p.y) * i128::from(r.x - p.x);
            (turn != 0).then_some(if turn > 0 { [a, b, c] } else { [a, c, b] })
        });
        let rims = loops(Self { points: Vec::new(), triangles: facing.collect() }.open_edges());
        let paths: Paths64 = rims.iter().map(|rim| rim.iter().map(on_grid).collect()).collect();
        let mut rings =
            simplify_paths(&union_subjects_64(&paths, FillRule::NonZero), TOLERANCE * STEPS, true);
        rings.retain(|ring| area(ring).abs() > (10.0 * TOLERANCE * STEPS).powi(2));
        rings.sort_by(|a, b| area(b).total_cmp(&area(a)));
        let placed = |point: &Point64| Vector2::new(point.x as f64, point.y as f64) * step;
        rings.iter().map(|ring| ring.iter().map(placed).collect()).collect()
    }
}
