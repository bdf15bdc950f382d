//! The shape of one part of a membrane, planar body, plate or shell.

use eigentone_model::{self as model, Body, Grip, Invalid, Patch, Support, limits};
use eigentone_outline::{BoundaryCondition, Point, Region, Ring};
use nalgebra::Vector3;

use crate::fem::plane::formulation::Formulation;
use crate::fem::plane::frame::Dome;

/// A dome's outline stays within this share of its radius, 72° from its top. Nearer the equator,
/// a plan says too little of the surface.
const STEEPEST: f64 = 0.95;

/// A region, and the formulation that gives it a thickness.
#[derive(Debug, Clone)]
pub struct SheetShape {
    /// The sheet's plan, less any clamped discs.
    pub region: Region,
    /// The outline and then the holes, as they were drawn.
    pub(super) drawn: Vec<Vec<Point>>,
    /// The formulation by which the sheet moves.
    pub formulation: Formulation,
    /// The thickness, which is the same all over.
    pub thickness_m: f64,
    /// Whether a plate has every mode of 3-D elasticity. Its formulation is then the thick plate that
    /// may stand in for that.
    pub is_3d: bool,
}

impl SheetShape {
    pub(crate) fn all_of(body: &Body, sheet: &model::Sheet) -> Result<Vec<Self>, Invalid> {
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
        let formulation = match (body, sheet.tension_n_m, sheet.dome) {
            (_, Some(tension_n_m), _) => Formulation::Membrane { thickness_m, tension_n_m },
            (_, _, Some(dome)) => Formulation::Shell {
                thickness_m,
                dome: dome_over(&region.rings[0], dome.radius_mm / 1e3)?,
            },
            (Body::Planar(_), ..) => Formulation::PlaneStress { thickness_m },
            _ => Formulation::Plate {
                thickness_m,
                shears: sheet.theory != Some(model::Theory::Thin),
            },
        };
        let size_mm = region.size_m() * 1e3;
        let limit = limits::SHEET_SLENDERNESS;
        if !(*limits::SIZE_MM.start()..=2.0 * limits::SIZE_MM.end()).contains(&size_mm) {
            return Err(Invalid::new(
                "outline",
                format!("is {size_mm:.3} mm across, which is outside the limits of size"),
            ));
        } else if formulation.shears() && region.size_m() > limit * thickness_m {
            let cause = format!(
                "the outline is {size_mm:.0} mm across, which is over the limit of {limit} thicknesses"
            );
            return Err(Invalid::new("thickness_mm", cause));
        }
        let drawn = region.rings.iter().map(|ring| ring.points.clone()).collect();
        let is_3d = matches!(formulation, Formulation::Plate { .. })
            && matches!(sheet.theory, None | Some(model::Theory::Elasticity));
        Ok(Self { region, drawn, formulation, thickness_m, is_3d })
    }

    /// Whether none of the sheet's boundary is held.
    pub fn is_free(&self) -> bool {
        self.region
            .rings
            .iter()
            .flat_map(|ring| &ring.holds)
            .all(|&hold| hold == BoundaryCondition::Free)
    }

    pub(crate) fn is_membrane(&self) -> bool {
        matches!(self.formulation, Formulation::Membrane { .. })
    }

    /// The formulation of a flat sheet's motion in its plane.
    pub(super) fn plane_stress(&self) -> Formulation {
        Formulation::PlaneStress { thickness_m: self.thickness_m }
    }

    /// The point of the mid-surface above a place in the plan.
    pub fn mid_surface(&self, point: Point) -> Vector3<f64> {
        self.formulation.mid_surface(point)
    }

    /// The ends of every pinned side, or `None` if any is clamped.
    pub(crate) fn pinned_points(&self) -> Option<Vec<Vector3<f64>>> {
        let sides = || self.region.rings.iter().flat_map(|ring| ring.sides().zip(&ring.holds));
        let pinned =
            sides().filter(|side| *side.1 == BoundaryCondition::Pinned).flat_map(|side| side.0);
        sides()
            .all(|side| *side.1 != BoundaryCondition::Clamped)
            .then(|| pinned.map(|point| self.mid_surface(point)).collect())
    }

    /// The disc that a support keeps wholly still, if there is one.
    pub(super) fn still_disc(&self, support: &Support) -> Option<Patch> {
        support.patch().filter(|_| support.grip == Grip::Clamped || self.is_membrane())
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
