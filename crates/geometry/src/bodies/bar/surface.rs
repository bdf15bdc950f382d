//! Points and panels on a bar's surface.

use eigentone_outline::{Fineness, Point, bounds, midpoints, nearest_share, spaced};
use nalgebra::Vector3;

use super::mesh::between;
use super::shape::{BarShape, thickness_at};
use crate::block::Block;
use crate::fem::faces::Faces;
use crate::surface::Surface;
use crate::surface::casting::{Triangles, cast_prism};
use crate::surface::grid_hull::block_hull;
use crate::surface::hull::Hull;
use crate::surface::panels::{Panel, SurfacePoint, View, rectangle, up_x_y};
use crate::surface::skin::{Corner, Sample, SkinBuilder, add_prism, share_of};
use crate::surface::zones::{Kinematics, Zone, strips};

impl Surface for BarShape {
    fn size_m(&self) -> f64 {
        self.length_m.hypot(self.width_m)
    }

    fn breadth_m(&self) -> [f64; 2] {
        [self.width_m, self.mean_thickness_m()]
    }

    fn area_m2(&self) -> f64 {
        let [width_m, thickness_m] = self.breadth_m();
        2.0 * (self.length_m * (width_m + thickness_m) + width_m * thickness_m)
    }

    fn view(&self) -> View {
        View::from_above(vec![rectangle(Point::zeros(), Point::new(self.length_m, self.width_m))])
    }

    fn seen_at(&self, place: Point) -> (Vector3<f64>, [Vector3<f64>; 3]) {
        let x = place.x.clamp(0.0, self.length_m);
        let y = place.y.clamp(0.0, self.width_m);
        (Vector3::new(x, y - self.width_m / 2.0, 0.0), up_x_y())
    }

    fn nearest(&self, fractions: [f64; 3]) -> SurfacePoint {
        let corners = self.corners();
        let height_m = corners.iter().map(|corner| corner[1]).fold(0.0, f64::max);
        let x = fractions[0] * self.length_m;
        let y = (fractions[1] - 0.5) * self.width_m;
        let z = (fractions[2] - 1.0) * height_m;
        let on_face = |[from, to]: [[f64; 2]; 2]| {
            let share = nearest_share([from.into(), to.into()], Point::new(x, z));
            face_point([from, to], share, y)
        };
        let on_side = (-z <= thickness_at(&corners, x)).then(|| self.side_point(x, y.signum(), z));
        let distance = |point: &SurfacePoint| (point.position_m - Vector3::new(x, y, z)).norm();
        let candidates = self.faces().into_iter().map(on_face).chain(on_side);
        candidates
            .reduce(|best, next| if distance(&next) < distance(&best) - 1e-9 { next } else { best })
            .expect("a bar has faces")
    }

    fn panels(&self, size_m: f64) -> Vec<Panel> {
        let pieces = |extent_m: f64| midpoints(extent_m, size_m);
        let mut panels = Vec::new();
        for face @ [from, to] in self.faces() {
            for (along, length_m) in pieces((to[0] - from[0]).hypot(to[1] - from[1])) {
                panels.extend(pieces(self.width_m).map(|(across, width_m)| Panel {
                    centre: face_point(face, along, (across - 0.5) * self.width_m),
                    area_m2: length_m * width_m,
                }));
            }
        }
        for ends in self.corners().windows(2) {
            for (along, length_m) in pieces(ends[1][0] - ends[0][0]) {
                let [x, thickness] = between(ends[0], ends[1], along);
                for (down, height_m) in pieces(thickness) {
                    let panel = |side| Panel {
                        centre: self.side_point(x, side, -down * thickness),
                        area_m2: length_m * height_m,
                    };
                    panels.extend([-1.0, 1.0].map(panel));
                }
            }
        }
        panels
    }

    fn bounds_m(&self) -> [Vector3<f64>; 2] {
        let depth_m = self.underside.iter().map(|point| point[1]).fold(0.0, f64::max);
        [
            Vector3::new(0.0, -self.width_m / 2.0, -depth_m),
            Vector3::new(self.length_m, self.width_m / 2.0, 0.0),
        ]
    }

    fn hull(&self, size_m: f64) -> Hull {
        let faces_m = |place: Point| [-self.thickness_m_at(place.x.clamp(0.0, self.length_m)), 0.0];
        block_hull(self.bounds_m(), size_m, faces_m, self.is_mirrored())
    }

    fn casting_m(&self) -> Triangles {
        let holes = self.holes.iter().map(|hole| hole.ring_m(64));
        let rings: Vec<_> = std::iter::once(self.side_view_m()).chain(holes).collect();
        cast_prism(&rings, f64::INFINITY, |place, share| {
            Vector3::new(place.x, (0.5 - share) * self.width_m, place.y)
        })
    }

    fn thinning_zones(&self) -> Vec<Zone> {
        strips(Kinematics::Continuum, self.length_m, self.width_m, |x| self.thickness_m_at(x))
    }

    fn add_skin(&self, builder: &mut SkinBuilder, fineness: Fineness, _: usize) {
        let side_view = self.side_view_m();
        let extent = bounds(&side_view);
        let steps = (self.width_m / fineness.size_m).ceil().max(2.0);
        let mut rings = vec![spaced(&side_view, Fineness { turn: 0.01, ..fineness })];
        rings.extend(self.holes.iter().map(|hole| hole.ring_m(20)));
        add_prism(builder, &rings, fineness.size_m, steps as usize, |place, normal| {
            let position_m = Vector3::new(place.x, (place.z - 0.5) * self.width_m, place.y);
            Corner {
                point: SurfacePoint { position_m, normal: normal.xzy() },
                fractions: share_of(extent, place.xy()).push(place.z).xzy(),
                sample: Sample::upright(position_m),
            }
        });
    }
}

impl BarShape {
    /// The corners of the side view in (x, z), anticlockwise.
    pub fn side_view_m(&self) -> Vec<Point> {
        self.faces().iter().rev().map(|face| face[0].into()).collect()
    }

    /// The side view's edges, clockwise from the top.
    pub(crate) fn faces(&self) -> Vec<[[f64; 2]; 2]> {
        let mut outline = vec![[0.0, 0.0], [self.length_m, 0.0]];
        outline.extend(self.corners().iter().rev().map(|&[x, thickness]| [x, -thickness]));
        outline.push(outline[0]);
        outline.windows(2).map(|ends| [ends[0], ends[1]]).collect()
    }

    fn side_point(&self, x: f64, side: f64, z: f64) -> SurfacePoint {
        SurfacePoint {
            position_m: Vector3::new(x, side * self.width_m / 2.0, z),
            normal: Vector3::y() * side,
        }
    }
}

fn face_point([from, to]: [[f64; 2]; 2], share: f64, y: f64) -> SurfacePoint {
    let [x, z] = between(from, to, share);
    SurfacePoint {
        position_m: Vector3::new(x, y, z),
        normal: Vector3::new(from[1] - to[1], 0.0, to[0] - from[0]).normalize(),
    }
}

impl Block for BarShape {
    fn size_and_middle_m(&self) -> [Vector3<f64>; 2] {
        let size_m = Vector3::new(self.length_m, self.width_m, self.mean_thickness_m());
        [size_m, Vector3::new(size_m.x, 0.0, -size_m.z) / 2.0]
    }

    fn held_faces(&self) -> Faces {
        self.faces
    }

    fn has_mirror(&self, axis: usize) -> bool {
        axis == 1 || (axis == 0 && self.is_mirrored())
    }

    fn is_material(&self, point_m: Vector3<f64>) -> bool {
        -point_m.z <= self.thickness_m_at(point_m.x)
            && self.holes.iter().all(|hole| hole.rim_around(point_m.xz()).is_none())
    }

    fn cut_zones(&self) -> Vec<Vec<Zone>> {
        vec![self.thinning_zones()]
    }
}
