//! Membranes, planar bodies, plates and shells: a region, and a formulation on it.

pub(crate) mod annuli;
pub(crate) mod classes;
pub(crate) mod hull;
pub(crate) mod shape;
pub(crate) mod surface;
mod theory_error;
mod zones;

use std::any::Any;

use eigentone_model::{Invalid, Patch, Support};
use nalgebra::Vector3;
use shape::SheetShape;
use theory_error::TheoryError;

use crate::block::Block;
use crate::eigenproblem::class::SymmetryClasses;
use crate::eigenproblem::plan::PartTask;
use crate::eigenproblem::request::Force;
use crate::fem::elasticity::Elasticity;
use crate::fem::loads::Load;
use crate::fem::patches::{WeightedPoints, on_surface};
use crate::fem::plane::formulation::Formulation;
use crate::nonlinear::{MidSurface, Nonlinearity};
use crate::similarity::{Enlargement, ShapeMatch, Similarity};
use crate::surface::Surface;
use crate::surface::panels::Panel;
use crate::traits::{Geometry, Naming, SoundBudget, downcast};

/// The steepest slope of one that is nonlinear.
const SHALLOW_DEG: f64 = 25.0;

impl Geometry for SheetShape {
    fn volume_m3(&self) -> f64 {
        let tilt = self.formulation.dome().map_or(1.0, |_| {
            let panels = self.panels(self.size_m() / 100.0);
            let sum = |of: fn(&Panel) -> f64| panels.iter().map(of).sum::<f64>();
            sum(|panel| panel.area_m2) / sum(|panel| panel.area_m2 * panel.centre.normal.z.abs())
        });
        self.region.area_m2() * self.thickness_m * tilt
    }

    fn as_block(&self) -> Option<&dyn Block> {
        None
    }

    fn end_faces(&self) -> [WeightedPoints; 2] {
        Default::default()
    }

    fn mass_points(&self, patch: Patch) -> WeightedPoints {
        on_surface(patch, |point| self.region.contains(point).then(|| self.mid_surface(point)))
    }

    fn hold(&mut self, support: &Support) -> Result<Option<Load>, Invalid> {
        match support.patch() {
            None => self.region.hold(support).map(|()| None),
            Some(_) if self.still_disc(support).is_some() => Ok(None),
            Some(patch) => {
                Load::of_support(support.grip, patch, None, self.mass_points(patch)).map(Some)
            }
        }
    }

    fn cut_out(&mut self, support: &Support) -> Result<(), Invalid> {
        self.still_disc(support).map_or(Ok(()), |patch| self.region.clamp(patch))
    }

    /// Von Kármán's theory is for small slopes.
    fn check_nonlinear(&self) -> Result<(), Invalid> {
        let Some(dome) = self.formulation.dome() else { return Ok(()) };
        let min_cosine = self.region.rings[0]
            .points
            .iter()
            .map(|&point| dome.normal(point).z)
            .fold(1.0, f64::min);
        let slope_deg = min_cosine.acos().to_degrees();
        let cause = format!(
            "is for a shallow dome; this one's rim slopes at {slope_deg:.0}°, over the limit of {SHALLOW_DEG}°"
        );
        if slope_deg > SHALLOW_DEG { Err(Invalid::new("nonlinear", cause)) } else { Ok(()) }
    }

    fn mode_counter<'a>(&'a self, material: &'a Elasticity) -> Box<dyn Fn(f64) -> f64 + 'a> {
        Box::new(classes::mode_counter(self, self.formulation, material))
    }

    fn other_mode_counter<'a>(&'a self, material: &'a Elasticity) -> Box<dyn Fn(f64) -> f64 + 'a> {
        let in_plane = classes::mode_counter(self, self.plane_stress(), material);
        Box::new(move |hz| if self.is_3d { in_plane(hz) } else { 0.0 })
    }

    fn theory_error<'a>(
        &'a self,
        loads: &[Load],
        material: &'a Elasticity,
    ) -> Option<Box<dyn Fn(f64) -> f64 + 'a>> {
        if self.is_3d || !matches!(self.formulation, Formulation::Plate { .. }) {
            return None;
        }
        let error = TheoryError::new(self, loads, material);
        Some(Box::new(move |hz| error.cents(self.formulation, hz)))
    }

    fn naming(&self) -> Naming {
        match self.formulation {
            Formulation::Plate { .. } if self.is_free() => Naming::FreePlate,
            Formulation::Plate { .. } => Naming::HeldPlate,
            _ => Naming::Unnamed,
        }
    }

    fn symmetry_classes(&self, task: &PartTask<'_>) -> SymmetryClasses {
        classes::classes(self, task)
    }

    fn element_parameters(&self) -> Box<dyn Any + Send + Sync> {
        Box::new(self.formulation)
    }

    fn match_with(&self, other: &dyn Geometry, enlargement: Enlargement) -> Option<ShapeMatch> {
        let other: &Self = downcast(other)?;
        let shift_m = enlargement.shift_m.xy().push(0.0);
        let [radius_m, other_radius_m] =
            [self, other].map(|sheet| sheet.formulation.dome().map_or(0.0, |dome| dome.radius_m));
        let [kind, other_kind] = [self, other]
            .map(|sheet| (std::mem::discriminant(&sheet.formulation), sheet.formulation.shears()));
        let is_alike = (kind, self.is_3d) == (other_kind, other.is_3d)
            && enlargement.scales(radius_m, other_radius_m)
            && enlargement.maps(&self.region, &other.region, shift_m.xy());
        is_alike.then_some(ShapeMatch {
            thickness: other.thickness_m / self.thickness_m,
            shift_m,
            patch_shift_m: shift_m.xy(),
        })
    }

    fn scaling_laws(
        &self,
        other: &dyn Geometry,
        similarity: Similarity,
        modulus_ratio: f64,
    ) -> Option<[f64; 2]> {
        let other: &Self = downcast(other)?;
        let Similarity { size, thickness, .. } = similarity;
        let stiffness = match (self.formulation, other.formulation) {
            (
                Formulation::Membrane { tension_n_m: old, .. },
                Formulation::Membrane { tension_n_m, .. },
            ) => tension_n_m / old,
            (Formulation::PlaneStress { .. }, _) => modulus_ratio * thickness,
            (Formulation::Plate { shears: false, .. }, _) => {
                modulus_ratio * thickness.powi(3) / size.powi(2)
            }
            _ => similarity.uniform_stiffness(modulus_ratio)?,
        };
        Some([stiffness, size.powi(2) * thickness])
    }

    fn axis_m(&self) -> Option<Vector3<f64>> {
        annuli::RoundSheet::of(self, self.formulation).map(|round| round.centre_m.push(0.0))
    }

    fn is_slender(&self) -> bool {
        false
    }

    fn sound_budget(&self) -> SoundBudget {
        SoundBudget {
            modes: 150,
            even_modes: None,
            other_cents: 3.0,
            loosens_above_hz: 1000.0,
            radiating_modes: 24,
        }
    }

    fn listening_line(&self, force: Force) -> Option<[Vector3<f64>; 2]> {
        // A player leans in from the edge that is nearest to the strike.
        let [low, high] = self.bounds_m();
        let outward = (force.position_m - (low + high) / 2.0)
            .xy()
            .try_normalize(1e-6)
            .map_or(Vector3::x(), |way| way.push(0.0));
        Some([
            force.position_m,
            Vector3::z() * 0.5_f64.copysign(-force.direction.z) - force.direction + outward,
        ])
    }

    fn nonlinearity<'a>(&'a self, material: &'a Elasticity) -> Option<Nonlinearity<'a>> {
        let Formulation::Membrane { thickness_m, tension_n_m } = self.formulation else {
            return self.plan().map(Nonlinearity::VonKarman);
        };
        // Berger's: the mean strain, on the mean stiffness.
        let stiffness_n_m = material.mean_plane_modulus_pa() * thickness_m;
        Some(Nonlinearity::Uniform {
            factor: (stiffness_n_m / self.region.area_m2()).sqrt() / 2.0,
            slope: Box::new(move |hz, bare_square_hz| {
                bare_square_hz() / (hz.powi(2) * tension_n_m)
            }),
        })
    }

    fn plan(&self) -> Option<MidSurface<'_>> {
        let Self { ref region, thickness_m, formulation, .. } = *self;
        Some(MidSurface { region, thickness_m, formulation })
    }
}
