//! Strings and beams. A string, and a thin or a thick beam, bends in one plane. Any other beam is a
//! prism in 3-D.

mod division;
pub(crate) mod elements;
mod holes;
mod prism;
mod prism_classes;
mod section;
pub(crate) mod shape;
pub(crate) mod surface;
mod theory_error;

use std::any::Any;
use std::f64::consts::{PI, TAU};

use eigentone_model::{CordHoles, Invalid, Material, Patch, Support};
use elements::LineElements;
use nalgebra::Vector3;
use shape::LineShape;

use crate::block::Block;
use crate::eigenproblem::class::SymmetryClasses;
use crate::eigenproblem::element_model::Physics;
use crate::eigenproblem::kind::Kind;
use crate::eigenproblem::plan::{MeshPlan, PartTask, bending_wavenumber, wavenumber_in};
use crate::eigenproblem::request::Force;
use crate::fem::elasticity::Elasticity;
use crate::fem::loads::Load;
use crate::fem::patches::{WeightedPoints, on_surface};
use crate::nonlinear::Nonlinearity;
use crate::similarity::{Enlargement, ShapeMatch, Similarity, all_pairs};
use crate::traits::{BridgedLine, Geometry, Naming, SoundBudget, downcast};

impl Geometry for LineShape {
    fn volume_m3(&self) -> f64 {
        self.area_m2 * self.length_m - self.holes_m3()
    }

    fn drill(&mut self, holes: &CordHoles) -> Result<(), Invalid> {
        self.add_holes(holes)
    }

    fn as_block(&self) -> Option<&dyn Block> {
        None
    }

    fn end_faces(&self) -> [WeightedPoints; 2] {
        [0.0, 1.0].map(|share| vec![(Vector3::x() * share * self.length_m, self.area_m2)])
    }

    fn mass_points(&self, patch: Patch) -> WeightedPoints {
        on_surface(patch, |_| Some(Vector3::x() * patch.centre_m()[0]))
    }

    fn hold(&mut self, support: &Support) -> Result<Option<Load>, Invalid> {
        self.supports.extend(support.patch().map(|patch| (patch.centre_m()[0], support.grip)));
        Ok(None)
    }

    fn mode_counter<'a>(&'a self, material: &'a Elasticity) -> Box<dyn Fn(f64) -> f64 + 'a> {
        Box::new(move |hz| {
            let half_waves = self.wavenumber(material, hz) * self.length_m / PI;
            half_waves - self.support_count().max(1) as f64 + 1.0
        })
    }

    fn other_mode_counter<'a>(&'a self, material: &'a Elasticity) -> Box<dyn Fn(f64) -> f64 + 'a> {
        Box::new(
            move |hz| if self.is_3d { prism_classes::other_modes(self, material, hz) } else { 0.0 },
        )
    }

    fn theory_error<'a>(
        &'a self,
        _: &[Load],
        material: &'a Elasticity,
    ) -> Option<Box<dyn Fn(f64) -> f64 + 'a>> {
        let is_beam_theory = !self.is_3d && self.tension_n == 0.0;
        is_beam_theory.then(|| Box::new(move |hz| self.theory_cents(material, hz)) as _)
    }

    fn naming(&self) -> Naming {
        if self.tension_n > 0.0 { Naming::Unnamed } else { Naming::Rod }
    }

    fn lists_pairs_once(&self, material: &Material) -> bool {
        self.is_3d && self.hollow.is_some() && !material.has_grain()
    }

    fn symmetry_classes(&self, task: &PartTask<'_>) -> SymmetryClasses {
        if self.is_3d {
            return prism_classes::classes(self, task);
        }
        let material = &task.oriented.elasticity;
        let physics = Physics {
            oriented: task.oriented.clone(),
            loads: task.loads.to_vec(),
            is_nested: true,
            is_tensioned: self.tension_n > 0.0,
            heat_path_m: self.heat_path_m(),
        };
        let modes = self.mode_counter(material)(task.top_hz);
        let plan = MeshPlan::new(
            task,
            physics,
            self.length_m,
            modes,
            |hz| self.wavenumber(material, hz),
            1.0,
        );
        let shape = self.clone();
        SymmetryClasses::only([plan.class(
            Kind::Transverse,
            self.rigid_modes(),
            move |plan, level| {
                let marks_m: Vec<_> = plan.patches().map(|patch| patch.centre_m()[0]).collect();
                let material = &plan.physics.oriented.elasticity;
                let largest_m = level.size_factor() * plan.half_wave_m;
                Ok(Box::new(LineElements::new(&shape, material, &marks_m, largest_m, level.order)))
            },
        )])
    }

    fn element_parameters(&self) -> Box<dyn Any + Send + Sync> {
        Box::new(self.clone())
    }

    fn match_with(&self, other: &dyn Geometry, enlargement: Enlargement) -> Option<ShapeMatch> {
        let other: &Self = downcast(other)?;
        let thickness = other.across_m[1] / self.across_m[1];
        let is_section_alike =
            Similarity::is_close(self.area_m2 * thickness.powi(2), other.area_m2)
                && Similarity::is_close(
                    self.second_moment_m4 * thickness.powi(4),
                    other.second_moment_m4,
                );
        let is_held_alike = all_pairs(&self.supports, &other.supports, |a, b| {
            a.1 == b.1 && enlargement.places(a.0, b.0)
        });
        let is_solved_alike = (self.is_thick, self.is_3d) == (other.is_thick, other.is_3d)
            && self.hollow.is_some() == other.hollow.is_some()
            && Similarity::is_close(1.0 + self.square_bore, 1.0 + other.square_bore);
        (is_section_alike && is_held_alike && is_solved_alike)
            .then(|| ShapeMatch::in_place(thickness))
    }

    fn scaling_laws(
        &self,
        other: &dyn Geometry,
        similarity: Similarity,
        modulus_ratio: f64,
    ) -> Option<[f64; 2]> {
        let other: &Self = downcast(other)?;
        let Similarity { size, thickness, .. } = similarity;
        let bending = modulus_ratio * thickness.powi(4) / size.powi(3);
        let is_taut = Similarity::is_close(self.tension_n * bending * size, other.tension_n);
        let stiffness =
            if self.is_thick { similarity.uniform_stiffness(modulus_ratio)? } else { bending };
        Some([is_taut.then_some(stiffness)?, size * thickness.powi(2)])
    }

    fn is_slender(&self) -> bool {
        true
    }

    fn sound_budget(&self) -> SoundBudget {
        SoundBudget {
            modes: 300,
            even_modes: None,
            other_cents: 1.0,
            loosens_above_hz: 4000.0,
            radiating_modes: 16,
        }
    }

    fn listening_line(&self, force: Force) -> Option<[Vector3<f64>; 2]> {
        Some([force.position_m, Vector3::z() - force.direction * 0.5])
    }

    /// A mode's ∫|∇w|² is k²/μ, where μω² = T·k² + EI·k⁴.
    fn nonlinearity<'a>(&'a self, material: &'a Elasticity) -> Option<Nonlinearity<'a>> {
        let bending =
            material.young_pa[0] * self.second_moment_m4 * material.density_kg_m3 * self.area_m2;
        Some(Nonlinearity::Uniform {
            factor: (material.young_pa[0] * self.area_m2 / self.length_m).sqrt() / 2.0,
            slope: Box::new(move |hz, _| {
                let rate = TAU * hz;
                2.0 / (self.tension_n
                    + (self.tension_n.powi(2) + 4.0 * bending * rate * rate).sqrt())
            }),
        })
    }

    fn bridged_line(&self) -> Option<BridgedLine> {
        let Self { length_m, area_m2, tension_n, .. } = *self;
        Some(BridgedLine { length_m, last_span_m: self.last_span_m(), area_m2, tension_n })
    }
}

impl LineShape {
    /// The lesser of the wavenumbers that bending and tension would each give alone.
    fn wavenumber(&self, material: &Elasticity, hz: f64) -> f64 {
        let shear_pa = if self.is_thick { material.shear_pa[1] / 2.0 } else { f64::INFINITY };
        let gyration_m = (self.second_moment_m4 / self.area_m2).sqrt();
        bending_wavenumber(material, material.young_pa[0], shear_pa, gyration_m, hz)
            .min(wavenumber_in(material, self.tension_n / self.area_m2, hz))
    }
}
