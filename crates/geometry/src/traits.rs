//! What every body with a shape must be able to do. Code outside a body's folder asks only this.

use std::any::Any;

use eigentone_model::{Invalid, Patch, Support};

use crate::block::Block;
use crate::eigenproblem::class::SymmetryClasses;
use crate::eigenproblem::plan::PartTask;
use crate::fem::elasticity::Elasticity;
use crate::fem::loads::Load;
use crate::fem::patches::WeightedPoints;
use crate::similarity::{Enlargement, ShapeMatch, Similarity};
use crate::surface::Surface;

/// One connected piece of a body, as the solve sees it.
pub trait Geometry: Surface + Any {
    /// The volume of the material, less any clamped discs.
    fn volume_m3(&self) -> f64;

    /// The body as a [`Block`], if it is one.
    fn as_block(&self) -> Option<&dyn Block>;

    /// Points on the first end and on the last, with the area that each stands for; none if the
    /// body is not sawn to length.
    fn end_faces(&self) -> [WeightedPoints; 2];

    /// The points over which a mass on a patch is spread.
    fn mass_points(&self, patch: Patch) -> WeightedPoints;

    /// Applies a support, either to the shape's own boundary or as the load that is returned.
    fn hold(&mut self, support: &Support) -> Result<Option<Load>, Invalid>;

    /// Removes any material that a support keeps wholly still. It is called after every
    /// [`Self::hold`], since it may renumber the holes that those name.
    fn cut_out(&mut self, _: &Support) -> Result<(), Invalid> {
        Ok(())
    }

    /// Checks any limits of the shape's nonlinear theory, for a design that asks for one.
    fn check_nonlinear(&self) -> Result<(), Invalid> {
        Ok(())
    }

    /// A function that estimates the number of modes below a frequency in Hz.
    fn mode_counter<'a>(&'a self, material: &'a Elasticity) -> Box<dyn Fn(f64) -> f64 + 'a>;

    /// The independent eigenproblems that together hold the part's modes.
    fn symmetry_classes(&self, task: &PartTask<'_>) -> SymmetryClasses;

    /// What the body's own elements need, besides the boundary's motion, to follow a [`crate::Morph`]
    /// to this shape.
    fn element_parameters(&self) -> Box<dyn Any + Send + Sync>;

    /// How another shape is this one enlarged, if it is.
    fn match_with(&self, other: &dyn Geometry, enlargement: Enlargement) -> Option<ShapeMatch>;

    /// What multiplies the stiffness and the volume on the way to a similar shape, when every modulus
    /// is multiplied by `modulus_ratio`; none unless every term of the energy has one factor.
    fn scaling_laws(
        &self,
        other: &dyn Geometry,
        similarity: Similarity,
        modulus_ratio: f64,
    ) -> Option<[f64; 2]>;
}

/// A shape as the type `T`, for a body that compares another with itself.
pub(crate) fn downcast<T: Any>(shape: &dyn Geometry) -> Option<&T> {
    (shape as &dyn Any).downcast_ref()
}
