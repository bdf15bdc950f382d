//! 3-D elasticity in a brick that material fills only in part, from the moments of that material.
//!
//! ```text
//! uᵀKu = ∫ εᵀCε dV        uᵀMu = ∫ ρ |u|² dV
//! ```
//!
//! u is the displacement, ε its strain, C the material's stiffness and ρ its density.
//!
//! Each function is a product of three line functions, and a product of two line functions is a sum of Legendre's
//! polynomials. The moments are the integrals of Pₐ(x) P_b(y) P_c(z), and they are summed an axis at a time.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector, Vector3};

use super::basis::line;
use super::dense::{add_scaled, product};
use super::elasticity::{Elasticity, VOIGT};

/// A function's line function along each axis: 0 and 1 are the two ends, and any other is the bubble of that degree.
pub(crate) type Product = [usize; 3];

/// The axes that are differentiated in each of the integrals that a stiffness needs.
const SLOPES: [[usize; 2]; 6] = [[0, 0], [1, 1], [2, 2], [1, 0], [2, 0], [2, 1]];
/// In place of an axis, the function's value.
const VALUE: usize = 3;

/// The line functions up to an order, as a [`Product`] numbers them, each with its slope.
pub(crate) fn line_functions(order: usize, s: f64) -> Vec<[f64; 2]> {
    let mut functions: Vec<_> =
        line::shape_functions(order, s).iter().map(|jet| [jet.0[0], jet.0[1]]).collect();
    functions[1..].rotate_right(1);
    functions
}

/// The sum of the degrees of a product's bubbles. A brick of some order has the products up to that degree.
pub(crate) fn degree(product: Product) -> usize {
    product.into_iter().filter(|&index| index > 1).sum()
}

/// Every index of a grid with some counts, the last running fastest.
pub(crate) fn triples([x, y, z]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..x * y * z).map(move |index| [index / (y * z), index / z % y, index % z])
}

/// The moments of the material in a brick.
#[derive(Clone)]
pub(crate) struct Moments {
    /// A column for each a, in which c runs fastest.
    pub(crate) values: DMatrix<f64>,
    /// How many there are along each axis. Any others are zero.
    pub(crate) counts: [usize; 3],
    /// Half the brick's extent along each axis.
    pub(crate) half_m: Vector3<f64>,
}

/// The products of two line functions, as sums of Legendre's polynomials.
pub(crate) struct LinePairs {
    /// By whether the first and the second is differentiated, a column of weights for each pair.
    weights: [[DMatrix<f64>; 2]; 2],
    size: usize,
}

impl LinePairs {
    pub(crate) fn new(order: usize) -> Self {
        let size = order + 1;
        let degrees = 2 * order + 1;
        let mut weights = [(); 2].map(|()| [(); 2].map(|()| DMatrix::zeros(degrees, size * size)));
        for (s, weight) in line::gauss(degrees) {
            let functions = line_functions(order, s);
            let legendre = line::legendre(2 * order, s);
            let projection = DVector::from_fn(degrees, |n, _| (n as f64 + 0.5) * legendre[n].0[0]);
            for (first, second) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let products = DVector::from_fn(size * size, |pair, _| {
                    functions[pair % size][first] * functions[pair / size][second]
                });
                weights[first][second].ger(weight, &projection, &products, 1.0);
            }
        }
        Self { weights, size }
    }

    /// ∫ Nᵢ Nⱼ for some functions.
    pub(crate) fn squares(&self, functions: &[Product], moments: &Moments) -> DMatrix<f64> {
        self.integrals(functions, moments, [VALUE; 2])
    }

    /// ∫ ∂α Nᵢ · ∂β Nⱼ for some functions, as [`stiffness`] takes them.
    pub(crate) fn slopes(&self, functions: &[Product], moments: &Moments) -> [DMatrix<f64>; 6] {
        SLOPES.map(|axes| self.integrals(functions, moments, axes))
    }

    fn integrals(
        &self,
        functions: &[Product],
        moments: &Moments,
        [alpha, beta]: [usize; 2],
    ) -> DMatrix<f64> {
        let Moments { values, counts, half_m } = moments;
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let [first, second] = [alpha, beta].map(|along| usize::from(along == axis));
            self.weights[first][second].rows(0, counts[axis])
                / half_m[axis].powi((first + second) as i32)
        });
        // Many functions share their x and y, and so their sums over a and b.
        let plans: Vec<_> =
            functions.iter().map(|&[i, j, _]| [i, j]).sorted_unstable().dedup().collect();
        let plan_of: Vec<_> = functions
            .iter()
            .map(|&[i, j, _]| plans.partition_point(|&plan| plan < [i, j]))
            .collect();
        let over_x = product(values, &x);
        let by_b = over_x.as_slice().chunks(counts[1] * counts[2]);
        let mut across = Vec::with_capacity(over_x.len());
        for b in 0..counts[1] {
            by_b.clone()
                .for_each(|column| across.extend_from_slice(&column[b * counts[2]..][..counts[2]]));
        }
        let over_xy = product(&DMatrix::from_vec(counts[2] * x.ncols(), counts[1], across), &y);
        let mut needed = Vec::with_capacity(counts[2] * plans.len().pow(2));
        for ([a, b], [i, j]) in plans.iter().cartesian_product(&plans) {
            let pair = (j + self.size * b) * x.ncols() + i + self.size * a;
            needed.extend_from_slice(&over_xy.as_slice()[pair * counts[2]..][..counts[2]]);
        }
        let all =
            product(&z.transpose(), &DMatrix::from_vec(counts[2], plans.len().pow(2), needed));
        let rows: Vec<_> = functions
            .iter()
            .zip(&plan_of)
            .map(|(function, plan)| plan * z.ncols() + function[2])
            .collect();
        let mut sums = Vec::with_capacity(functions.len().pow(2));
        for (function, plan) in functions.iter().zip(&plan_of) {
            let column =
                &all.as_slice()[plan * plans.len() * z.ncols() + self.size * function[2]..];
            sums.extend(rows.iter().map(|&row| column[row]));
        }
        DMatrix::from_vec(functions.len(), functions.len(), sums)
    }
}

/// The stiffness of some functions' motions along x, then y, then z, from their [`LinePairs::slopes`].
pub(crate) fn stiffness(slopes: &[DMatrix<f64>; 6], material: &Elasticity) -> DMatrix<f64> {
    let count = slopes[0].nrows();
    let negligible_pa = 1e-13 * material.stiffness_pa.amax();
    let mut entries = vec![0.0; 9 * count * count];
    let mut add = |[alpha, beta]: [usize; 2], integrals: &DMatrix<f64>| {
        for (f, g) in (0..3).cartesian_product(0..3) {
            let modulus = material.stiffness_pa[(VOIGT[f][alpha], VOIGT[g][beta])];
            for (column, terms) in integrals
                .as_slice()
                .chunks(count)
                .enumerate()
                .filter(|_| modulus.abs() > negligible_pa)
            {
                add_scaled(&mut entries[(3 * (g * count + column) + f) * count..], modulus, terms);
            }
        }
    };
    for ([alpha, beta], integrals) in SLOPES.into_iter().zip(slopes) {
        add([alpha, beta], integrals);
        if alpha != beta {
            add([beta, alpha], &integrals.transpose());
        }
    }
    DMatrix::from_vec(3 * count, 3 * count, entries)
}

/// Adds some functions' [`LinePairs::squares`], times a factor, to the matrix of their motions in each direction.
pub(crate) fn add_each_way(matrix: &mut DMatrix<f64>, factor: f64, squares: &DMatrix<f64>) {
    let count = squares.nrows();
    for (axis, (column, terms)) in
        (0..3).cartesian_product(squares.as_slice().chunks(count).enumerate())
    {
        add_scaled(
            &mut matrix.as_mut_slice()[(3 * (axis * count + column) + axis) * count..],
            factor,
            terms,
        );
    }
}
