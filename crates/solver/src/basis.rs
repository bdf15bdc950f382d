//! A growing basis, orthonormal in the inner product of M.

use std::slice;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{self, ComputeEigenvectors, SelfAdjointEvdParams};
use faer::{Auto, Col, Mat, MatRef, Par};

use crate::block::{Block, LANES, Row, Weights, add_products, inner, multiply, products};
use crate::{Error, SymmetricMatrix};

/// New columns may overlap old ones by this much. An eigenvalue then errs by about its square.
const MAX_OVERLAP: f64 = 1e-9;

/// Columns V, in blocks. Where a block brought too few new directions, its last lanes are zero.
pub(crate) struct Basis<'a> {
    mass: &'a SymmetricMatrix,
    pub(crate) blocks: Vec<Block>,
    /// MV, for the blocks from `recent` on.
    weighted: Vec<Block>,
    recent: usize,
    /// A random mixture of the blocks before those. What is orthogonal to it is so to them.
    mixture: Block,
    random: fastrand::Rng,
}

impl<'a> Basis<'a> {
    pub(crate) fn new(mass: &'a SymmetricMatrix) -> Self {
        Self {
            mass,

            blocks: Vec::new(),
            weighted: Vec::new(),
            recent: 0,
            mixture: Vec::new(),
            random: fastrand::Rng::with_seed(0),
        }
    }

    /// M times one of the recent blocks.
    pub(crate) fn weighted(&self, block: usize) -> &Block {
        &self.weighted[block - self.recent]
    }

    /// Declares that new columns will lie along the blocks before `first` only by rounding.
    pub(crate) fn age(&mut self, first: usize) {
        let aged = &self.blocks[self.recent..first.max(self.recent)];
        let mix = |_| Weights::from_fn(|_, _| self.random.f64() - 0.5);
        self.mixture.resize(aged.first().map_or(self.mixture.len(), Vec::len), Row::default());
        add_products(&mut self.mixture, aged, &Vec::from_iter(aged.iter().map(mix)));
        self.weighted.drain(..aged.len());
        self.recent += aged.len();
    }

    /// Appends a block for what some columns add, unless that is nothing. Returns how many
    /// directions they add, and their coordinates along each block.
    pub(crate) fn extend(&mut self, mut columns: Block) -> Result<(usize, Vec<Weights>), Error> {
        let large = inner(&self.weighted, &columns);
        subtract(&mut columns, &self.blocks[self.recent..], &large);
        let weighted = multiply(self.mass, &columns);
        let mut candidates = [columns, weighted];
        let mut coordinates = vec![Weights::zeros(); self.blocks.len()];
        let mut squares = gram(&candidates);
        if !self.is_orthogonal_enough(&candidates[1], &squares, &large) {
            coordinates = self.reorthogonalise(&mut candidates);
            squares = gram(&candidates);
        }

        let lost =
            |lane: usize| coordinates.iter().map(move |block| block.column(lane).norm_squared());
        let has_cancelled = (0..LANES).any(|lane| lost(lane).sum::<f64>() > squares[(lane, lane)]);
        coordinates[self.recent..].iter_mut().zip(large).for_each(|(sum, large)| *sum += large);

        let scale = |lane: usize| Some(squares[(lane, lane)]).filter(|&square| square > 0.0);
        let scales =
            std::array::from_fn(|lane| scale(lane).map_or(0.0, |square| square.sqrt().recip()));
        let (mut count, min_square, weights) = orthonormalising_weights(&squares, scales, 1e-12)?;
        let mut new_coordinates = weights.transpose() * squares;
        candidates = candidates.map(|block| products(&[block], &[weights]));
        if has_cancelled || min_square < 1e-5 {
            // Normalising magnified the rounding, so once more. A column that shrinks now was noise.
            self.reorthogonalise(&mut candidates);
            let squares = gram(&candidates);
            let (left, _, again) = orthonormalising_weights(&squares, [1.0; LANES], 0.25)?;
            count = left;
            new_coordinates = again.transpose() * squares * new_coordinates;
            candidates = candidates.map(|block| products(&[block], &[again]));
        }
        if count > 0 {
            let [columns, weighted] = candidates;
            self.blocks.push(columns);
            self.weighted.push(weighted);
            coordinates.push(new_coordinates);
        }
        Ok((count, coordinates))
    }

    /// Whether some columns C, given as MC and CᵀMC, need no further cleaning once their parts
    /// along the recent blocks are `lost`. Rounding takes several steps to build up, and a pass over
    /// the whole basis is the larger part of a step.
    fn is_orthogonal_enough(&self, weighted: &Block, squares: &Weights, lost: &[Weights]) -> bool {
        let Some(root) = squares.cholesky() else { return false };
        // The size of some coordinates, once the columns are normalised.
        let size = |coordinates: &Weights| {
            root.l_dirty().solve_lower_triangular_unchecked(&coordinates.transpose()).norm()
        };
        lost.iter().map(size).sum::<f64>() < 1e3
            && (self.recent == 0
                || size(&inner(slice::from_ref(&self.mixture), weighted)[0]) < MAX_OVERLAP)
    }

    /// Removes from some columns, beside their product with M, what lies along any of its blocks.
    fn reorthogonalise(&self, [columns, weighted]: &mut [Block; 2]) -> Vec<Weights> {
        let overlap = inner(&self.blocks, weighted);
        subtract(columns, &self.blocks, &overlap);
        *weighted = multiply(self.mass, columns);
        overlap
    }

    /// The combinations of its first columns that up to [`LANES`] columns of `weights` give.
    pub(crate) fn combined(&self, weights: MatRef<'_, f64>) -> Block {
        let of_block = |block: usize| {
            Weights::from_fn(|i, j| {
                if j < weights.ncols() { weights[(block * LANES + i, j)] } else { 0.0 }
            })
        };
        let weights: Vec<_> = (0..weights.nrows() / LANES).map(of_block).collect();
        products(&self.blocks[..weights.len()], &weights)
    }

    /// Replaces the first `count` blocks, and makes all the blocks recent.
    pub(crate) fn restart(&mut self, count: usize, blocks: Vec<Block>) {
        self.blocks.splice(..count, blocks);
        self.weighted = self.blocks.iter().map(|block| multiply(self.mass, block)).collect();
        self.recent = 0;
        self.mixture.clear();
    }
}

fn subtract(columns: &mut [Row], blocks: &[Block], coordinates: &[Weights]) {
    add_products(columns, blocks, &coordinates.iter().map(|weights| -weights).collect::<Vec<_>>());
}

fn gram([columns, weighted]: &[Block; 2]) -> Weights {
    inner(slice::from_ref(weighted), columns)[0]
}

/// Factorises a scaled Gram matrix, and drops directions whose square is under `min_square`. Returns
/// how many it kept, a bound under their least square, and the weights that make them.
fn orthonormalising_weights(
    gram: &Weights,
    scales: [f64; LANES],
    min_square: f64,
) -> Result<(usize, f64, Weights), Error> {
    let scaled = Weights::from_fn(|i, j| scales[i] * gram[(i, j)] * scales[j]);
    // Columns that are far from dependent need only Cholesky's L. The squares' inverses sum to |L⁻¹|²,
    // and no square is over the greatest sum of a row, which bounds the least of them.
    if let Some(inverse) = scaled
        .cholesky()
        .and_then(|root| root.l_dirty().solve_lower_triangular(&Weights::identity()))
        && let least =
            (inverse.norm_squared() - (LANES - 1) as f64 / scaled.abs().row_sum().max()).recip()
        && least > min_square.max(1e-5)
    {
        let weights = Weights::from_fn(|i, j| scales[i] * inverse[(j, i)]);
        return Ok((LANES, least, weights));
    }
    let (squares, axes) =
        largest_first(MatRef::from_column_major_slice(scaled.as_slice(), LANES, LANES))?;
    let kept = squares.iter().take_while(|&&square| square > min_square).count();
    let weights =
        Weights::from_fn(
            |i, j| {
                if j < kept { scales[i] * axes[(i, j)] / squares[j].sqrt() } else { 0.0 }
            },
        );
    Ok((kept, squares[..kept].last().copied().unwrap_or(1.0), weights))
}

/// The eigenpairs of a small symmetric matrix by falling magnitude, from its upper triangle.
pub(crate) fn largest_first(matrix: MatRef<'_, f64>) -> Result<(Vec<f64>, Mat<f64>), Error> {
    // On a large matrix faer deflates by an absolute tolerance, and θ can be as small as that.
    let scale = matrix.norm_max().max(f64::MIN_POSITIVE);
    let size = matrix.nrows();
    // Dividing and conquering is quicker than QR from far smaller sizes than faer's own 128.
    let params = SelfAdjointEvdParams { recursion_threshold: 16, ..Auto::<f64>::auto() };
    let scratch = evd::self_adjoint_evd_scratch::<f64>(
        size,
        ComputeEigenvectors::Yes,
        Par::Seq,
        params.into(),
    );
    let (mut values, mut vectors) = (Col::<f64>::zeros(size), Mat::zeros(size, size));
    evd::self_adjoint_evd(
        (matrix.transpose() / scale).as_ref(),
        values.as_diagonal_mut(),
        Some(vectors.as_mut()),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
        params.into(),
    )
    .map_err(|_| Error::NotConverged)?;
    let mut order = Vec::from_iter(0..matrix.ncols());
    order.sort_by(|&a, &b| values[b].abs().total_cmp(&values[a].abs()));
    let axes = Mat::from_fn(order.len(), order.len(), |i, j| vectors[(i, order[j])]);
    Ok((order.iter().map(|&index| scale * values[index]).collect(), axes))
}
