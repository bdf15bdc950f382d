//! What the refinement needs to know of a body: its independent eigenproblems.

use eigentone_geometry::{Elasticity, Unknowns};
use eigentone_model::{Design, Material, Thermal};
use nalgebra::{DMatrix, DVectorView, Vector3};
use nalgebra_sparse::CscMatrix;

use crate::{Change, Error, Kind};

/// The stiffness entries of one model. It keeps a class under about 3 GB.
pub(crate) const MOST_MILLION_ENTRIES: usize = 50;
/// The meshes tried, each finer than the last.
pub(crate) const MESHES: usize = 3;

/// One step of refinement.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct Level {
    pub(crate) mesh: usize,
    pub(crate) order: usize,
}

impl Level {
    /// What multiplies the first mesh's sizes, and the error that its corners may leave.
    pub(crate) fn fineness(self) -> (f64, f64) {
        (1.6_f64.powi(-(self.mesh as i32)), 20_f64.powi(-(self.mesh as i32)))
    }
}

/// The modes of one part that share one symmetry, and so never couple with any other.
pub(crate) struct Class {
    pub(crate) part: usize,
    pub(crate) rigid_modes: usize,
    /// On a revolved body, the waves round it. From one up, every mode comes twice.
    pub(crate) harmonic: Option<usize>,
    /// Minus its lowest eigenvalue, roughly.
    pub(crate) shift: f64,
    /// Roughly how many of the wanted modes it holds.
    pub(crate) expected_modes: usize,
    pub(crate) discretise: Box<Discretise>,
}

type Discretise = dyn Fn(Level) -> Result<Discretised, Error> + Send + Sync;
/// A model, and the lower triangles of its K and M.
pub(crate) type Discretised = (Box<dyn Model>, [CscMatrix<f64>; 2]);

impl Class {
    pub(crate) fn copies(&self) -> usize {
        if self.harmonic.is_some_and(|waves| waves > 0) { 2 } else { 1 }
    }
}

/// A class at one level.
pub(crate) trait Model: Send + Sync {
    fn unknowns(&self) -> &Unknowns;

    /// The terms of its longest series, which is the one that each step lengthens least.
    fn terms(&self) -> usize;

    /// Whether its frequencies can only fall as the order rises.
    fn is_nested(&self) -> bool;

    /// The error that its steps may not show.
    fn hidden_cents(&self) -> f64 {
        0.0
    }

    /// A mode's kind, and whether it bends a bar as it would a beam.
    fn kind(&self, vector: DVectorView<'_, f64>) -> (Kind, bool);

    /// The material's own, for each column of `vectors`.
    fn loss_factors(&self, vectors: &DMatrix<f64>) -> Result<Vec<f64>, Error>;

    /// Those that heat adds, for the same columns at their frequencies.
    fn heat_losses(
        &self,
        thermal: Thermal,
        vectors: &DMatrix<f64>,
        hz: &[f64],
    ) -> Result<Vec<f64>, Error>;

    /// φᵀKφ and φᵀMφ for the same columns, less terms that no change affects; none if it cannot
    /// follow the change.
    fn energies(
        &self,
        vectors: &DMatrix<f64>,
        change: Option<Change<'_>>,
    ) -> Result<Option<[Vec<f64>; 2]>, Error>;

    /// How each unknown moves a point. On a revolved body these are (r, z, 0) and amplitudes.
    fn motions(&self, point_m: Vector3<f64>) -> Vec<(usize, Vector3<f64>)>;

    /// Straight pieces of its elements' edges, over the whole body.
    fn edges(&self) -> Vec<[Vector3<f64>; 2]>;
}

/// A design's material as it lies in the body.
pub(crate) struct Substance {
    pub(crate) material: Material,
    pub(crate) grain: f64,
    pub(crate) elasticity: Elasticity,
}

impl Substance {
    pub(crate) fn of(design: &Design) -> Self {
        let material = design.material.clone().expect("a validated shape has a material");
        let grain = design.grain_deg.unwrap_or(0.0).to_radians();
        Self { elasticity: Elasticity::new(&material).turned(grain), material, grain }
    }
}

pub(crate) fn check_size(entries: usize) -> Result<(), Error> {
    if entries > MOST_MILLION_ENTRIES * 1_000_000 {
        Err(Error::TooLarge(MOST_MILLION_ENTRIES))
    } else {
        Ok(())
    }
}

/// The lowest frequency, within a tenth, at which `is_enough` holds.
pub(crate) fn hz_where(is_enough: impl Fn(f64) -> bool) -> f64 {
    let mut rising = std::iter::successors(Some(1e-4), |hz| Some(hz * 1.1));
    rising.find(|&hz| is_enough(hz) || hz > 1e12).expect("the search is endless")
}

pub(crate) fn hz_of(eigenvalue: f64) -> f64 {
    // Rounding can leave a body that is all but free just below zero.
    eigenvalue.max(1e-12).sqrt() / std::f64::consts::TAU
}
