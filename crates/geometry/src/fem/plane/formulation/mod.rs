//! The formulations on a plane region: the fields, strains and inertia of each.

pub(crate) mod axisymmetric;
pub(crate) mod layered;
pub(crate) mod membrane;
pub(crate) mod plane_stress;
pub(crate) mod plate;
pub(crate) mod shell;

use std::f64::consts::TAU;

use eigentone_outline::{BoundaryCondition, Point};
use nalgebra::{DMatrix, Vector3};

use super::frame::{Dome, Frame};
use crate::fem::elasticity::Elasticity;

/// The equations that are solved on a plane region. Each has a file that gives its integrals.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs, reason = "the fields' names carry their units")]
pub enum Formulation {
    /// Deflection against tension.
    Membrane { thickness_m: f64, tension_n_m: f64 },
    /// Motion in the plane, by plane stress.
    PlaneStress { thickness_m: f64 },
    /// Kirchhoff's plate or, with shear and rotary inertia, Mindlin's.
    Plate { thickness_m: f64, shears: bool },
    /// Mindlin's plate on a sphere, with stretching, and with Sanders's measure of bending.
    Shell { thickness_m: f64, dome: Dome },
    /// 3-D elasticity on (r, z), for motions along r and z that go as cos nφ, and round as sin nφ.
    Axisymmetric { harmonic: usize },
}

impl Formulation {
    /// The way that each field moves the body.
    pub(crate) fn directions(self) -> Vec<Vector3<f64>> {
        let [x, y, z] = [Vector3::x(), Vector3::y(), Vector3::z()];
        match self {
            Self::Membrane { .. } | Self::Plate { .. } => vec![z],
            Self::PlaneStress { .. } => vec![x, y],
            Self::Shell { .. } => vec![x, y, z],
            Self::Axisymmetric { .. } => vec![x + y, x - y, z],
        }
    }

    /// The mid-surface above a place in the plan.
    pub(crate) fn mid_surface(self, point: Point) -> Vector3<f64> {
        point.push(self.dome().map_or(0.0, |dome| dome.radius_m * (dome.normal(point).z - 1.0)))
    }

    /// The mid-surface's upward normal above a place in the plan.
    pub(crate) fn normal(self, point: Point) -> Vector3<f64> {
        self.dome().map_or(Vector3::z(), |dome| dome.normal(point))
    }

    /// The thickness, if the formulation has bending.
    pub fn bending_thickness_m(self) -> Option<f64> {
        match self {
            Self::Plate { thickness_m, .. } | Self::Shell { thickness_m, .. } => Some(thickness_m),
            _ => None,
        }
    }

    /// Whether the formulation has shear through the thickness, and rotary inertia.
    pub fn shears(self) -> bool {
        matches!(self, Self::Plate { shears: true, .. } | Self::Shell { .. })
    }

    /// The sphere of a shell; none for any other formulation.
    pub fn dome(self) -> Option<Dome> {
        if let Self::Shell { dome, .. } = self { Some(dome) } else { None }
    }

    pub(crate) fn is_held(self, field: usize, hold: BoundaryCondition) -> bool {
        match (self, hold) {
            (Self::Axisymmetric { harmonic }, BoundaryCondition::Axis) => {
                axisymmetric::is_held_on_axis(harmonic, field)
            }
            _ => hold >= BoundaryCondition::Pinned,
        }
    }

    /// The volume for each unit of area.
    pub(crate) fn depth_m(self, frame: &Frame) -> f64 {
        match self {
            Self::Membrane { thickness_m, .. }
            | Self::PlaneStress { thickness_m }
            | Self::Plate { thickness_m, .. }
            | Self::Shell { thickness_m, .. } => thickness_m,
            Self::Axisymmetric { .. } => TAU * frame.point.x,
        }
    }

    /// R such that twice the energy in a unit of volume is |R·strains|². Plates and shells have no
    /// such form, and add their energies in [`plate`] and [`shell`].
    pub(crate) fn stiffness_root(self, material: &Elasticity) -> Option<DMatrix<f64>> {
        match self {
            Self::Membrane { thickness_m, tension_n_m } => {
                Some(membrane::stiffness_root(thickness_m, tension_n_m))
            }
            Self::PlaneStress { .. } => Some(plane_stress::stiffness_root(material)),
            Self::Axisymmetric { .. } => Some(axisymmetric::stiffness_root(material)),
            Self::Plate { .. } | Self::Shell { .. } => None,
        }
    }

    /// The strains of a motion along `direction` with this size and slope along the frame's axes.
    pub(crate) fn strains(
        self,
        frame: &Frame,
        direction: Vector3<f64>,
        size: f64,
        slope: Point,
    ) -> [f64; 6] {
        match self {
            Self::PlaneStress { .. } => plane_stress::strains(direction, slope),
            Self::Axisymmetric { harmonic } => {
                axisymmetric::strains(harmonic, direction, size / frame.point.x, slope)
            }
            Self::Membrane { .. } | Self::Plate { .. } | Self::Shell { .. } => {
                membrane::strains(direction, slope)
            }
        }
    }
}
