//! A growing basis, orthonormal in the inner product of M.

use faer::{Mat, MatRef, Side};
use nalgebra::DMatrix;
use nalgebra_sparse::CscMatrix;

use crate::threads::{add_product, inner, product};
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

    /// Room for `columns` in all, so that growing never copies.
    pub(crate) fn reserve(&mut self, columns: usize) {
        let rows = self.vectors.nrows();
        self.vectors.reserve(rows, columns);
        self.weighted.reserve(rows, columns);
    }

    /// The combinations of its columns that the columns of `weights` give.
    pub(crate) fn combined(&self, weights: MatRef<'_, f64>) -> Self {
        let [vectors, weighted] =
            [&self.vectors, &self.weighted].map(|own| product(own.as_ref(), weights));
        Self { vectors, weighted }
    }

    pub(crate) fn append(&mut self, more: &Self) {
        let (rows, old) = self.vectors.shape();
        for (own, new) in [(&mut self.vectors, &more.vectors), (&mut self.weighted, &more.weighted)]
        {
            own.resize_with(rows, old + new.ncols(), |_, _| 0.0);
            own.subcols_mut(old, new.ncols()).copy_from(new);
        }
    }

    /// VᵀM·`columns`.
    pub(crate) fn coordinates(&self, columns: MatRef<'_, f64>) -> Mat<f64> {
        inner(self.weighted.as_ref(), columns)
    }

    /// An orthonormal basis for what `columns` add to this block, which is empty if they add
    /// nothing, and their coordinates in this block. Those before `recent` should be only rounding.
    pub(crate) fn complement(
        &self,
        columns: Mat<f64>,
        recent: usize,
        mass: &CscMatrix<f64>,
    ) -> Result<(Self, Mat<f64>), Error> {
        let mut vectors = columns;
        let large = self.project_out(recent, &mut vectors);
        let mut coordinates = self.project_out(0, &mut vectors);
        let weighted = symmetric::multiply(mass, vectors.as_ref());
        let rough = Self { vectors, weighted };
        let squares: Vec<_> = (0..rough.len())
            .map(|index| rough.vectors.col(index).transpose() * rough.weighted.col(index))
            .collect();
        let has_cancelled =
            coordinates.col_iter().zip(&squares).any(|(lost, &left)| lost.squared_norm_l2() > left);
        let mut own = coordinates.subrows_mut(recent, large.nrows());
        own += &large;

        let scales: Vec<_> = squares
            .iter()
            .map(|&square| if square > 0.0 { square.sqrt().recip() } else { 0.0 })
            .collect();
        let (mut rough, least) = rough.orthonormalised(&scales, 1e-12)?;
        if !has_cancelled && least > 1e-5 {
            return Ok((rough, coordinates));
        }
        // Normalising magnified the rounding, so once more. A column that shrinks now was noise.
        let overlap = self.project_out(0, &mut rough.vectors);
        add_product(rough.weighted.as_mut(), -1.0, self.weighted.as_ref(), overlap.as_ref());
        Ok((rough.orthonormalised(&vec![1.0; rough.len()], 0.25)?.0, coordinates))
    }

    /// Removes what lies along its own columns from `first` on, and returns how much that was.
    fn project_out(&self, first: usize, columns: &mut Mat<f64>) -> Mat<f64> {
        let overlap = inner(self.weighted.get(.., first..), columns.as_ref());
        add_product(columns.as_mut(), -1.0, self.vectors.get(.., first..), overlap.as_ref());
        overlap
    }

    /// Diagonalises the scaled Gram matrix, and drops directions whose square is under `least`.
    /// It also returns the least square that it kept.
    fn orthonormalised(&self, scales: &[f64], least: f64) -> Result<(Self, f64), Error> {
        let (size, gram) = (self.len(), self.coordinates(self.vectors.as_ref()));
        let scaled = Mat::from_fn(size, size, |i, j| scales[i] * gram[(i, j)] * scales[j]);
        let (squares, axes) = falling_eigenpairs(scaled.as_ref())?;
        let kept = squares.partition_point(|&square| square > least);
        let weights = Mat::from_fn(size, kept, |i, j| scales[i] * axes[(i, j)] / squares[j].sqrt());
        Ok((self.combined(weights.as_ref()), squares[..kept].last().copied().unwrap_or(1.0)))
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
