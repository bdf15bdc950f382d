//! The flat pieces that skins are made from: spaced rings, and the triangles between them.

use itertools::Itertools;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation, mitigate_underflow};

use crate::point::{Point, bounds, midpoints, turn_at};
use crate::region::Region;
use crate::ring::Ring;
use crate::sides::SideTree;

/// A ring is creased where it turns by more than this.
const CREASE: f64 = 0.5;
/// A ring of more points than this is inserted in strides.
const LONG_RING: usize = 5000;

/// A closed curve with no more points than its bends need, and none further apart than the size.
pub fn spaced(ring: &[Point], Fineness { size_m, turn }: Fineness) -> Vec<Point> {
    let mut kept = Vec::new();
    let mut turned = f64::INFINITY;
    for (index, &point) in ring.iter().enumerate() {
        turned += turn_at(ring, index).abs();
        let next = ring[(index + 1) % ring.len()];
        if turned >= turn || kept.last().is_some_and(|last: &Point| (next - last).norm() > size_m) {
            kept.push(point);
            turned = 0.0;
        }
    }
    kept.iter().circular_tuple_windows().flat_map(|(&from, &to)| steps(from, to, size_m)).collect()
}

impl Region {
    /// The region's outline, in steps of at most a size.
    pub fn outline_in_steps(&self, size_m: f64) -> Vec<Point> {
        spaced(self.rings[0].points(), Fineness { size_m, turn: 0.2 })
    }
}

/// Points from one end of a line up to, but not at, the other.
pub fn steps(from: Point, to: Point, size_m: f64) -> impl Iterator<Item = Point> {
    let pieces = ((to - from).norm() / size_m).ceil().max(1.0);
    (0..pieces as usize).map(move |piece| from + (to - from) * (piece as f64 / pieces))
}

/// The stretches of a ring between its creases: each point with the normal on its right.
pub fn smooth_runs(ring: &[Point]) -> Vec<Vec<(Point, Point)>> {
    let count = ring.len();
    let right = |index: usize| {
        let along = (ring[(index + 1) % count] - ring[index % count]).normalize();
        Point::new(along.y, -along.x)
    };
    let mut creases: Vec<_> = (0..count).filter(|&at| turn_at(ring, at).abs() > CREASE).collect();
    creases.extend(creases.is_empty().then_some(0));
    creases.push(creases[0] + count);
    let run = |&[first, last]: &[usize; 2]| {
        let normal = |at: usize| right(at.min(last - 1)) + right(at.max(first + 1) - 1);
        (first..=last).map(|at| (ring[at % count], normal(at).normalize())).collect()
    };
    creases.array_windows().map(run).collect()
}

/// Triangles that cover what an odd number of rings enclose, for drawing. The rings may cross.
pub fn triangles_within(rings: &[Vec<Point>]) -> Vec<[Point; 3]> {
    let (points, triangles) = fill_within(rings, f64::INFINITY);
    triangles.iter().map(|triangle| triangle.map(|at| points[at])).collect()
}

/// Points and triangles, about `size_m` across, over what an odd number of rings enclose.
pub fn fill_within(rings: &[Vec<Point>], size_m: f64) -> (Vec<Point>, Vec<[usize; 3]>) {
    let drawn = rings.iter().map(|points| Ring { points: points.clone(), holds: Vec::new() });
    let sides = SideTree::new(&drawn.collect::<Vec<_>>());
    fill(rings, size_m, |point| sides.above(point).count() % 2 == 1)
}

/// Points and triangles over the material, with edges along some rings. A side that would cross
/// another is left out, which only roughens the picture there.
pub fn fill(
    rings: &[Vec<Point>],
    size_m: f64,
    is_material: impl Fn(Point) -> bool,
) -> (Vec<Point>, Vec<[usize; 3]>) {
    let mut plane = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let to_spade = |point: &Point| mitigate_underflow(Point2::new(point.x, point.y));
    for ring in rings {
        // One by one round a long ring, the work would grow as the square of its points.
        let strides = [4096, 256, 16].into_iter().filter(|_| ring.len() > LONG_RING);
        strides
            .flat_map(|stride| ring.iter().step_by(stride))
            .for_each(|point| _ = plane.insert(to_spade(point)));
        let ends: Vec<_> = ring.iter().flat_map(|point| plane.insert(to_spade(point))).collect();
        for (&from, &to) in ends.iter().circular_tuple_windows() {
            plane.try_add_constraint(from, to);
        }
    }
    let [low, high] = bounds(&rings.concat());
    for (y, _) in midpoints(high.y - low.y, size_m) {
        for (x, _) in midpoints(high.x - low.x, size_m) {
            let point = low + (high - low).component_mul(&Point::new(x, y));
            if is_material(point) {
                let _ = plane.insert(to_spade(&point));
            }
        }
    }
    let points: Vec<_> =
        plane.vertices().map(|at| Point::from(<[f64; 2]>::from(at.position()))).collect();
    let triangles = plane.inner_faces().map(|face| face.vertices().map(|vertex| vertex.index()));
    let middle = |triangle: &[usize; 3]| triangle.iter().map(|&at| points[at] / 3.0).sum();
    let triangles = triangles.filter(|triangle| is_material(middle(triangle))).collect();
    (points, triangles)
}

/// How closely a skin follows its body.
#[derive(Debug, Clone, Copy)]
pub struct Fineness {
    /// The side of a triangle on a flat face.
    pub size_m: f64,
    /// The angle between neighbours on a curve.
    pub turn: f64,
}
