//! The surface of a sheet.

use eigentone_outline::{Fineness, Point, Ring, midpoints, spaced};
use nalgebra::Vector3;

use super::hull::sheet_hull;
use super::shape::SheetShape;
use crate::fem::plane::formulation::Formulation;
use crate::surface::casting::{Triangles, cast_prism};
use crate::surface::hull::Hull;
use crate::surface::panels::{Panel, SurfacePoint, View, along_sides, up_x_y};
use crate::surface::skin::{Corner, Sample, SkinBuilder, add_prism, share_of};
use crate::surface::zones::Zone;
use crate::surface::{SIDE_HEIGHTS, Surface};

/// The side of a triangle on a dome, over its radius and over the size of its plan.
const DOME_STEP: [f64; 2] = [0.02, 0.02];

impl Surface for SheetShape {
    fn size_m(&self) -> f64 {
        self.region.size_m()
    }

    fn breadth_m(&self) -> [f64; 2] {
        let width_m = 2.0 * self.region.area_m2() / self.region.perimeter_m();
        if self.is_planar() { [self.thickness_m; 2] } else { [width_m, self.thickness_m] }
    }

    fn nearest(&self, [x, y, z]: [f64; 3]) -> SurfacePoint {
        let [low, high] = self.region.bounds();
        let point = low + (high - low).component_mul(&Point::new(x, y));
        if self.is_planar() || (self.is_3d && SIDE_HEIGHTS.contains(&z)) {
            let (edge, normal) = self.region.nearest_boundary(point);
            return SurfacePoint { position_m: edge.push(0.0), normal: normal.push(0.0) };
        }
        self.face(self.region.nearest(point), if z < 0.5 { -1.0 } else { 1.0 })
    }

    fn has_sides_to_strike(&self) -> bool {
        self.is_3d
    }

    fn area_m2(&self) -> f64 {
        if self.is_planar() {
            self.region.perimeter_m() * self.thickness_m
        } else {
            2.0 * self.region.area_m2()
        }
    }

    fn panels(&self, size_m: f64) -> Vec<Panel> {
        if self.is_planar() {
            return self.edge_panels(size_m);
        }
        let [low, high] = self.region.bounds();
        let size_m = size_m.max(self.size_m() / 1000.0);
        let mut panels = Vec::new();
        for (x, width_m) in midpoints(high.x - low.x, size_m) {
            for (y, height_m) in midpoints(high.y - low.y, size_m) {
                let point = low + (high - low).component_mul(&Point::new(x, y));
                let faces = self
                    .region
                    .contains(point)
                    .then(|| [-1.0, 1.0].map(|side| self.face(point, side)));
                panels.extend(faces.into_iter().flatten().map(|centre| Panel {
                    centre,
                    area_m2: width_m * height_m / centre.normal.z.abs(),
                }));
            }
        }
        panels
    }

    fn side_panels(&self, size_m: f64) -> Vec<Panel> {
        if self.is_3d { self.edge_panels(size_m) } else { Vec::new() }
    }

    fn view(&self) -> View {
        View::from_above(self.drawn.clone())
    }

    fn seen_at(&self, place: Point) -> (Vector3<f64>, [Vector3<f64>; 3]) {
        let mut point = self.region.nearest(place);
        let step_m = 1e-3 * self.size_m();
        // A clamped disc is seen as its rim is. Just past the rim, rounding no longer sets the sign.
        if (point - place).norm() > step_m {
            let past = point + (point - place).normalize() * step_m;
            point = if self.region.contains(past) { past } else { point };
        }
        let SurfacePoint { position_m, normal } = self.face(point, 1.0);
        let [_, x, y] = up_x_y();
        (position_m, [normal, x, y])
    }

    fn bounds_m(&self) -> [Vector3<f64>; 2] {
        let [low, high] = self.region.bounds();
        let rim = self.region.rings[0].points();
        let foot_m = rim.iter().map(|&point| self.mid_surface(point).z).fold(0.0, f64::min);
        [low.push(foot_m - self.thickness_m / 2.0), high.push(self.thickness_m / 2.0)]
    }

    fn hull(&self, _: f64) -> Hull {
        sheet_hull(self)
    }

    fn casting_m(&self) -> Triangles {
        let mut rings = self.view().rings;
        let dome = self.formulation.dome();
        let size_m = dome.map_or(f64::INFINITY, |dome| {
            (DOME_STEP[0] * dome.radius_m).min(DOME_STEP[1] * self.region.size_m())
        });
        if dome.is_some() {
            rings = rings.iter().map(|ring| spaced(ring, Fineness { size_m, turn: 0.0 })).collect();
        }
        cast_prism(&rings, size_m, |place, share| {
            let up = self.formulation.normal(place);
            self.mid_surface(place) + up * ((share - 0.5) * self.thickness_m)
        })
    }

    /// Each point of an edge has two triangles on the wall and two on the faces.
    fn min_casting_triangles(&self) -> usize {
        (4 * self.drawn.iter().map(Vec::len).sum::<usize>()).saturating_sub(4)
    }

    fn thinning_zones(&self) -> Vec<Zone> {
        self.face_zones()
    }

    fn edge_zones(&self, is_in_plane: bool) -> Vec<Zone> {
        self.outline_zones(is_in_plane)
    }

    fn add_skin(&self, builder: &mut SkinBuilder, fineness: Fineness, _: usize) {
        let region = &self.region;
        let size_m = (2.0 * region.area_m2() / self.area_m2()).sqrt() * fineness.size_m;
        let fineness = Fineness { size_m, ..fineness };
        let rings: Vec<_> =
            region.rings.iter().map(|ring| spaced(&ring.points, fineness)).collect();
        let extent = region.bounds();
        add_prism(builder, &rings, size_m, 1, |place, normal| {
            let middle_m = self.mid_surface(place.xy());
            let up = self.formulation.normal(place.xy());
            let position_m = middle_m + up * ((place.z - 0.5) * self.thickness_m);
            Corner {
                point: SurfacePoint { position_m, normal },
                fractions: share_of(extent, place.xy()).push(if normal.z < 0.0 {
                    0.0
                } else if self.is_3d && normal.z == 0.0 {
                    0.5
                } else {
                    1.0
                }),
                sample: Sample { position_m: middle_m, ways: [up, Vector3::x(), Vector3::y()] },
            }
        });
    }
}

impl SheetShape {
    fn edge_panels(&self, size_m: f64) -> Vec<Panel> {
        let sides: Vec<_> = self.region.rings.iter().flat_map(Ring::sides).collect();
        let panel = |(point, normal, length_m): (Point, Point, f64)| Panel {
            centre: SurfacePoint { position_m: point.push(0.0), normal: normal.push(0.0) },
            area_m2: length_m * self.thickness_m,
        };
        along_sides(&sides, size_m.max(self.region.perimeter_m() / 4000.0))
            .into_iter()
            .map(panel)
            .collect()
    }

    fn face(&self, point: Point, side: f64) -> SurfacePoint {
        let normal = self.formulation.normal(point) * side;
        SurfacePoint {
            position_m: self.mid_surface(point) + Vector3::z() * (side * self.thickness_m / 2.0),
            normal,
        }
    }

    /// Whether the sheet moves in its plane, and so is struck on its edges and heard from them.
    pub(super) fn is_planar(&self) -> bool {
        matches!(self.formulation, Formulation::PlaneStress { .. })
    }
}
