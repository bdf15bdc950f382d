//! The surface of a body of revolution.

use std::f64::consts::TAU;

use eigentone_outline::{Fineness, Point, midpoints, nearest_share, smooth_runs, spaced};
use nalgebra::Vector3;

use super::hull::revolved_hull;
use super::shape::RevolvedShape;
use crate::surface::Surface;
use crate::surface::casting::Triangles;
use crate::surface::hull::Hull;
use crate::surface::panels::{
    Panel, SIDES, SurfacePoint, View, along_sides, circle, equal_area_factor, turned,
};
use crate::surface::skin::{Corner, Sample, SkinBuilder, share_of};
use crate::surface::zones::{Kinematics, Spot, Zone};

/// The thinning zones round a profile.
const RINGS: f64 = 60.0;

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
        let (first, _, step_m) = self.outer_face[0];
        let angle = place.y.atan2(place.x);
        let (point, normal, _) = self.outer_face
            [(((place.norm() - first.x) / step_m) as usize).min(self.outer_face.len() - 1)];
        let normal = turned(normal, angle);
        let round = Vector3::new(-angle.sin(), angle.cos(), 0.0);
        (turned(point, angle), [normal, round, normal.cross(&round)])
    }

    fn bounds_m(&self) -> [Vector3<f64>; 2] {
        let [low, high] = self.region.bounds();
        [Vector3::new(-high.x, -high.x, low.y), Vector3::new(high.x, high.x, high.y)]
    }

    fn hull(&self, _: f64) -> Hull {
        revolved_hull(self)
    }

    fn casting_m(&self) -> Triangles {
        let corner = |place: Point, step: usize| {
            turned(
                Point::new(place.x * equal_area_factor(SIDES), place.y),
                TAU * (step % SIDES) as f64 / SIDES as f64,
            )
        };
        let band = |[from, to]: [Point; 2]| {
            (0..SIDES).flat_map(move |step| {
                let [a, b, c, d] = [(from, step), (from, step + 1), (to, step + 1), (to, step)]
                    .map(|(place, step)| corner(place, step));
                [(from.x > 0.0).then_some([a, b, c]), (to.x > 0.0).then_some([a, c, d])]
            })
        };
        self.sides().into_iter().flat_map(band).flatten().collect()
    }

    fn thinning_zones(&self) -> Vec<Zone> {
        let places = along_sides(&self.sides(), self.region.perimeter_m() / RINGS / 6.0);
        let ring = |places: &[(Point, Point, f64)]| Zone {
            at_m: places[places.len() / 2].0,
            size_m: places.iter().map(|place| place.2).sum(),
            thickness_m: self.wall_m(),
            kinematics: Kinematics::Continuum,
            spots: places.iter().flat_map(round_the_axis).collect(),
        };
        places.chunks(6).map(ring).collect()
    }

    fn add_skin(&self, builder: &mut SkinBuilder, fineness: Fineness, _: usize) {
        let extent = self.region.bounds();
        let steps = (1.5 * TAU / fineness.turn) as usize;
        let size_m = fineness.size_m.max(self.region.perimeter_m() / steps as f64);
        for run in
            smooth_runs(&spaced(&self.region.rings[0].points, Fineness { size_m, ..fineness }))
        {
            let corner = |along: usize, step: usize| {
                let (place, normal) = run[along];
                let angle = TAU * (step % steps) as f64 / steps as f64;
                let (position_m, normal) = (turned(place, angle), turned(normal, angle));
                let round = Vector3::new(-angle.sin(), angle.cos(), 0.0);
                Corner {
                    point: SurfacePoint { position_m, normal },
                    fractions: share_of(extent, place).push(1.0),
                    sample: Sample { position_m, ways: [normal, round, normal.cross(&round)] },
                }
            };
            builder.grid([run.len(), steps + 1], corner, |middle_m| middle_m.xy().norm() > 0.0);
        }
    }
}

/// Spots all round the axis, for a place on a profile with its normal and its length.
fn round_the_axis(&(at_m, normal, length_m): &(Point, Point, f64)) -> impl Iterator<Item = Spot> {
    // A prime averages the square of any harmonic below it.
    const ANGLES: u32 = 23;
    (0..ANGLES).map(move |step| {
        let angle = TAU * f64::from(step) / f64::from(ANGLES);
        let round = Vector3::new(-angle.sin(), angle.cos(), 0.0);
        Spot {
            position_m: turned(at_m, angle),
            tangents: [turned(normal, angle).cross(&round), round],
            area_m2: length_m * TAU * at_m.x / f64::from(ANGLES),
        }
    })
}
