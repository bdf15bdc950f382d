//! The shape of one part of a membrane, planar body, plate or shell.

use eigentone_model::{self as model, Body, Invalid, limits};
use eigentone_outline::{Hold, Point, Region, Ring, midpoints};
use nalgebra::Vector3;

use super::surface::{Panel, Surface, SurfacePoint, View, along_sides, up_x_y};
use crate::curved::theory::{Dome, Theory};

/// A dome's outline stays within this share of its radius, 72° from its top. Nearer the equator,
/// a plan says too little of the surface.
const STEEPEST: f64 = 0.95;
/// The steepest slope of one that is nonlinear.
const SHALLOW_DEG: f64 = 25.0;

/// A region, and the theory that gives it a thickness.
#[derive(Debug, Clone)]
pub struct SheetShape {
    /// Its plan, less any clamped discs.
    pub region: Region,
    /// Its outline and then its holes, as they were drawn.
    drawn: Vec<Vec<Point>>,
    /// How it moves.
    pub theory: Theory,
    /// The same all over.
    pub thickness_m: f64,
}

impl SheetShape {
    pub(super) fn all_of(body: &Body) -> Result<Vec<Self>, Invalid> {
        let sheet = body.sheet().expect("every other body has a shape of its own");
        let parts = sheet.each_part().into_iter().enumerate();
        parts
            .map(|(index, part)| {
                Self::new(body, sheet, &part).map_err(|fault| sheet.fault_in_part(index, fault))
            })
            .collect()
    }

    fn new(body: &Body, sheet: &model::Sheet, part: &model::Part) -> Result<Self, Invalid> {
        let region = Region::new("outline", &part.outline, &part.holes)?;
        let thickness_m = part.thickness_mm.expect("a validated part has a thickness") / 1e3;
        let theory = match (body, sheet.tension_n_m, sheet.dome) {
            (_, Some(tension_n_m), _) => Theory::Membrane { thickness_m, tension_n_m },
            (_, _, Some(dome)) => Theory::Shell {
                thickness_m,
                dome: dome_over(&region.rings[0], dome.radius_mm / 1e3)?,
            },
            (Body::Planar(_), ..) => Theory::Planar { thickness_m },
            _ => Theory::Plate { thickness_m, shears: sheet.theory != Some(model::Theory::Thin) },
        };
        let (size_mm, limit) = (region.size_m() * 1e3, limits::SHEET_SLENDERNESS);
        if !(*limits::SIZE_MM.start()..=2.0 * limits::SIZE_MM.end()).contains(&size_mm) {
            return Err(Invalid::new(
                "outline",
                format!("is {size_mm:.3} mm across, which is outside the limits of size"),
            ));
        } else if theory.shears() && region.size_m() > limit * thickness_m {
            let cause = format!(
                "the outline is {size_mm:.0} mm across, which is over the limit of {limit} thicknesses"
            );
            return Err(Invalid::new("thickness_mm", cause));
        }
        let drawn = region.rings.iter().map(|ring| ring.points.clone()).collect();
        Ok(Self { region, drawn, theory, thickness_m })
    }

    /// Von Kármán's theory is for small slopes.
    pub(super) fn check_shallow(&self) -> Result<(), Invalid> {
        let Some(dome) = self.theory.dome() else { return Ok(()) };
        let least = self.region.rings[0]
            .points
            .iter()
            .map(|&point| dome.normal(point).z)
            .fold(1.0, f64::min);
        let slope_deg = least.acos().to_degrees();
        let cause = format!(
            "is for a shallow dome; this one's rim slopes at {slope_deg:.0}°, over the limit of {SHALLOW_DEG}°"
        );
        if slope_deg > SHALLOW_DEG { Err(Invalid::new("nonlinear", cause)) } else { Ok(()) }
    }

    /// Whether none of its boundary is held.
    pub fn is_free(&self) -> bool {
        self.region.rings.iter().flat_map(|ring| &ring.holds).all(|&hold| hold == Hold::Free)
    }

    pub(super) fn is_membrane(&self) -> bool {
        matches!(self.theory, Theory::Membrane { .. })
    }

    /// Above a place in its plan.
    pub fn mid_surface(&self, point: Point) -> Vector3<f64> {
        self.theory.mid_surface(point)
    }

    /// The ends of every pinned side, or `None` if any is clamped.
    pub(super) fn pinned_points(&self) -> Option<Vec<Vector3<f64>>> {
        let sides = || self.region.rings.iter().flat_map(|ring| ring.sides().zip(&ring.holds));
        let pinned = sides().filter(|side| *side.1 == Hold::Pinned).flat_map(|side| side.0);
        sides()
            .all(|side| *side.1 != Hold::Clamped)
            .then(|| pinned.map(|point| self.mid_surface(point)).collect())
    }

    fn face(&self, point: Point, side: f64) -> SurfacePoint {
        let normal = self.theory.normal(point) * side;
        SurfacePoint {
            position_m: self.mid_surface(point) + Vector3::z() * (side * self.thickness_m / 2.0),
            normal,
        }
    }

    /// A planar body is struck on its edges and heard from them.
    fn is_planar(&self) -> bool {
        matches!(self.theory, Theory::Planar { .. })
    }
}

fn dome_over(outline: &Ring, radius_m: f64) -> Result<Dome, Invalid> {
    let (area_m2, moment) = outline.moments();
    let top = moment / area_m2;
    let reach_m = outline.points.iter().map(|point| (point - top).norm()).fold(0.0, f64::max);
    if reach_m > STEEPEST * radius_m {
        let cause = format!(
            "must be at least {:.1} mm for this outline; make a deeper bowl as a revolved body",
            (reach_m / STEEPEST * 1e4).ceil() / 10.0
        );
        return Err(Invalid::new("dome.radius_mm", cause));
    }
    Ok(Dome { top, radius_m })
}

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
        if self.is_planar() {
            let (edge, normal) = self.region.nearest_boundary(point);
            return SurfacePoint { position_m: edge.push(0.0), normal: normal.push(0.0) };
        }
        self.face(self.region.nearest(point), if z < 0.5 { -1.0 } else { 1.0 })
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
            let sides: Vec<_> = self.region.rings.iter().flat_map(Ring::sides).collect();
            let panel = |(point, normal, length_m): (Point, Point, f64)| Panel {
                centre: SurfacePoint { position_m: point.push(0.0), normal: normal.push(0.0) },
                area_m2: length_m * self.thickness_m,
            };
            return along_sides(&sides, size_m.max(self.region.perimeter_m() / 4000.0))
                .into_iter()
                .map(panel)
                .collect();
        }
        let ([low, high], size_m, mut panels) =
            (self.region.bounds(), size_m.max(self.size_m() / 1000.0), Vec::new());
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

    fn view(&self) -> View {
        View::from_above(self.drawn.clone())
    }

    fn seen_at(&self, place: Point) -> (Vector3<f64>, [Vector3<f64>; 3]) {
        let (mut point, step_m) = (self.region.nearest(place), 1e-3 * self.size_m());
        // A clamped disc is seen as its rim is. Just past the rim, rounding no longer sets the sign.
        if (point - place).norm() > step_m {
            let past = point + (point - place).normalize() * step_m;
            point = if self.region.contains(past) { past } else { point };
        }
        let (SurfacePoint { position_m, normal }, [_, x, y]) = (self.face(point, 1.0), up_x_y());
        (position_m, [normal, x, y])
    }
}
