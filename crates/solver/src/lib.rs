//! The lowest eigenpairs of K x = λ M x, for sparse symmetric K and M.
//!
//! Both matrices may be semi-definite, so long as they share no null vector. [`Eigensolver::lowest`]
//! runs restarted block Lanczos on (K − σM)⁻¹M, and [`Eigensolver::complete`] proves by an inertia
//! count that it skipped nothing.

mod factor;
mod lanczos;
mod ordering;
mod subspace;
mod symmetric;

use std::sync::atomic::AtomicBool;

use nalgebra::DMatrix;
use nalgebra_sparse::CscMatrix;

use factor::Analysis;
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
    pub fn new(stiffness: CscMatrix<f64>, mass: CscMatrix<f64>) -> Result<Self, Error> {
        let analysis = Analysis::new(stiffness.pattern())?;
        Ok(Self { stiffness, mass, analysis })
    }

    /// The size of K.
    pub fn unknowns(&self) -> usize {
        self.stiffness.nrows()
    }

    /// The lowest pairs that the iteration finds. It can skip one; see [`Self::complete`].
    pub fn lowest(&self, search: Search<'_>, cancel: &AtomicBool) -> Result<Eigenpairs, Error> {
        let factor = self.analysis.factorise(&self.stiffness, &self.mass, search.shift)?;
        if factor.negative_pivots() > 0 {
            return Err(Error::Singular);
        }
        lanczos::run(&factor, &self.mass, search, cancel)
    }

    /// The number of eigenvalues below a positive `ceiling`, by Sylvester's law of inertia.
    pub fn count_below(&self, ceiling: f64) -> Result<usize, Error> {
        // LDLᵀ does not pivot, so it can meet a zero by chance; a nudge moves it away.
        let factor =
            |nudge: f64| self.analysis.factorise(&self.stiffness, &self.mass, ceiling * nudge);
        Ok(factor(1.0).or_else(|_| factor(1.0 + 1e-7))?.negative_pivots())
    }

    /// Every pair up to the highest in `found`, with any that were skipped filled in.
    pub fn complete(
        &self,
        mut found: Eigenpairs,
        search: Search<'_>,
        cancel: &AtomicBool,
    ) -> Result<Eigenpairs, Error> {
        const ATTEMPTS: usize = 12;
        let Some(&highest) = found.values.last() else {
            return Ok(found);
        };
        // Ritz values lie above their eigenvalues, so the margin need only cover rounding.
        let ceiling = highest + 1e-4 * (highest - search.shift);
        let count = self.count_below(ceiling)?;
        for attempt in 0..ATTEMPTS {
            let below = found.values.partition_point(|&value| value < ceiling);
            if below >= count {
                return Ok(found);
            }
            let extra = count - below + attempt;
            let start = subspace::with_random_columns(&found.vectors, extra, attempt as u64 + 1);
            let residual = search.residual / (1 << attempt) as f64;
            found =
                self.lowest(Search { count, residual, start: Some(&start), ..search }, cancel)?;
        }
        Err(Error::NotConverged)
    }
}
