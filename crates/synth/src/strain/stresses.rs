//! Von Kármán's potential, as a few patterns of stress in a sheet's plane.
//!
//! Pattern k has the size l + n, where n = Σ H·yᵢ·yⱼ over the pairs i ≤ j and, in a dome, l = Σ a·yᵢ.
//! The modes already hold ½l², so U = Σ n·(l + n/2).
//!
//! Pairs are kept by diagonals, (i, i + d) with the second counted round the end, so that every loop
//! runs along whole rows.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use pulp::Simd;
use serde::{Deserialize, Serialize};

use super::moving::MovingModes;
use crate::direct::{ComplexLanes, Lanes, WIDTH};

/// The patterns that go through the cache together.
const BATCH: usize = 4;
/// Smaller shares are dropped, since their products would be slow, subnormal numbers.
const MIN_SHARE: f64 = 1e-8;

/// One cache line of coefficients.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C, align(64))]
struct Block([f32; BLOCK]);

const BLOCK: usize = 16;

/// The coefficients of von Kármán's potential, in single precision since their size sets the speed.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Stresses {
    /// The indices of the coupled partials, in rising order.
    pub(super) partials: Vec<usize>,
    quadratic: PatternTable,
    linear: PatternTable,
}

/// The patterns' coefficients, batch by batch, divided by the largest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct PatternTable {
    entries: Vec<[Block; BATCH]>,
    /// The blocks of one pattern.
    width: usize,
    scale: f64,
}

impl Stresses {
    /// Couples some partials, whose indices are in rising order. Each pattern is its quadratic
    /// coefficients H, for the pairs (0, 0), (0, 1), (1, 1), (0, 2) and so on, and its linear ones
    /// a.
    pub fn new(partials: Vec<usize>, patterns: &[[Vec<f64>; 2]]) -> Self {
        let count = partials.len();
        let pairs: Vec<_> = pairs(count).map(|pair| column_of(pair, count)).collect();
        let quadratic = PatternTable::new(
            patterns.iter().map(|[pairs, _]| &pairs[..]),
            &pairs,
            (count / 2 + 1) * count,
        );
        let linear = PatternTable::new(
            patterns.iter().map(|[_, singles]| &singles[..]),
            &Vec::from_iter(0..count),
            count,
        );
        Self { partials, quadratic, linear }
    }

    pub(super) fn is_domed(&self) -> bool {
        self.linear.scale > 0.0
    }
}

impl PatternTable {
    /// Packs some rows. `places` gives the column of each of a row's entries.
    fn new<'a>(
        rows: impl ExactSizeIterator<Item = &'a [f64]> + Clone,
        places: &[usize],
        columns: usize,
    ) -> Self {
        let scale = rows.clone().flatten().fold(0.0, |max, entry| entry.abs().max(max));
        let width = columns.div_ceil(BLOCK);
        let mut entries = vec![[Block::default(); BATCH]; width * rows.len().div_ceil(BATCH)];
        for (index, row) in rows.enumerate() {
            for (entry, place) in row.iter().zip(places) {
                entries[index / BATCH * width + place / BLOCK][index % BATCH].0[place % BLOCK] =
                    to_f32(entry / scale);
            }
        }
        Self { entries, width, scale }
    }

    /// Becomes a table of fewer `columns`, given the column in `whole` and the column here of each entry.
    fn select(&mut self, whole: &Self, moves: impl Iterator<Item = [usize; 2]>, columns: usize) {
        self.width = columns.div_ceil(BLOCK);
        self.entries.clear();
        self.entries.resize(whole.entries.len() / whole.width * self.width, Default::default());
        for [from, to] in moves {
            let batches =
                self.entries.chunks_mut(self.width).zip(whole.entries.chunks(whole.width));
            for (batch, source) in batches {
                for (block, source) in batch[to / BLOCK].iter_mut().zip(&source[from / BLOCK]) {
                    block.0[to % BLOCK] = source.0[from % BLOCK];
                }
            }
        }
    }
}

/// The pairs i ≤ j of some modes.
fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(|j| (0..=j).map(move |i| [i, j]))
}

/// A pair's column among those of some modes.
fn column_of([i, j]: [usize; 2], count: usize) -> usize {
    if j - i <= count / 2 { (j - i) * count + i } else { (count + i - j) * count + j }
}

fn to_f32(share: f64) -> f32 {
    if share.abs() > MIN_SHARE { share as f32 } else { 0.0 }
}

/// The scratch memory in which one body's stresses are worked out.
pub(super) struct StressEvaluator {
    stresses: Arc<Stresses>,
    pub(super) moving: MovingModes,
    /// The quadratic and the linear table of the moving modes, once any has been left out.
    selected: [PatternTable; 2],
    /// The vector y over its length, stored twice in a row.
    shares: Vec<Block>,
    /// The products of the shares' pairs.
    products: Vec<Block>,
    /// The slope of U along each product.
    by_product: Vec<Block>,
    /// The slope of U along each share: through the first of each pair, the second, and l.
    by_share: [Vec<Block>; 3],
}

impl StressEvaluator {
    pub(super) fn new(stresses: Arc<Stresses>, indices: &[usize]) -> Self {
        let place = |partial: &usize| indices.iter().position(|index| index == partial);
        let [products, shares] = [stresses.quadratic.width, 2 * stresses.linear.width]
            .map(|width| vec![Block::default(); width]);
        Self {
            moving: MovingModes::new(stresses.partials.iter().map(place).collect()),
            selected: [stresses.quadratic.clone(), stresses.linear.clone()],
            by_product: products.clone(),
            by_share: [(); 3].map(|()| shares.clone()),
            shares,
            products,
            stresses,
        }
    }

    /// The cost of one kick, in units of one mode's step.
    pub(super) fn work(&self) -> usize {
        self.stresses.quadratic.entries.len() * BATCH
    }

    /// Makes the tables of the modes that still move.
    fn select(&mut self) {
        let Stresses { partials, quadratic, linear } = &*self.stresses;
        let ranks = &self.moving.ranks;
        let count = ranks.len();
        let moves = pairs(count).map(|pair| {
            [column_of(pair.map(|at| ranks[at]), partials.len()), column_of(pair, count)]
        });
        self.selected[0].select(quadratic, moves, (count / 2 + 1) * count);
        self.selected[1].select(linear, ranks.iter().zip(0..).map(|(&rank, at)| [rank, at]), count);
    }

    /// Returns U and its quartic part, and sets the gradient of U.
    #[inline(always)]
    pub(super) fn potential<S: Simd>(
        &mut self,
        simd: S,
        parts: &[ComplexLanes],
        slopes: &mut [Lanes],
    ) -> [f64; 2] {
        if self.moving.update(parts) {
            self.select();
            slopes.fill(Lanes::default());
        }
        let Self { stresses, moving, selected, shares, products, by_product, by_share } = self;
        let count = moving.ranks.len();
        let [quadratic, linear] = if moving.is_all() {
            [&stresses.quadratic, &stresses.linear]
        } else {
            selected.each_ref()
        };
        let by_product = &mut by_product[..quadratic.width];
        let y = |place: Option<usize>| place.map_or(0.0, |at| parts[at / WIDTH][1][at % WIDTH]);
        let length = moving.places().fold(0.0, |sum, place| sum + y(place).powi(2)).sqrt();
        let twice: &mut [f32] = cast_slice_mut(shares);
        let inverse = length.recip();
        twice
            .iter_mut()
            .zip(moving.places())
            .for_each(|(share, place)| *share = to_f32(y(place) * inverse));
        twice.copy_within(..count, count);
        let twice: &[f32] = cast_slice(shares);
        let diagonals = cast_slice_mut::<_, f32>(products).chunks_exact_mut(count);
        for (diagonal, seconds) in diagonals.zip(twice.windows(count)).take(count / 2 + 1) {
            for ((product, first), second) in diagonal.iter_mut().zip(twice).zip(seconds) {
                *product = first * second;
            }
        }

        let units = [quadratic.scale * length * length, linear.scale * length];
        let unit = units[0] + units[1];
        let mut potential = [0.0; 2];
        by_share
            .iter_mut()
            .map(Vec::as_mut_slice)
            .chain([&mut *by_product])
            .for_each(|blocks| blocks.fill(Block::default()));
        let [firsts, seconds, domed] = by_share;
        let mut last = [quadratic, linear]
            .map(|table| Weighted { patterns: &table.entries, weights: [0.0; BATCH] });
        for (squares, lines) in
            quadratic.entries.chunks(quadratic.width).zip(linear.entries.chunks(linear.width))
        {
            let n = sweep(simd, squares, products, last[0], by_product);
            let l = sweep(simd, lines, shares, last[1], domed);
            let (mut whole, mut part) = ([0.0; BATCH], [0.0; BATCH]);
            for row in 0..BATCH {
                part[row] = to_f32(n[row].into());
                let (n, l) = (units[0] * f64::from(n[row]), units[1] * f64::from(l[row]));
                potential = [potential[0] + n * (l + n / 2.0), potential[1] + n * n / 2.0];
                whole[row] = to_f32((l + n) / unit);
            }
            last = [
                Weighted { patterns: squares, weights: whole },
                Weighted { patterns: lines, weights: part },
            ];
        }
        sweep(simd, last[0].patterns, products, last[0], by_product);
        sweep(simd, last[1].patterns, shares, last[1], domed);

        let [firsts, seconds, domed]: [&mut [f32]; 3] =
            [cast_slice_mut(firsts), cast_slice_mut(seconds), cast_slice_mut(domed)];
        for (apart, diagonal) in
            cast_slice::<_, f32>(by_product).chunks_exact(count).take(count / 2 + 1).enumerate()
        {
            for ((sum, slope), share) in firsts.iter_mut().zip(diagonal).zip(&twice[apart..]) {
                *sum += slope * share;
            }
            for ((sum, slope), share) in seconds[apart..].iter_mut().zip(diagonal).zip(twice) {
                *sum += slope * share;
            }
        }
        let factors = [unit * quadratic.scale * length, units[0] * linear.scale];
        for (index, place) in moving.places().enumerate() {
            if let Some(at) = place {
                let bent = firsts[index] + seconds[index] + seconds[index + count];
                slopes[at / WIDTH][at % WIDTH] =
                    factors[0] * f64::from(bent) + factors[1] * f64::from(domed[index]);
            }
        }
        potential
    }
}

/// Some patterns, and a weight for each.
#[derive(Clone, Copy)]
struct Weighted<'a> {
    patterns: &'a [[Block; BATCH]],
    weights: [f32; BATCH],
}

/// The product of each pattern of a batch with a vector. While that batch is fetched, it also adds the
/// last, which is still in the nearest cache, to some sums.
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    batch: &[[Block; BATCH]],
    vector: &[Block],
    Weighted { patterns: last, weights }: Weighted<'_>,
    sums: &mut [Block],
) -> [f32; BATCH] {
    // Two of each hide the latency.
    let mut halves = [[simd.splat_f32s(0.0); 2]; BATCH];
    for ((blocks, vector), (last, sums)) in batch.iter().zip(vector).zip(last.iter().zip(sums)) {
        for (at, total) in S::as_mut_simd_f32s(&mut sums.0).0.iter_mut().enumerate() {
            let lanes_of = |block: &Block| S::as_simd_f32s(&block.0).0[at];
            let mut sum = *total;
            for row in 0..BATCH {
                halves[row][at % 2] = simd.mul_add_e_f32s(
                    lanes_of(&blocks[row]),
                    lanes_of(vector),
                    halves[row][at % 2],
                );
                sum = simd.mul_add_e_f32s(lanes_of(&last[row]), simd.splat_f32s(weights[row]), sum);
            }
            *total = sum;
        }
    }
    let mut products = [0.0; BATCH];
    for (product, [even, odd]) in products.iter_mut().zip(halves) {
        *product = simd.reduce_sum_f32s(simd.add_f32s(even, odd));
    }
    products
}

#[cfg(test)]
mod tests {
    use pulp::Scalar;

    use super::*;

    #[test]
    fn leaving_out_still_modes_changes_neither_the_potential_nor_the_others_gradient() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 2..40 {
            let mut numbers = |count: usize| Vec::from_iter((0..count).map(|_| random.f64() - 0.5));
            let patterns = [(); 9].map(|()| [numbers(count * (count + 1) / 2), numbers(count)]);
            let indices = Vec::from_iter(0..count);
            let mut evaluator =
                StressEvaluator::new(Stresses::new(indices.clone(), &patterns).into(), &indices);
            let moving: Vec<_> =
                (0..count).filter(|&at| at == 0 || (at > 1 && random.bool())).collect();
            let mut parts = [[Lanes::default(); 2]; 3];
            moving.iter().for_each(|at| parts[at / WIDTH][1][at % WIDTH] = 0.1 + random.f64());
            let mut evaluate = || {
                let mut slopes = [Lanes::default(); 3];
                let [potential, _] = evaluator.potential(Scalar, &parts, &mut slopes);
                Vec::from_iter(
                    moving.iter().map(|&at| slopes.as_flattened()[at]).chain([potential]),
                )
            };
            let whole = evaluate();
            (0..1100).for_each(|_| drop(evaluate()));
            let selected = evaluate();
            assert_eq!(evaluator.moving.ranks, moving);
            let size = whole.iter().fold(0.0, |max, value| value.abs().max(max));
            assert!(
                whole.iter().zip(selected).all(|(a, b)| (a - b).abs() < 1e-5 * size),
                "{count} modes"
            );
            evaluator.moving.restore();
            assert!(evaluator.moving.is_all());
        }
    }
}
