//! The lowest eigenpairs of K x = λ M x, for sparse symmetric K and M.
//!
//! Both matrices may be semi-definite, so long as they share no null vector. [`Eigensolver::lowest`]
//! runs restarted block Lanczos on (K − σM)⁻¹M, and [`Eigensolver::complete`] proves by an inertia
//! count that it skipped nothing. A small problem can go to a [`Dense`] solver instead.

mod dense;
mod factor;
mod lanczos;
mod ordering;
mod subspace;
mod symmetric;
mod threads;

use std::sync::atomic::AtomicBool;

use nalgebra::{DMatrix, DVectorView};
use nalgebra_sparse::CscMatrix;

pub use dense::Dense;
use factor::{Analysis, Factor};
pub use ordering::elimination_order;

/// Why no eigenpairs were returned.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The caller raised the flag.
    #[error("cancelled")]
    Cancelled,
    /// The factor would not fit.
    #[error("the stiffness matrix is too large to factorise")]
    TooLarge,
    /// K − σM has a zero pivot, or a negative one though σ is below the spectrum.
    #[error("the stiffness matrix is too ill-conditioned to factorise")]
    Singular,
    /// The iteration did not settle.
    #[error("the eigenvalues did not converge")]
    NotConverged,
    /// The dense solver failed, and would not let Lanczos take over.
    #[error("{0}")]
    Device(String),
}

/// What a solve has to work with.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    /// Raise it, from any thread, to stop the solve.
    pub cancel: &'a AtomicBool,
    /// Has the first offer of each problem.
    pub dense: Option<&'a dyn Dense>,
}

impl<'a> From<&'a AtomicBool> for Means<'a> {
    fn from(cancel: &'a AtomicBool) -> Self {
        Self { cancel, dense: None }
    }
}

/// What to search for.
#[derive(Debug, Clone, Copy)]
pub struct Search<'a> {
    /// How many pairs. Fewer come back when the problem has no more.
    pub count: usize,
    /// σ, below every eigenvalue. Minus the lowest non-zero one, roughly, is best.
    pub shift: f64,
    /// The relative residual at which a pair is accepted. Its eigenvalue's relative error is at
    /// most this, and about its square when the eigenvalue is isolated.
    pub residual: f64,
    /// Columns that roughly span the answer, if any are known.
    pub start: Option<&'a DMatrix<f64>>,
}

/// Eigenvalues in rising order, with M-orthonormal vectors.
#[derive(Debug, Clone)]
pub struct Eigenpairs {
    /// λ.
    pub values: Vec<f64>,
    /// The relative residual of each, as for [`Search::residual`].
    pub residuals: Vec<f64>,
    /// One column for each.
    pub vectors: DMatrix<f64>,
    /// Whether they are a [`Dense`] solver's.
    pub is_dense: bool,
}

impl Eigenpairs {
    /// No values, and columns that may serve as a start.
    pub fn unsolved(vectors: DMatrix<f64>) -> Self {
        Self { values: Vec::new(), residuals: Vec::new(), vectors, is_dense: false }
    }
}

/// K and M with their shared symbolic factorisation.
pub struct Eigensolver {
    stiffness: CscMatrix<f64>,
    mass: CscMatrix<f64>,
    analysis: Analysis,
}

impl Eigensolver {
    /// Takes the lower triangles of K and M, in which M's pattern must lie inside K's.
    /// Unknowns are eliminated as they are numbered; see [`elimination_order`].
    ///
    /// K may have more rows than M. Each is the force in a spring: it holds the spring's stretch c
    /// for each unknown, and minus its compliance 1/k on the diagonal. That acts as k·c·cᵀ would,
    /// without joining all those unknowns to each other.
    pub fn new(stiffness: CscMatrix<f64>, mass: CscMatrix<f64>) -> Result<Self, Error> {
        let analysis = Analysis::new(stiffness.pattern())?;
        Ok(Self { stiffness, mass, analysis })
    }

    /// The size of M.
    pub fn unknowns(&self) -> usize {
        self.mass.nrows()
    }

    /// The lowest pairs that the iteration finds. It can skip one; see [`Self::complete`].
    pub fn lowest<'a>(
        &self,
        search: Search<'_>,
        means: impl Into<Means<'a>>,
    ) -> Result<Eigenpairs, Error> {
        let (Means { cancel, dense }, size) = (means.into(), self.unknowns());
        let factor = self.definite_factor(search.shift)?;
        let iterate = |search: Search<'_>| lanczos::run(&factor, &self.mass, search, true, cancel);
        let count = search.count.min(size);
        let Some(dense) = dense.filter(|dense| count > 0 && dense.takes(size)) else {
            return iterate(search);
        };
        let is_met = |residual: &&f64| **residual <= search.residual;
        match dense::lowest(dense, [&self.stiffness, &self.mass], &factor, search) {
            Ok(pairs) if pairs.residuals.iter().filter(is_met).count() == count => Ok(pairs),
            Ok(pairs) => {
                dense.fell_short();
                iterate(Search { start: Some(&pairs.vectors), ..search })
            }
            Err(cause) => {
                dense.fall_back(cause).map_err(Error::Device).and_then(|()| iterate(search))
            }
        }
    }

    fn definite_factor(&self, shift: f64) -> Result<Factor<'_>, Error> {
        let factor = self.analysis.factorise(&self.stiffness, &self.mass, shift)?;
        if factor.values_below()? > 0 { Err(Error::Singular) } else { Ok(factor) }
    }

    /// Roughly how far rounding in K may have moved the eigenvalue of an M-normalised vector.
    ///
    /// Its energy is a sum of terms that all but cancel, and each has its own rounding.
    pub fn rounding(&self, vector: DVectorView<'_, f64>) -> f64 {
        let (offsets, _, values) = self.stiffness.csc_data();
        let terms = vector.iter().zip(offsets).map(|(x, &diagonal)| values[diagonal] * x * x);
        f64::EPSILON * terms.sum::<f64>()
    }

    /// The number of eigenvalues below a positive `ceiling`, by Sylvester's law of inertia.
    pub fn count_below(&self, ceiling: f64) -> Result<usize, Error> {
        // LDLᵀ does not pivot, so it can meet a zero by chance; a nudge moves it away.
        let factor =
            |nudge: f64| self.analysis.factorise(&self.stiffness, &self.mass, ceiling * nudge);
        factor(1.0).or_else(|_| factor(1.0 + 1e-7))?.values_below()
    }

    /// `found`, with any pair that was skipped below its highest value filled in. That value may
    /// itself repeat more often than it is listed.
    pub fn complete(
        &self,
        mut found: Eigenpairs,
        search: Search<'_>,
        cancel: &AtomicBool,
    ) -> Result<Eigenpairs, Error> {
        const ATTEMPTS: usize = 12;
        // The count is taken in the highest gap, clear of the rounding in the values either side.
        let under = |value: f64| value - 1e-4 * (value - search.shift);
        let clear = found.values.windows(2).rfind(|pair| pair[0] < under(under(pair[1])));
        let Some(&highest) = clear.map(|pair| &pair[1]).or(found.values.first()) else {
            return Ok(found);
        };
        let ceiling = under(highest);
        let exact = self.count_below(ceiling)?;
        let below = |found: &Eigenpairs| found.values.partition_point(|&value| value < ceiling);
        let count = found.values.len() + exact.saturating_sub(below(&found));
        for attempt in 0..ATTEMPTS {
            if below(&found) >= exact {
                return Ok(found);
            }
            let extra = exact - below(&found) + attempt;
            let start = subspace::with_random_columns(&found.vectors, extra, attempt as u64 + 1);
            let residual = search.residual / (1 << attempt) as f64;
            let again = Search { count, residual, start: Some(&start), ..search };
            let factor = self.definite_factor(search.shift)?;
            found = lanczos::run(&factor, &self.mass, again, false, cancel)?;
        }
        Err(Error::NotConverged)
    }
}
