//! Columns that go through every product side by side, so that a matrix is read once for several.
//!
//! Work is shared in pieces that depend on the sizes alone, so no result depends on the number of
//! threads.

use nalgebra::{DMatrixView, SMatrix};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::SymmetricMatrix;

pub(crate) const LANES: usize = 8;
/// The rows in one piece of a product, which stay in the nearest cache.
const PIECE: usize = 256;
/// Waking another thread costs more than a pass over fewer rows does.
const MIN_ROWS: usize = 40_000;

/// One entry of each column of a block.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub(crate) [f64; LANES]);

/// [`LANES`] columns, of which any may be zero.
pub(crate) type Block = Vec<Row>;
/// How the columns of one block make those of another.
pub(crate) type Weights = SMatrix<f64, LANES, LANES>;

impl Row {
    #[inline(always)]
    pub(crate) fn add<S: Simd>(&mut self, simd: S, weight: f64, other: &Self) {
        let weight = simd.splat_f64s(weight);
        let parts = S::as_mut_simd_f64s(&mut self.0).0.iter_mut().zip(S::as_simd_f64s(&other.0).0);
        for (sum, part) in parts {
            *sum = simd.mul_add_e_f64s(weight, *part, *sum);
        }
    }

    #[inline(always)]
    pub(crate) fn times(self, factor: f64) -> Self {
        Self(self.0.map(|entry| entry * factor))
    }
}

/// Adds Σⱼ `weights[a][j]`·`rows[j]` to each `sums[a]`.
#[inline(always)]
pub(crate) fn gather<S: Simd, const N: usize>(
    simd: S,
    mut sums: [Row; N],
    weights: [&[f64]; N],
    rows: &[Row],
) -> [Row; N] {
    let weights = weights.map(|weights| &weights[..rows.len()]);
    for (j, row) in rows.iter().enumerate() {
        for a in 0..N {
            sums[a].add(simd, weights[a][j], row);
        }
    }
    sums
}

/// Adds Σₐ `weights[a][j]`·`rows[a]` to each `sums[j]`.
#[inline(always)]
pub(crate) fn scatter<S: Simd, const N: usize>(
    simd: S,
    sums: &mut [Row],
    weights: [&[f64]; N],
    rows: [Row; N],
) {
    let weights = weights.map(|weights| &weights[..sums.len()]);
    for (j, sum) in sums.iter_mut().enumerate() {
        let mut total = *sum;
        for a in 0..N {
            total.add(simd, weights[a][j], &rows[a]);
        }
        *sum = total;
    }
}

/// The columns of a matrix, and then zeros.
pub(crate) fn split(columns: DMatrixView<'_, f64>) -> Vec<Block> {
    let block = |first: usize| {
        let mut block = vec![Row::default(); columns.nrows()];
        for (lane, column) in columns.column_iter().skip(first).take(LANES).enumerate() {
            block.iter_mut().zip(column.as_slice()).for_each(|(row, &entry)| row.0[lane] = entry);
        }
        block
    };
    (0..columns.ncols()).step_by(LANES).map(block).collect()
}

/// Appends the first `count` columns of a block, one after another.
pub(crate) fn unpack(block: &[Row], count: usize, columns: &mut Vec<f64>) {
    (0..count.min(LANES)).for_each(|lane| columns.extend(block.iter().map(|row| row.0[lane])));
}

/// AᵀB for each of some blocks A.
pub(crate) fn inner(each: &[Block], block: &[Row]) -> Vec<Weights> {
    let share = (MIN_ROWS / each.len().max(1)).next_multiple_of(PIECE).max(PIECE);
    let of_share = |(index, block): (usize, &[Row])| {
        Arch::new().dispatch(Inner { each, first: index * share, block })
    };
    let shares: Vec<_> = block.par_chunks(share).enumerate().map(of_share).collect();
    (0..each.len()).map(|index| shares.iter().map(|sums| sums[index]).sum()).collect()
}

/// Adds A·W, for each of some blocks A and its weights W.
pub(crate) fn add_products(sum: &mut [Row], each: &[Block], weights: &[Weights]) {
    let as_rows = |weights: &Weights| weights.transpose().data.0.map(Row);
    let weights: Vec<_> = weights.iter().map(as_rows).collect();
    let pieces = sum.par_chunks_mut(PIECE).with_min_len(MIN_ROWS / PIECE / each.len().max(1));
    pieces.enumerate().for_each(|(index, sum)| {
        Arch::new().dispatch(Products { sum, each, first: index * PIECE, weights: &weights });
    });
}

/// Σ A·W, over some blocks A and their weights W.
pub(crate) fn products(each: &[Block], weights: &[Weights]) -> Block {
    let mut sum = vec![Row::default(); each[0].len()];
    add_products(&mut sum, each, weights);
    sum
}

/// The product with the whole of a matrix.
pub(crate) fn multiply(lower: &SymmetricMatrix, block: &[Row]) -> Block {
    Arch::new().dispatch(Sparse { lower, block })
}

// A closure would not be inlined where the wider instructions are enabled, so each kernel is a type.

struct Inner<'a> {
    each: &'a [Block],
    first: usize,
    block: &'a [Row],
}

impl WithSimd for Inner<'_> {
    type Output = Vec<Weights>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        const HALF: usize = LANES / 2;
        let mut all = vec![[[Row::default(); HALF]; 2]; self.each.len()];
        for (index, piece) in self.block.chunks(PIECE).enumerate() {
            for (other, halves) in self.each.iter().zip(&mut all) {
                for (half, kept) in halves.iter_mut().enumerate() {
                    let mut sums = *kept;
                    for (row, weights) in piece.iter().zip(&other[self.first + index * PIECE..]) {
                        for (lane, sum) in sums.iter_mut().enumerate() {
                            sum.add(simd, weights.0[half * HALF + lane], row);
                        }
                    }
                    *kept = sums;
                }
            }
        }
        all.iter().map(|sums| Weights::from_fn(|i, j| sums[i / HALF][i % HALF].0[j])).collect()
    }
}

struct Products<'a> {
    sum: &'a mut [Row],
    each: &'a [Block],
    first: usize,
    weights: &'a [[Row; LANES]],
}

impl WithSimd for Products<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for (block, weights) in self.each.iter().zip(self.weights) {
            let (fours, rest) = block[self.first..][..self.sum.len()].as_chunks::<4>();
            let (sums, last) = self.sum.as_chunks_mut::<4>();
            for (sums, [a, b, c, d]) in sums.iter_mut().zip(fours) {
                *sums = gather(simd, *sums, [&a.0, &b.0, &c.0, &d.0], weights);
            }
            for (sum, row) in last.iter_mut().zip(rest) {
                [*sum] = gather(simd, [*sum], [&row.0], weights);
            }
        }
    }
}

struct Sparse<'a> {
    lower: &'a SymmetricMatrix,
    block: &'a [Row],
}

impl WithSimd for Sparse<'_> {
    type Output = Block;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Block {
        let input = self.block;
        let mut output = vec![Row::default(); self.block.len()];
        for (column, along) in input.iter().enumerate() {
            let (rows, values) = self.lower.column(column);
            let mut across = output[column];
            for (&row, &value) in rows.iter().zip(values) {
                across.add(simd, value, &input[row as usize]);
                output[row as usize].add(simd, value, along);
            }
            // This overwrites the diagonal's second contribution.
            output[column] = across;
        }
        output
    }
}
