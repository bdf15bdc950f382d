//! The outside of a mesh.

use std::collections::HashMap;

use eigentone_mesh::{Clusters, Vector};
use eigentone_outline::{Fineness, Point};

use super::hull::TRIANGLE_AREA;
use super::shape::MeshShape;
use crate::surface::Surface;
use crate::surface::casting::Triangles;
use crate::surface::hull::Hull;
use crate::surface::panels::{Panel, SurfacePoint, View};
use crate::surface::skin::{Corner, Sample, SkinBuilder};
use crate::surface::zones::{Kinematics, Spot, Zone};

/// Roughly the places that a maker can grind.
const ZONES: f64 = 160.0;
/// The points that stand for one of those.
const SPOTS_A_ZONE: f64 = 14.0;
/// The points at which the facets' effect is summed.
const FACET_SPOTS: usize = 6000;
/// A mesh is drawn as it is, with up to this many triangles for each vertex that was asked for.
const MAX_DRAWN: usize = 16;

impl MeshShape {
    fn point_near(&self, point_m: Vector) -> SurfacePoint {
        let (triangle, position_m) = self.locator().nearest(point_m);
        // On an edge or a corner, the triangle that faces the point is the one that is meant.
        let facing = (point_m - position_m).try_normalize(1e-6 * self.size_m());
        let normal = self.mesh().normal(triangle);
        let inside = position_m.lerp(&self.mesh().centre(triangle), 1e-6);
        let normal = facing
            .filter(|way| way.dot(&normal).abs() < 0.5 && !self.locator().contains(point_m))
            .unwrap_or(normal);
        SurfacePoint {
            position_m: inside,
            normal: normal.try_normalize(0.0).unwrap_or(Vector::z()),
        }
    }

    /// The axis along which the body is seen in a flat picture: z, unless it is far flatter along another.
    fn view_axis(&self) -> usize {
        let extent_m = self.bounds_m[1] - self.bounds_m[0];
        if extent_m.z < 2.0 * extent_m.min() { 2 } else { extent_m.imin() }
    }

    fn spot(&self, triangle: usize, position_m: Vector, area_m2: f64) -> Spot {
        let [a, b, _] = self.mesh().corners(triangle);
        let along = (b - a).normalize();
        Spot { position_m, tangents: [along, self.mesh().normal(triangle).cross(&along)], area_m2 }
    }
}

/// The axes across and up in a picture along an axis.
fn picture_axes(axis: usize) -> [usize; 2] {
    [[1, 2], [0, 2], [0, 1]][axis]
}

impl Surface for MeshShape {
    fn size_m(&self) -> f64 {
        (self.bounds_m[1] - self.bounds_m[0]).norm()
    }

    fn breadth_m(&self) -> [f64; 2] {
        let mut sizes_m: [f64; 3] = (self.bounds_m[1] - self.bounds_m[0]).into();
        sizes_m.sort_by(f64::total_cmp);
        // A bent rod or a fork is far narrower than its box.
        [sizes_m[1].min(self.area_m2 / (2.0 * sizes_m[2])), sizes_m[0].min(1.5 * self.wall_m())]
    }

    /// On the top of the box, the place is the one that is seen there from above.
    fn nearest(&self, fractions: [f64; 3]) -> SurfacePoint {
        let [low, high] = self.bounds_m;
        let point_m = low + (high - low).component_mul(&Vector::from(fractions));
        let from_above = self.top_layer_m(point_m.xy()).filter(|_| fractions[2] >= 1.0);
        self.point_near(from_above.map_or(point_m, |[top_m, _]| point_m.xy().push(top_m)))
    }

    fn area_m2(&self) -> f64 {
        self.area_m2
    }

    /// A thin wall's two faces have their panels back to back, so that their flows cancel as they should.
    fn panels(&self, size_m: f64) -> Vec<Panel> {
        let spacing_m = (size_m / TRIANGLE_AREA.sqrt()).min(self.spacing_m(400.0));
        let is_thin = self.is_thin_at(spacing_m);
        let coarse = if is_thin {
            self.mesh().mid_surface(spacing_m)
        } else {
            Clusters::new(self.mesh(), spacing_m).coarse()
        };
        let area_m2 = coarse.area() * if is_thin { 2.0 } else { 1.0 };
        let mut panels = Vec::new();
        for triangle in 0..coarse.triangles.len() {
            let (nearest, position_m) = self.locator().nearest(coarse.centre(triangle));
            let mut normal = coarse.normal(triangle);
            let area_m2 = coarse.area_vector(triangle).norm() * self.area_m2 / area_m2;
            if is_thin {
                let inward = -self.mesh().normal(nearest);
                normal *= -normal.dot(&inward).signum();
                let depth_m = self
                    .mesh()
                    .depth_under(self.locator(), nearest, position_m, spacing_m)
                    .unwrap_or(0.0);
                panels.push(Panel {
                    centre: SurfacePoint {
                        position_m: position_m + inward * depth_m,
                        normal: -normal,
                    },
                    area_m2,
                });
            }
            panels.push(Panel { centre: SurfacePoint { position_m, normal }, area_m2 });
        }
        panels
    }

    fn view(&self) -> View {
        let rings = self.mesh().silhouette(picture_axes(self.view_axis()));
        match self.view_axis() {
            0 => View {
                rings,
                caption: "seen along x",
                directions: ["along x", "along y", "up and down"],
            },
            1 => View {
                rings,
                caption: "seen along y",
                directions: ["along y", "along x", "up and down"],
            },
            _ => View::from_above(rings),
        }
    }

    fn seen_at(&self, place: Point) -> (Vector, [Vector; 3]) {
        let axis = self.view_axis();
        let [across, up] = picture_axes(axis);
        let [low, high] = self.bounds_m;
        let at = |depth_m: f64| {
            Vector::ith(across, place.x) + Vector::ith(up, place.y) + Vector::ith(axis, depth_m)
        };
        let along_m = Vector::ith(axis, -3.0 * (high[axis] - low[axis]));
        let from_m = at(high[axis]) - along_m / 3.0;
        let met =
            self.locator().crossings(from_m, along_m).first().map(|met| from_m + along_m * met.1);
        let point_m = met.unwrap_or_else(|| {
            let near = (0..=8).map(|step| {
                self.locator()
                    .nearest(at(low[axis] + (high[axis] - low[axis]) * f64::from(step) / 8.0))
                    .1
            });
            let miss = |point_m: &Vector| (Point::new(point_m[across], point_m[up]) - place).norm();
            near.min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(low)
        });
        (point_m, [axis, across, up].map(|axis| Vector::ith(axis, 1.0)))
    }

    fn bounds_m(&self) -> [Vector; 2] {
        self.bounds_m
    }

    fn hull(&self, _: f64) -> Hull {
        self.coarse_hull()
    }

    fn casting_m(&self) -> Triangles {
        self.mesh().all_corners().collect()
    }

    fn min_casting_triangles(&self) -> usize {
        self.mesh().triangles.len()
    }

    fn thinning_zones(&self) -> Vec<Zone> {
        let size_m = (self.area_m2 / ZONES).sqrt();
        let patches = Clusters::new(self.mesh(), size_m);
        let samples = patches.fine.sampled((ZONES * SPOTS_A_ZONE) as usize);
        let area_m2 = self.area_m2 / samples.len() as f64;
        let mut spots = vec![Vec::new(); patches.count];
        for (fine, point_m) in samples {
            let (triangle, _) = self.locator().nearest(point_m);
            let label = patches.labels[patches.fine.triangles[fine][0] as usize];
            spots[label as usize].extend((!self.is_held[triangle]).then_some((triangle, point_m)));
        }
        let zone = |places: Vec<(usize, Vector)>| {
            let depth = |&(triangle, point_m): &(usize, Vector)| {
                self.mesh().depth_under(self.locator(), triangle, point_m, self.size_m())
            };
            let thickness_m = places.iter().filter_map(depth).fold(4.0 * self.wall_m(), f64::min);
            let mean_m = places.iter().map(|place| place.1).sum::<Vector>() / places.len() as f64;
            let mut spots: Vec<_> = places
                .into_iter()
                .map(|(triangle, point_m)| self.spot(triangle, point_m, area_m2))
                .collect();
            spots.sort_by(|a, b| {
                (a.position_m - mean_m).norm().total_cmp(&(b.position_m - mean_m).norm())
            });
            Zone {
                at_m: spots[0].position_m.xy(),
                size_m,
                thickness_m,
                kinematics: Kinematics::Continuum,
                spots,
            }
        };
        spots.into_iter().filter(|places| places.len() > 2).map(zone).collect()
    }

    fn has_zones_all_over(&self) -> bool {
        true
    }

    fn facet_zone(&self) -> Option<Zone> {
        let gaps_m = self.boundary.is_faceted.then(|| self.mesh().facet_gaps())?;
        let area_m2 = self.area_m2 / FACET_SPOTS as f64;
        let samples =
            self.mesh().sampled(FACET_SPOTS).into_iter().filter(|sample| gaps_m[sample.0] != 0.0);
        let spots = samples
            .map(|(triangle, point_m)| self.spot(triangle, point_m, area_m2 * gaps_m[triangle]))
            .collect();
        let wall_m = self.wall_m();
        Some(Zone {
            at_m: Point::zeros(),
            size_m: wall_m,
            thickness_m: wall_m,
            kinematics: Kinematics::Continuum,
            spots,
        })
    }

    fn add_skin(&self, builder: &mut SkinBuilder, fineness: Fineness, vertices: usize) {
        let is_fine = self.mesh().triangles.len() > MAX_DRAWN * vertices.max(4000);
        let drawn = match is_fine {
            true => Clusters::new(
                self.mesh(),
                self.spacing_m((MAX_DRAWN / 2 * vertices.max(4000)) as f64),
            )
            .coarse(),
            false => self.mesh().subdivided(2.0 * fineness.size_m),
        };
        let [low, high] = self.bounds_m;
        let mut corners = Vec::new();
        let mut indices = HashMap::new();
        let mut triangles = Vec::new();
        for (triangle, labels) in drawn.faces_at_corners().into_iter().enumerate() {
            triangles.push([0, 1, 2].map(|corner| {
                *indices.entry(labels[corner]).or_insert_with(|| {
                    let position_m = drawn.corners(triangle)[corner];

                    corners.push(Corner {
                        // With no normal, the builder leaves each triangle wound as it is.
                        point: SurfacePoint { position_m, normal: Vector::zeros() },
                        fractions: (position_m - low)
                            .component_div(&(high - low))
                            .map(|share| share.clamp(0.0, 1.0)),
                        sample: Sample::upright(if is_fine {
                            self.locator().nearest(position_m).1
                        } else {
                            position_m
                        }),
                    });
                    corners.len() - 1
                })
            }));
        }
        builder.face(&corners, triangles);
    }
}
