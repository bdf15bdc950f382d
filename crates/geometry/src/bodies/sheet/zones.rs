//! The places where a sheet can be thinned, or its edge filed back.

use eigentone_outline::Point;
use nalgebra::Vector3;

use super::shape::SheetShape;
use crate::surface::Surface;
use crate::surface::zones::{Kinematics, Spot, Zone};

/// The zones across a sheet.
const SQUARES: f64 = 30.0;

impl SheetShape {
    fn zone_size_m(&self) -> f64 {
        let [low, high] = self.region.bounds();
        let size_m = ((high - low).max() / SQUARES).min(self.breadth_m()[0] / 2.0);
        size_m.max((high - low).max() / (4.0 * SQUARES))
    }

    /// Squares of the plan, each a third of its size or more from any edge. A dome's are on its inside.
    pub(super) fn face_zones(&self) -> Vec<Zone> {
        if self.is_membrane() || self.is_planar() {
            return Vec::new();
        }
        let [low, high] = self.region.bounds();
        let size_m = self.zone_size_m();
        let counts = (high - low).map(|extent_m| (extent_m / size_m + 1e-6).floor());
        let first = (low + high - counts.add_scalar(-1.0) * size_m) / 2.0;
        let square = |index: usize| {
            let cell =
                Point::new((index % counts.x as usize) as f64, (index / counts.x as usize) as f64);
            let at_m = first + cell * size_m;
            let clear_m = (self.region.nearest_boundary(at_m).0 - at_m).norm();
            (self.region.contains(at_m) && clear_m > size_m / 3.0).then(|| {
                let step_m = size_m / 100.0;
                let [along, across] = [Point::x(), Point::y()].map(|way| {
                    (self.mid_surface(at_m + way * step_m) - self.mid_surface(at_m - way * step_m))
                        / (2.0 * step_m)
                });
                let normal = along.cross(&across);
                let tangents = [along.normalize(), normal.cross(&along).normalize()];
                let spot = Spot {
                    position_m: self.mid_surface(at_m),
                    tangents,
                    area_m2: normal.norm() * size_m * size_m,
                };
                let kinematics = Kinematics::PlaneBending { lever_m: self.thickness_m / 2.0 };
                Zone { at_m, size_m, thickness_m: self.thickness_m, kinematics, spots: vec![spot] }
            })
        };
        (0..counts.product() as usize).filter_map(square).collect()
    }

    /// Stretches of a flat sheet's outline, in order. Their `thickness_m` is the sheet's mean breadth.
    pub(super) fn outline_zones(&self, is_in_plane: bool) -> Vec<Zone> {
        if self.is_membrane() || self.formulation.dome().is_some() {
            return Vec::new();
        }
        let size_m = self.zone_size_m();
        let breadth_m = 2.0 * self.region.area_m2() / self.region.perimeter_m();
        // A curvature is measured over a longer step than a stretch, and all of that must lie on the sheet.
        let (kinematics, inset_m) = match is_in_plane {
            true => (Kinematics::Continuum, size_m / 50.0),
            false => (
                Kinematics::PlaneBending { lever_m: self.thickness_m / 12_f64.sqrt() },
                size_m / 4.0,
            ),
        };
        let mut zones = Vec::new();
        let mut next_m = size_m / 2.0;
        for [from, to] in self.region.rings[0].sides() {
            let length_m = (to - from).norm();
            while next_m < length_m {
                let at_m = from.lerp(&to, next_m / length_m);
                let way = (to - from) / length_m;
                let left = Point::new(-way.y, way.x);
                let inward = if self.region.contains(from.lerp(&to, 0.5) + left * size_m / 50.0) {
                    left
                } else {
                    -left
                };
                let tangents: [Vector3<f64>; 2] = [way.push(0.0), left.push(0.0)];
                // Beside a corner, the spot slides along the edge until its steps clear the next side too.
                let is_clear = |point: &Point| {
                    self.region.contains(*point)
                        && (self.region.nearest_boundary(*point).0 - point).norm() > 0.97 * inset_m
                };
                let slid = |slide: f64| at_m + inward * inset_m + way * slide * inset_m;
                let zone = |point: Point| Zone {
                    at_m,
                    size_m,
                    thickness_m: breadth_m,
                    kinematics,
                    spots: vec![Spot {
                        position_m: point.push(0.0),
                        tangents,
                        area_m2: size_m * self.thickness_m,
                    }],
                };
                zones.extend(
                    [0.0, 1.5, -1.5, 3.0, -3.0].map(slid).into_iter().find(is_clear).map(zone),
                );
                next_m += size_m;
            }
            next_m -= length_m;
        }
        zones
    }
}
