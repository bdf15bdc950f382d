//! An outline less its holes, and the stretches of its boundary that are held.

use eigentone_model::{Contour, Invalid, Support};

use crate::point::{Point, distance_to, in_mm, nearest_share};
use crate::ring::{BoundaryCondition, MAX_POINTS, Ring};
use crate::sides::{SideTree, crossing};

/// A stretch of support may miss the boundary by this share of the region's size.
const REACH: f64 = 2e-5;

/// A connected piece of a plane.
#[derive(Debug, Clone)]
pub struct Region {
    /// The outline and then the holes, each with the material on its left. Clamped discs may join
    /// them, or part them.
    pub rings: Vec<Ring>,
    /// An index of the rings' sides, which must be rebuilt if they change.
    pub sides: SideTree,
    bounds: [Point; 2],
}

impl Region {
    /// Checks that the contours bound one piece. `outline_field` names the first in errors.
    pub fn new(outline_field: &str, outline: &Contour, holes: &[Contour]) -> Result<Self, Invalid> {
        let name = |ring: usize| {
            if ring == 0 { outline_field.into() } else { format!("holes[{}]", ring - 1) }
        };
        let mut rings = Vec::new();
        let mut points = 0;
        for (index, contour) in std::iter::once(outline).chain(holes).enumerate() {
            rings.push(Ring::new(contour, index > 0).map_err(|fault| fault.under(&name(index)))?);
            points += rings[index].points.len();
            if points > MAX_POINTS {
                return Err(Invalid::new(
                    "holes",
                    format!("their curves need more than the limit of {MAX_POINTS} points"),
                ));
            }
        }
        for (index, hole) in rings.iter().enumerate().skip(1) {
            let [low, high] = hole.bounds();
            let [outline_low, outline_high] = rings[0].bounds();
            if (low - outline_high).max() > 0.0 || (outline_low - high).max() > 0.0 {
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

    /// The area of the region, less its holes.
    pub fn area_m2(&self) -> f64 {
        self.rings.iter().map(|ring| ring.moments().0).sum()
    }

    /// The length of the boundary, with that of the holes.
    pub fn perimeter_m(&self) -> f64 {
        self.rings.iter().map(Ring::perimeter_m).sum()
    }

    /// Whether a point is in the material.
    pub fn contains(&self, point: Point) -> bool {
        self.sides.above(point).count() % 2 == 1
    }

    /// Whether the region shares any material with another, or touches it.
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
        let side @ [a, b] = self.sides.nearest(point);
        (a.lerp(&b, nearest_share(side, point)), Point::new(b.y - a.y, a.x - b.x).normalize())
    }

    /// The point itself if it is in the material, and else the nearest that is.
    pub fn nearest(&self, point: Point) -> Point {
        if self.contains(point) { point } else { self.nearest_boundary(point).0 }
    }

    /// Holds the boundary that a support names. A patch holds whatever boundary lies in it.
    pub fn hold(&mut self, support: &Support) -> Result<(), Invalid> {
        let hold = BoundaryCondition::from(support.grip);
        let reach = REACH * self.size_m();
        let count = |rings: &[Ring]| rings.iter().map(|ring| ring.points.len()).sum::<usize>();
        let mut any = false;
        let points = count(&self.rings);
        if let (Some(from), Some(to)) = (support.from_mm, support.to_mm) {
            let stretch = [from, to].map(|mm| Point::from(mm) / 1e3);
            for ring in &mut self.rings {
                stretch.into_iter().for_each(|end| ring.mark(end, reach));
                any |= ring.hold(hold, |point| distance_to(stretch, point) <= 2.0 * reach);
            }
        } else if let Some(patch) = support.patch() {
            let centre = Point::from(patch.centre_m());
            let radius = patch.radius_m();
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

/// Where a side passes through a circle.
pub(crate) fn circle_cuts(
    [a, b]: [Point; 2],
    centre: Point,
    radius: f64,
) -> impl Iterator<Item = Point> {
    let length = (b - a).norm();
    let along = (b - a).normalize();
    let foot = (centre - a).dot(&along);
    let half = (radius.powi(2) - along.perp(&(centre - a)).powi(2)).sqrt();
    [foot - half, foot + half]
        .into_iter()
        .filter(move |at| (0.0..=length).contains(at))
        .map(move |at| a + along * at)
}
