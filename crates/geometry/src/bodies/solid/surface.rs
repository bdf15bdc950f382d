//! The surface of a block with tunnels.

use std::f64::consts::TAU;

use eigentone_outline::{Fineness, Point, midpoints};
use nalgebra::Vector3;

use super::shape::{Bore, SolidShape};
use super::skin::{add_block, drilled};
use crate::block::Block;
use crate::fem::faces::Faces;
use crate::surface::Surface;
use crate::surface::casting::Triangles;
use crate::surface::grid_hull::box_hull;
use crate::surface::hull::Hull;
use crate::surface::panels::{Panel, SurfacePoint, View, circle, rectangle, up_x_y};
use crate::surface::skin::SkinBuilder;
use crate::surface::zones::{Kinematics, Spot, Zone, strips};

/// A tunnel within this share of its radius of another's image is its twin. That is rounding in
/// the last decimal, and moves no frequency by a hundredth of a cent.
const WELD_TOLERANCE: f64 = 1e-4;

impl Surface for SolidShape {
    fn size_m(&self) -> f64 {
        Vector3::from(self.size_m).norm()
    }

    fn breadth_m(&self) -> [f64; 2] {
        let mut sizes = self.size_m;
        sizes.sort_by(f64::total_cmp);
        [sizes[1], sizes[0]]
    }

    fn nearest(&self, fractions: [f64; 3]) -> SurfacePoint {
        let point = Vector3::from(fractions).component_mul(&Vector3::from(self.size_m));
        let on_wall = |bore: &Bore| {
            let outward = bore
                .offset(point)
                .try_normalize(1e-12)
                .unwrap_or(Vector3::ith(bore.across[0], 1.0));
            SurfacePoint {
                position_m: point - bore.offset(point) + outward * bore.radius_m,
                normal: -outward,
            }
        };
        let corners = (0..8).map(|corner| {
            Vector3::from_fn(|axis, _| f64::from(corner >> axis & 1) * self.size_m[axis])
        });
        let candidates = Self::faces()
            .map(|(axis, side)| self.on_face(axis, side, point))
            .chain(self.bores.iter().map(on_wall));
        let distance = |found: &SurfacePoint| (found.position_m - point).norm();
        candidates
            .chain(corners.map(|corner| self.on_face(2, corner.z / self.size_m[2], corner)))
            .filter(|found| self.contains(found.position_m))
            .reduce(|best, next| if distance(&next) < distance(&best) - 1e-9 { next } else { best })
            .unwrap_or(self.on_face(2, 1.0, point))
    }

    fn area_m2(&self) -> f64 {
        let [x, y, z] = self.size_m;
        2.0 * (x * y + y * z + z * x)
    }

    /// The tunnels' walls are left out.
    fn panels(&self, size_m: f64) -> Vec<Panel> {
        let mut panels = Vec::new();
        for (axis, side) in Self::faces() {
            let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
            for (across, width_m) in midpoints(self.size_m[u], size_m) {
                panels.extend(midpoints(self.size_m[v], size_m).map(|(up, height_m)| Panel {
                    centre: self.on_face(
                        axis,
                        side,
                        Vector3::ith(u, across * self.size_m[u])
                            + Vector3::ith(v, up * self.size_m[v]),
                    ),
                    area_m2: width_m * height_m,
                }));
            }
        }
        panels.retain(|panel| self.contains(panel.centre.position_m));
        panels
    }

    fn view(&self) -> View {
        let upright = self
            .bores
            .iter()
            .filter(|bore| bore.across == [0, 1])
            .map(|bore| circle(bore.centre_m.into(), bore.radius_m));
        let top = rectangle(Point::zeros(), Point::new(self.size_m[0], self.size_m[1]));
        View::from_above(std::iter::once(top).chain(upright).collect())
    }

    fn seen_at(&self, place: Point) -> (Vector3<f64>, [Vector3<f64>; 3]) {
        let [x, y] = [0, 1].map(|axis| (place[axis] / self.size_m[axis]).clamp(0.0, 1.0));
        (self.nearest([x, y, 1.0]).position_m, up_x_y())
    }

    fn bounds_m(&self) -> [Vector3<f64>; 2] {
        [Vector3::zeros(), self.size_m.into()]
    }

    /// The tunnels count as filled with still material.
    fn hull(&self, size_m: f64) -> Hull {
        box_hull(self.bounds_m(), size_m)
    }

    fn casting_m(&self) -> Triangles {
        drilled(self)
    }

    /// A block is tuned by its tunnels; see [`Block::cut_zones`].
    fn thinning_zones(&self) -> Vec<Zone> {
        let [length_m, width_m, height_m] = self.size_m;
        let mut zones = strips(Kinematics::Continuum, length_m, width_m, |_| 0.0);
        for zone in &mut zones {
            zone.spots.iter_mut().for_each(|spot| spot.position_m.y += width_m / 2.0);
            zone.spots
                .retain(|spot| self.is_material(spot.position_m + Vector3::z() * height_m / 1e3));
            // The material under the lowest tunnel is all that can be spared.
            let is_solid = |share: f64| {
                zone.spots
                    .iter()
                    .all(|spot| self.is_material(spot.position_m + Vector3::z() * share * height_m))
            };
            zone.thickness_m = height_m
                * (1..50).take_while(|&step| is_solid(f64::from(step) / 50.0)).count() as f64
                / 50.0;
        }
        zones
    }

    fn add_skin(&self, builder: &mut SkinBuilder, fineness: Fineness, _: usize) {
        add_block(builder, self, fineness);
    }
}

impl SolidShape {
    /// Each face's axis, and 0 or 1 for its side. The top comes first.
    fn faces() -> impl Iterator<Item = (usize, f64)> {
        [2, 1, 0].into_iter().flat_map(|axis| [(axis, 1.0), (axis, 0.0)])
    }

    fn on_face(&self, axis: usize, side: f64, mut position_m: Vector3<f64>) -> SurfacePoint {
        position_m[axis] = side * self.size_m[axis];
        SurfacePoint { position_m, normal: Vector3::ith(axis, 2.0 * side - 1.0) }
    }
}

impl Block for SolidShape {
    fn size_and_middle_m(&self) -> [Vector3<f64>; 2] {
        [self.size_m.into(), Vector3::from(self.size_m) / 2.0]
    }

    fn held_faces(&self) -> Faces {
        self.faces
    }

    fn has_mirror(&self, axis: usize) -> bool {
        self.bores.iter().all(|bore| {
            let image_m = Point::from_fn(|place, _| match bore.centre_m[place] {
                at_m if bore.across[place] == axis => self.size_m[axis] - at_m,
                at_m => at_m,
            });
            self.bores.iter().any(|other| {
                (other.across, other.radius_m) == (bore.across, bore.radius_m)
                    && (Point::from(other.centre_m) - image_m).norm()
                        <= WELD_TOLERANCE * bore.radius_m
            })
        })
    }

    fn is_material(&self, point_m: Vector3<f64>) -> bool {
        self.contains(point_m)
    }

    /// For each of a block's tunnels, strips along its wall. Each is at its direction from the axis.
    fn cut_zones(&self) -> Vec<Vec<Zone>> {
        let strip = |bore: &Bore, (share, size_m): (f64, f64)| {
            let [a, b] = bore.across;
            let (sin, cos) = (TAU * share).sin_cos();
            let axis = 3 - a - b;
            let at_m = Point::new(cos, sin);
            let placed = |across: Point| Vector3::ith(a, across.x) + Vector3::ith(b, across.y);
            let wall_m = placed(Point::from(bore.centre_m) + at_m * bore.radius_m);
            let spot = |(along, length_m): (f64, f64)| Spot {
                position_m: wall_m + Vector3::ith(axis, along * self.size_m[axis]),
                tangents: [Vector3::ith(axis, 1.0), placed(Point::new(-sin, cos))],
                area_m2: size_m * length_m,
            };
            let spots = midpoints(self.size_m[axis], self.size_m[axis] / 11.9).map(spot);
            let spots = spots.filter(|spot| self.contains(spot.position_m)).collect();
            Zone {
                at_m,
                size_m,
                thickness_m: bore.radius_m,
                kinematics: Kinematics::Continuum,
                spots,
            }
        };
        let wall = |bore: &Bore| {
            let round_m = TAU * bore.radius_m;
            midpoints(round_m, round_m / 15.9).map(|place| strip(bore, place)).collect()
        };
        self.bores.iter().map(wall).collect()
    }
}
