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
    /// most this, and about its square when the eigenvalue is isolated.
    pub residual: f64,
    /// Columns that roughly span the answer, if any are known.
    pub start: Option<&'a DMatrix<f64>>,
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
