//! Any closed mesh, by finite cells.

mod classes;
mod holding;
mod hull;
pub(crate) mod shape;
mod surface;

use std::any::Any;

use eigentone_model::{Invalid, Patch, Support};
use nalgebra::Vector3;
use shape::MeshShape;

use crate::eigenproblem::class::SymmetryClasses;
use crate::eigenproblem::plan::{PartTask, weyl_terms};
use crate::eigenproblem::request::Force;
use crate::fem::elasticity::Elasticity;
use crate::fem::loads::Load;
use crate::fem::patches::{WeightedPoints, on_surface};
use crate::similarity::{Enlargement, ShapeMatch, Similarity, all_pairs};
use crate::surface::Surface;
use crate::traits::{Geometry, SoundBudget, downcast};

impl Geometry for MeshShape {
    fn volume_m3(&self) -> f64 {
        self.volume_m3
    }

    fn as_block(&self) -> Option<&dyn crate::Block> {
        None
    }

    fn end_faces(&self) -> [WeightedPoints; 2] {
        Default::default()
    }

    fn mass_points(&self, patch: Patch) -> WeightedPoints {
        on_surface(patch, |place_m| Some(place_m.push(self.top_layer_m(place_m)?[0])))
    }

    fn hold(&mut self, support: &Support) -> Result<Option<Load>, Invalid> {
        self.apply(support)
    }

    fn mode_counter<'a>(&'a self, material: &'a Elasticity) -> Box<dyn Fn(f64) -> f64 + 'a> {
        Box::new(move |hz| {
            weyl_terms(self.wavenumbers(material, hz), self.area_m2 / 2.0, self.size_m())
                .iter()
                .sum()
        })
    }

    fn hull_doubt(&self) -> Option<f64> {
        // By Euler's formula, a closed surface with no hole through it has two more points than half its triangles.
        let is_pierced = self.mesh().points.len() < self.mesh().triangles.len() / 2 + 2;
        Some(if is_pierced { hull::PIERCED_DOUBT } else { hull::DOUBT })
    }

    fn symmetry_classes(&self, task: &PartTask<'_>) -> SymmetryClasses {
        self.classes(task)
    }

    fn element_parameters(&self) -> Box<dyn Any + Send + Sync> {
        self.boundary.source.parameters()
    }

    fn match_with(&self, other: &dyn Geometry, enlargement: Enlargement) -> Option<ShapeMatch> {
        let other: &Self = downcast(other)?;
        let Enlargement { size, shift_m, .. } = enlargement;
        // A thin wall's pitch follows its thickness, so the points must agree far more closely than a block's.
        let is_moved = |a: &Vector3<f64>, b: &Vector3<f64>| {
            (a * size + shift_m - b).amax() <= 2e-5 * other.wall_m()
        };
        let is_alike = self.is_held == other.is_held
            && self.mesh().triangles == other.mesh().triangles
            && all_pairs(&self.mesh().points, &other.mesh().points, is_moved);
        is_alike.then(|| ShapeMatch { thickness: size, shift_m, patch_shift_m: shift_m.xy() })
    }

    fn scaling_laws(
        &self,
        _: &dyn Geometry,
        similarity: Similarity,
        modulus_ratio: f64,
    ) -> Option<[f64; 2]> {
        similarity.continuum_laws(modulus_ratio)
    }

    fn is_slender(&self) -> bool {
        false
    }

    fn sound_budget(&self) -> SoundBudget {
        SoundBudget {
            modes: 40,
            even_modes: None,
            other_cents: 2.0,
            loosens_above_hz: 2000.0,
            radiating_modes: 10,
        }
    }

    fn listening_line(&self, force: Force) -> Option<[Vector3<f64>; 2]> {
        Some([force.position_m, Vector3::z() * 0.5 - force.direction])
    }
}
