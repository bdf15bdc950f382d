//! What an eigensolve is asked for, and what it returns.

use nalgebra::DMatrix;

/// The eigenpairs to search for.
#[derive(Debug, Clone, Copy)]
pub struct Search<'a> {
    /// The number of pairs. Fewer come back when the problem has no more.
    pub count: usize,
    /// σ, below every eigenvalue. Minus the lowest non-zero one, roughly, is best.
    pub shift: f64,
    /// The relative residual at which a pair is accepted. Its eigenvalue's relative error is at
    /// most this. That of an isolated eigenvalue is the square over its relative gap, so such a pair may
    /// have a greater residual.
    pub residual: f64,
    /// The eigenvalue above which the residual may grow as the cube of the frequency.
    pub loosens_above: f64,
    /// Columns that roughly span the answer, if any are known.
    pub start: Option<&'a DMatrix<f64>>,
}

impl Search<'_> {
    /// A search for some pairs to one residual, from no known start.
    pub fn new(count: usize, shift: f64, residual: f64) -> Self {
        Self { count, shift, residual, loosens_above: f64::INFINITY, start: None }
    }
}

/// Eigenvalues in rising order, with M-orthonormal vectors.
#[derive(Debug, Clone)]
pub struct Eigenpairs {
    /// The eigenvalues λ.
    pub values: Vec<f64>,
    /// The relative residual of each, as for [`Search::residual`].
    pub residuals: Vec<f64>,
    /// The eigenvectors, one column for each value.
    pub vectors: DMatrix<f64>,
    /// Whether the pairs came from a [`crate::DenseSolver`].
    pub is_dense: bool,
}

impl Eigenpairs {
    /// No values, and columns that may serve as a start.
    pub fn unsolved(vectors: DMatrix<f64>) -> Self {
        Self { values: Vec::new(), residuals: Vec::new(), vectors, is_dense: false }
    }
}
