//! Finding the sides of rings by place, and where they cross.

use itertools::Itertools;
use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree};

use crate::point::{Point, distance_to, intersection};
use crate::ring::{Ring, passes_above};

/// Boundaries closer than this share of the size touch.
const TOUCH: f64 = 2e-7;

/// A side of a ring, with the ring's index and its own.
type Side = GeomWithData<Line<[f64; 2]>, (usize, usize)>;

/// Every side of some rings, by place.
#[derive(Debug, Clone)]
pub struct SideTree(RTree<Side>);

impl SideTree {
    /// Indexes the sides of some rings.
    pub fn new(rings: &[Ring]) -> Self {
        Self(RTree::bulk_load((0..rings.len()).flat_map(|ring| sides_of(rings, ring)).collect()))
    }

    /// Takes in a ring that has been added to those that it holds.
    pub(crate) fn add_last(&mut self, rings: &[Ring]) {
        sides_of(rings, rings.len() - 1).for_each(|side| self.0.insert(side));
    }

    /// The sides that may enter a box, each with its ring and index.
    pub fn within(
        &self,
        low: Point,
        high: Point,
    ) -> impl Iterator<Item = ([Point; 2], (usize, usize))> {
        let found =
            self.0.locate_in_envelope_intersecting(AABB::from_corners(low.into(), high.into()));
        found.map(|side| (ends(side), side.data))
    }

    /// For each ring that encloses a point, its index an odd number of times.
    pub(crate) fn above(&self, point: Point) -> impl Iterator<Item = usize> {
        let top = Point::new(point.x, self.0.root().envelope().upper()[1].max(point.y));
        self.within(point, top).filter(move |side| passes_above(side.0, point)).map(|side| side.1.0)
    }

    /// The rings that enclose a point, in rising order, leaving out the one that it lies on.
    pub(crate) fn enclosing(&self, point: Point, home_ring: usize) -> Vec<usize> {
        let met = self.above(point).filter(|&ring| ring != home_ring).sorted_unstable();
        met.dedup_with_count()
            .filter_map(|(count, ring)| (count % 2 == 1).then_some(ring))
            .collect()
    }

    /// The nearest to a point.
    pub(crate) fn nearest(&self, point: Point) -> [Point; 2] {
        ends(self.0.nearest_neighbor(point.into()).expect("a ring has sides"))
    }
}

fn sides_of(rings: &[Ring], ring: usize) -> impl Iterator<Item = Side> {
    let side = move |(index, [a, b]): (usize, [Point; 2])| {
        Side::new(Line::new(a.into(), b.into()), (ring, index))
    };
    rings[ring].sides().enumerate().map(side)
}

fn ends(side: &Side) -> [Point; 2] {
    [side.geom().from.into(), side.geom().to.into()]
}

/// The first place where rings cross or touch, with their indices in rising order.
pub(crate) fn crossing(rings: &[Ring], sides: &SideTree) -> Option<([usize; 2], Point)> {
    let envelope = sides.0.root().envelope();
    let touch = TOUCH * (Point::from(envelope.upper()) - Point::from(envelope.lower())).norm();
    rings.iter().enumerate().find_map(|(ring, points)| {
        points.sides().enumerate().find_map(|(index, [a, b])| {
            let mut near = sides.within(a.inf(&b).add_scalar(-touch), a.sup(&b).add_scalar(touch));
            near.find_map(|([c, d], other)| {
                let place = if other == (ring, index) {
                    None
                } else if let Some(place) = intersection([c, d], [a, b]) {
                    Some(place)
                } else {
                    // Along one ring, near neighbours are close without touching.
                    let is_shared_end = other.0 == ring && points.before(other.1) == index;
                    let is_near = other.0 == ring
                        && (c - a).norm().min((c - b).norm()) < touch
                        && index.abs_diff(other.1) < 3
                        && !doubles_back(points, [index, other.1], touch);
                    (!is_shared_end && !is_near && distance_to([a, b], c) < touch).then_some(c)
                };
                place.map(|place| ([ring.min(other.0), ring.max(other.0)], place))
            })
        })
    })
}

/// Whether a ring goes far out between two of its points, and straight back.
fn doubles_back(ring: &Ring, indices: [usize; 2], touch: f64) -> bool {
    let [here, there] = indices.map(|index| ring.points[index]);
    indices[1] == indices[0] + 2
        && (there - here).norm() < touch
        && (ring.points[indices[0] + 1] - here).norm() > 1e4 * touch
}
