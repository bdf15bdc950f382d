//! The interface of a dense eigensolver that a caller may lend.

use nalgebra::DMatrix;

/// A dense generalised eigensolver, and what to do when it falls short.
pub trait DenseSolver: Sync {
    /// Whether the solver should have a problem of this size.
    fn takes(&self, unknowns: usize) -> bool;

    /// Every μ of A x = μ B x in rising order, and a column for each with xᵀBx = 1. Only the lower
    /// triangles are given, and B should be positive definite. An error is a cause in words.
    fn solve(&self, a: DMatrix<f64>, b: DMatrix<f64>) -> Result<(Vec<f64>, DMatrix<f64>), String>;

    /// Tells the solver that it has failed. Lanczos takes over, unless this returns the error to
    /// end with.
    fn fall_back(&self, cause: String) -> Result<(), String>;

    /// Tells the solver that its answer missed the residual asked for, and that Lanczos goes on
    /// from it.
    fn fell_short(&self) {}
}
