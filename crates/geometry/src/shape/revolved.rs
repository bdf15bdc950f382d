//! The shape of a body of revolution about z.

use std::f64::consts::TAU;

use eigentone_model::{Invalid, Revolved, limits};
use eigentone_outline::{Hold, Point, Region, SideTree, in_mm, midpoints, nearest_share};
use nalgebra::Vector3;

use super::surface::{Panel, Surface, SurfacePoint, View, along_sides, circle, turned};

/// A profile in (r, z).
#[derive(Debug, Clone)]
pub struct RevolvedShape {
    /// The profile.
    pub region: Region,
    /// Even steps along the outer face, from its end nearer the axis: each place, its normal, and
    /// the step's length.
    outer_face: Vec<(Point, Point, f64)>,
}

impl RevolvedShape {
    pub(super) fn new(body: &Revolved) -> Result<Self, Invalid> {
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
        ring.hold(Hold::Axis, |point| point.x == 0.0);
        if ring.holds.iter().all(|&hold| hold == Hold::Axis) {
            return Err(Invalid::new(
                "profile",
                "is so thin for its height that it lies on the axis",
            ));
        }

        // With the material on its left, the ring climbs the outer face.
        let (points, count) = (&ring.points, ring.points.len());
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

    /// Whether any of it is held.
    pub fn is_held(&self) -> bool {
        self.region.rings[0].holds.iter().any(|&hold| hold >= Hold::Pinned)
    }

    /// The mean thickness of its wall.
    pub fn wall_m(&self) -> f64 {
        2.0 * self.region.area_m2() / self.region.perimeter_m()
    }

    pub(crate) fn sides(&self) -> Vec<[Point; 2]> {
        let ring = &self.region.rings[0];
        ring.sides()
            .zip(&ring.holds)
            .filter(|side| *side.1 != Hold::Axis)
            .map(|side| side.0)
            .collect()
    }
}

impl Surface for RevolvedShape {
    fn size_m(&self) -> f64 {
        let [low, high] = self.region.bounds();
        (2.0 * high.x).hypot(high.y - low.y)
    }

    fn breadth_m(&self) -> [f64; 2] {
        [self.region.bounds()[1].x, self.wall_m()]
    }

    /// The first two fractions are of the profile's r and z.
    fn nearest(&self, [r, z, _]: [f64; 3]) -> SurfacePoint {
        let [low, high] = self.region.bounds();
        let point = low + (high - low).component_mul(&Point::new(r, z));
        let on_side = |side @ [a, b]: [Point; 2]| {
            (a.lerp(&b, nearest_share(side, point)), Point::new(b.y - a.y, a.x - b.x))
        };
        let nearest = self
            .sides()
            .into_iter()
            .map(on_side)
            .min_by(|a, b| (a.0 - point).norm().total_cmp(&(b.0 - point).norm()));
        let (place, normal) = nearest.expect("a profile has sides off the axis");
        SurfacePoint { position_m: turned(place, 0.0), normal: turned(normal.normalize(), 0.0) }
    }

    fn area_m2(&self) -> f64 {
        self.sides().iter().map(|[a, b]| TAU * (a.x + b.x) / 2.0 * (b - a).norm()).sum()
    }

    fn panels(&self, size_m: f64) -> Vec<Panel> {
        let round = |(place, normal, length_m): (Point, Point, f64)| {
            // Enough to follow the highest harmonics, however narrow the body.
            midpoints(TAU, (size_m / place.x).min(TAU / 64.0)).map(move |(share, angle)| Panel {
                centre: SurfacePoint {
                    position_m: turned(place, TAU * share),
                    normal: turned(normal, TAU * share),
                },
                area_m2: length_m * angle * place.x,
            })
        };
        along_sides(&self.sides(), size_m.max(self.region.perimeter_m() / 300.0))
            .into_iter()
            .flat_map(round)
            .collect()
    }

    fn view(&self) -> View {
        let (first, _, step_m) = self.outer_face[0];
        let radii_m = [first.x + step_m * self.outer_face.len() as f64, first.x];
        View {
            rings: radii_m
                .into_iter()
                .filter(|&radius_m| radius_m > 2.0 * step_m)
                .map(|radius_m| circle(Point::zeros(), radius_m))
                .collect(),
            caption: "its outer face spread out flat, with the axis at the centre",
            directions: ["in and out", "round the axis", "along the wall"],
        }
    }

    fn seen_at(&self, place: Point) -> (Vector3<f64>, [Vector3<f64>; 3]) {
        let ((first, _, step_m), angle) = (self.outer_face[0], place.y.atan2(place.x));
        let (point, normal, _) = self.outer_face
            [(((place.norm() - first.x) / step_m) as usize).min(self.outer_face.len() - 1)];
        let (normal, round) = (turned(normal, angle), Vector3::new(-angle.sin(), angle.cos(), 0.0));
        (turned(point, angle), [normal, round, normal.cross(&round)])
    }
}
