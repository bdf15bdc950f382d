//! What the refinement needs to know of a body: its independent eigenproblems.

use std::sync::Arc;

use eigentone_model::Thermal;
use eigentone_solver::{Eigensolver, Job, memory_limit};
use nalgebra::{DMatrix, DVectorView, Vector3};

use super::adaptive::Adaptive;
use super::kind::Kind;
use super::material::Change;
use crate::error::SolveError;
use crate::fem::unknowns::Unknowns;

/// The stiffness entries of one model. With M they take about 2.5 GB while they are assembled.
pub(crate) const MAX_MILLION_ENTRIES: usize = memory_limit(150);
/// The limit on a model's unknowns times its modes, in millions. They take 2.4 GB, and are copied
/// once.
const MAX_MILLION_NUMBERS: usize = memory_limit(300);
/// The cents by which a pitch rises for each unit of ln ω².
pub(crate) const CENTS_PER_LOG_EIGENVALUE: f64 = 600.0 / std::f64::consts::LN_2;
/// The meshes tried, each finer than the last.
pub const MESHES: usize = 3;

/// One step of refinement.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Level {
    /// The index of the mesh, from 0; each is finer than the last.
    pub mesh: usize,
    /// The polynomial order of the elements.
    pub order: usize,
}

impl Level {
    /// What multiplies the first mesh's element sizes.
    pub(crate) fn size_factor(self) -> f64 {
        1.6_f64.powi(-(self.mesh as i32))
    }

    /// The error that the singular edges of a clamped face leave, and that the falls understate, where
    /// the face is this share of the body's span thick. It was fitted to steel blocks of 4 and 12
    /// thicknesses at orders 4 to 7, against finer solves and NGSolve.
    pub(crate) fn clamp_cents(self, thickness_share: f64) -> f64 {
        140.0 * thickness_share.min(0.5) / (self.order.pow(2) << (2 * self.mesh)) as f64
    }

    /// What multiplies the error that the first mesh's corners may leave.
    pub(crate) fn corner_factor(self) -> f64 {
        20_f64.powi(-(self.mesh as i32))
    }
}

/// The modes of one part that share one symmetry, and so never couple with any other.
pub struct SymmetryClass {
    /// The index of the part in its design.
    pub part: usize,
    /// The modes at zero frequency, which come first.
    pub rigid_modes: usize,
    /// The waves round the axis, if the class is one harmonic of a round body. From one up, every
    /// mode comes twice.
    pub harmonic: Option<usize>,
    /// The eigensolver's shift: minus the lowest eigenvalue, roughly.
    pub shift: f64,
    /// Roughly how many of the wanted modes the class holds.
    pub expected_modes: usize,
    /// The order at which it should meet the tolerance, if those below are not worth an eigensolve.
    pub expected_order: Option<usize>,
    /// Whether it is refined until its error bars are met. If not, it has none.
    pub is_refined: bool,
    /// The most cents by which a cheaper theory that stands in for 3-D elasticity may move a mode, at
    /// its frequency in Hz. It is added to the error bar.
    pub stand_in_cents: Option<Arc<dyn Fn(f64) -> f64 + Send + Sync>>,
    /// Makes the model at a level, whatever its size.
    pub discretise: Box<Discretise>,
}

type Discretise = dyn Fn(Level) -> Result<Box<dyn Model>, SolveError> + Send + Sync;

impl SymmetryClass {
    /// The class's model at a level, if there is room for that and for some `modes` of it.
    pub fn model(&self, level: Level, modes: usize) -> Result<Box<dyn Model>, SolveError> {
        let model = (self.discretise)(level)?;
        let is_held =
            model.unknowns().count().saturating_mul(modes) <= MAX_MILLION_NUMBERS * 1_000_000;
        is_held.then_some(model).ok_or(SolveError::TooManyModes(MAX_MILLION_NUMBERS))
    }

    /// How many times each of its modes occurs: twice for a harmonic from 1 up, and else once.
    pub fn copies(&self) -> usize {
        if self.harmonic.is_some_and(|waves| waves > 0) { 2 } else { 1 }
    }
}

/// A class at one level.
pub trait Model: Send + Sync {
    /// The numbering of the rows of K and M.
    fn unknowns(&self) -> &Unknowns;

    /// The eigenproblem, with K and M assembled.
    fn eigensolver(&self, job: Job<'_>) -> Result<Eigensolver, SolveError>;

    /// The terms of its longest series, which is the one that each step lengthens least.
    fn terms(&self) -> usize;

    /// Whether the frequencies can only fall as the order rises.
    fn is_nested(&self) -> bool;

    /// Whether a large fall in frequency and a small one may come by turns, because only every other
    /// order adds a polynomial of the parity that a mode needs.
    fn falls_by_turns(&self) -> bool {
        false
    }

    /// The error that the steps of refinement may not show.
    fn hidden_cents(&self) -> f64 {
        0.0
    }

    /// A mode's kind, and whether it bends a bar as it would a beam.
    fn kind(&self, vector: DVectorView<'_, f64>) -> (Kind, bool);

    /// The material's own, for each column of `vectors`.
    fn loss_factors(&self, vectors: &DMatrix<f64>, job: Job<'_>) -> Result<Vec<f64>, SolveError>;

    /// The loss factor that heat adds to each column of `vectors`, at its frequency.
    fn heat_losses(
        &self,
        thermal: Thermal,
        vectors: &DMatrix<f64>,
        hz: &[f64],
        job: Job<'_>,
    ) -> Result<Vec<f64>, SolveError>;

    /// φᵀKφ and φᵀMφ for each column φ of `vectors`, less terms that no change affects; none if the
    /// model cannot follow the change.
    fn energies(
        &self,
        vectors: &DMatrix<f64>,
        change: Option<Change<'_>>,
    ) -> Result<Option<[Vec<f64>; 2]>, SolveError>;

    /// A point on the axis of its harmonic.
    fn axis_m(&self) -> Vector3<f64> {
        Vector3::zeros()
    }

    /// For each point, a column of the motion of each row of `vectors` along x, then along y, and then
    /// along z. On a revolved body these are (r, z, 0) and amplitudes.
    fn displacements(&self, vectors: &DMatrix<f64>, points_m: &[Vector3<f64>]) -> DMatrix<f64>;

    /// The model as an [`Adaptive`] one, if it is refined cell by cell.
    fn as_adaptive(&self) -> Option<&dyn Adaptive> {
        None
    }

    /// Straight pieces of the elements' edges, over the whole body.
    fn edges(&self) -> Vec<[Vector3<f64>; 2]>;
}

/// Refuses a stiffness matrix with more than [`MAX_MILLION_ENTRIES`].
pub(crate) fn check_size(entries: usize) -> Result<(), SolveError> {
    if entries > MAX_MILLION_ENTRIES * 1_000_000 {
        Err(SolveError::TooLarge(MAX_MILLION_ENTRIES))
    } else {
        Ok(())
    }
}

/// The lowest frequency, within a tenth, at which `is_enough` holds.
pub fn hz_where(is_enough: impl Fn(f64) -> bool) -> f64 {
    let mut rising = std::iter::successors(Some(1e-4), |hz| Some(hz * 1.1));
    rising.find(|&hz| is_enough(hz) || hz > 1e12).expect("the search is endless")
}

/// The frequency of an eigenvalue ω².
pub fn hz_of(eigenvalue: f64) -> f64 {
    // Rounding can leave a body that is all but free just below zero.
    eigenvalue.max(1e-12).sqrt() / std::f64::consts::TAU
}

/// The symmetry classes of one part or more.
pub struct SymmetryClasses {
    /// The classes that are always solved.
    pub first: Vec<SymmetryClass>,
    /// Higher harmonics, which are taken one by one while they still hold wanted modes.
    pub further: Box<dyn Iterator<Item = SymmetryClass>>,
}

impl SymmetryClasses {
    /// A fixed list of classes.
    pub(crate) fn only(first: impl IntoIterator<Item = SymmetryClass>) -> Self {
        Self { first: first.into_iter().collect(), further: Box::new(std::iter::empty()) }
    }

    /// An endless series of harmonics, of which the first `count` are always solved.
    pub(crate) fn harmonics(
        mut all: impl Iterator<Item = SymmetryClass> + 'static,
        count: usize,
    ) -> Self {
        Self { first: all.by_ref().take(count).collect(), further: Box::new(all) }
    }
}
