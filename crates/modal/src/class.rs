//! What the refinement needs to know of a body: its independent eigenproblems.

use eigentone_geometry::{Elasticity, Unknowns};
use eigentone_model::{Design, Material, Thermal};
use eigentone_solver::{Job, Symmetric};
use nalgebra::{DMatrix, DVectorView, Vector3};

use crate::{Change, Error, Kind};

/// The stiffness entries of one model. With M they take about 2.5 GB while they are assembled.
pub(crate) const MOST_MILLION_ENTRIES: usize = 150;
/// Its unknowns times its modes. They take 2.4 GB, and are copied once.
const MOST_MILLION_NUMBERS: usize = 300;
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
    /// On a revolved body or a round sheet, the waves round it. From one up, every mode comes twice.
    pub(crate) harmonic: Option<usize>,
    /// Minus its lowest eigenvalue, roughly.
    pub(crate) shift: f64,
    /// Roughly how many of the wanted modes it holds.
    pub(crate) expected_modes: usize,
    /// The order at which it should meet the tolerance, if those below are not worth an eigensolve.
    pub(crate) expected_order: Option<usize>,
    pub(crate) discretise: Box<Discretise>,
}

/// Some classes, and any that may be needed after them.
pub(crate) type Classes = (Vec<Class>, Box<dyn Iterator<Item = Class>>);
type Discretise = dyn Fn(Level) -> Result<Box<dyn Model>, Error> + Send + Sync;

impl Class {
    /// Its model at a level, if there is room for that and for some `modes` of it.
    pub(crate) fn model(&self, level: Level, modes: usize) -> Result<Box<dyn Model>, Error> {
        let model = (self.discretise)(level)?;
        let is_held = model.unknowns().count() * modes <= MOST_MILLION_NUMBERS * 1_000_000;
        is_held.then_some(model).ok_or(Error::TooManyModes(MOST_MILLION_NUMBERS))
    }

    pub(crate) fn copies(&self) -> usize {
        if self.harmonic.is_some_and(|waves| waves > 0) { 2 } else { 1 }
    }
}

/// A class at one level.
pub(crate) trait Model: Send + Sync {
    fn unknowns(&self) -> &Unknowns;

    /// The lower triangles of K and M.
    fn matrices(&self, job: Job<'_>) -> Result<[Symmetric; 2], Error>;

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
    fn loss_factors(&self, vectors: &DMatrix<f64>, job: Job<'_>) -> Result<Vec<f64>, Error>;

    /// Those that heat adds, for the same columns at their frequencies.
    fn heat_losses(
        &self,
        thermal: Thermal,
        vectors: &DMatrix<f64>,
        hz: &[f64],
        job: Job<'_>,
    ) -> Result<Vec<f64>, Error>;

    /// φᵀKφ and φᵀMφ for the same columns, less terms that no change affects; none if it cannot
    /// follow the change.
    fn energies(
        &self,
        vectors: &DMatrix<f64>,
        change: Option<Change<'_>>,
    ) -> Result<Option<[Vec<f64>; 2]>, Error>;

    /// A point on the axis of its harmonic.
    fn axis_m(&self) -> Vector3<f64> {
        Vector3::zeros()
    }

    /// How each unknown moves a point. On a revolved body these are (r, z, 0) and amplitudes.
    fn motions(&self, point_m: Vector3<f64>) -> Vec<(usize, Vector3<f64>)>;

    /// Straight pieces of its elements' edges, over the whole body.
    fn edges(&self) -> Vec<[Vector3<f64>; 2]>;
}

/// A design's material as it lies in the body.
pub(crate) struct Substance {
    pub(crate) material: Material,
    pub(crate) grain_rad: f64,
    pub(crate) elasticity: Elasticity,
}

impl Substance {
    pub(crate) fn of(design: &Design) -> Self {
        let material = design.material.clone().expect("a validated shape has a material");
        let grain_rad = design.grain_deg.unwrap_or(0.0).to_radians();
        Self { elasticity: Elasticity::new(&material).turned(grain_rad), material, grain_rad }
    }

    /// After a change, unless that is one of shape.
    pub(crate) fn under(&self, change: Option<Change<'_>>) -> Elasticity {
        match change {
            Some(Change::Material(own)) => Elasticity::new(own).turned(self.grain_rad),
            Some(Change::Stretch(axis, by)) => self.elasticity.clone().stretched(axis, by),
            _ => self.elasticity.clone(),
        }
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
