//! One closed polyline.

use eigentone_model::{Contour, ExtremeByValue, Grip, Invalid};

use crate::cusps;
use crate::flatten::flatten;
use crate::point::{Point, angle_between, bounds, distance_to, nearest_share, turn_at};

/// Points closer than this share of a contour's size are one.
const WELD_TOLERANCE: f64 = 1e-6;
/// The points of one flattened contour, or of all those of a part. A drawing may have four times as many.
pub(crate) const MAX_POINTS: usize = 2_000_000;

/// What holds a stretch of boundary. The later is the firmer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum BoundaryCondition {
    /// Nothing holds the side.
    Free,
    /// A revolved body's axis, which is no boundary in 3-D.
    Axis,
    /// The side cannot move, but may turn.
    Pinned,
    /// The side can neither move nor turn.
    Clamped,
}

impl From<Grip> for BoundaryCondition {
    fn from(grip: Grip) -> Self {
        if grip == Grip::Clamped { Self::Clamped } else { Self::Pinned }
    }
}

/// A closed polyline with no repeated or in-line points.
#[derive(Debug, Clone)]
pub struct Ring {
    /// The corners, in order.
    pub points: Vec<Point>,
    /// The boundary condition of the side that starts at each point.
    pub holds: Vec<BoundaryCondition>,
}

impl Ring {
    /// Flattens a contour, and winds it so that the material is on its left. It may cross itself.
    pub(crate) fn new(contour: &Contour, is_hole: bool) -> Result<Self, Invalid> {
        let too_many = || {
            Invalid::new("", format!("its curves need more than the limit of {MAX_POINTS} points"))
        };
        let all = flatten(&contour.to_path(), MAX_POINTS).ok_or_else(too_many)?;
        let [low, high] = bounds(&all);
        let weld = WELD_TOLERANCE * (high - low).norm();
        let is_idle = |a: Point, b: Point, c: Point| {
            (b - a).norm() <= weld
                || (distance_to([a, c], b) <= weld && angle_between(b - a, c - b).abs() < 1e-5)
        };

        let mut points = std::collections::VecDeque::<Point>::new();
        for point in all {
            while points.len() >= 2
                && is_idle(points[points.len() - 2], points[points.len() - 1], point)
            {
                points.pop_back();
            }
            if points.back().is_none_or(|last| (point - last).norm() > weld) {
                points.push_back(point);
            }
        }
        // The same, across the join.
        while points.len() >= 3 {
            let last = points.len() - 1;
            if is_idle(points[last], points[0], points[1]) {
                points.pop_front();
            } else if is_idle(points[last - 1], points[last], points[0]) {
                points.pop_back();
            } else {
                let mut ring = Self::free(points.into());
                if (ring.moments().0 < 0.0) != is_hole {
                    ring.points.reverse();
                }
                return Ok(Self::free(cusps::redrawn(&ring.points)));
            }
        }
        Err(Invalid::new("", "has no area; its points lie in one line"))
    }

    fn free(points: Vec<Point>) -> Self {
        Self { holds: vec![BoundaryCondition::Free; points.len()], points }
    }

    /// The ring's points, in order.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The ends of the side that starts at a point.
    pub fn side(&self, index: usize) -> [Point; 2] {
        [self.points[index], self.points[(index + 1) % self.points.len()]]
    }

    /// The ends of every side, in order.
    pub fn sides(&self) -> impl Iterator<Item = [Point; 2]> {
        (0..self.points.len()).map(|index| self.side(index))
    }

    pub(crate) fn perimeter_m(&self) -> f64 {
        self.sides().map(|[a, b]| (b - a).norm()).sum()
    }

    /// The angle that the ring turns through at a point, positive to the left.
    pub fn turn_at(&self, index: usize) -> f64 {
        turn_at(&self.points, index)
    }

    /// The index of the point before another.
    pub fn before(&self, index: usize) -> usize {
        (index + self.points.len() - 1) % self.points.len()
    }

    /// The ring's area, positive if it winds anticlockwise, and that times its centroid.
    pub fn moments(&self) -> (f64, Point) {
        let origin = self.points[0];
        self.sides().fold((0.0, Point::zeros()), |(area, moment), [a, b]| {
            let triangle = (a - origin).perp(&(b - origin)) / 2.0;
            (area + triangle, moment + (origin + a + b) * (triangle / 3.0))
        })
    }

    /// Makes a point of the place nearest to `point`, if that is within `reach`.
    pub(crate) fn mark(&mut self, point: Point, reach: f64) {
        let distances = self.sides().map(|side| distance_to(side, point)).enumerate();
        let Some((index, distance)) = distances.min_by_value(|&(_, distance)| distance) else {
            return;
        };
        let side @ [a, b] = self.side(index);
        let foot = a.lerp(&b, nearest_share(side, point));
        if distance <= reach && (foot - a).norm() > reach && (foot - b).norm() > reach {
            self.points.insert(index + 1, foot);
            self.holds.insert(index + 1, self.holds[index]);
        }
    }

    /// Holds each side whose ends both pass a test, and says whether any did.
    pub fn hold(&mut self, hold: BoundaryCondition, is_held: impl Fn(Point) -> bool) -> bool {
        let mut any = false;
        for index in 0..self.points.len() {
            if self.holds[index] != BoundaryCondition::Axis
                && self.side(index).into_iter().all(&is_held)
            {
                self.holds[index] = self.holds[index].max(hold);
                any = true;
            }
        }
        any
    }

    /// The low and the high corner of the ring's bounding box.
    pub fn bounds(&self) -> [Point; 2] {
        bounds(&self.points)
    }
}

impl FromIterator<(Point, BoundaryCondition)> for Ring {
    fn from_iter<Points: IntoIterator<Item = (Point, BoundaryCondition)>>(points: Points) -> Self {
        let (points, holds) = points.into_iter().unzip();
        Self { points, holds }
    }
}

/// Whether a side crosses the ray that goes up from a point.
pub(crate) fn passes_above([a, b]: [Point; 2], point: Point) -> bool {
    (a.x <= point.x) != (b.x <= point.x)
        && a.y + (b.y - a.y) * (point.x - a.x) / (b.x - a.x) > point.y
}
