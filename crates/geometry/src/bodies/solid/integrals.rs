//! A brick's functions, and the integrals of their products.
//!
//! Each function is a product of three line functions, and a product of two line functions is a
//! sum of Legendre's polynomials. The sums over the brick's moments are taken an axis at a time.

use nalgebra::{DMatrix, DVector};

use super::quadrature::Brick;
use crate::fem::basis::line;

/// The products of line functions whose degrees sum to at most an order.
pub(super) struct Products {
    /// Each product's line functions, and its slot at its node. They are sorted, so those that
    /// share their x and y lie together.
    pub(super) each: Vec<([usize; 3], usize)>,
    /// By whether the first and the second is differentiated, a column for each pair of line
    /// functions, which holds their product's weights on Legendre's polynomials.
    pairs: [[DMatrix<f64>; 2]; 2],
    order: usize,
}

impl Products {
    pub(super) fn new(order: usize) -> Self {
        let degree = |index: usize| if index == 0 || index == order { 0 } else { index + 1 };
        let total = |product: &[usize; 3]| product.map(degree).iter().sum::<usize>();
        let mut all: Vec<_> =
            triples([order + 1; 3]).filter(|product| total(product) <= order).collect();
        // Slots count them by degree, so that they last as the order rises.
        all.sort_by_key(total);
        let node = |product: &[usize; 3]| product.map(|index| half_steps(index, order));
        let slot = |place: usize| {
            all[..place].iter().filter(|earlier| node(earlier) == node(&all[place])).count()
        };
        let mut each: Vec<_> = (0..all.len()).map(|place| (all[place], slot(place))).collect();
        each.sort_unstable();

        let size = order + 1;
        let degrees = 2 * order + 1;
        let mut pairs = [(); 2].map(|()| [(); 2].map(|()| DMatrix::zeros(degrees, size * size)));
        for (s, weight) in line::gauss(degrees) {
            let functions = line::shape_functions(order, s);
            let legendre = line::legendre(2 * order, s);
            let projection = DVector::from_fn(degrees, |n, _| (n as f64 + 0.5) * legendre[n].0[0]);
            for (first, second) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let products = DVector::from_fn(size * size, |pair, _| {
                    functions[pair % size].0[first] * functions[pair / size].0[second]
                });
                pairs[first][second].ger(weight, &projection, &products, 1.0);
            }
        }
        Self { each, pairs, order }
    }

    /// ∫ Dα Nᵢ · Dβ Nⱼ over a material with these moments, where D₃ is the value itself.
    pub(super) fn integrals(
        &self,
        brick: &Brick,
        moments: &DMatrix<f64>,
        [alpha, beta]: [usize; 2],
    ) -> DMatrix<f64> {
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let [first, second] = [alpha, beta].map(|along| usize::from(along == axis));
            self.pairs[first][second].rows(0, brick.degrees(axis))
                / brick.half_m(axis).powi((first + second) as i32)
        });
        let over_x = moments * x;
        let size = self.order + 1;
        let count = self.each.len();
        let mut sums = Vec::with_capacity(count * count);
        let runs: Vec<_> = self.each.chunk_by(|a, b| a.0[..2] == b.0[..2]).collect();
        let mut over_xy = DMatrix::zeros(z.nrows(), runs.len());
        for columns in &runs {
            let [a, b, _] = columns[0].0;
            over_xy.fill(0.0);
            for (rows, sum) in runs.iter().zip(over_xy.as_mut_slice().chunks_mut(z.nrows())) {
                let [i, j, _] = rows[0].0;
                let layers = column(&over_x, i + size * a).chunks(z.nrows());
                for (layer, weight) in layers.zip(column(&y, j + size * b)) {
                    sum.iter_mut().zip(layer).for_each(|(sum, value)| *sum += weight * value);
                }
            }
            for &([.., c], _) in *columns {
                for (index, rows) in runs.iter().enumerate() {
                    let along_z = |&([.., k], _): &([usize; 3], usize)| -> f64 {
                        let terms = column(&over_xy, index).iter().zip(column(&z, k + size * c));
                        terms.map(|(value, weight)| value * weight).sum()
                    };
                    sums.extend(rows.iter().map(along_z));
                }
            }
        }
        DMatrix::from_vec(count, count, sums)
    }
}

/// Where along a brick a line function's node lies: at its start, in its middle or at its end.
pub(super) fn half_steps(index: usize, order: usize) -> usize {
    if index == order { 2 } else { index.min(1) }
}

fn column(matrix: &DMatrix<f64>, index: usize) -> &[f64] {
    &matrix.as_slice()[index * matrix.nrows()..][..matrix.nrows()]
}

pub(crate) fn triples([x, y, z]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..x * y * z).map(move |index| [index / (y * z), index / z % y, index % z])
}
