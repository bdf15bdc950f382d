//! A bar with an undercut, by 3-D elasticity on its side view swept across its width.
//!
//! [`sweep`] turns 3-D elasticity into forms with constant coefficients on a straight [`mesh`], and
//! [`integrals`] turns those into matrices, with no quadrature for each element.

pub(crate) mod beam_estimate;
pub(crate) mod classes;
pub(crate) mod holes;
pub(crate) mod integrals;
pub(crate) mod layers;
pub(crate) mod mesh;
pub(crate) mod meshing;
pub(crate) mod model;
pub(crate) mod resolution;
pub(crate) mod shape;
pub(crate) mod space;
pub(crate) mod surface;
pub(crate) mod sweep;
pub(crate) mod timoshenko;

use std::any::Any;
use std::f64::consts::PI;

use eigentone_model::{CordHoles, Invalid, Patch, Support};
use eigentone_outline::Point;
use nalgebra::Vector3;
use resolution::Waves;
use shape::BarShape;

use crate::block::Block;
use crate::eigenproblem::class::SymmetryClasses;
use crate::eigenproblem::plan::PartTask;
use crate::eigenproblem::request::Force;
use crate::fem::elasticity::Elasticity;
use crate::fem::loads::Load;
use crate::fem::patches::{WeightedPoints, gauss, on_surface};
use crate::similarity::{Enlargement, ShapeMatch, Similarity, all_pairs};
use crate::traits::{Geometry, Naming, SoundBudget, Underside, downcast};

impl Geometry for BarShape {
    fn volume_m3(&self) -> f64 {
        let holes_m2: f64 = self.holes.iter().map(|hole| PI * hole.radius_m.powi(2)).sum();
        self.width_m * (self.length_m * self.mean_thickness_m() - holes_m2)
    }

    fn as_block(&self) -> Option<&dyn Block> {
        Some(self)
    }

    fn end_faces(&self) -> [WeightedPoints; 2] {
        let gauss = 12_f64.sqrt().recip();
        [0.0, 1.0].map(|share| {
            let x = share * self.length_m;
            let depth_m = self.thickness_m_at(x);
            let point = |[y, z]: [f64; 2]| {
                let place = Vector3::new(x, y * gauss * self.width_m, (z * gauss - 0.5) * depth_m);
                (place, self.width_m * depth_m / 4.0)
            };
            [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(point).into()
        })
    }

    fn mass_points(&self, patch: Patch) -> WeightedPoints {
        on_surface(patch, |point| self.on_top(point))
    }

    fn hold(&mut self, support: &Support) -> Result<Option<Load>, Invalid> {
        let Some(patch) = support.patch() else {
            self.faces.hold(support, [self.length_m, self.width_m])?;
            let cause = "a bar's long sides cannot be held; hold an end with from_mm and \
                         to_mm, or make it a plate or a solid";
            return if self.faces.is_free(1) { Ok(None) } else { Err(Invalid::new("", cause)) };
        };
        let [x, y] = patch.centre_m();
        self.marks_m.extend([x - patch.radius_m(), x + patch.radius_m()]);
        let pivot_m = [x, y - self.width_m / 2.0];
        Load::of_support(support.grip, patch, Some(pivot_m), slice(self, patch)).map(Some)
    }

    fn drill(&mut self, holes: &CordHoles) -> Result<(), Invalid> {
        self.add_holes(holes)
    }

    fn mode_counter<'a>(&'a self, material: &'a Elasticity) -> Box<dyn Fn(f64) -> f64 + 'a> {
        Box::new(move |hz| Waves { shape: self, material }.modes_below(hz))
    }

    fn symmetry_classes(&self, task: &PartTask<'_>) -> SymmetryClasses {
        classes::classes(self, task)
    }

    fn element_parameters(&self) -> Box<dyn Any + Send + Sync> {
        Box::new(())
    }

    fn match_with(&self, other: &dyn Geometry, enlargement: Enlargement) -> Option<ShapeMatch> {
        let other: &Self = downcast(other)?;
        let is_alike = all_pairs(&self.underside, &other.underside, |a, b| {
            enlargement.places(a[0], b[0]) && enlargement.scales(a[1], b[1])
        }) && all_pairs(&self.holes, &other.holes, |a, b| {
            enlargement.places(a.centre_m.x, b.centre_m.x)
                && enlargement.scales(a.radius_m, b.radius_m)
        }) && self.faces == other.faces
            && enlargement.scales(self.width_m, other.width_m);
        is_alike.then(|| ShapeMatch::in_place(enlargement.size))
    }

    fn scaling_laws(
        &self,
        _: &dyn Geometry,
        similarity: Similarity,
        modulus_ratio: f64,
    ) -> Option<[f64; 2]> {
        similarity.continuum_laws(modulus_ratio)
    }

    fn naming(&self) -> Naming {
        Naming::Rod
    }

    fn is_slender(&self) -> bool {
        true
    }

    fn sound_budget(&self) -> SoundBudget {
        SoundBudget {
            modes: 48,
            even_modes: Some(24),
            other_cents: 60.0,
            loosens_above_hz: 3000.0,
            radiating_modes: 10,
        }
    }

    fn listening_line(&self, _: Force) -> Option<[Vector3<f64>; 2]> {
        None
    }

    fn underside(&self) -> Option<&dyn Underside> {
        Some(self)
    }
}

/// A bar's whole section within the patch's radius. Its polynomials span its width, and could not
/// follow a small disc. A grip on the surface alone would sink into it, by an amount that converges far
/// too slowly.
fn slice(bar: &BarShape, Patch { centre_mm, radius_mm }: Patch) -> WeightedPoints {
    if bar.on_top(Point::from(centre_mm) / 1e3).is_none() {
        return Vec::new();
    }
    let ends_m = [-1.0, 1.0].map(|side| (centre_mm[0] + side * radius_mm) / 1e3);
    let across: Vec<_> = gauss([-bar.width_m / 2.0, bar.width_m / 2.0], 20).collect();
    let mut points = Vec::new();
    for (x, length) in gauss(ends_m.map(|x| x.clamp(0.0, bar.length_m)), 12) {
        for (z, depth) in gauss([-bar.thickness_m_at(x), 0.0], 10) {
            let at = |&(y, width): &(f64, f64)| (Vector3::new(x, y, z), length * depth * width);
            points.extend(across.iter().map(at));
        }
    }
    points
}

impl Underside for BarShape {
    fn depth_m(&self, x_m: f64) -> f64 {
        self.thickness_m_at(x_m.clamp(0.0, self.length_m))
    }

    fn corners_m(&self) -> Vec<Point> {
        self.side_view_m()
    }
}
