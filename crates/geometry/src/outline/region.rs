//! An outline less its holes, and the stretches of its boundary that are held.

use eigentone_model::{Contour, Invalid, Support};
use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree};

use super::ring::{MOST_POINTS, passes_above};
use super::{Hold, Point, Ring, distance_to, in_mm, nearest_share};

/// A stretch of support may miss the boundary by this share of the region's size.
const REACH: f64 = 2e-5;
/// Boundaries closer than this share of the size touch.
const TOUCH: f64 = 2e-7;

/// A side of a ring, with the ring's index and its own.
type Side = GeomWithData<Line<[f64; 2]>, (usize, usize)>;

/// Every side of some rings, by place.
#[derive(Debug, Clone)]
pub(crate) struct SideTree(RTree<Side>);

impl SideTree {
    pub(crate) fn new(rings: &[Ring]) -> Self {
        Self(RTree::bulk_load((0..rings.len()).flat_map(|ring| sides_of(rings, ring)).collect()))
    }

    /// Takes in a ring that has been added to those that it holds.
    pub(super) fn add_last(&mut self, rings: &[Ring]) {
        sides_of(rings, rings.len() - 1).for_each(|side| self.0.insert(side));
    }

    /// The sides that may enter a box, each with its ring and index.
    pub(crate) fn within(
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
                let left = [(b - a).perp(&(c - a)), (b - a).perp(&(d - a))];
                let place = if other == (ring, index) {
                    None
                } else if left[0] * left[1] < 0.0
                    && (d - c).perp(&(a - c)) * (d - c).perp(&(b - c)) < 0.0
                {
                    Some(c.lerp(&d, left[0] / (left[0] - left[1])))
                } else {
                    // Along one ring, near neighbours are close without touching.
                    let is_own_end = other.0 == ring && points.before(other.1) == index;
                    let is_near = other.0 == ring
                        && (c - a).norm().min((c - b).norm()) < touch
                        && index.abs_diff(other.1) < 3
                        && !doubles_back(points, [index, other.1], touch);
                    (!is_own_end && !is_near && distance_to([a, b], c) < touch).then_some(c)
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

/// A connected piece of a plane.
#[derive(Debug, Clone)]
pub struct Region {
    /// The outline and then the holes, each with the material on its left. Clamped discs may join
    /// them, or part them.
    pub(crate) rings: Vec<Ring>,
    pub(crate) sides: SideTree,
    bounds: [Point; 2],
}

impl Region {
    /// Checks that the contours bound one piece. `outline_field` names the first in errors.
    pub fn new(outline_field: &str, outline: &Contour, holes: &[Contour]) -> Result<Self, Invalid> {
        let name = |ring: usize| {
            if ring == 0 { outline_field.into() } else { format!("holes[{}]", ring - 1) }
        };
        let (mut rings, mut points) = (Vec::new(), 0);
        for (index, contour) in std::iter::once(outline).chain(holes).enumerate() {
            rings.push(Ring::new(contour, index > 0).map_err(|fault| fault.under(&name(index)))?);
            points += rings[index].points.len();
            if points > MOST_POINTS {
                return Err(Invalid::new(
                    "holes",
                    format!("their curves need more than the limit of {MOST_POINTS} points"),
                ));
            }
        }
        for (index, hole) in rings.iter().enumerate().skip(1) {
            let ([low, high], [least, most]) = (hole.bounds(), rings[0].bounds());
            if (low - most).max() > 0.0 || (least - high).max() > 0.0 {
                return Err(Invalid::new(name(index), format!("lies outside the {outline_field}")));
            }
        }

        let sides = SideTree::new(&rings);
        if let Some(([first, second], place)) = crossing(&rings, &sides) {
            let other = if first == second { "itself".into() } else { name(first) };
            return Err(Invalid::new(
                name(second),
                format!("crosses or touches {other} at {}", in_mm(place)),
            )
            .at((place * 1e3).into()));
        }
        for (index, hole) in rings.iter().enumerate().skip(1) {
            let cause = match sides.enclosing(hole.points[0], index)[..] {
                [0] => continue,
                [0, other, ..] => format!("lies inside {}", name(other)),
                _ => format!("lies outside the {outline_field}"),
            };
            return Err(Invalid::new(name(index), cause));
        }
        Ok(Self { bounds: rings[0].bounds(), rings, sides })
    }

    /// The least and greatest coordinates of its outline.
    pub fn bounds(&self) -> [Point; 2] {
        self.bounds
    }

    /// The diagonal of its bounding box.
    pub fn size_m(&self) -> f64 {
        let [low, high] = self.bounds();
        (high - low).norm()
    }

    /// Less its holes.
    pub fn area_m2(&self) -> f64 {
        self.rings.iter().map(|ring| ring.moments().0).sum()
    }

    /// With its holes'.
    pub fn perimeter_m(&self) -> f64 {
        self.rings.iter().map(Ring::perimeter_m).sum()
    }

    /// Whether a point is in the material.
    pub fn contains(&self, point: Point) -> bool {
        self.sides.above(point).count() % 2 == 1
    }

    /// Whether it shares any material with another, or touches it.
    pub fn meets(&self, other: &Self) -> bool {
        let rings = || [&self.rings[..], &other.rings].concat();
        let crosses = |rings: Vec<Ring>| crossing(&rings, &SideTree::new(&rings)).is_some();
        (self.bounds[1].inf(&other.bounds[1]) - self.bounds[0].sup(&other.bounds[0])).min() >= 0.0
            && (self.contains(other.rings[0].points[0])
                || other.contains(self.rings[0].points[0])
                || crosses(rings()))
    }

    /// The nearest point of the boundary, and the outward normal there.
    pub fn nearest_boundary(&self, point: Point) -> (Point, Point) {
        let side @ [a, b] =
            ends(self.sides.0.nearest_neighbor(point.into()).expect("a ring has sides"));
        (a.lerp(&b, nearest_share(side, point)), Point::new(b.y - a.y, a.x - b.x).normalize())
    }

    /// The point itself if it is in the material, and else the nearest that is.
    pub fn nearest(&self, point: Point) -> Point {
        if self.contains(point) { point } else { self.nearest_boundary(point).0 }
    }

    /// Holds the boundary that a support names. A patch holds whatever boundary lies in it.
    pub(crate) fn hold(&mut self, support: &Support) -> Result<(), Invalid> {
        let (hold, reach) = (Hold::from(support.grip), REACH * self.size_m());
        let count = |rings: &[Ring]| rings.iter().map(|ring| ring.points.len()).sum::<usize>();
        let (mut any, points) = (false, count(&self.rings));
        if let (Some(from), Some(to)) = (support.from_mm, support.to_mm) {
            let stretch = [from, to].map(|mm| Point::from(mm) / 1e3);
            for ring in &mut self.rings {
                stretch.into_iter().for_each(|end| ring.mark(end, reach));
                any |= ring.hold(hold, |point| distance_to(stretch, point) <= 2.0 * reach);
            }
        } else if let Some(patch) = support.patch() {
            let (centre, radius) = (Point::from(patch.centre_m()), patch.radius_m());
            for ring in &mut self.rings {
                let cuts: Vec<_> =
                    ring.sides().flat_map(|side| circle_cuts(side, centre, radius)).collect();
                cuts.into_iter().for_each(|cut| ring.mark(cut, reach));
                any |= ring.hold(hold, |point| (point - centre).norm() <= radius + 2.0 * reach);
            }
        } else {
            any = self.rings[support.hole.map_or(0, |hole| hole + 1)].hold(hold, |_| true);
        }
        if count(&self.rings) > points {
            self.sides = SideTree::new(&self.rings);
        }
        if any { Ok(()) } else { Err(Invalid::new("", "no stretch of the boundary lies there")) }
    }
}

impl SideTree {
    /// The rings that enclose a point, in rising order, leaving out the one that it lies on.
    pub(crate) fn enclosing(&self, point: Point, own: usize) -> Vec<usize> {
        let mut met: Vec<_> = self.above(point).filter(|&ring| ring != own).collect();
        met.sort_unstable();
        met.chunk_by(|a, b| a == b).filter(|run| run.len() % 2 == 1).map(|run| run[0]).collect()
    }
}

/// Where a side passes through a circle.
pub(super) fn circle_cuts(
    [a, b]: [Point; 2],
    centre: Point,
    radius: f64,
) -> impl Iterator<Item = Point> {
    let (length, along) = ((b - a).norm(), (b - a).normalize());
    let (foot, half) =
        ((centre - a).dot(&along), (radius.powi(2) - along.perp(&(centre - a)).powi(2)).sqrt());
    [foot - half, foot + half]
        .into_iter()
        .filter(move |at| (0.0..=length).contains(at))
        .map(move |at| a + along * at)
}
