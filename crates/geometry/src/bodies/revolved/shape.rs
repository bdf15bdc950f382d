//! The shape of a body of revolution about z.

use eigentone_model::{Invalid, Revolved, limits};
use eigentone_outline::{BoundaryCondition, Point, Region, SideTree, in_mm};

use crate::surface::panels::along_sides;

/// A profile in (r, z).
#[derive(Debug, Clone)]
pub struct RevolvedShape {
    /// The profile in (r, z), with what holds its sides.
    pub region: Region,
    /// Even steps along the outer face, from its end nearer the axis: each place, its normal, and
    /// the step's length.
    pub(super) outer_face: Vec<(Point, Point, f64)>,
}

impl RevolvedShape {
    pub(crate) fn new(body: &Revolved) -> Result<Self, Invalid> {
        let mut region = Region::new("profile", &body.profile, &[])?;
        let size_m = region.size_m();
        if !(*limits::SIZE_MM.start()..=2.0 * limits::SIZE_MM.end()).contains(&(size_m * 1e3)) {
            return Err(Invalid::new(
                "profile",
                format!("is {:.3} mm across, which is outside the limits of size", size_m * 1e3),
            ));
        }
        let ring = &mut region.rings[0];
        for point in &mut ring.points {
            if point.x < -1e-5 * size_m {
                return Err(Invalid::new(
                    "profile",
                    format!("crosses the axis at {}; r may not be negative", in_mm(*point)),
                )
                .at((*point * 1e3).into()));
            }
            point.x = if point.x < 1e-5 * size_m { 0.0 } else { point.x };
        }
        ring.hold(BoundaryCondition::Axis, |point| point.x == 0.0);
        if ring.holds.iter().all(|&hold| hold == BoundaryCondition::Axis) {
            return Err(Invalid::new(
                "profile",
                "is so thin for its height that it lies on the axis",
            ));
        }

        // With the material on its left, the ring climbs the outer face.
        let points = &ring.points;
        let count = ring.points.len();
        // Of the points on a flat foot or top, the one on the axis is taken, or else the outermost.
        let extreme = |sign: f64| {
            let key =
                |index: usize| (sign * points[index].y, points[index].x != 0.0, -points[index].x);
            (0..count).min_by(|&a, &b| key(a).partial_cmp(&key(b)).expect("coordinates are finite"))
        };
        let (foot, top) = (extreme(1.0).unwrap_or(0), extreme(-1.0).unwrap_or(0));
        let sides: Vec<_> = (0..(top + count - foot) % count)
            .map(|step| ring.side((foot + step) % count))
            .collect();
        let mut outer_face = along_sides(&sides, size_m / 300.0);
        // A normal that jumped at each corner would draw a false edge there.
        let sharp = outer_face.clone();
        for (index, step) in outer_face.iter_mut().enumerate() {
            let near = &sharp[index.saturating_sub(8)..sharp.len().min(index + 9)];
            step.1 =
                near.iter().map(|step| step.1).sum::<Point>().try_normalize(1e-9).unwrap_or(step.1);
        }
        if outer_face[0].0.x > outer_face[outer_face.len() - 1].0.x {
            outer_face.reverse();
        }
        region.sides = SideTree::new(&region.rings);
        Ok(Self { region, outer_face })
    }

    /// Whether any of the profile is held.
    pub fn is_held(&self) -> bool {
        self.region.rings[0].holds.iter().any(|&hold| hold >= BoundaryCondition::Pinned)
    }

    /// The mean thickness of its wall.
    pub fn wall_m(&self) -> f64 {
        2.0 * self.region.area_m2() / self.region.perimeter_m()
    }

    pub(crate) fn sides(&self) -> Vec<[Point; 2]> {
        let ring = &self.region.rings[0];
        ring.sides()
            .zip(&ring.holds)
            .filter(|side| *side.1 != BoundaryCondition::Axis)
            .map(|side| side.0)
            .collect()
    }
}
