//! What each theory on a plane region is: its fields, its strains and its inertia.

use std::f64::consts::TAU;

use eigentone_outline::{Hold, Point};
use nalgebra::{DMatrix, Vector3};

use super::frame::Frame;
use crate::elasticity::Elasticity;

/// A sphere, which a shell's outline is the plan of.
#[derive(Debug, Clone, Copy)]
pub struct Dome {
    /// The plan of its top, where z is zero.
    pub top: Point,
    /// That of the mid-surface.
    pub radius_m: f64,
}

impl Dome {
    pub(crate) fn normal(self, point: Point) -> Vector3<f64> {
        let lean = (point - self.top) / self.radius_m;
        lean.push((1.0 - lean.norm_squared()).max(1e-6).sqrt())
    }
}

/// A formulation.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs, reason = "the fields' names carry their units")]
pub enum Theory {
    /// Deflection against tension.
    Membrane { thickness_m: f64, tension_n_m: f64 },
    /// Motion in the plane, by plane stress.
    Planar { thickness_m: f64 },
    /// Kirchhoff's plate or, with shear and rotary inertia, Mindlin's.
    Plate { thickness_m: f64, shears: bool },
    /// Mindlin's plate on a sphere, with stretching, and with Sanders's measure of bending.
    Shell { thickness_m: f64, dome: Dome },
    /// 3-D elasticity on (r, z), for motions along r and z that go as cos nφ, and round as sin nφ.
    Revolved { harmonic: usize },
}

impl Theory {
    /// The way that each field moves the body.
    ///
    /// A revolved body's first two are the sum and difference of its motions along r and round.
    /// Smoothness on the axis then asks only that some fields be zero there.
    pub(super) fn directions(self) -> Vec<Vector3<f64>> {
        let (x, y, z) = (Vector3::x(), Vector3::y(), Vector3::z());
        match self {
            Self::Membrane { .. } | Self::Plate { .. } => vec![z],
            Self::Planar { .. } => vec![x, y],
            Self::Shell { .. } => vec![x, y, z],
            Self::Revolved { .. } => vec![x + y, x - y, z],
        }
    }

    /// The mid-surface above a place in the plan.
    pub(crate) fn mid_surface(self, point: Point) -> Vector3<f64> {
        point.push(self.dome().map_or(0.0, |dome| dome.radius_m * (dome.normal(point).z - 1.0)))
    }

    /// Its upward normal there.
    pub(crate) fn normal(self, point: Point) -> Vector3<f64> {
        self.dome().map_or(Vector3::z(), |dome| dome.normal(point))
    }

    /// Its thickness, if it bends.
    pub fn bending_thickness_m(self) -> Option<f64> {
        match self {
            Self::Plate { thickness_m, .. } | Self::Shell { thickness_m, .. } => Some(thickness_m),
            _ => None,
        }
    }

    /// Whether it has shear through its thickness, and rotary inertia.
    pub fn shears(self) -> bool {
        matches!(self, Self::Plate { shears: true, .. } | Self::Shell { .. })
    }

    /// Its sphere, if it is a shell.
    pub fn dome(self) -> Option<Dome> {
        if let Self::Shell { dome, .. } = self { Some(dome) } else { None }
    }

    pub(super) fn is_held(self, field: usize, hold: Hold) -> bool {
        match (self, hold) {
            (Self::Revolved { harmonic }, Hold::Axis) => {
                [true, harmonic != 1, harmonic != 0][field]
            }
            _ => hold >= Hold::Pinned,
        }
    }

    /// The volume for each unit of area.
    pub(super) fn depth_m(self, frame: &Frame) -> f64 {
        match self {
            Self::Membrane { thickness_m, .. }
            | Self::Planar { thickness_m }
            | Self::Plate { thickness_m, .. }
            | Self::Shell { thickness_m, .. } => thickness_m,
            Self::Revolved { .. } => TAU * frame.point.x,
        }
    }

    /// R such that twice the energy in a unit of volume is |R·strains|², where that is the whole
    /// of it. Plates and shells have none, and have energies of their own.
    pub(super) fn stiffness_root(self, material: &Elasticity) -> DMatrix<f64> {
        match self {
            Self::Membrane { thickness_m, tension_n_m } => {
                DMatrix::identity(2, 2) * (tension_n_m / thickness_m).sqrt()
            }
            Self::Plate { .. } | Self::Shell { .. } => DMatrix::zeros(0, 0),
            Self::Planar { .. } => material.stiffness_root(&[0, 1, 3]),
            Self::Revolved { .. } => material.stiffness_root(&[0, 1, 2, 3, 4, 5]),
        }
    }

    /// The strains of a motion along `direction` with this size and slope along the frame's axes.
    pub(super) fn strains(
        self,
        frame: &Frame,
        direction: Vector3<f64>,
        size: f64,
        slope: Point,
    ) -> [f64; 6] {
        match self {
            Self::Planar { .. } => [
                direction.x * slope.x,
                direction.y * slope.y,
                direction.x * slope.y + direction.y * slope.x,
                0.0,
                0.0,
                0.0,
            ],
            Self::Revolved { harmonic } => {
                let ([u, v, w], n, over_r) =
                    (direction.into(), harmonic as f64, size / frame.point.x);
                [
                    u * slope.x,
                    (u + n * v) * over_r,
                    w * slope.y,
                    v * slope.x - (n * u + v) * over_r,
                    u * slope.y + w * slope.x,
                    v * slope.y - n * w * over_r,
                ]
            }
            _ => [direction.z * slope.x, direction.z * slope.y, 0.0, 0.0, 0.0, 0.0],
        }
    }
}
