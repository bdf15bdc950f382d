//! A block with tunnels, by the finite cell method.

pub(crate) mod elements;
pub(crate) mod grid;
mod products;
pub(crate) mod quadrature;
pub(crate) mod shape;
pub(crate) mod skin;
pub(crate) mod surface;

use std::any::Any;
use std::f64::consts::SQRT_2;

use eigentone_model::{Invalid, Patch, Support};
use eigentone_outline::Point;
use elements::SolidElements;
use grid::SolidMeshing;
use nalgebra::Vector3;
use shape::SolidShape;

use crate::block::Block;
use crate::eigenproblem::class::{Level, SymmetryClass, SymmetryClasses, check_size};
use crate::eigenproblem::element_model::Physics;
use crate::eigenproblem::kind::Kind;
use crate::eigenproblem::plan::{MeshPlan, PartTask, bending_wavenumber, weyl_terms};
use crate::eigenproblem::request::Force;
use crate::error::SolveError;
use crate::fem::elasticity::Elasticity;
use crate::fem::elements::Elements;
use crate::fem::loads::Load;
use crate::fem::mirror::Mirrors;
use crate::fem::patches::{WeightedPoints, disc, gauss, on_surface};
use crate::similarity::{Enlargement, ShapeMatch, Similarity, all_pairs};
use crate::surface::Surface;
use crate::traits::{Geometry, SoundBudget, downcast};

impl Geometry for SolidShape {
    fn volume_m3(&self) -> f64 {
        // The tunnels are sampled, to about 0.01 %.
        const POINTS: u32 = 500_000;
        let inside = <dyn Block>::points_inside(self, POINTS).count();
        self.size_m.iter().product::<f64>() * inside as f64 / f64::from(POINTS)
    }

    fn as_block(&self) -> Option<&dyn Block> {
        Some(self)
    }

    fn end_faces(&self) -> [WeightedPoints; 2] {
        Default::default()
    }

    fn mass_points(&self, patch: Patch) -> WeightedPoints {
        on_surface(patch, |point| {
            Some(point.push(self.size_m[2])).filter(|&top| self.contains(top))
        })
    }

    fn hold(&mut self, support: &Support) -> Result<Option<Load>, Invalid> {
        match support.patch() {
            Some(patch) => {
                Load::of_support(support.grip, patch, None, column(self, patch)).map(Some)
            }
            None => self.faces.hold(support, [self.size_m[0], self.size_m[1]]).map(|()| None),
        }
    }

    fn mode_counter<'a>(&'a self, material: &'a Elasticity) -> Box<dyn Fn(f64) -> f64 + 'a> {
        Box::new(move |hz| {
            let [over_area, along_edge] =
                weyl_terms(self.wavenumbers(material, hz), self.area_m2() / 2.0, self.size_m());
            over_area + along_edge
        })
    }

    fn symmetry_classes(&self, task: &PartTask<'_>) -> SymmetryClasses {
        let material = &task.oriented.elasticity;
        let physics = Physics {
            oriented: task.oriented.clone(),
            loads: task.loads.to_vec(),
            is_nested: true,
            is_tensioned: false,
            heat_path_m: self.breadth_m()[1],
        };
        let modes = self.mode_counter(material)(task.top_hz);
        let plan = MeshPlan::new(
            task,
            physics,
            self.size_m(),
            modes,
            |hz| self.wavenumbers(material, hz)[1],
            1.0,
        );
        let block: &dyn Block = self;
        // Grain that runs askew has only the mirror that lies flat.
        let is_square = (2.0 * task.oriented.grain_rad).sin().abs() < 1e-9;
        let is_mirrored = [0, 1, 2]
            .map(|axis| block.is_mirrored_with(task.loads, axis) && (is_square || axis == 2));
        let class = |mirrors: Mirrors| {
            let shape = self.clone();
            let elements = move |plan: &MeshPlan, level| shape.elements(plan, mirrors, level);
            let class = plan.class(Kind::Solid, block.rigid_modes(task.loads, mirrors), elements);
            SymmetryClass {
                expected_modes: 1 + plan.modes as usize / mirrors.class_count(),
                ..class
            }
        };
        SymmetryClasses::only(Mirrors::classes(is_mirrored).into_iter().map(class))
    }

    fn element_parameters(&self) -> Box<dyn Any + Send + Sync> {
        Box::new(())
    }

    fn match_with(&self, other: &dyn Geometry, enlargement: Enlargement) -> Option<ShapeMatch> {
        let other: &Self = downcast(other)?;
        let is_bored_alike = all_pairs(&self.bores, &other.bores, |a, b| {
            enlargement.moves(a.centre_m.into(), b.centre_m.into(), Point::zeros())
                && a.across == b.across
                && enlargement.scales(a.radius_m, b.radius_m)
        });
        let is_sized_alike =
            all_pairs(&self.size_m, &other.size_m, |&a, &b| enlargement.scales(a, b));
        (is_bored_alike && is_sized_alike && self.faces == other.faces)
            .then(|| ShapeMatch::in_place(enlargement.size))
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
            other_cents: 3.0,
            loosens_above_hz: 2000.0,
            radiating_modes: 10,
        }
    }

    fn listening_line(&self, force: Force) -> Option<[Vector3<f64>; 2]> {
        Some([force.position_m, Vector3::z() - force.direction * 0.5])
    }
}

impl SolidShape {
    /// The wavenumbers of bending along the stiffest direction and the softest.
    fn wavenumbers(&self, material: &Elasticity, hz: f64) -> [f64; 2] {
        let [young_x, young_y, young_z] = material.young_pa;
        let [shear_xy, shear_xz, shear_yz] = material.shear_pa;
        let gyration_m = self.breadth_m()[1] / 3.0;
        [
            bending_wavenumber(material, young_x, shear_xy.min(shear_xz), gyration_m, hz),
            bending_wavenumber(material, young_y.min(young_z), shear_yz, gyration_m, hz),
        ]
    }

    /// The bricks of one symmetry class, each of which follows two half waves.
    fn elements(
        &self,
        plan: &MeshPlan,
        mirrors: Mirrors,
        level: Level,
    ) -> Result<Box<dyn Elements>, SolveError> {
        let meshing = SolidMeshing {
            largest_m: 2.0 * (level.size_factor() * plan.half_wave_m),
            scale: level.size_factor() * plan.cents.powf(0.1),
            has_grain: plan.physics.oriented.material.has_grain(),
            loads: &plan.physics.loads,
        };
        // A brick has fewer functions than a triangle's products would, so it starts higher.
        let elements = SolidElements::new(self, &meshing, mirrors, level.order + 1);
        // The classes are held in memory together.
        check_size(elements.max_entries().saturating_mul(mirrors.class_count().div_ceil(2)))?;
        Ok(Box::new(elements))
    }
}

/// The material under a patch. Its weight fades out as (1 − r²/2a²)², which has the radius of
/// gyration of an even disc of radius a, without the sharp rim that bricks could not follow.
fn column(solid: &SolidShape, patch: Patch) -> WeightedPoints {
    let wider = Patch { radius_mm: SQRT_2 * patch.radius_mm, ..patch };
    let depths: Vec<_> = gauss([0.0, solid.size_m[2]], 40).collect();
    let under = |(point, area): (Point, f64)| {
        let out = (point * 1e3 - Point::from(patch.centre_mm)).norm() / wider.radius_mm;
        let weight = area * (1.0 - out * out).powi(2);
        depths.iter().map(move |&(z, depth)| (point.push(z), weight * depth))
    };
    // Bricks that could tell the points apart would sink under each of them.
    disc(wider, 20, 72).flat_map(under).filter(|at| solid.contains(at.0)).collect()
}
