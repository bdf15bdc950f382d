//! What every body with a shape must be able to do. Code outside a body's folder asks only this.

use std::any::Any;

use eigentone_model::{CordHoles, Invalid, Material, Patch, Support};
use eigentone_outline::Point;
use nalgebra::Vector3;

use crate::block::Block;
use crate::eigenproblem::class::SymmetryClasses;
use crate::eigenproblem::plan::PartTask;
use crate::eigenproblem::request::Force;
use crate::fem::elasticity::Elasticity;
use crate::fem::loads::Load;
use crate::fem::patches::WeightedPoints;
use crate::nonlinear::{MidSurface, Nonlinearity};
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

    /// Drills the holes that the body hangs by.
    fn drill(&mut self, _: &CordHoles) -> Result<(), Invalid> {
        Ok(())
    }

    /// Checks any limits of the shape's nonlinear theory, for a design that asks for one.
    fn check_nonlinear(&self) -> Result<(), Invalid> {
        Ok(())
    }

    /// A function that estimates the number of modes below a frequency in Hz.
    fn mode_counter<'a>(&'a self, material: &'a Elasticity) -> Box<dyn Fn(f64) -> f64 + 'a>;

    /// A function that estimates the number of a plate's or a beam's modes below a frequency in Hz
    /// that are not transverse. [`Self::mode_counter`] leaves those out.
    fn other_mode_counter<'a>(&'a self, _: &'a Elasticity) -> Box<dyn Fn(f64) -> f64 + 'a> {
        Box::new(|_| 0.0)
    }

    /// For a plate or a beam that is solved by a thin or a thick theory, a function that estimates
    /// how many cents its mode at a frequency in Hz may lie from that of 3-D elasticity.
    fn theory_error<'a>(
        &'a self,
        _: &[Load],
        _: &'a Elasticity,
    ) -> Option<Box<dyn Fn(f64) -> f64 + 'a>> {
        None
    }

    /// The share of the air's load that the body's hull may miss, if that hull is rougher than most.
    fn hull_doubt(&self) -> Option<f64> {
        None
    }

    /// The names that the body's modes take.
    fn naming(&self) -> Naming {
        Naming::Unnamed
    }

    /// Whether only one mode is listed of each pair that differ by a turn about the body's axis.
    fn lists_pairs_once(&self, _: &Material) -> bool {
        false
    }

    /// A point on the axis along z that the body is round about, if it is.
    fn axis_m(&self) -> Option<Vector3<f64>> {
        None
    }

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

    /// Whether the body is so long for its width that only the place along it matters.
    fn is_slender(&self) -> bool;

    /// How many of the body's modes a sound needs, and how accurately.
    fn sound_budget(&self) -> SoundBudget;

    /// The point from which the default ears stand back to hear a force, and the way in which they
    /// do. With none they are above the middle, where most bodies' lobes cancel.
    fn listening_line(&self, force: Force) -> Option<[Vector3<f64>; 2]>;

    /// How a large motion stretches the body, if it has a nonlinear theory.
    fn nonlinearity<'a>(&'a self, _: &'a Elasticity) -> Option<Nonlinearity<'a>> {
        None
    }

    /// The line that a bridge carries, if the body can stand on one.
    fn bridged_line(&self) -> Option<BridgedLine> {
        None
    }

    /// The body's plan and mid-surface, if it is cut from a sheet.
    fn plan(&self) -> Option<MidSurface<'_>> {
        None
    }

    /// The body's underside, if its depth varies along x.
    fn underside(&self) -> Option<&dyn Underside> {
        None
    }
}

/// The set of names that a body's modes take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// The modes are known by their numbers alone.
    Unnamed,
    /// Each mode is named after its kind, as a bar's or a beam's is.
    Rod,
    /// The modes in the plane are named.
    HeldPlate,
    /// The modes in the plane are named, and those that bend it along, across and in twist.
    FreePlate,
    /// The five lowest partials have a founder's names.
    Bell,
}

/// A shape as the type `T`, for a body that compares another with itself.
pub(crate) fn downcast<T: Any>(shape: &dyn Geometry) -> Option<&T> {
    (shape as &dyn Any).downcast_ref()
}

/// The underside of a body that hangs from z = 0.
pub trait Underside {
    /// The depth at a place along x; at a step, the lesser.
    fn depth_m(&self, x_m: f64) -> f64;

    /// The corners of the side view in (x, z), anticlockwise.
    fn corners_m(&self) -> Vec<Point>;
}

/// How many of a body's modes a sound needs, and how accurately. The counts keep a solve to seconds.
#[derive(Debug, Clone, Copy)]
pub struct SoundBudget {
    /// The default cap on the audible modes.
    pub modes: usize,
    /// The cap when only the modes that are even across the width are woken, if the body can solve
    /// those alone.
    pub even_modes: Option<usize>,
    /// The tolerance, as in [`crate::Request::other_cents`].
    pub other_cents: f64,
    /// The frequency above which the tolerance loosens.
    pub loosens_above_hz: f64,
    /// The lowest modes whose radiation is solved by default, and not estimated.
    pub radiating_modes: usize,
}

/// A string or a beam, as a bridge feels it.
#[derive(Debug, Clone, Copy)]
pub struct BridgedLine {
    /// The length, along x.
    pub length_m: f64,
    /// The distance from the far end back to the nearest other place that is held.
    pub last_span_m: f64,
    /// The area of the section.
    pub area_m2: f64,
    /// The tension, which is zero for a beam.
    pub tension_n: f64,
}
