//! Bells, bowls and tubes: a profile turned about z, solved one harmonic at a time.

pub(crate) mod hull;
pub(crate) mod shape;
pub(crate) mod surface;

use std::any::Any;
use std::f64::consts::TAU;
use std::sync::Arc;

use eigentone_model::{Invalid, Patch, Support};
use nalgebra::Vector3;
use shape::RevolvedShape;

use crate::block::Block;
use crate::eigenproblem::class::{SymmetryClass, SymmetryClasses};
use crate::eigenproblem::element_model::Physics;
use crate::eigenproblem::kind::Kind;
use crate::eigenproblem::plan::{MeshCache, MeshPlan, PartTask, wall_wavenumbers, weyl_terms};
use crate::eigenproblem::request::Force;
use crate::fem::elasticity::Elasticity;
use crate::fem::loads::Load;
use crate::fem::patches::{WeightedPoints, on_surface};
use crate::fem::plane::elements::PlaneElements;
use crate::fem::plane::formulation::Formulation;
use crate::fem::plane::grading::PlaneMeshing;
use crate::similarity::{Enlargement, ShapeMatch, Similarity};
use crate::surface::Surface;
use crate::traits::{Geometry, Naming, SoundBudget, downcast};

/// A revolved body's harmonics that are always solved. Its lowest mode is usually in the third.
const FIRST_HARMONICS: usize = 4;

impl Geometry for RevolvedShape {
    fn volume_m3(&self) -> f64 {
        TAU * self.region.rings[0].moments().1.x.abs()
    }

    fn as_block(&self) -> Option<&dyn Block> {
        None
    }

    fn end_faces(&self) -> [WeightedPoints; 2] {
        Default::default()
    }

    fn mass_points(&self, patch: Patch) -> WeightedPoints {
        on_surface(patch, |point| self.region.contains(point).then(|| point.push(0.0)))
    }

    fn hold(&mut self, support: &Support) -> Result<Option<Load>, Invalid> {
        self.region.hold(support).map(|()| None)
    }

    fn mode_counter<'a>(&'a self, material: &'a Elasticity) -> Box<dyn Fn(f64) -> f64 + 'a> {
        let area_m2 = self.area_m2() / 2.0;
        let wall_m = self.wall_m();
        Box::new(move |hz| {
            let wavenumbers = wall_wavenumbers(material, wall_m, true, hz);
            let [over_area, along_edge] = weyl_terms(wavenumbers, area_m2, self.size_m());
            // Curvature stiffens all but the modes that do not stretch the wall.
            0.4 * over_area + 0.5 * along_edge
        })
    }

    fn symmetry_classes(&self, task: &PartTask<'_>) -> SymmetryClasses {
        let material = &task.oriented.elasticity;
        let wall_m = self.wall_m();
        let physics = Physics {
            oriented: task.oriented.clone(),
            loads: task.loads.to_vec(),
            is_nested: false,
            is_tensioned: false,
            heat_path_m: wall_m,
        };
        let modes = self.mode_counter(material)(task.top_hz);
        let wavenumber = |hz| wall_wavenumbers(material, wall_m, true, hz)[1];
        let plan = MeshPlan::new(task, physics, self.size_m(), modes, wavenumber, 1.0);
        let is_held = self.is_held();
        // Every harmonic shares the profile's meshes.
        let profile = Arc::new((self.region.clone(), MeshCache::default()));
        let class = move |harmonic: usize| {
            let profile = profile.clone();
            let rigid_modes = if harmonic < 2 && !is_held { 2 } else { 0 };
            let class = plan.class(Kind::Harmonic(harmonic), rigid_modes, move |plan, level| {
                let (region, meshes) = &*profile;
                let meshing = || PlaneMeshing {
                    largest_m: level.size_factor() * plan.half_wave_m,
                    corner_cents: plan.cents * level.corner_factor(),
                    patches: plan.patches().collect(),
                    ..PlaneMeshing::default()
                };
                let mesh = meshes[level.mesh]
                    .get_or_init(|| meshing().mesh(region).map(Arc::new))
                    .clone()?;
                Ok(Box::new(PlaneElements::new(
                    mesh,
                    Formulation::Axisymmetric { harmonic },
                    level.order,
                )))
            });
            let expected_modes = 1 + (0.6 * plan.modes.sqrt()) as usize;
            SymmetryClass { harmonic: Some(harmonic), expected_modes, ..class }
        };
        SymmetryClasses::harmonics((0..).map(class), FIRST_HARMONICS)
    }

    fn element_parameters(&self) -> Box<dyn Any + Send + Sync> {
        Box::new(())
    }

    fn match_with(&self, other: &dyn Geometry, enlargement: Enlargement) -> Option<ShapeMatch> {
        let other: &Self = downcast(other)?;
        let shift_m = Vector3::new(0.0, 0.0, enlargement.shift_m.z);
        let patch_shift_m = shift_m.xz();
        enlargement.maps(&self.region, &other.region, patch_shift_m).then_some(ShapeMatch {
            thickness: enlargement.size,
            shift_m,
            patch_shift_m,
        })
    }

    fn scaling_laws(
        &self,
        _: &dyn Geometry,
        similarity: Similarity,
        modulus_ratio: f64,
    ) -> Option<[f64; 2]> {
        similarity.continuum_laws(modulus_ratio)
    }

    /// A bell is about as tall as it is wide, and narrower at one end. A bowl is too low for its
    /// partials to come in a bell's order.
    fn naming(&self) -> Naming {
        let [low, high] = self.region.bounds();
        let height_m = high.y - low.y;
        let radius_near_m = |end_m: f64| {
            let near = self.region.rings[0].points.iter();
            let near = near.filter(|point| (point.y - end_m).abs() < 0.15 * height_m);
            near.map(|point| point.x).fold(0.0, f64::max)
        };
        let narrower_m = radius_near_m(low.y).min(radius_near_m(high.y));
        let is_bell = (1.2..3.2).contains(&(height_m / high.x)) && narrower_m < 0.8 * high.x;
        if is_bell { Naming::Bell } else { Naming::Unnamed }
    }

    fn axis_m(&self) -> Option<Vector3<f64>> {
        Some(Vector3::zeros())
    }

    fn is_slender(&self) -> bool {
        false
    }

    fn sound_budget(&self) -> SoundBudget {
        SoundBudget {
            modes: 200,
            even_modes: None,
            other_cents: 3.0,
            loosens_above_hz: 1500.0,
            radiating_modes: 40,
        }
    }

    fn listening_line(&self, force: Force) -> Option<[Vector3<f64>; 2]> {
        // Outside the wall, at the height that is struck.
        let wall_m = Vector3::new(self.region.bounds()[1].x, 0.0, force.position_m.z);
        Some([wall_m, Vector3::new(0.8, 0.0, 0.6)])
    }
}
