//! A growing basis, orthonormal in the inner product of M.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatRef, Par, Side};
use nalgebra::DMatrix;
use nalgebra_sparse::CscMatrix;

use crate::{Error, symmetric};

/// Columns V beside their products MV, which every inner product needs.
pub(crate) struct Block {
    pub(crate) vectors: Mat<f64>,
    pub(crate) weighted: Mat<f64>,
}

impl Block {
    pub(crate) fn empty(rows: usize) -> Self {
        Self { vectors: Mat::zeros(rows, 0), weighted: Mat::zeros(rows, 0) }
    }

    pub(crate) fn len(&self) -> usize {
        self.vectors.ncols()
    }

    /// The combinations of its columns that the columns of `weights` give.
    pub(crate) fn combined(&self, weights: MatRef<'_, f64>) -> Self {
        Self { vectors: &self.vectors * weights, weighted: &self.weighted * weights }
    }

    pub(crate) fn append(&mut self, more: &Self) {
        let (rows, old) = self.vectors.shape();
        for (own, new) in [(&mut self.vectors, &more.vectors), (&mut self.weighted, &more.weighted)]
        {
            own.resize_with(rows, old + new.ncols(), |row, column| new[(row, column - old)]);
        }
    }

    /// VᵀM·`columns`.
    pub(crate) fn coordinates(&self, columns: MatRef<'_, f64>) -> Mat<f64> {
        self.weighted.transpose() * columns
    }

    /// An orthonormal basis for what `columns` add to this block; empty if they add nothing.
    pub(crate) fn complement(
        &self,
        columns: Mat<f64>,
        mass: &CscMatrix<f64>,
    ) -> Result<Self, Error> {
        let mut vectors = columns;
        self.project_out(&mut vectors);
        self.project_out(&mut vectors);
        let weighted = symmetric::multiply(mass, vectors.as_ref());
        let mut rough = Self { vectors, weighted };
        let scales: Vec<_> = (0..rough.len())
            .map(|index| rough.vectors.col(index).transpose() * rough.weighted.col(index))
            .map(|square| if square > 0.0 { square.sqrt().recip() } else { 0.0 })
            .collect();
        rough = rough.orthonormalised(&scales, 1e-12)?;

        // Normalising magnified the rounding, so once more. A column that shrinks now was noise.
        let overlap = self.project_out(&mut rough.vectors);
        matmul(&mut rough.weighted, Accum::Add, &self.weighted, &overlap, -1.0, Par::Seq);
        rough.orthonormalised(&vec![1.0; rough.len()], 0.25)
    }

    fn project_out(&self, columns: &mut Mat<f64>) -> Mat<f64> {
        let overlap = self.coordinates(columns.as_ref());
        matmul(columns, Accum::Add, &self.vectors, &overlap, -1.0, Par::Seq);
        overlap
    }

    /// Diagonalises the scaled Gram matrix, and drops directions whose square is under `least`.
    fn orthonormalised(&self, scales: &[f64], least: f64) -> Result<Self, Error> {
        let (size, gram) = (self.len(), self.coordinates(self.vectors.as_ref()));
        let scaled = Mat::from_fn(size, size, |i, j| scales[i] * gram[(i, j)] * scales[j]);
        let (squares, axes) = falling_eigenpairs(scaled.as_ref())?;
        let kept = squares.partition_point(|&square| square > least);
        let weights = Mat::from_fn(size, kept, |i, j| scales[i] * axes[(i, j)] / squares[j].sqrt());
        Ok(self.combined(weights.as_ref()))
    }
}

/// The eigenpairs of a small symmetric matrix, largest first, from its upper triangle.
pub(crate) fn falling_eigenpairs(matrix: MatRef<'_, f64>) -> Result<(Vec<f64>, Mat<f64>), Error> {
    if matrix.ncols() == 0 {
        return Ok((Vec::new(), Mat::new()));
    }
    let eigen = matrix.self_adjoint_eigen(Side::Upper).map_err(|_| Error::NotConverged)?;
    let values = eigen.S().column_vector().iter().rev().copied().collect();
    Ok((values, eigen.U().reverse_cols().to_owned()))
}

/// `known`, followed by `extra` seeded random columns.
pub(crate) fn with_random_columns(known: &DMatrix<f64>, extra: usize, seed: u64) -> DMatrix<f64> {
    let mut random = fastrand::Rng::with_seed(seed);
    let entries = known.iter().copied().chain(std::iter::repeat_with(|| random.f64() - 0.5));
    DMatrix::from_iterator(
        known.nrows(),
        known.ncols() + extra,
        entries.take(known.len() + extra * known.nrows()),
    )
}
