//! The surface of a string or beam.

use std::f64::consts::{PI, SQRT_2};

use eigentone_outline::{Fineness, Point, midpoints};
use nalgebra::Vector3;

use super::holes::Drilled;
use super::shape::LineShape;
use crate::surface::casting::{Triangles, cast_prism};
use crate::surface::grid_hull::box_hull;
use crate::surface::hull::{Hull, scattered};
use crate::surface::panels::{
    Panel, SIDES, SurfacePoint, View, circle, equal_area_factor, rectangle, up_x_y,
};
use crate::surface::skin::{Corner, Sample, SkinBuilder, add_prism};
use crate::surface::turned_hull::about;
use crate::surface::zones::{Kinematics, Zone, strips};
use crate::surface::{SIDE_HEIGHTS, Surface};

/// A line is drawn at least this share of its length thick, or a string could not be seen.
const THINNEST: f64 = 0.006;
/// A rod only ever moves as a whole.
const ROD_TURNS: usize = 16;

impl Surface for LineShape {
    fn size_m(&self) -> f64 {
        self.length_m
    }

    fn breadth_m(&self) -> [f64; 2] {
        self.across_m
    }

    fn nearest(&self, [x, y, z]: [f64; 3]) -> SurfacePoint {
        let middle = self.face(x, if z < 0.5 { -1.0 } else { 1.0 });
        if !self.has_sides_to_strike() {
            middle
        } else if SIDE_HEIGHTS.contains(&z) && y != 0.5 {
            let normal = Vector3::y() * (y - 0.5).signum();
            let position_m = Vector3::x() * x * self.length_m + normal * self.across_m[0] / 2.0;
            SurfacePoint { position_m, normal }
        } else {
            let off_m = Vector3::y() * (y - 0.5) * self.across_m[0];
            SurfacePoint { position_m: middle.position_m + off_m, ..middle }
        }
    }

    /// A tube is the same all the way round, and is struck on its top.
    fn has_sides_to_strike(&self) -> bool {
        self.is_3d && self.hollow.is_none()
    }

    fn area_m2(&self) -> f64 {
        2.0 * self.length_m * self.across_m[0]
    }

    fn panels(&self, size_m: f64) -> Vec<Panel> {
        let faces = |(share, piece_m): (f64, f64)| {
            [-1.0, 1.0].map(|side| Panel {
                centre: self.face(share, side),
                area_m2: piece_m * self.across_m[0],
            })
        };
        midpoints(self.length_m, size_m.max(self.length_m / 2000.0)).flat_map(faces).collect()
    }

    fn side_panels(&self, size_m: f64) -> Vec<Panel> {
        if !self.has_sides_to_strike() {
            return Vec::new();
        }
        let sides = |(share, piece_m): (f64, f64)| {
            [-1.0, 1.0].map(|side| Panel {
                centre: SurfacePoint {
                    position_m: Vector3::new(
                        share * self.length_m,
                        side * self.across_m[0] / 2.0,
                        0.0,
                    ),
                    normal: Vector3::y() * side,
                },
                area_m2: piece_m * self.across_m[1],
            })
        };
        midpoints(self.length_m, size_m.max(self.length_m / 2000.0)).flat_map(sides).collect()
    }

    fn view(&self) -> View {
        let rings = vec![rectangle(Point::zeros(), Point::new(self.length_m, 0.0))];
        View { caption: "seen from the side", ..View::from_above(rings) }
    }

    fn seen_at(&self, place: Point) -> (Vector3<f64>, [Vector3<f64>; 3]) {
        // The axis is still in a mode that twists the beam or makes it oval.
        let side_m = if self.is_3d { self.across_m[0] / 2.0 } else { 0.0 };
        (Vector3::new(place.x.clamp(0.0, self.length_m), side_m, 0.0), up_x_y())
    }

    fn bounds_m(&self) -> [Vector3<f64>; 2] {
        let [width_m, depth_m] = self.across_m.map(|across_m| across_m / 2.0);
        [Vector3::new(0.0, -width_m, -depth_m), Vector3::new(self.length_m, width_m, depth_m)]
    }

    fn hull(&self, size_m: f64) -> Hull {
        if self.hollow.is_some() {
            rod_hull(self, size_m)
        } else {
            box_hull(self.bounds_m(), size_m)
        }
    }

    fn casting_m(&self) -> Triangles {
        if let Some(drilled) = Drilled::of(self) {
            return drilled.casting_m();
        }
        let half_m = Point::from(self.across_m) / 2.0;
        let round =
            |share: f64| circle(Point::zeros(), share * half_m.x * equal_area_factor(SIDES));
        let rings = match self.hollow {
            None => self.square_rings(half_m, false),
            Some(bore) if bore < 1e-4 => vec![round(1.0)],
            Some(bore) => vec![round(1.0), round(bore)],
        };
        cast_prism(&rings, f64::INFINITY, |place, share| {
            Vector3::new(share * self.length_m, place.x, place.y)
        })
    }

    fn thinning_zones(&self) -> Vec<Zone> {
        let [width_m, depth_m] = self.across_m;
        let lever_m = depth_m / 2.0;
        if self.hollow.is_none() {
            let thickness_m = if self.square_bore > 0.0 { self.wall_m() } else { depth_m };
            let mut zones =
                strips(Kinematics::LineBending { lever_m }, self.length_m, width_m, |_| depth_m);
            zones.iter_mut().for_each(|zone| zone.thickness_m = thickness_m);
            return zones;
        }
        // A round tube is thinned all the way round, so that it keeps one pitch in every plane.
        let kinematics = Kinematics::LineBending { lever_m: lever_m / SQRT_2 };
        let mut zones = strips(kinematics, self.length_m, PI * width_m, |_| self.wall_m());
        for spot in zones.iter_mut().flat_map(|zone| &mut zone.spots) {
            spot.position_m = Vector3::new(spot.position_m.x, lever_m, 0.0);
        }
        zones
    }

    fn add_skin(&self, builder: &mut SkinBuilder, _: Fineness, vertices: usize) {
        let half_m = Point::from(self.across_m).map(|m| m.max(THINNEST * self.length_m) / 2.0);
        let round = |share: f64| circle(Point::zeros(), share * half_m.x).into_iter().step_by(9);
        let rings = match self.hollow {
            None => self.square_rings(half_m, true),
            Some(bore) if bore < 0.01 => vec![round(1.0).collect()],
            Some(bore) => vec![round(1.0).collect(), round(bore).rev().collect()],
        };
        let corner = |position_m: Vector3<f64>, normal: Vector3<f64>| {
            let shares = position_m.yz().component_div(&half_m) / 2.0;
            let [across, height] = match normal {
                _ if !self.has_sides_to_strike() => [0.5, 1.0],
                _ if normal.y != 0.0 => [0.5 + shares.x, 0.5],
                _ => [0.5 + shares.x, 1.0],
            };
            let [y, z] = [0, 1]
                .map(|side| if self.is_3d { shares[side] * self.across_m[side] } else { 0.0 });
            Corner {
                point: SurfacePoint { position_m, normal },
                fractions: Vector3::new(position_m.x / self.length_m, across, height),
                sample: Sample::upright(Vector3::new(position_m.x, y, z)),
            }
        };
        let steps = vertices / 20 + 20;
        // A line that is drawn thicker than it is has holes too small to see.
        match Drilled::of(self).filter(|_| self.across_m[1] >= THINNEST * self.length_m) {
            Some(drilled) => drilled.add_skin(builder, steps, corner),
            None => add_prism(builder, &rings, half_m.max(), steps, |place, normal| {
                corner(Vector3::new(place.z * self.length_m, place.x, place.y), normal.zxy())
            }),
        }
    }
}

impl LineShape {
    /// The outline of a section that is not round, and any bore, which may run the other way.
    fn square_rings(&self, half_m: Point, is_bore_reversed: bool) -> Vec<Vec<Point>> {
        let mut bore = rectangle(-half_m * self.square_bore, half_m * self.square_bore);
        if is_bore_reversed {
            bore.reverse();
        }
        [rectangle(-half_m, half_m)]
            .into_iter()
            .chain((self.square_bore > 0.0).then_some(bore))
            .collect()
    }

    fn face(&self, share: f64, side: f64) -> SurfacePoint {
        SurfacePoint {
            position_m: Vector3::new(share * self.length_m, 0.0, side * self.across_m[1] / 2.0),
            normal: Vector3::z() * side,
        }
    }
}

/// A string or a tube, whose bore counts as stopped.
fn rod_hull(line: &LineShape, size_m: f64) -> Hull {
    let length_m = line.length_m;
    let radius_m = line.across_m[0] / 2.0;
    let pieces = (length_m / size_m).ceil().clamp(100.0, 240.0);
    let along =
        (0..=pieces as usize).map(|step| Point::new(radius_m, length_m * step as f64 / pieces));
    let caps = |at_m: f64| [0.0, 0.4, 0.8].map(|share| Point::new(share * radius_m, at_m));
    let profile: Vec<_> =
        caps(0.0).into_iter().chain(along).chain(caps(length_m).into_iter().rev()).collect();
    let inner = |index: usize| {
        let [along, across, _] = scattered(index);
        Vector3::new(along * length_m, (0.2 + 0.5 * across) * radius_m, 0.0)
    };
    Hull {
        within_m: (0..40).map(inner).collect(),
        girth_m: 2.0 * radius_m,
        ..about(0, &profile, ROD_TURNS)
    }
}
