//! The nearest point of a mesh, and where a ray meets it.

use rstar::{AABB, PointDistance, RTree, RTreeObject, SelectionFunction};

use crate::{TriangleMesh, Vector};

/// A tree of a mesh's triangles.
#[derive(Debug)]
pub struct Locator(RTree<Located>);

#[derive(Debug)]
struct Located {
    corners: [Vector; 3],
    triangle: usize,
}

impl RTreeObject for Located {
    type Envelope = AABB<[f64; 3]>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_points(&self.corners.map(Into::into))
    }
}

impl PointDistance for Located {
    fn distance_2(&self, point: &[f64; 3]) -> f64 {
        (nearest_on(self.corners, (*point).into()) - Vector::from(*point)).norm_squared()
    }
}

/// Selects the boxes that a stretch of a line passes through.
struct Segment {
    from: Vector,
    along: Vector,
}

impl SelectionFunction<Located> for Segment {
    fn should_unpack_parent(&self, envelope: &AABB<[f64; 3]>) -> bool {
        let [enters, leaves] = (0..3).fold([0.0_f64, 1.0], |[enters, leaves], axis| {
            let [a, b] = [envelope.lower(), envelope.upper()]
                .map(|corner| (corner[axis] - self.from[axis]) / self.along[axis]);
            if a.is_nan() || b.is_nan() {
                [enters, leaves]
            } else {
                [enters.max(a.min(b)), leaves.min(a.max(b))]
            }
        });
        enters <= leaves + 1e-9
    }
}

impl Locator {
    /// Indexes a mesh, which must have a triangle.
    pub fn new(mesh: &TriangleMesh) -> Self {
        let located = |(triangle, corners)| Located { corners, triangle };
        Self(RTree::bulk_load(mesh.all_corners().enumerate().map(located).collect()))
    }

    /// The nearest triangle, and the nearest point of that.
    pub fn nearest(&self, point: Vector) -> (usize, Vector) {
        let found = self.0.nearest_neighbor(point.into()).expect("the mesh has a triangle");
        (found.triangle, nearest_on(found.corners, point))
    }

    /// The triangles that the way `from` a point and `along` a vector meets, each with its share of the way.
    /// The nearest comes first.
    pub fn crossings(&self, from: Vector, along: Vector) -> Vec<(usize, f64)> {
        let near = self.0.locate_with_selection_function(Segment { from, along });
        let mut met: Vec<_> = near
            .filter_map(|found| Some((found.triangle, crossing(found.corners, from, along)?)))
            .collect();
        met.sort_by(|a, b| a.1.total_cmp(&b.1));
        met
    }

    /// Whether a point is inside the closed mesh that was indexed.
    pub fn contains(&self, point: Vector) -> bool {
        let envelope = self.0.root().envelope();
        let reach = (Vector::from(envelope.upper()) - Vector::from(envelope.lower())).norm();
        // No face of a drawn part follows this direction.
        let askew = Vector::new(0.137_219, 0.291_573, 0.958_361);
        envelope.distance_2(&point.into()) == 0.0
            && self.crossings(point, askew * reach).len() % 2 == 1
    }
}

/// The share of the way `from` a point and `along` a vector at which that meets a triangle, if it does.
pub fn crossing([a, b, c]: [Vector; 3], from: Vector, along: Vector) -> Option<f64> {
    let normal = (b - a).cross(&(c - a));
    let rate = normal.dot(&along);
    let share = normal.dot(&(a - from)) / rate;
    // Two triangles find opposite signs for the edge that they share, so no line passes between them.
    let is_within = |[p, q]: [Vector; 2]| (p - from).cross(&(q - from)).dot(&along) * rate >= 0.0;
    ((0.0..=1.0).contains(&share) && [[a, b], [b, c], [c, a]].into_iter().all(is_within))
        .then_some(share)
}

/// The point of a triangle that is nearest to another.
pub fn nearest_on([a, b, c]: [Vector; 3], point: Vector) -> Vector {
    let normal = (b - a).cross(&(c - a));
    let sides = [[a, b], [b, c], [c, a]];
    if sides.iter().all(|[p, q]| (q - p).cross(&(point - p)).dot(&normal) > 0.0) {
        return point - normal * (normal.dot(&(point - a)) / normal.norm_squared());
    }
    let on_side = |[p, q]: [Vector; 2]| {
        p + (q - p)
            * ((point - p).dot(&(q - p)) / (q - p).norm_squared().max(f64::MIN_POSITIVE))
                .clamp(0.0, 1.0)
    };
    let nearer = |p: Vector, q: Vector| {
        if (p - point).norm_squared() <= (q - point).norm_squared() { p } else { q }
    };
    let [p, q, r] = sides.map(on_side);
    nearer(nearer(p, q), r)
}
