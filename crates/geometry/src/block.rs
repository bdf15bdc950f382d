//! Bodies that fill a box, whose upright faces can be held and which may mirror across its middle.

use crate::fem::patches::{WeightedPoints, gauss};
use eigentone_outline::Point;
use nalgebra::Vector3;

use crate::fem::faces::Faces;
use crate::fem::loads::{Effect, Load, pinned_directions, rigid_modes_left};
use crate::fem::mirror::Mirrors;
use crate::surface::Surface;
use crate::surface::zones::Zone;

/// A body in a box whose edges follow the axes.
pub trait Block: Surface {
    /// The size of the box, and its middle.
    fn size_and_middle_m(&self) -> [Vector3<f64>; 2];

    /// What holds the box's upright faces.
    fn held_faces(&self) -> Faces;

    /// Whether the bare shape mirrors across the middle of an axis.
    fn has_mirror(&self, axis: usize) -> bool;

    /// Whether a point of the bounding box is in the material.
    fn is_material(&self, point_m: Vector3<f64>) -> bool;

    /// The zones of each surface that tuning moves: the underside, or the wall of each tunnel.
    fn cut_zones(&self) -> Vec<Vec<Zone>>;
}

impl dyn Block + '_ {
    /// The points, out of `count` spread through the bounding box, that lie in the material.
    pub fn points_inside(&self, count: u32) -> impl Iterator<Item = Vector3<f64>> {
        // Steps by the roots of unlike primes fill a box evenly.
        let step = Vector3::new(2.0, 3.0, 5.0).map(f64::sqrt);
        let [low, high] = self.bounds_m();
        let point = move |at: u32| {
            low + (step * f64::from(at)).map(f64::fract).component_mul(&(high - low))
        };
        (1..=count).map(point).filter(|&point| self.is_material(point))
    }

    /// Weighted points of the material round a place on the surface, as far as the body is thick. The weights
    /// fall smoothly to nothing, so that low orders can follow them.
    pub(crate) fn material_around(
        &self,
        centre_m: Vector3<f64>,
        min_radius_m: f64,
    ) -> WeightedPoints {
        let [size_m, _] = self.size_and_middle_m();
        let radius_m = size_m.min().min(size_m.max() / 12.0).max(min_radius_m);
        let [low, high] = self.bounds_m();
        let along = |axis: usize, count: usize| {
            let ends_m = [-radius_m, radius_m]
                .map(|off_m| (centre_m[axis] + off_m).clamp(low[axis], high[axis]));
            gauss(ends_m, count)
        };
        let mut points = Vec::new();
        for (x, length) in along(0, 14) {
            for (y, width) in along(1, 16) {
                for (z, depth) in along(2, 8) {
                    let point_m = Vector3::new(x, y, z);
                    let nearness = 1.0 - (point_m - centre_m).norm_squared() / radius_m.powi(2);
                    let weight = length * width * depth * nearness.powi(2);
                    points.extend(
                        (nearness > 0.0 && self.is_material(point_m)).then_some((point_m, weight)),
                    );
                }
            }
        }
        points
    }

    /// Whether the body, with its supports and `loads`, mirrors across the middle of an axis.
    pub(crate) fn is_mirrored_with(&self, loads: &[Load], axis: usize) -> bool {
        let [size_m, _] = self.size_and_middle_m();
        let alike = |load: &Load, place_mm: f64| {
            let mut centre_mm = Point::from(load.patch.centre_mm);
            centre_mm[axis] = place_mm;
            let is_alike = |other: &&Load| {
                (Point::from(other.patch.centre_mm) - centre_mm).norm() < 1e-9
                    && other.patch.radius_mm == load.patch.radius_mm
                    && matches!((load.effect, other.effect), (Effect::Pin(_), Effect::Pin(_)))
                        | (load.effect == other.effect)
            };
            loads.iter().filter(is_alike).count()
        };
        let has_twin = |load: &Load| match load.patch.centre_mm.get(axis) {
            Some(&mm) => alike(load, mm) == alike(load, size_m[axis] * 1e3 - mm),
            None => !load.is_mass(),
        };
        self.has_mirror(axis) && self.held_faces().is_mirrored(axis) && loads.iter().all(has_twin)
    }

    /// The rigid-body modes that the supports and `loads` leave in one symmetry class.
    pub(crate) fn rigid_modes(&self, loads: &[Load], mirrors: Mirrors) -> usize {
        let Some(pinned_m) = Load::pivots_m(loads) else { return 0 };
        // A class's rotations are about a point on its mirrors.
        let [size_m, middle_m] = self.size_and_middle_m();
        let mut held = self.held_faces().held_corners(size_m);
        held.extend(pinned_directions(&pinned_m, middle_m));
        rigid_modes_left(&held, self.size_m(), &mirrors.rigid_motions())
    }
}
