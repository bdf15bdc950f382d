//! A bar's bending modes by beam theory: a proxy that can steer a search, but not finish one.
//!
//! It takes about a millisecond, and is up to a semitone sharp of 3-D for an undercut bar.

use std::sync::atomic::AtomicBool;

use eigentone_model::Undercut;
use eigentone_solver::{Eigenpairs, Eigensolver, Search};

use super::classes::shift_for;
use super::shape::BarShape;
use super::timoshenko::TimoshenkoBeam;
use crate::eigenproblem::class::hz_of;
use crate::error::SolveError;
use crate::fem::elasticity::Elasticity;

/// A free beam can move and turn without bending.
const RIGID_MODES: usize = 2;

/// The lowest bending modes of a bar as a Timoshenko beam.
#[derive(Debug, Clone)]
pub struct BeamEstimate {
    shape: BarShape,
    beam: TimoshenkoBeam,
    material: Elasticity,
    pairs: Eigenpairs,
}

impl BeamEstimate {
    /// Solves for `count` modes of the free box that has an undercut.
    pub fn solve(
        undercut: Undercut<'_>,
        material: &Elasticity,
        count: usize,
        cancel: &AtomicBool,
    ) -> Result<Self, SolveError> {
        let shape = &BarShape::of_undercut(undercut);
        let beam = TimoshenkoBeam::new(shape, count);
        let [stiffness, mass] = beam.matrices(shape, material);
        let search = Search {
            loosens_above: f64::INFINITY,
            count: RIGID_MODES + count,
            shift: shift_for(shape, material),
            residual: 1e-7,
            start: None,
        };
        let pairs = Eigensolver::new(stiffness, mass)?.lowest(search, cancel)?;
        Ok(Self { shape: shape.clone(), beam, material: material.clone(), pairs })
    }

    /// The frequency of one mode, counted from 0.
    pub fn hz(&self, mode: usize) -> f64 {
        hz_of(self.pairs.values[RIGID_MODES + mode])
    }

    /// The outermost nodes of one mode, as fractions of the length.
    pub fn outer_nodes(&self, mode: usize) -> Option<[f64; 2]> {
        let motion = self.pairs.vectors.column(RIGID_MODES + mode);
        Some(self.beam.outer_nodes_m(&self.shape, motion)?.map(|x| x / self.shape.length_m))
    }

    /// The frequency of each mode, by its index, for an undercut whose points have moved a little,
    /// without solving again.
    ///
    /// The Rayleigh quotient of the unchanged mode φ moves by φᵀ(dK − λ dM)φ, which is dλ.
    pub fn hz_when_changed(&self, changed: Undercut<'_>) -> impl Fn(usize) -> f64 {
        let changed = BarShape::of_undercut(changed);
        move |mode| {
            let motion = self.pairs.vectors.column(RIGID_MODES + mode);
            hz_of(self.beam.rayleigh_quotient(&changed, &self.material, motion))
        }
    }
}
