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

use crate::direct::{Lanes, Parts, WIDTH};

/// The patterns that go through the cache together.
const BATCH: usize = 4;
/// Smaller shares are dropped, since their products would be slow, subnormal numbers.
const LEAST: f64 = 1e-8;

/// One line of the cache.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block([f32; BLOCK]);

const BLOCK: usize = 16;

/// The coefficients, in single precision since their size sets the speed.
#[derive(Debug, PartialEq)]
pub struct Stresses {
    /// In rising order.
    pub(super) partials: Vec<usize>,
    quadratic: Table,
    linear: Table,
}

/// Each batch of patterns in turn, over the largest entry.
#[derive(Debug, PartialEq)]
struct Table {
    entries: Vec<[Block; BATCH]>,
    /// The blocks of one pattern.
    width: usize,
    scale: f64,
}

impl Stresses {
    /// Among some partials, in rising order. Each pattern is its H, for the pairs (0, 0), (0, 1), (1, 1),
    /// (0, 2) and so on, and its a.
    pub fn new(partials: Vec<usize>, patterns: &[[Vec<f64>; 2]]) -> Self {
        let count = partials.len();
        let place = |[i, j]: [usize; 2]| {
            if j - i <= count / 2 { (j - i) * count + i } else { (count + i - j) * count + j }
        };
        let pairs: Vec<_> =
            (0..count).flat_map(|j| (0..=j).map(move |i| [i, j])).map(place).collect();
        let quadratic =
            Table::new(patterns.iter().map(|own| &own[0][..]), &pairs, (count / 2 + 1) * count);
        let linear =
            Table::new(patterns.iter().map(|own| &own[1][..]), &Vec::from_iter(0..count), count);
        Self { partials, quadratic, linear }
    }

    pub(super) fn is_domed(&self) -> bool {
        self.linear.scale > 0.0
    }
}

impl Table {
    /// Each of a row's entries has its place among some columns.
    fn new<'a>(
        rows: impl ExactSizeIterator<Item = &'a [f64]> + Clone,
        places: &[usize],
        columns: usize,
    ) -> Self {
        let (scale, width) = (
            rows.clone().flatten().fold(0.0, |most, own| own.abs().max(most)),
            columns.div_ceil(BLOCK),
        );
        let mut entries = vec![[Block::default(); BATCH]; width * rows.len().div_ceil(BATCH)];
        for (index, row) in rows.enumerate() {
            for (entry, place) in row.iter().zip(places) {
                entries[index / BATCH * width + place / BLOCK][index % BATCH].0[place % BLOCK] =
                    single(entry / scale);
            }
        }
        Self { entries, width, scale }
    }
}

fn single(share: f64) -> f32 {
    if share.abs() > LEAST { share as f32 } else { 0.0 }
}

/// The room in which one body's stresses are worked out.
pub(super) struct Bench {
    stresses: Arc<Stresses>,
    /// Each partial's place among the states, unless it is too high to sound.
    places: Vec<Option<usize>>,
    /// y over its length, twice over, and its pairs' products.
    shares: Vec<Block>,
    products: Vec<Block>,
    /// The slope of U along each product.
    by_product: Vec<Block>,
    /// Its slope along each share: through the first of each pair, the second, and l.
    by_share: [Vec<Block>; 3],
}

impl Bench {
    pub(super) fn new(stresses: Arc<Stresses>, indices: &[usize]) -> Self {
        let place = |partial: &usize| indices.iter().position(|index| index == partial);
        let [products, shares] = [stresses.quadratic.width, 2 * stresses.linear.width]
            .map(|own| vec![Block::default(); own]);
        Self {
            places: stresses.partials.iter().map(place).collect(),
            by_product: products.clone(),
            by_share: [(); 3].map(|()| shares.clone()),
            shares,
            products,
            stresses,
        }
    }

    /// For each kick, in units of one mode's step.
    pub(super) fn work(&self) -> usize {
        self.stresses.quadratic.entries.len() * BATCH
    }

    /// Returns U and its part that is of the fourth degree, and sets its slopes.
    #[inline(always)]
    pub(super) fn potential<S: Simd>(
        &mut self,
        simd: S,
        parts: &[Parts],
        slopes: &mut [Lanes],
    ) -> [f64; 2] {
        let Self { stresses, places, shares, products, by_product, by_share } = self;
        let (count, Stresses { quadratic, linear, .. }) = (places.len(), &**stresses);
        let y = |place: &Option<usize>| place.map_or(0.0, |at| parts[at / WIDTH][1][at % WIDTH]);
        let length = places.iter().map(|place| y(place).powi(2)).sum::<f64>().sqrt();
        let (twice, inverse): (&mut [f32], _) = (cast_slice_mut(shares), length.recip());
        twice
            .iter_mut()
            .zip(&*places)
            .for_each(|(share, place)| *share = single(y(place) * inverse));
        twice.copy_within(..count, count);
        let twice: &[f32] = cast_slice(shares);
        let diagonals = cast_slice_mut::<_, f32>(products).chunks_exact_mut(count);
        for (diagonal, seconds) in diagonals.zip(twice.windows(count)).take(count / 2 + 1) {
            for ((product, first), second) in diagonal.iter_mut().zip(twice).zip(seconds) {
                *product = first * second;
            }
        }

        let units = [quadratic.scale * length * length, linear.scale * length];
        let (unit, mut potential) = (units[0] + units[1], [0.0; 2]);
        by_share.iter_mut().chain([&mut *by_product]).for_each(|own| own.fill(Block::default()));
        let [firsts, seconds, domed] = by_share;
        let mut last = [quadratic, linear].map(|own| (&own.entries[..], [0.0; BATCH]));
        for (squares, lines) in
            quadratic.entries.chunks(quadratic.width).zip(linear.entries.chunks(linear.width))
        {
            let n = sweep(simd, (squares, products), last[0], by_product);
            let l = sweep(simd, (lines, shares), last[1], domed);
            let (mut whole, mut part) = ([0.0; BATCH], [0.0; BATCH]);
            for row in 0..BATCH {
                part[row] = single(n[row].into());
                let (n, l) = (units[0] * f64::from(n[row]), units[1] * f64::from(l[row]));
                potential = [potential[0] + n * (l + n / 2.0), potential[1] + n * n / 2.0];
                whole[row] = single((l + n) / unit);
            }
            last = [(squares, whole), (lines, part)];
        }
        sweep(simd, (last[0].0, products), last[0], by_product);
        sweep(simd, (last[1].0, shares), last[1], domed);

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
        for (index, place) in places.iter().enumerate() {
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
type Weighted<'a> = (&'a [[Block; BATCH]], [f32; BATCH]);

/// The product of each pattern of a batch with a vector. While that batch is fetched, it also adds the
/// last, which is still in the nearest cache, to some sums.
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    (batch, vector): (&[[Block; BATCH]], &[Block]),
    (last, weights): Weighted<'_>,
    sums: &mut [Block],
) -> [f32; BATCH] {
    // Two of each hide the latency.
    let mut halves = [[simd.splat_f32s(0.0); 2]; BATCH];
    for ((blocks, vector), (last, sums)) in batch.iter().zip(vector).zip(last.iter().zip(sums)) {
        for (at, own) in S::as_mut_simd_f32s(&mut sums.0).0.iter_mut().enumerate() {
            let (of, mut sum) = (|block: &Block| S::as_simd_f32s(&block.0).0[at], *own);
            for row in 0..BATCH {
                halves[row][at % 2] =
                    simd.mul_add_e_f32s(of(&blocks[row]), of(vector), halves[row][at % 2]);
                sum = simd.mul_add_e_f32s(of(&last[row]), simd.splat_f32s(weights[row]), sum);
            }
            *own = sum;
        }
    }
    let mut products = [0.0; BATCH];
    for (product, [even, odd]) in products.iter_mut().zip(halves) {
        *product = simd.reduce_sum_f32s(simd.add_f32s(even, odd));
    }
    products
}
