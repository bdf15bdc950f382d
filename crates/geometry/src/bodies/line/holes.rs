//! The surface of a beam that has holes from side to side.
//!
//! The beam is a flat figure with holes, swept through the material. The figure's first coordinate runs along
//! the beam. Its second runs up the side of a solid section, or round a tube from the top.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use eigentone_model::{CordHoles, Invalid};
use eigentone_outline::Point;
use nalgebra::Vector3;

use super::shape::LineShape;
use crate::surface::casting::{Triangles, cast_prism};
use crate::surface::panels::{SIDES, equal_area_factor};
use crate::surface::skin::{Corner, SkinBuilder, add_prism};

/// The room that a hole needs, over its radius.
const ROOM: f64 = 1.05;
/// The corners of a hole in a solid, and in a picture.
const CAST_CORNERS: usize = 64;
const SKIN_CORNERS: usize = 16;

impl LineShape {
    /// Drills the beam, if each hole fits in it.
    pub(super) fn add_holes(&mut self, holes: &CordHoles) -> Result<(), Invalid> {
        self.hole_radius_m = holes.diameter_mm / 2e3;
        self.holes_m = holes.drilled().iter().map(|fraction| fraction * self.length_m).collect();
        self.holes_m.sort_by(f64::total_cmp);
        let to_faces = |&x_m: &f64| x_m.min(self.length_m - x_m).min(self.across_m[1] / 2.0);
        let between = self.holes_m.windows(2).map(|pair_m| (pair_m[1] - pair_m[0]) / 2.0);
        let room_m = self.holes_m.iter().map(to_faces).chain(between).fold(f64::MAX, f64::min);
        if room_m < ROOM * self.hole_radius_m {
            let room_mm = (2e4 * room_m / ROOM).floor() / 10.0;
            let cause = format!("is too wide for the beam, which has room for {room_mm:.1} mm");
            return Err(Invalid::new("diameter_mm", cause));
        }
        Ok(())
    }

    /// The material that the holes take. A round section is taken to be as wide as at their centres.
    pub(super) fn holes_m3(&self) -> f64 {
        let through_m = self.across_m[0] * (1.0 - self.bore().unwrap_or(0.0));
        self.holes_m.len() as f64 * PI * self.hole_radius_m.powi(2) * through_m
    }
}

/// What the figure is swept through.
#[derive(Clone, Copy)]
enum Sweep {
    Flat,
    Rod,
    Wall { inner_m: f64 },
}

/// A beam with holes.
pub(super) struct Drilled<'a> {
    line: &'a LineShape,
    sweep: Sweep,
}

impl<'a> Drilled<'a> {
    /// `None` if there are no holes, if they are wider than a tube's bore, or if the tube is square.
    pub(super) fn of(line: &'a LineShape) -> Option<Self> {
        let sweep = match line.hollow.map(|bore| bore * line.across_m[1] / 2.0) {
            None if line.square_bore > 0.0 => return None,
            None => Sweep::Flat,
            Some(inner_m) if inner_m < 1e-4 * line.across_m[1] => Sweep::Rod,
            Some(inner_m) if inner_m > ROOM * line.hole_radius_m => Sweep::Wall { inner_m },
            Some(_) => return None,
        };
        (!line.holes_m.is_empty()).then_some(Self { line, sweep })
    }

    pub(super) fn casting_m(&self) -> Triangles {
        let steps = [8, if matches!(self.sweep, Sweep::Flat) { 1 } else { SIDES }];
        let position_m = |place, share| self.position_m(place, steps, share);
        // A tube's seam is within its wall, and a rod's figure has edges of no width.
        let is_seam = |corners: &[Vector3<f64>; 3]| {
            corners.iter().all(|corner| corner.y == 0.0 && corner.z != 0.0)
        };
        let mut triangles = cast_prism(&self.rings(steps, CAST_CORNERS), 1.0, position_m);
        triangles.retain(|corners @ [a, b, c]| !is_seam(corners) && a != b && b != c && c != a);
        triangles
    }

    /// Adds the faces, with some steps along the length. `corner` is given a position and its normal.
    pub(super) fn add_skin(
        &self,
        builder: &mut SkinBuilder,
        steps_along: usize,
        corner: impl Fn(Vector3<f64>, Vector3<f64>) -> Corner,
    ) {
        let (steps_across, sweep_steps) = match self.sweep {
            Sweep::Flat => (1, 2),
            Sweep::Rod => (10, 2),
            Sweep::Wall { .. } => (20, 1),
        };
        let steps = [steps_along, steps_across];
        let rings = self.rings(steps, SKIN_CORNERS);
        add_prism(builder, &rings, 1.0, sweep_steps, |place, normal| {
            let position_m = self.position_m(place.xy(), steps, place.z);
            let radial = Vector3::new(0.0, position_m.y, position_m.z).normalize();
            let [across, through] = match self.sweep {
                Sweep::Flat => [Vector3::z(), -Vector3::y()],
                Sweep::Rod => [Vector3::z(), radial * (2.0 * place.z - 1.0)],
                Sweep::Wall { .. } => [radial.cross(&Vector3::x()), radial],
            };
            let to_unit = Point::new(
                normal.x * steps[0] as f64 / self.line.length_m,
                normal.y * steps[1] as f64 / self.breadth_m(),
            );
            let in_figure = to_unit.try_normalize(0.0).unwrap_or_default();
            let on_face = if normal.z == 0.0 { Vector3::zeros() } else { through * normal.z };
            corner(position_m, Vector3::x() * in_figure.x + across * in_figure.y + on_face)
        });
    }

    /// The figure's extent across the beam.
    fn breadth_m(&self) -> f64 {
        self.line.across_m[1]
            * match self.sweep {
                Sweep::Flat => 1.0,
                Sweep::Rod => FRAC_PI_2,
                Sweep::Wall { .. } => PI,
            }
    }

    /// The figure's outline and holes, with the material on their left. Its unit is one step each way.
    fn rings(&self, steps @ [along, across]: [usize; 2], corners: usize) -> Vec<Vec<Point>> {
        let outline = ((0..along).map(|step| [step, 0]))
            .chain((0..across).map(|step| [along, step]))
            .chain((0..along).map(|step| [along - step, across]))
            .chain((0..across).map(|step| [0, across - step]))
            .map(|corner| Point::from(corner.map(|step| step as f64)));
        let size = Point::from(steps.map(|count| count as f64));
        let radius_m = self.line.hole_radius_m * equal_area_factor(corners);
        let outer_m = self.line.across_m[1] / 2.0;
        let hole = |x_m: f64, middle: f64| {
            let corner = |index: usize| {
                let (sin, cos) = (-TAU * index as f64 / corners as f64).sin_cos();
                let off_m = match self.sweep {
                    Sweep::Flat => radius_m * sin,
                    _ => outer_m * (radius_m * sin / outer_m).asin(),
                };
                let along = (x_m + radius_m * cos) / self.line.length_m;
                Point::new(along, middle + off_m / self.breadth_m()).component_mul(&size)
            };
            (0..corners).map(corner).collect()
        };
        let middles: &[f64] =
            if matches!(self.sweep, Sweep::Wall { .. }) { &[0.25, 0.75] } else { &[0.5] };
        let holes = self
            .line
            .holes_m
            .iter()
            .flat_map(|&x_m| middles.iter().map(move |&middle| (x_m, middle)));
        std::iter::once(outline.collect())
            .chain(holes.map(|(x_m, middle)| hole(x_m, middle)))
            .collect()
    }

    /// The point at a place in the figure, and a share of the way through the material.
    fn position_m(&self, place: Point, [along, across]: [usize; 2], share: f64) -> Vector3<f64> {
        let x_m = place.x / along as f64 * self.line.length_m;
        let height = place.y / across as f64;
        let [width_m, depth_m] = self.line.across_m;
        let outer_m = depth_m / 2.0;
        let [y_m, z_m] = match self.sweep {
            Sweep::Flat => [(0.5 - share) * width_m, (height - 0.5) * depth_m],
            // The figure's edges must meet exactly.
            Sweep::Rod if height % 1.0 == 0.0 => [0.0, (height - 0.5) * depth_m],
            Sweep::Rod => {
                let (sin, cos) = (PI * (height - 0.5)).sin_cos();
                [(0.5 - share) * depth_m * cos, outer_m * sin]
            }
            Sweep::Wall { inner_m } if height % 1.0 == 0.0 => {
                [0.0, inner_m + share * (outer_m - inner_m)]
            }
            Sweep::Wall { inner_m } => {
                let side = if height < 0.5 { 1.0 } else { -1.0 };
                let angle = FRAC_PI_2 - TAU * height.min(1.0 - height);
                let inner_angle = self.inner_angle(angle, inner_m);
                let [inner, outer] =
                    [(inner_angle, inner_m), (angle, outer_m)].map(|(angle, radius_m)| {
                        Point::new(side * angle.cos(), angle.sin()) * radius_m
                    });
                inner.lerp(&outer, share).into()
            }
        };
        Vector3::new(x_m, y_m, z_m)
    }

    /// The angle above a tube's side, on its bore, that is swept to one on its outside. Near a hole they are
    /// at one height, so that the hole is straight.
    fn inner_angle(&self, outer_angle: f64, inner_m: f64) -> f64 {
        let outer_m = self.line.across_m[1] / 2.0;
        let [inner_edge, outer_edge] =
            [inner_m, outer_m].map(|radius_m| (ROOM * self.line.hole_radius_m / radius_m).asin());
        if outer_angle.abs() <= outer_edge {
            return (outer_m * outer_angle.sin() / inner_m).asin();
        }
        let beyond = (outer_angle.abs() - outer_edge) / (FRAC_PI_2 - outer_edge);
        (inner_edge + beyond * (FRAC_PI_2 - inner_edge)).copysign(outer_angle)
    }
}
